/** Writes a picture box by box, in any order. The file appears, whole, when it is finished. */
import { AXES, ORIGIN, paste, sizesOf, type PerAxis } from '../../common/boxes.js';
import { FILE_FORMATS, type WritableFormat } from '../../common/file-formats.js';
import { note, type Finding } from '../../common/findings/finding.js';
import { sampleCountOf, shapeOf, type Picture, type Rescale, type Shape } from '../../common/picture.js';
import { Draft } from './draft.js';
import type { EncodedFormat, WriteOptions } from './encode.js';
import { blankPicture, checkShape } from './format.js';
import { placeNifti } from './formats/nifti/write.js';
import { placeNpy } from './formats/npy.js';
import { placeTiff } from './formats/tiff/write.js';
import { placeZarr } from './formats/zarr/write.js';
import { piecesOf, type Placement, type PlacementOptions } from './placement.js';
import { inThread } from './pool.js';
import { refuse, writing } from './refusal.js';
import { replaceFile } from './replace-file.js';
import { checkHolds } from './writable.js';

export interface WriterOptions extends WriteOptions {
  /** What the values stand for. A format that cannot say so gives a note. */
  rescale?: Rescale;
}

type PlacedFormat = Exclude<WritableFormat<'picture'>, EncodedFormat>;

const PLACERS: Record<PlacedFormat, (shape: Shape, options: PlacementOptions) => Placement> = {
  tiff: placeTiff,
  npy: placeNpy,
  nifti: placeNifti,
  zarr: placeZarr,
};

const isPlaced = (format: WritableFormat<'picture'>): format is PlacedFormat => format in PLACERS;

interface Sink {
  write(picture: Picture, at: PerAxis): void | Promise<void>;
  finish(): Promise<Finding[]>;
  discard?(): Promise<void>;
}

function rescaleNotes(path: string, rescale: Rescale | undefined, { scale = 1, offset = 0 } = {}): Finding[] {
  if (!rescale) return [];
  const slope = rescale.slope / scale;
  const intercept = rescale.intercept - offset * slope;
  if (slope === 1 && intercept === 0) return [];
  const message = `${path} has stored values: ${rescale.unit || 'rescaled'} = value × ${slope} + ${intercept}.`;
  return [note('values-not-rescaled', { message })];
}

export const ofFile = (path: string, findings: Finding[] = []): Finding[] =>
  findings.map((finding) => ({ ...finding, message: `${path}: ${finding.message}` }));

/** These formats hold one plane, which is encoded at once. */
function gathering(path: string, format: EncodedFormat, shape: Shape, { rescale, ...options }: WriterOptions): Sink {
  checkShape(shape);
  let whole: Picture | undefined;
  return {
    write(picture, at) {
      if (picture.data.length === sampleCountOf(shape)) whole = { ...shape, data: picture.data };
      else paste((whole ??= blankPicture(shape)), picture, at);
    },
    async finish() {
      const { chunks, findings } = await inThread('encodePicture', path, format, whole!, options);
      await replaceFile(path, chunks);
      const scaling = FILE_FORMATS[format].integers && options.scaling;
      return [...ofFile(path, findings), ...rescaleNotes(path, rescale, scaling)];
    },
  };
}

async function placing(path: string, format: PlacedFormat, shape: Shape, { rescale }: WriterOptions): Promise<Sink> {
  const place = (inTiles: boolean) => PLACERS[format](shape, { path, inTiles, rescale });
  let placement = place(false);
  let isFirst = true;
  const draft = await Draft.start(path, placement.isFolder);
  return {
    async write(picture, at) {
      if (isFirst && picture.width * picture.height < shape.width * shape.height) placement = place(true);
      isFirst = false;
      for (const { bytes, offset, name } of piecesOf(placement, picture, at)) await draft.write(bytes, offset, name);
    },
    async finish() {
      for (const { bytes, offset, name } of placement.frame()) {
        await (bytes.length ? draft.write(bytes, offset, name) : draft.extend(offset, name));
      }
      await (placement.isGzipped ? draft.commitGzipped() : draft.commit());
      return [...ofFile(path, placement.findings), ...rescaleNotes(path, placement.holdsRescale ? undefined : rescale)];
    },
    discard: () => draft.discard(),
  };
}

/** Calls take effect in order. After one has failed, so do all later ones, and nothing is left on disk. */
export class Writer {
  private queue: Promise<unknown> = Promise.resolve();
  private written = 0;

  constructor(
    private readonly path: string,
    private readonly shape: Shape,
    private readonly sink: Sink,
  ) {}

  /**
   * Boxes must not overlap, and colour comes with all its channels. A TIFF is tiled if its first box is less than a
   * plane; boxes at multiples of 512 then cost least. The samples must stay as they are until the promise settles, and
   * a whole picture's until `finish` does.
   */
  write(picture: Picture, at: Partial<PerAxis> = {}): Promise<void> {
    return this.next(async () => {
      const [start, sizes, whole] = [{ ...ORIGIN, ...at }, sizesOf(picture), sizesOf(this.shape)];
      const isInside = AXES.every((axis) => start[axis] + sizes[axis] <= whole[axis]);
      if (!isInside || picture.type !== this.shape.type || (!this.shape.stains && sizes.c !== whole.c)) {
        refuse('format-unwritable', 'the parts of the picture differ in their size, channels or type');
      }
      await this.sink.write(picture, start);
      this.written += sampleCountOf(picture);
    });
  }

  /** The findings tell of scaling and clipping. */
  finish(): Promise<Finding[]> {
    return this.next(() => {
      const total = sampleCountOf(this.shape);
      if (this.written !== total) refuse('format-unwritable', `${this.written} of its ${total} samples were made`);
      return this.sink.finish();
    });
  }

  /** Leaves whatever was at the path. After `finish` it does nothing, so it can stand in a `finally`. */
  async abort(): Promise<void> {
    await this.queue.catch(() => undefined);
    await this.sink.discard?.();
  }

  private next<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(() =>
      writing(this.path, work).catch(async (thrown: unknown) => {
        await this.sink.discard?.();
        throw thrown;
      }),
    );
    this.queue = done;
    return done;
  }
}

/** Fails at once if the format cannot hold the shape. `type` in the options is only for a format without axes. */
export function createWriter(path: string, whole: Shape, options: WriterOptions = {}): Promise<Writer> {
  return writing(path, async () => {
    const shape = shapeOf(whole);
    const format = checkHolds(path, shape);
    if (!sampleCountOf(shape)) refuse('format-unwritable', 'the picture has no samples');
    const sink = isPlaced(format)
      ? await placing(path, format, shape, options)
      : gathering(path, format, shape, options);
    return new Writer(path, shape, sink);
  });
}
