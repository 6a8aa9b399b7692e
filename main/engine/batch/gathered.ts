/**
 * One CSV file with the tables of a whole batch. Each table is first added to a hidden journal, which a killed batch
 * resumes from, and the file is written whole from that.
 */
import {
  closeSync,
  createReadStream,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parse } from 'csv-parse';
import * as z from 'zod';
import { attempt, fail } from '../../../common/findings/failure.js';
import type { Table } from '../../../common/picture.js';
import { csvLine, tableRows, unescapeFormula } from '../../images/formats/csv.js';
import { naming, reasonOf, refuse, systemCause } from '../../images/refusal.js';
import { replaceFile } from '../../images/replace-file.js';

const entrySchema = z.object({
  version: z.literal(1),
  file: z.string(),
  page: z.number().optional(),
  /** When it was made, in milliseconds since 1970. */
  time: z.number(),
  columns: z.array(z.string()),
  /** Numbers with commas between them. */
  rows: z.array(z.string()),
});
type Entry = z.infer<typeof entrySchema>;

export class Gathered {
  private readonly journal: string;
  private descriptor: number | undefined;
  private length = 0;
  /** Where each picture's line is in the journal. */
  private readonly places = new Map<
    string,
    { path: string; page: number; time: number; start: number; length: number }
  >();
  /** Inputs can differ in their columns, such as an area in mm² where the pixel size is known. */
  private readonly columns = new Set<string>();
  private hasPages = false;
  private isPublished = true;

  /** The file column's paths start from `folder`. */
  constructor(
    private readonly path: string,
    private readonly folder: string,
  ) {
    this.journal = join(dirname(path), `.${basename(path)}.journal`);
  }

  /** Takes over the rows of an earlier batch, killed or finished. */
  async resume(): Promise<void> {
    if (existsSync(this.journal)) return this.readJournal();
    if (!existsSync(this.path)) return;
    await this.readFile().catch((thrown: unknown) => {
      this.close(true);
      fail('file-unreadable', {
        message: `Cannot resume ${this.path}: it is not as a batch wrote it (${reasonOf(thrown)}).`,
        fix: 'Move it away, or gather into another file.',
      });
    });
    this.isPublished = true;
  }

  /** When this picture's rows were made, if they are there. */
  timeOf(file: string, page?: number): number | undefined {
    return this.places.get(this.keyOf(file, page))?.time;
  }

  add(file: string, page: number | undefined, table: Table): Promise<void> {
    const columns = table.columns.map(({ name }) => name);
    return naming('write', this.path, () =>
      this.append({ version: 1, file, page, time: Date.now(), columns, rows: tableRows(table) }),
    );
  }

  /** `order` lists the inputs' paths. Rows of other inputs, from an earlier batch, come first. */
  async publish(order: string[]): Promise<void> {
    if (this.isPublished) return;
    await naming('write', this.path, () => replaceFile(this.path, this.lines(order)));
    this.isPublished = true;
  }

  /** The journal stays if it has rows that the file lacks. */
  close(discard = this.isPublished): void {
    if (this.descriptor === undefined) return;
    closeSync(this.descriptor);
    this.descriptor = undefined;
    if (discard) rmSync(this.journal, { force: true });
  }

  private keyOf(file: string, page = 0): string {
    return `${page} ${resolve(this.folder, file)}`;
  }

  private index({ file, page, time, columns }: Entry, length: number): void {
    this.places.set(this.keyOf(file, page), {
      path: resolve(this.folder, file),
      page: page ?? 0,
      time,
      start: this.length,
      length,
    });
    this.length += length;
    for (const column of columns) this.columns.add(column);
    this.hasPages ||= page !== undefined;
    this.isPublished = false;
  }

  private append(entry: Entry): void {
    const line = Buffer.from(`${JSON.stringify(entry)}\n`);
    try {
      mkdirSync(dirname(this.journal), { recursive: true });
      this.descriptor ??= openSync(this.journal, 'a+');
      // This drops an older batch's journal, and a line that a kill or a full disk cut short.
      ftruncateSync(this.descriptor, this.length);
      writeFileSync(this.descriptor, line);
    } catch (thrown) {
      refuse('file-unwritable', systemCause(thrown));
    }
    this.index(entry, line.length);
  }

  private async readJournal(): Promise<void> {
    const { size } = statSync(this.journal);
    this.descriptor = openSync(this.journal, 'a+');
    for await (const line of createInterface({ input: createReadStream(this.journal) })) {
      const entry = await attempt(() => entrySchema.parse(JSON.parse(line)));
      const length = Buffer.byteLength(line) + 1;
      if (!entry.ok || this.length + length > size) return;
      this.index(entry.value, length);
    }
  }

  private async readFile(): Promise<void> {
    const time = statSync(this.path).mtimeMs;
    const records = parse({ bom: true, skip_empty_lines: true });
    createReadStream(this.path)
      .on('error', (thrown) => records.destroy(thrown))
      .pipe(records);
    let header: string[] | undefined;
    let entry: Entry | undefined;
    for await (const record of records as AsyncIterable<string[]>) {
      header ??= record;
      if (header[0] !== 'file') throw new Error('its first column is not file');
      if (record === header) continue;
      const skipped = header[1] === 'page' ? 2 : 1;
      const [file, page] = [unescapeFormula(record[0]!), skipped === 2 ? Number(record[1]) : undefined];
      if (entry?.file !== file || entry.page !== page) {
        if (entry) this.append(entry);
        entry = { version: 1, file, page, time, columns: header.slice(skipped).map(unescapeFormula), rows: [] };
      }
      const cells = record.slice(skipped);
      if (cells.some((cell) => /[,"\r\n]/.test(cell))) throw new Error(`a row of ${file} is not plain numbers`);
      entry.rows.push(cells.join());
    }
    if (entry) this.append(entry);
  }

  private *lines(order: string[]): Generator<Uint8Array> {
    const all = [...this.columns];
    yield Buffer.from(csvLine(['file', ...(this.hasPages ? ['page'] : []), ...all]));
    const ranks = new Map(order.map((path, rank) => [path, rank]));
    for (const { path } of this.places.values()) if (!ranks.has(path)) ranks.set(path, ranks.size - 2 ** 32);
    const places = [...this.places.values()].sort((a, b) => ranks.get(a.path)! - ranks.get(b.path)! || a.page - b.page);
    for (const { start, length } of places) {
      const line = Buffer.alloc(length);
      readSync(this.descriptor!, line, 0, length, start);
      const { file, page = 0, columns, rows } = JSON.parse(line.toString()) as Entry;
      const lead = csvLine(this.hasPages ? [file, String(page)] : [file]).slice(0, -1);
      const origins = all.map((column) => columns.indexOf(column));
      const spread = (cells: string[]) => origins.map((origin) => cells[origin] ?? '').join();
      yield Buffer.from(rows.map((row) => `${lead},${spread(row.split(','))}\n`).join(''));
    }
  }
}
