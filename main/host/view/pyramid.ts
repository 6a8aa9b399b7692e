/** Reads what is in view of a slide: from the coarsest level that is fine enough, in blocks that are kept for the next pan. */
import pLimit from 'p-limit';
import type { Picture } from '../../../common/picture.js';
import type { FileInfo, PictureInfo, PictureRef } from '../../../common/references.js';
import { isSlide } from '../../../common/view/slide.js';
import { clamp, spread, type Reduction, type Size } from '../../../common/view/viewport.js';
import type { FileRef, StoredPicture } from '../store.js';
import { bitsOf, requireInside } from './raster.js';
import type { Reading } from './reading.js';
import { blankLike, stacked } from './sections.js';

export interface Slide {
  ref: FileRef;
  info: PictureInfo;
  file: FileInfo;
}

const BLOCK_SIDE = 512;
/** A level may be enlarged this much, which spares reading four times the pixels. */
const MOST_ENLARGEMENT = 1.25;
/** Where the nearest level is still this much too fine, its blocks are kept thinned out. */
const LEAST_THINNING = 4;
const READS_AT_ONCE = 4;

export async function slideAt({ store }: Reading, ref: PictureRef): Promise<Slide | undefined> {
  if (ref.kind !== 'file' || ref.page !== undefined || ref.part?.rect) return undefined;
  const info = await store.open(ref);
  return info.file && isSlide(info) ? { ref, info, file: info.file } : undefined;
}

/** Whole tiles or strips of the file. */
function blockSizeOf({ tile = { width: 1, height: 1 } }: FileInfo): Size {
  const width = tile.width * Math.ceil(BLOCK_SIDE / tile.width);
  return { width, height: tile.height * Math.ceil(BLOCK_SIDE ** 2 / width / tile.height) };
}

/** Copies the pixels at these columns and rows to `to`, from (x, y) on. */
function pick(from: Picture, columns: Int32Array, rows: Int32Array, to: Picture, x = 0, y = 0): void {
  const [source, target, { channels }] = [bitsOf(from.data), bitsOf(to.data), to];
  for (let row = 0; row < rows.length; row++) {
    const start = rows[row]! * from.width;
    let write = ((y + row) * to.width + x) * channels;
    for (let column = 0; column < columns.length; column++) {
      const read = (start + columns[column]!) * channels;
      for (let channel = 0; channel < channels; channel++) target[write++] = source[read + channel]!;
    }
  }
}

function thinned(picture: Picture, step: number): Picture {
  if (step === 1) return picture;
  const every = (length: number) => Int32Array.from({ length: Math.ceil(length / step) }, (_, i) => i * step);
  const [columns, rows] = [every(picture.width), every(picture.height)];
  const thin = blankLike(picture, columns.length, rows.length);
  pick(picture, columns, rows, thin);
  return thin;
}

/** Splits rising positions by the blocks that hold them. `first` is the index of a block's first position. */
function byBlock(positions: Int32Array, side: number, step: number) {
  const groups: { start: number; first: number; within: Int32Array }[] = [];
  for (let first = 0, end = 0; first < positions.length; first = end) {
    const start = positions[first]! - (positions[first]! % side);
    while (positions[end]! < start + side) end++;
    groups.push({ start, first, within: positions.slice(first, end).map((at) => (at - start) / step) });
  }
  return groups;
}

/**
 * A rectangle of the finest level at the wanted size, by nearest pixel. With `isFine` it comes up to twice as large,
 * where the level has the pixels for that.
 */
export async function gather(
  reading: Reading,
  slide: Slide,
  wanted: Reduction,
  isFine = false,
): Promise<StoredPicture> {
  const { ref, info, file } = slide;
  const { rect } = wanted;
  requireInside(rect, info);
  const reduction = Math.min(rect.width / wanted.width, rect.height / wanted.height);
  const level = file.levels.findLastIndex(({ width }, i) => !i || info.width / width <= reduction * MOST_ENLARGEMENT);
  const shape = file.levels[reduction === 1 ? 0 : level]!;
  const excess = (reduction * shape.width) / info.width;
  const step = excess < LEAST_THINNING ? 1 : 2 ** Math.floor(Math.log2(excess));
  const block = blockSizeOf(file);
  const along = (start: number, side: keyof Size) => {
    const [scale, count] = [shape[side] / info[side], wanted[side]];
    const taken = isFine ? clamp(Math.round((rect[side] * scale) / step), count, 2 * count) : count;
    const positions = spread(start, rect[side], taken).map((at) => (at + 0.5) * scale);
    return { count: taken, groups: byBlock(positions, block[side], step) };
  };
  const [across, down] = [along(rect.x, 'width'), along(rect.y, 'height')];
  const { slice: finest } = ref.part ?? {};
  const slice =
    typeof finest === 'number' ? Math.floor((finest * (shape.depth ?? 1)) / (file.shape.depth ?? 1)) : finest;
  const picture = blankLike(info, across.count, down.count);

  const blocks = down.groups.flatMap((rows) => across.groups.map((columns) => ({ rows, columns })));
  await pLimit(READS_AT_ONCE).map(blocks, async ({ rows, columns }) => {
    reading.endIfWithdrawn();
    const [x, y] = [columns.start, rows.start];
    const size = { width: Math.min(block.width, shape.width - x), height: Math.min(block.height, shape.height - y) };
    const part = { ...ref.part, slice, level: file.levels.indexOf(shape), rect: { x, y, ...size } };
    const kept = await reading.store.viewOf({ ...ref, part }, `every ${step}`, async (dataset) =>
      thinned(stacked(await dataset.read(part)), step),
    );
    pick(kept.picture, columns.within, rows.within, picture, columns.first, rows.first);
  });
  return { kind: 'picture', picture, pages: info.pages, rescale: info.rescale };
}
