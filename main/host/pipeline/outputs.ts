/** What a pass's outputs are to the passes after it, and to the report. */
import { warning } from '../../../common/findings/finding.js';
import { outputId } from '../../../common/ids.js';
import { columnNamesOf } from '../../../common/plan/buffer-format.js';
import type { Memory, PlannedOutput } from '../../../common/plan/plan.js';
import { madeBy } from '../../../common/plan/slices.js';
import type { OutputReport } from '../../../common/run/report.js';
import type { DeviceOutput } from '../execute/device-output.js';
import type { Execution } from '../execute/executor.js';
import { carrierOf } from '../pixels/samples.js';
import type { ReadyPass } from './ready-pass.js';

const shapeOf = ({ width, height, depth, format }: Memory, { spacing, affine }: PlannedOutput) => ({
  width,
  height,
  ...(depth && { depth }),
  ...(spacing && { spacing }),
  ...(affine && { affine }),
  channels: format.channels,
  type: carrierOf(format.sample),
});

/** They have a shape whether or not the pass has run, which is enough to plan the passes that follow. */
export const sourcesOf = (pass: ReadyPass) =>
  pass.plan.outputs.map((output) => {
    const { name, argument, scaling, rescale } = output;
    const memory = madeBy(pass, argument);
    return { ref: outputId(pass.id, name), shape: shapeOf(memory, output), made: memory, scaling, rescale };
  });

function describe({ memory, output }: DeviceOutput): OutputReport['info'] {
  if (memory.dimensions === 2)
    return { kind: 'picture', ...shapeOf(memory, output), pages: 1, scaling: output.scaling, rescale: output.rescale };
  return { kind: 'table', rows: memory.width, columns: columnNamesOf(memory, output.name) };
}

/** Lets later passes take the outputs, and lists them in the report. */
export function offer(pass: ReadyPass, execution: Execution): void {
  const { reporter, run } = pass;
  run.executor.handOn(pass, execution);
  for (const each of execution.outputs)
    reporter.whole.store.offer(reporter.list(each.output.name, describe(each)), () => each.fetch());
}

export function reportExecution(pass: ReadyPass, execution: Execution): void {
  const { reporter, plan, directives } = pass;
  const { launches, rounds, stillSet = [] } = execution;
  offer(pass, execution);
  reporter.report.kernelMs = execution.kernelMs;
  if (plan.launch.repeat ?? rounds) reporter.report.repeats = launches;
  if (rounds) reporter.report.rounds = rounds;
  reporter.tellOnce(
    stillSet.map((flag) =>
      warning('repeats-exhausted', {
        message: `${flag} is still set after ${rounds} rounds, so the result is unfinished.`,
        fix: 'Allow more rounds, or see that the kernel sets the flag only when something changes.',
        line: directives.loop?.line,
      }),
    ),
  );
  if (!execution.exhausted) return;
  reporter.tell([
    warning('repeats-exhausted', {
      message: `${plan.launch.repeat?.flag} is still set after ${plan.launch.repeat?.count} repeats, so the result is unfinished.`,
      line: directives.repeat?.line,
    }),
  ]);
}
