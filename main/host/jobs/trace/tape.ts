/** Launches the traced copy of a pass, and reads its tape. */
import { perObject } from '../../../../common/per-object.js';
import { bytesBoundTo, samplersOf } from '../../../../common/plan/bound.js';
import { carriesOver } from '../../../../common/plan/plan.js';
import type { Source } from '../../../../common/source/read.js';
import {
  EVENTS,
  HEADER,
  MAX_WRITERS,
  SHARED,
  TAPE_WORDS,
  WRITER_LIST,
} from '../../../../common/source/variants/trace/tape.js';
import { traceKernel, type TracedKernel } from '../../../../common/source/variants/trace/traced-kernel.js';
import { Buffer, type Context } from '../../../opencl/index.js';
import type { Execution } from '../../execute/executor.js';
import { goRound } from '../../execute/loop.js';
import { variantOf } from '../../inspect/variant.js';
import { togetherWith } from '../../pipeline/loop.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { varied } from '../../pipeline/slices.js';

/** The words of the header that the host sets. The rest are 0. */
export type Orders = Partial<Record<keyof typeof HEADER, number | readonly number[]>>;

/** The buffers are kept from one trace to the next, since the map of writers still holds. */
const buffersOf = perObject(() => new Map<string, Buffer>());
const copies = new WeakMap<Source, { key: string; kernel: TracedKernel }>();

function copyOf({ source, kernel, plan }: ReadyPass, watches: readonly string[]): TracedKernel {
  const options = { samplers: samplersOf(plan), watches, local: plan.launch.local };
  const key = JSON.stringify([kernel.name, options]);
  if (copies.get(source)?.key !== key) copies.set(source, { key, kernel: traceKernel(source, kernel.name, options) });
  return copies.get(source)!.kernel;
}

export class Tape {
  /** The launch that is traced. */
  readonly slice: ReadyPass;
  readonly kernel: TracedKernel;
  private readonly context: Context;

  constructor(
    readonly pass: ReadyPass,
    readonly sliceIndex: number,
    readonly watches: readonly string[],
  ) {
    this.slice = pass.slices?.[sliceIndex] ?? pass;
    this.kernel = copyOf(this.slice, watches);
    this.context = pass.run.executor.device.context;
  }

  /** The same buffer for as long as it is large enough. */
  buffer(name: 'log' | 'tape' | 'map', bytes = 4): Buffer {
    const kept = buffersOf(this.context);
    if ((kept.get(name)?.byteLength ?? 0) < bytes) {
      kept.get(name)?.dispose();
      kept.set(name, new Buffer(this.context, bytes));
    }
    return kept.get(name)!;
  }

  async words(name: 'log' | 'tape' | 'map', first: number, count: number): Promise<Uint32Array> {
    const words = new Uint32Array(count);
    if (count) await this.context.queue.read(this.buffer(name), words, 4 * first);
    return words;
  }

  /** The header with the list of writers. */
  head(): Promise<Uint32Array> {
    return this.words('tape', 0, WRITER_LIST + MAX_WRITERS);
  }

  async contents() {
    const head = await this.head();
    const logWords = this.kernel.logBytes / 4;
    const [events, shared, log] = await Promise.all([
      this.words('tape', EVENTS, head[HEADER.used]!),
      this.words('tape', SHARED, Math.min(head[HEADER.sharedUsed]!, TAPE_WORDS - SHARED)),
      this.words('log', logWords, logWords),
    ]);
    return { head, events, log, shared: { words: shared, wholeEpochs: ~head[HEADER.firstLostEpoch]! >>> 0 } };
  }

  /** Builds the copy. */
  variant(slice = this.slice): Promise<ReadyPass> {
    const { text, logBytes, sizedParameters } = slice === this.slice ? this.kernel : copyOf(slice, this.watches);
    const sizes = sizedParameters.map((name) => BigUint64Array.of(BigInt(bytesBoundTo(slice.plan, name))));
    const own = [this.buffer('log', 2 * logBytes), this.buffer('tape', 4 * TAPE_WORDS), this.buffer('map')];
    return variantOf({ ...slice, slices: undefined }, text, [...own, ...sizes]);
  }

  /**
   * Takes the pass's loop up to its launch in a round, or by default to the end, and gives the round that it has got to.
   * The pass's own part in that is played by its copy, which cannot crash or hang.
   */
  async reachRound(wanted?: number): Promise<number> {
    const { executor } = this.pass.run;
    const copy = await varied(this.pass, (slice) => this.variant(slice));
    let reached = 0;
    await goRound(executor, togetherWith(copy), async (pass, round) => {
      reached = round;
      if (pass === copy && round === wanted) return undefined;
      const beforeRepeat = pass === copy ? () => this.order({}) : undefined;
      return (await executor.launch(pass, { silent: true, goesOn: round > 0, beforeRepeat }))[0];
    });
    return reached;
  }

  /** `ordersFor` is called before each launch, when the tape still holds the one before. */
  async launch(ordersFor: (repeat: number) => Orders | Promise<Orders>, repeats = Infinity): Promise<Execution> {
    const { pass, sliceIndex } = this;
    const { executor } = pass.run;
    const sequence = {};
    const placed = (index: number) => pass.slices && { sequence, index };
    const leading = carriesOver(pass.plan) ? (pass.slices?.slice(0, sliceIndex) ?? []) : [];
    for (const [index, slice] of leading.entries())
      await executor.launch(
        { ...(await this.variant(slice)), slice: placed(index) },
        { beforeRepeat: () => this.order({}) },
      );
    const variant = await this.variant();
    const { launch } = variant.plan;
    const repeat = launch.repeat && { ...launch.repeat, count: Math.min(launch.repeat.count, repeats) };
    const [execution] = await executor.launch(
      { ...variant, plan: { ...variant.plan, launch: { ...launch, repeat } }, slice: placed(sliceIndex) },
      { silent: true, beforeRepeat: async (index) => this.order(await ordersFor(index)) },
    );
    return execution;
  }

  private async order(orders: Orders): Promise<void> {
    const header = new Uint32Array(HEADER.words);
    for (const [name, value] of Object.entries(orders)) header.set([value].flat(), HEADER[name as keyof Orders]);
    await Promise.all([this.buffer('tape').write(header), this.context.queue.fill(this.buffer('log'))]);
  }
}
