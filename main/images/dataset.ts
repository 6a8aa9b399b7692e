/** A file that is open: its axes are known, and any part of it can be read at the cost of that part. */
import { boxOf, checkIndex, cut, shapeOfBox, type Box } from '../../common/boxes.js';
import { fileCodes } from '../../common/findings/codes/files.js';
import { note } from '../../common/findings/finding.js';
import type { Part, Picture, Rescale, Shape } from '../../common/picture.js';
import type { FileInfo } from '../../common/references.js';
import { stateOf } from '../files/stamp.js';
import { showOtherAxes } from './axes.js';
import type { Contents, DatasetOptions } from './contents.js';
import { checkShape } from './format.js';
import { pageReads } from './paged.js';
import { inThread } from './pool.js';
import { naming, refuse } from './refusal.js';

export interface Reading {
  picture: Picture;
  /** The files that it came from, besides the one that was opened. */
  others: string[];
}

/** It holds nothing open, so it needs no closing. */
export class Dataset {
  readonly info: FileInfo;
  /** How many a reference's `page` can name. */
  readonly pages: number;
  readonly rescale?: Rescale;
  readonly minIsWhite?: boolean;

  constructor(
    readonly path: string,
    /** The file's, when it was opened. */
    readonly stamp: string,
    private readonly contents: Contents,
  ) {
    const { format, shape, axes, otherAxes, tile, files, coarser = [] } = contents;
    const { series = [{ name: '', width: shape.width, height: shape.height }] } = contents;
    const message = otherAxes && `${path} ${showOtherAxes(axes, otherAxes)}.`;
    const findings = message ? [note('axes-assumed', { message, fix: fileCodes['axes-assumed'].fix })] : [];
    this.info = { format, shape, axes, series, levels: [shape, ...coarser], tile, files, findings };
    ({ pages: this.pages, rescale: this.rescale, minIsWhite: this.minIsWhite } = contents);
  }

  /** The memory that it holds. */
  get bytes(): number {
    const { storage } = this.contents;
    return storage.kind === 'decoded' ? storage.picture.data.byteLength : 0;
  }

  /** Fails if the file has no such part. */
  shapeOf(part: Part = {}): Shape {
    return shapeOfBox(...this.locate(part));
  }

  /** The samples may be the dataset's own, so they must not be changed while it is in use. */
  async read(part: Part = {}): Promise<Picture> {
    return (await this.reading(part)).picture;
  }

  reading(part: Part = {}): Promise<Reading> {
    return naming('read', this.path, async () => {
      const [whole, box] = this.locate(part);
      const { path, contents } = this;
      const { storage } = contents;
      if (storage.kind === 'decoded') return { picture: cut(storage.picture, box), others: [] };
      const shape = shapeOfBox(whole, box);
      checkShape(shape);
      const { stamp } = stateOf(path);
      if (stamp && stamp !== this.stamp && !contents.files) refuse('file-unreadable', 'it changed while it was read');
      if (storage.kind === 'array')
        return { picture: await inThread('readArray', path, storage, box, shape), others: [] };
      const reads = pageReads(storage, part.level ?? 0, box);
      const picture = await inThread('readPages', path, { ...storage, levels: undefined }, whole, shape, reads);
      return { picture, others: [...new Set(reads.flatMap(({ place }) => place.path ?? []))] };
    });
  }

  private locate({ level = 0, ...part }: Part): [whole: Shape, box: Box] {
    const { levels } = this.info;
    checkIndex(level, levels.length, 'level', this.path);
    return [levels[level]!, boxOf(levels[level]!, part, this.path)];
  }
}

/** Only a format that cannot be read in parts, such as PNG, is decoded for it. */
export async function openDataset(path: string, { raw, axes, series }: DatasetOptions = {}): Promise<Dataset> {
  const { stamp } = stateOf(path);
  return new Dataset(path, stamp, await inThread('open', { path, raw, axes, series }));
}
