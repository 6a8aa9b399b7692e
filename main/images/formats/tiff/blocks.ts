/** Decodes strips and tiles into the picture, one at a time. */
import { decompress as unzstd } from 'fzstd';
import { copySamples, ORIGIN, stretches, stridedFrom } from '../../../../common/boxes.js';
import type { Samples, Picture, Rect, Span } from '../../../../common/picture.js';
import { fillFrom, inflateInto, unpackBits } from '../../compression.js';
import { blankPicture, checkShape } from '../../format.js';
import type { Input } from '../../input.js';
import { damaged, decompressing } from '../../refusal.js';
import { bytesOf, storedBytes, swapBytes, toSamples, unpackFields, viewAs } from '../../samples.js';
import type { Layout } from './layout.js';
import { decodeLzw } from './lzw.js';
import { undoPrediction } from './predictor.js';
import { UNCOMPRESSED } from './tags.js';

const PACKBITS = 32773;

const DECOMPRESSORS: Record<number, (source: Uint8Array, target: Uint8Array, limit: number) => void> = {
  5: decodeLzw,
  8: inflateInto,
  32946: inflateInto,
  [PACKBITS]: unpackBits,
  50000: (source, target) =>
    fillFrom(
      decompressing(() => unzstd(source)),
      target,
    ),
};

export const hasDecompressor = (compression: number): boolean =>
  compression === UNCOMPRESSED || compression in DECOMPRESSORS;

const REVERSED = Uint8Array.from({ length: 256 }, (_, byte) =>
  parseInt(byte.toString(2).padStart(8, '0').split('').reverse().join(''), 2),
);

function reverseBits(bytes: Uint8Array): void {
  for (let i = 0; i < bytes.length; i++) bytes[i] = REVERSED[bytes[i]!]!;
}

const rowSamples = ({ blockWidth, shape, planes }: Layout): number => (blockWidth * shape.channels) / planes;
const rowBytes = (layout: Layout): number => Math.ceil((rowSamples(layout) * layout.bits) / 8);

/** The first rows of a compressed block. */
function decompressRows(input: Input, layout: Layout, index: number, target: Buffer): void {
  const { compression, offsets, lengths, lowBitFirst } = layout;
  const source = input.read(offsets[index], lengths[index]);
  if (lowBitFirst) reverseBits(source);
  DECOMPRESSORS[compression]!(source, target, rowBytes(layout) * layout.blockHeight);
  // Writers leave the tag in place when they change to a compression that has no prediction.
  undoPrediction(target, compression === PACKBITS ? { ...layout, predictor: 1 } : layout);
}

/** Rows of an uncompressed block, from `start` bytes into it. `part` has as many columns as are read of each. */
function copyRows(input: Input, layout: Layout, index: number, start: number, part: Layout, target: Buffer): void {
  const { offsets, lengths } = layout;
  const [pitch, length] = [rowBytes(layout), rowBytes(part)];
  const end = start + (target.length / length - 1) * pitch + length;
  // A lone strip's length is often wrong or missing, and nothing else can lie where its samples do.
  const stated = offsets.length > 1 ? (lengths[index] ?? Infinity) : Infinity;
  if (stated < end) damaged(`a strip or tile has ${stated} of its ${end} bytes`);
  const step = length === pitch ? target.length : length;
  for (let at = 0; at < target.length; at += step) {
    input.readInto(target.subarray(at, at + step), offsets[index]! + start + (at / length) * pitch);
  }
  if (layout.lowBitFirst) reverseBits(target);
  undoPrediction(target, { ...part, predictor: 1 });
}

function samplesOf(bytes: Buffer, layout: Layout, rows: number): Samples {
  const { stored, bits, bigEndian } = layout;
  if (bits === storedBytes(stored) * 8) return toSamples(bytes, stored);
  // Whole bytes follow the file's byte order, and other sizes are packed high bit first.
  if (bits === 24 && !bigEndian) swapBytes(bytes, 3);
  const length = rowSamples(layout);
  const whole = Buffer.alloc(rows * length * storedBytes(stored));
  const values = viewAs(stored, whole) as Uint8Array | Uint16Array | Uint32Array;
  for (let y = 0; y < rows; y++) {
    unpackFields(bytes, y * rowBytes(layout), bits, values.subarray(y * length, (y + 1) * length));
  }
  return toSamples(whole, stored);
}

/** `within` is what is wanted of a block, in its own pixels, and `to` where that goes in the rectangle. */
export function* blocksOver(layout: Layout, rect: Rect, planes: Span = { first: 0, count: layout.planes }) {
  const { shape, blockWidth, blockHeight } = layout;
  const [columns, rows] = [Math.ceil(shape.width / blockWidth), Math.ceil(shape.height / blockHeight)];
  for (let plane = 0; plane < planes.count; plane++) {
    for (const [y, height] of stretches(rect.y, rect.height, blockHeight)) {
      for (const [x, width] of stretches(rect.x, rect.width, blockWidth)) {
        const index =
          ((planes.first + plane) * rows + Math.floor(y / blockHeight)) * columns + Math.floor(x / blockWidth);
        const within = { x: x % blockWidth, y: y % blockHeight, width, height };
        yield { index, plane, within, to: { x: x - rect.x, y: y - rect.y } };
      }
    }
  }
}

/** Reading this many bytes of a row that are not wanted costs less than a call for each row. */
const GAP_BYTES = 4096;

/** What has to be read of a block for that much of it. */
function neededFor(layout: Layout, within: Rect): Rect {
  const { compression, blockWidth, bits } = layout;
  if (compression !== UNCOMPRESSED) return { x: 0, y: 0, width: blockWidth, height: within.y + within.height };
  const isNarrow = bits % 8 === 0 && rowBytes({ ...layout, blockWidth: blockWidth - within.width }) > GAP_BYTES;
  return isNarrow ? within : { ...within, x: 0, width: blockWidth };
}

/** `planes` picks channels of a page that has blocks for each. */
export function decodeBlocks(input: Input, layout: Layout, rect: Rect, planes?: Span): Picture {
  const { shape, stored, bits, offsets, lengths, compression } = layout;
  const picture = blankPicture({ ...shape, ...rect, channels: planes?.count ?? shape.channels });
  const perPixel = shape.channels / layout.planes;
  const isAsStored = picture.channels === perPixel && stored === shape.type && bits === storedBytes(stored) * 8;
  let spare = Buffer.alloc(0);
  for (const { index, plane, within, to } of blocksOver(layout, rect, planes)) {
    // A sparse file leaves out the blocks that are all zero.
    if (offsets[index] === 0 && !lengths[index]) continue;
    const needed = neededFor(layout, within);
    checkShape({ ...shape, ...needed, channels: perPixel });
    const part = { ...layout, blockWidth: needed.width };
    const length = rowBytes(part) * needed.height;
    const isInPlace = isAsStored && needed.width === rect.width && within.width === rect.width && needed.y === within.y;
    if (!isInPlace && spare.length < length) spare = Buffer.alloc(length);
    const bytes = (isInPlace ? bytesOf(picture.data).subarray(to.y * rowBytes(part)) : spare).subarray(0, length);
    const start = needed.y * rowBytes(layout) + rowBytes({ ...layout, blockWidth: needed.x });
    if (compression === UNCOMPRESSED) copyRows(input, layout, index, start, part, bytes);
    else decompressRows(input, layout, index, bytes);
    if (isInPlace) continue;
    const steps = { ...ORIGIN, c: 1, x: perPixel, y: rowSamples(part) };
    const offset = (within.y - needed.y) * steps.y + (within.x - needed.x) * steps.x;
    const sizes = { x: within.width, y: within.height, c: perPixel, z: 1, t: 1 };
    const target = stridedFrom(picture, { ...to, c: plane });
    copySamples({ data: samplesOf(bytes, part, needed.height), offset, steps }, target, sizes);
  }
  return picture;
}
