/** Turns a picture into a file's bytes, first fitting it to what the format can hold. */
import { FILE_FORMATS, type FileFormat, type FormatWith, type WritableFormat } from '../../common/file-formats.js';
import type { Picture, SampleType } from '../../common/picture.js';
import type { Scaling } from '../../common/references.js';
import * as codecs from './formats/index.js';
import { convert, dropAlpha, fitIntegers, type Narrowed } from './narrow.js';
import { refuse } from './refusal.js';

export interface WriteOptions {
  /** Takes the values back to the input's units in a format that has only integers. */
  scaling?: Scaling;
  /** The sample type to store, in place of the one that suits the picture and the format. */
  type?: SampleType;
  /** For JPEG, from 1 to 100. */
  quality?: number;
}

/** The formats that hold one plane, and encode it at once. */
export type EncodedFormat = Exclude<WritableFormat<'picture'>, FormatWith<'hasAxes'>>;

function fit(picture: Picture, { integers }: FileFormat, { scaling, type }: WriteOptions): Narrowed {
  if (!integers) return convert(picture, type ?? picture.type);
  if (picture.channels > 4) refuse('format-unwritable', `the format holds up to 4 channels, not ${picture.channels}`);
  if (type && !integers.includes(type)) {
    refuse('format-unwritable', `the format holds ${integers.join(' or ')} samples, not ${type}`);
  }
  return fitIntegers(picture, type ? [type] : integers, scaling);
}

export async function encode(format: EncodedFormat, picture: Picture, options: WriteOptions) {
  const { quality } = options;
  if (quality !== undefined && !(Number.isInteger(quality) && quality >= 1 && quality <= 100)) {
    refuse('format-unwritable', `quality must be a whole number from 1 to 100, not ${quality}`);
  }
  const kept = FILE_FORMATS[format].opaque ? dropAlpha(picture) : { picture, findings: [] };
  const fitted = fit(kept.picture, FILE_FORMATS[format], options);
  const chunks = await codecs[format].encodePicture(fitted.picture, quality);
  return { chunks, findings: [...kept.findings, ...fitted.findings] };
}
