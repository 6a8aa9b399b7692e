/** How the figures of a report came about, for a reader who does not have Kernelscope. */
import { showBytes } from '../../../common/sizes.js';
import { COSTS } from '../../../common/lines/rows.js';
import { WEIGHTS } from '../../../common/source/analysis/operations.js';
import { FLOAT_TOLERANCE } from '../../../common/profile/difference.js';
import { showShare } from '../../../common/profile/figures.js';
import type { Profile } from '../../../common/profile/profile.js';
import { SETTLED_WITHIN } from '../../../common/profile/statistics.js';
import { BYTES_METHOD, showSampling } from '../../../common/profile/tables.js';
import type { TuneResult } from '../../../common/tune/tune.js';

export function profileMethod(profile: Profile): string[] {
  const { sampling, copy, comparison, sweep } = profile;
  const clock =
    sampling.clockScale === 1 ? 'agreed with' : `was multiplied by ${sampling.clockScale.toPrecision(3)} to agree with`;
  return [
    `Kernel times are from the start to the end of each launch, with launches queued back to back: ${showSampling(profile)}. The median ` +
      `${sampling.settled ? 'had' : 'had not'} settled, which is when its 95% confidence interval lies within ` +
      `${showShare(SETTLED_WITHIN)} of it. The spread is the distance between the quartiles, as a share of the median. ` +
      `The device's clock ${clock} the wall clock. Memory that a kernel both reads and writes was restored before each sample.`,
    `${BYTES_METHOD} The copy speed is the best of a copy kernel and the driver's own copy, each tried at the size ` +
      `of the slowest pass and at a size beyond the caches. Here that was ${showBytes(copy.bytes / 2)}, counted ` +
      'once as read and once as written. A gigabyte is 10⁹ bytes.',
    'Upload and download are medians of device events, from and to ordinary memory. The build is timed by the wall ' +
      'clock, once; a driver may have had it in a cache.',
    comparison
      ? "A change from the baseline counts if it exceeds 2%, and either the mean of the two spreads or the overlap of the samples' middle halves. Outputs are compared by their bytes' SHA-256, and how far they differ by the least, the greatest, the mean and one value of 512 runs of each."
      : '',
    sweep ? 'For other sizes the picture is cut or repeated, and never resampled.' : '',
  ];
}

export const linesMethod = (): string =>
  'Lines were counted by a rewritten copy of each kernel, in every work-item. Lanes and memory come from the addresses ' +
  'that a sample of warps recorded, played in lockstep, with no cache. Operations are those of the source, before the ' +
  `compiler removes any: a multiply-add is 2, a division or root ${WEIGHTS.division}, exp, log or sin ${WEIGHTS.elementary}, and pow ${WEIGHTS.power}. ` +
  `A line's cost is an estimate: its operations for each warp, and ${COSTS.transaction} for each sector or pass over the banks. ` +
  'The roofs are the copy speed and the rate of a kernel of multiply-adds on floats, both measured on this device.';

export function tuneMethod({ tolerance, budgetSeconds }: TuneResult): string {
  const allowed =
    tolerance === undefined
      ? `integers must be equal, and floating values within ${FLOAT_TOLERANCE} of the largest`
      : `values may differ by ${tolerance}`;
  return (
    `The tuner had ${budgetSeconds} s. It chose each configuration from a Gaussian process over those before, and ` +
    `held its output against that of the start: ${allowed}. Slow configurations got few samples. The fastest were ` +
    'timed again in turn with the start, and the best is the winner of that. Other build options win only by more than the noise.'
  );
}
