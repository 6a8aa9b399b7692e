/** A kernel for a volume whose slices are not in dimension 2, or not last in an output: a reslice, or a view from the side. */
import { globalId, isGlobalId, parameterValue, type IndexedAccess } from '../../source/indexing/indexed-access.js';
import { equal, ONE, symbol, symbolsOf, times, type Polynomial } from '../../source/indexing/polynomial.js';
import { highestDimension } from '../infer.js';
import { kindOf } from '../signature.js';
import { axesOf } from './axes.js';
import { unclearLayout } from './doubts.js';
import { restate } from './reading.js';
import { AREA, hasSide, HEIGHT, printSize, WIDTH } from './sizes.js';
import { ownSides, type Geometry, type Survey } from './survey.js';

const STEPS = [ONE, WIDTH, AREA];
const Z = 2;

/** The axis of the input that each coordinate runs along. One that may run on into the next row or slice has none. */
function directionsIn(reads: IndexedAccess[]): Map<string, number> {
  const directions = new Map<string, number>();
  for (const read of reads) {
    const along = axesOf(read).map(({ name, step }) => [name, STEPS.findIndex((each) => equal(each, step))] as const);
    for (const [name, axis] of along)
      if (axis === Z || (axis >= 0 && along.some(([, next]) => next === axis + 1))) directions.set(name, axis);
  }
  return directions;
}

/** The input's axes in the order in which a write lays them out, the fastest first. */
function orderOf(
  write: IndexedAccess,
  directions: Map<string, number>,
  sideOf: (axis: number, place: number) => Polynomial,
): number[] | undefined {
  const axes = axesOf(write);
  const order: number[] = [];
  while (order.length < axes.length) {
    const stride = times(ONE, ...order.map(sideOf));
    const next = directions.get(axes.find(({ step }) => equal(step, stride))?.name ?? '');
    if (next === undefined) return undefined;
    order.push(next);
  }
  return order.length ? order : undefined;
}

/** Undefined for any other kernel. */
export function turnedVolume(survey: Survey): Geometry | undefined {
  const { question, input, geometry } = survey;
  const { kernel, bindings, launch, depth } = question;
  if (!depth || !input) return undefined;
  const sides = [WIDTH, HEIGHT, symbol(depth)];
  const counters = [...bindings].filter(([, { text }]) => text === depth).map(([name]) => parameterValue(name));
  const indexing = restate(survey.deep, new Map(counters.map((name) => [name, sides[Z]!])));
  const reads = survey.accessesOf(input, indexing);
  const isSlicesFirst = reads
    .flatMap(axesOf)
    .some(({ name, step }) => isGlobalId(name) && hasSide(step) && symbolsOf(step).includes(depth));
  if (isSlicesFirst && bindings.get(input.name)!.origin === 'inferred') {
    const doubt = 'steps by the depth, as if the slices were not stored one after another';
    return { ...geometry, findings: [unclearLayout(question, input.name, doubt, reads[0]!.line)] };
  }

  const directions = directionsIn(reads);
  const launched = [0, 1, 2].slice(0, highestDimension(kernel) + 1).map((i) => directions.get(globalId(i)));
  const orders = [...survey.outputs].flatMap(([output, { size }]) => {
    const writes = size.length ? [] : survey.accessesOf(output, indexing);
    // A buffer's rows are as long as the kernel makes them, and an image has its own.
    const sideOf = (axis: number, place: number) =>
      kindOf(output) === 'image' ? (ownSides(output.name)[place] ?? ONE) : sides[axis]!;
    const [first, ...others] = writes.map((write) => orderOf(write, directions, sideOf));
    return first && others.every((order) => order?.join() === first.join()) ? [[output.name, first] as const] : [];
  });
  const isTurned = [launched, ...orders.map(([, order]) => order)].some((order) => order.slice(0, Z).includes(Z));
  if (!isTurned || launched.includes(undefined)) return undefined;
  const print = (order: (number | undefined)[]) => order.map((axis) => printSize(sides[axis!]!)).join(', ');
  for (const [name, order] of orders) {
    if (order.length > 1) geometry.sizes!.set(name, print(order));
    if (bindings.get(name)!.origin === 'inferred') geometry.bindings.set(name, `output(${print(order)})`);
  }
  return { ...geometry, global: launch.global.origin === 'source' ? undefined : print(launched) };
}
