/** The objects that a capture's calls make, and its launches with the arguments that each had. */
import { addTo, countIn } from '../../maps.js';
import { perObject } from '../../per-object.js';
import { QUEUE_OUT_OF_ORDER } from '../format/constants.js';
import type { Call, Capture, CapturedDevice, Storage } from '../format/schema.js';

/** A call is named by its place among the capture's calls. */
export interface CapturedObject {
  id: number;
  made: number;
  /** The call that gave up the program's last reference. */
  released?: number;
  context?: number;
}

export interface MemoryObject extends CapturedObject, Pick<Storage, 'bytes' | 'flags' | 'image'> {
  /** The buffer whose bytes it shares, or else its own id. */
  root: number;
  /** Where it starts in that. */
  offset: number;
}

export interface QueueObject extends CapturedObject {
  device: number;
  isOutOfOrder: boolean;
}

export interface KernelObject extends CapturedObject {
  name: string;
  parameters: number;
  /** The call that built its program. */
  build?: number;
}

export interface CapturedLaunch {
  /** From 1, in its process. */
  number: number;
  call: number;
  kernel: KernelObject;
  /** By index, the last call that set it. */
  arguments: (number | undefined)[];
  /** Every call since the kernel's last launch that set an argument, or tried to. */
  settings: number[];
  global: number[];
  local?: number[];
  offset: number[];
}

export interface Objects {
  capture: Capture;
  all: Map<number, CapturedObject>;
  devices: Map<number, CapturedDevice>;
  queues: Map<number, QueueObject>;
  memories: Map<number, MemoryObject>;
  kernels: Map<number, KernelObject>;
  /** By program, the calls that built it. */
  builds: Map<number, number[]>;
  /** By call. */
  launches: Map<number, CapturedLaunch>;
}

export const isLaunch = ({ name }: Call): boolean => name === 'clEnqueueNDRangeKernel' || name === 'clEnqueueTask';
export const isBuild = ({ name }: Call): boolean => /^cl(Build|Compile|Link)Program$/.test(name);
export const setsArgument = ({ name }: Call): boolean => name.startsWith('clSetKernelArg');

class Survey implements Objects {
  readonly all = new Map<number, CapturedObject>();
  readonly devices = new Map<number, CapturedDevice>();
  readonly queues = new Map<number, QueueObject>();
  readonly memories = new Map<number, MemoryObject>();
  readonly kernels = new Map<number, KernelObject>();
  readonly builds = new Map<number, number[]>();
  readonly launches = new Map<number, CapturedLaunch>();
  readonly #references = new Map<number, number>();
  readonly #bound = new Map<number, Pick<CapturedLaunch, 'arguments' | 'settings'>>();
  readonly #launchCounts = new Map<number, number>();

  constructor(readonly capture: Capture) {
    capture.calls.forEach((call, index) => {
      if (isBuild(call)) addTo(this.builds, call.program ?? call.made ?? 0, index);
      if (setsArgument(call)) this.#bind(call, index);
      else if (isLaunch(call)) this.#launch(call, index);
      else if (/^cl(Retain|Release)/.test(call.name)) this.#count(call, index);
      if (call.status === 0) this.#make(call, index);
    });
  }

  #add<T extends CapturedObject>(object: T): T {
    this.all.set(object.id, object);
    this.#references.set(object.id, 1);
    return object;
  }

  #make(call: Call, made: number): void {
    const { made: id, storage, device, flags = 0 } = call;
    const owner = this.all.get(call.queue ?? call.program ?? call.memory ?? call.kernel ?? 0);
    const context = call.context ?? owner?.context;
    for (const limits of call.limits ?? []) this.devices.set(limits.id, limits);
    if (call.event) this.#add({ id: call.event, made, context });
    for (const kernel of call.kernels ?? []) {
      const build = this.builds.get(call.program ?? 0)?.at(-1) ?? this.kernels.get(call.kernel ?? 0)?.build;
      this.kernels.set(kernel.id, this.#add({ ...kernel, made, context, build }));
      this.#bound.set(kernel.id, {
        arguments: [...(this.#bound.get(call.kernel ?? 0)?.arguments ?? [])],
        settings: [],
      });
    }
    if (!id || call.kernels) return;
    if (storage) {
      const { bytes, flags, image } = storage;
      const parent = this.memories.get(storage.parent ?? 0);
      const [root, offset] = [parent?.root ?? id, (parent?.offset ?? 0) + (storage.offset ?? 0)];
      this.memories.set(id, this.#add({ id, made, context, bytes, flags, image, root, offset }));
    } else if (device) {
      this.queues.set(id, this.#add({ id, made, context, device, isOutOfOrder: !!(flags & QUEUE_OUT_OF_ORDER) }));
    } else this.#add({ id, made, context });
  }

  #count({ name, object: id = 0, status }: Call, index: number): void {
    const object = this.all.get(id);
    if (!object || status) return;
    const references = this.#references.get(id)! + (name.startsWith('clRetain') ? 1 : -1);
    this.#references.set(id, references);
    if (!references) object.released = index;
    // A driver's own reference may keep it alive, and a query may then hand it back.
    else if (references === 1 && name.startsWith('clRetain')) delete object.released;
  }

  #bind({ kernel = 0, index = 0, status }: Call, call: number): void {
    const bound = this.#bound.get(kernel);
    bound?.settings.push(call);
    if (bound && status === 0 && index < this.kernels.get(kernel)!.parameters) bound.arguments[index] = call;
  }

  #launch(given: Call, call: number): void {
    const number = countIn(this.#launchCounts, given.process);
    const [kernel, bound] = [this.kernels.get(given.kernel ?? 0), this.#bound.get(given.kernel ?? 0)];
    if (!kernel || !bound) return;
    const {
      global = [],
      local,
      globalOffset,
    } = given.name === 'clEnqueueTask' ? { ...given, global: [1], local: [1] } : given;
    const offset = globalOffset ?? global.map(() => 0);
    this.launches.set(call, { number, call, kernel, ...bound, global, local, offset });
    this.#bound.set(kernel.id, { arguments: [...bound.arguments], settings: [] });
  }
}

export const objectsOf = perObject((capture: Capture): Objects => new Survey(capture));

export const settingOf = ({ capture }: Objects, launch: CapturedLaunch, index: number): Call | undefined =>
  capture.calls[launch.arguments[index] ?? -1];

export const memoryArgument = (objects: Objects, launch: CapturedLaunch, index: number): MemoryObject | undefined =>
  objects.memories.get(settingOf(objects, launch, index)?.object ?? 0);

export const deviceOfQueue = ({ devices, queues }: Objects, { queue = 0 }: Call): CapturedDevice | undefined =>
  devices.get(queues.get(queue)?.device ?? 0);

export const isGoneBy = (
  object: CapturedObject | undefined,
  call: number,
): object is CapturedObject & { released: number } => object?.released !== undefined && object.released < call;
