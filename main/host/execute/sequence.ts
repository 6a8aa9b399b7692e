/** Where a run stands among a camera's frames, a stack's pages or a file's points in time, which `previous(…)` carries an output across. */
import type { RunRequest } from '../../../common/run/request.js';

export interface Position {
  /** The same object for as long as one input follows another. */
  sequence: object;
  index: number;
}

/** Inputs with the same key follow each other by their numbers. */
export interface Place {
  key: string;
  number: number;
}

/** Frames follow each other through edits. A page's result must not depend on how the user came to it. `stamp` is its file's. */
export function placeOfInput({ input, passes, region }: RunRequest, stamp?: string): Place {
  if (input?.kind === 'frame') return { key: 'frames', number: input.number };
  if (input?.kind !== 'file' || input.page === undefined) return { key: '', number: 0 };
  return { key: JSON.stringify([input.path, stamp, input.raw, input.part, region, passes]), number: input.page };
}

export class Sequence {
  private last: (Position & Place) | undefined;

  /** Whether all that comes before the place has just been run. */
  leadsTo({ key, number }: Place): boolean {
    const { last } = this;
    return last?.key === key && last.index === last.number && [0, 1].includes(number - last.number);
  }

  advance({ key, number }: Place): Position {
    const { last } = this;
    const stride = last?.key === key ? number - last.number : -1;
    const follows = last && stride >= 0 && (stride <= 1 || key === 'frames');
    const position = follows ? { ...last, index: last.index + Math.sign(stride) } : { sequence: {}, index: 0 };
    this.last = { ...position, key, number };
    return this.last;
  }
}
