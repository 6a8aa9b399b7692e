/** What every rewritten copy of a kernel needs: its build, and masks of work-items. */
import { WorkItemGrid } from '../../../common/checks/work-items.js';
import { fail, Failure } from '../../../common/findings/failure.js';
import type { Picture } from '../../../common/picture.js';
import { product } from '../../../common/sizes.js';
import type { OutputRef } from '../../../common/references.js';
import type { Executable } from '../../opencl/executable.js';
import type { RawArgument } from '../../opencl/index.js';
import type { Allocation } from '../execute/allocation.js';
import { ruinsContext } from '../pipeline/pipeline.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import { variantsOf } from '../pipeline/slices.js';
import { stacked } from '../pixels/join.js';

/** The user's -Werror must not trip over generated code. */
export const buildCopy = ({ run, build }: ReadyPass, text: string): Promise<Executable> =>
  run.builder.build({ text, defines: {}, options: [...build.options, '-w'] });

/** The pass with another kernel, which takes `extra` after the user's arguments. `text` is preprocessed already. */
export async function variantOf(pass: ReadyPass, text: string, extra?: RawArgument[]): Promise<ReadyPass> {
  const { kernel, plan, device } = pass;
  const built = await buildCopy(pass, text);
  if (built.refusal) {
    fail('source-not-understood', {
      message: `${kernel.name} builds, but the driver refuses the rewritten copy that looks into it.`,
      fix: 'Replace compiler extensions with standard OpenCL C, and declare local memory only in the kernel that is launched.',
    });
  }
  const compiled = built.kernel(kernel.name);
  const local = plan.arguments.reduce((sum, each) => sum + (each.kind === 'local' ? each.bytes : 0), 0);
  if (local + compiled.localMemoryBytes <= device.limits.localMemoryBytes) return { ...pass, compiled, extra };
  return fail('local-memory-too-large', {
    message: 'The kernel leaves no local memory for the code that watches it.',
    fix: 'Use a smaller tile.',
  });
}

/** Whether the pass can go on after a copy has failed in this way. */
export const isSurvivable = (thrown: unknown): thrown is Failure => thrown instanceof Failure && !ruinsContext(thrown);

export const readWords = async (allocation: Allocation): Promise<Uint32Array> =>
  new Uint32Array((await allocation.read()).bytes.buffer);

/** A mask of some work-items' pixels, where the launch lies over a picture. */
export const maskOf = ({ plan }: ReadyPass, isMarked: (index: number) => unknown): Picture | undefined =>
  WorkItemGrid.of(plan)?.paint(isMarked);

/** `masks` has a place for each slice that the pass runs on. */
export function keepMask({ reporter }: ReadyPass, name: string, masks: (Picture | undefined)[]): OutputRef | undefined {
  const picture = stacked(masks);
  return picture && reporter.keep(name, { kind: 'picture', picture, pages: 1 });
}

/** Of the largest of a pass's launches. */
export const mostWorkItems = (pass: ReadyPass): number =>
  Math.max(...variantsOf(pass).map(({ plan }) => product(plan.launch.global)));
