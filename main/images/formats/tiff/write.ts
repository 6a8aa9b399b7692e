/** An uncompressed TIFF is a header before the samples, so it needs no copy of them, as libvips's 2 GiB heap would. */
import type { Picture } from '../../../../common/picture.js';
import { refuse } from '../../refusal.js';
import { bytesOf } from '../../samples.js';
import { ExtraSample, Photometric, SAMPLE_FORMATS, Tag, UNCOMPRESSED, type TagName } from './tags.js';

type Field = [TagName, Uint16Array | Uint32Array];

const STRIP_BYTES = 2 ** 20;
export const TIFF_MAGIC = 'II*\0';
export const HEADER_BYTES = 8;
const ENTRY_BYTES = 12;
const FIELD_TYPE_BY_SIZE: Record<number, number> = { 2: 3, 4: 4 };

/** In the order of their tags. */
function fieldsOf({ width, height, channels, type, data }: Picture, start: number): Field[] {
  const pitch = data.byteLength / height;
  const rows = Math.min(Math.ceil(STRIP_BYTES / pitch), height);
  const offsets = Uint32Array.from({ length: Math.ceil(height / rows) }, (_, i) => start + i * rows * pitch);
  const isColour = channels === 3 || channels === 4;
  const extras = new Uint16Array(channels - (isColour ? 3 : 1));
  extras.fill(channels <= 4 ? ExtraSample.alpha : ExtraSample.unspecified);
  const fields: Field[] = [
    ['ImageWidth', Uint32Array.of(width)],
    ['ImageLength', Uint32Array.of(height)],
    ['BitsPerSample', new Uint16Array(channels).fill(data.BYTES_PER_ELEMENT * 8)],
    ['Compression', Uint16Array.of(UNCOMPRESSED)],
    ['Photometric', Uint16Array.of(isColour ? Photometric.rgb : Photometric.minIsBlack)],
    ['StripOffsets', offsets],
    ['SamplesPerPixel', Uint16Array.of(channels)],
    ['RowsPerStrip', Uint32Array.of(rows)],
    ['StripByteCounts', offsets.map((_, i) => Math.min(rows, height - i * rows) * pitch)],
    ['PlanarConfiguration', Uint16Array.of(1)],
    ['ExtraSamples', extras],
    ['SampleFormat', new Uint16Array(channels).fill(SAMPLE_FORMATS[type.charAt(0)]!)],
  ];
  return fields.filter(([, values]) => values.length > 0);
}

/** The entries, then the values that are too long to stand in theirs. */
function directoryAt(start: number, fields: Field[]): Uint8Array[] {
  const entries = Buffer.alloc(2 + fields.length * ENTRY_BYTES + 4);
  const chunks: Uint8Array[] = [entries];
  let end = start + entries.length;
  let at = entries.writeUInt16LE(fields.length);
  for (const [name, values] of fields) {
    at = entries.writeUInt16LE(Tag[name], at);
    at = entries.writeUInt16LE(FIELD_TYPE_BY_SIZE[values.BYTES_PER_ELEMENT]!, at);
    at = entries.writeUInt32LE(values.length, at);
    if (values.byteLength <= 4) {
      entries.set(bytesOf(values), at);
    } else {
      entries.writeUInt32LE(end, at);
      chunks.push(bytesOf(values));
      end += values.byteLength;
    }
    at += 4;
  }
  return chunks;
}

/** One page's samples and directory, to lie from `start` on. `link` is where the next directory's place goes. */
export function pageAt(start: number, picture: Picture): { chunks: Uint8Array[]; directory: number; link: number } {
  const samples = bytesOf(picture.data);
  if (start + samples.length > 2 ** 32 - STRIP_BYTES || picture.channels > 0xffff) {
    refuse('format-unwritable', 'a TIFF holds less than 4 GiB, in up to 65535 channels');
  }
  const padding = new Uint8Array(samples.length % 2);
  const directory = start + samples.length + padding.length;
  const fields = fieldsOf(picture, start);
  const link = directory + 2 + fields.length * ENTRY_BYTES;
  return { chunks: [samples, padding, ...directoryAt(directory, fields)], directory, link };
}

export function pictureAsTiff(picture: Picture): Uint8Array[] {
  const { chunks, directory } = pageAt(HEADER_BYTES, picture);
  return [Buffer.from(TIFF_MAGIC), bytesOf(Uint32Array.of(directory)), ...chunks];
}
