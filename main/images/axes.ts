/** Names the axes of what is stored, from what the file and the user say. */
import type { Axis } from '../../common/boxes.js';
import { shapeOf, type SampleType, type Shape } from '../../common/picture.js';
import { checkExtents } from './format.js';
import { refuse, unsupported } from './refusal.js';

/** `s` is the samples of colour, and `?` an axis that the file does not name. */
export interface Dimension {
  letter: string;
  size: number;
  /** Which of the stored ones it is, for a reader that needs to know. */
  index?: number;
}

export interface Named {
  /** The outermost first. */
  dimensions: Dimension[];
  /** What the axes may also be, where they were assumed. */
  otherAxes?: string[];
}

export const MAX_COLOURS = 4;
/** Each has a name in memory. */
const MAX_STAINS = 2 ** 16;

export const lettersOf = (dimensions: Dimension[]): string => dimensions.map(({ letter }) => letter).join('');

export const axisOf = (letter: string): Axis => (letter === 's' ? 'c' : (letter as Axis));

export const sizeAlong = (dimensions: Dimension[], axis: Axis): number =>
  dimensions.reduce((product, { letter, size }) => (axisOf(letter) === axis ? product * size : product), 1);

const showSizes = (dimensions: Dimension[]): string => dimensions.map(({ size }) => size).join(' × ');

const showChoices = (choices: string[]): string => choices.join(', ').replace(/, (\w+)$/, ' or $1');

export const showOtherAxes = (axes: string, others: string[]): string =>
  `does not say what its axes are, so they were taken as ${axes}. They could also be ${showChoices(others)}`;

const withLetters = (dimensions: Dimension[], letters: string): Dimension[] =>
  dimensions.map((each, i) => ({ ...each, letter: letters[i]! }));

/** Each way to name the unknown axes in the usual order, with slices preferred. */
function choicesFor(dimensions: Dimension[]): string[] {
  const letters = lettersOf(dimensions);
  const unknown = dimensions.filter(({ letter }) => letter === '?').length;
  const taken = letters.replace('s', 'c');
  return ['', 'z', 't', 'c', 'zc', 'tz', 'tc', 'tzc']
    .filter((choice) => choice.length === unknown && !Array.from(choice).some((letter) => taken.includes(letter)))
    .map((choice) => Array.from(choice).reduce((named, letter) => named.replace('?', letter), letters));
}

export function refuseAxes(given: string, dimensions: Dimension[], cause: string): never {
  refuse('axes-unclear', `the axes ${given} do not fit its ${showSizes(dimensions)} samples: ${cause}`);
}

function asGiven(all: Dimension[], given: string): Dimension[] {
  const stored = all.filter(({ letter, size }) => size > 1 || 'yx'.includes(letter));
  const fitting = [all, stored].find(({ length }) => length === given.length);
  // Axes that the file lacks may be named too, so that one setting serves a stack and a lone plane.
  const known = lettersOf(stored);
  if (
    !fitting &&
    Array.from(given)
      .filter((letter) => known.includes(letter))
      .join('') === known
  )
    return stored;
  if (!fitting) {
    const [usual] = choicesFor(stored);
    refuseAxes(given, stored, `it needs ${stored.length} letters${usual ? `, such as ${usual}` : ''}`);
  }
  const named = withLetters(fitting, given);
  if (!given.includes('x') || !given.includes('y')) refuseAxes(given, named, 'x and y must be among them');
  if (given.includes('s') && given.includes('c')) refuseAxes(given, named, 'channels are either stains or colour');
  if (named.some(({ letter, size }) => letter === 's' && size > MAX_COLOURS)) {
    refuseAxes(given, named, `colour has up to ${MAX_COLOURS} samples, and more are stains (c)`);
  }
  return named;
}

/** An unknown axis of size 1 stays unknown, as nothing depends on it. */
export function nameAxes(dimensions: Dimension[], given?: string): Named {
  if (given) return { dimensions: asGiven(dimensions, given.toLowerCase()) };
  const needed = dimensions.filter(({ letter, size }) => letter !== '?' || size > 1);
  const [usual, ...otherAxes] = choicesFor(needed);
  if (!usual) unsupported(`a picture of ${showSizes(needed)} samples, on more axes than t, z, c, y and x,`);
  if (otherAxes.length && lettersOf(needed).split('?').length > 2) {
    const choices = showChoices([usual, ...otherAxes]);
    refuse('axes-unclear', `it does not name the axes of its ${showSizes(needed)} samples, which could be ${choices}`);
  }
  return { dimensions: withLetters(needed, usual), ...(otherAxes.length && { otherAxes }) };
}

/** For an array without names: the last two axes are y and x, unless a third after them is short enough to be colour. */
export function arrayDimensions(sizes: number[]): Dimension[] {
  const padded = [...Array<number>(Math.max(2 - sizes.length, 0)).fill(1), ...sizes];
  const last = padded.length > 2 && padded.at(-1)! <= MAX_COLOURS ? 'yxs' : 'yx';
  const letters = last.padStart(padded.length, '?');
  const dimensions = padded.map((size, i) => ({ letter: letters[i]!, size }));
  return dimensions.map((each) => (each.letter === 's' && each.size === 1 ? { ...each, letter: '?' } : each));
}

export interface Description extends Pick<Shape, 'spacing' | 'interval' | 'affine'> {
  type: SampleType;
  /** Of the stains, as far as the file has them. */
  names?: readonly (string | undefined)[];
}

export const unnamedStain = (index: number): string => `channel ${index}`;

export function shapeFrom(
  dimensions: Dimension[],
  { type, names = [], spacing, interval, affine }: Description,
): Shape {
  const [width, height, depth, channels, times] = (['x', 'y', 'z', 'c', 't'] as const).map((axis) =>
    sizeAlong(dimensions, axis),
  ) as [number, number, number, number, number];
  checkExtents({ width, height, depth, channels, times, type });
  const sizeOf = (wanted: string) => dimensions.find(({ letter }) => letter === wanted)?.size ?? 1;
  const hasStains = sizeOf('c') > 1 || (channels === 1 && names.length === 1 && names[0]);
  if (hasStains && channels > MAX_STAINS) unsupported(`a picture of ${channels} stains`);
  const nameOf = (i: number) => (names.length === channels && names[i]) || unnamedStain(i);
  return shapeOf({
    width,
    height,
    channels,
    type,
    spacing,
    affine,
    depth: depth > 1 ? depth : undefined,
    times: times > 1 ? times : undefined,
    interval: times > 1 ? interval : undefined,
    stains: hasStains ? Array.from({ length: channels }, (_, i) => nameOf(i)) : undefined,
  });
}

/** A level of a pyramid covers what the finest does, with fewer samples. */
export function coarserShape(shape: Shape, width: number, height: number, depth = shape.depth): Shape {
  const { spacing } = shape;
  const z = spacing?.z && (spacing.z * (shape.depth ?? 1)) / (depth ?? 1);
  const scaled = spacing && {
    ...spacing,
    x: (spacing.x * shape.width) / width,
    y: (spacing.y * shape.height) / height,
    ...(z && { z }),
  };
  return shapeOf({ ...shape, width, height, depth: depth === 1 ? undefined : depth, spacing: scaled });
}
