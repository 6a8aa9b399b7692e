/** How a picture or a list lies in each of OpenCL's image types. */
import { IMAGE_TYPES, type ImageType } from '../device.js';
import { fail } from '../findings/failure.js';
import type { Parameter } from '../source/facts.js';
import { pixelsIn } from './buffer-format.js';
import type { Memory } from './plan.js';

export const hasSlices = (type: string | undefined): boolean => type === 'image3d_t' || type === 'image2d_array_t';
export const isOneRow = (type: string | undefined): boolean => type === 'image1d_t' || type === 'image1d_buffer_t';

export function imageTypeOf({ name, type }: Parameter): ImageType | undefined {
  if (type.kind !== 'image') return undefined;
  return (
    IMAGE_TYPES.find((each) => each === type.name) ??
    fail('argument-unsupported', {
      message: `${name} is an ${type.name}, which cannot be bound.`,
      fix: `Pass the data as a buffer, or as one of ${IMAGE_TYPES.join(', ')}.`,
    })
  );
}

/** The image's own width, height and depth. Layers count as the side after the last, and a 1-D image has all rows in one. */
export function imageExtent(memory: Memory): [number, number, number] {
  const { width, height, depth = 1, imageType } = memory;
  if (isOneRow(imageType)) return [pixelsIn(memory), 1, 1];
  return hasSlices(imageType) ? [width, height, depth] : [width, height * depth, 1];
}
