/** Puts a run's results where the batch wants them and on record, and tells what an earlier batch has finished. */
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt, fail, Failure, unwrap, type Outcome } from '../../../common/findings/failure.js';
import type { Finding } from '../../../common/findings/finding.js';
import { keptIn } from '../../../common/maps.js';
import type { BatchRequest, Destination } from '../../../common/run/batch.js';
import type { Job } from '../../../common/run/host-protocol.js';
import { findOutput, type RunReport } from '../../../common/run/report.js';
import { checkWritable } from '../../images/index.js';
import type { Named } from '../../images/patterns.js';
import { Leftovers } from '../../images/replace-file.js';
import { stateOf } from '../../files/stamp.js';
import { TiffStack } from '../../images/formats/tiff/stack.js';
import type { Host } from '../host.js';
import { carriesOver } from './diagnosis.js';
import { GatheredTable } from './gathered-table.js';
import { refuseInTheWay } from './in-the-way.js';
import { namedOf, type Input, type Task } from './inputs.js';
import type { BatchPaths } from './paths.js';
import type { Origin } from './record/entries.js';
import type { Origins, Provenance } from './record/origins.js';
import { isVacant, RecordedFile, type Owner } from './record/recorded-file.js';

/** A stack's length pads `{page}`, so these give every spelling of its first page. */
const STACK_LENGTHS = [1, 11, 101, 1001, 10_001, 100_001, 1_000_001];

/** A file that all pages of an input go into. */
interface SharedFile {
  draft: string;
  stack: TiffStack;
  pagesLeft: number;
  reads: Map<string, Origin['reads'][number]>;
}

const isShared = ({ pages }: Task, { path }: Destination): boolean => pages > 1 && !path.includes('{page}');

/** Findings speak of the output, not of its draft. */
function asFindingsOf({ shown }: RecordedFile, draft: string, outcome: Outcome<Finding[]>): Finding[] {
  const findings = (outcome.ok ? outcome.value : outcome.findings).map((finding) => ({
    ...finding,
    message: finding.message.replaceAll(draft, () => shown),
  }));
  if (!outcome.ok) throw new Failure(findings);
  return findings;
}

/** None may still be writing once the picture counts as failed. */
async function whenAllEnd<T>(writes: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(writes);
  return Promise.all(writes);
}

export class BatchOutputs {
  readonly tables: GatheredTable[];
  /** Earlier results that this batch did not make again. */
  readonly withdrawn: string[] = [];
  private readonly shared = new Map<string, SharedFile>();
  /** For each of the patterns. They are named before the run, which may write to them as it goes. */
  private readonly drafts = new WeakMap<Task, string[]>();
  private readonly leftovers = new Leftovers();
  /** These might be originals, and are not replaced even with `overwrite`: files, and folders that a watch follows. */
  private readonly amongInputs = new Set<string>();
  /** Stamps by path, since a watch asks every second. */
  private readonly seenOurs = new Map<string, string>();

  constructor(
    private readonly request: BatchRequest,
    private readonly paths: BatchPaths,
    private readonly origins: Origins,
  ) {
    this.tables = paths.gathered.map((destination) => new GatheredTable(destination, request, paths, origins));
    for (const { draftStem } of this.tables) this.leftovers.cover(draftStem);
  }

  /** Whether a file among the inputs that is also another's output is taken for that. */
  async passesForOutput(path: string): Promise<boolean> {
    const { stamp } = stateOf(path);
    if (this.seenOurs.get(path) === stamp) return true;
    this.amongInputs.add(path);
    const owner = await new RecordedFile(path, undefined, this.origins).owner();
    if (owner === 'ours') this.seenOurs.set(path, stamp);
    return owner === 'ours' || (Boolean(this.request.resume) && owner !== 'changed');
  }

  /** `own` are this shard's. */
  list(inputs: Input[], own: Input[]): void {
    const isOwn = new Set(own);
    for (const input of inputs) {
      if (this.request.watch) this.amongInputs.add(dirname(input.path));
      for (const table of this.tables) table.list(input, isOwn.has(input));
    }
  }

  /** Fails if another's file is in the way. When resuming, an unrecorded one may yet prove to be the very result. */
  async checkTheWay(inputs: Input[]): Promise<void> {
    if (this.request.overwrite) return;
    const blocks = (owner: Owner) => owner === 'changed' || (owner === 'unrecorded' && !this.request.resume);
    const inTheWay: string[] = [];
    for (const { file, path } of this.tables) if (blocks(await file.owner())) inTheWay.push(path);
    for (const input of inputs) {
      for (const destination of this.paths.patterns) {
        const paths = this.firstPagesOf(input, destination).map((named) => this.paths.pathOf(destination, named));
        for (const path of paths.filter((each) => !isVacant(each)))
          if (blocks(await new RecordedFile(path, undefined, this.origins).owner())) inTheWay.push(path);
      }
    }
    if (inTheWay.length) refuseInTheWay(inTheWay);
  }

  /** Spares a resumed batch from decoding an unchanged input to count them. */
  async recordedPages(input: Input): Promise<number | undefined> {
    if (!this.request.resume) return undefined;
    const files = this.paths.patterns
      .slice(0, 1)
      .flatMap((destination) => this.firstPagesOf(input, destination).map((named) => this.fileOf(destination, named)));
    for (const output of [...this.tables, ...files]) {
      const entry = output.entry(input);
      const isOfInput = entry?.input === this.origins.stored(output, input.path);
      if (isOfInput && (await this.origins.isCurrent(output, entry, [input.path]))) return entry.pages;
    }
    return undefined;
  }

  /** For an input's tasks before any of them starts. Its stack may have had more pages before. */
  async begin(tasks: Task[]): Promise<void> {
    const { input } = tasks[0]!;
    for (const table of this.tables) table.begin(input);
    if (this.request.page !== 'all') return;
    for (const destination of this.paths.patterns.filter(({ path }) => path.includes('{page}'))) {
      const wanted = new Set(tasks.map((task) => this.paths.pathOf(destination, namedOf(task))));
      for (const first of this.firstPagesOf(input, destination)) {
        const file = this.fileOf(destination, first);
        const entry = file.entry();
        if (entry?.input !== this.origins.stored(file, input.path) || entry.pages === tasks.length) continue;
        // The first goes last, since it is what a resumed batch finds the others by.
        for (let page = entry.pages - 1; page >= 0; page--) {
          const each = this.fileOf(destination, { path: input.path, page, pages: entry.pages });
          if (!wanted.has(each.shown) && !this.paths.reads(each.shown)) await this.withdraw(each);
        }
      }
    }
  }

  /** Fails if one of the task's files belongs to something else. */
  claim(task: Task): void {
    for (const destination of this.paths.patterns) {
      const file = this.fileOf(destination, namedOf(task));
      this.paths.claim(file.shown, destination, task.input);
      this.leftovers.cover(file.stem);
    }
  }

  /** Of one input's tasks. Pages that share a file or build on each other are finished together or not at all. */
  async finishedOf(tasks: Task[]): Promise<Set<Task>> {
    const { patterns } = this.paths;
    const finished = new Set<Task>();
    let isWhole = patterns.some((destination) => isShared(tasks[0]!, destination));
    for (const task of tasks) {
      const expected = this.paths.readsOf(namedOf(task));
      const files = patterns
        .filter((destination) => task === tasks[0] || !isShared(task, destination))
        .map((destination) =>
          this.fileOf(destination, namedOf(task)).finished(expected, this.pageIn(task, destination)),
        );
      const entries = await Promise.all([...files, ...this.tables.map((table) => table.finished(task))]);
      isWhole ||= entries.some((entry) => entry?.carriesOver);
      if (entries.every(Boolean) && patterns.length + this.tables.length) finished.add(task);
    }
    return isWhole && finished.size < tasks.length ? new Set() : finished;
  }

  async skip(task: Task): Promise<void> {
    for (const table of this.tables) await table.skip(task);
  }

  /** Nothing for one of many pages, whose outputs are always held. */
  destinationsOf(task: Task): Job['save'] {
    if (task.pages > 1) return undefined;
    const files = this.paths.patterns.map((destination) => this.fileOf(destination, namedOf(task)));
    const own = files.map((file) => ({ name: file.name, path: file.shown, draft: file.draft() }));
    this.drafts.set(
      task,
      own.map(({ draft }) => draft),
    );
    return [...own, ...this.paths.gathered];
  }

  /** Nothing takes its name until all of the task's files are whole. */
  async write(task: Task, report: RunReport, host: Host): Promise<Finding[]> {
    this.check(task, report);
    const take = async (name?: string) => unwrap(await host.calls.take(findOutput(report, name).ref));
    const hasOutputs = this.paths.patterns.length + this.tables.length > 0;
    const noting = this.provenanceOf(task, hasOutputs ? report : undefined);
    const drafting = this.paths.patterns.map(async (destination, index) => {
      const file = this.fileOf(destination, namedOf(task));
      const shared = isShared(task, destination) ? this.sharedFile(file, task.pages) : undefined;
      const draft = shared?.draft ?? this.drafts.get(task)?.[index] ?? file.draft();
      const outcome = await attempt(async () => {
        if (shared && !carriesOver(report)) {
          const stored = await take(file.name);
          if (stored.kind === 'picture') await shared.stack.add(task.page, stored.picture);
        } else if (!shared || task.page === task.pages - 1) {
          return unwrap(await host.calls.save(findOutput(report, file.name).ref, draft));
        }
        return [];
      });
      return { file, shared, draft, findings: asFindingsOf(file, draft, outcome) };
    });
    const taking = whenAllEnd(this.tables.map(({ name }) => take(name)));
    await Promise.allSettled([...drafting, taking, noting]);
    const [drafts, tables, provenance] = await Promise.all([Promise.all(drafting), taking, noting]);

    for (const { file, shared, draft } of drafts) {
      for (const read of provenance.reads) shared?.reads.set(`${read.sha256} ${read.path}`, read);
      if (shared && --shared.pagesLeft) continue;
      this.shared.delete(file.path);
      const whole = shared ? { ...provenance, page: undefined, reads: [...shared.reads.values()] } : provenance;
      await this.commit(file, draft, whole);
    }
    for (const [i, stored] of tables.entries())
      if (stored.kind === 'table') await this.tables[i]!.add(provenance, stored.table);
    return drafts.flatMap(({ findings }) => findings);
  }

  /** Leaves no outdated result of the task among the outputs. Files that it could not claim are not its own. */
  async recordFailure(task: Task, findings: Finding[], isClaimed: boolean): Promise<void> {
    const errors = findings.filter(({ severity }) => severity === 'error');
    const failure = errors.map(({ message }) => message).join(' ');
    const provenance = { ...(await this.provenanceOf(task)), failure };
    for (const table of this.tables) await table.add(provenance);
    for (const destination of isClaimed ? this.paths.patterns : []) {
      const [file, page] = [this.fileOf(destination, namedOf(task)), this.pageIn(task, destination)];
      if (!(await file.finished(this.paths.readsOf(namedOf(task)), page)))
        await this.withdraw(file, { ...provenance, page });
    }
  }

  /** For when no picture is under way. */
  endRound(): void {
    this.shared.clear();
  }

  close(): Promise<void> {
    return this.leftovers.remove();
  }

  private fileOf(destination: Destination, named: Named): RecordedFile {
    return new RecordedFile(this.paths.pathOf(destination, named), destination.name, this.origins);
  }

  private firstPagesOf(input: Input, { path }: Destination): Named[] {
    const named = this.paths.named(input);
    const isUnknown = named.page === undefined && path.includes('{page}');
    return isUnknown ? STACK_LENGTHS.map((pages) => ({ ...named, page: 0, pages })) : [named];
  }

  private pageIn(task: Task, destination: Destination): number | undefined {
    return isShared(task, destination) ? undefined : task.page;
  }

  private async commit(file: RecordedFile, draft: string, provenance: Provenance): Promise<void> {
    const { shown } = file;
    const mayBeInput = this.amongInputs.has(shown) || this.amongInputs.has(dirname(shown));
    const isArriving = mayBeInput && existsSync(shown) && isVacant(shown);
    const overwrite = Boolean(this.request.overwrite) && !mayBeInput;
    if (!isArriving && (await file.commit(draft, provenance, overwrite))) return;
    if (!mayBeInput) refuseInTheWay([shown]);
    fail('output-in-the-way', {
      message: `${shown} is in the way, and lies among the inputs, so it may be an original.`,
      fix: 'Move it away, or write into another folder.',
    });
  }

  private async withdraw(file: RecordedFile, failed?: Provenance): Promise<void> {
    if (await file.withdraw(failed)) this.withdrawn.push(file.shown);
  }

  private sharedFile(file: RecordedFile, pages: number): SharedFile {
    const draft = file.draft();
    return keptIn(this.shared, file.path, () => ({
      draft,
      stack: new TiffStack(draft, pages),
      pagesLeft: pages,
      reads: new Map(),
    }));
  }

  private async provenanceOf(task: Task, report?: RunReport): Promise<Provenance> {
    const { path: input, page, pages } = { ...task, ...task.input };
    if (!report) return { input, page, pages, reads: [] };
    const reads = await this.origins.readsOf(this.paths.readsOf(namedOf(task)), report.reads);
    return { input, page, pages, reads, carriesOver: carriesOver(report) || undefined };
  }

  /** What can be judged only from a run, before any of its outputs is written. */
  private check(task: Task, report: RunReport): void {
    this.paths.spare(report);
    for (const destination of this.paths.patterns) {
      const path = this.paths.pathOf(destination, namedOf(task));
      this.paths.claim(path, destination, task.input);
      const format = checkWritable(path, findOutput(report, destination.name).info.kind);
      if (!isShared(task, destination) || format === 'tiff' || carriesOver(report)) continue;
      fail('usage', {
        message: `All ${task.pages} pages of ${task.input.shown} would be written to one file, ${destination.path}.`,
        fix: "Put {page} in the output's name, or end it in .tif for a stack. For a projection, bind a parameter to previous(…).",
      });
    }
    for (const { name, path } of this.tables) {
      const output = findOutput(report, name);
      if (output.info.kind === 'table') continue;
      fail('usage', {
        message: `${output.name} is a picture, and only tables can be gathered into ${path}.`,
        fix: "Put {name} in the output's name, or gather an output that is a table (-o counts=all.csv on the command line).",
      });
    }
  }
}
