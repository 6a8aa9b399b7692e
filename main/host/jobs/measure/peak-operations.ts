/** How fast the device computes: the limit for any kernel that does much with each byte. */
import { Buffer } from '../../../opencl/index.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { peakKernel, sumsOn } from './peak-kernels.js';

const ITEMS_ON_UNIT = { gpu: 8192, other: 256 };
const LONG_MS = 2;
const TRIES = 5;
const MOST_ROUNDS = 1 << 16;

/** In 10⁹ a second, where a multiply-add of floats counts as two. */
export async function measurePeakOperations(pass: ReadyPass, clockScale: number): Promise<number> {
  const { context, info } = pass.run.executor.device;
  const { length, count } = sumsOn(info);
  const itemsOnUnit = ITEMS_ON_UNIT[info.type === 'gpu' ? 'gpu' : 'other'];
  const kernel = await peakKernel(pass, 'compute');
  const items = info.limits.computeUnits * itemsOnUnit;
  const launch = {
    global: [items],
    local: [2 ** Math.floor(Math.log2(Math.min(itemsOnUnit / 32, kernel.workGroupSize)))],
  };
  using out = new Buffer(context, 4 * length * items);
  const msOf = async (rounds: number) =>
    (await context.queue.launch(kernel, [out, Float32Array.of(0.5), Int32Array.of(rounds)], launch)).ms * clockScale;
  let rounds = 16;
  await msOf(1);
  while (rounds < MOST_ROUNDS && (await msOf(rounds)) < LONG_MS) rounds *= 4;
  const ms = Math.min(...(await Promise.all(Array.from({ length: TRIES }, () => msOf(rounds)))));
  return (2 * length * count * rounds * items) / ms / 1e6;
}
