import { Failure } from '../../common/findings/failure.js';
import type { Finding } from '../../common/findings/finding.js';
import { explainBuildLog } from '../../common/source/build-log/explain.js';
import type { Source } from '../../common/source/read.js';
import type { Executable } from './executable.js';
import type { Kernel } from './kernel.js';
import type { Headers } from '../files/source-files.js';

export interface BuildRequest {
  text: string;
  defines: Record<string, string>;
  /** Without `-D` and `-I`. */
  options: string[];
}

/** A source as the device's compiler sees it. */
export interface Reading {
  source: Source;
  headers: Headers;
  /** What is built: the text with its includes in it, and options that state the standard. */
  request: BuildRequest;
  /** The lines that check what was assumed of the compiler's macros. */
  check: string;
  /** False once the compiler has said otherwise, for whichever source. */
  assumptionsHold: () => boolean;
}

/** As lines of source, definitions may hold spaces and quotes, at which drivers split options. */
export const textOf = ({ text, defines }: BuildRequest): string =>
  Object.entries(defines).reduce((lines, [name, value]) => `${lines}#define ${name} ${value}\n`, '') + text;

/** A reading, and what the driver made of it. The driver is not asked about a source that the reader refuses. */
export class Build {
  #findings: Finding[] | undefined;

  constructor(
    readonly reading: Reading,
    readonly executable: Executable | undefined,
  ) {}

  get source(): Source {
    return this.reading.source;
  }

  get failed(): boolean {
    return !this.executable || !!this.executable.refusal;
  }

  get log(): string {
    return this.executable?.log ?? '';
  }

  /** The reader's, and the compiler's at the user's lines. */
  get findings(): Finding[] {
    const { source, check, request } = this.reading;
    if (!this.executable) return source.findings;
    return (this.#findings ??= [
      ...source.findings,
      ...explainBuildLog(this.log, source, !this.failed, textOf({ ...request, text: check }).split('\n').length - 1),
    ]);
  }

  kernel(name: string): Kernel {
    if (!this.executable) throw new Failure(this.findings);
    return this.executable.kernel(name);
  }
}
