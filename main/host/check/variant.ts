/** What every rewritten copy of a kernel needs on the device: its build, buffers of its own, and masks of work-items. */
import { WorkItemGrid } from '../../../common/checks/work-items.js';
import { fail, Failure } from '../../../common/findings/failure.js';
import type { Memory } from '../../../common/plan/plan.js';
import type { OutputRef } from '../../../common/references.js';
import { DriverError, type Kernel } from '../../opencl/index.js';
import type { Allocation } from '../run/allocation.js';
import { slotOf } from '../run/bench.js';
import { buildFor, type PreparedPass } from '../run/prepare.js';

/** `text` is preprocessed already. */
export async function buildVariant(pass: PreparedPass, text: string): Promise<Kernel> {
  const { build, kernel, plan, device } = pass;
  // The user's -Werror must not trip over generated code.
  const built = await buildFor(pass, { ...build, text, defines: {}, options: [...build.options, '-w'] });
  const variant = built.kernel(kernel.name);
  const local = plan.arguments.reduce((sum, each) => sum + (each.kind === 'local' ? each.bytes : 0), 0);
  if (local + variant.localMemoryBytes <= device.limits.localMemoryBytes) return variant;
  return fail('local-memory-too-large', {
    message: 'The kernel leaves no local memory for the code that watches it.',
    fix: 'Use a smaller tile.',
  });
}

/** Whether the pass can go on after a copy has failed in this way. */
export const isSurvivable = (thrown: unknown): thrown is Failure =>
  thrown instanceof Failure && !(thrown instanceof DriverError && thrown.contextLost);

/** A buffer of zeros, which lasts as long as the pass's own. */
export async function scratchBuffer({ bench, report }: PreparedPass, name: string, bytes: number): Promise<Allocation> {
  const format = { sample: 'u8', channels: 1, stride: 1, normalized: false } as const;
  const memory: Memory = { dimensions: 1, width: bytes, height: 1, format, bytes };
  const allocation = bench.allocation(slotOf(report.name, ` ${name}`), { memory, access: 'rw', padded: false });
  await allocation.fill(Uint8Array.of(0));
  return allocation;
}

export const readWords = async (allocation: Allocation): Promise<Uint32Array> =>
  new Uint32Array((await allocation.read()).bytes.buffer);

/** Keeps a mask of some work-items' pixels, where the launch lies over a picture. */
export function keepMask(
  { work, plan }: PreparedPass,
  name: string,
  isMarked: (index: number) => unknown,
): OutputRef | undefined {
  const picture = WorkItemGrid.of(plan)?.paint(isMarked);
  return picture && work.keep(name, { kind: 'picture', picture, pages: 1 });
}
