/** How pixels lie in a buffer, from the type that the kernel indexes it by. */
import { CHANNEL_COUNTS, type ChannelWord, type StatedFormat } from '../bindings/binding.js';
import { fail } from '../findings/failure.js';
import { product, roundUp } from '../sizes.js';
import { leavesOf, sampleBytes, type Layout, type Leaf, type Sample } from './layout.js';
import type { Memory, PixelFormat } from './plan.js';

export const orderOf = (channels: number): ChannelWord | undefined =>
  (['grey', 'rg', 'rgb', 'rgba'] as const)[channels - 1];

export const pixelBytes = (format: PixelFormat): number => format.stride * sampleBytes(format.sample);

export const pixelsIn = ({ width, height, depth = 1 }: Pick<Memory, 'width' | 'height' | 'depth'>): number =>
  width * height * depth;

/** A wide vector may reach past the last pixel. */
export function bytesFor(memory: Omit<Memory, 'bytes'>): number {
  return roundUp(pixelsIn(memory) * pixelBytes(memory.format), memory.element?.size ?? 1);
}

/** Of one, two or three sides. */
export function extentOf([width = 1, height, depth = 1]: readonly number[]) {
  return { dimensions: height === undefined ? 1 : 2, width, height: height ?? 1, ...(depth > 1 && { depth }) } as const;
}

/** Where a pixel keeps a channel. */
export const laneOf = ({ order }: PixelFormat, channel: number): number =>
  order?.startsWith('bgr') && channel < 3 ? 2 - channel : channel;

/** The samples from one pixel of a slice to the next, and from one lane of a pixel to the next. */
export function stepsOf({ width, height, format }: Pick<Memory, 'width' | 'height' | 'format'>) {
  return format.planar ? { pixel: 1, lane: width * height } : { pixel: format.stride, lane: 1 };
}

export function columnsOf({ element, records, format: { sample, channels } }: Memory, name: string): Leaf[] {
  const leaves = element && leavesOf(element);
  if (leaves && (records ?? (leaves.length === channels && channels > 1))) return leaves;
  const nameOf = (channel: number) => (channels === 1 ? name : `${name}[${channel}]`);
  return Array.from({ length: channels }, (_, i) => ({ name: nameOf(i), offset: i * sampleBytes(sample), sample }));
}

/** A table that gathers those of a volume's slices starts with a column that numbers them. */
export function columnNamesOf(memory: Memory, name: string): string[] {
  const own = columnsOf(memory, name).map((column) => column.name);
  return memory.sliceRows ? [own.includes('slice') ? 'slice_number' : 'slice', ...own] : own;
}

/** The column of a table that has this name, or else the first. A picture's are all alike. */
export function columnOf(memory: Memory, member: string | undefined): Leaf {
  const columns = columnsOf(memory, '');
  return columns.find(({ name }) => name === member) ?? columns[0]!;
}

interface Lanes {
  sample: Sample;
  /** The numbers in an element, and the room that it has for them. */
  count: number;
  room: number;
}

/** An element as a row of samples of one type; undefined for a struct of mixed types or with gaps. */
export function lanesOf(element: Layout): Lanes | undefined {
  const leaves = leavesOf(element);
  const sample = leaves[0]?.sample;
  if (!sample || leaves.some((leaf, i) => leaf.sample !== sample || leaf.offset !== i * sampleBytes(sample)))
    return undefined;
  return { sample, count: leaves.length, room: element.size / sampleBytes(sample) };
}

function statedSample({ sample }: StatedFormat): Sample | undefined {
  if (sample !== 'unorm8' && sample !== 'unorm16') return sample;
  return fail('binding-mismatch', {
    message: `${sample} is a format of images, and this parameter is a buffer.`,
    fix: `Write ${sample === 'unorm8' ? 'u8' : 'u16'}, or input(unit) for floating values from 0 to 1.`,
  });
}

export function refusePlanes(what: string): never {
  return fail('binding-mismatch', {
    message: `The channels of ${what} cannot lie in planes.`,
    fix: 'Leave planar out, or use a pointer to scalars.',
  });
}

function formatOf(lanes: Lanes, stated: StatedFormat, channels: number): PixelFormat {
  const sample = statedSample(stated) ?? lanes.sample;
  const count = stated.channels ? CHANNEL_COUNTS[stated.channels] : channels;
  const isPadded = sample === lanes.sample && (lanes.count === 3 || (lanes.count === 4 && count === 3));
  const stride = isPadded ? Math.max(lanes.room, count) : count;
  const format = { sample, order: stated.channels ?? orderOf(count), channels: count, stride, normalized: false };
  if (!stated.planar || count === 1) return format;
  return lanes.count === 3 || lanes.count === 4
    ? refusePlanes('a pointer to whole pixels')
    : { ...format, planar: true };
}

/** A scalar gets grey, a 3- or 4-vector colour, and a longer vector as many grey pixels as it has room for. */
export function inputBufferFormat(element: Layout, stated: StatedFormat, pictureChannels: number): PixelFormat {
  const lanes =
    lanesOf(element) ??
    fail('binding-mismatch', {
      message: 'A picture cannot fill a buffer of structs whose members differ in type.',
      fix: 'Give the structs as a list, or declare the parameter with a scalar or vector type.',
    });
  const isOwn = pictureChannels > 4 || pictureChannels === lanes.count;
  return formatOf(lanes, stated, isOwn ? pictureChannels : lanes.count === 3 || lanes.count === 4 ? lanes.count : 1);
}

export function bufferOf(size: readonly number[], format: PixelFormat, element: Layout): Memory {
  const memory = { ...extentOf(size), format, element };
  return { ...memory, bytes: bytesFor(memory) };
}

/** One item is one element. */
export function listBuffer(size: readonly number[], element: Layout): Memory {
  const lanes = lanesOf(element);
  const isPixel = lanes && (element.kind !== 'struct' || (size.length > 1 && lanes.count <= 4));
  if (isPixel) {
    const { sample, count: channels, room: stride } = lanes;
    return bufferOf(size, { sample, order: orderOf(channels), channels, stride, normalized: false }, element);
  }
  const format = { sample: 'u8', channels: element.size, stride: element.size, normalized: false } as const;
  return { ...bufferOf([product(size)], format, element), records: true };
}

/** A picture has as many elements a pixel as the input buffer, where there is one. */
export function outputBuffer(size: readonly number[], element: Layout, stated: StatedFormat, input?: Memory): Memory {
  const plain = listBuffer(size, element);
  const lanes = lanesOf(element);
  if (!lanes || plain.records) return plain;
  const inputElement = size.length > 1 && !stated.channels ? input?.element : undefined;
  const inFormat = (planar: boolean | undefined, channels: number) =>
    bufferOf(size, formatOf(lanes, { ...stated, planar }, channels), element);
  if (!input || !inputElement) return inFormat(stated.planar && size.length > 1, lanes.count);
  // Four bytes packed into the input's uint are packed into the output's too.
  const inputSample = lanesOf(inputElement)?.sample;
  if (
    inputSample !== input.format.sample &&
    inputSample === lanes.sample &&
    inputElement.size === element.size &&
    !stated.sample
  ) {
    return bufferOf(size, { ...input.format, order: orderOf(input.format.channels) }, element);
  }
  const channels = (lanes.count * pixelBytes(input.format)) / inputElement.size;
  const isWhole =
    Number.isInteger(channels) && lanes.count === lanes.room && (lanes.count === 1 || channels < lanes.count);
  return inFormat(stated.planar ?? (isWhole && input.format.planar), isWhole ? channels : lanes.count);
}
