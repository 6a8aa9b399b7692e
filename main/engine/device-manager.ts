/** Supervises the hosts. It holds what must outlive one, starts another after a crash, and never replays a job. */
import pLimit from 'p-limit';
import { attempt, findingsOf, unwrap, type Outcome } from '../../common/findings/failure.js';
import type { Finding } from '../../common/findings/finding.js';
import type { Picture, Rescale } from '../../common/picture.js';
import type { ProfileOptions, ProfileReport } from '../../common/profile/profile.js';
import type { HeldRef, PictureInfo, PictureRef } from '../../common/references.js';
import type { DeviceList } from '../../common/device.js';
import type { EngineApi } from '../../common/engine-api.js';
import { emptyReport, type Job, type Stored } from '../../common/run/host-protocol.js';
import type { ExportReport, HostCodeTarget } from '../../common/recording.js';
import type { RunReport } from '../../common/run/report.js';
import type { CheckOptions, RunRequest } from '../../common/run/request.js';
import type { Study } from '../../common/study.js';
import type { TraceReport, TraceRequest } from '../../common/trace/trace.js';
import type { TuneOptions } from '../../common/tune/tune.js';
import { check } from './check.js';
import type { ExportPlace } from './door/export-folder.js';
import { explainEnding } from './endings.js';
import { forkLauncher } from './fork-launcher.js';
import { Host, type DeliveringReport, type OnProgress } from './host.js';
import type { Launcher } from './launcher.js';
import { studyOf, type Supervision } from './measurer.js';
import { Tracer } from './tracer.js';
import type { TuneProgress } from './tune.js';

const stoppedReport = (): RunReport => emptyReport([explainEnding({ kind: 'stopped' }, 'preparing')]);

export class DeviceManager implements EngineApi {
  private readonly launcher: Launcher;
  private readonly held = new Map<number, Stored>();
  private workbench: Host | undefined;
  /** The hosts that are in the middle of a job. */
  private readonly busy = new Set<Host>();
  private readonly jobs = pLimit(1);
  private readonly timings = pLimit(1);
  private readonly tracer = new Tracer({
    startHost: () => this.aside([]),
    offer: (job) => (this.workbench?.alive && !this.busy.has(this.workbench) ? this.enqueue(job) : undefined),
    read: async (ref) => unwrap(await this.read(ref)),
  });
  /** Numbers runs and held pictures, across hosts. */
  private serial = 0;
  /** Jobs up to this number were waiting when Stop was pressed. */
  private stoppedAt = 0;
  private readonly disposal = new AbortController();

  constructor({ launcher = forkLauncher }: { launcher?: Launcher } = {}) {
    this.launcher = launcher;
  }

  /** Starts the host ahead of the first call. */
  start(): void {
    this.host();
  }

  devices(): Promise<Outcome<DeviceList>> {
    return this.ask((host) => host.calls.devices());
  }

  plan(request: RunRequest): Promise<RunReport> {
    return this.enqueue({ kind: 'plan', run: ++this.serial, request });
  }

  run(request: RunRequest, options?: CheckOptions, save?: Job['save'], onProgress?: OnProgress): Promise<RunReport> {
    return this.enqueue({ kind: 'run', run: ++this.serial, request, options, save }, onProgress);
  }

  /** A run whose report brings the outputs that a program gets, and those in `keep`. */
  runAndDeliver(request: RunRequest, options: CheckOptions, keep: string[]): Promise<DeliveringReport> {
    return this.enqueue({ kind: 'run', run: ++this.serial, request, options, deliver: { keep } });
  }

  async check(request: RunRequest, options?: CheckOptions, save?: Job['save']): Promise<RunReport> {
    const run = ++this.serial;
    const outcome = await attempt(async () => {
      const lent = await this.lend([request.input, options?.expect?.picture]);
      if (run <= this.stoppedAt) return stoppedReport();
      const { report, results } = await check({ kind: 'check', run, request, options, save }, (env) =>
        this.aside(lent, env),
      );
      await this.ask((host) => host.calls.adopt(run, results).then(() => ({ ok: true, value: undefined })));
      return run <= this.stoppedAt ? stoppedReport() : report;
    });
    return outcome.ok ? outcome.value : emptyReport(outcome.findings);
  }

  async trace(request: RunRequest, options: TraceRequest): Promise<TraceReport> {
    const run = ++this.serial;
    const isStopped = () => run <= this.stoppedAt || this.disposed.aborted;
    const outcome = await attempt(async () => {
      const { report = stoppedReport(), results } = (await this.tracer.trace(run, request, options, isStopped)) ?? {};
      if (results) await this.host().calls.adopt(run, results);
      return report;
    });
    return outcome.ok ? outcome.value : emptyReport(outcome.findings);
  }

  profile(request: RunRequest, options: ProfileOptions = {}): Promise<ProfileReport> {
    return this.timeAlone(request, async (lent) => (await import('./profile.js')).profile(request, options, lent));
  }

  tune(request: RunRequest, options: TuneOptions = {}, onProgress?: TuneProgress): Promise<Study> {
    return this.timeAlone(request, async (lent) =>
      (await import('./tune.js')).tune(request, options, lent, onProgress),
    );
  }

  /** Runs the request, and writes what the run did as a stand-alone program. Probes are left out. */
  async exportHostCode(request: RunRequest, to: HostCodeTarget, place: ExportPlace): Promise<ExportReport> {
    const { probe, printAt, ...plain } = request;
    const job = { kind: 'export', run: ++this.serial, request: plain } as const;
    const report = await this.enqueue(job);
    return (await import('./host-code.js')).exportHostCode(request, report, to, place);
  }

  /** A host for work that goes on beside the open work. Stop leaves it alone; its owner ends it on `disposed`. */
  startOwnHost(env: NodeJS.ProcessEnv): Host {
    return new Host(this.launcher, 'aside', env);
  }

  get disposed(): AbortSignal {
    return this.disposal.signal;
  }

  async stop(): Promise<void> {
    this.stoppedAt = this.serial;
    const hosts = [...this.busy];
    for (const host of hosts) host.kill();
    await Promise.all(hosts.map(({ ended }) => ended));
  }

  /** Shortens the deadline of the run that is under way. */
  hurry(seconds: number): void {
    this.workbench?.hurry(seconds);
  }

  open(picture: PictureRef): Promise<Outcome<PictureInfo>> {
    return this.ask((host) => host.calls.open(picture));
  }

  /** The pixels themselves, copied out of the host. */
  read(picture: PictureRef): Promise<Outcome<Stored>> {
    return this.ask((host) => host.calls.take(picture));
  }

  hold(picture: PictureRef): Promise<Outcome<HeldRef>> {
    return attempt(async () => {
      const held = this.keep(unwrap(await this.read(picture)));
      // The page asks for its tiles by a way of its own, and must not get there first.
      await this.open(held);
      return held;
    });
  }

  holdPixels({ rescale, ...picture }: Picture & { rescale?: Rescale }): HeldRef {
    return this.keep({ kind: 'picture', picture, pages: 1, rescale });
  }

  async release({ id }: HeldRef): Promise<void> {
    // A job that was asked for before this may still need the picture.
    await this.jobs(() => undefined);
    this.held.delete(id);
    if (this.workbench?.alive) await this.workbench.calls.release.asEvent(id);
  }

  save(picture: PictureRef, path: string): Promise<Outcome<Finding[]>> {
    // An output goes with its host, so another could only say that it is gone, not why.
    return this.ask((host) => host.calls.save(picture, path), picture.kind === 'output' ? 0 : 1);
  }

  async dispose(): Promise<void> {
    this.disposal.abort();
    this.workbench?.kill();
    await Promise.all([this.stop(), this.workbench?.ended]);
  }

  private keep(stored: Stored): HeldRef {
    const id = ++this.serial;
    this.held.set(id, stored);
    if (this.workbench?.alive) this.workbench.hold({ kind: 'held', id }, stored);
    return { kind: 'held', id };
  }

  private host(): Host {
    if (this.workbench && (this.workbench.alive || this.disposal.signal.aborted)) return this.workbench;
    const host = (this.workbench = new Host(this.launcher, 'workbench'));
    for (const [id, stored] of this.held) host.hold({ kind: 'held', id }, stored);
    return host;
  }

  /** Asks the workbench host something that is no job. If a kernel takes the host down meanwhile, the next is asked. */
  private async ask<T>(question: (host: Host) => Promise<Outcome<T>>, triesLeft = 1): Promise<Outcome<T>> {
    const host = this.host();
    try {
      return await question(host);
    } catch (thrown) {
      if (host.alive) return { ok: false, findings: findingsOf(thrown) };
      return triesLeft
        ? this.ask(question, triesLeft - 1)
        : { ok: false, findings: [explainEnding(await host.ended, 'preparing')] };
    }
  }

  /** Copies of the pictures that another host could not read for itself. */
  private async lend(refs: (PictureRef | undefined)[]): Promise<[PictureRef, Stored][]> {
    const kept = refs.filter((ref) => ref !== undefined).filter((ref) => ref.kind !== 'file');
    return Promise.all(
      kept.map(async (ref): Promise<[PictureRef, Stored]> => [
        ref,
        unwrap(await this.read({ ...ref, part: undefined })),
      ]),
    );
  }

  /** Timings disturb each other, so these jobs wait their turn. */
  private timeAlone(request: RunRequest, work: (supervision: Supervision) => Promise<Study>): Promise<Study> {
    const number = ++this.serial;
    const isStopped = () => number <= this.stoppedAt;
    const lending = attempt(() => this.lend([request.input]));
    return this.timings(async () => {
      const lent = await lending;
      const startHost = (env?: NodeJS.ProcessEnv) => this.aside(unwrap(lent), env);
      const done = await attempt(() => work({ startHost, nextNumber: () => ++this.serial, isStopped }));
      return done.ok ? done.value : studyOf(request, isStopped() ? stoppedReport() : emptyReport(done.findings));
    });
  }

  private aside(pictures: [PictureRef, Stored][], env?: NodeJS.ProcessEnv): Host {
    const host = new Host(this.launcher, 'aside', env);
    this.busy.add(host);
    void host.ended.then(() => this.busy.delete(host));
    for (const [ref, stored] of pictures) void host.calls.put.asEvent(ref, stored);
    return host;
  }

  private enqueue(job: Job, onProgress?: OnProgress): Promise<DeliveringReport> {
    return this.jobs(async () => {
      if (job.run <= this.stoppedAt) return stoppedReport();
      const host = this.host();
      this.busy.add(host);
      const outcome = await attempt(() => host.perform(job, onProgress));
      this.busy.delete(host);
      // The viewer needs a host at once. Only a job leads to a restart, so a host that cannot start does not loop.
      if (!host.alive) this.host();
      return outcome.ok ? outcome.value : emptyReport(outcome.findings);
    });
  }
}
