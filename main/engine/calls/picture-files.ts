/** `readImage` and `writeImage` as programs call them: on the picture, options and working folder of that moment. */
import { resolve } from 'node:path';
import * as z from 'zod';
import type { Finding } from '../../../common/findings/finding.js';
import type { Picture } from '../../../common/picture.js';
import { sampleTypeSchema } from '../../../common/references.js';
import * as images from '../../images/index.js';
import { copyOfPicture, fileOptionsSchema, validated } from './options.js';

const writeOptionsSchema = z.strictObject({ type: sampleTypeSchema, quality: z.number() }).partial();

/** Reads one page of a picture file, whose format is told by its content. Values arrive exactly as stored. */
export const readImage = async (path: string, options: images.ReadOptions = {}): Promise<images.Page> =>
  images.readImage(resolve(path), validated(fileOptionsSchema, options));

/** Writes a picture atomically, in the format of the path's ending. The findings tell of scaling and clipping. */
export const writeImage = async (
  path: string,
  picture: Picture,
  options: Omit<images.WriteOptions, 'scaling'> = {},
): Promise<Finding[]> =>
  images.writeImage(resolve(path), copyOfPicture(picture), validated(writeOptionsSchema, options));
