/** One line on a terminal that is drawn again and again, or a line now and then in a log. */
const BAR_WIDTH = 24;
const TERMINAL_MS = 100;
const LOG_MS = 30_000;

export class ProgressBar {
  private latest: { share: number; text: string } | undefined;
  private shown = '';
  private readonly timer = setInterval(() => this.draw(), process.stderr.isTTY ? TERMINAL_MS : LOG_MS);

  update(done: number, total: number, text: string): void {
    this.latest = { share: done / (total || 1), text };
  }

  /** Makes room for other text. */
  clear(): void {
    if (!process.stderr.isTTY || !this.shown) return;
    process.stderr.write('\r\x1b[K');
    this.shown = '';
  }

  close(): void {
    clearInterval(this.timer);
    this.clear();
  }

  private draw(): void {
    if (!this.latest || this.latest.text === this.shown) return;
    const { share, text } = this.latest;
    const { isTTY, columns } = process.stderr;
    this.shown = text;
    const bar = '█'.repeat(BAR_WIDTH * share).padEnd(BAR_WIDTH, '░');
    process.stderr.write(isTTY ? `\r${`${bar} ${text}`.slice(0, (columns || 80) - 1)}\x1b[K` : `${text}\n`);
  }
}
