/** Works out which picture a captured buffer holds, from how the kernel steps through it and from the sizes that it is given. */
import { orderOf } from '../../plan/buffer-format.js';
import { sampleOf } from '../../plan/layout.js';
import { elementTypeOf, isBytePointer } from '../../plan/signature.js';
import { product } from '../../sizes.js';
import type { CType, Parameter } from '../../source/facts.js';
import { bytesOf, isArithmetic, isInteger, lengthOf, SCALAR_BYTES } from '../../source/syntax/types.js';
import type { Footprint } from '../trace/footprint.js';
import { numbersIn } from '../trace/kernel-source.js';
import { settingOf, type CapturedLaunch, type Objects } from '../trace/objects.js';

export interface BufferPicture {
  /** Width, height and perhaps depth. */
  size: number[];
  /** Those of a format, where the parameter's type does not say it. */
  words: string[];
}

const [WIDTH, HEIGHT, PITCH] = [/width|cols|columns|^n?[wx]$/i, /height|rows|^n?[hy]$/i, /step|pitch|stride/i];

/** The bytes by which one more along a dimension moves what a work-item touches. */
function stepAlong(footprint: Footprint, parameter: number, dimension: number, id: number): number | undefined {
  const [first, next] = [id, id + 1].map((each) => {
    const offsets = footprint
      .along(dimension, each)
      ?.touches.flatMap((touch) => (touch.parameter === parameter ? (touch.offset ?? []) : []));
    return offsets?.length ? offsets.reduce((a, b) => Math.max(a, b)) : NaN;
  });
  return next! > first! ? next! - first! : undefined;
}

/** Bytes that are cast to a vector are several pixels at once, unless that vector can be a colour. */
function shownType(parameter: Parameter, options: string): CType {
  const element = elementTypeOf(parameter);
  if (!isBytePointer(parameter) || element.kind !== 'vector') return element;
  const isColour = element.length === 4 && !/\b(ker)?cn=1\b|\bkercn=4\b/.test(options);
  return isColour ? element : { kind: 'scalar', scalar: element.scalar };
}

function wordsOf(parameter: Parameter, element: CType, channels: number, options: string): string[] {
  const { accessedAs } = parameter.usage;
  if (!isBytePointer(parameter) || !accessedAs.length || !isArithmetic(element))
    return channels > 1 ? [orderOf(channels)!] : [];
  const bytes = channels * bytesOf(element)!;
  // Four bytes that are read as an int are a colour, unless definitions like OpenCV's fail to say so.
  const whole =
    !options.includes('=') || /cn=[234]\b/i.test(options)
      ? undefined
      : accessedAs.filter(isArithmetic).find((type) => type.kind === 'scalar' && bytesOf(type) === bytes);
  const { scalar } = whole ?? element;
  return [orderOf(bytes / SCALAR_BYTES[scalar])!, sampleOf(scalar)];
}

/** Nothing for a buffer that is best shown as a table. `bytes` are those from its start on. */
export function pictureOf(
  objects: Objects,
  launch: CapturedLaunch,
  footprint: Footprint,
  index: number,
  bytes: number,
): BufferPicture | undefined {
  const { parameters } = footprint.source.facts;
  const element = shownType(parameters[index]!, footprint.source.options);
  const unit = element.kind === 'void' ? 1 : bytesOf(element);
  if (!unit) return undefined;
  const sizes = parameters.flatMap(({ name, type }, i) => {
    const numbers = isInteger(type) ? (numbersIn(settingOf(objects, launch, i)?.value, type) ?? []) : [];
    return numbers.flatMap((each) => (each > 1 ? { name, index: i, value: Number(each) } : []));
  });
  const named = (pattern: RegExp) => sizes.filter(({ name }) => pattern.test(name)).map(({ value }) => value);
  const { global, offset } = launch;
  const step = (dimension: number) =>
    (global[dimension] ?? 0) > 1
      ? stepAlong(footprint, index, dimension, offset[dimension]! + Math.floor((global[dimension]! - 1) / 4))
      : undefined;
  const isWide = (type: CType) => type.kind === 'scalar' && bytesOf(type) === 2;
  const counts =
    lengthOf(element) > 1
      ? [1]
      : [1, 3, 4, ...(unit > 1 || parameters[index]!.usage.accessedAs.some(isWide) ? [2] : [])];
  const widths = [...named(WIDTH), global[0] ?? 0, ...sizes.map(({ value }) => value)];
  const heights = [...named(HEIGHT), ...global.slice(1), ...sizes.map(({ value }) => value)];

  // OpenCV and its kin pass a row's bytes right after the pointer. Others count a pitch in elements.
  const stated = sizes.find((each) => each.index === index + 1 && PITCH.test(each.name));
  const [across = 0, down] = [step(0), step(1)];
  const stepped = down && Math.max(across, down);
  const filling = widths.flatMap((width) =>
    counts.flatMap((count) =>
      heights.some((height) => width * height * count * unit === bytes) ? width * count * unit : [],
    ),
  );
  const given = stated && (stepped === stated.value * unit ? stepped : stated.value);
  const pitch = given ?? filling.find((each) => !stepped || stepped % each === 0) ?? stepped;
  if (!pitch || pitch % unit || 2 * pitch > bytes) return undefined;

  const channels =
    counts.find((count) => widths.slice(0, named(WIDTH).length || 1).includes(pitch / unit / count)) ?? 1;
  const ends = (['read', 'write'] as const).map((direction) => footprint.rangeOf(index, direction));
  const reached = Math.max(0, ...ends.map((range) => (typeof range === 'object' ? Math.ceil(range.to / pitch) : 0)));
  const rows = Math.floor(bytes / pitch);
  // A pooled buffer is longer than its picture.
  const [start, own] = [2, 3].map((later) => sizes.find((each) => each.index === index + later));
  const above = start && /offset/i.test(start.name) ? Math.floor(start.value / pitch) : 0;
  const told = own && HEIGHT.test(own.name) ? own.value : Math.max(0, ...named(HEIGHT).filter((each) => each <= rows));
  const height =
    bytes % pitch && (told || reached > 1) ? Math.min(rows, Math.max(reached, told && above + told)) : rows;
  const slice = step(2);
  const isVolume = slice && slice > pitch && slice % pitch === 0 && bytes % slice === 0 && bytes > slice;
  const size = [pitch / unit / channels, ...(isVolume ? [slice / pitch, bytes / slice] : [height])];
  return product(size) > 1
    ? { size, words: wordsOf(parameters[index]!, element, channels, footprint.source.options) }
    : undefined;
}
