/** `readImage` and `writeImage` as programs call them: on the picture, options and working folder of that moment. */
import { resolve } from 'node:path';
import * as z from 'zod';
import type { Finding } from '../../../common/findings/finding.js';
import type { Picture, Rescale, Shape } from '../../../common/picture.js';
import { axesSchema, partSchema, sampleTypeSchema, type FileInfo } from '../../../common/references.js';
import * as images from '../../images/index.js';
import { copyOfPicture, fileOptionsSchema, validated } from './options.js';

export type DatasetOptions = images.DatasetOptions;

const datasetOptionsSchema = z.strictObject({ axes: axesSchema, series: z.int().nonnegative() }).partial();
const readOptionsSchema = fileOptionsSchema.extend({
  ...datasetOptionsSchema.shape,
  ...partSchema.shape,
  whole: z.boolean().optional(),
});
const writeOptionsSchema = z.strictObject({ type: sampleTypeSchema, quality: z.number() }).partial();

/**
 * Reads one stored page, by default the first. With `whole`, or any option about axes, it reads the file with its axes, or
 * the part that is named. Values arrive exactly as stored.
 */
export async function readImage(
  path: string,
  options: images.ReadOptions & { whole?: boolean } = {},
): Promise<images.Page> {
  const { whole, page, raw, ...along } = validated(readOptionsSchema, options);
  const hasAxes = whole ?? Object.values<unknown>(along).some((value) => value !== undefined);
  return images.readImage(resolve(path), { ...along, raw, page: page ?? (hasAxes ? undefined : 0) });
}

export interface Described extends Shape {
  file: FileInfo;
  pages: number;
  rescale?: Rescale;
}

/** It needs no device. */
export async function describeFile(path: string, options: DatasetOptions): Promise<Described> {
  const { info, pages, rescale } = await images.openDataset(path, validated(datasetOptionsSchema, options));
  return { ...info.shape, file: info, pages, rescale };
}

/** Writes a picture atomically, in the format of the path's ending. The findings tell of scaling and clipping. */
export const writeImage = async (
  path: string,
  picture: Picture,
  options: Omit<images.WriteOptions, 'scaling'> = {},
): Promise<Finding[]> =>
  images.writeImage(resolve(path), copyOfPicture(picture), validated(writeOptionsSchema, options));
