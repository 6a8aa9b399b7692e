/** Says so where a kernel goes through its picture in a way that no layout of that picture fits. */
import { pictureIn } from '../../bindings/binding.js';
import { note, warning, type Finding } from '../../findings/finding.js';
import { isGlobalId, isUniform, type IndexedAccess } from '../../source/indexing/indexed-access.js';
import {
  constant,
  equal,
  larger,
  minus,
  numberOf,
  ratio,
  sum,
  symbolsOf,
  times,
  type Polynomial,
} from '../../source/indexing/polynomial.js';
import { peekBinding } from '../infer.js';
import { elementTypeOf, kindOf } from '../signature.js';
import { axesOf, type Axis } from './axes.js';
import type { Extents, Shape } from './extents.js';
import { laneOf } from './pixels.js';
import { fixedRow, type Question } from './reading.js';
import { AREA, hasSide, HEIGHT, leading, printSize, WIDTH } from './sizes.js';

const LAYOUTS = ['input(grey)', 'input(rgb)', 'input(rgba)', 'input(rgb, planar)', 'input(packed)'];

/** A work-item that takes this many samples for one result is taken to reduce a block. */
const SHORTEST_BLOCK = 8;

export interface Walk {
  reads: IndexedAccess[];
  /** Those of the output pictures. */
  writes: IndexedAccess[];
  pixel: Polynomial;
  /** How far the ids would run to cover the picture, and how far they do. */
  covering: Extents;
  launch: Extents;
}

const idsOf = (access: IndexedAccess): Axis[] => axesOf(access).filter(({ name }) => isGlobalId(name));

/** Rows that are rounded up to a multiple which they are already have no margin, and nor has a clamped shear. */
function hasMargin({ step }: Axis, { last }: IndexedAccess, pixel: Polynomial, width = 1): boolean {
  const [margin, samples] = [numberOf(minus(step, leading(step))) ?? 0, numberOf(pixel) ?? 1];
  const isRounded = margin > 2 && Number.isInteger(Math.log2(margin + 1)) && (width * samples) % (margin + 1) === 0;
  const runsOver = last && leading(minus(last, times(AREA, pixel))).some((term) => term.key && term.factor > 0);
  return !!ratio(leading(step), WIDTH) && !isRounded && margin > (runsOver ? 1 : samples);
}

function doubtRead({ picture }: Question, read: IndexedAccess, walk: Walk): string | undefined {
  const { reads, writes, pixel, covering, launch } = walk;
  const fixed = fixedRow(read);
  if (fixed) return `takes its rows to be ${fixed.row / fixed.column} pixels long, and they have ${picture?.width}`;
  const [first, second] = idsOf(read);
  if (!first) return undefined;
  if (!second) {
    const count = ratio(first.step, pixel) ?? 1;
    const narrows = writes.flatMap(idsOf).some(({ step }) => numberOf(step) === 1);
    const isGrouped = Number.isInteger(count) && count > 1 && count < SHORTEST_BLOCK && numberOf(pixel) === 1;
    return isGrouped && narrows && !hasSide(read.offset) ? `has ${count} values there for each pixel` : undefined;
  }
  const place = ({ offset }: IndexedAccess) => offset.filter(({ key }) => key);
  const isOwn = (each: IndexedAccess) =>
    equal(each.offset, sum(place(each), constant(laneOf(each, numberOf(pixel) ?? 4))));
  const isPointwise = reads.every(isOwn) && [...reads, ...writes].every((each) => ratio(place(each), place(read)));
  const whole = times(AREA, pixel);
  const end = read.last && leading(read.last);
  const isPast =
    end && !equal(end, whole) && larger(end, whole) === end && !symbolsOf(end).some((each) => /^[$&#]/.test(each));
  for (const axis of idsOf(read)) {
    const { name, step, bound = launch.get(name) } = axis;
    if (ratio(step, HEIGHT) && picture?.width !== picture?.height && !isPointwise)
      return 'steps from row to row by its height, as if it were stored column by column';
    if (hasMargin(axis, read, pixel, picture?.width))
      return `takes its rows to be up to ${printSize(step)} values long, with a margin`;
    const reach = bound && covering.has(name) && ratio(leading(bound), covering.get(name)!);
    if (reach && reach > 1 && isPast) return 'takes it to be larger than the width and height that it is given';
  }
  return undefined;
}

/** Three samples in a row, at a place that could not be followed, may be a colour as well as three neighbours. */
function hidesPixels({ picture }: Question, { reads, pixel }: Walk): boolean {
  const isHidden = (read: IndexedAccess) => !hasSide(read.offset) && !symbolsOf(read.offset).some(isGlobalId);
  const starts = reads.map(({ offset }) => offset.find(({ key }) => !key)?.factor ?? 0);
  const isTriple = [0, 1, 2].every((lane) => starts.includes(lane)) && starts.every((start) => start >= 0 && start < 4);
  return (
    (picture?.channels ?? 1) > 2 &&
    numberOf(pixel) === 1 &&
    reads.every((read) => isHidden(read) && !isUniform(read.offset)) &&
    (isTriple || reads.some(({ bytes }) => bytes === 3))
  );
}

/** What is amiss with the steps that the kernel takes through its input. */
export const doubtWalk = (question: Question, walk: Walk): string | undefined =>
  hidesPixels(question, walk)
    ? 'reads three values in a row, as of a colour, at a place that could not be worked out'
    : walk.reads.map((read) => doubtRead(question, read, walk)).find(Boolean);

/** A pointer to vectors or structs shows its pixel by its type, and an image has no layout. */
export function unfollowedLayout({ kernel, bindings, input }: Question): Finding[] {
  const parameter = kernel.parameters.find(({ name }) => name === input);
  if (!parameter || kindOf(parameter) !== 'buffer' || elementTypeOf(parameter).kind !== 'scalar') return [];
  const { name } = parameter;
  const binding = pictureIn(peekBinding(bindings.get(name)!.text));
  if (!binding || binding.packed || binding.format.channels) return [];
  const finding = warning('layout-unclear', {
    message: `${kernel.name} is too intricate for its indexing to be followed, so ${name} is taken to be grey, with a work-item for each pixel and outputs of the same size.`,
    fix: `Say what ${name} holds: ${LAYOUTS.join(', ')}. State the outputs and the global size too, if they are not the picture's.`,
    argument: name,
    line: parameter.place.line,
    remedy: { label: `Keep ${name} grey`, kind: 'bind', argument: name, binding: 'input(grey)' },
  });
  return [finding];
}

/** Rows that are written several at a time lie in memory just as pictures side by side do. */
export function doubtRows(name: string, writes: IndexedAccess[], { size: [width, height], pixel }: Shape): Finding[] {
  const count = (height && equal(width!, WIDTH) && ratio(height, HEIGHT)) || 1;
  const write = writes.find((each) => idsOf(each).some(({ step }) => ratio(step, times(WIDTH, pixel)) === count));
  if (count < 2 || !write) return [];
  const binding = `output(${count} * width, height)`;
  const finding = note('layout-unclear', {
    message: `${name} is taken to be ${count} times as high as the input. Its indexing fits ${count} pictures side by side as well.`,
    fix: `If it is those, bind it to ${binding}.`,
    argument: name,
    line: write.line,
    remedy: { label: `Make ${name} ${count} times as wide`, kind: 'bind', argument: name, binding },
  });
  return [finding];
}

export function unclearLayout({ kernel, input }: Question, name: string, doubt: string, line: number): Finding {
  const [fix, label, binding] =
    name === input
      ? [
          `Say what ${name} holds: ${LAYOUTS.join(', ')}, or file("data.npy") for data that is laid out already. Bind the sizes too, if they are not the picture's.`,
          `Give ${name} the picture's own channels`,
          'input(packed)',
        ]
      : [
          `Say how large ${name} is, as in output(width, height * 3 / 2, grey) or output(width * height * 2).`,
          `Give ${name} room for two planes`,
          'output(width, height * 2, grey)',
        ];
  return warning('layout-unclear', {
    message: `${kernel.name} indexes ${name} in a way that no layout of the picture fits: it ${doubt}.`,
    fix,
    argument: name,
    line,
    remedy: { label, kind: 'bind', argument: name, binding },
  });
}
