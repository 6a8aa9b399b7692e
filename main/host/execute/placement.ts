/** Gives each of a pass's buffers and images its memory on the device, and its first contents. */
import { isLone, type OutputId, type PassId } from '../../../common/ids.js';
import { lastRoundOf, type Loop } from '../../../common/plan/loop.js';
import {
  memoriesOf,
  type Initial,
  type Memory,
  type MemoryArgument,
  type PassPlan,
  type PictureSource,
} from '../../../common/plan/plan.js';
import { firstPixelOf, sliceOf } from '../../../common/plan/slices.js';
import type { StoredPicture } from '../../../common/run/host-protocol.js';
import type { KernelFacts } from '../../../common/source/facts.js';
import type { Kernel, RawArgument } from '../../opencl/index.js';
import { pixelsOf } from '../pixels/crop.js';
import { giveBack } from '../pixels/spare.js';
import { isReady, toDevice } from '../pixels/to-device.js';
import { spareBytes, type Allocation } from './allocation.js';
import type { DeviceOutput } from './device-output.js';
import type { PassMemory } from './open-device.js';
import type { Position } from './sequence.js';

/** All that it takes to launch a pass. */
export interface Launchable {
  readonly id: PassId;
  readonly plan: PassPlan;
  readonly kernel: KernelFacts;
  readonly compiled: Kernel;
  /** What a rewritten kernel takes after the user's arguments. */
  readonly extra?: RawArgument[];
  /** Set for a pass that runs on each slice of a volume: what is launched for each. The rest is that of the first. */
  readonly slices?: readonly Launchable[];
  /** Set on one of those, while it is launched. */
  readonly slice?: Position;
  readonly loop?: Loop;
}

/** Where the contents that a plan names are to be had. */
export interface Surroundings {
  position: Position;
  /** Buffers get no room to spare, for a simulator that watches their ends itself. */
  exactSizes: boolean;
  pictureOf: (ref: PictureSource['ref']) => Promise<StoredPicture>;
  outputOf: (id: OutputId) => DeviceOutput | undefined;
  /** Gives pages that the program sees, where the results go to one and the device works in the host's memory. */
  sharedPages?: (byteLength: number) => ArrayBuffer | undefined;
}

/** The pictures that a run's passes have put on the device, and the version that their memory had then. */
export type Uploaded = Map<string, { allocation: Allocation; version: number }>;

/** Enqueues commands, and resolves when they have ended. */
export type Upload = () => Promise<unknown> | undefined;

const NOTHING: Upload = () => undefined;

const isWritten = ({ plan }: Launchable, name: string): boolean =>
  plan.outputs.some(({ argument }) => argument === name);

/** After a loop's first round, an argument that is carried takes an output of the round before in place of its start. */
export function inThisRound(
  { plan, loop }: Launchable,
  argument: MemoryArgument,
  { outputOf }: Surroundings,
): MemoryArgument {
  const made = argument.carried === undefined ? undefined : loop?.carried.get(argument.carried);
  const last = made && { ...made, ref: lastRoundOf(made.ref) };
  if (!last || !outputOf(last.ref)) return argument;
  return { ...argument, initial: { kind: 'earlier', source: plan.slices ? sliceOf(last, 0) : last, isInput: false } };
}

export class Placement {
  private readonly allocations = new Map<string, Allocation>();
  private readonly memories: MemoryArgument[];

  constructor(
    private readonly pass: Launchable,
    private readonly kept: PassMemory,
    private readonly surroundings: Surroundings,
    private readonly uploaded: Uploaded,
    /** The kernel and its launch are those that were planned, so what the plan has proved of them holds. */
    private readonly isAsPlanned = false,
  ) {
    this.memories = memoriesOf(pass.plan).map((argument) => inThisRound(pass, argument, surroundings));
    for (const argument of this.memories)
      this.allocations.set(argument.name, this.lent(argument) ?? this.shared(argument) ?? this.allocate(argument));
  }

  of(name: string): Allocation {
    return this.allocations.get(name)!;
  }

  /**
   * Does the slow part of loading every argument, and gives the commands that are left. Each may be given only once,
   * unless they are to be `replayed`.
   */
  async load({ replayed = false } = {}): Promise<Upload[]> {
    for (const argument of this.memories) {
      if (argument.previous && this.holdsLastResult(argument.previous)) this.swap(argument);
    }
    const uploads = [];
    for (const argument of this.memories) {
      uploads.push(
        argument.previous && this.holdsLastResult(argument.name) ? NOTHING : await this.loadOne(argument, replayed),
      );
    }
    return uploads;
  }

  /** Gets ready for the next repeat. What is changed in place stays as the last launch left it. */
  turn(): Upload[] {
    for (const argument of this.memories) if (argument.previous) this.swap(argument);
    return this.memories.flatMap(({ name, initial, previous, carried }) =>
      initial.kind === 'fill' && !previous && !carried ? [this.filling(name, initial)] : [],
    );
  }

  /** For when the launches have ended. */
  settle(): void {
    const [{ plan }, { position }] = [this.pass, this];
    for (const { argument } of plan.outputs) this.of(argument).touch();
    for (const argument of this.memories) {
      const [upload, allocation] = [this.uploadOf(argument), this.of(argument.name)];
      if (upload) this.uploaded.set(upload, { allocation, version: allocation.version });
    }
    for (const { previous } of plan.launch.repeat ? [] : this.memories) {
      if (previous) this.of(previous).remember(position.sequence, `${position.index}`);
    }
  }

  private get position(): Position {
    return this.pass.slice ?? this.surroundings.position;
  }

  /** Whether it holds the output of the frame or slice before. A pass that repeats starts afresh with each. */
  private holdsLastResult(name: string): boolean {
    const { sequence, index } = this.position;
    return !this.pass.plan.launch.repeat && this.of(name).holds(sequence, `${index - 1}`);
  }

  private swap({ name, previous }: MemoryArgument): void {
    const [own, other] = [this.of(name), this.of(previous!)];
    this.allocations.set(name, other).set(previous!, own);
    this.kept.swap(name, previous!);
  }

  private typeOf(name: string) {
    return this.pass.kernel.parameters.find((each) => each.name === name)!.type;
  }

  /** An earlier pass's own memory, where the kernel only reads it and takes it as the same kind of object. */
  private lent({ name, initial, memory, previous }: MemoryArgument): Allocation | undefined {
    if (initial.kind !== 'earlier' || initial.source.slices || previous || isWritten(this.pass, name)) return undefined;
    const type = this.typeOf(name);
    const made = initial.source.made!;
    const fits =
      type.kind === 'pointer'
        ? !made.image && type.space === 'global' && memory.bytes <= made.bytes
        : made.image?.type === memory.image?.type && made.imageType === memory.imageType;
    return fits ? this.earlier(initial.source) : undefined;
  }

  /** The same for the arguments, of any pass, that only read one picture laid out in one way. */
  private uploadOf({ name, initial, memory, previous }: MemoryArgument): string | undefined {
    if (initial.kind !== 'picture' || initial.source.ref.kind !== 'input' || initial.source.slices) return undefined;
    const [{ ref, region, channel }, type] = [initial.source, this.typeOf(name)];
    if (previous || isLone(this.pass.id) || isWritten(this.pass, name)) return undefined;
    if (type.kind !== 'pointer' || type.space !== 'global') return undefined;
    return JSON.stringify([ref, region, channel, initial.conversion, memory.format, memory.bytes]);
  }

  private shared(argument: MemoryArgument): Allocation | undefined {
    const known = this.uploaded.get(this.uploadOf(argument) ?? '');
    return known && known.version === known.allocation.version ? known.allocation : undefined;
  }

  private earlier({ ref }: PictureSource): Allocation | undefined {
    return ref.kind === 'earlier' ? this.surroundings.outputOf(ref)?.allocation : undefined;
  }

  private allocate({ name, memory, previous }: MemoryArgument): Allocation {
    const { id, plan } = this.pass;
    const type = this.typeOf(name);
    const isSwapped = previous !== undefined || this.memories.some((each) => each.previous === name);
    const isShared =
      isSwapped ||
      ((!isLone(id) || !!plan.slices) && isWritten(this.pass, name)) ||
      plan.arguments.some((each) => each.kind === 'same' && each.parameter === name);
    const access =
      type.kind !== 'image' || isShared || type.access === 'read_write' ? 'rw' : type.access === 'read' ? 'r' : 'w';
    const padded = !this.surroundings.exactSizes && type.kind === 'pointer' && type.space === 'global' && !isSwapped;
    const pages = padded ? this.pagesFor(name, memory) : undefined;
    return this.kept.allocation(pages ? `${name} shared` : name, { memory, access, padded, pages });
  }

  /** An output is made where the program will see it, unless another launch may use it or it would be mostly padding. */
  private pagesFor(name: string, memory: Memory) {
    const [{ id, slice, loop }, { sharedPages }] = [this.pass, this.surroundings];
    if (!sharedPages || !this.isAsPlanned || !isLone(id) || slice || loop || !isWritten(this.pass, name))
      return undefined;
    const spare = spareBytes(memory);
    const pages = 8 * spare <= memory.bytes ? sharedPages(memory.bytes + spare) : undefined;
    return pages && new Uint8Array(pages);
  }

  private filling(name: string, { pattern, overwritten }: Initial & { kind: 'fill' }): Upload {
    const allocation = this.of(name);
    return () => (overwritten && this.isAsPlanned ? allocation.leave() : allocation.fill(pattern));
  }

  private async loadOne(argument: MemoryArgument, replayed: boolean): Promise<Upload> {
    const { name, memory, initial, previous } = argument;
    const allocation = this.of(name);
    if (initial.kind === 'fill') return this.filling(name, initial);
    const isKept = !previous && !isWritten(this.pass, name);
    if (initial.kind === 'bytes') {
      if (isKept && allocation.holds(initial.bytes, '')) return NOTHING;
      return async () => {
        await allocation.write(initial.bytes);
        if (isKept) allocation.remember(initial.bytes, '');
      };
    }
    const { source } = initial;
    const slice = (source.slices && this.pass.slice?.index) ?? 0;
    if (initial.kind === 'earlier') {
      const made = this.earlier(source)!;
      return made === allocation ? NOTHING : () => allocation.copy(made, firstPixelOf(made.memory, slice));
    }
    const { conversion } = initial;
    const stored = await this.surroundings.pictureOf(source.ref);
    const recipe = JSON.stringify([source.region, source.channel, slice, conversion]);
    if (isKept && allocation.holds(stored, recipe)) return NOTHING;
    const picture = pixelsOf(stored.picture, source, slice);
    const bytes = toDevice(picture, memory.format, conversion, name);
    const isShared = isReady(picture, memory.format, conversion);
    return async () => {
      await allocation.write(bytes);
      if (!replayed && !isShared) giveBack(bytes);
      if (isKept) allocation.remember(stored, recipe);
    };
  }
}
