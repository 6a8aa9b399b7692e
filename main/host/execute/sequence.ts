/** Where a run stands among a camera's frames or a stack's pages, which `previous(…)` carries an output across. */
import type { RunRequest } from '../../../common/run/request.js';

export interface Position {
  /** The same object for as long as one input follows another. */
  sequence: object;
  index: number;
}

/** Frames follow each other through edits. A page's result must not depend on how the user came to it. */
function keyOf({ input, passes, region }: RunRequest, stamp?: string): [string, number] {
  if (input?.kind === 'frame') return ['frames', input.number];
  if (input?.kind === 'file') return [JSON.stringify([input.path, stamp, input.raw, region, passes]), input.page ?? 0];
  return ['', 0];
}

export class Sequence {
  private last: (Position & { key: string; number: number }) | undefined;

  /** `stamp` is that of the input's file. */
  advance(request: RunRequest, stamp?: string): Position {
    const [key, number] = keyOf(request, stamp);
    const { last } = this;
    const stride = last?.key === key ? number - last.number : -1;
    const follows = last && stride >= 0 && (stride <= 1 || key === 'frames');
    const position = follows ? { ...last, index: last.index + Math.sign(stride) } : { sequence: {}, index: 0 };
    this.last = { ...position, key, number };
    return this.last;
  }
}
