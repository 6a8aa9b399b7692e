/** A file that is open: its axes are known, and any part of it can be read at the cost of that part. */
import { LRUCache } from 'lru-cache';
import { boxOf, checkIndex, cut, planeCountOf, shapeOfBox, type Box } from '../../common/boxes.js';
import { fileCodes } from '../../common/findings/codes/files.js';
import type { Part, Picture, Rescale, Shape } from '../../common/picture.js';
import type { FileInfo } from '../../common/references.js';
import { stateOf } from '../files/stamp.js';
import { showOtherAxes } from './axes.js';
import type { ArrayStorage, Contents, DatasetOptions, OpenOptions, Reading, VideoStorage } from './contents.js';
import { checkPage, checkShape, type Page } from './format.js';
import { npy } from './formats/npy.js';
import { readFrame } from './formats/video/decoder.js';
import { inflating } from './gzipped.js';
import { withInput } from './input.js';
import { assemble, pageReads } from './paged.js';
import { inThread } from './pool.js';
import { naming, refuse } from './refusal.js';
import { readStrided } from './strided.js';

function findingsOn(path: string, { axes, otherAxes, doubts = [] }: Contents): FileInfo['findings'] {
  const assumed = otherAxes ? [`${path} ${showOtherAxes(axes, otherAxes)}.`] : [];
  const found = [
    ...assumed.map((message) => ({ severity: 'note', code: 'axes-assumed', message }) as const),
    ...doubts.map(
      (doubt) => ({ severity: 'warning', code: 'series-irregular', message: `${path}: ${doubt}.` }) as const,
    ),
  ];
  return found.map((finding) => ({ ...finding, fix: fileCodes[finding.code].fix }));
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
    private readonly needsNoThread = false,
  ) {
    const { format, shape, axes, tile, files, coarser = [] } = contents;
    const { series = [{ name: '', width: shape.width, height: shape.height }] } = contents;
    const findings = findingsOn(path, contents);
    this.info = { format, shape, axes, series, levels: [shape, ...coarser], tile, files, findings };
    this.pages = contents.pages ?? planeCountOf(shape);
    ({ rescale: this.rescale, minIsWhite: this.minIsWhite } = contents);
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

  /** With what the file says of its values. */
  async described(part?: Part): Promise<Page> {
    const { pages, rescale, minIsWhite } = this;
    return { ...(await this.read(part)), pages, ...(rescale && { rescale }), ...(minIsWhite && { minIsWhite }) };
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
      const { level = 0 } = part;
      if (storage.kind === 'zarr') return inThread('readZarr', path, storage, level, box, shape);
      if (storage.kind !== 'pages') return { picture: await this.readAlone(storage, box, shape), others: [] };
      const reads = pageReads(storage, level, box);
      const picture = await inThread('readPages', path, { ...storage, levels: undefined }, whole, shape, reads);
      return { picture, others: [...new Set(reads.flatMap(({ place }) => place.path ?? []))] };
    });
  }

  /** What can only be read forwards stays open in this thread, since the next part may go to another. */
  private readAlone(storage: ArrayStorage | VideoStorage, box: Box, shape: Shape): Promise<Picture> {
    const { path } = this;
    const version = `${path} ${this.stamp}`;
    if (storage.kind === 'array') {
      if (this.needsNoThread)
        return withInput(path, (input) => readStrided(input.read.bind(input), storage, box, shape));
      return storage.isGzipped
        ? readStrided(inflating(path, version), storage, box, shape)
        : inThread('readArray', path, storage, box, shape);
    }
    return assemble(storage.pages, shape, pageReads(storage.pages, 0, box), async (read) => {
      const frame = await readFrame(path, version, storage, read.place.page);
      const piece = cut(frame, read.box);
      return piece === frame ? { ...frame, data: frame.data.slice() } : piece;
    });
  }

  private locate({ level = 0, ...part }: Part): [whole: Shape, box: Box] {
    const { levels } = this.info;
    checkIndex(level, levels.length, 'level', this.path);
    return [levels[level]!, boxOf(levels[level]!, part, this.path)];
  }
}

/** Reading this much takes less time than starting a thread. A process that reads more gains by its threads. */
let bytesWithoutThread = 1 << 24;

/** NumPy's files need no codec. Nothing for any other, and for one that a thread had better read or refuse. */
function openWithoutThread(options: OpenOptions): Promise<Contents | undefined> {
  return withInput(options.path, (input) => {
    if (input.size > bytesWithoutThread || !npy.recognises(input.readUpTo(0, 8).toString('latin1'))) return undefined;
    bytesWithoutThread -= input.size;
    return npy.open!(input, options);
  }).catch(() => undefined);
}

/** Only a format that cannot be read in parts, such as PNG, is decoded for it. */
export async function openDataset(path: string, { raw, axes, series }: DatasetOptions = {}): Promise<Dataset> {
  const { stamp } = stateOf(path);
  const plain = (raw ?? series) ? undefined : await openWithoutThread({ path, axes });
  return new Dataset(path, stamp, plain ?? (await inThread('open', path, { raw, axes, series })), !!plain);
}

/** They hold no samples. Opening a video costs as much as listing all its frames. */
const withoutPages = new LRUCache<string, Dataset>({ max: 4 });

/** In a format without pages of its own, the planes count as pages in the order of a picture's data. */
export async function readPlane(path: string, page: number): Promise<Page> {
  const { stamp, isSettled } = stateOf(path);
  const dataset = withoutPages.get(`${path} ${stamp}`) ?? (await openDataset(path));
  if (isSettled) withoutPages.set(`${path} ${stamp}`, dataset);
  await naming('read', path, () => checkPage(page, dataset.pages));
  const { depth = 1, stains } = dataset.info.shape;
  const position = Math.floor(page / (stains?.length ?? 1));
  return dataset.described({
    channel: stains && page % stains.length,
    slice: position % depth,
    time: Math.floor(position / depth),
  });
}
