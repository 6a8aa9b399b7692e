/** Puts together what a job has seen in each slice of a volume. */
import { fail } from '../../../common/findings/failure.js';
import { SAMPLE_ARRAYS, type Picture } from '../../../common/picture.js';

/** A slice that is missing holds zeros. */
export function stacked(slices: readonly (Picture | undefined)[]): Picture | undefined {
  const first = slices.find(Boolean);
  if (!first || slices.length === 1) return first;
  const data = new SAMPLE_ARRAYS[first.type](first.data.length * slices.length);
  for (const [z, slice] of slices.entries()) {
    if (slice && (slice.width !== first.width || slice.height !== first.height)) {
      fail('slices-differ', {
        message: `The work-items of slice ${z} cover ${slice.width}×${slice.height}, and others ${first.width}×${first.height}.`,
        fix: 'Run on one slice.',
      });
    }
    if (slice) data.set(slice.data, z * first.data.length);
  }
  return { ...first, depth: slices.length, data };
}
