/** Takes a request through its steps and their passes. Each pass is planned only when those before it have run. */
import { checkBeforeLaunch } from '../../../common/checks/before-launch.js';
import { fail, Failure } from '../../../common/findings/failure.js';
import { hasErrors } from '../../../common/findings/finding.js';
import {
  checkPassNames,
  directivesOf,
  passLinesOf,
  requestOfPass,
  type PassLine,
} from '../../../common/pipeline/passes.js';
import { carriesOver, type PictureSource } from '../../../common/plan/plan.js';
import { nameOfStep } from '../../../common/project/step-names.js';
import { withTuning } from '../../../common/project/tuning.js';
import type { PassReport } from '../../../common/run/report.js';
import type { PassRequest } from '../../../common/run/request.js';
import type { Source } from '../../../common/source/read.js';
import { DriverError } from '../../opencl/index.js';
import { checkExpectation } from '../check/expectation.js';
import type { Bench } from './bench.js';
import { runPass, type Inspection } from './pass.js';
import { preparePass, readStep, type Pass, type PreparedPass } from './prepare.js';
import { offer, residentsOf } from './results.js';
import type { Work } from './work.js';

interface Step {
  index: number;
  name: string;
  request: PassRequest;
  fed: PictureSource | undefined;
}

const isPicture = (source: PictureSource | undefined): boolean => source !== undefined && source.made?.dimensions !== 1;

export class Steps {
  /** Some pass takes an output of its own from the frame or page before. */
  carriesOver = false;
  readonly ran: { pass: PreparedPass; prefix: string; inspection: Inspection | undefined }[] = [];
  private readonly lastStep: number;

  constructor(
    private readonly work: Work,
    private readonly bench: Bench,
    private readonly original: PictureSource | undefined,
  ) {
    this.lastStep = work.job.request.passes.findLastIndex(({ enabled = true }) => enabled);
  }

  async run(): Promise<void> {
    const { work } = this;
    const passes = work.job.request.passes.map((step) => withTuning(step, this.bench.device.name));
    const names = passes.map(nameOfStep);
    const twice = names.find((name, index) => names.indexOf(name) < index);
    if (twice) fail('pass-unknown', { message: `Two steps are named ${twice}.`, fix: 'Give each a name of its own.' });
    let picture = this.original;
    let result: PictureSource | undefined;
    for (const [index, request] of passes.entries()) {
      const name = names[index]!;
      work.place = { file: request.file, pass: passes.length > 1 ? name : undefined };
      await this.guarded(async () => {
        const step = { index, name, request, fed: this.feedOf(request, picture) };
        const own = await this.runStep(step);
        work.made.end(name, own ?? step.fed, own !== undefined);
        if (own?.ref.kind === 'output')
          for (const pass of work.report.passes) if (pass.step === index) pass.stepResult = own.ref.name;
        // A table is no picture to work on, so the step after it gets what this one got.
        picture = isPicture(own) ? own : step.fed;
        result = own ?? result;
      });
    }
    if (work.report.outputs.length) await this.finish(result);
  }

  private get hasFailed(): boolean {
    return hasErrors(this.work.report.findings);
  }

  /** After a failure the rest is still planned where its tables will be shown, but what it finds would be an echo. */
  private async guarded(action: () => Promise<unknown>): Promise<void> {
    const { job, report } = this.work;
    const said = this.hasFailed ? report.findings.length : undefined;
    if (said !== undefined && job.kind !== 'plan' && !job.request.preview) return;
    try {
      await action();
    } catch (thrown) {
      if (!(thrown instanceof Failure) || (thrown instanceof DriverError && thrown.contextLost)) throw thrown;
      this.work.tell(thrown.findings);
    }
    if (said !== undefined) report.findings.length = said;
  }

  private feedOf({ input = '' }: PassRequest, before: PictureSource | undefined): PictureSource | undefined {
    const name = input.trim();
    if (name === '' || name === 'original') return name ? this.original : before;
    const source = this.work.made.output(name);
    if (isPicture(source)) return source;
    return fail('binding-mismatch', {
      message: `The step is fed ${name}, which is a table.`,
      fix: `Feed it a picture, and bind one of its parameters to ${name}.`,
    });
  }

  private addReport({ index, name, fed }: Step, line?: PassLine): PassReport {
    const { work } = this;
    const isAlone = work.job.request.passes.length === 1;
    const report: PassReport = {
      name: line ? (isAlone ? line.name : `${name}.${line.name}`) : name,
      step: index,
      inner: line?.name,
      kernel: line?.kernel ?? '',
      kernels: [],
      arguments: [],
      buildLog: '',
      input: fed && work.describe(fed),
    };
    work.report.passes.push(report);
    return report;
  }

  /** Gives its result, if any of its passes made one. */
  private async runStep(step: Step): Promise<PictureSource | undefined> {
    const { work, bench, original } = this;
    const { request, fed: input } = step;
    if (request.enabled === false) {
      this.addReport(step).skipped = true;
      return undefined;
    }
    const source = readStep({ work, bench, request });
    const lines = this.linesOf(step, source);
    const isLast = step.index === this.lastStep;
    if (!lines.length) {
      const report = this.addReport(step);
      const pass = await this.runOne({ work, bench, request, input, original, report }, isLast);
      return pass && this.resultOf(pass.directives, work.place.pass && `${step.name}.`, report.result);
    }
    const prefix = work.job.request.passes.length > 1 ? `${step.name}.` : '';
    let before: string | undefined;
    let lastPicture: string | undefined;
    for (const line of lines) {
      const report = this.addReport(step, line);
      work.place = { file: request.file, pass: report.name };
      const own = requestOfPass(request, line, source);
      const pass = { work, bench, request: own, input, original, line, prefix, before, lastPicture, report };
      await this.guarded(() => this.runOne(pass, isLast && line === lines.at(-1)));
      before = report.result?.slice(prefix.length) ?? before;
      const result = before === undefined ? input : work.made.find(prefix + before);
      if (isPicture(result)) lastPicture = before;
      work.made.end(report.name, result, !report.skipped);
    }
    return this.resultOf(directivesOf(source, undefined), prefix, before && prefix + before);
  }

  /** `--kernel` picks the passes of one kernel out of a source of several. */
  private linesOf({ request }: Step, source: Source): PassLine[] {
    const lines = passLinesOf(source);
    if (this.work.job.request.preview) return lines;
    checkPassNames(request, lines);
    const { kernel } = request;
    return kernel === undefined ? lines : lines.filter((line) => line.kernel === kernel).slice(0, 1);
  }

  /** The output that `// @result` names, or else the last pass's first. */
  private resultOf({ result }: PreparedPass['directives'], prefix = '', last?: string): PictureSource | undefined {
    const { made, report } = this.work;
    if (!result || this.hasFailed) return last === undefined ? undefined : made.find(last);
    const source = made.find(prefix + result.text);
    if (source) return source.made ? source : undefined;
    return fail('output-unknown', {
      message: `@result names ${result.text}, which is no output.`,
      fix: `Name one of ${report.outputs.flatMap(({ name }) => (name.startsWith(prefix) ? name.slice(prefix.length) : [])).join(', ')}.`,
      line: result.line,
    });
  }

  private async runOne(unprepared: Pass, isLast: boolean): Promise<PreparedPass | undefined> {
    const { work, report } = unprepared;
    const { kind, request } = work.job;
    const pass = await preparePass(unprepared);
    if (!pass) {
      report.skipped = true;
      return undefined;
    }
    work.tell(checkBeforeLaunch(pass));
    this.carriesOver ||= carriesOver(pass.plan);
    if (kind === 'plan' || this.hasFailed) {
      offer(pass, residentsOf(pass));
      return pass;
    }
    if (report.name === request.focus && report.input) await work.store.get(report.input.ref);
    const inspection = await runPass(pass, isLast);
    this.ran.push({ pass, prefix: work.nameOf(''), inspection });
    if (!isLast) work.enter('preparing');
    return pass;
  }

  /** The result is always fetched and inspected, whichever pass made it. */
  private async finish(result: PictureSource | undefined): Promise<void> {
    const { work } = this;
    const { report, job } = work;
    const named = report.outputs.find(({ name }) => result?.ref.kind === 'output' && name === result.ref.name);
    const shown = named ?? report.outputs.findLast(({ name }) => report.passes.some((pass) => pass.result === name));
    report.result ??= shown?.name;
    const expect = job.options?.expect;
    const wanted = expect?.output ?? report.result;
    const owner = this.ran.findLast(({ pass }) => wanted?.startsWith(`${pass.report.name}.`)) ?? this.ran.at(-1);
    if (!owner || this.hasFailed) return;
    const { pass, inspection } = owner;
    work.place = {
      file: pass.request.file,
      pass: pass.line || job.request.passes.length > 1 ? pass.report.name : undefined,
    };
    const results = await inspection?.();
    if (shown) await work.store.get(shown.ref);
    if (!expect || !results) return;
    work.enter('preparing');
    work.tell([await checkExpectation(pass, results, expect)]);
  }
}
