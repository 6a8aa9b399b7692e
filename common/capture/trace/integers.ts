/** OpenCL C's integers for one work-item. Whatever is not known exactly, as floats and data are not, is undefined. */
import type { CType } from '../../source/facts.js';
import { isInteger, isUnsigned, SCALAR_BYTES } from '../../source/syntax/types.js';

/** Into the memory of a kernel's parameter, in bytes. An image is one too. */
export interface Pointer {
  parameter: number;
  offset: number | undefined;
  isNull?: boolean;
}

export type Integer = number | undefined;
export type Value = Integer | Integer[] | Pointer;

export const pointerIn = (value: Value): Pointer | undefined =>
  typeof value === 'object' && !Array.isArray(value) ? value : undefined;

export const laneOf = (value: Value, lane = 0): Integer =>
  Array.isArray(value) ? value[lane] : typeof value === 'number' ? value : undefined;

function wrapped(value: Integer, type: CType): Integer {
  if (value === undefined || !Number.isSafeInteger(value)) return undefined;
  if (type.kind === 'enum') return value;
  if (!('scalar' in type) || !isInteger(type)) return undefined;
  if (type.scalar === 'bool') return Number(value !== 0);
  const spare = 32 - 8 * SCALAR_BYTES[type.scalar];
  if (spare < 0) return value < 0 && isUnsigned(type) ? undefined : value;
  return isUnsigned(type) ? (value << spare) >>> spare : (value << spare) >> spare;
}

/** Applies `compute` to each component. */
export function eachLane(type: CType, operands: Value[], compute: (...lanes: number[]) => Integer): Value {
  const lane = (i: number) => {
    const lanes = operands.map((each) => laneOf(each, i));
    return lanes.includes(undefined) ? undefined : wrapped(compute(...(lanes as number[])), type);
  };
  return type.kind === 'vector' ? Array.from({ length: type.length }, (_, i) => lane(i)) : lane(0);
}

export const converted = (value: Value, type: CType): Value =>
  type.kind === 'pointer' || type.kind === 'image' ? pointerIn(value) : eachLane(type, [value], (each) => each);

const bitwise = (compute: (a: bigint, b: bigint) => bigint) => (a: number, b: number) =>
  Number(compute(BigInt(a), BigInt(b)));

export const OPERATORS = new Map<string, (a: number, b: number) => Integer>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => Math.trunc(a / b)],
  ['%', (a, b) => a % b],
  ['<<', (a, b) => (b < 32 ? a * 2 ** b : undefined)],
  ['>>', (a, b) => (b < 32 ? Math.floor(a / 2 ** b) : undefined)],
  ['&', bitwise((a, b) => a & b)],
  ['|', bitwise((a, b) => a | b)],
  ['^', bitwise((a, b) => a ^ b)],
]);

export const FUNCTIONS = new Map<string, (a: number, b: number, c: number) => number>([
  ['min', Math.min],
  ['max', Math.max],
  ['abs', Math.abs],
  ['clamp', (a, low, high) => Math.min(Math.max(a, low), high)],
  ['mul24', (a, b) => a * b],
  ['mad24', (a, b, c) => a * b + c],
]);

/** What a variable holds after either of two ways. */
export function either(a: Value, b: Value): Value {
  if (Array.isArray(a)) return a.map((each, i) => (each === laneOf(b, i) ? each : undefined));
  const [left, right] = [pointerIn(a), pointerIn(b)];
  if (!left || left.parameter !== right?.parameter) return a === b ? a : undefined;
  return left.offset === right.offset ? left : { ...left, offset: undefined };
}
