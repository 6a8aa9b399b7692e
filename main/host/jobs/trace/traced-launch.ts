/** Runs what comes before the pass that is to be traced, and settles which of its launches and pixels is meant. */
import { fail } from '../../../../common/findings/failure.js';
import { isLone, nameOfOutput, nameOfPass, outputId } from '../../../../common/ids.js';
import type { Memory } from '../../../../common/plan/plan.js';
import { madeBy } from '../../../../common/plan/slices.js';
import type { RunRequest } from '../../../../common/run/request.js';
import type { Voxel } from '../../../../common/trace/pixels.js';
import type { TraceRequest } from '../../../../common/trace/trace.js';
import { launchTogether } from '../../execute/loop.js';
import type { JobContext } from '../../pipeline/job-context.js';
import { reportExecution } from '../../pipeline/outputs.js';
import type { CarryOut } from '../../pipeline/pipeline.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';

export interface TracedLaunch {
  pass: ReadyPass;
  /** The parameter, and the name that the report has for it. */
  output?: { parameter: string; name: string };
  /** Among the pass's slices. */
  slice: number;
  /** Within that slice. */
  pixel?: Voxel;
}

const outputsOf = ({ id, plan }: ReadyPass) =>
  plan.outputs.map(({ name }) => ({ parameter: name, name: nameOfOutput(outputId(id, name)) }));

async function runEarlier(passes: ReadyPass[]): Promise<void> {
  const { executor } = passes[0]!.run;
  const recalled = await executor.recall(passes);
  const executions =
    recalled.last ??
    (await launchTogether(executor, passes, () => ({ asPlanned: true, silent: true }))).map(([execution]) => execution);
  recalled.keep(executions);
  for (const [index, pass] of passes.entries()) reportExecution(pass, executions[index]!);
}

/** The pass itself is never launched, since it may crash or hang. */
async function findPass(
  context: JobContext,
  request: RunRequest,
  { pass: named, output }: TraceRequest,
  onlyPlans: boolean,
) {
  const isNamed = named !== undefined || output !== undefined;
  const has = (pass: ReadyPass, wanted?: string) =>
    outputsOf(pass).find(({ name, parameter }) => name === wanted || (named !== undefined && parameter === wanted));
  const fits = (pass: ReadyPass) => (named === undefined ? !!has(pass, output) : nameOfPass(pass.id) === named);
  const carryOut: CarryOut = async (passes, isLast) => {
    if (isNamed && passes.some(fits)) return 'stop';
    if (!isLast) await runEarlier(passes);
    return undefined;
  };
  const run = await context.takeThrough(request, onlyPlans ? undefined : carryOut);
  if (!run) return undefined;
  const { planned, reporter } = context;
  const wanted =
    output ?? (isNamed ? undefined : reporter.report.passes.findLast((each) => each.stepResult)?.stepResult);
  const pass = isNamed ? planned.find(fits) : (planned.find((each) => has(each, wanted)) ?? planned.at(-1));
  const found = pass && (has(pass, wanted) ?? (output === undefined ? outputsOf(pass)[0] : undefined));
  if (pass && (found ?? output === undefined)) return { pass, output: found };
  if (pass ?? named === undefined) {
    const names = (pass ? [pass] : planned).flatMap(outputsOf).map(({ name }) => name);
    const message = output === undefined ? 'No pass runs.' : `There is no output named ${output}.`;
    return fail('output-unknown', { message, fix: `Name one of ${names.join(', ')}.` });
  }
  const passes = planned.filter(({ id }) => !isLone(id)).map(({ id }) => nameOfPass(id));
  const fix = passes.length ? `Name one of ${passes.join(', ')}.` : 'Name none: there is only one.';
  return fail('pass-unknown', { message: `No pass named ${named} runs.`, fix });
}

function refuseOutside(name: string, { width, height, depth = 1, dimensions }: Memory, pixel: Voxel): void {
  const sizes = [width, height, depth];
  if (pixel.every((index, axis) => index < sizes[axis]!)) return;
  const shown = (numbers: number[]) => numbers.slice(0, depth > 1 || pixel[2] ? 3 : 2);
  const message =
    dimensions === 1
      ? `${name} is a table of ${width} rows, so it has no row (${shown(pixel).join(', ')}).`
      : `${name} has ${shown(sizes).join(' × ')} pixels, so it has none at (${shown(pixel).join(', ')}).`;
  fail('trace-outside', { message, fix: `Give a ${dimensions === 1 ? 'row' : 'pixel'} inside it, counted from 0.` });
}

/** Gives nothing if a finding is an error. */
export async function findTracedLaunch(
  context: JobContext,
  request: RunRequest,
  options: TraceRequest,
  { onlyPlans = false } = {},
): Promise<TracedLaunch | undefined> {
  const found = await findPass(context, request, options, onlyPlans);
  if (!found) return undefined;
  const { pass, output } = found;
  const isOnePlane = typeof request.input?.part?.slice === 'number';
  if (!options.at) return { ...found, slice: pass.slices ? Math.min(options.slice ?? 0, pass.slices.length - 1) : 0 };
  if (!output)
    return fail('output-unknown', {
      message: `${pass.kernel.name} has no output.`,
      fix: 'Name a work-item instead of a pixel.',
    });
  const { x, y = 0, z = 0 } = options.at;
  const memory = madeBy(pass, output.parameter);
  const pixel: Voxel = [x, y, isOnePlane && !memory.depth ? 0 : z];
  refuseOutside(output.name, memory, pixel);
  if (!pass.slices) return { ...found, slice: 0, pixel };
  if (!memory.sliceRows) return { ...found, slice: z, pixel: [x, y, 0] };
  let [slice, row] = [0, x];
  while (row >= memory.sliceRows[slice]!) row -= memory.sliceRows[slice++]!;
  return { ...found, slice, pixel: [row, 0, 0] };
}
