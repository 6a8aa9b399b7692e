/** PNG, compressed for speed: each row less the one above, with runs as the only matches. */
import { constants, crc32, deflateSync } from 'node:zlib';
import type { Picture } from '../../../../common/picture.js';
import { bytesOf } from '../../samples.js';
import { COLOUR_TYPES, Filter, PNG_SIGNATURE } from './layout.js';

/** Readers limit the size of a chunk. */
const CHUNK_BYTES = 2 ** 22;
/** A prime, so that it does not keep to one column. */
const SAMPLING_STEP = 1009;
const HIGH_BITS = 0x80808080 | 0;

const integer = (value: number): Buffer => bytesOf(Uint32Array.of(value)).swap32();

function chunk(name: string, data: Uint8Array): Uint8Array[] {
  return [integer(data.length), Buffer.from(name), data, integer(crc32(data, crc32(name)))];
}

/** Four bytes at a time, with no borrow between them. */
function subtractAbove(bytes: Buffer, from: number, pitch: number, filtered: Buffer, to: number): void {
  const source = new DataView(bytes.buffer, bytes.byteOffset + from - pitch, 2 * pitch);
  const target = new DataView(filtered.buffer, filtered.byteOffset + to, pitch);
  let i = 0;
  for (; i + 4 <= pitch; i += 4) {
    const above = source.getInt32(i, true);
    const own = source.getInt32(pitch + i, true);
    target.setInt32(i, ((own | HIGH_BITS) - (above & ~HIGH_BITS)) ^ ((own ^ ~above) & HIGH_BITS), true);
  }
  for (; i < pitch; i++) filtered[to + i] = bytes[from + i]! - bytes[from + i - pitch]!;
}

/** Noise has no runs, and not looking for them saves a quarter of the time. */
function strategyFor(filtered: Buffer): number {
  let [places, runs] = [0, 0];
  for (let at = 0; at + 5 <= filtered.length; at += SAMPLING_STEP, places++) {
    if (filtered.readInt32LE(at) === filtered.readInt32LE(at + 1)) runs++;
  }
  return runs > places / 100 ? constants.Z_RLE : constants.Z_HUFFMAN_ONLY;
}

/** Takes u8 or u16 samples. */
export function pictureAsPng({ width, height, channels, data }: Picture): Uint8Array[] {
  const bytes = bytesOf(data);
  const pitch = bytes.length / height;
  const filtered = Buffer.allocUnsafe(bytes.length + height);
  for (let y = 0, to = 0; y < height; y++, to += pitch) {
    filtered[to++] = y ? Filter.above : Filter.none;
    if (y) subtractAbove(bytes, y * pitch, pitch, filtered, to);
    else bytes.copy(filtered, to, 0, pitch);
    if (data.BYTES_PER_ELEMENT === 2) filtered.subarray(to, to + pitch).swap16();
  }
  const packed = deflateSync(filtered, {
    level: 1,
    memLevel: 9,
    strategy: strategyFor(filtered),
    chunkSize: CHUNK_BYTES,
  });
  const kind = Buffer.of(8 * data.BYTES_PER_ELEMENT, COLOUR_TYPES[channels - 1]!, 0, 0, 0);
  const pieces = [
    Buffer.from(PNG_SIGNATURE, 'latin1'),
    ...chunk('IHDR', Buffer.concat([integer(width), integer(height), kind])),
  ];
  for (let at = 0; at < packed.length; at += CHUNK_BYTES)
    pieces.push(...chunk('IDAT', packed.subarray(at, at + CHUNK_BYTES)));
  return [Buffer.concat([...pieces, ...chunk('IEND', Buffer.of())])];
}
