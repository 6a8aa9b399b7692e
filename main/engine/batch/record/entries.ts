/**
 * The record of batches, as it is stored: a hidden folder beside the outputs, with one small file for each output and
 * for each picture's rows. Every file is replaced whole, so a kill tears none, and batches that run at once need no lock.
 */
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { tried } from '../../../../common/findings/failure.js';
import { draftOf } from '../../../images/replace-file.js';

const RECORD_FOLDER = '.kernelscope';

/** Leaves room for an ending within the 255 bytes of a name. */
const LONGEST_NAME = 240;

const contentsSchema = z.object({
  /** Empty where there is no file. */
  sha256: z.string(),
  /** While the file has this stamp, it need not be read again. */
  stamp: z.string().optional(),
});
export type Contents = z.infer<typeof contentsSchema>;

/** Paths start from the output's folder, so that inputs and outputs can be moved together. */
const originSchema = z.object({
  version: z.literal(1),
  input: z.string(),
  /** Left out for a file that all pages share. */
  page: z.int().nonnegative().optional(),
  pages: z.int().positive(),
  /** A digest of the sources and of every setting that can change a result. */
  settings: z.string(),
  device: z.string(),
  /** The input, bound files, the reference and headers. Those of the kernel library start with `library:`. */
  reads: z.array(contentsSchema.extend({ path: z.string() })),
  /** It builds on the page before. */
  carriesOver: z.boolean().optional(),
  /** Why there is no result. */
  failure: z.string().optional(),
});
export type Origin = z.infer<typeof originSchema>;

export const fileEntrySchema = originSchema.extend({
  written: contentsSchema.optional(),
  /** The digest of the file that was there, which a kill may have left in its place. */
  replaces: z.string().optional(),
});
export type FileEntry = z.infer<typeof fileEntrySchema>;

export const rowsEntrySchema = originSchema.extend({
  shard: z.object({ index: z.int(), count: z.int() }).optional(),
  columns: z.array(z.string()),
  /** Numbers with commas between them. */
  rows: z.array(z.string()),
});
export type RowsEntry = z.infer<typeof rowsEntrySchema>;

export const digestOf = (text: string): string => hash('sha256', text);

/** What the record holds of an output has this path, and an ending. */
export function stemOf(output: string): string {
  const name = basename(output);
  return join(dirname(output), RECORD_FOLDER, Buffer.byteLength(name) > LONGEST_NAME ? digestOf(name) : name);
}

/** An entry that is damaged, or of a later version, vouches for nothing. */
export const readEntry = <Entry>(path: string, schema: z.ZodType<Entry>): Entry | undefined =>
  tried(() => schema.parse(JSON.parse(readFileSync(path, 'utf8'))));

/** Not flushed: an entry that a power cut loses costs only a run. The draft is named after `stem`. */
export function writeEntry(path: string, entry: FileEntry | RowsEntry, stem: string): void {
  const draft = draftOf(stem);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, `${JSON.stringify(entry)}\n`);
  renameSync(draft, path);
}
