/** From the numbers that files store to the sample types that pictures have. */
import { fromHalf } from '../../common/half.js';
import { SAMPLE_ARRAYS, type Samples, type SampleType } from '../../common/picture.js';
import { refuse } from './refusal.js';

const STORED = {
  u8: { array: Uint8Array, readsAs: 'u8' },
  i8: { array: Int8Array, readsAs: 'i16' },
  u16: { array: Uint16Array, readsAs: 'u16' },
  i16: { array: Int16Array, readsAs: 'i16' },
  u32: { array: Uint32Array, readsAs: 'f64' },
  i32: { array: Int32Array, readsAs: 'i32' },
  u64: { array: BigUint64Array, readsAs: 'f64' },
  i64: { array: BigInt64Array, readsAs: 'f64' },
  f16: { array: Uint16Array, readsAs: 'f32' },
  f32: { array: Float32Array, readsAs: 'f32' },
  f64: { array: Float64Array, readsAs: 'f64' },
} as const;

export type StoredType = keyof typeof STORED;

export const isStoredType = (name: string): name is StoredType => Object.hasOwn(STORED, name);
export const readsAs = (type: StoredType): SampleType => STORED[type].readsAs;
export const storedBytes = (type: StoredType): number => STORED[type].array.BYTES_PER_ELEMENT;

export const bytesOf = (view: ArrayBufferView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/** Reverses each group of `size` bytes in place. */
export function swapBytes(bytes: Buffer, size: number): void {
  if (size === 2) bytes.swap16();
  if (size === 3) for (let at = 0; at < bytes.length; at += 3) bytes.writeUIntBE(bytes.readUIntLE(at, 3), at, 3);
  if (size === 4) bytes.swap32();
  if (size === 8) bytes.swap64();
}

/** Views little-endian bytes, which must be aligned, without converting them. */
export function viewAs(type: StoredType, bytes: Uint8Array): Samples | BigInt64Array | BigUint64Array {
  return new STORED[type].array(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / storedBytes(type));
}

function exactDouble(value: bigint): number {
  const double = Number(value);
  if (BigInt(double) !== value) refuse('picture-unsupported', `no sample type holds its value ${value} exactly`);
  return double;
}

let halves: Float32Array | undefined;

function widenHalves(bits: Samples): Float32Array {
  halves ??= Float32Array.from({ length: 0x10000 }, (_, half) => fromHalf(half));
  const floats = new Float32Array(bits.length);
  for (let i = 0; i < bits.length; i++) floats[i] = halves[bits[i]!]!;
  return floats;
}

/** Takes over `bytes`: the result shares them unless the type has to widen. */
export function toSamples(bytes: Buffer, type: StoredType, bigEndian = false): Samples {
  if (bigEndian) swapBytes(bytes, storedBytes(type));
  const stored = viewAs(type, bytes);
  if (stored instanceof BigInt64Array || stored instanceof BigUint64Array) {
    return new Float64Array(stored.length).map((_, i) => exactDouble(stored[i]!));
  }
  if (type === 'f16') return widenHalves(stored);
  return readsAs(type) === type ? stored : new SAMPLE_ARRAYS[readsAs(type)](stored);
}

/** Reads `target.length` values of `bits` bits each, packed from the high bit of `source[start]` on. */
export function unpackFields(
  source: Uint8Array,
  start: number,
  bits: number,
  target: Uint8Array | Uint16Array | Uint32Array,
): void {
  let held = 0;
  let count = 0;
  for (let i = 0; i < target.length; i++) {
    // Up to 24 bits and the rest of a byte fit a 32-bit integer.
    for (; count < bits; count += 8) held = (held << 8) | source[start++]!;
    count -= bits;
    target[i] = (held >>> count) & ((1 << bits) - 1);
  }
}
