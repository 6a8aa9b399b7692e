/** Follows folders by looking at them again and again, since network shares send no events. */
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Input } from './inputs.js';
import { filesWithin } from './record/contents.js';

/** A file counts as whole once it has stayed the same for this long. */
const LOOK_MS = 1000;

const withContents = (path: string): string[] => [path, ...(filesWithin(path) ?? []).map((name) => join(path, name))];

/** Empty while one of the files is missing or has no bytes. */
async function versionOf(paths: string[]): Promise<string> {
  const statuses = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  return statuses.every((status) => status?.size)
    ? statuses.map((status) => `${status?.size} ${status?.mtimeMs} ${status?.ctimeMs}`).join()
    : '';
}

export class Watch {
  private seen = new Map<string, { input: Input; version: string }>();
  private readonly handed = new Map<string, string>();

  constructor(
    private readonly list: () => Promise<Input[]>,
    private readonly pairsOf: (input: Input) => string[],
  ) {}

  /** The inputs that are there and have not been handed out as they now are. */
  get waiting(): Input[] {
    return [...this.seen].flatMap(([path, { input, version }]) => (this.handed.get(path) === version ? [] : input));
  }

  /** Gives the inputs that have come or changed, each time that there are any. */
  async *rounds(signal: AbortSignal): AsyncGenerator<Input[]> {
    while (!signal.aborted) {
      const before = this.seen;
      this.seen = new Map();
      for (const input of await this.list()) {
        this.seen.set(input.path, {
          input,
          version: await versionOf([input.path, ...(input.slices ?? []), ...this.pairsOf(input)].flatMap(withContents)),
        });
      }
      const versionNow = ({ path }: Input) => this.seen.get(path)!.version;
      const whole = this.waiting.filter(
        (input) => versionNow(input) && versionNow(input) === before.get(input.path)?.version,
      );
      for (const input of whole) this.handed.set(input.path, versionNow(input));
      const pause = sleep(LOOK_MS, undefined, { signal }).catch(() => undefined);
      if (whole.length) yield whole;
      await pause;
    }
  }
}
