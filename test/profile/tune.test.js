import { describe, expect, test, vi } from 'vitest';
import { keepTuning } from '../../common/project/tuning.ts';
import { tuningOf } from '../../common/tune/configuration.ts';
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
