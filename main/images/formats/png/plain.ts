/** The usual PNG, not interlaced, on zlib: several times as fast as libpng in WebAssembly, which is slow to start. */
import { crc32, inflateSync } from 'node:zlib';
import type { Shape } from '../../../../common/picture.js';
import { checkFilled } from '../../compression.js';
import { blankPicture, type Page } from '../../format.js';
import type { Input } from '../../input.js';
import { expandPalette } from '../../rearrange.js';
import { damaged, decompressing } from '../../refusal.js';
import { bytesOf, unpackFields } from '../../samples.js';
import { COLOUR_TYPES, Filter, PNG_SIGNATURE } from './layout.js';

/** The picture is in memory up to three times here, and once in libvips. */
const LARGEST_BYTES = 2 ** 28;
/** A colour key and an orientation. */
const CHANGES_SAMPLES = ['tRNS', 'eXIf'];
const INDEXED = 3;

function addLeft(from: Uint8Array, row: Uint8Array, step: number): void {
  for (let lane = 0; lane < step; lane++) {
    for (let i = lane, left = 0; i < row.length; i += step) row[i] = left = (left + from[i]!) & 0xff;
  }
}

function addAbove(from: Uint8Array, row: Uint8Array, above: Uint8Array): void {
  for (let i = 0; i < row.length; i++) row[i] = from[i]! + above[i]!;
}

function addAverage(from: Uint8Array, row: Uint8Array, above: Uint8Array, step: number): void {
  for (let lane = 0; lane < step; lane++) {
    for (let i = lane, left = 0; i < row.length; i += step) {
      row[i] = left = (from[i]! + ((left + above[i]!) >> 1)) & 0xff;
    }
  }
}

const distance = (value: number): number => (value ^ (value >> 31)) - (value >> 31);

/** Masks choose the nearest neighbour, since noise makes branches unpredictable. */
function addPaeth(from: Uint8Array, row: Uint8Array, above: Uint8Array, step: number): void {
  for (let lane = 0; lane < step; lane++) {
    for (let i = lane, left = 0, corner = 0; i < row.length; i += step) {
      const up = above[i]!;
      const offLeft = distance(up - corner);
      const offUp = distance(left - corner);
      const upWins = (offUp - offLeft) >> 31;
      const nearer = left ^ ((left ^ up) & upWins);
      const cornerWins = (distance(left + up - 2 * corner) - (offLeft ^ ((offLeft ^ offUp) & upWins))) >> 31;
      row[i] = left = (from[i]! + (nearer ^ ((nearer ^ corner) & cornerWins))) & 0xff;
      corner = up;
    }
  }
}

function unfilter(filtered: Uint8Array, target: Uint8Array, pitch: number, step: number): void {
  let above: Uint8Array = new Uint8Array(pitch);
  for (let at = 0, to = 0; to < target.length;) {
    const filter = filtered[at++];
    const from = filtered.subarray(at, (at += pitch));
    const row = target.subarray(to, (to += pitch));
    if (filter === Filter.none) row.set(from);
    else if (filter === Filter.left) addLeft(from, row, step);
    else if (filter === Filter.above) addAbove(from, row, above);
    else if (filter === Filter.average) addAverage(from, row, above, step);
    else if (filter === Filter.paeth) addPaeth(from, row, above, step);
    else damaged(`a row has filter ${filter}`);
    above = row;
  }
}

/** Moves the compressed data together at the start of `file`. */
function readChunks(file: Buffer): { data: Buffer; palette?: Buffer } | undefined {
  let joined = 0;
  let palette: Buffer | undefined;
  for (let at = PNG_SIGNATURE.length; at + 12 <= file.length;) {
    const end = at + 8 + file.readUInt32BE(at);
    const name = file.toString('latin1', at + 4, at + 8);
    if (name === 'IEND') return { data: file.subarray(0, joined), palette };
    if (end + 4 > file.length || CHANGES_SAMPLES.includes(name)) return undefined;
    if (['IHDR', 'PLTE', 'IDAT'].includes(name) && crc32(file.subarray(at + 4, end)) !== file.readUInt32BE(end)) {
      damaged(`the checksum of its ${name} chunk is wrong`);
    }
    // An index past the palette's end is black, as in libpng.
    if (name === 'PLTE') palette = Buffer.concat([file.subarray(at + 8, end)], 3 * 256);
    if (name === 'IDAT') joined += file.copy(file, joined, at + 8, end);
    at = end + 4;
  }
  return undefined;
}

/** Gives each sample of 1, 2 or 4 bits a byte, times `scale`. */
function unpackRows(rows: Uint8Array, bits: number, scale: number, { width, height }: Shape, bytes: Uint8Array): void {
  const pitch = rows.length / height;
  for (let y = 0; y < height; y++) unpackFields(rows, y * pitch, bits, bytes.subarray(y * width, (y + 1) * width));
  for (let i = 0; i < bytes.length; i++) bytes[i]! *= scale;
}

/** Gives nothing for any other kind of PNG. */
export function readPlain(input: Input, width: number, height: number): Page | undefined {
  const [bits = 0, colour = 0, ...methods] = input.read(24, 5);
  const isIndexed = colour === INDEXED;
  const channels = isIndexed ? 1 : COLOUR_TYPES.indexOf(colour) + 1;
  const depths = isIndexed ? [1, 2, 4, 8] : channels === 1 ? [1, 2, 4, 8, 16] : [8, 16];
  if (!channels || !depths.includes(bits) || methods.some(Boolean)) return undefined;
  const pitch = Math.ceil((width * channels * bits) / 8);
  const chunks = Math.max(pitch * height, input.size) <= LARGEST_BYTES && readChunks(input.read());
  if (!chunks) return undefined;
  // One chunk saves joining many. Some writers put a little more in than the picture needs.
  const room = (pitch + 1) * (height + 1) + 1024;
  const filtered = decompressing(() => inflateSync(chunks.data, { chunkSize: room, maxOutputLength: room }));
  const picture = blankPicture({ width, height, channels, type: bits === 16 ? 'u16' : 'u8' });
  const bytes = new Uint8Array(picture.data.buffer);
  const rows = bits < 8 ? new Uint8Array(pitch * height) : bytes;
  checkFilled(filtered.length - height, rows);
  unfilter(
    new Uint8Array(filtered.buffer, filtered.byteOffset, filtered.length),
    rows,
    pitch,
    Math.ceil(pitch / width),
  );
  if (bits < 8) unpackRows(rows, bits, isIndexed ? 1 : 0xff / (2 ** bits - 1), picture, bytes);
  if (bits === 16) bytesOf(bytes).swap16();
  const coloured = isIndexed ? expandPalette(picture, chunks.palette ?? damaged('it has no palette'), 3) : picture;
  return { ...coloured, pages: 1 };
}
