/** Which format a path names, and whether that can hold a result. */
import { extname } from 'node:path';
import { planeCountOf, showExtent } from '../../common/boxes.js';
import {
  FILE_FORMATS,
  hasEnding,
  WRITABLE_FORMATS,
  type ResultKind,
  type WritableFormat,
} from '../../common/file-formats.js';
import { fail } from '../../common/findings/failure.js';
import type { Shape } from '../../common/picture.js';

const showEndings = (formats: { endings: string[] }[]) => formats.map(({ endings }) => `.${endings[0]}`).join(', ');

/** Gives the format that a path's ending names, and fails if that cannot hold this kind of result. */
export function checkWritable<Kind extends ResultKind>(path: string, kind: Kind): WritableFormat<Kind> {
  const formats = WRITABLE_FORMATS[kind];
  const format = formats.find(({ endings }) => endings.some((ending) => hasEnding(path, ending)));
  if (format) return format.id;
  const ending = extname(path);
  fail('format-unwritable', {
    message: `Cannot write ${path}: ${ending ? `a ${kind} cannot be saved as ${ending}` : 'it has no ending'}.`,
    fix: `End its name in one of ${showEndings(formats)}.`,
  });
}

/** Like `checkWritable`, for a picture on these axes. Call it before the work that makes the picture. */
export function checkHolds(path: string, shape: Shape): WritableFormat<'picture'> {
  const format = checkWritable(path, 'picture');
  const { name, hasAxes } = FILE_FORMATS[format];
  if (hasAxes || planeCountOf(shape) === 1) return format;
  const others = showEndings(WRITABLE_FORMATS.picture.filter((each) => each.hasAxes));
  fail('format-unwritable', {
    message: `Cannot write ${path}: ${name} holds one plane, and the picture is ${showExtent(shape)}.`,
    fix: `End its name in one of ${others}, or pick one channel, slice and time point.`,
  });
}
