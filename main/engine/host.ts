/** One host process, seen from above: its calls, its deadlines and its end. */
import { createRequire } from 'node:module';
import { createBirpc, type BirpcReturn } from 'birpc';
import {
  emptyReport,
  type HostApi,
  type Job,
  type JobReply,
  type Stage,
  type Stored,
  type SupervisorApi,
} from '../../common/run/host-protocol.js';
import type { HeldRef } from '../../common/references.js';
import type { RunReport } from '../../common/run/report.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../../common/run/request.js';
import { SentRows } from '../../common/run/sent-rows.js';
import { BUILD_SECONDS } from '../../common/run/terms.js';
import type { UnitProgress } from '../../common/run/whole.js';
import { Borrower } from '../sharing/borrower.js';
import { Lender } from '../sharing/lender.js';
import { canShare, KEPT_INPUTS, KEPT_RESULTS } from '../sharing/pages.js';
import { Vigil } from '../sharing/vigil.js';
import { explainEnding, type Ending } from './endings.js';
import { LastRun } from './last-run.js';
import type { HostOptions, HostProcess, Launcher } from './launcher.js';
import { Printed } from './printed.js';

const LAST_WORDS_LENGTH = 300;

/** It has `results` where the job asked for them to be delivered. */
export type DeliveringReport = RunReport & { results?: Map<string, Stored> };

export type OnProgress = (progress: UnitProgress) => void;

interface JobState {
  seconds: number;
  stage: Stage;
  report: RunReport;
  deadline?: NodeJS.Timeout;
  onProgress?: OnProgress;
  /** The unit of a split input that is under way. */
  place?: string;
}

export class Host {
  /** Its calls reject once the host has ended. */
  readonly calls: BirpcReturn<HostApi, SupervisorApi>;
  /** Resolves once the process is gone. */
  readonly ended: Promise<Ending>;
  private readonly process: HostProcess;
  private readonly printed: Printed;
  private readonly borrower = new Borrower(KEPT_RESULTS);
  private readonly lender = new Lender(KEPT_INPUTS);
  /** How many pictures the host has yet to take. */
  private offered = 0;
  private readonly returned: number[] = [];
  private readonly vigil = new Vigil();
  private readonly sent = new SentRows();
  private lastRun: LastRun | undefined;
  private lastMs = Infinity;
  private ending: Ending | undefined;
  private lastWords = '';
  private job: JobState | undefined;

  constructor(launcher: Launcher, role: HostOptions['role'], env: NodeJS.ProcessEnv = process.env) {
    this.process = launcher({ script: createRequire(import.meta.url).resolve('#host'), env, role });
    this.printed = new Printed(this.process.stdout);
    this.process.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      this.lastWords = (this.lastWords + chunk).slice(-LAST_WORDS_LENGTH);
    });
    this.calls = createBirpc<HostApi, SupervisorApi>(
      {
        enter: (...news) => this.enter(...news),
        progress: (...news) => this.progress(...news),
        renewDeadline: () => this.renewDeadline(),
      },
      { post: (message) => this.process.send(message), on: (receive) => this.process.onMessage(receive), timeout: -1 },
    );
    this.ended = new Promise((resolve) => {
      this.process.onExit((cause) => {
        this.ending ??= { kind: 'died', cause, lastWords: this.lastWords.trim() };
        this.calls.$close();
        this.borrower.end();
        this.lender.end();
        resolve(this.ending);
      });
    });
  }

  get alive(): boolean {
    return !this.ending;
  }

  kill(ending: Ending = { kind: 'stopped' }): void {
    if (this.ending) return;
    this.ending = ending;
    this.process.kill();
  }

  hurry(seconds: number): void {
    if (!this.job || seconds >= this.job.seconds) return;
    this.job.seconds = seconds;
    if (this.job.stage === 'running') this.setDeadline(seconds);
  }

  /** Gives it a picture that has no file, ahead of any later call. */
  hold(ref: HeldRef, stored: Stored): void {
    const delivered = canShare() ? this.lender.lend(stored) : stored;
    this.offered++;
    // A job that needs a picture that was not taken says that it is gone.
    const taking = this.calls.put(ref, delivered).catch(() => []);
    void taking.then(async (free) => {
      this.returned.push(...free);
      if (!--this.offered) await this.lender.takeBack(this.returned.splice(0));
    });
  }

  /** One job at a time. If the host ends, the report is what it had told so far, with one error more. */
  async perform(job: Job, onProgress?: OnProgress): Promise<DeliveringReport> {
    const state: JobState = (this.job = {
      onProgress,
      seconds: job.request.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
      stage: 'preparing',
      report: emptyReport(),
    });
    this.printed.take();
    try {
      if (job.deliver) this.vigil.begin(this.lastMs);
      const returned = job.deliver && this.borrower.giveBack();
      const { report, printed, ruined, delivered } =
        (await this.rerun(job, state, returned)) ?? (await this.performWhole(job, returned));
      const results = delivered && new Map([...delivered].map(([name, each]) => [name, this.borrower.receive(each)]));
      clearTimeout(this.job.deadline);
      this.lastMs = report.timing?.totalMs ?? Infinity;
      if (printed) await Promise.race([this.printed.ended(), this.ended]);
      if (ruined) this.kill();
      return { ...report, ...(results && { results }), printed: printed ? this.printed.take() : '' };
    } catch (thrown) {
      if (this.alive) throw thrown;
      const ending = explainEnding(await this.ended, state.stage, state.report.device?.name);
      if (state.place) ending.message = `In ${state.place}: ${ending.message}`;
      const findings = [ending, ...state.report.findings];
      return { ...state.report, ok: false, findings, outputs: [], result: undefined, printed: this.printed.take() };
    } finally {
      clearTimeout(this.job.deadline);
      this.vigil.end();
      this.job = undefined;
    }
  }

  private async performWhole(job: Job, returned?: number[]): Promise<JobReply<RunReport>> {
    this.lastRun = undefined;
    const reply = await this.calls.perform({ ...job, deliver: job.deliver && { ...job.deliver, returned } });
    const report = { ...reply.report, passes: this.sent.unpack(reply.report) };
    this.lastRun = reply.repeatable && new LastRun(job, report, reply.repeatable);
    return { ...reply, report };
  }

  private async rerun(job: Job, state: JobState, returned?: number[]): Promise<JobReply<RunReport> | undefined> {
    const { lastRun } = this;
    const dials = lastRun?.dialsOf(job);
    if (!lastRun || !dials) return undefined;
    const replying = this.calls.rerun(dials, returned);
    [state.stage, state.report, this.lastWords] = ['running', lastRun.beforeLaunch, ''];
    this.setDeadline(state.seconds);
    const reply = await replying;
    if (reply) return { ...reply, report: lastRun.with({ ...reply.report, passes: this.sent.unpack(reply.report) }) };
    clearTimeout(state.deadline);
    [state.stage, state.report] = ['preparing', emptyReport()];
    return undefined;
  }

  private enter(...[stage, kept, { passes: packed, findings, ...rest }]: Parameters<SupervisorApi['enter']>): void {
    const passes = this.sent.unpack({ passes: packed }, kept.passes);
    if (!this.job || this.ending) return;
    clearTimeout(this.job.deadline);
    this.job.stage = stage;
    const report = Object.assign(this.job.report, rest);
    report.passes.splice(kept.passes, Infinity, ...passes);
    report.findings.splice(kept.findings, Infinity, ...findings);
    this.lastWords = '';
    if (stage !== 'preparing') this.setDeadline(Math.max(this.job.seconds, stage === 'building' ? BUILD_SECONDS : 0));
  }

  private progress(progress: UnitProgress, place: string): void {
    if (!this.job) return;
    this.job.place = place;
    this.job.onProgress?.(progress);
  }

  private renewDeadline(): void {
    if (this.job?.stage === 'running') this.setDeadline(this.job.seconds);
  }

  private setDeadline(seconds: number): void {
    clearTimeout(this.job!.deadline);
    this.job!.deadline = setTimeout(() => this.kill({ kind: 'deadline', seconds }), 1000 * seconds);
  }
}
