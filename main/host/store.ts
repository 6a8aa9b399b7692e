/** The host's pixels: decoded files, held pictures, the last frames and the last results. */
import { LRUCache } from 'lru-cache';
import { boxOf, checkIndex, cut, shapeOfBox } from '../../common/boxes.js';
import { fail } from '../../common/findings/failure.js';
import { keptIn } from '../../common/maps.js';
import { shapeOf, type Picture } from '../../common/picture.js';
import type { OutputRef, PictureInfo, PictureRef, TableInfo } from '../../common/references.js';
import type { Stored, StoredPicture } from '../../common/run/host-protocol.js';
import type { Dataset } from '../images/index.js';
import { giveBackPicture } from './pixels/deferred.js';
import { keyOfPart, StoredFiles, type FileRef } from './stored-files.js';

export { keyOfFile } from './stored-files.js';
export type { FileRef, Stored, StoredPicture };

const KEPT_FRAMES = 6;
/** Of each picture that is not a file's. */
const KEPT_PARTS = 64;
/** Past this, older results go, though never the newest. */
export const RESULT_BYTES = 128 << 20;

function bytesOf(stored: Stored): number {
  if (stored.kind === 'picture') return stored.picture.data.byteLength;
  return stored.table.columns.reduce((sum, { data }) => sum + data.byteLength, 0);
}

function discard(stored: Stored): void {
  if (stored.kind === 'picture') giveBackPicture(stored.picture);
}

export const describePicture = ({ picture, ...about }: StoredPicture): PictureInfo => ({
  ...about,
  ...shapeOf(picture),
});

export const asPicture = (stored: Stored): StoredPicture =>
  stored.kind === 'picture'
    ? stored
    : fail('binding-mismatch', { message: 'A picture is wanted, and this is a table.', fix: 'Use a 2-D output.' });

export function describeStored(stored: Stored): PictureInfo | TableInfo {
  if (stored.kind === 'picture') return describePicture(stored);
  return { kind: 'table', rows: stored.table.rows, columns: stored.table.columns.map(({ name }) => name) };
}

export class HostStore {
  private readonly held = new Map<number, Stored>();
  private readonly files = new StoredFiles();
  private readonly parts = new WeakMap<Stored, LRUCache<string, StoredPicture>>();
  private readonly frames = new LRUCache<number, Stored>({ max: KEPT_FRAMES, dispose: discard });
  private lastGood: number | undefined;
  private readonly runs = new Map<number, Map<string, Stored>>();
  /** Outputs that stay on the device until they are asked for. Each gives nothing once a later run has replaced it. */
  private readonly onDevice = new Map<number, Map<string, () => Promise<Stored> | undefined>>();

  /**
   * Rejects with a `Failure` if the file cannot be read or the picture is gone. The same `Stored` object comes back
   * for as long as its contents hold, so it can key a `WeakMap`. Once it no longer does, a frame's or a result's
   * memory goes to another.
   */
  async get(ref: PictureRef): Promise<Stored> {
    if (ref.kind === 'file' && ref.page === undefined) return this.files.part(ref);
    const whole = await this.whole(ref);
    return ref.part ? this.partOf(asPicture(whole), ref) : whole;
  }

  /** Describes what a reference names. Of a file that can be read in parts, it reads no samples. */
  async open(ref: PictureRef): Promise<PictureInfo> {
    if (ref.kind !== 'file' || ref.page !== undefined) {
      const info = describePicture(asPicture(await this.whole(ref)));
      return ref.part
        ? { ...info, depth: undefined, times: undefined, ...shapeOfBox(info, boxOf(info, ref.part)) }
        : info;
    }
    const dataset = await this.dataset(ref);
    const { pages, rescale, minIsWhite, stamp, info } = dataset;
    return { kind: 'picture', ...dataset.shapeOf(ref.part), pages, rescale, minIsWhite, stamp, file: info };
  }

  /** For reading many parts once each, which are then not kept. The reference's page and part are ignored. */
  dataset(ref: FileRef): Promise<Dataset> {
    return this.files.dataset(ref);
  }

  /** What the viewer has made of a file under this name, kept while the file stays as it is. */
  viewOf(ref: FileRef, name: string, make: (dataset: Dataset) => Promise<Picture>): Promise<StoredPicture> {
    return this.files.view(ref, name, make);
  }

  private partOf(whole: StoredPicture, ref: PictureRef): StoredPicture {
    checkIndex(ref.part?.level ?? 0, 1, 'level', 'The picture');
    const parts = keptIn(this.parts, whole, () => new LRUCache({ max: KEPT_PARTS }));
    const known = parts.get(keyOfPart(ref));
    if (known) return known;
    const picture = cut(whole.picture, boxOf(whole.picture, ref.part));
    if (picture === whole.picture) return whole;
    const part = { ...whole, picture };
    parts.set(keyOfPart(ref), part);
    return part;
  }

  private async whole(ref: PictureRef): Promise<Stored> {
    if (ref.kind === 'file') return this.files.page(ref);
    const found =
      ref.kind === 'held'
        ? this.held.get(ref.id)
        : ref.kind === 'frame'
          ? this.frames.peek(ref.number)
          : (this.runs.get(ref.run)?.get(ref.name) ?? this.onDevice.get(ref.run)?.get(ref.name)?.());
    return (
      found ??
      fail('picture-gone', {
        message: `${ref.kind === 'output' ? `The result ${ref.name}` : 'The picture'} is no longer held: a newer one replaced it, or a kernel crashed.`,
      })
    );
  }

  async picture(ref: PictureRef): Promise<StoredPicture> {
    return asPicture(await this.get(ref));
  }

  put(ref: PictureRef, stored: Stored): void {
    if (ref.kind === 'held') this.held.set(ref.id, stored);
    else if (ref.kind === 'frame') this.frames.set(ref.number, stored, { noDisposeOnSet: true });
    else if (ref.kind === 'output') this.resultsOf(ref.run).set(ref.name, stored);
  }

  offer({ run, name }: OutputRef, fetch: () => Promise<Stored> | undefined): void {
    this.resultsOf(run);
    keptIn(this.onDevice, run, () => new Map()).set(name, fetch);
  }

  release(id: number): Stored | undefined {
    const stored = this.held.get(id);
    this.held.delete(id);
    return stored;
  }

  /** What is asked for from now on is in use. */
  beginRun(): void {
    this.files.forgetUses();
  }

  /** Drops what was read of files, but for what the last run, or the viewer since, has used. */
  trim(): void {
    this.files.trim();
  }

  forget(ref: PictureRef): void {
    if (ref.kind === 'file') this.files.forget(ref);
  }

  putFrame(number: number, picture: Picture): void {
    this.frames.set(number, { kind: 'picture', picture, pages: 1 });
  }

  /** What a run has made so far, for it to add to. */
  resultsOf(run: number): Map<string, Stored> {
    return keptIn(this.runs, run, () => new Map());
  }

  /** Keeps a run's results beside those of the run before, and of the last good one. One that made none is forgotten. */
  finish(run: number, isGood = true): void {
    if (!this.runs.get(run)?.size && !this.onDevice.has(run)) {
      this.runs.delete(run);
      return;
    }
    if (isGood) this.lastGood = run;
    const others = [...this.runs.keys()].filter((each) => each !== run && each !== this.lastGood);
    for (const old of this.isLarge(run) ? others : others.slice(0, -1)) this.drop(old);
  }

  /** Drops large results ahead of `finish`, so that they and this run's are never in memory together. */
  makeRoomFor(run: number): void {
    for (const old of this.runs.keys()) if (old !== run && this.isLarge(old)) this.drop(old);
  }

  private isLarge(run: number): boolean {
    return [...this.resultsOf(run).values()].reduce((sum, each) => sum + bytesOf(each), 0) > RESULT_BYTES;
  }

  drop(run: number): void {
    this.runs.get(run)?.forEach(discard);
    this.runs.delete(run);
    this.onDevice.delete(run);
  }
}
