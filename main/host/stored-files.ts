/** The files that the host has opened, and the pages and parts that it has read of them. */
import { dirname } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Picture } from '../../common/picture.js';
import type { PictureRef } from '../../common/references.js';
import type { StoredPicture } from '../../common/run/host-protocol.js';
import { stateOf } from '../files/stamp.js';
import { openDataset, readPage, type Dataset } from '../images/index.js';

export type FileRef = Extract<PictureRef, { kind: 'file' }>;

/** Enough for a plane of each stain of a composite, or the tiles of a view. */
const KEPT_PICTURES = 64;
const KEPT_FILES = 16;
/** Past this, older ones go, though never the newest. */
const KEPT_BYTES = 1 << 30;
/** Several screens of a slide. */
const KEPT_VIEWS = { count: 1 << 14, bytes: 1 << 28 };

export const keyOfPart = ({ part: { channel, slice, time, rect, level } = {} }: PictureRef): string =>
  JSON.stringify([channel, slice, time, rect && [rect.x, rect.y, rect.width, rect.height], level || 0]);

const keyOfWhole = (ref: FileRef): string => JSON.stringify([ref.path, ref.page, ref.raw, ref.axes, ref.series]);

export const keyOfFile = (ref: FileRef): string => keyOfWhole(ref) + keyOfPart(ref);

interface Derived<T> {
  value: T;
  bytes: number;
  /** The files that it came from, besides its own. */
  others?: string[];
}

interface Entry<T> {
  made: Promise<Derived<T>>;
  bytes: number;
  /** By path. Empty for a file that may change without its stamp telling. */
  stamps: Map<string, string>;
}

function settledStamp(path: string): string {
  const { stamp, isSettled } = stateOf(path);
  return isSettled ? stamp : '';
}

/** A DICOM series grows when a slice is put beside it. */
const folderOf = ({ path, info }: Dataset): string[] =>
  info.format === 'dicom' ? [dirname(info.files?.[0] ?? path)] : [];

/** Keeps what was made from a file for as long as that stays as it is. */
class FromFiles<T> {
  readonly entries: LRUCache<string, Entry<T>>;
  readonly used = new Set<string>();

  constructor(max: number, maxSize = KEPT_BYTES) {
    // The newest two stay however large they are: an input, and what it is compared with.
    const sizeCalculation = ({ bytes }: Entry<T>) => Math.min(bytes || 1, maxSize / 2);
    this.entries = new LRUCache({
      max,
      maxSize,
      sizeCalculation,
      dispose: (_, key, why) => why === 'set' || this.used.delete(key),
    });
  }

  async get(key: string, path: string, make: () => Promise<Derived<T>>): Promise<T> {
    let entry = this.entries.get(key);
    // A file that has been moved away since it was read stays usable.
    if (!entry || [...entry.stamps].some(([each, stamp]) => ![stamp, ''].includes(stateOf(each).stamp))) {
      entry = { stamps: new Map([[path, settledStamp(path)]]), made: make(), bytes: 0 };
      this.entries.set(key, entry);
    }
    this.used.add(key);
    try {
      const { value, bytes, others = [] } = await entry.made;
      for (const other of others) if (!entry.stamps.has(other)) entry.stamps.set(other, settledStamp(other));
      if (this.entries.peek(key) === entry) this.entries.set(key, { ...entry, bytes });
      return value;
    } catch (thrown) {
      this.entries.delete(key);
      throw thrown;
    }
  }

  /** What was made from a file that has gone cannot be made again, so it stays. */
  trim(): void {
    for (const [key, { stamps }] of [...this.entries]) {
      const [path = ''] = stamps.keys();
      if (!this.used.has(key) && stateOf(path).stamp) this.entries.delete(key);
    }
  }
}

export class StoredFiles {
  private readonly datasets = new FromFiles<Dataset>(KEPT_FILES);
  private readonly pages = new FromFiles<StoredPicture>(KEPT_FILES);
  private readonly parts = new FromFiles<StoredPicture>(KEPT_PICTURES);
  private readonly views = new FromFiles<StoredPicture>(KEPT_VIEWS.count, KEPT_VIEWS.bytes);
  private readonly all = [this.datasets, this.pages, this.parts, this.views];

  /** The reference's page and part are ignored. */
  dataset(ref: FileRef): Promise<Dataset> {
    return this.datasets.get(keyOfWhole({ ...ref, page: undefined, part: {} }), ref.path, async () => {
      const value = await openDataset(ref.path, ref);
      return { value, bytes: value.bytes, others: folderOf(value) };
    });
  }

  /** The reference's part is ignored. */
  page(ref: FileRef): Promise<StoredPicture> {
    return this.pages.get(keyOfWhole(ref), ref.path, async () => {
      const { stamp } = stateOf(ref.path);
      const { pages, rescale, minIsWhite, ...picture } = await readPage(ref.path, ref);
      return { value: { kind: 'picture', picture, pages, rescale, minIsWhite, stamp }, bytes: picture.data.byteLength };
    });
  }

  part(ref: FileRef): Promise<StoredPicture> {
    return this.parts.get(keyOfFile(ref), ref.path, async () => {
      const dataset = await this.dataset(ref);
      const { picture, others } = await dataset.reading(ref.part);
      const { pages, rescale, minIsWhite, stamp } = dataset;
      const value = { kind: 'picture', picture, pages, rescale, minIsWhite, stamp } as const;
      return { value, bytes: picture.data.byteLength, others: [...others, ...folderOf(dataset)] };
    });
  }

  view(ref: FileRef, name: string, make: (dataset: Dataset) => Promise<Picture>): Promise<StoredPicture> {
    return this.views.get(keyOfFile(ref) + name, ref.path, async () => {
      const dataset = await this.dataset(ref);
      const picture = await make(dataset);
      const value = { kind: 'picture', picture, pages: 1, rescale: dataset.rescale } as const;
      return { value, bytes: picture.data.byteLength, others: dataset.info.files };
    });
  }

  forgetUses(): void {
    for (const { used } of this.all) used.clear();
  }

  trim(): void {
    for (const kept of this.all) kept.trim();
  }

  /** With a part, only that goes, and the file stays open for the next. */
  forget(ref: FileRef): void {
    this.parts.entries.delete(keyOfFile(ref));
    if (ref.part && stateOf(ref.path).stamp) return;
    const whole = keyOfWhole({ ...ref, page: undefined, part: {} });
    this.pages.entries.delete(keyOfWhole(ref));
    this.datasets.entries.delete(whole);
    for (const key of [...this.parts.entries.keys()]) if (key.startsWith(whole)) this.parts.entries.delete(key);
  }
}
