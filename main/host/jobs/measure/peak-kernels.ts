/** The kernels that show the device's limits. They share a program, since even a cached build takes a while. */
import type { DeviceInfo } from '../../../../common/device.js';
import type { Kernel } from '../../../opencl/index.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';

/** Enough separate sums that none waits for its last result, and few enough to stay in registers. */
export const sumsOn = ({ type }: DeviceInfo) => (type === 'gpu' ? { length: 4, count: 8 } : { length: 16, count: 6 });

function sourceFor(device: DeviceInfo): string {
  const { length, count } = sumsOn(device);
  const names = Array.from({ length: count }, (_, i) => `sum${i}`);
  const lanes = Array.from({ length }, (_, i) => i).join(', ');
  return `kernel void copy(global const uint4 *from, global uint4 *to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}
kernel void compute(global float${length} *out, float factor, int rounds) {
  const float${length} start = (float${length})(${lanes}) + (float)get_global_id(0);
  float${length} ${names.map((name, i) => `${name} = start * ${i + 1}`).join(', ')};
  for (int i = 0; i < rounds; i++) { ${names.map((name) => `${name} = ${name} * factor + factor;`).join(' ')} }
  out[get_global_id(0)] = ${names.join(' + ')};
}`;
}

export const peakKernel = async ({ run, device }: ReadyPass, name: 'copy' | 'compute'): Promise<Kernel> =>
  (await run.builder.build({ text: sourceFor(device), defines: {}, options: ['-w'] })).kernel(name);
