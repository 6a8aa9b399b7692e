/** A device with its context, and the memory that is kept on it between runs. */
import type { DeviceInfo } from '../../../common/device.js';
import { keptIn } from '../../../common/maps.js';
import type { SamplerSettings } from '../../../common/source/facts.js';
import { Context, listDevices, Sampler } from '../../opencl/index.js';
import { Allocation, type AllocationKind } from './allocation.js';
import { Sequence } from './sequence.js';

/** One pass's memory, by argument. */
export class PassMemory {
  private readonly slots = new Map<string, { kind: string; allocation: Allocation }>();
  private readonly inUse = new Set<string>();

  constructor(private readonly context: Context) {}

  /** The memory that this argument had in the last run, if it still fits. */
  allocation(name: string, wanted: AllocationKind): Allocation {
    // Pages go to a program with the result, so a buffer that lies in them serves once.
    const kind = wanted.pages ? '' : JSON.stringify([wanted.access, wanted.padded, wanted.memory]);
    const known = this.slots.get(name);
    this.inUse.add(name);
    if (kind && known?.kind === kind) return known.allocation;
    this.free(name);
    const allocation = new Allocation(this.context, wanted);
    this.slots.set(name, { kind, allocation });
    return allocation;
  }

  swap(a: string, b: string): void {
    const [first, second] = [this.slots.get(a)!, this.slots.get(b)!];
    this.slots.set(a, second).set(b, first);
  }

  /** Spares all of it from the next sweep, though nothing asks for it. */
  retain(): void {
    for (const name of this.slots.keys()) this.inUse.add(name);
  }

  /** Frees what has not been asked for since the last call, and tells whether anything is left. */
  sweep(): boolean {
    for (const name of this.slots.keys()) if (!this.inUse.has(name)) this.free(name);
    this.inUse.clear();
    return this.slots.size > 0;
  }

  private free(name: string): void {
    this.slots.get(name)?.allocation.dispose();
    this.slots.delete(name);
  }
}

export class OpenDevice {
  readonly info: DeviceInfo;
  readonly sequence = new Sequence();
  private readonly passes = new Map<string, PassMemory>();
  private readonly samplers = new Map<string, Sampler>();

  constructor(readonly context: Context) {
    this.info = context.device.info;
  }

  memoryOf(pass: string): PassMemory {
    return keptIn(this.passes, pass, () => new PassMemory(this.context));
  }

  sampler(settings: SamplerSettings): Sampler {
    return keptIn(this.samplers, JSON.stringify(settings), () => new Sampler(this.context, settings));
  }

  sweep(): void {
    for (const [pass, memory] of this.passes) if (!memory.sweep()) this.passes.delete(pass);
  }
}

export class OpenDevices {
  private readonly open = new Map<Context, OpenDevice>();

  get areUnopened(): boolean {
    return !this.open.size;
  }

  async infos(): Promise<DeviceInfo[]> {
    return (await listDevices()).map(({ info }) => info);
  }

  async choose(selector: string | undefined): Promise<OpenDevice> {
    const context = await Context.shared(selector);
    return keptIn(this.open, context, () => new OpenDevice(context));
  }

  /** Frees the memory that has not been asked for since the last call. */
  sweep(): void {
    for (const device of this.open.values()) device.sweep();
  }
}
