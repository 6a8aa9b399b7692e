/** Launches the counting copy of a pass: once to count in every work-item, and once to record a sample of warps. */
import { Cells } from '../../../../common/lines/cost-map.js';
import type { MemoryModel } from '../../../../common/lines/memory-models.js';
import type { Counts } from '../../../../common/lines/rows.js';
import { chooseSample, tallyTape, totalsIn, type Sample } from '../../../../common/lines/sample.js';
import type { CountedPass } from '../../../../common/profile/lines.js';
import { sum } from '../../../../common/profile/statistics.js';
import { product } from '../../../../common/sizes.js';
import { countKernel, type CountedKernel } from '../../../../common/source/variants/count/counted-kernel.js';
import { REEL, STRIPES, TOTAL, type Warping } from '../../../../common/source/variants/count/counters.js';
import type { Allocation } from '../../execute/allocation.js';
import type { Execution } from '../../execute/executor.js';
import { launchTogether } from '../../execute/loop.js';
import { readWords, variantOf } from '../../inspect/variant.js';
import { reportExecution } from '../../pipeline/outputs.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { varied, variantsOf } from '../../pipeline/slices.js';
import { asBytes } from '../../pixels/samples.js';

export type PassCounts = Pick<CountedPass, 'warps' | 'sampledWarps' | 'costMap'> & { counts: Counts[] };

const localOf = ({ plan, kernel }: ReadyPass) => plan.launch.local ?? kernel.requiredLocalSize;

function warpingOf(pass: ReadyPass, lanes: number): Warping {
  const { localId, groupId } = pass.kernel.dimensions;
  return { lanes, byGroup: !!(localOf(pass) ?? localId ?? groupId) };
}

function mostWarpsOf(pass: ReadyPass, { lanes, byGroup }: Warping): number {
  const { global } = pass.plan.launch;
  const local = byGroup ? (localOf(pass) ?? [1]) : global;
  return product(global.map((size, i) => Math.ceil(size / (local[i] ?? 1)))) * Math.ceil(product(local) / lanes);
}

/** The counting kernel for the slices that share a source, with its buffers. */
class Counter {
  private constructor(
    private readonly name: string,
    readonly kernel: CountedKernel,
    readonly cells: Cells,
    private readonly buffers: Record<'totals' | 'warps' | 'cells' | 'tape', Allocation>,
  ) {}

  private runs: number[] = [];
  private limit = 0;

  static async of(slices: ReadyPass[], name: string, lanes: number): Promise<Counter> {
    const pass = slices[0]!;
    const [warping, cells] = [warpingOf(pass, lanes), new Cells(pass.plan)];
    const isOneSize = slices.every((each) => localOf(each)?.join() === localOf(pass)?.join());
    const kernel = countKernel(pass.source, pass.kernel.name, warping, isOneSize ? localOf(pass) : undefined);
    const scratch = (part: string, bytes: number) => pass.run.executor.scratch(pass, `${name} ${part}`, bytes);
    return new Counter(name, kernel, cells, {
      totals: await scratch('totals', 4 * STRIPES * TOTAL.words * kernel.blocks.length),
      warps: await scratch('warps', 4 * Math.max(1, ...slices.map((each) => mostWarpsOf(each, warping)))),
      cells: await scratch('cells', cells.bytes),
      tape: await scratch('no tape', 4),
    });
  }

  variantOf(slice: ReadyPass): Promise<ReadyPass> {
    const { totals, warps, cells, tape } = this.buffers;
    const memory = [totals, warps, cells, tape].map(({ object }) => object);
    return variantOf(slice, this.kernel.text, [...memory, Uint32Array.of(this.limit), this.cells.layout]);
  }

  /** After the launches that count. Those that follow record. */
  async loadTape(pass: ReadyPass, lanes: number): Promise<Sample> {
    const { buffers } = this;
    const [totals, warps] = [
      totalsIn(await readWords(buffers.totals), this.kernel.blocks.length),
      await readWords(buffers.warps),
    ];
    const sample = chooseSample(warps, totals, lanes);
    const tape = new Uint32Array(sample.tapeWords);
    warps.fill(0);
    for (const { warp, start, capacity } of sample.reels)
      [warps[warp], tape[start + REEL.capacity]] = [start, capacity];
    buffers.tape = await pass.run.executor.scratch(pass, `${this.name} tape`, tape.byteLength);
    await Promise.all([buffers.tape.write(asBytes(tape)), buffers.warps.write(asBytes(warps))]);
    [this.runs, this.limit] = [totals.runs, sample.limit];
    return sample;
  }

  async countsOf(sample: Sample, model: MemoryModel): Promise<Counts> {
    const { kernel, runs } = this;
    return { kernel, runs, tallies: tallyTape(kernel, sample, await readWords(this.buffers.tape), model) };
  }

  async costMap(launches: number) {
    return this.cells.mapOf(await readWords(this.buffers.cells), launches);
  }
}

async function countersOf(pass: ReadyPass, lanes: number): Promise<Map<ReadyPass['source'], Counter>> {
  const slices = variantsOf(pass);
  const counters = new Map<ReadyPass['source'], Counter>();
  for (const source of new Set(slices.map((each) => each.source))) {
    const sharing = slices.filter((each) => each.source === source);
    counters.set(source, await Counter.of(sharing, `counter ${counters.size}`, lanes));
  }
  return counters;
}

async function countsOf(pass: ReadyPass, all: Counter[], samples: Sample[], launches: number, model: MemoryModel) {
  const globalOf = ({ plan }: ReadyPass) => plan.launch.global.join();
  const isOneShape = all.length === 1 && variantsOf(pass).every((slice) => globalOf(slice) === globalOf(pass));
  return {
    counts: await Promise.all(all.map((counter, i) => counter.countsOf(samples[i]!, model))),
    warps: sum(samples.map(({ warps }) => warps)),
    sampledWarps: sum(samples.map(({ reels }) => reels.length)),
    costMap: isOneShape && launches ? await all[0]!.costMap(launches) : undefined,
  };
}

/** Of one pass, or of those of a loop. Later passes take the outputs of the counting kernels. */
export async function countPasses(passes: ReadyPass[], model: MemoryModel): Promise<PassCounts[]> {
  const [{ run, reporter }] = passes as [ReadyPass];
  const counters: Awaited<ReturnType<typeof countersOf>>[] = [];
  for (const pass of passes) counters.push(await countersOf(pass, model.lanes));
  async function launch(): Promise<Execution[]> {
    const copies = [];
    for (const [i, pass] of passes.entries())
      copies.push(await varied(pass, (slice) => counters[i]!.get(slice.source)!.variantOf(slice)));
    return (await launchTogether(run.executor, copies, () => ({ silent: true }))).map(([execution]) => execution);
  }

  const counted = await launch();
  const all = counters.map((own) => [...own.values()]);
  const samples = await Promise.all(
    passes.map((pass, i) => Promise.all(all[i]!.map((counter) => counter.loadTape(pass, model.lanes)))),
  );
  for (const [i, execution] of (await launch()).entries()) reportExecution(passes[i]!, execution);
  reporter.whole.enter('preparing');
  return Promise.all(passes.map((pass, i) => countsOf(pass, all[i]!, samples[i]!, counted[i]!.launches, model)));
}
