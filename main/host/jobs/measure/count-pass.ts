/** Launches the counting copy of a pass: once to count in every work-item, and once to record a sample of warps. */
import { Cells } from '../../../../common/lines/cost-map.js';
import type { MemoryModel } from '../../../../common/lines/memory-models.js';
import type { Counts } from '../../../../common/lines/rows.js';
import { chooseSample, tallyTape, totalsIn, type Sample } from '../../../../common/lines/sample.js';
import type { CountedPass } from '../../../../common/profile/lines.js';
import { sum } from '../../../../common/profile/statistics.js';
import { product } from '../../../../common/sizes.js';
import { countKernel } from '../../../../common/source/variants/count/counted-kernel.js';
import { REEL, STRIPES, TOTAL, type Warping } from '../../../../common/source/variants/count/counters.js';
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
async function counterOf(slices: ReadyPass[], name: string, lanes: number) {
  const first = slices[0]!;
  const [warping, cells] = [warpingOf(first, lanes), new Cells(first.plan)];
  const isOneSize = slices.every((each) => localOf(each)?.join() === localOf(first)?.join());
  const kernel = countKernel(first.source, first.kernel.name, warping, isOneSize ? localOf(first) : undefined);
  const scratch = (part: string, bytes: number) => first.run.executor.scratch(first, `${name} ${part}`, bytes);
  const buffers = {
    totals: await scratch('totals', 4 * STRIPES * TOTAL.words * kernel.blocks.length),
    warps: await scratch('warps', 4 * Math.max(1, ...slices.map((each) => mostWarpsOf(each, warping)))),
    cells: await scratch('cells', cells.bytes),
    tape: await scratch('no tape', 4),
  };
  let runs: number[] = [];
  let limit = 0;
  return {
    variantOf(slice: ReadyPass): Promise<ReadyPass> {
      const memory = [buffers.totals, buffers.warps, buffers.cells, buffers.tape].map(({ object }) => object);
      return variantOf(slice, kernel.text, [...memory, Uint32Array.of(limit), cells.layout]);
    },

    /** After the launches that count. Those that follow record. */
    async loadTape(pass: ReadyPass): Promise<Sample> {
      const totals = totalsIn(await readWords(buffers.totals), kernel.blocks.length);
      const warps = await readWords(buffers.warps);
      const sample = chooseSample(warps, totals, lanes);
      const tape = new Uint32Array(sample.tapeWords);
      warps.fill(0);
      for (const { warp, start, capacity } of sample.reels)
        [warps[warp], tape[start + REEL.capacity]] = [start, capacity];
      buffers.tape = await pass.run.executor.scratch(pass, `${name} tape`, tape.byteLength);
      await Promise.all([buffers.tape.write(asBytes(tape)), buffers.warps.write(asBytes(warps))]);
      [runs, limit] = [totals.runs, sample.limit];
      return sample;
    },

    async countsOf(sample: Sample, model: MemoryModel): Promise<Counts> {
      return { kernel, runs, tallies: tallyTape(kernel, sample, await readWords(buffers.tape), model) };
    },

    costMap: async (launches: number) => cells.mapOf(await readWords(buffers.cells), launches),
  };
}

type Counter = Awaited<ReturnType<typeof counterOf>>;

async function countersOf(pass: ReadyPass, lanes: number): Promise<Map<ReadyPass['source'], Counter>> {
  const slices = variantsOf(pass);
  const counters = new Map<ReadyPass['source'], Counter>();
  for (const source of new Set(slices.map((each) => each.source))) {
    const sharing = slices.filter((each) => each.source === source);
    counters.set(source, await counterOf(sharing, `counter ${counters.size}`, lanes));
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
    passes.map((pass, i) => Promise.all(all[i]!.map((counter) => counter.loadTape(pass)))),
  );
  for (const [i, execution] of (await launch()).entries()) reportExecution(passes[i]!, execution);
  reporter.whole.enter('preparing');
  return Promise.all(passes.map((pass, i) => countsOf(pass, all[i]!, samples[i]!, counted[i]!.launches, model)));
}
