/** Refuses the launches that would crash a driver or get only a bare status from it. */
import { IMAGE_TYPES } from '../../common/device.js';
import { fail } from '../../common/findings/failure.js';
import type { LaunchField } from '../../common/findings/finding.js';
import type { Handle } from './addon.js';
import { SIZE_T_BYTES } from './answers.js';
import { Buffer } from './buffer.js';
import type { DeviceContext } from './device.js';
import { Image } from './image.js';
import { LocalMemory } from './local-memory.js';
import { bytesOf, isCount } from './memory.js';
import type { ParameterInfo } from './parameters.js';
import { Sampler } from './sampler.js';
import type { SignatureEntry } from './signature.js';

/** What a launch needs to know of a `Kernel`. */
export interface BuiltKernel {
  readonly name: string;
  readonly context: DeviceContext;
  readonly parameters: readonly ParameterInfo[];
  readonly workGroupSize: number;
  readonly compileWorkGroupSize: readonly number[] | undefined;
  readonly localMemoryBytes: number;
  /** @internal */
  readonly signature: readonly SignatureEntry[];
  /** @internal */
  readonly handle: Handle;
}

/** A view's bytes are passed by value. `null` is a null `global` or `constant` pointer. */
export type RawArgument = Buffer | Image | Sampler | LocalMemory | ArrayBufferView | null;

/** An object, a size of local memory in bytes, or bytes that are passed by value. */
export type NativeArgument = Handle | number | Uint8Array;

/** One to three dimensions, the same number in each. */
export interface Range {
  global: readonly number[];
  /** Left to the driver by default. */
  local?: readonly number[];
  offset?: readonly number[];
}

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `the text "${value}"`;
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (value instanceof Image && value.type !== 'image2d_t') return `an ${value.type}`;
  if (typeof value !== 'object' || value === null) return String(value);
  const kind = Object.getPrototypeOf(value) ? value.constructor.name : 'Object';
  return `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
}

export function refuseArgument(
  kernel: BuiltKernel,
  { name, typeName }: ParameterInfo,
  problem: string,
  fix: string,
): never {
  fail('driver-refused-argument', { message: `${kernel.name}'s ${typeName} ${name} ${problem}.`, fix, argument: name });
}

/** What the parameter takes, if the value is not that. */
function wantedInstead({ access, space, typeName }: ParameterInfo, value: unknown): string | false {
  if (access) {
    // Behind a typedef there may be any type.
    const type = IMAGE_TYPES.find((each) => each === typeName);
    const fits = value instanceof Image && value.type === (type ?? value.type);
    return !fits && (type === 'image2d_t' ? 'an Image2D' : `an Image of the type ${typeName}`);
  }
  if (space === 'local') return !(value instanceof LocalMemory) && 'a LocalMemory';
  if (space !== 'private') return !(value instanceof Buffer || value === null) && 'a Buffer';
  if (typeName === 'sampler_t') return !(value instanceof Sampler) && 'a Sampler';
  // Behind a typedef there may be a sampler.
  return !(value instanceof Sampler || (ArrayBuffer.isView(value) && value.byteLength > 0)) && 'the bytes of a value';
}

export function nativeArgument(kernel: BuiltKernel, parameter: ParameterInfo, value: RawArgument): NativeArgument {
  const wanted = wantedInstead(parameter, value);
  if (wanted) refuseArgument(kernel, parameter, `takes ${wanted}, not ${describeValue(value)}`, `Pass ${wanted}.`);
  if (value === null) return new Uint8Array(SIZE_T_BYTES);
  if (value instanceof LocalMemory) return value.byteLength;
  if (ArrayBuffer.isView(value)) return bytesOf(value);
  if (value.context !== kernel.context) {
    refuseArgument(kernel, parameter, 'was given an object of another context', "Create it in the kernel's context.");
  }
  return value.handle;
}

export function checkArgumentCount({ name, parameters }: BuiltKernel, count: number): void {
  if (count === parameters.length) return;
  fail('driver-refused-argument', {
    message: `${name} takes ${parameters.length} arguments, not ${count}.`,
    fix: `Pass ${parameters.map((parameter) => parameter.name).join(', ') || 'none'}.`,
  });
}

export function nativeArguments(kernel: BuiltKernel, values: readonly RawArgument[]): NativeArgument[] {
  checkArgumentCount(kernel, values.length);
  const native = kernel.parameters.map((parameter, index) =>
    nativeArgument(kernel, parameter, values[index] as RawArgument),
  );
  checkLocalMemory(kernel, native);
  return native;
}

/** PoCL aborts the process where a work-group needs more local memory than it has. */
function checkLocalMemory(kernel: BuiltKernel, native: NativeArgument[]): void {
  const { name, limits } = kernel.context.device.info;
  let bytes = kernel.localMemoryBytes;
  for (const argument of native) if (typeof argument === 'number') bytes += argument;
  if (bytes <= limits.localMemoryBytes) return;
  fail('driver-refused-launch', {
    message: `${kernel.name} needs ${bytes} bytes of local memory, and ${name} has ${limits.localMemoryBytes}.`,
    fix: 'Use smaller tiles.',
  });
}

function refuseRange(field: LaunchField, message: string, fix: string): never {
  fail('driver-refused-launch', { message, fix, launch: field });
}

function checkSizes(field: LaunchField, sizes: readonly number[], dimensions: number): void {
  const least = field === 'offset' ? 0 : 1;
  const fits = sizes.length === dimensions && dimensions >= 1 && dimensions <= 3;
  if (fits && sizes.every((size) => isCount(size, least))) return;
  refuseRange(
    field,
    `${JSON.stringify(sizes)} cannot be the ${field === 'offset' ? field : `${field} size`}.`,
    `Give an array of ${field === 'global' ? '1 to 3' : dimensions} whole numbers from ${least}.`,
  );
}

export function checkRange({ global, local, offset }: Range): void {
  checkSizes('global', global, global.length);
  if (local) checkSizes('local', local, global.length);
  if (offset) checkSizes('offset', offset, global.length);
}
