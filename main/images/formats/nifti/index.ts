/** NIfTI in one file, gzipped or not. The array's first three axes are x, y and z, however they lie in the patient. */
import { constants, gunzipSync } from 'node:zlib';
import { shortestFloat } from '../../../../common/digits.js';
import { sampleCountOf } from '../../../../common/picture.js';
import { spacingFrom, toSeconds } from '../../../../common/units.js';
import { lettersOf, nameAxes, shapeFrom } from '../../axes.js';
import type { Opener } from '../../format.js';
import type { Input } from '../../input.js';
import { damaged, decompressing, truncated, unsupported } from '../../refusal.js';
import { readsAs, storedBytes } from '../../samples.js';
import { denseSteps } from '../../strided.js';
import {
  affineOf,
  DATA_TYPES,
  decodeHeader,
  EXTENDER_BYTES,
  LENGTH_UNITS,
  NIFTI_1,
  TIME_UNITS,
  versionOf,
} from './header.js';

const GZIP = '\x1f\x8b';
/** Enough to hold a header, gzipped or not. */
const HEAD_BYTES = 2 ** 13;
/** Deflate can do no better. */
const MAX_COMPRESSION = 1032;

function readHeader(input: Input) {
  const start = input.readUpTo(0, HEAD_BYTES);
  const isGzipped = start.toString('latin1', 0, 2) === GZIP;
  const head = isGzipped ? decompressing(() => gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH })) : start;
  const { version, bigEndian } = versionOf(head) ?? unsupported('a gzipped file other than NIfTI');
  if (head.length < version.size) truncated();
  const [at, magic] = version.magic;
  if (head.toString('latin1', at, at + magic.length) !== magic) unsupported('Analyze, or NIfTI in a pair of files,');
  return { ...decodeHeader(head, version, bigEndian), version, bigEndian, isGzipped };
}

export const nifti: Opener = {
  recognises: (head) => head.startsWith(GZIP) || Boolean(versionOf(Buffer.from(head, 'latin1'))),
  open(input, options) {
    const { version, bigEndian, isGzipped, dim, pixdim, ...header } = readHeader(input);
    const [[datatype = 0], [units = 0], [offset = 0]] = [header.datatype, header.units, header.voxOffset];
    const [stored, colours] = DATA_TYPES[datatype] ?? unsupported(`NIfTI data type ${datatype}`);
    const [count = 0, ...sizes] = dim;
    if (count < 1 || count > 7) damaged(`it has ${count} dimensions`);
    const own = Array.from('xyztc??')
      .map((letter, i) => ({ letter, size: i < count ? sizes[i]! : 1 }))
      .reverse();
    const wrong = own.find(({ size }) => size < 1);
    if (wrong) damaged(`a dimension has the size ${wrong.size}`);
    if (colours > 1 && own.some(({ letter, size }) => letter === 'c' && size > 1)) unsupported('a vector of colours');
    const all = [...own, { letter: 's', size: colours }];
    const { dimensions, otherAxes } = nameAxes(
      all.filter(({ letter, size }) => size > 1 || 'yx'.includes(letter)),
      options.axes,
    );

    const exact = (value = 0) => (version === NIFTI_1 ? shortestFloat(value) : value);
    const [, x, y, z, t] = pixdim.map((value) => Math.abs(exact(value)));
    const unit = LENGTH_UNITS[units & 7] ?? '';
    const affine = options.axes ? undefined : affineOf({ ...header, dim, pixdim })?.map(exact);
    const shape = shapeFrom(dimensions, {
      affine: affine?.every(Number.isFinite) ? affine : undefined,
      type: readsAs(stored),
      spacing: spacingFrom([x, unit], [y, unit], count > 2 && sizes[2]! > 1 ? [z, unit] : undefined),
      interval: toSeconds(t, TIME_UNITS[(units >> 3) & 7] ?? ''),
    });
    const start = Math.max(offset, version.size + EXTENDER_BYTES);
    if (!Number.isSafeInteger(start)) damaged(`its samples start at ${offset}`);
    const length = sampleCountOf(shape) * storedBytes(stored);
    if (!isGzipped) input.require(start, length);
    else if (start + length > input.size * MAX_COMPRESSION) truncated();

    const [slope = 0, intercept = 0] = [...header.slope, ...header.intercept];
    const isScaled = slope && Number.isFinite(slope + intercept) && (slope !== 1 || intercept) && colours === 1;
    return {
      format: 'nifti',
      shape,
      axes: lettersOf(dimensions),
      otherAxes,
      rescale: isScaled ? { slope, intercept, unit: '' } : undefined,
      storage: { kind: 'array', start, steps: denseSteps(dimensions), stored, bigEndian, isGzipped },
    };
  },
};
