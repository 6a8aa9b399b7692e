/** `run` with more than one picture: its options, its progress bar and its summary. */
import type { Command } from 'commander';
import { hasPictureEnding } from '../../common/file-formats.js';
import { fail } from '../../common/findings/failure.js';
import {
  countsText,
  durationText,
  progressText,
  settledOf,
  type BatchProgress,
  type BatchRequest,
} from '../../common/run/batch.js';
import { runBatch } from '../engine/batch/batch.js';
import { needsBatch } from '../engine/batch/inputs.js';
import type { DeviceManager } from '../engine/device-manager.js';
import { failed, printAnswer, type Answer } from './answer.js';
import { each, refuseOption, wholeNumber } from './option-values.js';
import { expectationOf, type OutputOptions } from './outputs.js';
import { withProbe, type ProbeOptions } from './probe.js';
import { requestOf, type TargetOptions } from './target.js';

export interface BatchOptions
  extends
    Omit<TargetOptions, 'input' | 'page'>,
    OutputOptions,
    ProbeOptions,
    Pick<BatchRequest, 'page' | 'resume' | 'overwrite' | 'watch' | 'shard'> {
  input?: string[];
  json?: boolean;
}

const BAR_WIDTH = 24;
/** How often progress is shown on a terminal, and in a log. */
const TERMINAL_MS = 100;
const LOG_MS = 30_000;

const BATCH_HELP = `
Batches:
  -i scans -o 'out/{name}.png'     also {ext}, {folder}, {dir}, {page} and {shard}
  -o counts=all.csv                gathers a table into one file, with a file column
  --arg 'mask=file("{name}_mask.tif")'   a paired file beside each input`;

function parseShard(text: string): BatchRequest['shard'] {
  const [index = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.slice(1).map(Number) ?? [];
  return index >= 1 && index <= count ? { index, count } : refuseOption('I/N with I from 1 to N, such as 1/4');
}

/** Further inputs are arguments, so that `-i` takes a shell's wildcard and yet does not swallow a target after it. */
export const addInputs = (command: Command): Command =>
  command
    .argument('[inputs...]', 'further inputs, as in -i *.png')
    .option('-i, --input <path>', 'an input: a picture, a folder, or a name with * and ?', each(String))
    .option('--page <number|all>', 'the page of a stack, from 0, or each in turn', (text) =>
      text === 'all' ? text : wholeNumber(text),
    )
    .option('--resume', 'skip the inputs whose outputs were made from the same contents and settings')
    .option('--overwrite', 'let a batch replace files that no batch wrote, or that have changed since')
    .option('--watch', 'go on with files as they are written, until Ctrl+C')
    .option('--shard <i/n>', 'take part I, from 1, of N equal parts of the inputs', parseShard)
    .addHelpText('after', BATCH_HELP);

export async function isBatch(
  inputs: string[],
  { page, resume, watch, shard, output = [], expect }: BatchOptions,
): Promise<boolean> {
  if (page === 'all' || resume || watch || shard) return true;
  return needsBatch(
    inputs,
    [...output, ...(expect ? [expect] : [])].map(({ path }) => path),
  );
}

class ProgressBar {
  private latest: BatchProgress | undefined;
  private shown = '';
  private readonly timer = setInterval(() => this.draw(), process.stderr.isTTY ? TERMINAL_MS : LOG_MS);

  constructor(private readonly isWatching = false) {}

  update(progress: BatchProgress): void {
    this.latest = progress;
  }

  /** Makes room for other text. */
  clear(): void {
    if (!process.stderr.isTTY) return;
    process.stderr.write('\r\x1b[K');
    this.shown = '';
  }

  close(): void {
    clearInterval(this.timer);
    this.clear();
  }

  private draw(): void {
    const { latest } = this;
    if (!latest) return;
    const { isTTY, columns } = process.stderr;
    const isIdle = this.isWatching && settledOf(latest) === latest.total;
    const text = `${progressText(latest)}${isIdle ? '; watching (Ctrl+C ends)' : ''}`;
    if (text === this.shown) return;
    this.shown = text;
    const bar = '█'.repeat((BAR_WIDTH * settledOf(latest)) / (latest.total || 1)).padEnd(BAR_WIDTH, '░');
    process.stderr.write(isTTY ? `\r${`${bar} ${text}`.slice(0, (columns || 80) - 1)}\x1b[K` : `${text}\n`);
  }
}

async function batchRequestOf(target: string, given: string[], options: BatchOptions): Promise<BatchRequest> {
  const { input, ...run } = withProbe(
    await requestOf(target, { ...options, input: undefined, page: undefined, raw: undefined }),
    options,
  );
  const own = input?.kind === 'file' ? input : undefined;
  const inputs = given.length || !own ? given : [own.path];
  if (!inputs.length) fail('usage', { message: 'A batch needs inputs.', fix: 'Name files or a folder after -i.' });
  const { output = [], resume, overwrite, watch, shard } = options;
  const page = options.page ?? (given.length ? undefined : own?.page);
  // Further dumps from the same instrument have the project's layout.
  const raw = options.raw ?? (inputs.some(hasPictureEnding) ? undefined : own?.raw);
  return { run, inputs, page, raw, outputs: output, options: expectationOf(options), resume, overwrite, watch, shard };
}

export async function answerBatch(
  engine: DeviceManager,
  target: string,
  inputs: string[],
  options: BatchOptions,
): Promise<Answer> {
  const request = await batchRequestOf(target, inputs, options);
  const cancel = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => cancel.abort());
  const bar = new ProgressBar(options.watch);
  const show = (answer: Answer) => {
    bar.clear();
    if (!options.json) printAnswer(answer, false);
  };
  const report = await runBatch(engine, request, {
    signal: cancel.signal,
    onProgress: (progress) => bar.update(progress),
    onFailure: ({ findings }) => show(failed(findings)),
    onPrinted: (text) => show({ ...failed([]), text }),
  });
  bar.close();
  const { total, done, skipped, failures, cancelled, seconds, device } = report;
  const own = failures.flatMap(({ findings }) => findings);
  const failedInputs = failures.map(({ input, page }) => ({ input, page }));
  const summary = `${countsText(report)} in ${durationText(seconds)}${device ? ` on ${device.name}` : ''}\n`;
  return {
    findings: [...own, ...report.findings],
    shown: new Set(own),
    text: report.ok || settledOf(report) ? summary : '',
    details: { device, batch: { total, done, skipped, failed: failedInputs, cancelled, seconds } },
  };
}
