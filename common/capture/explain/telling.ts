/** Gathers findings about calls, each at the user's line, and one for all the times that a line does the same. */
import type { FindingCode } from '../../findings/catalogue.js';
import type { CallPlace, Finding, Severity } from '../../findings/finding.js';
import type { Call, Capture, Frame } from '../format/schema.js';
import { objectsOf, type MemoryObject, type Objects } from '../trace/objects.js';
import { usesOf } from '../trace/uses.js';

const MAX_CALLERS = 3;

/** A call, and what it has to do with the finding. */
export type Mention = readonly [call: number | undefined, role: string];

export interface Cause {
  message: string;
  fix: string;
  /** After the call that it is about. */
  also?: Mention[];
  argument?: string;
}

/** Callers are listed as far as they tell something new. */
export function placesOf({ calls, stacks }: Capture, mentions: readonly Mention[]): CallPlace[] {
  const listed = new Set<string>();
  const isNew = ({ file, line }: Frame) => listed.size < listed.add(`${file}:${line}`).size;
  return mentions.flatMap(([call = -1, role]) => {
    const { name, stack = -1 } = calls[call] ?? {};
    if (name === undefined) return [];
    const frames = stacks[stack] ?? [];
    const callers = frames.filter((frame, depth) => isNew(frame) && depth > 0).slice(0, MAX_CALLERS);
    const above = callers.map(({ file, line }) => ({ call, name, role: 'called from here', file, line }));
    return [{ call, name, role, file: frames[0]?.file, line: frames[0]?.line }, ...above];
  });
}

export class Telling {
  readonly objects: Objects;
  readonly calls: Call[];
  readonly #told = new Map<string, Finding>();

  constructor(readonly capture: Capture) {
    this.objects = objectsOf(capture);
    this.calls = capture.calls;
  }

  /** In the order of their calls. */
  get findings(): Finding[] {
    return [...this.#told.values()].sort((a, b) => a.calls![0]!.call - b.calls![0]!.call);
  }

  tell(severity: Severity, code: FindingCode, main: Mention, { also = [], ...said }: Cause): void {
    const lineOf = ([call = -1]: Mention) => `${this.calls[call]?.stack} ${this.calls[call]?.name}`;
    const key = [code, lineOf(main), said.message.replace(/[\d.]+/g, '')].join();
    const known = this.#told.get(key);
    if (known) return void (known.count = (known.count ?? 1) + 1);
    const calls = placesOf(this.capture, [main, ...also]);
    const { file, line } = calls[0]!;
    this.#told.set(key, { severity, code, ...said, file, line, calls });
  }

  nameOf(memory: MemoryObject): string {
    return usesOf(this.capture).names.get(memory.id)!;
  }

  /** `the launch of blur`, `the read`. */
  describe(call: number): string {
    const kernel = this.objects.launches.get(call)?.kernel.name;
    const verb = /^clEnqueue(Read|Write|Copy|Fill|Map|Unmap)/.exec(this.calls[call]!.name)?.[1];
    return kernel ? `the launch of ${kernel}` : verb ? `the ${verb.toLowerCase()}` : this.calls[call]!.name;
  }
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
