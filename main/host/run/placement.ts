/** Gives each of a pass's buffers and images its memory on the device, and its first contents. */
import { memoriesOf, type MemoryArgument } from '../../../common/plan/plan.js';
import { crop } from '../pixels/crop.js';
import { giveBack } from '../pixels/spare.js';
import { isReady, toDevice } from '../pixels/to-device.js';
import type { Allocation } from './allocation.js';
import { slotOf } from './bench.js';
import type { PreparedPass } from './prepare.js';

/** Enqueues commands, and resolves when they have ended. */
export type Upload = () => Promise<unknown> | undefined;

const NOTHING: Upload = () => undefined;

const isWritten = ({ plan }: PreparedPass, name: string): boolean =>
  plan.outputs.some(({ argument }) => argument === name);

export class Placement {
  private readonly allocations = new Map<string, Allocation>();
  private readonly memories: MemoryArgument[];

  constructor(
    private readonly pass: PreparedPass,
    /** Other fill patterns than the plan's, by argument. */
    private readonly fills?: ReadonlyMap<string, Uint8Array>,
  ) {
    this.memories = memoriesOf(pass.plan);
    for (const argument of this.memories)
      this.allocations.set(argument.name, this.lent(argument) ?? this.allocate(argument));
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
    return this.memories.flatMap(({ name, initial, previous }) =>
      initial.kind === 'fill' && !previous ? [this.filling(name, initial.pattern)] : [],
    );
  }

  /** For when the launches have ended. */
  settle(): void {
    const { plan, work } = this.pass;
    for (const { argument } of plan.outputs) this.of(argument).touch();
    for (const { previous } of plan.launch.repeat ? [] : this.memories) {
      if (previous) this.of(previous).remember(work.position.sequence, `${work.position.index}`);
    }
  }

  /** Whether it holds the output of the frame or page before. A pass that repeats starts afresh with each. */
  private holdsLastResult(name: string): boolean {
    const { sequence, index } = this.pass.work.position;
    return !this.pass.plan.launch.repeat && this.of(name).holds(sequence, `${index - 1}`);
  }

  private swap({ name, previous }: MemoryArgument): void {
    const { bench, report } = this.pass;
    const [own, other] = [this.of(name), this.of(previous!)];
    this.allocations.set(name, other).set(previous!, own);
    bench.swap(slotOf(report.name, name), slotOf(report.name, previous!));
  }

  private typeOf(name: string) {
    return this.pass.kernel.parameters.find((each) => each.name === name)!.type;
  }

  /** An earlier pass's own memory, where the kernel only reads it and takes it as the same kind of object. */
  private lent({ name, initial, memory, previous }: MemoryArgument): Allocation | undefined {
    if (initial.kind !== 'earlier' || previous || isWritten(this.pass, name)) return undefined;
    const type = this.typeOf(name);
    const made = initial.source.made!;
    const fits =
      type.kind === 'pointer'
        ? !made.image && type.space === 'global' && memory.bytes <= made.bytes
        : made.image?.type === memory.image?.type;
    return fits ? this.pass.work.made.residentOf(initial.source)?.allocation : undefined;
  }

  private allocate({ name, memory, previous }: MemoryArgument): Allocation {
    const { work, bench, plan, report } = this.pass;
    const type = this.typeOf(name);
    const isSwapped = previous !== undefined || this.memories.some((each) => each.previous === name);
    const isShared =
      isSwapped ||
      (work.place.pass !== undefined && isWritten(this.pass, name)) ||
      plan.arguments.some((each) => each.kind === 'same' && each.parameter === name);
    const access =
      type.kind !== 'image' || isShared || type.access === 'read_write' ? 'rw' : type.access === 'read' ? 'r' : 'w';
    const padded = work.job.kind !== 'simulate' && type.kind === 'pointer' && type.space === 'global' && !isSwapped;
    return bench.allocation(slotOf(report.name, name), { memory, access, padded });
  }

  private filling(name: string, pattern: Uint8Array): Upload {
    const allocation = this.of(name);
    return () => allocation.fill(this.fills?.get(name) ?? pattern);
  }

  private async loadOne(argument: MemoryArgument, replayed: boolean): Promise<Upload> {
    const { name, memory, initial, previous } = argument;
    const { work } = this.pass;
    const allocation = this.of(name);
    if (initial.kind === 'fill') return this.filling(name, initial.pattern);
    if (initial.kind === 'bytes') return () => allocation.write(initial.bytes);
    if (initial.kind === 'earlier') {
      const made = work.made.residentOf(initial.source)!.allocation!;
      return made === allocation ? NOTHING : () => allocation.copy(made);
    }
    const { source, conversion } = initial;
    const stored = await work.store.picture(source.ref);
    const recipe = JSON.stringify([source.region, conversion]);
    const isKept = !previous && !isWritten(this.pass, name);
    if (isKept && allocation.holds(stored, recipe)) return NOTHING;
    const picture = crop(stored.picture, source.region);
    const bytes = toDevice(picture, memory.format, conversion, name);
    const isShared = isReady(picture, memory.format, conversion);
    return async () => {
      await allocation.write(bytes);
      if (!replayed && !isShared) giveBack(bytes);
      if (isKept) allocation.remember(stored, recipe);
    };
  }
}
