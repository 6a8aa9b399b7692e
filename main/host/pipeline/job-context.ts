/** What a job is given: the means to take requests through their passes. Its reply is the report of the last. */
import { findingsOf } from '../../../common/findings/failure.js';
import type { JobReply, ReportNews, SupervisorApi } from '../../../common/run/host-protocol.js';
import type { RunReport } from '../../../common/run/report.js';
import type { RunRequest } from '../../../common/run/request.js';
import type { Writer } from '../../images/index.js';
import type { Lender } from '../../sharing/lender.js';
import { Executor } from '../execute/executor.js';
import type { OpenDevice, OpenDevices } from '../execute/open-device.js';
import { Printing } from '../execute/printing.js';
import { placeOfInput, type Place } from '../execute/sequence.js';
import { borrow } from '../pixels/spare.js';
import { Builder } from '../prepare/builder.js';
import { Inputs } from '../prepare/inputs.js';
import { JobPictures } from '../prepare/job-pictures.js';
import type { HostStore } from '../store.js';
import type { KeptPlans } from './kept-plans.js';
import { watchLateBuilds } from './late-builds.js';
import { Pipeline, ruinsContext, type CarryOut } from './pipeline.js';
import type { ReadyPass, RunTools } from './ready-pass.js';
import { Reporter } from './reporter.js';

/** What a host keeps from job to job. */
export interface HostState {
  store: HostStore;
  devices: OpenDevices;
  plans: KeptPlans;
  supervisor: SupervisorApi<ReportNews>;
  /** By path: the files that the last job wrote, which wait for the call that saves them. */
  unfinished: Map<string, Writer>;
}

export class JobContext {
  reporter: Reporter;
  readonly pictures: JobPictures;
  /** The passes of the last request. */
  planned: ReadyPass[] = [];
  /** Set for a unit that builds on those before it. */
  place: Place | undefined;
  /** False while the outputs are only parts of the job's results. */
  lendsRoom = true;
  /** A general kernel may stand in for one that is not built yet. Jobs that look at kernels need the real one. */
  isHurried = false;
  private readonly printing = new Printing();
  private lateBuilds: NodeJS.Timeout | undefined;
  private earlierBuildMs = 0;
  private builder: Builder | undefined;
  private isRuined = false;

  constructor(
    readonly host: HostState,
    readonly run: number,
    /** For a job whose results go to a program in shared pages. */
    private readonly lender?: Lender,
  ) {
    this.reporter = new Reporter(run, host.store, host.supervisor.enter);
    this.pictures = new JobPictures(host.store);
  }

  /** Starts a report afresh, whose outputs replace the last one's. It gives nothing if a finding is an error. */
  async takeThrough(
    request: RunRequest,
    carryOut?: CarryOut,
    { exactSizes = false, plans = this.host.plans } = {},
  ): Promise<RunTools | undefined> {
    const { store, devices, supervisor } = this.host;
    store.resultsOf(this.run).clear();
    plans.startRun();
    this.reporter.rest();
    const reporter = (this.reporter = new Reporter(this.run, store, supervisor.enter));
    const inputs = new Inputs(store, this.pictures, this.run, request, carryOut !== undefined);
    reporter.report.reads = inputs.reads;
    const [original, device] = await Promise.all([
      inputs.openInput().finally(() => (reporter.report.input = inputs.input)),
      devices.choose(request.device),
    ]);
    reporter.report.device = { index: device.info.index, name: device.info.name };
    this.lateBuilds ??= watchLateBuilds(device.context, supervisor.renewDeadline);

    const builder = this.startBuilder(device, request);
    const lender = this.lendsRoom ? this.lender : undefined;
    const place = () => this.place ?? placeOfInput(request, inputs.input?.info.stamp);
    const pinning = device.info.unifiedMemory ? undefined : (array: Uint8Array) => device.context.pin(array);
    const executor = new Executor(device, {
      position: carryOut ? device.sequence.advance(place()) : { sequence: {}, index: 0 },
      exactSizes,
      room: lender && ((bytes) => lender.room(bytes, pinning) ?? borrow(bytes)),
      sharedPages: lender && device.info.type === 'cpu' ? (bytes) => lender.room(bytes) : undefined,
      pictureOf: (ref) => inputs.picture(ref),
      onLaunch: (printing, isRepeat) => {
        if (printing) this.printing.expect(printing === 'keep');
        if (isRepeat && device.info.type === 'gpu') reporter.enterSoon();
        else reporter.enter('running');
      },
    });
    const tools = { request, inputs, builder, executor };
    const pipeline = new Pipeline(tools, reporter, plans, original, carryOut);
    this.planned = pipeline.planned;
    await pipeline.takeThrough();
    reporter.isMuted = false;
    this.isRuined ||= ruinsContext(pipeline.fault);
    if (reporter.hasFailed) return undefined;
    if (carryOut) devices.sweep();
    return tools;
  }

  startBuilder({ context }: OpenDevice, { folder = '.' }: RunRequest): Builder {
    const { reporter } = this;
    this.earlierBuildMs += this.builder?.buildMs ?? 0;
    return (this.builder = new Builder(context, folder, (stage) => reporter.enter(stage), this.isHurried));
  }

  /** Puts a failure in the report. */
  tell(thrown: unknown): void {
    this.reporter.tell(findingsOf(thrown));
    this.isRuined ||= ruinsContext(thrown);
  }

  /** For another launch of the one pass that was planned. */
  performAgain(job: () => Promise<unknown>): Promise<JobReply<RunReport>> {
    [this.earlierBuildMs, this.builder] = [0, undefined];
    this.reporter.rewind();
    return this.perform(job);
  }

  async perform(job: () => Promise<unknown>): Promise<JobReply<RunReport>> {
    const started = performance.now();
    try {
      await job();
    } catch (thrown) {
      this.tell(thrown);
    }
    clearInterval(this.lateBuilds);
    this.reporter.rest();
    const { report, hasFailed } = this.reporter;
    report.ok = !hasFailed;
    this.host.store.finish(this.run, report.ok);
    const times = report.passes.flatMap(({ kernelMs }) => kernelMs ?? []);
    const kernelMs = times.reduce((a, b) => a + b, 0);
    const [buildMs, totalMs] = [this.earlierBuildMs + (this.builder?.buildMs ?? 0), performance.now() - started];
    if (times.length) report.timing = { kernelMs: { median: kernelMs, min: kernelMs }, buildMs, totalMs };
    return { report, printed: this.printing.finish(), ruined: this.isRuined };
  }
}
