import { describe, expect, test, vi } from 'vitest';
import { keepTuning } from '../../common/project/tuning.ts';
import { summarise } from '../../common/profile/statistics.ts';
import { tuningOf, withConfiguration } from '../../common/tune/configuration.ts';
import { trialsTable } from '../../common/tune/tables.ts';
import { winnerOf, withReasons } from '../../common/tune/winner.ts';
import { Measurer } from '../../main/engine/measurer.ts';
import { picture, startEngine } from '../engine/engine.js';
import { source } from './kernels.js';

const { engine, requestOf, run } = startEngine();
const input = engine.holdPixels(picture(96, 64));
const tune = (text, settings, options, onProgress) =>
  engine.tune(requestOf(text, { input, ...settings }), { budgetSeconds: 3600, ...options }, onProgress);
const CHURN = { kernel: 'churn', bindings: { steps: '20' } };

const MOODY = `
// @param MODE = 0 [0, 1, 2, 3, 4, 5, 6, 7]
// @param TWICE = 2 * MODE
// @require TWICE != 12
kernel void moody(global const uchar *src, global uchar *dst) {
  const int i = get_global_id(0);
  dst[i] = src[i] / 2 + (MODE == 1 && i == 100);
#if MODE == 2
  undeclared++;
#elif MODE == 3
  dst[i + (1L << 44)] = 0;
#elif MODE == 4
  while (*(volatile global const uchar *)src < 255) {}
#endif
}`;

describe('configurations that go wrong', async () => {
  const progress = [];
  const options = { localSizes: [], require: ['MODE < 7'] };
  // Only the endless configuration has a deadline that a busy machine could miss.
  const { measure } = Measurer.prototype;
  const hurried = vi.spyOn(Measurer.prototype, 'measure').mockImplementation(function (request, how) {
    return measure.call(
      this,
      request.passes[0].defines?.MODE === '4' ? { ...request, timeoutSeconds: 0.1 } : request,
      how,
    );
  });
  const report = await tune(MOODY, {}, options, ({ trials }) => progress.push(trials.length));
  hurried.mockRestore();
  const { tuning } = report;

  test('each is a row, and the search goes on', () => {
    const rows = Object.fromEntries(tuning.trials.map(({ configuration, status }) => [configuration.MODE, status]));
    expect(rows).toEqual({ 0: 'ok', 1: 'wrong', 2: 'build failed', 3: 'crashed', 4: 'hung', 5: 'ok' });
    expect(tuning.trials.find(({ status }) => status === 'wrong').reason).toBe('dst is 51 instead of 50 at (4, 1).');
    expect(tuning).toMatchObject({ state: 'exhausted', size: 6 });
    const [start, best] = [0, tuning.best].map((place) => tuning.trials[place].kernelMs.median);
    expect(best).toBe(Math.min(...tuning.trials.flatMap(({ kernelMs }) => kernelMs?.median ?? [])));
    expect(tuning.change).toMatchObject({ baselineMs: start, ratio: best / start });
    expect(progress).toEqual([1, 2, 3, 4, 5, 6]);
    expect(report.ok).toBe(true);
  });

  test('a configuration, once kept, is what runs on that device', async () => {
    const kept = tuningOf(tuning.axes, { MODE: '5' }, 0);
    const step = keepTuning({ source: MOODY, defines: { MODE: '0' } }, report.device.name, kept);
    const { passes } = await run([step], { input });
    expect(passes[0].arguments.find(({ name }) => name === 'MODE').resolved).toBe('5');
  });

  test('a tolerance lets a small difference pass', async () => {
    const loose = await tune(MOODY, {}, { localSizes: [], values: { MODE: ['1'] }, tolerance: 1 });
    expect(loose.tuning.trials.map(({ status }) => status)).toEqual(['ok', 'ok']);
  });
});

test("a pipeline's passes are tuned in turn, and a local size that does not divide is a row", async () => {
  const text = source('pass first churn', 'arg steps = 200', 'pass second wave');
  const { tuning } = await tune(
    text,
    {},
    {
      optionSets: [],
      localSizes: [
        [8, 4],
        [7, 4],
      ],
    },
  );
  expect(tuning.axes.map(({ name }) => name)).toEqual(
    ['first', 'second'].flatMap((pass) => [`${pass}.local_width`, `${pass}.local_height`]),
  );
  expect(tuning.trials[0].configuration).toEqual({});
  expect(tuning.trials.map(({ status }) => status).sort()).toEqual(['ok', 'ok', 'ok', 'refused', 'refused']);
  const second = tuning.trials.find(({ configuration }) => configuration['second.local_width'] === '8');
  expect(tuningOf(tuning.axes, second.configuration, 0).locals.second).toBe('8, 4');
});

describe('build options', async () => {
  const text = `#ifndef SHIFT\n#define SHIFT 0\n#endif
kernel void shifted(global const uchar *src, global float *dst) { dst[get_global_id(0)] = src[get_global_id(0)] * 0.5f + SHIFT; }`;
  const { tuning, device } = await tune(text, {}, { localSizes: [], optionSets: ['-DSHIFT=0x1p-12f', '-DSHIFT=2'] });
  const trialOf = (options) => tuning.trials.find(({ configuration }) => configuration.options === options);

  test('each says how far it moves the output, and one that moves it too far is timed but cannot win', () => {
    expect(trialOf('-DSHIFT=0x1p-12f').reason).toBeUndefined();
    expect(trialOf('none')).toMatchObject({ status: 'ok', difference: 0 });
    expect(trialOf('-DSHIFT=0x1p-12f')).toMatchObject({ status: 'ok', difference: 2 ** -12 });
    expect(trialOf('-DSHIFT=2')).toMatchObject({
      status: 'wrong',
      difference: 2,
      kernelMs: undefined,
      rejectedMs: expect.any(Number),
    });
  });

  test('once kept they are built with, and a later tuning can take them away', async () => {
    const keep = (step, options) => keepTuning(step, device.name, tuningOf(tuning.axes, { options }, 0));
    const kept = keep({ source: text }, '-DSHIFT=2');
    expect((await (await run([kept], { input })).values())[0]).toBe(2);
    expect((await (await run([keep(kept, 'none')], { input })).values())[0]).toBe(0);
    const [without] = withConfiguration({ passes: [kept] }, tuning.axes, { options: 'none' }).passes;
    expect((await (await run([without], { input })).values())[0]).toBe(0);
  });
});

test('a row with a shorter time than the best says why it is not the best', () => {
  const axes = [{ name: 'options', kind: 'options', step: 0, values: [] }];
  const trial = (options, ms) => ({ configuration: { options }, status: 'ok', kernelMs: summarise([ms]) });
  const [start, lucky, plain, relaxed] = [
    trial('none', 10),
    trial('none', 4),
    trial('none', 8),
    trial('-cl-mad-enable', 7.95),
  ];
  const rivals = [start, plain, relaxed];
  expect(winnerOf(axes, rivals)).toBe(plain);
  expect(winnerOf(axes, [...rivals, trial('-cl-fast-relaxed-math', 7)]).kernelMs.median).toBe(7);
  const { rows } = trialsTable({ axes, best: 2, trials: withReasons([start, lucky, plain, relaxed], rivals, plain) });
  expect(rows.map((row) => row.at(-1))).toEqual([
    'best',
    expect.stringContaining('another moment'),
    expect.stringContaining('noise'),
    'start',
  ]);
});

test('a trial that outlasts the budget is cut short', async () => {
  // The clock stands still until the start has been tried, and then leaves the endless trial a moment.
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  const options = { localSizes: [], values: { MODE: ['4'] }, budgetSeconds: 0.2 };
  const { tuning } = await tune(MOODY, { timeoutSeconds: 3600 }, options).finally(() => now.mockRestore());
  expect(tuning).toMatchObject({ state: 'out of time', trials: { length: 1 } });
});

test('Stop and the budget both end the search with what it has', async () => {
  const stopped = await tune(source(), CHURN, {}, ({ trials }) => trials.length === 2 && engine.stop());
  expect(stopped.tuning).toMatchObject({ state: 'stopped', trials: { length: 2 } });
  expect(stopped.tuning.size).toBeGreaterThan(20);
  const short = await tune(source(), CHURN, { budgetSeconds: 1e-9 });
  expect(short.tuning).toMatchObject({ state: 'out of time', trials: { length: 1 }, best: 0 });
});

test.each([
  [{ values: { TILE: ['8'] } }, 'usage'],
  [{ require: ['TILE > 8'] }, 'binding-unknown-name'],
  [{ localSizes: [] }, 'nothing-to-tune'],
])('%j is answered with %s', async (options, code) => {
  const report = await tune(source(), CHURN, options);
  expect(report.findings.map((finding) => finding.code)).toEqual([code]);
  expect(report.tuning).toBeUndefined();
});
