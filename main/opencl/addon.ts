/** Loads and types the native addon, which trusts its arguments: the objects in this folder check them first. */
import { createRequire } from 'node:module';
import { fail } from '../../common/findings/failure.js';
import { DriverError } from './errors.js';

declare const opaque: unique symbol;
/** A share in an OpenCL object. */
export interface Handle {
  readonly [opaque]: true;
}

export type NativeBox = [x: number, y: number, z: number, width: number, height: number, depth: number];

export interface BatchResult {
  /** Queued, submitted, started and ended, for each command. */
  times: BigUint64Array;
  errors: (DriverError | undefined)[];
  /** From the first enqueue to the last end, by the wall clock. */
  ms: number;
}

interface Addon {
  setErrorFactory(create: (routine: string, status: number, argument: number) => Error): void;
  share(handle: Handle): Handle;
  release(handle: Handle): void;

  /** Gives what was wrong with each library, or nothing once one is open. A loader opens its drivers only later. */
  openLoader(...libraries: string[]): string;
  listPlatforms(): Promise<Handle[]>;
  listDevices(platform: Handle): Promise<Handle[]>;
  platformInfo(platform: Handle, query: number): Uint8Array;
  deviceInfo(device: Handle, query: number): Uint8Array;
  listImageFormats(context: Handle): Uint8Array;
  createContext(device: Handle): Promise<Handle>;

  createProgram(context: Handle, source: Uint8Array): Handle;
  buildProgram(program: Handle, options: string): Promise<Uint8Array>;
  programBinary(program: Handle): Promise<Uint8Array>;
  buildLog(program: Handle, device: Handle): Uint8Array;

  createKernel(program: Handle, name: string): Handle;
  kernelInfo(kernel: Handle, query: number): Uint8Array;
  parameterInfo(kernel: Handle, index: number, query: number): Uint8Array;
  workGroupInfo(kernel: Handle, device: Handle, query: number): Uint8Array;

  /** With `ownBytes`, so many bytes of the addon's own hold it; with `over`, that array does. */
  createBuffer(context: Handle, flags: number, bytes: number, ownBytes: number, over?: Uint8Array): Handle;
  createSubBuffer(buffer: Handle, offset: number, bytes: number): Handle;
  /** A buffer over the array's own memory, which must outlive it. */
  wrapArray(context: Handle, array: Uint8Array): Promise<Handle>;
  createImage(
    context: Handle,
    flags: number,
    order: number,
    type: number,
    objectType: number,
    sizes: [width: number, height: number, depth: number, layers: number],
    ownBytes: number,
    buffer: Handle | undefined,
  ): Handle;
  createSampler(context: Handle, normalized: number, addressing: number, filter: number): Handle;
  createQueue(context: Handle, device: Handle): Handle;

  // These only record a command. The memory given to a read or write must live until `submit` has resolved.
  launch(queue: Handle, kernel: Handle, sheet: Float64Array, ...objects: Handle[]): void;
  writeBuffer(queue: Handle, buffer: Handle, offset: number, from: Uint8Array): void;
  readBuffer(queue: Handle, buffer: Handle, offset: number, into: Uint8Array, isPinned: boolean): void;
  fillBuffer(queue: Handle, buffer: Handle, offset: number, bytes: number, pattern: Uint8Array): void;
  copyBuffer(queue: Handle, from: Handle, to: Handle, fromOffset: number, toOffset: number, bytes: number): void;
  pin(queue: Handle, wrapper: Handle, array: Uint8Array): void;
  unpin(queue: Handle, wrapper: Handle, array: Uint8Array): void;
  writeImage(queue: Handle, image: Handle, box: NativeBox, pitch: number, from: Uint8Array): void;
  readImage(queue: Handle, image: Handle, box: NativeBox, pitch: number, into: Uint8Array): void;
  fillImage(queue: Handle, image: Handle, box: NativeBox, colour: Uint8Array): void;
  copyImage(queue: Handle, from: Handle, to: Handle, source: NativeBox, target: NativeBox): void;
  copyImageToBuffer(queue: Handle, image: Handle, buffer: Handle, box: NativeBox, offset: number): void;
  copyBufferToImage(queue: Handle, buffer: Handle, image: Handle, box: NativeBox, offset: number): void;
  /**
   * Launches that end within `patienceMs` may be waited for on the spot, if `times` has room for them. They give the
   * milliseconds that they took. `yields` leaves the core to other threads during that wait.
   */
  submit(queue: Handle, patienceMs: number, yields: boolean, times: BigUint64Array): number | Promise<BatchResult>;
  /** Lets another thread that is ready run on this core first. */
  yieldCore(): void;
  waitingCommand(queue: Handle): number;

  /** For the threads that start from now on. It gives the size before, or 0 where it cannot be changed. */
  setThreadStack(bytes: number): number;
  dieWithParent(): void;
  flushOutput(): void;
}

let loaded: Addon | undefined;

/** Loaded on first use, so that importing the library for its other parts needs no addon. */
export function addon(): Addon {
  return (loaded ??= load());
}

function load(): Addon {
  try {
    const native = createRequire(import.meta.url)('#addon') as Addon;
    native.setErrorFactory((routine, status, argument) => new DriverError(routine, status, argument));
    return native;
  } catch (cause) {
    fail('addon-missing', { message: `The native addon could not be loaded: ${String(cause).split('\n')[0]!}.` });
  }
}
