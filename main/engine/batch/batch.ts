/** Runs one request over many pictures, in a host of its own. A picture that fails is named, and the rest go on. */
import { basename } from 'node:path';
import { batchCodes } from '../../../common/findings/codes/batches.js';
import { attempt, fail } from '../../../common/findings/failure.js';
import type { Finding, Severity } from '../../../common/findings/finding.js';
import type { PictureRef } from '../../../common/references.js';
import type { BatchObserver, BatchReport, BatchRequest } from '../../../common/run/batch.js';
import type { RunReport } from '../../../common/run/report.js';
import { pairedPath } from '../../images/patterns.js';
import type { DeviceManager } from '../device-manager.js';
import type { Host } from '../host.js';
import { Conveyor, type Stations } from './conveyor.js';
import { carriesOver, failsEveryInput } from './diagnosis.js';
import { listInputs, namedOf, shardOf, type Input, type Task } from './inputs.js';
import { Layout } from './layout.js';
import { Outputs } from './outputs.js';
import { Tally } from './tally.js';
import { Watch } from './watch.js';

function few(inputs: Input[]): string {
  const names = inputs.slice(0, 3).map(({ shown }) => shown);
  return names.join(', ') + (inputs.length > 3 ? ` and ${inputs.length - 3} more` : '');
}

class Batch implements Stations {
  /** Not known until the request has been read. */
  private layout!: Layout;
  private outputs!: Outputs;
  private readonly conveyor: Conveyor;
  private readonly tally: Tally;
  private readonly findings: Finding[] = [];
  /** Aborted by a fault that every input would meet. */
  private readonly ending = new AbortController();
  private readonly signal: AbortSignal;

  constructor(
    private readonly request: BatchRequest,
    startHost: (env: NodeJS.ProcessEnv) => Host,
    private readonly observer: BatchObserver,
  ) {
    this.tally = new Tally(observer);
    this.signal = AbortSignal.any([this.ending.signal, ...(observer.signal ? [observer.signal] : [])]);
    this.conveyor = new Conveyor(startHost, this, this.signal);
  }

  async run(): Promise<BatchReport> {
    const outcome = await attempt(async () => this.runAll(await this.prepare()));
    if (!outcome.ok) this.findings.push(...outcome.findings);
    const cancelled = Boolean(this.observer.signal?.aborted) && !this.request.watch;
    if (cancelled) this.tell('error', 'batch-cancelled', 'The batch was cancelled.');
    return this.tally.report(this.findings, cancelled);
  }

  jobOf(task: Task): ReturnType<Stations['jobOf']> {
    const { run, options = {} } = this.request;
    const { expect } = options;
    const paired = (picture: PictureRef) =>
      picture.kind === 'file'
        ? { ...picture, path: pairedPath(picture.path, namedOf(task), run.folder ?? '.') }
        : picture;
    return {
      kind: 'run',
      request: { ...run, input: this.refOf(task.input, task.page) },
      options: { ...options, expect: expect && { ...expect, picture: paired(expect.picture) } },
    };
  }

  pairsOf(task: Task): PictureRef[] {
    return task.pages > 1 ? [] : this.layout.pairsOf(namedOf(task)).map((path) => ({ kind: 'file', path }));
  }

  async deliver(task: Task, report: RunReport, host: Host): Promise<Finding[]> {
    this.tally.device ??= report.device;
    if (report.printed) this.observer.onPrinted?.(report.printed);
    if (!report.ok) return [];
    if (task.pages > 1 && carriesOver(report) && this.tally.hasFailed(task.input)) {
      fail('page-missing', { message: 'Its result builds on an earlier page, which failed.', fix: 'Mend that page.' });
    }
    return this.outputs.write(task, report, host);
  }

  settle(task: Task, findings: Finding[]): void {
    if (this.ending.signal.aborted) return;
    if (!this.tally.done && failsEveryInput(findings, this.request.run)) {
      this.findings.push(...findings);
      this.ending.abort();
    } else this.tally.settle(task, findings);
  }

  private tell(severity: Severity, code: keyof typeof batchCodes, message: string): void {
    this.findings.push({ severity, code, message, fix: batchCodes[code].fix });
  }

  /** Gives the inputs of all shards, none of which this one may overwrite. */
  private async prepare(): Promise<Input[]> {
    const { request } = this;
    const { index = 1, count = 1 } = request.shard ?? {};
    if (index > count)
      fail('usage', { message: `There is no shard ${index} of ${count}.`, fix: `Count them from 1 to ${count}.` });
    const layout = (this.layout = new Layout(request));
    const found = await listInputs(request);
    const inputs = new Set(layout.select(found, request.resume ?? false));
    layout.admit([...inputs]);
    const aside = found.filter((input) => !inputs.has(input));
    this.outputs = new Outputs(request, layout, new Set(aside.map(({ path }) => path)));
    if (aside.length)
      this.tell('note', 'inputs-set-aside', `Not taken as inputs, since they belong to others: ${few(aside)}.`);
    const shared = layout.gathered.find(({ path }) => count > 1 && !basename(path).includes(String(index)));
    if (shared) this.tell('warning', 'shards-share-table', `${shared.path} gets the rows of shard ${index} alone.`);
    return [...inputs];
  }

  private async runAll(inputs: Input[]): Promise<void> {
    try {
      if (this.request.resume) await this.outputs.resume();
      await (this.request.watch ? this.watch() : this.round(shardOf(inputs, this.request)));
    } finally {
      await this.conveyor.close();
      await this.outputs.close();
    }
  }

  private refOf({ path }: Input, page: number): PictureRef {
    return { kind: 'file', path, page, raw: this.request.raw };
  }

  private async tasksOf(input: Input): Promise<Task[]> {
    const { page = 0 } = this.request;
    if (page !== 'all') return [{ input, page, pages: 1 }];
    const pages = (await this.conveyor.describe(this.refOf(input, 0)))?.pages ?? 1;
    return Array.from({ length: pages }, (_, each) => ({ input, page: each, pages }));
  }

  private async start(task: Task): Promise<void> {
    if (this.signal.aborted) return;
    const claimed = await attempt(() => {
      if (this.request.watch) this.layout.admit([task.input]);
      this.outputs.claim(task);
    });
    if (!claimed.ok) this.tally.settle(task, claimed.findings);
    else if (this.request.resume && (await this.outputs.areFinished(task))) this.tally.skip();
    else await this.conveyor.add(task);
  }

  private async round(inputs: Input[]): Promise<void> {
    this.tally.expect(inputs);
    for (const input of inputs) {
      if (this.signal.aborted) break;
      const tasks = await this.tasksOf(input);
      this.tally.open(tasks.length);
      for (const task of tasks) await this.start(task);
    }
    await this.conveyor.drain();
    // Part of a table could pass for the whole, unless the batch is one that has no end.
    if (!this.signal.aborted || this.request.watch) await this.outputs.publish();
  }

  private async watch(): Promise<void> {
    const { request, layout } = this;
    const list = async () => shardOf(layout.select(await listInputs(request), true), request);
    const watch = new Watch(list, (input) => layout.pairsOf({ page: 0, ...input }));
    this.tally.expect([]);
    for await (const inputs of watch.rounds(this.signal)) await this.round(inputs);
    const { waiting } = watch;
    if (waiting.length)
      this.tell('warning', 'input-unfinished', `The watch ended before it could run ${few(waiting)}.`);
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
