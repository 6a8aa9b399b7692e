/** Carries out plans: puts each argument on the device, launches as often as the plan says, and reads the outputs. */
import { nameOfOutput, nameOfPass, outputId, type OutputId } from '../../../common/ids.js';
import { lastRoundOf } from '../../../common/plan/loop.js';
import { memoryOf, type Memory, type PassPlan, type PictureSource } from '../../../common/plan/plan.js';
import { firstPixelOf, madeBy } from '../../../common/plan/slices.js';
import type { StoredPicture } from '../../../common/run/host-protocol.js';
import { LocalMemory, type EventTimes, type RawArgument } from '../../opencl/index.js';
import type { Allocation, Readback } from './allocation.js';
import { DeviceOutput } from './device-output.js';
import type { OpenDevice, PassMemory } from './open-device.js';
import { Placement, type Launchable, type Surroundings, type Upload, type Uploaded } from './placement.js';
import { causesOf, isSame, type Causes } from './reuse.js';

/** Repeats that wait for no flag reach the driver this many at a time. */
const REPEATS_AT_ONCE = 256;

export interface LaunchOptions {
  /** It repeats a launch, so what it prints is dropped. */
  silent?: boolean;
  /** The outputs are read in the same trip to the driver. */
  read?: boolean;
  /** No job has changed the kernel or the launch, so an output that the plan says is overwritten is not filled. */
  asPlanned?: boolean;
  /** For a job that has to look at each slice before the next is launched. A pass without slices counts as one. */
  afterSlice?: (slice: number) => Promise<void>;
  /** Likewise before each launch of a pass that repeats, or its only one. */
  beforeRepeat?: (repeat: number) => Promise<void>;
  /** It is of a later round of a loop, whose deadline runs on. */
  goesOn?: boolean;
}

/** Where each argument lies. */
export type Allocations = Pick<Placement, 'of'>;

/** What a pass's launches came to. */
export interface Execution {
  kernelMs: number;
  /** One for each repeat of each slice, or one for all the rounds of a loop. */
  events: EventTimes[];
  launches: number;
  rounds?: number;
  /** Its flags that asked for one more round than its loop may go. */
  stillSet?: string[];
  /** The flag was still set after the last repeat. */
  exhausted: boolean;
  placement: Allocations;
  outputs: DeviceOutput[];
}

/** By the argument that owns the memory. */
export type Readbacks = Map<string, Readback>;

type Room = (byteLength: number) => ArrayBuffer;

export interface ExecutorOptions extends Omit<Surroundings, 'outputOf'> {
  /** `printing` is missing unless the kernel prints. With `isRepeat`, the driver has launched this kernel before. */
  onLaunch(printing?: 'keep' | 'drop', isRepeat?: boolean): void;
  /** Where the outputs that are read with their launch go. */
  room?: Room;
}

interface Recalled {
  executions: Execution[];
  /** What a loop's last round has taken from the one before. */
  copies: Map<string, DeviceOutput>;
  causes: Causes;
}

/** It goes with the memory of the first pass. */
const lastExecutions = new WeakMap<PassMemory, Recalled>();

const launched = new WeakSet<Launchable['compiled']>();

export async function readOutputs(plan: PassPlan, placement: Allocations, room?: Room): Promise<Readbacks> {
  const owners = [...new Set(plan.outputs.map(({ argument }) => argument))];
  return new Map(await Promise.all(owners.map(async (name) => [name, await placement.of(name).read(room)] as const)));
}

/** For when these launches have ended. */
export function executionOf(plan: PassPlan, placement: Placement, events: EventTimes[]): Execution {
  placement.settle();
  const outputs = plan.outputs.map(
    (output) => new DeviceOutput(output, memoryOf(plan, output.argument)!.memory, placement.of(output.argument)),
  );
  const kernelMs = events.reduce((sum, { ms }) => sum + ms, 0);
  return { kernelMs, events, launches: events.length, exhausted: false, placement, outputs };
}

/** It serves one run of a pipeline, whose later passes take the outputs that it is handed. */
export class Executor {
  private readonly outputs = new Map<string, DeviceOutput>();
  private readonly looped = new Set<string>();
  private readonly uploaded: Uploaded = new Map();
  private readonly surroundings: Surroundings;

  constructor(
    readonly device: OpenDevice,
    readonly options: ExecutorOptions,
  ) {
    this.surroundings = {
      ...options,
      outputOf: (id) => this.outputOf(id),
      pictureOf: (ref) => this.pictureOf(ref),
    };
  }

  outputOf(id: OutputId): DeviceOutput | undefined {
    return this.outputs.get(nameOfOutput(id));
  }

  forget(id: OutputId): void {
    this.outputs.delete(nameOfOutput(id));
  }

  /** Copies an output on the device, to be taken under another name. */
  async keepCopy(id: OutputId, as: OutputId): Promise<void> {
    const { output, memory, allocation } = this.outputOf(id)!;
    const copy = this.device
      .memoryOf(nameOfPass(as.pass))
      .allocation(as.parameter, { memory, access: 'rw', padded: false });
    await copy.copy(allocation);
    this.outputs.set(nameOfOutput(as), new DeviceOutput(output, memory, copy));
  }

  handOn({ id, loop }: Launchable, { outputs }: Execution): void {
    if (loop) this.looped.add(nameOfPass(id));
    for (const each of outputs) this.outputs.set(nameOfOutput(outputId(id, each.output.name)), each);
  }

  place(pass: Launchable, asPlanned = false): Placement {
    return new Placement(pass, this.memoryOf(pass), this.surroundings, this.uploaded, asPlanned);
  }

  /** A buffer of zeros, which lasts as long as the pass's own. */
  async scratch(pass: Launchable, name: string, bytes: number): Promise<Allocation> {
    const format = { sample: 'u8', channels: 1, stride: 1, normalized: false } as const;
    const memory: Memory = { dimensions: 1, width: bytes, height: 1, format, bytes };
    const allocation = this.memoryOf(pass).allocation(` ${name}`, { memory, access: 'rw', padded: false });
    await allocation.fill(Uint8Array.of(0));
    return allocation;
  }

  /** Enqueues one launch at once, after these uploads. */
  async enqueue(pass: Launchable, placement: Placement, uploads: Upload[]): Promise<EventTimes> {
    const { plan, compiled, extra = [] } = pass;
    const values = plan.arguments.map((argument): RawArgument => {
      if (argument.kind === 'bytes') return argument.bytes;
      if (argument.kind === 'local') return new LocalMemory(argument.bytes);
      if (argument.kind === 'sampler') return this.device.sampler(argument.settings);
      if (argument.kind === 'null') return null;
      const allocation = placement.of(memoryOf(plan, argument.name)!.name);
      return argument.kind === 'same' && argument.part ? allocation.part(argument.part) : allocation.object;
    });
    const loading = Promise.all(uploads.map(async (upload) => upload()));
    const launching = this.device.context.queue.launch(compiled, [...values, ...extra], plan.launch);
    return (await Promise.all([launching, loading]))[0];
  }

  async launch(pass: Launchable, options: LaunchOptions = {}): Promise<[Execution, Readbacks?]> {
    if (pass.slices) return this.launchSlices(pass, pass.slices, options);
    const launched = await this.launchRepeats(pass, options);
    await options.afterSlice?.(0);
    return launched;
  }

  /** Each slice goes through memory for one plane, and its outputs are gathered on the device. */
  private async launchSlices(
    pass: Launchable,
    slices: readonly Launchable[],
    options: LaunchOptions,
  ): Promise<[Execution, Readbacks?]> {
    const { plan } = pass;
    const joined = new Map(
      plan.outputs.map(({ argument }) => {
        const kind = { memory: madeBy(pass, argument), access: 'rw', padded: false } as const;
        return [argument, this.memoryOf(pass).allocation(`${argument} joined`, kind)];
      }),
    );
    const sequence = {};
    const executions: Execution[] = [];
    for (const [index, slice] of slices.entries()) {
      const [execution] = await this.launchRepeats(
        { ...slice, slice: { sequence, index } },
        { ...options, read: false },
      );
      executions.push(execution);
      await Promise.all(
        [...joined].map(async ([name, whole]) =>
          whole.append(execution.placement.of(name), firstPixelOf(whole.memory, index)),
        ),
      );
      await options.afterSlice?.(index);
    }
    const placement = { of: (name: string) => joined.get(name)! };
    const execution = {
      kernelMs: executions.reduce((sum, { kernelMs }) => sum + kernelMs, 0),
      events: executions.flatMap(({ events }) => events),
      launches: executions.reduce((sum, { launches }) => sum + launches, 0),
      exhausted: executions.some(({ exhausted }) => exhausted),
      placement,
      outputs: plan.outputs.map(
        (each) => new DeviceOutput(each, placement.of(each.argument).memory, placement.of(each.argument)),
      ),
    };
    if (!options.read) return [execution];
    const readbacks = await readOutputs(plan, placement, this.options.room);
    // What any slice has written past the end of the plane is still there.
    for (const [name, { overrun }] of await readOutputs(plan, executions.at(-1)!.placement))
      readbacks.get(name)!.overrun = overrun;
    return [execution, readbacks];
  }

  private async launchRepeats(
    pass: Launchable,
    { silent, read, asPlanned, beforeRepeat, goesOn }: LaunchOptions,
  ): Promise<[Execution, Readbacks?]> {
    const { plan, kernel } = pass;
    const { count = 1, flag } = plan.launch.repeat ?? {};
    const placement = this.place(pass, asPlanned);
    const first = await placement.load();
    const printing = 'printf' in kernel.builtins ? (silent ? 'drop' : 'keep') : undefined;
    if (!goesOn) this.options.onLaunch(printing, launched.has(pass.compiled));
    launched.add(pass.compiled);

    const events: EventTimes[] = [];
    const launch = (i: number) => this.enqueue(pass, placement, events.length + i ? placement.turn() : first);
    const readAll = () => readOutputs(plan, placement, this.options.room);
    let readbacks: Readbacks | undefined;
    let isSet = true;
    while (isSet && events.length < count) {
      if (beforeRepeat) await beforeRepeat(events.length);
      const length = flag || beforeRepeat ? 1 : Math.min(REPEATS_AT_ONCE, count - events.length);
      // Given back to back, the commands reach the driver in one trip off the event loop.
      const [times, flagged, last] = await Promise.all([
        Promise.all(Array.from({ length }, (_, i) => launch(i))),
        flag ? placement.of(memoryOf(plan, flag)!.name).read() : undefined,
        read && !flag && events.length + length === count ? readAll() : undefined,
      ]);
      events.push(...times);
      isSet = flagged?.bytes.some(Boolean) ?? true;
      readbacks = last;
    }
    if (read) readbacks ??= await readAll();
    return [{ ...executionOf(plan, placement, events), exhausted: flag !== undefined && isSet }, readbacks];
  }

  /** The last executions of a pass, or of those of a loop, if others would do exactly the same; and how to keep others. */
  async recall(passes: readonly Launchable[]): Promise<{ last?: Execution[]; keep(executions: Execution[]): void }> {
    const memory = this.memoryOf(passes[0]!);
    const each = await Promise.all(passes.map((pass) => causesOf(pass, this.surroundings)));
    const causes = each.includes(undefined) ? undefined : each.flat();
    const known = lastExecutions.get(memory);
    const holds =
      causes &&
      known &&
      isSame(known.causes, causes) &&
      [...known.executions.flatMap(({ outputs }) => outputs), ...known.copies.values()].every((one) => one.isCurrent);
    if (holds) {
      for (const pass of passes) this.memoryOf(pass).retain();
      for (const [name, copy] of known.copies) this.outputs.set(name, copy);
    }
    const carried = [...(passes[0]!.loop?.carried.values() ?? [])].map(({ ref }) => nameOfOutput(lastRoundOf(ref)));
    return {
      last: holds ? known.executions : undefined,
      keep: (executions) => {
        const copies = new Map(
          carried.filter((name) => this.outputs.has(name)).map((name) => [name, this.outputs.get(name)!]),
        );
        if (causes) lastExecutions.set(memory, { executions, copies, causes });
      },
    };
  }

  /** A conversion goes through the host, whose store hears of a loop's outputs only after the last round. */
  private async pictureOf(ref: PictureSource['ref']): Promise<StoredPicture> {
    const looped = ref.kind === 'earlier' && this.looped.has(nameOfPass(ref.pass));
    const stored = looped ? await this.outputOf(ref)?.fetch() : undefined;
    return stored?.kind === 'picture' ? stored : this.options.pictureOf(ref);
  }

  private memoryOf({ id }: Launchable): PassMemory {
    return this.device.memoryOf(nameOfPass(id));
  }
}
