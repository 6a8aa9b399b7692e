/** Takes one pass through preparing and planning: its definitions, its build, and its plan. */
import type { Directives } from '../../../common/bindings/directives.js';
import type { DeviceInfo } from '../../../common/device.js';
import { fail, Failure } from '../../../common/findings/failure.js';
import type { Finding } from '../../../common/findings/finding.js';
import { directivesOf, type PassLine } from '../../../common/pipeline/passes.js';
import { definePass, givenBindings, planBuiltPass } from '../../../common/pipeline/plan-pass.js';
import type { Upstream } from '../../../common/plan/upstream.js';
import type { PassId } from '../../../common/ids.js';
import { turnDials } from '../../../common/plan/dials.js';
import { findKernel, refuseHidden, refuseKernel } from '../../../common/plan/kernel-choice.js';
import type { Loop } from '../../../common/plan/loop.js';
import type { PassPlan, PictureSource } from '../../../common/plan/plan.js';
import type { PassReport, RunReport } from '../../../common/run/report.js';
import type { PassRequest, RunRequest } from '../../../common/run/request.js';
import type { KernelFacts } from '../../../common/source/facts.js';
import { isBeyond, type Source } from '../../../common/source/read.js';
import type { Build, BuildRequest } from '../../opencl/build.js';
import type { Kernel } from '../../opencl/index.js';
import type { Executor } from '../execute/executor.js';
import type { Launchable } from '../execute/placement.js';
import type { Builder, StepSource } from '../prepare/builder.js';
import { openByteFiles } from '../prepare/byte-files.js';
import type { Inputs } from '../prepare/inputs.js';
import type { Grounds } from './kept-plans.js';
import type { PassReporter } from './reporter.js';

/** What the passes of one run share. */
export interface RunTools {
  readonly request: RunRequest;
  readonly inputs: Inputs;
  readonly builder: Builder;
  readonly executor: Executor;
}

export interface PendingPass {
  readonly id: PassId;
  readonly request: PassRequest;
  readonly line?: PassLine;
  /** What its step is fed. */
  readonly fed?: PictureSource;
  readonly reporter: PassReporter;
  readonly run: RunTools;
}

/** A pass that is built and planned. A job varies one by making another. */
export interface ReadyPass extends PendingPass, Launchable {
  readonly source: Source;
  readonly build: BuildRequest;
  readonly directives: Directives;
  /** All that the planner gave. */
  readonly planned: ReturnType<typeof planBuiltPass>;
  readonly device: DeviceInfo;
  readonly slices?: readonly ReadyPass[];
  readonly loop?: Loop & { readonly passes: readonly ReadyPass[] };
}

/** How the pipeline has the planner work: with what the earlier passes made, unless its last answer holds. */
export type Planning = <T>(
  stage: string,
  grounds: Omit<Grounds<T>, 'upstream'>,
  plan: (upstream: Upstream) => T,
) => Promise<T>;

/** A picture that a pass works on, as a report gives it: whole, even where a region of it is used. */
export function describeSource(
  { inputs }: RunTools,
  { ref, shape, made, slices, scaling, rescale }: PictureSource,
): RunReport['input'] {
  if (ref.kind !== 'earlier' || made?.dimensions !== 2) return inputs.input;
  return {
    ref: inputs.refOf(ref),
    info: { kind: 'picture', ...shape, ...(slices && { depth: slices }), pages: 1, scaling, rescale },
  };
}

function reportBuild({ reporter, run }: PendingPass, build: Build): void {
  const { report } = reporter;
  const { source, findings } = build;
  report.includes = source.includes.map(({ file }) => file);
  for (const { path, stamp } of build.reading.headers.stamps) run.inputs.noteRead(path, stamp);
  if (build.executable) report.buildLog = build.log;
  if (build.failed) throw new Failure(findings);
  reporter.tell(findings.filter((each) => !isBeyond(source, report.kernel, each)));
}

const inSlice = (findings: Finding[], slice: number, said: Finding[]): Finding[] =>
  findings
    .filter(({ code, line }) => !said.some((each) => each.code === code && each.line === line))
    .map((each) => ({ ...each, message: `${each.message} This is in slice ${slice}.` }));

function describeReach(plan: PassPlan): Partial<PassReport> {
  const { takesVolume, slices, halo } = plan;
  return {
    ...(takesVolume && { takesVolume }),
    ...(slices && { slices }),
    ...(halo && { halo }),
  };
}

function checkSignature(kernel: KernelFacts, compiled: Kernel): void {
  const [read, built] = [kernel.parameters, compiled.parameters].map((each) => each.map(({ name }) => name).join(', '));
  if (read === built) return;
  fail('source-not-understood', {
    message: `The driver builds ${kernel.name}(${built}), and Kernelscope reads ${kernel.name}(${read}).`,
    fix: 'Write the signature in standard OpenCL C.',
    line: kernel.place.line,
  });
}

/**
 * Fills in the pass's report as it goes, and rejects with a `Failure` where it cannot go on. It gives nothing for a
 * pass whose `// @when` is 0. The report is that of the first slice, and a later one only adds what it finds anew.
 */
export async function makeReady(
  pass: PendingPass,
  step: StepSource,
  planning: Planning,
  slice: number,
): Promise<ReadyPass | undefined> {
  const { request, line, reporter, run } = pass;
  const { report } = reporter;
  const { preview = false } = run.request;
  const device = run.executor.device.info;
  const orderFor = async (source: Source, kernel: KernelFacts | undefined) => {
    const { given, directives } = givenBindings(pass, source, kernel);
    const standIns = Object.fromEntries([...step.standIns].filter(([name]) => directives.param.has(name)));
    const files = new Map([
      ...(await run.inputs.openFiles(given, request.file)),
      ...(await openByteFiles(given, run.inputs, run.request.folder, request.file)),
    ]);
    return { request, line, preview, stated: { ...standIns, ...step.stated }, files };
  };

  const unbuilt = findKernel(step.first.kernels, request.kernel, preview);
  const early = await orderFor(step.first, unbuilt);
  const definitions = await planning('definitions', { objects: [step.first, device], order: early }, (upstream) =>
    definePass(early, step.first, device, upstream),
  );
  if (!definitions) return undefined;

  const standIns = [...directivesOf(step.first, unbuilt, line).meanwhile].filter(
    ([name, { text }]) => !step.standIns.has(name) && !(name in step.stated) && definitions.defines[name] !== text,
  );
  if (standIns.length && !slice && step.mustWaitFor(definitions.defines, report.name)) {
    for (const [name, { text }] of standIns) step.standIns.set(name, text);
    return makeReady(pass, step, planning, slice);
  }

  // `// @param` lines can change what the preprocessor keeps, so the source is read again with them.
  const program = await step.build(definitions.defines);
  if (!program) return makeReady(pass, step, planning, slice);
  const { source, request: build } = program.reading;
  const found = findKernel(source.kernels, request.kernel, preview && !line);
  report.kernels = source.kernels.map(({ name }) => name);
  report.kernel = found?.name ?? '';
  if (!found) refuseHidden(source, request.kernel, line?.line);
  if (!slice || program.failed) reportBuild(pass, program);
  const kernel = found ?? refuseKernel(source.kernels, request.kernel, line?.line);
  const compiled = program.kernel(kernel.name);
  checkSignature(kernel, compiled);
  const built = { source, kernel, compiled, device, structs: await run.builder.structsOf(kernel, program) };

  const order = source === step.first ? early : await orderFor(source, kernel);
  const planned = await planning<ReturnType<typeof planBuiltPass>>(
    'plan',
    {
      objects: [definitions, source, compiled],
      order,
      revise: (last, before, after) => turnDials(last, kernel, before, after),
    },
    (upstream) => planBuiltPass(order, definitions, built, upstream),
  );
  const { plan, rows, launch, input, findings, directives } = planned;
  if (!slice || !plan) Object.assign(report, { arguments: rows, launch, input: input && describeSource(run, input) });
  const news = slice ? inSlice(findings, slice, reporter.findings) : findings;
  if (!plan) throw new Failure(news.length ? news : findings);
  if (!slice) Object.assign(report, describeReach(plan));
  reporter.tell(news);
  return { ...pass, plan, planned, kernel, source, device, compiled, build, directives };
}
