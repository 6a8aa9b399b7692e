/** Checks JavaScript values against a kernel's signature, and converts them to what the driver takes. */
import type { Value } from '../../common/bindings/arithmetic.js';
import type { Contents } from '../../common/bindings/contents.js';
import { Failure } from '../../common/findings/failure.js';
import { SAMPLE_ARRAYS } from '../../common/picture.js';
import { encode, spread } from '../../common/plan/encode.js';
import type { Layout } from '../../common/plan/layout.js';
import { Buffer } from './buffer.js';
import { Image } from './image.js';
import { describeValue, nativeArgument, refuseArgument, type BuiltKernel, type RawArgument } from './launch.js';
import { Matrix, MatrixArgument } from './matrix.js';
import { bytesOf, type Access } from './memory.js';
import { lookUp } from './resource.js';
import type { SignatureEntry } from './signature.js';

/** A scalar, a vector or array as a list, or a struct as a list or by its fields' names. */
export type ArgumentValue = number | bigint | boolean | readonly ArgumentValue[] | { [field: string]: ArgumentValue };
export type Argument = ArgumentValue | RawArgument | Matrix | MatrixArgument;

const MATRIX_PARTS = { all: 4, 'no-size': 2, pointer: 0 };

/** How many parameters in a row the argument fills. */
export function spanOf(argument: Argument): number {
  if (argument instanceof MatrixArgument) return 1 + lookUp('parts', MATRIX_PARTS, argument.passing.parts ?? 'all');
  return argument instanceof Matrix ? 1 + MATRIX_PARTS.all : 1;
}

/** The values of the parameters from `index` on that the argument fills. */
export function convert(kernel: BuiltKernel, index: number, argument: Argument): RawArgument[] {
  if (argument instanceof Matrix) return convertMatrix(kernel, index, argument.readWrite());
  if (argument instanceof MatrixArgument) return convertMatrix(kernel, index, argument);
  const parameter = kernel.signature[index]!;
  if (parameter.layout) return [valueBytes(kernel, parameter, parameter.layout, argument)];
  const raw = argument as RawArgument;
  nativeArgument(kernel, parameter, raw);
  if (raw instanceof Buffer || raw instanceof Image) checkAccess(kernel, parameter, raw.access);
  return [ArrayBuffer.isView(raw) ? Uint8Array.from(bytesOf(raw)) : raw];
}

function checkAccess(kernel: BuiltKernel, parameter: SignatureEntry, access: Access): void {
  if (access === 'r' ? parameter.writes : access === 'w' && parameter.reads) {
    const problem = access === 'r' ? 'is written, but was given read-only' : 'is read, but was given write-only';
    refuseArgument(
      kernel,
      parameter,
      `${problem} memory`,
      'Check the order of the arguments, or allow both with "rw".',
    );
  }
}

function convertMatrix(kernel: BuiltKernel, index: number, argument: MatrixArgument): RawArgument[] {
  const { matrix, access, passing } = argument;
  const cols = Math.trunc((matrix.cols * (passing.wscale ?? 1)) / (passing.iwscale ?? 1));
  const numbers = [matrix.step, matrix.offset, matrix.rows, cols].slice(0, spanOf(argument) - 1);
  const [pointer, ...rest] = kernel.signature.slice(index, index + 1 + numbers.length) as [
    SignatureEntry,
    ...SignatureEntry[],
  ];
  const buffer = convert(kernel, index, matrix.buffer);
  const isInteger = ({ layout }: SignatureEntry) => layout?.kind === 'scalar' && !layout.sample.startsWith('f');
  if (rest.length < numbers.length || !rest.every(isInteger)) {
    const problem = `is not followed by the ${numbers.length} integers that the matrix brings`;
    refuseArgument(kernel, pointer, problem, "Pass it with parts: 'no-size' for step and offset alone, or 'pointer'.");
  }
  checkAccess(kernel, pointer, access);
  return [...buffer, ...numbers.flatMap((number, i) => convert(kernel, index + 1 + i, number))];
}

const scratch = new Uint8Array(8);
const SCRATCH_VIEWS = new Map(
  Object.entries(SAMPLE_ARRAYS).map(([sample, Samples]) => [sample, new Samples(scratch.buffer)]),
);

/** The usual argument, a number that its type holds, at a fraction of the general encoder's cost. */
function plainScalarBytes(value: number, sample: string): Uint8Array | undefined {
  const view = SCRATCH_VIEWS.get(sample);
  if (!view) return undefined;
  view[0] = value;
  if (sample === 'f32' ? !Number.isFinite(view[0]) : view[0] !== value) return undefined;
  const bytes = new Uint8Array(view.BYTES_PER_ELEMENT);
  for (let i = 0; i < bytes.length; i++) bytes[i] = scratch[i]!;
  return bytes;
}

function valueBytes(kernel: BuiltKernel, parameter: SignatureEntry, layout: Layout, value: Argument): Uint8Array {
  const plain = typeof value === 'number' && layout.kind === 'scalar' && plainScalarBytes(value, layout.sample);
  if (plain) return plain;
  const refuse = (problem: string, fix: string) => refuseArgument(kernel, parameter, problem, fix);
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength === layout.size && holdsSamplesOf(value, layout)) return Uint8Array.from(bytesOf(value));
    const problem = `takes ${layout.size} bytes of its type, not ${describeValue(value)} of ${value.byteLength} bytes`;
    return refuse(problem, 'Pass plain numbers, which are converted.');
  }
  const contents = contentsOf(value, layout, refuse);
  try {
    return encode(spread<Value>(contents, layout), layout);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { message, fix } = error.findings[0]!;
    return refuse(`cannot take its value: ${message.replace(/\.$/, '')}`, fix);
  }
}

/** An Int32Array has the size of a float, but not its bits. Plain bytes pass for anything. */
function holdsSamplesOf(view: ArrayBufferView, layout: Layout): boolean {
  const scalar = layout.kind === 'vector' ? layout.element : layout;
  if (scalar.kind !== 'scalar' || view instanceof Uint8Array || view instanceof DataView) return true;
  return view instanceof { ...SAMPLE_ARRAYS, f16: Uint16Array, i64: BigInt64Array, u64: BigUint64Array }[scalar.sample];
}

function contentsOf(value: unknown, layout: Layout, refuse: (problem: string, fix: string) => never): Contents<Value> {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  if (typeof value === 'boolean') return Number(value);
  if (Array.isArray(value) && layout.kind !== 'scalar') {
    const partAt = (i: number) => (layout.kind === 'struct' ? (layout.fields[i]?.layout ?? layout) : layout.element);
    return value.map((item, i) => contentsOf(item, partAt(i), refuse));
  }
  if (layout.kind !== 'struct' || value?.constructor !== Object) {
    const wanted = { scalar: 'a number', vector: 'a list', array: 'a list', struct: 'its fields' }[layout.kind];
    return refuse(`takes ${wanted}, not ${describeValue(value)}`, `Pass ${wanted}.`);
  }
  const [given, names] = [Object.keys(value), layout.fields.map(({ name }) => name)];
  if (given.length !== names.length || !names.every((name) => given.includes(name))) {
    return refuse(`has the fields ${names.join(', ')}, not ${given.join(', ') || 'none'}`, 'Give exactly those.');
  }
  return layout.fields.map((field) => contentsOf((value as Record<string, unknown>)[field.name], field.layout, refuse));
}
