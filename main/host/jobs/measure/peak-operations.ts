/** How fast the device computes: the limit for any kernel that does much with each byte. */
import { Buffer } from '../../../opencl/index.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';

/** Enough separate sums that none waits for its last result, and few enough to stay in registers. */
const SHAPES = { gpu: { length: 4, sums: 8, itemsOnUnit: 8192 }, other: { length: 16, sums: 6, itemsOnUnit: 256 } };
const LONG_MS = 5;
const TRIES = 5;
const MOST_ROUNDS = 1 << 16;

function sourceOf(length: number, sums: number): string {
  const names = Array.from({ length: sums }, (_, i) => `sum${i}`);
  const lanes = Array.from({ length }, (_, i) => i).join(', ');
  return `kernel void peak(global float${length} *out, float factor, int rounds) {
  const float${length} start = (float${length})(${lanes}) + (float)get_global_id(0);
  float${length} ${names.map((name, i) => `${name} = start * ${i + 1}`).join(', ')};
  for (int i = 0; i < rounds; i++) { ${names.map((name) => `${name} = ${name} * factor + factor;`).join(' ')} }
  out[get_global_id(0)] = ${names.join(' + ')};
}`;
}

/** In 10⁹ a second, where a multiply-add of floats counts as two. */
export async function measurePeakOperations({ run }: ReadyPass, clockScale: number): Promise<number> {
  const { context, info } = run.executor.device;
  const { length, sums, itemsOnUnit } = SHAPES[info.type === 'gpu' ? 'gpu' : 'other'];
  const kernel = (await run.builder.build({ text: sourceOf(length, sums), defines: {}, options: ['-w'] })).kernel(
    'peak',
  );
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
  return (2 * length * sums * rounds * items) / ms / 1e6;
}
