/** One CSV file with the tables of a whole batch. Each picture's rows go into the record, and the file is made from that. */
import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fail } from '../../../common/findings/failure.js';
import { keptIn } from '../../../common/maps.js';
import type { Table } from '../../../common/picture.js';
import type { BatchRequest, Destination } from '../../../common/run/batch.js';
import { csvLine, tableRows } from '../../images/formats/csv.js';
import { writing } from '../../images/refusal.js';
import { realPathOf } from '../door/door.js';
import { refuseInTheWay } from './in-the-way.js';
import { namedOf, type Input, type Task } from './inputs.js';
import type { BatchPaths } from './paths.js';
import { digestOf, readEntry, rowsEntrySchema, stemOf, writeEntry, type RowsEntry } from './record/entries.js';
import type { Origins, OutputFile, Provenance } from './record/origins.js';
import { namesIn, TableFile } from './record/table-file.js';

/** One picture's rows, as the table will have them. */
interface PictureRows extends Pick<RowsEntry, 'page' | 'columns' | 'settings'> {
  key: string;
  shown: string;
  rank: number;
}

interface Publication {
  /** The inputs whose earlier rows were dropped, since they are gone or outdated. */
  dropped: string[];
  /** No input gave rows, so the earlier table was taken away. */
  isWithdrawn: boolean;
  /** Some inputs of other shards have no entry here. */
  lacksShards: boolean;
}

export class GatheredTable implements OutputFile {
  readonly path: string;
  readonly name: string | undefined;
  readonly file: TableFile;
  /** A shard must not clear away another's drafts. */
  readonly draftStem: string;
  private readonly folder: string;
  private readonly earlier: Set<string>;
  /** The inputs of all shards, by their paths in the record. */
  private readonly inputs = new Map<string, { shown: string; rank: number; isOwn: boolean }>();
  /** By input, the entries that this batch has made or found finished. */
  private readonly settled = new Map<string, Set<string>>();

  constructor(
    destination: Destination,
    private readonly request: BatchRequest,
    private readonly paths: BatchPaths,
    private readonly origins: Origins,
  ) {
    this.path = realPathOf(destination.path);
    this.name = destination.name;
    this.folder = `${stemOf(this.path)}.rows`;
    this.draftStem = `${stemOf(this.path)}.${request.shard?.index ?? 0}`;
    this.file = new TableFile(this.path, this.draftStem);
    this.earlier = new Set(namesIn(this.folder));
  }

  /** Rows come in the order in which their inputs are first listed. */
  list({ shown, path }: Input, isOwn: boolean): void {
    const input = this.origins.stored(this, path);
    if (!this.inputs.has(input)) this.inputs.set(input, { shown, rank: this.inputs.size, isOwn });
  }

  /** For when an input is taken up, which a watch does again whenever it changes. */
  begin({ path }: Input): void {
    this.settled.delete(this.origins.stored(this, path));
  }

  entry({ path }: Input, page?: number): RowsEntry | undefined {
    return this.read(this.keyOf(this.origins.stored(this, path), page));
  }

  async finished(task: Task): Promise<RowsEntry | undefined> {
    const { origins } = this;
    const entry = this.entry(task.input, task.page);
    const isSame =
      entry?.device === origins.device && (await origins.isCurrent(this, entry, this.paths.readsOf(namedOf(task))));
    return isSame ? entry : undefined;
  }

  async skip({ input: { path }, page }: Task): Promise<void> {
    const { shard } = this.request;
    const input = this.origins.stored(this, path);
    const entry = shard && this.read(this.keyOf(input, page));
    if (entry && (entry.shard?.index !== shard.index || entry.shard.count !== shard.count))
      await this.write({ ...entry, shard });
    else this.settle(input, page);
  }

  /** A failure has no table. */
  add(provenance: Provenance, table?: Table): Promise<void> {
    return this.write({
      ...this.origins.originOf(this, provenance),
      shard: this.request.shard,
      columns: table?.columns.map(({ name }) => name) ?? [],
      rows: table ? tableRows(table) : [],
    });
  }

  async publish(): Promise<Publication> {
    for (;;) {
      const { writes } = this.file;
      const { parts, unwanted, dropped, lacksShards } = await this.survey();
      const outcome = parts.length
        ? await this.file.replace(this.lines(parts), { overwrite: this.request.overwrite, keep: dropped.length > 0 })
        : (await this.file.withdraw()) && 'written';
      if (outcome === 'in-the-way') refuseInTheWay([this.path]);
      // Another shard's fuller table may have landed just before this one.
      if (outcome === 'written' && this.request.shard && this.file.writes > writes + 1) continue;
      for (const key of unwanted) rmSync(join(this.folder, key), { force: true });
      return {
        dropped: outcome === 'written' ? dropped : [],
        isWithdrawn: outcome === 'written' && !parts.length,
        lacksShards,
      };
    }
  }

  private keyOf(input: string, page = 0): string {
    return `${digestOf(input).slice(0, 32)}-${this.request.page === 'all' ? page : 0}.json`;
  }

  private read(key: string): RowsEntry | undefined {
    return readEntry(join(this.folder, key), rowsEntrySchema);
  }

  private async write(entry: RowsEntry): Promise<void> {
    const path = join(this.folder, this.keyOf(entry.input, entry.page));
    await writing(this.path, () => writeEntry(path, entry, this.draftStem));
    this.settle(entry.input, entry.page);
  }

  private settle(input: string, page?: number): void {
    keptIn(this.settled, input, () => new Set()).add(this.keyOf(input, page));
  }

  private refuseRival(): never {
    fail('output-in-the-way', {
      message: `Another batch is gathering into ${this.path}, and has replaced rows of this one.`,
      fix: 'Give each batch a table of its own.',
    });
  }

  /**
   * The table gets this batch's rows. Of the rest that are still current, it gets those of other shards that gather into
   * it too and, when resuming, those of inputs that were not named this time.
   */
  private async survey(): Promise<Omit<Publication, 'isWithdrawn'> & { parts: PictureRows[]; unwanted: string[] }> {
    const { origins, request } = this;
    const settings = origins.settingsOf(this);
    const awaited = new Set([...this.settled.values()].flatMap((keys) => [...keys]));
    const [parts, ofOthers, unwanted]: [PictureRows[], PictureRows[], string[]] = [[], [], []];
    const [recorded, dropped] = [new Set<string>(), new Set<string>()];
    let isShared = false;
    for (const key of namesIn(this.folder)) {
      const entry = this.read(key);
      if (!entry) continue;
      const { input, page, pages, columns, shard, failure } = entry;
      const path = origins.pathOf(this, input);
      const listed = this.inputs.get(input);
      const shown = listed?.shown ?? relative(realPathOf(request.run.folder ?? '.'), path);
      const part = { key, page, columns, settings, shown, rank: listed?.rank ?? -1 };
      const isCurrent = () => origins.isCurrent(this, entry, this.paths.readsOf({ path, page, pages }));
      isShared ||= shard !== undefined && shard.count === request.shard?.count && shard.index !== request.shard.index;
      if (entry.settings === settings) recorded.add(input);
      if (entry.settings === settings && awaited.delete(key)) {
        if (failure === undefined) parts.push(part);
      } else if (listed && !listed.isOwn) {
        if (await isCurrent()) ofOthers.push(part);
      } else if (this.settled.has(input) || !request.resume) {
        if (this.earlier.has(key) || listed) unwanted.push(key);
      } else if (entry.device === origins.device && (await isCurrent())) parts.push(part);
      else if (failure === undefined) dropped.add(shown);
    }
    if (awaited.size) this.refuseRival();
    const lacksShards = [...this.inputs].some(([input, { isOwn }]) => !isOwn && !(isShared && recorded.has(input)));
    return { parts: isShared ? parts.concat(ofOthers) : parts, unwanted, dropped: [...dropped].sort(), lacksShards };
  }

  private *lines(parts: PictureRows[]): Generator<string> {
    const byName = (a: PictureRows, b: PictureRows) => Number(a.shown > b.shown) - Number(a.shown < b.shown);
    parts.sort((a, b) => a.rank - b.rank || byName(a, b) || a.page! - b.page!);
    // Inputs can differ in their columns, such as an area in mm² where the pixel size is known.
    const all = [...new Set(parts.flatMap(({ columns }) => columns))];
    const hasPages = this.request.page === 'all';
    yield csvLine(['file', ...(hasPages ? ['page'] : []), ...all]);
    for (const { key, shown, page, settings } of parts) {
      const entry = this.read(key);
      if (entry?.settings !== settings) this.refuseRival();
      const lead = csvLine(hasPages ? [shown, String(page)] : [shown]).slice(0, -1);
      const places = all.map((column) => entry.columns.indexOf(column));
      const spread = (cells: string[]) => places.map((place) => cells[place] ?? '').join();
      yield entry.rows.map((row) => `${lead},${spread(row.split(','))}\n`).join('');
    }
  }
}
