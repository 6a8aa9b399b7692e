/** Runs one request over many pictures, in a host of its own. A picture that fails is named, and the rest go on. */
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { batchCodes } from '../../../common/findings/codes/batches.js';
import { attempt, fail, unwrap } from '../../../common/findings/failure.js';
import { hasErrors, type Finding, type Severity } from '../../../common/findings/finding.js';
import { withPicks } from '../../../common/picks.js';
import type { PictureRef } from '../../../common/references.js';
import type { BatchObserver, BatchReport, BatchRequest } from '../../../common/run/batch.js';
import type { RunReport } from '../../../common/run/report.js';
import type { DeviceManager } from '../device-manager.js';
import { withPairedReference } from '../door/reads.js';
import type { Host } from '../host.js';
import { TaskRunner, type TaskHooks } from './task-runner.js';
import { carriesOver, failsEveryInput } from './diagnosis.js';
import { few } from './in-the-way.js';
import { listInputs, namedOf, shardOf, type Input, type Task } from './inputs.js';
import { BatchPaths } from './paths.js';
import { BatchOutputs } from './outputs.js';
import { Origins } from './record/origins.js';
import { Tally } from './tally.js';
import { Watch } from './watch.js';

const namesOf = (inputs: Input[]): string => few(inputs.map(({ shown }) => shown));

/** The input that comes so many places later. */
type Following = (distance: number) => Input | undefined;

class Batch implements TaskHooks {
  /** Not known until the request has been read. */
  private paths!: BatchPaths;
  private outputs!: BatchOutputs;
  private readonly origins: Origins;
  private readonly runner: TaskRunner;
  private readonly tally: Tally;
  private readonly findings: Finding[] = [];
  /** Aborted by a fault that every input would meet. */
  private readonly ending = new AbortController();
  private readonly signal: AbortSignal;
  /** As the latest run did. */
  private carriesOver = true;
  private lastRun: { task: Task; host: Host } | undefined;

  constructor(
    private readonly request: BatchRequest,
    startHost: (env: NodeJS.ProcessEnv) => Host,
    private readonly observer: BatchObserver,
  ) {
    this.origins = new Origins(request);
    this.tally = new Tally(observer);
    this.signal = AbortSignal.any([this.ending.signal, ...(observer.signal ? [observer.signal] : [])]);
    this.runner = new TaskRunner(startHost, this, this.signal);
  }

  async run(): Promise<BatchReport> {
    const outcome = await attempt(async () => this.runAll(await this.prepare()));
    if (!outcome.ok) this.findings.push(...outcome.findings);
    const cancelled = Boolean(this.observer.signal?.aborted) && !this.request.watch;
    if (cancelled) this.tell('error', 'batch-cancelled', 'The batch was cancelled.');
    return this.tally.report(this.findings, cancelled);
  }

  jobOf(task: Task): ReturnType<TaskHooks['jobOf']> {
    const { run, options = {} } = this.request;
    return {
      kind: 'run',
      request: { ...run, input: this.refOf(task.input, task.page) },
      options: withPairedReference(options, namedOf(task), run.folder),
      save: this.outputs.destinationsOf(task),
    };
  }

  pairsOf(task: Task): PictureRef[] {
    return task.pages > 1 ? [] : this.paths.pairsOf(namedOf(task)).map((path) => ({ kind: 'file', path }));
  }

  async deliver(task: Task, report: RunReport, host: Host): Promise<Finding[]> {
    this.tally.device ??= report.device;
    if (report.printed) this.observer.onPrinted?.(report.printed);
    if (!report.ok) return [];
    this.carriesOver = carriesOver(report);
    const before = this.lastRun;
    this.lastRun = { task, host };
    const follows = before?.host === host && before.task.input === task.input && before.task.page === task.page - 1;
    if (task.pages > 1 && this.carriesOver && ((task.page > 0 && !follows) || this.tally.hasFailed(task.input))) {
      this.lastRun = undefined;
      fail('page-missing', { message: 'Its result builds on an earlier page, which failed.', fix: 'Mend that page.' });
    }
    return this.outputs.write(task, report, host);
  }

  async settle(task: Task, findings: Finding[], isClaimed = true): Promise<void> {
    if (this.ending.signal.aborted) return;
    if (isClaimed && !this.tally.done && failsEveryInput(findings, this.request.run)) {
      this.findings.push(...findings);
      this.ending.abort();
      return;
    }
    this.tally.settle(task, findings);
    if (!hasErrors(findings)) return;
    const recorded = await attempt(() => this.outputs.recordFailure(task, findings, isClaimed));
    // An outdated result may still be there.
    if (!recorded.ok && !hasErrors(this.findings)) this.findings.push(...recorded.findings);
  }

  private isOver(): boolean {
    return this.signal.aborted;
  }

  private tell(severity: Severity, code: keyof typeof batchCodes, message: string): void {
    if (!this.findings.some((told) => told.message === message))
      this.findings.push({ severity, code, message, fix: batchCodes[code].fix });
  }

  /** Gives this shard's inputs. It may overwrite none of another's either. */
  private async prepare(): Promise<Input[]> {
    const { request } = this;
    const { index = 1, count = 1 } = request.shard ?? {};
    if (index > count)
      fail('usage', { message: `There is no shard ${index} of ${count}.`, fix: `Count them from 1 to ${count}.` });
    this.paths = new BatchPaths(request);
    this.outputs = new BatchOutputs(request, this.paths, this.origins);
    const { inputs, own, aside } = await this.list();
    this.paths.admit(inputs);
    await this.outputs.checkTheWay(own);
    if (aside.length)
      this.tell('note', 'inputs-set-aside', `Not taken as inputs, since they belong to others: ${namesOf(aside)}.`);
    return own;
  }

  private async list() {
    const found = await listInputs(this.request);
    const inputs = await this.paths.select(found, (path) => this.outputs.passesForOutput(path));
    const [taken, own] = [new Set(inputs), shardOf(inputs, this.request)];
    this.outputs.list(inputs, own);
    return { inputs, own, aside: found.filter((input) => !taken.has(input)) };
  }

  private async runAll(inputs: Input[]): Promise<void> {
    try {
      const device = await attempt(() => this.runner.deviceName(this.request.run.device));
      if (this.signal.aborted) return;
      this.origins.device = unwrap(device);
      await (this.request.watch ? this.watch() : this.round(inputs));
    } finally {
      await this.runner.close();
      await this.outputs.close();
      const { withdrawn } = this.outputs;
      if (withdrawn.length) this.tell('note', 'outputs-withdrawn', `Outdated, and taken away: ${few(withdrawn)}.`);
    }
  }

  private refOf({ path }: Input, page: number): PictureRef {
    const { raw, picks, page: asked } = this.request;
    return withPicks({ kind: 'file', path, page: asked === undefined ? undefined : page, raw }, picks);
  }

  private async tasksOf(input: Input, after: Following): Promise<Task[]> {
    const { page = 0 } = this.request;
    if (page !== 'all') return [{ input, page, pages: 1 }];
    const count = async () => {
      const opening = this.runner.describe(this.refOf(input, 0));
      this.runner.decodeAhead((distance) => after(distance) && this.refOf(after(distance)!, 0));
      return (await opening)?.pages ?? 1;
    };
    const pages = (await this.outputs.recordedPages(input)) ?? (await count());
    return Array.from({ length: pages }, (_, each) => ({ input, page: each, pages }));
  }

  private async start(input: Input, after: Following): Promise<void> {
    const tasks = await this.tasksOf(input, after);
    // A stack whose opening was cancelled passes for one page.
    if (this.isOver()) return;
    this.tally.open(tasks.length);
    const admitted = await attempt(() => {
      if (this.request.watch) this.paths.admit([input]);
      for (const task of tasks) this.outputs.claim(task);
    });
    if (admitted.ok) await this.outputs.begin(tasks);
    const finished = admitted.ok && this.request.resume ? await this.outputs.finishedOf(tasks) : new Set();
    for (const task of tasks) {
      if (this.isOver()) return;
      if (!admitted.ok) await this.settle(task, admitted.findings, false);
      else if (!finished.has(task)) await this.runner.add(task);
      else {
        await this.outputs.skip(task);
        this.tally.skip();
      }
    }
    // Were the next input to crash the host, these pages could not be run again from where they were.
    if (tasks.length > 1 && this.carriesOver) await this.runner.drain();
  }

  private async round(inputs: Input[]): Promise<void> {
    this.tally.expect(inputs);
    for (const [index, input] of inputs.entries()) {
      if (this.signal.aborted) break;
      await this.start(input, (distance) => inputs[index + distance]);
      // Skipping waits for nothing, and would keep Ctrl+C and the window waiting.
      if (this.request.resume) await nextTurn();
    }
    await this.runner.drain();
    this.outputs.endRound();
    // Part of a table could pass for the whole, unless the batch is one that has no end.
    if (!this.ending.signal.aborted && (!this.signal.aborted || this.request.watch)) await this.publish();
  }

  private async publish(): Promise<void> {
    for (const table of this.outputs.tables) {
      const { dropped, isWithdrawn, lacksShards } = await table.publish();
      if (isWithdrawn) this.outputs.withdrawn.push(table.path);
      if (dropped.length) {
        const message = `${table.path} no longer has the rows of ${few(dropped)}, which are outdated or whose files are gone.`;
        this.tell('warning', 'outputs-withdrawn', message);
      }
      if (lacksShards && !this.request.watch && !basename(table.path).includes(String(this.request.shard?.index)))
        this.tell('note', 'shards-share-table', `${table.path} lacks the rows of other shards so far.`);
    }
  }

  private async watch(): Promise<void> {
    const list = async () => (await this.list()).own;
    const watch = new Watch(list, (input) => this.paths.pairsOf({ page: 0, ...input }));
    this.tally.expect([]);
    for await (const inputs of watch.rounds(this.signal)) await this.round(inputs);
    const { waiting } = watch;
    if (waiting.length)
      this.tell('warning', 'input-unfinished', `The watch ended before it could run ${namesOf(waiting)}.`);
  }
}

/** Never rejects: a refusal is a report too. The observer's signal cancels it. */
export function runBatch(
  engine: DeviceManager,
  request: BatchRequest,
  observer: BatchObserver = {},
): Promise<BatchReport> {
  const signal = AbortSignal.any([engine.disposed, ...(observer.signal ? [observer.signal] : [])]);
  return new Batch(request, (env) => engine.startOwnHost(env), { ...observer, signal }).run();
}
