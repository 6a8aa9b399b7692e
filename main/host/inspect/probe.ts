/** Sees inside a kernel: one value of every work-item as a picture, and printf for one pixel alone. */
import { WorkItemGrid } from '../../../common/checks/work-items.js';
import { showApart, showNumber } from '../../../common/digits.js';
import { note } from '../../../common/findings/finding.js';
import { isFloat, SAMPLE_ARRAYS, type Samples } from '../../../common/picture.js';
import { sampleOf } from '../../../common/plan/layout.js';
import type { Probe } from '../../../common/run/request.js';
import { PROBE_OUTPUT } from '../../../common/run/terms.js';
import { product } from '../../../common/sizes.js';
import { limitPrintf } from '../../../common/source/variants/limit-printf.js';
import { probeKernel, reachesLine, selectionOf, type ProbedKernel } from '../../../common/source/variants/probe.js';
import { tableFrom } from '../pixels/from-device.js';
import { asNumbers, carrierOf, viewOf } from '../pixels/samples.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import type { Stored } from '../store.js';
import { isSurvivable, keepMask, readWords, variantOf } from './variant.js';

interface Recording extends ProbedKernel {
  bytes: Uint8Array;
  values: Samples;
  visits: Uint32Array;
  isRecorded: (workItem: number) => boolean;
}

/**
 * Each work-item's value lies at its global id, and the planes of a third dimension below each other. The picture
 * has the size of the pass's own, unless work-items beyond that computed the value too.
 */
function layOut({ plan }: ReadyPass, { scalar, components, bytes, values, visits, isRecorded }: Recording): Stored {
  const { global, offset = [] } = plan.launch;
  const sample = sampleOf(scalar);
  const grid = WorkItemGrid.of(plan);
  const base = grid?.isOneToOne ? grid : undefined;
  if (global.length === 1 && !base) {
    const format = { sample, channels: components, stride: components, normalized: false };
    const memory = { dimensions: 1, width: visits.length, height: 1, format, bytes: bytes.length } as const;
    return { kind: 'table', table: tableFrom(bytes, memory, PROBE_OUTPUT) };
  }
  const [left = 0, top = 0] = base && offset.every((each) => each < base.width * base.height) ? offset : [];
  const [columns, first, shift] = base?.isFlat ? [base.width, left, 0] : [global[0]!, top * global[0]!, left];
  let [width, height] = base
    ? [base.width, base.height]
    : grid?.isTurned
      ? [visits.length / columns, columns]
      : [columns, visits.length / columns];
  const forEachValue = (visit: (item: number, x: number, y: number) => void): void => {
    for (let item = 0; item < visits.length; item++) {
      if (!isRecorded(item)) continue;
      const [fast, slow] = [((first + item) % columns) + shift, Math.floor((first + item) / columns)];
      if (grid?.isTurned) visit(item, slow, fast);
      else visit(item, fast, slow);
    }
  };
  forEachValue((_, x, y) => {
    width = Math.max(width, x + 1);
    height = Math.max(height, y + 1);
  });
  const type = carrierOf(sample);
  const data = new SAMPLE_ARRAYS[type](width * height * components).fill(isFloat(type) ? NaN : 0);
  forEachValue((item, x, y) => {
    for (let i = 0; i < components; i++) data[(y * width + x) * components + i] = values[item * components + i]!;
  });
  return { kind: 'picture', picture: { width, height, channels: components, type, data }, pages: 1 };
}

function describe({ expression, components, values, visits, isRecorded }: Recording, { visit }: Probe): string {
  let [least, most, reached, turns] = [Infinity, -Infinity, 0, 0];
  for (let item = 0; item < visits.length; item++) {
    turns = Math.max(turns, visits[item]!);
    if (!isRecorded(item)) continue;
    reached++;
    for (let i = item * components; i < (item + 1) * components; i++) {
      if (values[i]! < least) least = values[i]!;
      if (values[i]! > most) most = values[i]!;
    }
  }
  if (!reached) return `No work-item computes ${expression}${turns ? ` more than ${turns} times` : ''}.`;
  const span = least === most ? `is ${showNumber(least)}` : `runs from ${showApart(least, most).join(' to ')}`;
  const range = least > most ? 'is NaN' : span;
  const share = reached === visits.length ? 'all' : `${reached} of`;
  const which =
    turns > 1 ? ` It is computed up to ${turns} times, and this is ${visit ? `time ${visit}` : 'the last'}.` : '';
  return `${expression} ${range} in ${share} ${visits.length} work-items.${which}`;
}

async function record(pass: ReadyPass, probe: Probe): Promise<void> {
  const { reporter, run, source, kernel, plan } = pass;
  const selection = selectionOf(source, probe);
  const probed = probeKernel(source, kernel.name, selection, probe.visit);
  const workItems = product(plan.launch.global);
  const stored = await run.executor.scratch(pass, 'values', workItems * probed.bytesPerItem);
  const counted = await run.executor.scratch(pass, 'visits', 4 * workItems);
  await run.executor.launch(await variantOf(pass, probed.text, [stored.object, counted.object]), { silent: true });
  const [{ bytes }, visits] = await Promise.all([stored.read(), readWords(counted)]);
  const isRecorded = (item: number): boolean => visits[item]! >= (probe.visit ?? 1);
  const recording = { ...probed, bytes, values: asNumbers(viewOf(bytes, sampleOf(probed.scalar))), visits, isRecorded };
  const isTaken = plan.outputs.some(({ name }) => name === PROBE_OUTPUT);
  reporter.report.probe = reporter.publish(isTaken ? `${PROBE_OUTPUT}_` : PROBE_OUTPUT, layOut(pass, recording)).name;
  const isPartial = visits.some((_, item) => !isRecorded(item));
  reporter.tell([
    note('probed', {
      message: describe(recording, probe),
      fix: `The output ${reporter.report.probe} holds the values${isPartial ? ', with NaN or 0 where there is none' : ''}.`,
      line: selection.line,
      column: selection.column,
      pixels: isPartial ? keepMask(pass, 'not probed', (item) => !isRecorded(item)) : undefined,
    }),
  ]);
}

/** A probe that fails is only a warning, and the run goes on. In a source of several passes, each that it fits has one. */
export async function probePass(pass: ReadyPass): Promise<void> {
  const { run, source, kernel, reporter } = pass;
  const { probe } = run.request;
  if (!probe || reporter.report.step !== (probe.step ?? run.request.passes.length - 1)) return;
  const fitting = source.kernels.filter(({ name }) => reachesLine(source, name, probe.line));
  if (pass.line && fitting.length && !fitting.includes(kernel)) return;
  try {
    await record(pass, probe);
  } catch (thrown) {
    if (!isSurvivable(thrown)) throw thrown;
    reporter.tellOnce(thrown.findings.map((each) => ({ ...each, severity: 'warning' })));
  }
}

/** The pass as it is to be launched: where a pixel is chosen, with a kernel in which only its work-item prints. */
export async function limitPrinting(pass: ReadyPass): Promise<ReadyPass> {
  const { run, source, kernel, plan } = pass;
  const { printAt } = run.request;
  if (!printAt || !('printf' in kernel.builtins)) return pass;
  const { x, y } = printAt;
  const ids = WorkItemGrid.of(plan)?.idsAt(x, y) ?? [x, y];
  return variantOf(pass, limitPrintf(source, kernel.name, ids));
}
