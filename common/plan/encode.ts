/** Numbers to the bytes that a kernel reads. Whatever does not fit is refused, never wrapped or cut. */
import { flatten, type Contents } from '../bindings/contents.js';
import type { Value } from '../bindings/arithmetic.js';
import type { Known } from '../bindings/formula.js';
import { counted } from '../digits.js';
import { fail } from '../findings/failure.js';
import { fromHalf, toHalf } from '../half.js';
import { lengthOf, type Arithmetic } from '../source/syntax/types.js';
import { C_NAMES, isFloatSample, leavesOf, sampleBytes, sampleOf, type Layout, type Sample } from './layout.js';

const FLOAT_LIMITS: Partial<Record<Sample, number>> = { f16: 65504, f32: 3.4028235677973366e38 };

function refuse(message: string, fix: string): never {
  return fail('value-does-not-fit', { message, fix });
}

/** A number, bare or with its formula. */
type Leaf = Value | Known;

const valueOf = (leaf: Leaf): Value => (typeof leaf === 'object' ? leaf.value : leaf);

/** The value as the kernel will see it: an integer or a floating value by the type, not by how it was written. */
export function fit(value: Value, sample: Sample): Value {
  const type = C_NAMES[sample];
  if (isFloatSample(sample)) {
    const [number, limit] = [Number(value), FLOAT_LIMITS[sample] ?? Infinity];
    if (Number.isFinite(number) && Math.abs(number) > limit) {
      refuse(`${value} is too large for ${type}, which ends at ${limit.toPrecision(5)}.`, 'Give a smaller value.');
    }
    return number;
  }
  if (typeof value === 'number' && !Number.isInteger(value)) {
    refuse(
      `${value} is not a whole number, as ${type} needs.`,
      'Round it with round(…), or declare the type as float.',
    );
  }
  const bits = BigInt(8 * sampleBytes(sample));
  const least = sample.startsWith('i') ? -(1n << (bits - 1n)) : 0n;
  const most = least + (1n << bits) - 1n;
  if (value < least || value > most) {
    refuse(
      `${value} does not fit ${type}, which holds ${least} to ${most}.`,
      'Give a value in that range, or widen the type.',
    );
  }
  return BigInt(value);
}

function store(view: DataView, offset: number, sample: Sample, given: Value): void {
  const value = fit(given, sample);
  if (typeof value === 'bigint') {
    for (let byte = 0; byte < sampleBytes(sample); byte++) {
      view.setUint8(offset + byte, Number((value >> BigInt(8 * byte)) & 0xffn));
    }
  } else if (sample === 'f16') view.setUint16(offset, toHalf(value), true);
  else if (sample === 'f32') view.setFloat32(offset, value, true);
  else view.setFloat64(offset, value, true);
}

export function numberAt(view: DataView, offset: number, sample: Sample): Value {
  if (sample === 'f16') return fromHalf(view.getUint16(offset, true));
  if (sample === 'f32') return view.getFloat32(offset, true);
  if (sample === 'f64') return view.getFloat64(offset, true);
  let bits = 0n;
  for (let byte = sampleBytes(sample); byte--;) bits = (bits << 8n) | BigInt(view.getUint8(offset + byte));
  return sample.startsWith('u') ? bits : BigInt.asIntN(8 * sampleBytes(sample), bits);
}

export function componentsIn(bytes: Uint8Array, type: Arithmetic): Value[] {
  const [view, sample] = [new DataView(bytes.buffer, bytes.byteOffset), sampleOf(type.scalar)];
  return Array.from({ length: lengthOf(type) }, (_, i) => numberAt(view, i * sampleBytes(sample), sample));
}

export const bytesOfHex = (digits: string): Uint8Array =>
  Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** The shape of list that a type takes, with `item` for each number: `[#, [#, #, #]]`. */
export function templateOf(layout: Layout, item: string): string {
  if (layout.kind === 'scalar') return item;
  const parts =
    layout.kind === 'struct'
      ? layout.fields.map((field) => field.layout)
      : Array<Layout>(layout.length).fill(layout.element);
  return `[${parts.map((part) => templateOf(part, item)).join(', ')}]`;
}

/** One value for each leaf. A lone number fills a vector or an array, as it does in OpenCL C, and 0 fills anything. */
export function spread<L extends Leaf>(contents: Contents<L>, layout: Layout): L[] {
  const count = leavesOf(layout).length;
  if (!Array.isArray(contents)) {
    if (layout.kind !== 'struct' || count === 1 || Number(valueOf(contents)) === 0)
      return Array<L>(count).fill(contents);
  } else if (layout.kind === 'struct' && contents.length === layout.fields.length) {
    return layout.fields.flatMap((field, i) => spread<L>(contents[i]!, field.layout));
  } else if (flatten<L>(contents).length === count) return flatten<L>(contents);
  const given = flatten<L>(contents).length;
  return refuse(
    `The type takes ${counted(count, 'number')}, and the binding gives ${given}.`,
    `Write it in the shape ${templateOf(layout, '0').slice(0, 200)}.`,
  );
}

/** `values` are the leaves of one or more elements in a row. */
export function encode(values: readonly Leaf[], layout: Layout): Uint8Array {
  const leaves = leavesOf(layout);
  const bytes = new Uint8Array((values.length / leaves.length) * layout.size);
  const view = new DataView(bytes.buffer);
  values.forEach((value, i) => {
    const { offset, sample } = leaves[i % leaves.length]!;
    store(view, Math.floor(i / leaves.length) * layout.size + offset, sample, valueOf(value));
  });
  return bytes;
}

/** A buffer's contents: a list of elements, or of rows of them, or of all their numbers in order. */
export function spreadElements(contents: Contents, element: Layout): Known[] {
  const values = flatten<Known>(contents);
  if (!values.length) refuse('The list is empty, and a buffer cannot be.', 'Give at least one value.');
  if (values.length % leavesOf(element).length === 0) return values;
  const items =
    Array.isArray(contents) && (values.length === 1 || contents.some(Array.isArray)) ? contents : [contents];
  return items.flatMap((item) => spread<Known>(item, element));
}
