/** One output file of a batch, with its entry in the record. */
import { chmodSync, renameSync, rmSync, statSync } from 'node:fs';
import { tried } from '../../../../common/findings/failure.js';
import { isZarr } from '../../../images/formats/zarr/folder.js';
import { writing } from '../../../images/refusal.js';
import { draftOf } from '../../../images/replace-file.js';
import { realPathOf } from '../../door/door.js';
import { sha256Of, UNKNOWN, wholeStateOf } from './contents.js';
import { fileEntrySchema, readEntry, stemOf, writeEntry, type FileEntry } from './entries.js';
import type { Origins, OutputFile, Provenance } from './origins.js';

/** `ours`: as a batch wrote it. `changed` since then. `unrecorded`: a stranger's, or of a batch whose record is gone. */
export type Owner = 'nobody' | 'ours' | 'changed' | 'unrecorded';

/** An empty file holds nothing to lose. */
export const isVacant = (path: string): boolean => !tried(() => statSync(path).size);

export class RecordedFile implements OutputFile {
  readonly path: string;
  readonly stem: string;

  constructor(
    /** As the pattern gives it. */
    readonly shown: string,
    readonly name: string | undefined,
    private readonly origins: Origins,
  ) {
    this.path = realPathOf(shown);
    this.stem = stemOf(this.path);
  }

  entry(): FileEntry | undefined {
    return readEntry(`${this.stem}.json`, fileEntrySchema);
  }

  async owner(): Promise<Owner> {
    return (await this.look()).owner;
  }

  /** Its entry, if the file is what this batch would make of `expected`, whose first is the input. */
  async finished(expected: string[], page: number | undefined): Promise<FileEntry | undefined> {
    const { origins } = this;
    const entry = this.entry();
    const isSame =
      entry?.written &&
      entry.input === origins.stored(this, expected[0]!) &&
      entry.page === page &&
      entry.device === origins.device &&
      (await origins.isCurrent(this, entry, expected)) &&
      (await origins.contents.still(this.path, entry.written));
    return isSame ? entry : undefined;
  }

  /** A hidden path to write the new file to. Its ending tells the format. */
  draft(): string {
    return draftOf(this.stem) + (/(\.ome|\.nii)?\.\w+$/i.exec(this.shown)?.[0] ?? '');
  }

  /** Gives false if another's file is in the way. One with the very same bytes is not. */
  async commit(draft: string, provenance: Provenance, overwrite: boolean): Promise<boolean> {
    const sha256 = await sha256Of(draft);
    const there = await this.look();
    if (!['nobody', 'ours'].includes(there.owner) && there.sha256 !== sha256 && !overwrite) return false;
    const origin = this.origins.originOf(this, provenance);
    await writing(this.shown, () => {
      // Whenever a kill comes, the entry knows the file that is there.
      this.write({ ...origin, written: { sha256 }, replaces: there.owner === 'ours' ? there.sha256 : undefined });
      if (there.owner !== 'nobody') chmodSync(draft, statSync(this.path).mode);
      // A folder cannot take the place of another in one step.
      if (isZarr(this.path)) this.setAside();
      renameSync(draft, this.path);
      this.write({ ...origin, written: { sha256, stamp: wholeStateOf(this.path).stamp } });
      rmSync(`${this.stem}.outdated`, { force: true, recursive: true });
    });
    return true;
  }

  /** Moves an earlier result into the record, where it cannot pass for this batch's. Gives true if there was one. */
  async withdraw(failed?: Provenance): Promise<boolean> {
    const owner = await this.owner();
    if (owner !== 'ours' && owner !== 'nobody') return false;
    await writing(this.shown, () => {
      if (owner === 'ours') this.setAside();
      if (failed) this.write(this.origins.originOf(this, failed));
      else rmSync(`${this.stem}.json`, { force: true });
    });
    return owner === 'ours';
  }

  private async look(): Promise<{ owner: Owner; sha256?: string }> {
    if (isVacant(this.path)) return { owner: 'nobody' };
    const { written, replaces } = this.entry() ?? {};
    const { sha256 } = await this.origins.contents.of(this.path, { known: written });
    const isOurs = sha256 !== UNKNOWN && (sha256 === written?.sha256 || sha256 === replaces);
    return { owner: isOurs ? 'ours' : written ? 'changed' : 'unrecorded', sha256 };
  }

  private setAside(): void {
    rmSync(`${this.stem}.outdated`, { force: true, recursive: true });
    renameSync(this.path, `${this.stem}.outdated`);
  }

  private write(entry: FileEntry): void {
    writeEntry(`${this.stem}.json`, entry, this.stem);
  }
}
