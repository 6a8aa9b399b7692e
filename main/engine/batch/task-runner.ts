/** Moves pictures through one host: some are decoded while one is run and others are encoded. */
import pLimit from 'p-limit';
import { attempt, Failure, unwrap } from '../../../common/findings/failure.js';
import type { Finding } from '../../../common/findings/finding.js';
import { SAMPLE_ARRAYS } from '../../../common/picture.js';
import type { PictureInfo, PictureRef } from '../../../common/references.js';
import type { Job } from '../../../common/run/host-protocol.js';
import type { RunReport } from '../../../common/run/report.js';
import { MAX_THREADS } from '../../images/pool.js';
import { explainEnding } from '../endings.js';
import type { Host } from '../host.js';
import type { Task } from './inputs.js';

/** Fewer pictures are under way at once where their inputs would take more than this. */
const BYTES_UNDER_WAY = 256 << 20;

/** Writes share libuv's threads with the driver's calls, which must not wait behind a slow disk. */
const POOL_THREADS = 32;

export interface TaskHooks {
  jobOf(task: Task): Omit<Job, 'run'> & { request: { input: PictureRef } };
  /** Other files that are read for this task alone. */
  pairsOf(task: Task): PictureRef[];
  /** Must ask the host for all that it wants before it first waits, since the next run then starts. */
  deliver(task: Task, report: RunReport, host: Host): Promise<Finding[]>;
  settle(task: Task, findings: Finding[]): Promise<void>;
}

export class TaskRunner {
  private host: Host | undefined;
  private runs = 0;
  private capacity = 2;
  private readonly inTurn = pLimit(1);
  private readonly underWay = new Set<Promise<void>>();
  /** Those that were in a host when something else took it down. */
  private readonly lost: Task[] = [];

  constructor(
    private readonly startHost: (env: NodeJS.ProcessEnv) => Host,
    private readonly hooks: TaskHooks,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.host?.kill());
  }

  /** Resolves once the task is under way. */
  async add(task: Task): Promise<void> {
    while (this.underWay.size >= this.capacity) await Promise.race(this.underWay);
    if (this.host?.alive === false) await this.drain();
    if (this.signal.aborted) return;
    const carried = this.carry(task, false).finally(() => this.underWay.delete(carried));
    this.underWay.add(carried);
  }

  /** A lost task goes again by itself, so that a second death is its own. */
  async drain(): Promise<void> {
    await Promise.all(this.underWay);
    const inOrder = this.lost.splice(0).sort((a, b) => a.page - b.page);
    for (const task of inOrder) if (!this.signal.aborted) await this.carry(task, true);
  }

  /** Gives nothing for a file that cannot be read, whose task will say why. */
  async describe(picture: PictureRef, triesLeft = 1): Promise<PictureInfo | undefined> {
    if (this.host?.alive === false) await this.drain();
    if (this.signal.aborted) return undefined;
    const host = this.liveHost();
    const opened = await attempt(async () => unwrap(await host.calls.open(picture)));
    if (opened.ok) return opened.value;
    return !host.alive && triesLeft ? this.describe(picture, triesLeft - 1) : undefined;
  }

  /** For inputs that must be opened to count their pages, which would otherwise be decoded one at a time. */
  decodeAhead(pictureAt: (distance: number) => PictureRef | undefined): void {
    const { host } = this;
    for (let distance = 1; host?.alive && distance <= this.capacity / 2; distance++) {
      const picture = pictureAt(distance);
      if (picture) host.calls.open(picture).catch(() => undefined);
    }
  }

  /** The name of the device that runs get. */
  async deviceName(wanted?: string): Promise<string> {
    const host = this.liveHost();
    const { devices, preferred } = unwrap(
      await host.calls.devices(wanted).catch(async () => {
        throw new Failure([explainEnding(await host.ended, 'preparing')]);
      }),
    );
    return devices.find(({ index }) => index === preferred)!.name;
  }

  async close(): Promise<void> {
    this.host?.kill();
    await Promise.all([this.host?.ended, ...this.underWay]);
  }

  private liveHost(): Host {
    return this.host?.alive
      ? this.host
      : (this.host = this.startHost({ UV_THREADPOOL_SIZE: String(POOL_THREADS), ...process.env }));
  }

  private async carry(task: Task, isAlone: boolean): Promise<void> {
    const host = this.liveHost();
    const outcome = await attempt(() => this.pass(task, host));
    const findings = outcome.ok ? outcome.value : outcome.findings;
    const isLost = !host.alive && findings.some(({ code }) => code === 'internal-error' || code === 'host-failed');
    if (this.signal.aborted && (isLost || findings.some(({ code }) => code === 'run-stopped'))) return;
    if (isLost && !isAlone) this.lost.push(task);
    else
      await this.hooks.settle(task, isLost && !outcome.ok ? [explainEnding(await host.ended, 'preparing')] : findings);
  }

  private async pass(task: Task, host: Host): Promise<Finding[]> {
    const job = { ...this.hooks.jobOf(task), run: ++this.runs };
    const { input } = job.request;
    const opening = attempt(async () => unwrap(await host.calls.prefetch(input)));
    const pairs = this.hooks.pairsOf(task);
    // The run will tell of one that cannot be read.
    void Promise.allSettled(pairs.map((pair) => host.calls.prefetch(pair)));
    const { report, delivery } = await this.inTurn(async () => {
      const { width, height, channels, type } = unwrap(await opening);
      const bytes = width * height * channels * SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT;
      this.capacity = Math.min(Math.ceil(BYTES_UNDER_WAY / bytes), MAX_THREADS + 2);
      // Its ending would be blamed on this picture.
      if (!host.alive) throw new Error('The host has ended.');
      const report = await host.perform(job);
      void Promise.allSettled([input, ...pairs].map((picture) => host.calls.forget({ ...picture, part: undefined })));
      return { report, delivery: attempt(() => this.hooks.deliver(task, report, host)) };
    });
    return [...report.findings, ...unwrap(await delivery)];
  }
}
