/** Decodes strips and tiles into the picture, one at a time. */
import { decompress as unzstd } from 'fzstd';
import type { Picture, Samples } from '../../../../common/picture.js';
import { fillFrom, inflateInto, unpackBits } from '../../compression.js';
import { blankPicture } from '../../format.js';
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

function readBlock(input: Input, layout: Layout, index: number, target: Buffer): void {
  const { compression, offsets, lengths, lowBitFirst } = layout;
  const decompress = DECOMPRESSORS[compression];
  if (decompress) {
    const source = input.read(offsets[index], lengths[index]);
    if (lowBitFirst) reverseBits(source);
    decompress(source, target, rowBytes(layout) * layout.blockHeight);
  } else {
    // A lone strip's length is often wrong or missing, and nothing else can lie where its samples do.
    const length = offsets.length > 1 ? (lengths[index] ?? Infinity) : Infinity;
    if (length < target.length) damaged(`a strip or tile has ${length} of its ${target.length} bytes`);
    input.readInto(target, offsets[index]!);
    if (lowBitFirst) reverseBits(target);
  }
  // Writers leave the tag in place when they change to a compression that has no prediction.
  undoPrediction(target, decompress && compression !== PACKBITS ? layout : { ...layout, predictor: 1 });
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

interface Place {
  left: number;
  top: number;
  rows: number;
  plane: number;
}

function paste(samples: Samples, layout: Layout, { left, top, rows, plane }: Place, picture: Picture): void {
  const { width, channels, data } = picture;
  const columns = Math.min(layout.blockWidth, width - left);
  for (let y = 0; y < rows; y++) {
    const from = y * rowSamples(layout);
    const to = ((top + y) * width + left) * channels + plane;
    if (layout.planes === 1) data.set(samples.subarray(from, from + columns * channels), to);
    else for (let x = 0; x < columns; x++) data[to + x * channels] = samples[from + x]!;
  }
}

function* places({ shape, planes, blockWidth, blockHeight }: Layout): Generator<Place> {
  for (let plane = 0; plane < planes; plane++) {
    for (let top = 0; top < shape.height; top += blockHeight) {
      const rows = Math.min(blockHeight, shape.height - top);
      for (let left = 0; left < shape.width; left += blockWidth) yield { left, top, rows, plane };
    }
  }
}

export function decodeBlocks(input: Input, layout: Layout): Picture {
  const { shape, stored, bits, planes, blockWidth, blockHeight, offsets, lengths } = layout;
  const picture = blankPicture(shape);
  const pitch = rowBytes(layout);
  const inPlace =
    planes === 1 && blockWidth === shape.width && stored === shape.type && bits === storedBytes(stored) * 8;
  const memory = inPlace ? bytesOf(picture.data) : Buffer.alloc(pitch * Math.min(blockHeight, shape.height));
  let index = -1;
  for (const place of places(layout)) {
    index++;
    // A sparse file leaves out the blocks that are all zero.
    if (offsets[index] === 0 && !lengths[index]) continue;
    const start = inPlace ? place.top * pitch : 0;
    const bytes = memory.subarray(start, start + place.rows * pitch);
    readBlock(input, layout, index, bytes);
    if (!inPlace) paste(samplesOf(bytes, layout, place.rows), layout, place, picture);
  }
  return picture;
}
