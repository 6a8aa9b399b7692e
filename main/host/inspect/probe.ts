/** Sees inside a kernel: one value of every work-item as a picture, and printf for one pixel alone. */
import { WorkItemGrid } from '../../../common/checks/work-items.js';
import { showApart, showNumber } from '../../../common/digits.js';
import { note } from '../../../common/findings/finding.js';
import { isFloat, SAMPLE_ARRAYS, type Picture, type Samples } from '../../../common/picture.js';
import { sampleOf } from '../../../common/plan/layout.js';
import type { Probe } from '../../../common/run/request.js';
import { PROBE_OUTPUT, probesOf } from '../../../common/run/terms.js';
import { product } from '../../../common/sizes.js';
import { limitPrintf } from '../../../common/source/variants/limit-printf.js';
import { probeKernel, reachesLine, selectionOf, type ProbedKernel } from '../../../common/source/variants/probe.js';
import { launchTogether } from '../execute/loop.js';
import { togetherWith } from '../pipeline/loop.js';
import { tableFrom } from '../pixels/from-device.js';
import { asBytes, asNumbers, carrierOf, viewOf } from '../pixels/samples.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import { varied, variantsOf } from '../pipeline/slices.js';
import { stacked } from '../pixels/join.js';
import type { Stored } from '../store.js';
import { isSurvivable, keepMask, maskOf, mostWorkItems, readWords, variantOf } from './variant.js';

/** Of one launch. */
interface Recording extends ProbedKernel {
  pass: ReadyPass;
  bytes: Uint8Array;
  values: Samples;
  visits: Uint32Array;
  isRecorded: (workItem: number) => boolean;
}

/**
 * Each work-item's value lies at its global id. A third dimension that runs over no slices has its planes below each
 * other. The picture has the size of the pass's own, unless work-items beyond that computed the value too.
 */
function pictureOf(
  { pass: { plan }, scalar, components, values, visits, isRecorded }: Recording,
  grid?: WorkItemGrid,
): Picture {
  const { global, offset = [] } = plan.launch;
  const base = grid?.isOneToOne ? grid : undefined;
  const [left = 0, top = 0, front = 0] = base && offset.every((each) => each < base.width * base.height) ? offset : [];
  const isDeep = base ? base.depth > 1 : !!plan.takesVolume && global.length === 3;
  const [columns, first] = base?.isFlat ? [base.width, left] : [global[0]!, 0];
  const rows = !isDeep ? Infinity : base?.isFlat ? base.height : global[1]!;
  const corner = base?.isFlat ? ([0, 0, 0] as const) : ([left, top, isDeep ? front : 0] as const);
  const turned = (fast: number, slow: number): [number, number] => (grid?.isTurned ? [slow, fast] : [fast, slow]);
  let [width, height, depth] = base
    ? [base.width, base.height, base.depth]
    : [...turned(columns, Math.min(rows, visits.length / columns)), isDeep ? global[2]! : 1];
  const forEachValue = (visit: (item: number, x: number, y: number, z: number) => void): void => {
    for (let item = 0; item < visits.length; item++) {
      if (!isRecorded(item)) continue;
      const row = Math.floor((first + item) / columns);
      const [x, y] = turned(((first + item) % columns) + corner[0], (row % rows) + corner[1]);
      visit(item, x, y, Math.floor(row / rows) + corner[2]);
    }
  };
  forEachValue((_, x, y, z) => {
    width = Math.max(width, x + 1);
    height = Math.max(height, y + 1);
    depth = Math.max(depth, z + 1);
  });
  const type = carrierOf(sampleOf(scalar));
  const data = new SAMPLE_ARRAYS[type](width * height * depth * components).fill(isFloat(type) ? NaN : 0);
  forEachValue((item, x, y, z) => {
    const at = ((z * height + y) * width + x) * components;
    for (let i = 0; i < components; i++) data[at + i] = values[item * components + i]!;
  });
  return { width, height, ...(depth > 1 && { depth }), channels: components, type, data };
}

function layOut(recordings: Recording[]): Stored {
  const { pass, scalar, components } = recordings[0]!;
  const grid = WorkItemGrid.of(pass.plan);
  if (pass.plan.launch.global.length > 1 || grid?.isOneToOne)
    return { kind: 'picture', picture: stacked(recordings.map((each) => pictureOf(each, grid)))!, pages: 1 };
  const format = { sample: sampleOf(scalar), channels: components, stride: components, normalized: false };
  const bytes = new Uint8Array(Buffer.concat(recordings.map((each) => each.bytes)));
  const rows = recordings.map(({ visits }) => visits.length);
  const size = { width: rows.reduce((a, b) => a + b), height: 1, sliceRows: rows.length > 1 ? rows : undefined };
  return {
    kind: 'table',
    table: tableFrom(bytes, { dimensions: 1, ...size, format, bytes: bytes.length }, PROBE_OUTPUT),
  };
}

function describe(recordings: Recording[], { visit }: Probe): string {
  const { expression, components } = recordings[0]!;
  let [least, most, reached, turns, workItems] = [Infinity, -Infinity, 0, 0, 0];
  for (const { values, visits, isRecorded } of recordings) {
    workItems += visits.length;
    for (let item = 0; item < visits.length; item++) {
      turns = Math.max(turns, visits[item]!);
      if (!isRecorded(item)) continue;
      reached++;
      for (let i = item * components; i < (item + 1) * components; i++) {
        if (values[i]! < least) least = values[i]!;
        if (values[i]! > most) most = values[i]!;
      }
    }
  }
  if (!reached) return `No work-item computes ${expression}${turns ? ` more than ${turns} times` : ''}.`;
  const span = least === most ? `is ${showNumber(least)}` : `runs from ${showApart(least, most).join(' to ')}`;
  const range = least > most ? 'is NaN' : span;
  const share = reached === workItems ? 'all' : `${reached} of`;
  const which =
    turns > 1 ? ` It is computed up to ${turns} times, and this is ${visit ? `time ${visit}` : 'the last'}.` : '';
  return `${expression} ${range} in ${share} ${workItems} work-items.${which}`;
}

async function record(pass: ReadyPass, probe: Probe, number: number): Promise<void> {
  const { reporter, run, source, kernel, plan } = pass;
  const slices = pass.slices ?? [pass];
  const selection = selectionOf(source, probe);
  const sources = new Set(variantsOf(pass).map((each) => each.source));
  const copies = new Map([...sources].map((each) => [each, probeKernel(each, kernel.name, selection, probe.visit)]));
  const stored = await run.executor.scratch(
    pass,
    `values ${number}`,
    mostWorkItems(pass) * copies.get(source)!.bytesPerItem,
  );
  const counted = await run.executor.scratch(pass, 'visits', 4 * mostWorkItems(pass));
  const recordings: Recording[] = [];
  async function afterSlice(index: number): Promise<void> {
    const slice = slices[index]!;
    const [probed, workItems] = [copies.get(slice.source)!, product(slice.plan.launch.global)];
    const [all, counts] = await Promise.all([stored.read(), readWords(counted)]);
    const [bytes, visits] = [all.bytes.subarray(0, workItems * probed.bytesPerItem), counts.subarray(0, workItems)];
    const isRecorded = (item: number): boolean => visits[item]! >= (probe.visit ?? 1);
    recordings[index] = {
      ...probed,
      pass: slice,
      bytes,
      values: asNumbers(viewOf(bytes, sampleOf(probed.scalar))),
      visits,
      isRecorded,
    };
    // In a loop, each slice goes on from what it had in the round before.
    const next = recordings[(index + 1) % slices.length];
    if (!next) await Promise.all([stored, counted].map((each) => each.fill(Uint8Array.of(0))));
    else if (pass.loop && pass.slices)
      await Promise.all([stored.write(next.bytes), counted.write(asBytes(next.visits))]);
  }
  const variant = await varied(pass, (slice) =>
    variantOf(slice, copies.get(slice.source)!.text, [stored.object, counted.object]),
  );
  const passes = togetherWith(variant);
  await launchTogether(run.executor, passes, (at) => ({ silent: true, ...(passes[at] === variant && { afterSlice }) }));
  const wanted = number ? `${PROBE_OUTPUT}${number + 1}` : PROBE_OUTPUT;
  const isTaken = plan.outputs.some(({ name }) => name === wanted);
  const { name } = reporter.publish(isTaken ? `${wanted}_` : wanted, layOut(recordings));
  (reporter.report.probes ??= [])[number] = name;
  const isPartial = recordings.some(({ visits, isRecorded }) => visits.some((_, item) => !isRecorded(item)));
  const masks = () => recordings.map((each) => maskOf(each.pass, (item) => !each.isRecorded(item)));
  reporter.tell([
    note('probed', {
      message: describe(recordings, probe),
      fix: `The output ${name} holds the values${isPartial ? ', with NaN or 0 where there is none' : ''}.`,
      line: selection.line,
      column: selection.column,
      pixels: isPartial ? keepMask(pass, `not in ${wanted}`, masks()) : undefined,
    }),
  ]);
}

/** A probe that fails is only a warning, and the run goes on. In a source of several passes, each that it fits has one. */
async function tryProbe(pass: ReadyPass, probe: Probe, number: number): Promise<void> {
  const { run, source, kernel, reporter } = pass;
  if (reporter.report.step !== (probe.step ?? run.request.passes.length - 1)) return;
  const fitting = source.kernels.filter(({ name }) => reachesLine(source, name, probe.line));
  if (pass.line && fitting.length && !fitting.includes(kernel)) return;
  try {
    await record(pass, probe, number);
  } catch (thrown) {
    if (!isSurvivable(thrown)) throw thrown;
    reporter.tellOnce(thrown.findings.map((each) => ({ ...each, severity: 'warning' })));
  }
}

export async function probePass(pass: ReadyPass): Promise<void> {
  for (const [number, probe] of probesOf(pass.run.request).entries()) await tryProbe(pass, probe, number);
}

/** The pass as it is to be launched: where a pixel is chosen, with a kernel in which only its work-item prints. */
export async function limitPrinting(pass: ReadyPass): Promise<ReadyPass> {
  const { run, kernel } = pass;
  const { printAt } = run.request;
  if (!printAt || !('printf' in kernel.builtins)) return pass;
  const { x, y, z = 0 } = printAt;
  const printing = (slice: ReadyPass, depth: number) => {
    const ids = WorkItemGrid.of(slice.plan)?.idsAt(x, y, depth) ?? [x, y, ...(slice.plan.takesVolume ? [depth] : [])];
    return variantOf(slice, limitPrintf(slice.source, kernel.name, ids));
  };
  if (!pass.slices) return printing(pass, z);
  const silent = await varied(pass, (slice) => variantOf(slice, limitPrintf(slice.source, kernel.name)));
  const chosen = pass.slices[z];
  return chosen ? { ...silent, slices: silent.slices!.with(z, await printing(chosen, 0)) } : silent;
}
