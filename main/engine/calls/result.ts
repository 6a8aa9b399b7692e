/** What `run` and `check` give a program: the report, with the pixels that it asked for. */
import { fail } from '../../../common/findings/failure.js';
import type { Finding } from '../../../common/findings/finding.js';
import type { Table } from '../../../common/picture.js';
import type { Stored } from '../../../common/run/host-protocol.js';
import { fullNameOf, type RunReport } from '../../../common/run/report.js';
import { writeStored } from '../../images/index.js';
import { giveUp } from '../../sharing/borrower.js';
import { doorFor, type ReadingJob } from '../door/reads.js';
import type { CalibratedPicture } from './options.js';

export interface BoundArgument {
  pass: string;
  name: string;
  type: string;
  binding: string;
  /** Nobody stated the binding. */
  inferred: boolean;
}

export class Result {
  /** No finding is an error; for `check`, nor a warning. */
  readonly ok: boolean;
  readonly findings: Finding[];
  /** One for each parameter of each pass. */
  readonly arguments: BoundArgument[];
  /** The name of the device that it ran on. */
  readonly device: string | undefined;
  /** By device events, all passes together. */
  readonly kernelMs: number | undefined;
  /** What the kernels printed. */
  readonly printed: string;
  readonly #result: string | undefined;
  readonly #stored: Map<string, Stored>;
  readonly #job: ReadingJob;

  /** @internal */
  constructor(job: ReadingJob & { report: RunReport }, stored: Map<string, Stored>) {
    const { report } = (this.#job = job);
    this.ok = report.ok;
    this.findings = report.findings;
    this.arguments = report.passes.flatMap((pass) =>
      pass.arguments
        .filter(({ role }) => role === 'parameter')
        .map(({ name, type, binding, origin }) => ({
          pass: pass.name,
          name,
          type,
          binding,
          inferred: origin === 'inferred',
        })),
    );
    this.device = report.device?.name;
    this.kernelMs = report.timing?.kernelMs.median;
    this.printed = report.printed;
    this.#result = report.result;
    this.#stored = stored;
  }

  /** The names of the outputs that it holds. */
  get outputs(): string[] {
    return [...this.#stored.keys()];
  }

  /** A 2-D output, by default the result. */
  picture(name?: string): CalibratedPicture {
    const stored = this.#find(name);
    if (stored.kind === 'picture') return Object.assign(stored.picture, stored.rescale && { rescale: stored.rescale });
    return fail('usage', { message: `${name ?? 'The result'} is a table.`, fix: 'Call table() for it.' });
  }

  /** A 1-D output, by default the result. */
  table(name?: string): Table {
    const stored = this.#find(name);
    if (stored.kind === 'table') return stored.table;
    return fail('usage', { message: `${name ?? 'The result'} is a picture.`, fix: 'Call picture() for it.' });
  }

  /** Writes an output, by default the result, as `-o` does: never over a file that the call read. */
  async save(path: string, name?: string): Promise<Finding[]> {
    return doorFor(this.#job).write(path, (to) => writeStored(to, this.#find(name)));
  }

  /** Lets the next call reuse its memory at once. Arrays that `picture()` gave must not be used afterwards. */
  dispose(): void {
    for (const stored of this.#stored.values()) if (stored.kind === 'picture') giveUp(stored.picture.data);
    this.#stored.clear();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #find(name = this.#result): Stored {
    const named = this.outputs.map((each) => ({ name: each }));
    return (
      this.#stored.get(fullNameOf(name, named) ?? '') ??
      fail('output-unknown', {
        message: `There is no output ${name ?? 'at all'}.`,
        fix: this.#stored.size
          ? `Name one of ${this.outputs.join(', ')}, or list an earlier pass's output in the option keep.`
          : 'See the findings.',
      })
    );
  }
}
