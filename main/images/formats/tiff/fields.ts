/** The directories of the little-endian TIFF and BigTIFF files that we write. */
import { SAMPLE_ARRAYS, type Shape } from '../../../../common/picture.js';
import { bytesOf } from '../../samples.js';
import { ExtraSample, Photometric, SAMPLE_FORMATS, Tag, UNCOMPRESSED, type TagName } from './tags.js';

/** Text, a fraction, or integers. */
export type Fields = Partial<
  Record<TagName, string | number | Uint8Array | Uint16Array | Uint32Array | BigUint64Array>
>;

const ASCII = 2;
const RATIONAL = 5;
const FIELD_TYPE_BY_SIZE: Record<number, number> = { 1: 1, 2: 3, 4: 4, 8: 16 };
const MAX_TERM = 2 ** 32 - 1;

/** The nearest that two 32-bit integers give, by continued fractions. */
function fractionOf(value: number): Uint32Array {
  let [above, below, earlierAbove, earlierBelow] = [1, 0, 0, 1];
  for (let rest = value; above / below !== value && rest < Infinity; rest = 1 / (rest % 1)) {
    const next = [Math.floor(rest) * above + earlierAbove, Math.floor(rest) * below + earlierBelow] as const;
    if (Math.max(...next) > MAX_TERM) break;
    [earlierAbove, earlierBelow, above, below] = [above, below, ...next];
  }
  return Uint32Array.of(above, below);
}

function encodeField(value: NonNullable<Fields[TagName]>): [type: number, count: number, bytes: Buffer] {
  if (typeof value === 'string') return [ASCII, value.length + 1, Buffer.from(`${value}\0`, 'latin1')];
  if (typeof value === 'number') return [RATIONAL, 1, bytesOf(fractionOf(value))];
  return [FIELD_TYPE_BY_SIZE[value.BYTES_PER_ELEMENT]!, value.length, bytesOf(value)];
}

export const wordOf = (value: number, isBig: boolean): Buffer =>
  bytesOf(isBig ? BigUint64Array.of(BigInt(value)) : Uint32Array.of(value));

export const headerOf = (first: number, isBig: boolean): Buffer =>
  Buffer.concat([Buffer.from(isBig ? 'II+\0\x08\0\0\0' : 'II*\0', 'latin1'), wordOf(first, isBig)]);

/** The entries, then the values that are too long to stand in theirs. `link` is where the next one's offset goes. */
export function directoryAt(start: number, fields: Fields, isBig: boolean): { bytes: Buffer; link: number } {
  const [countBytes, wordBytes] = isBig ? [8, 8] : [2, 4];
  const given = (Object.keys(fields) as TagName[]).sort((a, b) => Tag[a] - Tag[b]);
  const encoded = given.flatMap((name) => (fields[name] ? [[name, ...encodeField(fields[name])] as const] : []));
  const link = countBytes + encoded.length * (4 + 2 * wordBytes);
  const entries = Buffer.alloc(link + wordBytes);
  const chunks: Uint8Array[] = [entries];
  let [at, end] = [countBytes, start + entries.length];
  entries.writeUInt16LE(encoded.length);
  for (const [name, type, count, bytes] of encoded) {
    const isInline = bytes.length <= wordBytes;
    at = entries.writeUInt16LE(type, entries.writeUInt16LE(Tag[name], at));
    entries.set(wordOf(count, isBig), at);
    entries.set(isInline ? bytes : wordOf(end, isBig), at + wordBytes);
    at += 2 * wordBytes;
    if (isInline) continue;
    chunks.push(bytes, new Uint8Array(bytes.length % 2));
    end += bytes.length + (bytes.length % 2);
  }
  return { bytes: Buffer.concat(chunks), link };
}

/** What a page's pixels are. */
export function sampleFields({ width, height, channels, stains, type }: Shape): Fields {
  const samples = stains ? 1 : channels;
  const isColour = samples === 3 || samples === 4;
  const extras = new Uint16Array(samples - (isColour ? 3 : 1));
  return {
    ImageWidth: Uint32Array.of(width),
    ImageLength: Uint32Array.of(height),
    BitsPerSample: new Uint16Array(samples).fill(SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT * 8),
    Compression: Uint16Array.of(UNCOMPRESSED),
    Photometric: Uint16Array.of(isColour ? Photometric.rgb : Photometric.minIsBlack),
    SamplesPerPixel: Uint16Array.of(samples),
    PlanarConfiguration: Uint16Array.of(1),
    ExtraSamples: extras.length ? extras.fill(samples <= 4 ? ExtraSample.alpha : ExtraSample.unspecified) : undefined,
    SampleFormat: new Uint16Array(samples).fill(SAMPLE_FORMATS[type.charAt(0)]!),
  };
}
