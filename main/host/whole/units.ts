/** The units that an input is split into, their order, and their places in the input and in the result. */
import { boxOf, type Box } from '../../../common/boxes.js';
import type { Part, Shape } from '../../../common/picture.js';
import type { Position } from '../../../common/run/request.js';
import type { Block, Tile } from './tiles.js';

export const LETTERS = { time: 't', channel: 'c', slice: 'z' } as const;
export type LoopAxis = keyof typeof LETTERS;

/** An axis that is taken one index at a time. Indices count within the part that the request names. */
export interface Loop {
  axis: LoopAxis;
  first: number;
  count: number;
  /** Only its last index gives a result: those before lead up to it. */
  keepsLast?: boolean;
  /** The request's position has narrowed it to its last index. */
  isNarrowed?: boolean;
}

export interface Division {
  /** What the request names of the input. */
  shape: Shape;
  /** Where that lies in the input. */
  box: Box;
  /** In the order of a table's columns. */
  loops: Loop[];
  /** The axis that `previous(…)` goes along. */
  carried?: LoopAxis;
  tiles?: Tile[];
}

export interface Unit {
  at: Position;
  tile?: Tile;
  isKept: boolean;
}

export const boxIn = (whole: Shape, { level, ...part }: Part = {}): Box => boxOf(whole, part);

export const countUnits = ({ loops, tiles }: Division): number =>
  loops.reduce((count, loop) => count * loop.count, tiles?.length ?? 1);

/** Those that the result has. */
export const keptLoops = ({ loops }: Division): Loop[] => loops.filter((loop) => !loop.keepsLast && loop.count > 1);

function* positions([loop, ...inner]: Loop[], outer: Omit<Unit, 'tile'>): Generator<Omit<Unit, 'tile'>> {
  if (!loop) {
    yield outer;
    return;
  }
  const { axis, first, count, keepsLast } = loop;
  for (let i = 0; i < count; i++)
    yield* positions(inner, {
      at: { ...outer.at, [axis]: first + i },
      isKept: outer.isKept && (!keepsLast || i === count - 1),
    });
}

/** The carried axis changes fastest, so that one earlier output is all that is held. */
export function* unitsOf({ loops, carried, tiles }: Division): Generator<Unit> {
  const [outer, inner] = [loops.filter(({ axis }) => axis !== carried), loops.filter(({ axis }) => axis === carried)];
  for (const position of positions(outer, { at: {}, isKept: true }))
    for (const tile of tiles ?? [undefined]) for (const unit of positions(inner, position)) yield { ...unit, tile };
}

export function partAt({ start, sizes }: Box, at: Position, block?: Block): Part {
  const part: Part = {};
  if (block) {
    const { x: width, y: height, z: count } = block.sizes;
    part.rect = { x: start.x + block.start.x, y: start.y + block.start.y, width, height };
    if (count < sizes.z) part.slice = { first: start.z + block.start.z, count };
  }
  for (const [axis, index] of Object.entries(at) as [LoopAxis, number][]) part[axis] = start[LETTERS[axis]] + index;
  return part;
}

/** As the input counts it. */
export const positionOf = ({ box }: Division, at: Position): Position => partAt(box, at) as Position;

/** Such as `time 2, channel 1`. */
export function showUnit(division: Division, { at, tile }: Unit): string {
  const words = Object.entries(positionOf(division, at)).map(([axis, index]) => `${axis} ${index}`);
  if (!tile) return words.join(', ');
  const { start, sizes } = tile.outer;
  const corner = [start.x, start.y, ...(at.slice === undefined && division.shape.depth ? [start.z] : [])];
  return [...words, `the tile of ${sizes.x} × ${sizes.y} whose pixels count from (${corner.join(', ')})`].join(', ');
}
