/** Has the planner work on a pass, with what the passes before it made. It is pure, so values are fetched for it. */
import { fail } from '../../../common/findings/failure.js';
import { note } from '../../../common/findings/finding.js';
import type { EarlierOutputs } from '../../../common/pipeline/earlier-outputs.js';
import { elementOf, type Upstream } from '../../../common/plan/upstream.js';
import { nameOfOutput, type OutputId } from '../../../common/ids.js';
import type { Stored } from '../store.js';
import type { KeptPlans } from './kept-plans.js';
import type { PendingPass, Planning } from './ready-pass.js';

/** Stops the planner at a value that is still on the device. */
class ValueWanted extends Error {
  constructor(readonly id: OutputId) {
    super();
  }
}

export function planningOf(
  { id, line, reporter, run }: PendingPass,
  pictures: Omit<Upstream, 'output' | 'element'>,
  earlier: EarlierOutputs,
  plans: KeptPlans,
): { planning: (slice: number) => Planning; varyingSlices: () => number | undefined } {
  const fetched = new Map<string, Stored>();
  let varying: number | undefined;
  const output = (name: string) => {
    const source = earlier.output(name, id);
    if (new Set(source.made?.sliceRows).size > 1) varying = source.made!.sliceRows!.length;
    return source;
  };
  const element: Upstream['element'] = (name, index, member, slice) => {
    const { ref, made } = earlier.output(name, id);
    if (ref.kind !== 'earlier') {
      fail('pass-unknown', {
        message: `${name} has no values, since its pass is off.`,
        fix: 'Switch it on, or give a number.',
      });
    }
    if (ref.pass.step === id.step && line?.loop?.names.includes(ref.pass.line ?? '')) {
      fail('binding-value', {
        message: `${name}[${index}] changes from round to round, and the values and sizes of a loop's passes are worked out once.`,
        fix: `Bind a pointer to ${name}, and read the value in the kernel.`,
      });
    }
    const stored = fetched.get(nameOfOutput(ref));
    if (stored && slice !== undefined) varying = made!.sliceRows?.length ?? made!.depth;
    if (stored) return elementOf(stored, made!, name, index, member, slice);
    if (run.executor.outputOf(ref)) throw new ValueWanted(ref);
    const message = `${name} is not known until its pass has run, so the table takes its values as 1.`;
    reporter.tellOnce([note('value-not-run', { message })]);
    return 1n;
  };
  const planning =
    (slice: number): Planning =>
    async (stage, grounds, plan) => {
      const upstream = { ...pictures, output, element, slice, planes: run.request.planes };
      for (;;) {
        try {
          return plans.get(`${stage} ${reporter.report.name} ${slice}`, { ...grounds, upstream }, plan);
        } catch (thrown) {
          if (!(thrown instanceof ValueWanted)) throw thrown;
          fetched.set(nameOfOutput(thrown.id), await run.inputs.get(thrown.id));
        }
      }
    };
  return { planning, varyingSlices: () => varying };
}
