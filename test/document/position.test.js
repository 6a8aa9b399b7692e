// Random moves through a stack in the window's model, beside plain numbers for where the user stands.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { lengthText, roundLength } from '../../common/view/numbers.ts';
import { patchFor } from '../../renderer/model/slide-patch.ts';
import { MainProcess, PICTURE } from './main-process.js';

beforeAll(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterAll(() => void vi.useRealTimers());

const SEED = { seed: 15 };
const AXES = ['channel', 'slice', 'time'];
const wait = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

/** An engine that takes a volume or a plane, and notes where it was asked to run. */
function stackProcess(counts, takesVolume) {
  const main = new MainProcess();
  const stains = counts.channel > 1 ? Array.from({ length: counts.channel }, String) : undefined;
  const info = { width: 9, height: 7, depth: counts.slice, times: counts.time, stains, stamp: main.disk.get(PICTURE) };
  main.asked = [];
  main.calls.open = () => ({ ok: true, value: info });
  main.calls.run = (request) => {
    main.asked.push(request);
    const volume = { ...request.at, slice: undefined };
    return main.later({ ...main.report(request), unit: takesVolume ? volume : request.at });
  };
  return main;
}

async function start(main) {
  const page = await main.startPage();
  page.newKernel('', 'example.cl');
  page.setState({ device: 0 });
  const open = () => page.openInput({ kind: 'file', path: PICTURE }, 'stack.tif');
  await page.session.resume([], async (paths) => paths.includes(PICTURE) && open());
  if (!page.getState().input) await open();
  page.runs.followChanges();
  void page.runs.run();
  return page;
}

async function finishJobs(main) {
  do await wait();
  while (main.jobs.splice(0).map((end) => end()).length);
}

const count = fc.integer({ min: 1, max: 5 });
const index = fc.integer({ min: -3, max: 8 });
const NAMES = ['move', 'move', 'step', 'wrap', 'only', 'all', 'composite', 'sections', 'finish', 'kill'];
const actions = fc.array(fc.tuple(fc.constantFrom(...NAMES), fc.constantFrom(...AXES), index), {
  minLength: 8,
  maxLength: 20,
});

test('the position stays within the stack, outlasts a kill, and is what gets run', async () => {
  const counts = fc.record({ channel: count, slice: count, time: count });
  const property = fc.asyncProperty(counts, fc.boolean(), actions, async (counts, takesVolume, list) => {
    const main = stackProcess(counts, takesVolume);
    let page = await start(main);
    const [at, picks] = [{ channel: 0, slice: 0, time: 0 }, {}];
    let isWhole = {};
    for (const [name, axis, number] of list) {
      const size = counts[axis];
      const goTo = (to) => (axis === 'channel' || !(axis in picks)) && (at[axis] = Math.min(Math.max(to, 0), size - 1));
      await {
        move: () => [page.moveTo({ [axis]: number }), goTo(number)],
        step: () => [page.stepAlong(axis, number), goTo(at[axis] + number)],
        wrap: () => [page.stepAlong(axis, number, { wrap: true }), goTo((at[axis] + number + 3 * size) % size)],
        only: () => page.processOnly(axis, (picks[axis] = at[axis])),
        all: () => [page.processOnly(axis), delete picks[axis]],
        composite: () => page.setState({ composite: (isWhole.channel = number > 2) }),
        sections() {
          isWhole.slice = number > 2;
          page.setState({ depthView: isWhole.slice ? 'sections' : 'slice' });
        },
        finish: () => finishJobs(main),
        async kill() {
          await wait(600);
          [page, isWhole] = [await start(main), {}];
        },
      }[name]();
      await wait();
      expect(page.positionOf(page.getState())).toEqual({ ...at, x: 4, y: 3 });
      expect(main.jobs.length).toBeLessThanOrEqual(1);
    }
    await finishJobs(main);
    const { request } = page.getState().result;
    expect(request.input.part ?? {}).toEqual(picks);
    for (const axis of takesVolume ? ['channel', 'time'] : AXES) {
      const isNarrowed = counts[axis] > 1 && !(axis in picks) && !isWhole[axis];
      // A run of all of an axis serves each place on it.
      expect([isNarrowed ? at[axis] : undefined, undefined]).toContain(request.at?.[axis]);
    }
    expect(page.isStale(page.getState())).toBe(false);
  });
  await fc.assert(property, { ...SEED, numRuns: 40 });
});

test.each([
  ['a plane, the first and the last place are run', false, [0, 1, 4]],
  ['a volume, nothing is run again', true, [0]],
])('in a drag through the slices of %s', async (_, takesVolume, expected) => {
  const main = stackProcess({ channel: 1, slice: 5, time: 1 }, takesVolume);
  const page = await start(main);
  await finishJobs(main);
  main.asked.splice(1);
  for (const slice of [1, 2, 3, 4]) {
    page.moveTo({ slice });
    await wait();
  }
  await finishJobs(main);
  expect(main.asked.map(({ at }) => at.slice)).toEqual(expected);
});

test("a slide's patch lies within it, and holds a view of up to 1500 pixels", () => {
  const span = fc.tuple(fc.nat(50_000), fc.integer({ min: 1, max: 4000 }), fc.nat(50_000));
  const property = fc.property(span, span, ([x, width, right], [y, height, below]) => {
    const slide = { width: x + width + right, height: y + height + below };
    const patch = patchFor(slide, { x, y, width, height });
    for (const [start, side, first, length] of [
      ['x', 'width', x, width],
      ['y', 'height', y, height],
    ]) {
      const end = patch[start] + patch[side];
      expect(patch[start] >= 0 && end <= slide[side] && patch[side] <= 2048).toBe(true);
      const [from, to] = length <= 1500 ? [first, first + length] : [first + length / 2, first + length / 2];
      expect(patch[start] <= from && end >= to).toBe(true);
    }
  });
  fc.assert(property, SEED);
});

test('a scale bar has a round length in a unit that suits it', () => {
  const bars = [
    [0.034, 'µm'],
    [1, 'µm'],
    [4.9, 'µm'],
    [2600, 'µm'],
    [0.07, 'inch'],
    [0.7, 'mm'],
  ];
  expect(bars.map(([most, unit]) => lengthText(roundLength(most), unit))).toEqual([
    '20 nm',
    '1 µm',
    '2 µm',
    '2 mm',
    '0.05 inch',
    '0.5 mm',
  ]);
});
