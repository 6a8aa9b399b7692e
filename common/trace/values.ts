/** Reads recorded bytes as values of C types. */
import { shortestFloat } from '../digits.js';
import { fromHalf } from '../half.js';
import { perObject } from '../per-object.js';
import { roundUp } from '../sizes.js';
import type { CType, ScalarName } from '../source/facts.js';
import { bytesOf, SCALAR_BYTES } from '../source/syntax/types.js';
import type { Value } from './trace.js';

const POINTER_BYTES = 8;

interface Extent {
  size: number;
  alignment: number;
  offsets?: number[];
}

/** As the language lays a type out, where no attribute asks for a wider alignment. */
export const extentOf = perObject((type: CType): Extent => {
  if (type.kind === 'array') {
    const { size, alignment } = extentOf(type.element);
    return { size: size * (type.length ?? 0), alignment };
  }
  if (type.kind !== 'struct') {
    const size = bytesOf(type) ?? (type.kind === 'pointer' ? POINTER_BYTES : type.kind === 'enum' ? 4 : 1);
    return { size, alignment: size };
  }
  let [size, alignment] = [0, 1];
  const offsets = type.fields.map((field) => {
    const own = extentOf(field.type);
    const multiple = type.packed ? 1 : own.alignment;
    const offset = type.union ? 0 : roundUp(size, multiple);
    [size, alignment] = [Math.max(size, offset + own.size), Math.max(alignment, multiple)];
    return offset;
  });
  return { size: roundUp(size, alignment), alignment, offsets };
});

export const innermostOf = (type: CType): CType => (type.kind === 'array' ? innermostOf(type.element) : type);

const float = (value: number): Value => (Number.isFinite(value) ? value : String(value));
export const integerValue = (value: bigint): Value =>
  Number.isSafeInteger(Number(value)) ? Number(value) : String(value);

const READERS: Record<ScalarName, (view: DataView, at: number) => Value> = {
  bool: (view, at) => view.getUint8(at),
  char: (view, at) => view.getInt8(at),
  uchar: (view, at) => view.getUint8(at),
  short: (view, at) => view.getInt16(at, true),
  ushort: (view, at) => view.getUint16(at, true),
  int: (view, at) => view.getInt32(at, true),
  uint: (view, at) => view.getUint32(at, true),
  long: (view, at) => integerValue(view.getBigInt64(at, true)),
  ulong: (view, at) => integerValue(view.getBigUint64(at, true)),
  half: (view, at) => float(shortestFloat(fromHalf(view.getUint16(at, true)))),
  float: (view, at) => float(shortestFloat(view.getFloat32(at, true))),
  double: (view, at) => float(view.getFloat64(at, true)),
};

export interface Reading {
  /** Whether anything has written the byte at this offset. */
  isSet?: (offset: number) => boolean;
  pointer?: (address: bigint, type: CType & { kind: 'pointer' }) => string | undefined;
}

/** An array ends where the bytes do. */
export function readValue(type: CType, view: DataView, reading: Reading = {}, at = 0): Value {
  const inner = (part: CType, offset: number) => readValue(part, view, reading, at + offset);
  if (type.kind === 'array') {
    const { size } = extentOf(type.element);
    const fitting = Math[type.element.kind === 'array' ? 'ceil' : 'floor']((view.byteLength - at) / (size || Infinity));
    return Array.from({ length: Math.min(type.length ?? Infinity, fitting) }, (_, i) => inner(type.element, i * size));
  }
  if (type.kind === 'struct') {
    const { offsets } = extentOf(type);
    return Object.fromEntries(type.fields.map((field, i) => [field.name || `(${i})`, inner(field.type, offsets![i]!)]));
  }
  if (type.kind === 'vector') {
    const component = { kind: 'scalar', scalar: type.scalar } as const;
    return Array.from({ length: type.length }, (_, i) => inner(component, i * SCALAR_BYTES[type.scalar]));
  }
  const scalar = type.kind === 'scalar' ? type.scalar : type.kind === 'enum' ? 'int' : 'ulong';
  if (at + SCALAR_BYTES[scalar] > view.byteLength || reading.isSet?.(at) === false) return null;
  if (type.kind === 'scalar' || type.kind === 'enum') return READERS[scalar](view, at);
  if (type.kind !== 'pointer') return null;
  const address = view.getBigUint64(at, true);
  return address ? (reading.pointer?.(address, type) ?? `${type.space} address 0x${address.toString(16)}`) : 'NULL';
}
