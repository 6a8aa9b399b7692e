/** Takes a request through its steps and their passes. Each pass, or loop, is planned only when those before it have run. */
import { fail, Failure, findingsOf } from '../../../common/findings/failure.js';
import { EarlierOutputs } from '../../../common/pipeline/earlier-outputs.js';
import { chooseLines, directivesOf, requestOfPass, type PassLine } from '../../../common/pipeline/passes.js';
import type { Upstream } from '../../../common/plan/upstream.js';
import { nameOfOutput, type PassId } from '../../../common/ids.js';
import type { PictureSource } from '../../../common/plan/plan.js';
import { nameOfStep } from '../../../common/project/step-names.js';
import { withTuning } from '../../../common/project/tuning.js';
import type { PassRequest } from '../../../common/run/request.js';
import { DriverError } from '../../opencl/index.js';
import type { StepSource } from '../prepare/builder.js';
import type { KeptPlans } from './kept-plans.js';
import { joinLoop } from './loop.js';
import { sourcesOf } from './outputs.js';
import { describeSource, makeReady, type PendingPass, type ReadyPass, type RunTools } from './ready-pass.js';
import { PassReporter, type Reporter } from './reporter.js';
import { makeSlicesReady } from './slices.js';
import { planningOf } from './upstream.js';

/** What a job does with each pass, or with all of a loop. Without one, they are only planned. After `stop`, no other is. */
export type CarryOut = (passes: ReadyPass[], isLast: boolean) => Promise<'stop' | undefined> | Promise<void>;

interface Step {
  index: number;
  id: PassId;
  request: PassRequest;
  fed: PictureSource | undefined;
  isLast: boolean;
}

/** A table is no picture to work on, so what comes after it gets the last picture. */
const isPicture = (source: PictureSource | undefined): boolean => source !== undefined && source.made?.dimensions !== 1;

const nameOf = (source: PictureSource | undefined) =>
  source?.ref.kind === 'earlier' ? nameOfOutput(source.ref) : undefined;

export const ruinsContext = (thrown: unknown): boolean => thrown instanceof DriverError && thrown.contextLost;

export class Pipeline {
  /** What ended it in a way that nothing can go on from. */
  fault: unknown;
  /** The passes that were made ready, in order. */
  readonly planned: ReadyPass[] = [];
  private isStopped = false;
  private hasReachedEnd = false;
  /** Those of a loop that wait for the rest of it. */
  private readonly looped: ReadyPass[] = [];
  private readonly earlier = new EarlierOutputs();

  constructor(
    private readonly run: RunTools,
    private readonly reporter: Reporter,
    private readonly plans: KeptPlans,
    private readonly original: PictureSource | undefined,
    private readonly carryOut?: CarryOut,
  ) {}

  async takeThrough(): Promise<void> {
    const { report } = this.reporter;
    const requests = this.run.request.passes.map((step) => withTuning(step, this.run.executor.device.info.name));
    const names = requests.map(nameOfStep);
    const twice = names.find((name, index) => names.indexOf(name) < index);
    if (twice) fail('pass-unknown', { message: `Two steps are named ${twice}.`, fix: 'Give each a name of its own.' });
    const last = requests.findLastIndex(({ enabled = true }) => enabled);
    let picture = this.original;
    let result: string | undefined;
    for (const [index, request] of requests.entries()) {
      const id = { step: names[index]!, isOnlyStep: requests.length === 1 };
      const first = report.passes.length;
      await this.guarded({ file: request.file, pass: id.isOnlyStep ? undefined : id.step }, async () => {
        const fed = this.feedOf(request, id, picture);
        const own = await this.takeStep({ index, id, request, fed, isLast: index === last });
        this.earlier.end(id, own ?? fed, !own);
        for (const pass of report.passes.slice(first)) pass.stepResult = nameOf(own);
        picture = isPicture(own) ? own : fed;
        result = nameOf(own) ?? result;
      });
    }
    // What a run made before it failed is not its result, though a preview shows it.
    if (this.reporter.hasFailed && !this.hasReachedEnd && !this.run.request.preview) return;
    const made = new Set(report.outputs.map(({ name }) => name));
    report.result = [...report.passes.map((pass) => pass.result), result].findLast((name) => name && made.has(name));
  }

  /** After a failure the rest is still planned where its tables will be shown, but what it finds would be an echo. */
  private async guarded(place: Parameters<Reporter['tell']>[1], action: () => Promise<unknown>): Promise<void> {
    const { reporter } = this;
    if (this.fault || this.isStopped || (reporter.hasFailed && this.carryOut && !this.run.request.preview)) return;
    reporter.isMuted = reporter.hasFailed;
    try {
      await action();
    } catch (thrown) {
      if (!(thrown instanceof Failure) || ruinsContext(thrown)) [this.fault, reporter.isMuted] = [thrown, false];
      reporter.tell(findingsOf(thrown), place);
    }
  }

  private feedOf({ input = '' }: PassRequest, id: PassId, before?: PictureSource): PictureSource | undefined {
    const name = input.trim();
    if (name === '' || name === 'original') return name ? this.original : before;
    const source = this.earlier.output(name, id);
    if (isPicture(source)) return source;
    return fail('binding-mismatch', {
      message: `The step is fed ${name}, which is a table.`,
      fix: `Feed it a picture, and bind one of its parameters to ${name}.`,
    });
  }

  private begin({ index, id: stepId, request, fed }: Step, line?: PassLine): PendingPass {
    const { run } = this;
    const id = line ? { ...stepId, line: line.name } : stepId;
    const known = { step: index, kernel: line?.kernel ?? '', input: fed && describeSource(run, fed) };
    const loop = line?.loop && { loop: line.loop.names[0] };
    const reporter = new PassReporter(this.reporter, id, request.file, { ...known, ...loop });
    return { id, request, line, fed, run, reporter };
  }

  /** Gives its result, if any of its passes made one. */
  private async takeStep(step: Step): Promise<PictureSource | undefined> {
    const { request, fed, isLast } = step;
    if (request.enabled === false) {
      this.begin(step).reporter.report.skipped = true;
      return undefined;
    }
    const source = await this.run.builder.open(request);
    const lines = chooseLines(request, source.first, this.run.request.preview ?? false);
    if (!lines.length) {
      const { pass, output } = await this.takePass(this.begin(step), source, {}, isLast);
      return pass && this.resultOf(step, pass.directives, output);
    }
    let last: PictureSource | undefined;
    const names: Pick<Upstream, 'before' | 'lastPicture'> = {};
    for (const [index, line] of lines.entries()) {
      if (this.isStopped) break;
      const pass = { ...this.begin(step, line), request: requestOfPass(request, line, source.first) };
      const { report } = pass.reporter;
      await this.guarded({ file: request.file, pass: report.name }, async () => {
        const { output } = await this.takePass(pass, source, { ...names }, isLast && line === lines.at(-1));
        if (!output) return;
        last = output;
        names.before = `${line.name}.${output.ref.parameter}`;
        if (isPicture(output)) names.lastPicture = names.before;
      });
      this.earlier.end(pass.id, last ?? fed, report.skipped ?? false);
      const looped = lines[index + 1]?.loop === line.loop ? [] : this.looped.splice(0);
      if (!looped[0]) continue;
      await this.guarded({ file: request.file, pass: looped[0].reporter.label }, async () =>
        this.hand(await joinLoop(looped, this.earlier), isLast && line === lines.at(-1)),
      );
    }
    return this.resultOf(step, directivesOf(source.first, undefined), last);
  }

  /** The output that `// @result` names, or else the last pass's first. */
  private resultOf({ id }: Step, { result }: ReadyPass['directives'], last?: PictureSource): PictureSource | undefined {
    if (!result || this.reporter.hasFailed || this.isStopped) return last;
    const source = this.earlier.inStep(result.text, id);
    if (source) return source.made ? source : undefined;
    return fail('output-unknown', {
      message: `@result names ${result.text}, which is no output.`,
      fix: `Name one of ${this.earlier.namesInStep(id).join(', ')}.`,
      line: result.line,
    });
  }

  private async takePass(pending: PendingPass, source: StepSource, names: Partial<Upstream>, isLast: boolean) {
    const { report } = pending.reporter;
    const pictures = { ...names, fed: pending.fed, original: this.original };
    const { planning, varyingSlices } = planningOf(pending, pictures, this.earlier, this.plans);
    const pass = await makeSlicesReady({
      makeReady: (slice) => makeReady(pending, source, planning(slice), slice),
      varyingSlices,
    });
    if (!pass) {
      report.skipped = true;
      return {};
    }
    const outputs = sourcesOf(pass);
    report.result = nameOf(outputs[0]);
    if (pass.plan.loop) this.looped.push(pass);
    else await this.hand([pass], isLast);
    for (const output of outputs) this.earlier.add(output);
    return { pass, output: outputs[0] };
  }

  private async hand(passes: ReadyPass[], isLast: boolean): Promise<void> {
    this.planned.push(...passes);
    this.hasReachedEnd = isLast && !this.reporter.hasFailed;
    this.reporter.plannedFindings = this.reporter.report.findings.length;
    if (!this.reporter.hasFailed) this.isStopped = (await this.carryOut?.(passes, isLast)) === 'stop';
    if (!isLast) this.reporter.enter('preparing');
  }
}
