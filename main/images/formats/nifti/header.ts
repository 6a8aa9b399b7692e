/** The fields of NIfTI-1 and NIfTI-2 headers that describe the samples, for reading and writing alike. */
import { storedBytes, swapBytes, viewAs, type StoredType } from '../../samples.js';

/** How many values each has, and their offset and type in each version. */
const FIELDS = {
  dim: { count: 8, 1: [40, 'i16'], 2: [16, 'i64'] },
  datatype: { count: 1, 1: [70, 'i16'], 2: [12, 'i16'] },
  bitpix: { count: 1, 1: [72, 'i16'], 2: [14, 'i16'] },
  pixdim: { count: 8, 1: [76, 'f32'], 2: [104, 'f64'] },
  voxOffset: { count: 1, 1: [108, 'f32'], 2: [168, 'i64'] },
  slope: { count: 1, 1: [112, 'f32'], 2: [176, 'f64'] },
  intercept: { count: 1, 1: [116, 'f32'], 2: [184, 'f64'] },
  units: { count: 1, 1: [123, 'u8'], 2: [500, 'i32'] },
  forms: { count: 2, 1: [252, 'i16'], 2: [344, 'i32'] },
  quaternion: { count: 6, 1: [256, 'f32'], 2: [352, 'f64'] },
  affine: { count: 12, 1: [280, 'f32'], 2: [400, 'f64'] },
} as const;

export type Header = Record<keyof typeof FIELDS, number[]>;

export interface Version {
  number: 1 | 2;
  /** A header opens with its own size. */
  size: number;
  magic: [offset: number, text: string];
}

export const NIFTI_1: Version = { number: 1, size: 348, magic: [344, 'n+1\0'] };
export const NIFTI_2: Version = { number: 2, size: 540, magic: [4, 'n+2\0\r\n\x1a\n'] };

/** By code: a sample's type, and how many a voxel has. */
export const DATA_TYPES: Record<number, [StoredType, number]> = {
  2: ['u8', 1],
  4: ['i16', 1],
  8: ['i32', 1],
  16: ['f32', 1],
  64: ['f64', 1],
  128: ['u8', 3],
  256: ['i8', 1],
  512: ['u16', 1],
  768: ['u32', 1],
  1024: ['i64', 1],
  1280: ['u64', 1],
  2304: ['u8', 4],
};

/** By the low three bits of `units`, and by the next three. */
export const LENGTH_UNITS = ['', 'm', 'mm', 'µm'];
export const TIME_UNITS = ['', 's', 'ms', 'µs'];

/** Four bytes after the header say whether extensions follow. */
export const EXTENDER_BYTES = 4;

export function versionOf(head: Buffer): { version: Version; bigEndian: boolean } | undefined {
  if (head.length < 4) return undefined;
  const version = [NIFTI_1, NIFTI_2].find(({ size }) => [head.readInt32LE(), head.readInt32BE()].includes(size));
  return version && { version, bigEndian: head.readInt32BE() === version.size };
}

const names = Object.keys(FIELDS) as (keyof Header)[];

export function decodeHeader(bytes: Buffer, { number }: Version, bigEndian: boolean): Header {
  const valuesOf = (name: keyof Header) => {
    const [offset, type] = FIELDS[name][number];
    const field = Buffer.alloc(FIELDS[name].count * storedBytes(type), bytes.subarray(offset));
    if (bigEndian) swapBytes(field, storedBytes(type));
    return Array.from<number | bigint, number>(viewAs(type, field), Number);
  };
  return Object.fromEntries(names.map((name) => [name, valuesOf(name)])) as Header;
}

export function encodeHeader(header: Header, { number, size, magic }: Version): Buffer {
  const bytes = Buffer.alloc(size + EXTENDER_BYTES);
  bytes.writeInt32LE(size);
  bytes.write(magic[1], magic[0], 'latin1');
  for (const name of names) {
    const [offset, type] = FIELDS[name][number];
    const field = viewAs(type, bytes.subarray(offset, offset + FIELDS[name].count * storedBytes(type)));
    header[name].forEach((value, i) => (field[i] = type === 'i64' ? BigInt(value) : value));
  }
  return bytes;
}

/** A header may state the orientation as a matrix, which counts first, and as a rotation with an offset. */
export function affineOf({ forms, affine, quaternion, pixdim }: Header): number[] | undefined {
  const [[hasRotation = 0, hasMatrix = 0], [b = 0, c = 0, d = 0, ...offset]] = [forms, quaternion];
  if (hasMatrix > 0) return affine;
  if (hasRotation <= 0) return undefined;
  const a = Math.sqrt(Math.max(0, 1 - b * b - c * c - d * d));
  const [handedness = 1, x = 1, y = 1, z = 1] = pixdim;
  const steps = [x, y, handedness < 0 ? -z : z];
  return [
    [a * a + b * b - c * c - d * d, 2 * (b * c - a * d), 2 * (b * d + a * c)],
    [2 * (b * c + a * d), a * a + c * c - b * b - d * d, 2 * (c * d - a * b)],
    [2 * (b * d - a * c), 2 * (c * d + a * b), a * a + d * d - b * b - c * c],
  ].flatMap((row, i) => [...row.map((value, axis) => value * steps[axis]!), offset[i]!]);
}
