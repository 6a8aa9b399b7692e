/** Puts a run's results where the batch wants them, and tells whether an earlier batch has done so. */
import { stat } from 'node:fs/promises';
import { fail, unwrap } from '../../../common/findings/failure.js';
import type { Finding } from '../../../common/findings/finding.js';
import type { BatchRequest } from '../../../common/run/batch.js';
import { findOutput, type RunReport } from '../../../common/run/report.js';
import { checkWritable } from '../../images/index.js';
import { Leftovers } from '../../images/replace-file.js';
import { TiffStack } from '../../images/formats/tiff/stack.js';
import type { Host } from '../host.js';
import { carriesOver } from './diagnosis.js';
import { Gathered } from './gathered.js';
import { namedOf, type Task } from './inputs.js';
import type { Layout } from './layout.js';

const timeOf = (path: string): Promise<number | undefined> =>
  stat(path).then(
    (status) => (status.isFile() && status.size ? status.mtimeMs : undefined),
    () => undefined,
  );

export class Outputs {
  private readonly tables: { name?: string; path: string; file: Gathered }[];
  private readonly stacks = new Map<string, TiffStack>();
  private readonly leftovers = new Leftovers();
  private readonly order = new Set<string>();

  /** `kept` were found among the inputs and pass for outputs. They might be originals, so are never replaced. */
  constructor(
    private readonly request: BatchRequest,
    private readonly layout: Layout,
    private readonly kept: Set<string>,
  ) {
    this.tables = layout.gathered.map((each) => ({
      ...each,
      file: new Gathered(each.path, request.run.folder ?? '.'),
    }));
  }

  async resume(): Promise<void> {
    for (const { file } of this.tables) await file.resume();
  }

  /** Fails if one of the task's files belongs to something else. */
  claim(task: Task): void {
    this.order.add(task.input.path);
    for (const { path, destination } of this.filesOf(task)) {
      this.layout.claim(path, destination, task.input);
      this.leftovers.cover(path);
    }
  }

  /** Every output is there, and none is older than the files that it comes from. */
  async areFinished(task: Task): Promise<boolean> {
    const files = this.filesOf(task).map(async ({ path }) => (this.kept.has(path) ? Infinity : timeOf(path)));
    const rows = this.tables.map(({ file }) => file.timeOf(task.input.shown, this.pageOf(task)));
    const times = [...(await Promise.all(files)), ...rows];
    const sources = await Promise.all([task.input.path, ...this.layout.pairsOf(namedOf(task))].map(timeOf));
    const newest = Math.floor(Math.max(...sources.map((time) => time ?? 0)));
    return times.length > 0 && times.every((time) => time !== undefined && time >= newest);
  }

  async write(task: Task, report: RunReport, host: Host): Promise<Finding[]> {
    this.check(task, report);
    const take = async (name?: string) => unwrap(await host.calls.take(findOutput(report, name).ref));
    const saves = this.filesOf(task).map(async ({ destination: { name }, path, isShared }) => {
      const isProjection = isShared && carriesOver(report);
      if (this.kept.has(path) || (isProjection && task.page < task.pages - 1)) return [];
      if (!isShared || isProjection) return unwrap(await host.calls.save(findOutput(report, name).ref, path));
      const stack = this.stacks.get(path) ?? new TiffStack(path, task.pages);
      this.stacks.set(path, stack);
      const stored = await take(name);
      if (stored.kind === 'picture') await stack.add(task.page, stored.picture);
      return [];
    });
    const additions = this.tables.map(async ({ name, file }) => {
      const stored = await take(name);
      if (stored.kind === 'table') await file.add(task.input.shown, this.pageOf(task), stored.table);
      return [];
    });
    const writes = [...saves, ...additions];
    // None may still be writing once the picture counts as failed.
    await Promise.allSettled(writes);
    return (await Promise.all(writes)).flat();
  }

  /** For when no picture is under way. */
  async publish(): Promise<void> {
    this.stacks.clear();
    for (const { file, path } of this.tables) {
      this.leftovers.cover(path);
      await file.publish([...this.order]);
    }
  }

  async close(): Promise<void> {
    for (const { file } of this.tables) file.close();
    await this.leftovers.remove();
  }

  private pageOf({ page }: Task): number | undefined {
    return this.request.page === 'all' ? page : undefined;
  }

  /** A shared file is one for all of a stack's pages. */
  private filesOf(task: Task) {
    return this.layout.patterns.map((destination) => ({
      destination,
      path: this.layout.pathOf(destination, namedOf(task)),
      isShared: task.pages > 1 && !destination.path.includes('{page}'),
    }));
  }

  /** What can be judged only from a run's outputs, before any of them is written. */
  private check(task: Task, report: RunReport): void {
    for (const { destination, path, isShared } of this.filesOf(task)) {
      const format = checkWritable(path, findOutput(report, destination.name).info.kind);
      if (!isShared || format === 'tiff' || carriesOver(report)) continue;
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
