import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changeOf, compare, judge } from '../../common/profile/baseline.ts';
import { clockScale } from '../../common/profile/clock.ts';
import { differenceOf } from '../../common/profile/difference.ts';
import { showMs } from '../../common/profile/figures.ts';
import { largestChange, sketchOf } from '../../common/profile/sketch.ts';
import { registersIn } from '../../common/profile/registers.ts';
import { hasSettled, summarise } from '../../common/profile/statistics.ts';
import { growthOf, sweepSizes } from '../../common/profile/sweep.ts';
import { parseBaseline } from '../../main/export/report/index.ts';

test('a summary is not moved by outliers', () => {
  expect(summarise([5, 1, 900, 3, 2])).toEqual({ median: 3, min: 1, max: 900, p25: 2, p75: 5, spread: 1, count: 5 });
});

test('scattered samples settle only when there are many', () => {
  const samples = (length) => Array.from({ length }, (_, i) => 1 + ((i * 0.618) % 1) / 2);
  expect([10, 40, 900].map((length) => hasSettled(samples(length)))).toEqual([false, false, true]);
  expect(hasSettled(Array(20).fill(1))).toBe(true);
});

test('times are shown to three digits', () => {
  expect([0.0123, 0.99999, 12.34, 999.9, 0].map(showMs)).toEqual(['12.3 µs', '1.00 ms', '12.3 ms', '1.00 s', '0']);
});

describe("a device's clock", () => {
  const first = { deviceMs: 7000, beforeMs: 0, afterMs: 1 };

  test('is corrected where it runs 42 times too slowly', () => {
    expect(clockScale(first, { deviceMs: 7000 + 500 / 41.67, beforeMs: 500, afterMs: 501 })).toBeCloseTo(41.67);
  });

  test('is left alone however late the answers come', () => {
    const span = fc.double({ min: 0, max: 1000, noNaN: true });
    const isTrusted = (at, early, late) =>
      clockScale(first, { deviceMs: 7001 + at, beforeMs: 1.5 + at - early, afterMs: 1.5 + at + late }) === 1;
    fc.assert(fc.property(span, span, span, isTrusted), { seed: 1 });
  });
});

describe('against a baseline', () => {
  const times = (median, spread = 0) => ({
    median,
    spread,
    p25: median * (1 - spread / 2),
    p75: median * (1 + spread / 2),
  });
  const info = { width: 64, height: 48, channels: 1, type: 'u8' };
  const profile = (kernelMs, { name = 'A', computeUnits = 8, kernel = 'blur', input = { info }, ...more } = {}) => ({
    device: { name, limits: { computeUnits } },
    input,
    timing: { kernelMs },
    profile: { passes: [{ name: 'a', kernel, kernelMs }], digest: '', inputDigest: '', downloadBytes: 4, ...more },
  });
  const codes = (...values) => judge(...values).map(({ code }) => code);

  test('a change counts only beyond the noise', () => {
    const verdicts = [times(1.01), times(1.1), times(0.9), times(1.1, 0.3)].map(
      (now) => changeOf(times(1), now).verdict,
    );
    expect(verdicts).toEqual(['within noise', 'slower', 'faster', 'within noise']);
  });

  test('a long tail does not hide a slowdown', () => {
    expect(changeOf(times(1), summarise([2, 2, 2, 30, 30])).verdict).toBe('slower');
  });

  test('only a slowdown past the limit and the noise is an error', () => {
    const before = profile(times(1));
    expect(codes(before, profile(times(1.09)), 10)).toEqual([]);
    expect(codes(before, profile(times(1.11)), 10)).toEqual(['slower-than-baseline']);
    expect(codes(before, profile(times(1.11, 0.5)), 10)).toEqual(['baseline-inconclusive']);
    expect(codes(before, profile(times(3)))).toEqual([]);
  });

  test.each([
    [{ name: 'B' }, 'on A, and this on B'],
    [{ computeUnits: 2 }, 'on 8 compute units, and this on 2'],
    [{ input: { info: { ...info, width: 8 } } }, '64×48 grey u8, and this on 8×48'],
    [{ input: { info: { ...info, channels: 3 } } }, 'this on 64×48 RGB u8'],
    [{ input: { info: { ...info, type: 'f32' } } }, 'this on 64×48 grey f32'],
    [{ input: null }, 'this for 4 bytes'],
    [{ inputDigest: 'other' }, 'other pixels'],
    [{ kernel: 'invert', digest: 'other' }, 'timed blur, and invert gives another result'],
  ])('with %j there is no ratio, and no limit is met', (change, cause) => {
    const pair = [profile(times(65)), profile(times(1), change)];
    const finding = { code: 'baseline-unlike', message: expect.stringContaining(cause) };
    expect(compare(...pair)).toBeUndefined();
    expect(judge(...pair)).toMatchObject([{ ...finding, severity: 'warning' }]);
    expect(judge(...pair, 10)).toMatchObject([{ ...finding, severity: 'error' }]);
  });

  test('another kernel that gives the same result is compared', () => {
    expect(compare(profile(times(2)), profile(times(1), { kernel: 'blur_tiled' })).ratio).toBe(0.5);
  });

  test('a report of version 1 is a baseline, though it does not say which pixels it timed', () => {
    const old = parseBaseline(readFileSync('test/profile/version-1/report.json', 'utf8'), 'report.json');
    expect(old).toMatchObject({
      input: { info: { width: 96, height: 64 } },
      profile: { passes: [{ kernel: 'halve' }] },
    });
    const now = { ...old, timing: { kernelMs: times(1) }, profile: { ...old.profile, inputDigest: 'new' } };
    expect(compare(old, now)).toMatchObject({
      verdict: 'slower',
      baselineMs: expect.closeTo(0.00579, 5),
      outputChanged: false,
    });
  });
});

test('a sweep finds the fixed cost and the cost for each megapixel', () => {
  const rows = sweepSizes({ width: 1920, height: 1080 }).map((size) => ({
    ...size,
    kernelMs: { median: 0.01 + (2 * size.width * size.height) / 1e6 },
  }));
  expect(growthOf(rows)).toEqual({ fixedMs: expect.closeTo(0.01, 6), msPerMegapixel: expect.closeTo(2, 6) });
  expect(sweepSizes({ width: 5, height: 5 }).map(({ width }) => width)).toEqual([5, 10]);
});

test('the largest difference has its place, and NaN equals only NaN', () => {
  const floats = (...values) => ({
    kind: 'picture',
    picture: { width: 2, height: values.length / 2, channels: 1, type: 'f32', data: Float32Array.from(values) },
  });
  const want = floats(NaN, 100, 3, 4);
  expect(differenceOf('dst', floats(NaN, 100, 4, 6), want)).toMatchObject({
    size: 2,
    detail: 'is 6 instead of 4 at (1, 1)',
  });
  expect(differenceOf('dst', floats(NaN, 100, 3.0001, 4), want, 'usual').size).toBe(0);
  expect(differenceOf('dst', floats(NaN, 100, 3.01, 4), want, 'usual').size).toBeCloseTo(0.01);
  expect(differenceOf('dst', floats(0, 100, 3, 4), want, 1e9).size).toBe(Infinity);
  expect(differenceOf('dst', floats(NaN, 100), want).detail).toBe('is 2×1 grey f32 instead of 2×2 grey f32');
});

test("registers and spills come from the kernel's own part of NVIDIA's log", () => {
  const part = (name, registers, stores) => `ptxas info    : Compiling entry function '${name}' for 'sm_90'
ptxas info    : Function properties for ${name}
ptxas         .     0 bytes stack frame, ${stores} bytes spill stores, ${stores} bytes spill loads
ptxas info    : Used ${registers} registers, used 0 barriers
`;
  const log = part('blur_rows', 255, 48) + part('blur', 16, 0);
  expect(registersIn(log, 'blur')).toEqual({ registers: 16, spillBytes: 0 });
  expect(registersIn(log, 'blur_rows')).toEqual({ registers: 255, spillBytes: 96 });
  expect(registersIn('', 'blur')).toBeUndefined();
});

test('sketches tell how far an output has moved: exactly for a small one, and never too far for a large one', () => {
  const sketch = (data) => [
    sketchOf('dst', { kind: 'picture', picture: { width: data.length, height: 1, channels: 1, type: 'f32', data } }),
  ];
  const ramp = (length) => new Float32Array(length).map((_, i) => i % 100);
  const change = (length, vary) => largestChange(sketch(ramp(length)), sketch(ramp(length).map(vary)));
  expect(change(2000, (value, i) => value + 3 * (i === 7))).toEqual({
    output: 'dst',
    size: 3,
    isExact: true,
    peak: 99,
  });
  expect(change(1e5, (value) => value + 0.5)).toMatchObject({ size: expect.closeTo(0.5), isExact: false });
  expect(change(1e5, (value, i) => value + 3 * (i === 7)).size).toSatisfy((size) => size > 0 && size <= 3);
  expect(change(1e5, (value, i) => (i === 7 ? NaN : value)).size).toBe(Infinity);
});
