/** How a program makes its buffers and images. A volume is a tall picture that knows its number of slices. */
import type { Side } from '../../../common/bindings/formula.js';
import type { Memory } from '../../../common/plan/plan.js';
import type { Dialect, Held } from './dialect.js';

const isPlain = ({ depth, imageType = 'image2d_t' }: Memory): boolean => !depth && imageType === 'image2d_t';

export function sideOf(dialect: Dialect, { name, memory }: Held, side: Side): string {
  if (!memory.depth) return side === 'depth' ? '1' : dialect.sizeOf(name, side);
  const text = dialect.sizeOf(name, side);
  return side === 'height' ? `(${text} ${dialect.over} ${dialect.sizeOf(name, 'depth')})` : text;
}

/** The memory, from a buffer with its contents that nothing else needs. */
export function fromBuffer(dialect: Dialect, { image, imageType }: Memory, buffer: string): string {
  if (!image) return buffer;
  const type = dialect.imageType(imageType!.replace(/_t$/, '').toUpperCase());
  return dialect.call('as_image', buffer, dialect.imageFormat(image), type);
}

/** `slices` is a volume's number of them. */
export function made(
  dialect: Dialect,
  verb: 'create' | 'upload',
  memory: Memory,
  operand: string,
  slices?: string,
): string {
  const { image, depth } = memory;
  if (image && isPlain(memory)) return dialect.call(`${verb}_image`, operand, dialect.imageFormat(image));
  const buffer = dialect.call(`${verb}_buffer`, operand);
  return fromBuffer(dialect, memory, depth ? `as_volume(${buffer}, ${slices!})` : buffer);
}

export function copied(dialect: Dialect, memory: Memory, from: Held): string {
  const { image } = memory;
  if (image && isPlain(memory) && isPlain(from.memory))
    return dialect.call('copy_to_image', from.name, dialect.imageFormat(image));
  return fromBuffer(dialect, memory, dialect.call('copy_to_buffer', from.name));
}

/** On the host a pixel's channels always lie together. */
export const inPlanes = (way: 'to' | 'from', { format }: Memory, array: string): string =>
  format.planar ? `${way}_planes(${array}, ${format.stride})` : array;
