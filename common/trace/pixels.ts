/** Where a pass's buffers and images have their pixels. */
import { pixelBytes, pixelsIn } from '../plan/buffer-format.js';
import { sampleBytes } from '../plan/layout.js';
import type { Memory } from '../plan/plan.js';
import type { SamplerSettings } from '../source/facts.js';

export type Voxel = [number, number, number];

/** A cell is a pixel, a table's row, or where channels lie in planes one sample. */
export function cellsOf(memory: Memory) {
  const { format, width, height, image, bytes, dimensions } = memory;
  const lanes = format.planar && !image ? format.stride : 1;
  const rowBytes = dimensions === 1 && memory.records ? memory.element!.size : pixelBytes(format);
  const cellBytes = lanes > 1 ? sampleBytes(format.sample) : rowBytes;
  return {
    cellBytes,
    cells: image ? pixelsIn(memory) : Math.ceil(bytes / cellBytes),
    stride: width * height,
    count: lanes,
  };
}

/** The first of the pixel's cells. */
export const cellOf = (memory: Memory, [x, y, z]: Voxel): number =>
  (z * cellsOf(memory).count * memory.height + y) * memory.width + x;

export function pixelOfByte(memory: Memory, offset: number): Voxel | undefined {
  if (memory.dimensions === 1 || offset < 0 || offset >= memory.bytes) return undefined;
  const { cellBytes, stride, count } = cellsOf(memory);
  const cell = Math.floor(offset / cellBytes);
  return [cell % memory.width, Math.floor(cell / memory.width) % memory.height, Math.floor(cell / stride / count)];
}

function addressed(index: number, size: number, addressing: SamplerSettings['addressing']): number {
  const turn = ((index % (2 * size)) + 2 * size) % (2 * size);
  if (addressing === 'repeat') return turn % size;
  if (addressing === 'mirrored_repeat') return turn < size ? turn : 2 * size - 1 - turn;
  return addressing === 'clamp_to_edge' ? Math.min(Math.max(index, 0), size - 1) : index;
}

/** The nearest, where a filter blends several. Undefined outside the image. */
export function pixelOfCoordinate(memory: Memory, coordinate: number[], sampler?: SamplerSettings): Voxel | undefined {
  const sizes = [memory.width, memory.height, memory.depth ?? 1];
  const layerAxis = memory.imageType?.includes('array') ? (memory.imageType.includes('1d') ? 1 : 2) : undefined;
  const pixel = sizes.map((size, axis) => {
    const value = coordinate[axis] ?? 0;
    if (axis === layerAxis) return addressed(Math.round(value), size, sampler ? 'clamp_to_edge' : 'none');
    return addressed(Math.floor(sampler?.normalized ? value * size : value), size, sampler?.addressing ?? 'none');
  });
  return pixel.every((index, axis) => index >= 0 && index < sizes[axis]!) ? (pixel as Voxel) : undefined;
}
