/** How far each id runs, and the shape of what is written over that range. */
import { addTo } from '../../maps.js';
import { isGlobalId, isUniform, type IndexedAccess, type Split } from '../../source/indexing/indexed-access.js';
import {
  coefficient,
  constant,
  equal,
  larger,
  minus,
  numberOf,
  over,
  ratio,
  scaled,
  sum,
  symbolsOf,
  times,
} from '../../source/indexing/polynomial.js';
import type { Polynomial } from '../../source/indexing/polynomial.js';
import { axesOf, type Axis } from './axes.js';
import { AREA, CHANNELS, greatestDivisor, hasSide, HEIGHT, isSide, leading, sidesIn, WIDTH } from './sizes.js';

const SPARSEST = 8;

export type Sides = [Polynomial, Polynomial];
export type Extents = Map<string, Polynomial>;

export interface Grid {
  accesses: IndexedAccess[];
  sides: Sides;
  /** The samples from one pixel to the next. */
  pixel: Polynomial;
}

const sidesOf = ({ step }: Axis): number => sidesIn(leading(step)[0]!);

/** For a quotient of one id: the id, and how many of its values make one step of the quotient. */
function dividedId(name: string, splits: Split[]): { id: string; per: Polynomial } | undefined {
  const split = splits.find(({ quotient }) => quotient === name);
  const [id, other] = split ? symbolsOf(split.dividend).filter(isGlobalId) : [];
  const per = id && !other ? over(leading(split!.divisor), leading(coefficient(split!.dividend, id))) : undefined;
  return per && isUniform(per) && per[0]!.factor > 0 ? { id: id!, per } : undefined;
}

/** The values that it takes a coordinate to go once across the picture, or down it, or through all of it. */
function crossing(axis: Axis, axes: readonly Axis[], { sides, pixel }: Grid, isFlat: boolean): Polynomial | undefined {
  const whole = times(...sides, pixel);
  const step = leading(axis.step);
  if (sidesOf(axis) === 2) return undefined;
  if (sidesOf(axis) === 1)
    return sides.some((side) => !hasSide(over(step, side) ?? side)) ? over(whole, step) : undefined;
  const rows = axes.filter((each) => sidesOf(each) === 1 && (!isFlat || hasSide(each.bound ?? [])));
  if (!isFlat && !rows.length && axes.filter(({ name }) => isGlobalId(name)).length > 1) return undefined;
  const isStopped = axis.bound && leading(axis.bound).every((term) => sidesIn(term) === 1);
  if (isFlat && !rows.length && !isStopped) return over(whole, step);
  const isByColumns = rows.some((row) => ratio(row.step, sides[1]) && !ratio(row.step, sides[0]));
  return over(times(sides[isByColumns ? 1 : 0], pixel), step);
}

/** What it takes each id to cover a picture. An id on which the accesses disagree gets the one with the least skipping. */
export function extentsOver(grid: Grid, splits: Split[], isFlat: boolean): Extents {
  const candidates = new Map<string, Polynomial[]>();
  for (const access of grid.accesses) {
    const axes = axesOf(access);
    for (const axis of axes) {
      const divided = dividedId(axis.name, splits);
      const id = isGlobalId(axis.name) ? axis.name : divided?.id;
      const own = id && axis.step.length === 1 ? crossing(axis, axes, grid, isFlat) : undefined;
      const extent = own && divided ? times(own, divided.per) : own;
      if (extent && !symbolsOf(extent).some((name) => name.startsWith('#'))) addTo(candidates, id!, extent);
    }
  }
  const plain = [...grid.sides, times(...grid.sides)];
  return new Map(
    [...candidates].flatMap(([id, all]) => {
      const extent = all.every((each) => equal(each, all[0]!))
        ? all[0]
        : plain.find((side) => all.some((each) => equal(each, side)));
      return extent ? [[id, extent]] : [];
    }),
  );
}

/** A picture has two sizes, and a table one, which counts samples. */
export interface Shape {
  size: Polynomial[];
  pixel: Polynomial;
}

export interface Written {
  accesses: IndexedAccess[];
  /** What stands for the output's own width, while its size is open. */
  ownWidth: Polynomial;
  isImage: boolean;
  /** The samples of the input's pixel. */
  inputPixel: Polynomial;
}

/** Whether a count of samples can be a pixel: the work-items step over whole ones, or through those of the input. */
function isPixel(samples: Polynomial | undefined, step: Polynomial, inputPixel: Polynomial): samples is Polynomial {
  if (!samples) return false;
  const count = numberOf(samples);
  const isCount = count === undefined ? equal(samples, CHANNELS) : Number.isInteger(count) && count <= 4;
  return isCount && (Number.isInteger(ratio(step, samples)) || equal(samples, inputPixel));
}

type Spanning = Axis & { extent: Polynomial };

function pictureShape(access: IndexedAccess, column: Spanning, row: Spanning, written: Written): Shape | undefined {
  const { accesses, ownWidth, isImage, inputPixel } = written;
  const [rowTerm] = leading(row.step);
  const side = Object.keys(rowTerm!.powers).find(isSide)!;
  const factors = accesses.flatMap(({ offset }) =>
    offset.filter((term) => term.powers[side] === 1 && sidesIn(term) === 1),
  );
  // A work-item that writes several rows steps over them all.
  const rows = isImage
    ? rowTerm!.factor
    : Math.round(rowTerm!.factor / greatestDivisor(...factors.map(({ factor }) => factor)));
  const stride = scaled(row.step, 1 / rows);
  const [across, height] = [times(column.step, column.extent), scaled(row.extent, rows)];
  const own = over(stride, ownWidth);
  if (own && !hasSide(own))
    return isPixel(own, column.step, inputPixel) ? { size: [over(across, own)!, height], pixel: own } : undefined;
  if (!equal(leading(stride), leading(across))) return undefined;

  const unscaled = over(leading(stride), [{ ...rowTerm!, factor: 1 }]);
  const scale = [HEIGHT, WIDTH].map((each) => over(leading(height), each)).find((each) => each && !hasSide(each));
  const perSide = over(leading(stride), [WIDTH, HEIGHT].find((each) => symbolsOf(each)[0] === side) ?? unscaled!);
  const guesses = [scale && perSide && over(perSide, scale), numberOf(column.step) === 2 ? undefined : column.step];
  const pixel = guesses.find((each) => isPixel(each, column.step, inputPixel)) ?? constant(1);
  const width = over(stride, pixel)!;
  if (width.length === 1) return { size: [width, height], pixel };
  // With a margin on the rows, the last offset tells how many of them there are.
  const count =
    access.last && over(coefficient(sum(access.last, constant(access.bytes)), side), coefficient(stride, side));
  if (!count || !equal(leading(count), leading(height))) return undefined;
  // Rows that start below a margin have one all round.
  const framed = equal(count, height) ? undefined : larger(count, sum(height, minus(width, leading(width))));
  return { size: [width, framed ?? count], pixel };
}

/** A step that leaves nearly all that it passes unwritten is a slip, for Check to find, and no size. */
function isStray({ step }: Axis, { accesses }: Written): boolean {
  const turns = (access: IndexedAccess) =>
    axesOf(access).reduce((all, { name, bound }) => all * (isGlobalId(name) ? 1 : (numberOf(bound) ?? Infinity)), 1);
  return (numberOf(step) ?? 0) > SPARSEST * accesses.reduce((all, access) => all + access.bytes * turns(access), 0);
}

function shapeOfAccess(access: IndexedAccess, written: Written, extents: Extents, splits: Split[]): Shape | undefined {
  const spanning = axesOf(access).flatMap((axis): Spanning[] => {
    const divided = dividedId(axis.name, splits);
    const ofId = extents.get(divided?.id ?? axis.name);
    const extent = divided && ofId ? over(ofId, divided.per) : (ofId ?? (axis.bound && leading(axis.bound)));
    return extent && hasSide(extent) && sidesOf(axis) < 2 ? [{ ...axis, extent }] : [];
  });
  const [column, row, other] = spanning.toSorted((a, b) => sidesOf(a) - sidesOf(b));
  if (!column || other || sidesOf(column) || isStray(column, written)) return undefined;
  if (row) return sidesOf(row) ? pictureShape(access, column, row, written) : undefined;
  if (written.isImage || access.offset.some((term) => sidesIn(term) === 1 && !isUniform([term]))) return undefined;
  const total = times(column.step, column.extent);
  const pixel = over(total, AREA);
  if (isPixel(pixel, column.step, written.inputPixel)) return { size: [WIDTH, HEIGHT], pixel };
  const isShifted = access.offset.some((term) => isUniform([term]) && term.key) && !column.isBackward;
  return isShifted ? undefined : { size: [total], pixel: constant(1) };
}

/** The shape that all of an output's accesses agree on, of those that have one. */
export function shapeOf(written: Written, extents: Extents, splits: Split[]): Shape | undefined {
  const shapes = written.accesses.map((access) => shapeOfAccess(access, written, extents, splits));
  const [first, ...others] = shapes.filter((shape) => shape !== undefined);
  const agrees = ({ size, pixel }: Shape) =>
    equal(pixel, first!.pixel) &&
    size.length === first!.size.length &&
    size.every((each, i) => equal(each, first!.size[i]!));
  return others.every(agrees) && (first?.size.length === 2 || !shapes.includes(undefined)) ? first : undefined;
}
