/**
 * The CSV file that a batch gathers into. Each time that it is written, an empty file in the record is named after its
 * rows. It stays ours through a spreadsheet that only sorts it, or saves it with other quotes and line ends.
 */
import { randomUUID } from 'node:crypto';
import { copyFileSync, createReadStream, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { tried } from '../../../../common/findings/failure.js';
import { writing } from '../../../images/refusal.js';
import { draftOf } from '../../../images/replace-file.js';
import { sha256Of } from './contents.js';
import { digestOf, stemOf } from './entries.js';
import { isVacant, type Owner } from './recorded-file.js';

export const namesIn = (folder: string): string[] => tried(() => readdirSync(folder)) ?? [];

async function* linesOf(path: string): AsyncGenerator<string> {
  const input = createReadStream(path);
  try {
    for await (const line of createInterface({ input })) if (line) yield line.replace(/^\ufeff|"/g, '');
  } finally {
    input.destroy();
  }
}

/** The same for any order of the lines. */
async function sumOfLines(path: string): Promise<string> {
  let sum = 0n;
  for await (const line of linesOf(path)) sum += BigInt(`0x${digestOf(line)}`);
  return BigInt.asUintN(256, sum).toString(16);
}

async function holdsAllLines(path: string, of: string): Promise<boolean> {
  const missing = new Set<string>();
  for await (const line of linesOf(of)) missing.add(line);
  for await (const line of linesOf(path)) missing.delete(line);
  return !missing.size;
}

export class TableFile {
  private readonly marks: string;

  /** Drafts are named after `draftStem`. */
  constructor(
    private readonly path: string,
    private readonly draftStem: string,
  ) {
    this.marks = `${stemOf(path)}.written`;
  }

  /** How often any batch has written it. */
  get writes(): number {
    return namesIn(this.marks).length;
  }

  /** A table that no batch can have gathered counts as changed. */
  owner(): Promise<Owner> {
    return writing(this.path, async () => {
      if (isVacant(this.path)) return 'nobody';
      const sum = await sumOfLines(this.path);
      const marks = namesIn(this.marks);
      if (marks.some((mark) => mark.startsWith(`${sum}.`))) return 'ours';
      for await (const line of linesOf(this.path))
        return marks.length || !line.startsWith('file,') ? 'changed' : 'unrecorded';
      return 'nobody';
    });
  }

  /** An unrecorded table is not in the way of one that has all of its rows. With `keep`, the record gets a copy. */
  replace(chunks: Iterable<string>, { overwrite = false, keep = false }): Promise<'written' | 'same' | 'in-the-way'> {
    const { path } = this;
    const draft = draftOf(this.draftStem);
    return writing(path, async () => {
      mkdirSync(this.marks, { recursive: true });
      await writeFile(draft, chunks, { flush: true });
      const [sum, isSame] = [await sumOfLines(draft), (await sha256Of(draft)) === (await sha256Of(path))];
      const owner = await this.owner();
      if (isSame && owner === 'ours') return 'same';
      const isLossless = isSame || (owner === 'unrecorded' && (await holdsAllLines(draft, path)));
      if (owner !== 'nobody' && owner !== 'ours' && !isLossless && !overwrite) return 'in-the-way';
      if (keep && owner !== 'nobody') copyFileSync(path, `${stemOf(path)}.outdated`);
      writeFileSync(join(this.marks, `${sum}.${randomUUID()}`), '');
      renameSync(draft, path);
      return 'written';
    }).finally(() => rmSync(draft, { force: true }));
  }

  /** For when no input gives rows. Gives true if there was a table of ours. */
  async withdraw(): Promise<boolean> {
    if ((await this.owner()) !== 'ours') return false;
    await writing(this.path, () => renameSync(this.path, `${stemOf(this.path)}.outdated`));
    return true;
  }
}
