/** How fast the device copies: the limit for any kernel that reads a picture and writes one. */
import type { CopySpeed } from '../../../../common/profile/profile.js';
import { median } from '../../../../common/profile/statistics.js';
import { roundUp } from '../../../../common/sizes.js';
import { Buffer, type EventTimes } from '../../../opencl/index.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { peakKernel } from './peak-kernels.js';

const ITEM_BYTES = 16;
const LARGEST_GROUP = 256;
/** Enough that neither caches nor the cost of a launch count. */
const LARGE_BYTES = { gpu: 256 << 20, other: 32 << 20 };
/** A copy that takes this long is large enough too. A simulator would need minutes for more. */
const LONG_MS = 30;
const [WARM_UPS, TRIES] = [2, 7];

/** `movedBytes` is what the slowest pass reads and writes. If it fits in a cache, a copy of that size is the faster. */
export async function measureCopySpeed(pass: ReadyPass, movedBytes: number, clockScale: number): Promise<CopySpeed> {
  const { context, info: device } = pass.run.executor.device;
  const { queue } = context;
  const whole = (bytes: number) => roundUp(Math.max(1, bytes), LARGEST_GROUP * ITEM_BYTES);
  const large = whole(
    Math.min(LARGE_BYTES[device.type === 'gpu' ? 'gpu' : 'other'], device.limits.allocationBytes / 8),
  );
  const same = Math.min(large, whole(movedBytes / 2));
  using from = new Buffer(context, large);
  using to = new Buffer(context, large);
  const [kernel] = await Promise.all([peakKernel(pass, 'copy'), from.fill(Uint8Array.of(1, 2, 3, 5)), to.fill()]);
  const group = 2 ** Math.floor(Math.log2(Math.min(LARGEST_GROUP, kernel.workGroupSize)));

  const ways: Record<CopySpeed['by'], (byteLength: number) => Promise<EventTimes>> = {
    kernel: (bytes) => queue.launch(kernel, [from, to], { global: [bytes / ITEM_BYTES], local: [group] }),
    driver: (byteLength) => queue.copy(from, to, { byteLength }),
  };
  let largest = same;
  while (largest < large && (await ways.kernel(largest)).ms * clockScale < LONG_MS)
    largest = Math.min(large, 4 * largest);
  const copies = [];
  for (const size of [same, largest]) {
    for (const by of ['kernel', 'driver'] as const) {
      const events = await Promise.all(Array.from({ length: WARM_UPS + TRIES }, () => ways[by](size)));
      const ms = median(events.slice(WARM_UPS).map((event) => event.ms)) * clockScale;
      copies.push({ by, bytes: 2 * size, ms, gigabytesPerSecond: ms && (2 * size) / ms / 1e6 });
    }
  }
  const { ms: _, ...fastest } = copies.reduce((a, b) => (b.gigabytesPerSecond > a.gigabytesPerSecond ? b : a));
  return { ...fastest, sameSize: { bytes: Math.min(movedBytes, 2 * same), ms: copies[0]!.ms } };
}
