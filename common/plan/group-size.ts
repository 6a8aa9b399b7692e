/** `up to 32, 4`: a local size that gives way to what the device and the built kernel allow. */
import type { DeviceInfo } from '../device.js';
import { product } from '../sizes.js';

export const UP_TO = /^up\s+to\b\s*/;

export interface GroupLimits {
  device: Pick<DeviceInfo, 'vendor' | 'limits'>;
  /** What the driver says of the built kernel. */
  compiled?: { workGroupSize: number };
}

/** NVIDIA's driver answers 256 for every kernel, and runs larger groups where the registers allow. */
export const groupLimitOf = ({ device: { vendor, limits }, compiled }: GroupLimits): number =>
  Math.min(limits.workGroupSize, !compiled || /nvidia/i.test(vendor) ? Infinity : compiled.workGroupSize);

/** Each side becomes a divisor of itself, and so still divides the global size. Rows give way before their length. */
export function fitGroup(wanted: readonly number[], limits: GroupLimits): number[] {
  const fitted: number[] = [];
  for (const [axis, side] of wanted.entries()) {
    const room = Math.floor(groupLimitOf(limits) / product(fitted));
    let size = Math.min(side, room, limits.device.limits.workItemSizes[axis] ?? 1);
    while (size > 1 && side % size) size--;
    fitted.push(size);
  }
  return fitted;
}
