/** Writes NIfTI-1, or NIfTI-2 where an axis is too long for that. */
import { SAMPLE_ARRAYS, type Shape } from '../../../../common/picture.js';
import { convertLength } from '../../../../common/units.js';
import { afterHeader, spacingDropped, type Placement, type PlacementOptions } from '../../placement.js';
import { DATA_TYPES, encodeHeader, EXTENDER_BYTES, LENGTH_UNITS, NIFTI_1, NIFTI_2, TIME_UNITS } from './header.js';

const MAX_SHORT = 0x7fff;
/** The code for coordinates that are those of another file. */
const ALIGNED = 2;

const codeOf = (type: string, samples: number): string | undefined =>
  Object.entries(DATA_TYPES).find(([, held]) => held[0] === type && held[1] === samples)?.[0];

export function placeNifti(shape: Shape, { path, rescale }: PlacementOptions): Placement {
  const { width, height, depth = 1, times = 1, channels, stains, type, spacing, interval, affine = [] } = shape;
  // Only bytes can be colour, so other channels go on the fifth axis.
  const samples = !stains && codeOf(type, channels) ? channels : 1;
  const sizes = [width, height, depth, times, channels / samples];
  const version = Math.max(...sizes) > MAX_SHORT ? NIFTI_2 : NIFTI_1;
  const unit = spacing && LENGTH_UNITS.includes(spacing.unit) ? spacing.unit : 'µm';
  const [x, y, z] = [spacing?.x, spacing?.y, spacing?.z].map((size) => convertLength(size, spacing?.unit ?? '', unit));
  const header = encodeHeader(
    {
      dim: [Math.max(sizes.findLastIndex((size) => size > 1) + 1, 2), ...sizes, 1, 1],
      datatype: [Number(codeOf(type, samples))],
      bitpix: [8 * SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT * samples],
      // A distance between slices that is not known must not pass for 1.
      pixdim: [1, x ?? 1, y ?? 1, z ?? (x && depth > 1 ? 0 : 1), interval ?? 1, 1, 1, 1],
      forms: [0, affine.length ? ALIGNED : 0],
      quaternion: [],
      affine: [...affine],
      voxOffset: [version.size + EXTENDER_BYTES],
      slope: [rescale?.slope ?? 1],
      intercept: [rescale?.intercept ?? 0],
      units: [(x ? LENGTH_UNITS.indexOf(unit) : 0) | (interval ? TIME_UNITS.indexOf('s') << 3 : 0)],
    },
    version,
  );
  return {
    ...afterHeader(shape, header, samples, ({ t, z: slice, c }) => (c * times + t) * depth + slice),
    holdsRescale: true,
    isGzipped: /\.gz$/i.test(path),
    findings: spacing && !x ? [spacingDropped('NIfTI', spacing.unit)] : [],
  };
}
