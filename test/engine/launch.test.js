import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { picture, startEngine } from './engine.js';

const { run, plan } = startEngine();
const input = picture(10, 6);

const SOURCE = `#define XY int x = get_global_id(0), y = get_global_id(1)
  kernel void shape(global int *out) {
    for (int d = 0; d < 3; d++) {
      if (get_global_id(d) != get_global_offset(d)) return;
    }
    out[0] = get_work_dim();
    for (int d = 0; d < 3; d++) { out[1 + d] = get_global_size(d); out[4 + d] = get_local_size(d); out[7 + d] = get_global_offset(d); }
  }
  kernel void flat(global const uchar *src, global uchar *dst) { dst[get_global_id(0)] = src[get_global_id(0)]; }
  kernel void guarded(global const uchar *src, global uchar *dst, int w, int h) { XY; if (x < w && y < h) dst[y * w + x] = src[y * w + x]; }
  kernel void sized_by_launch(global const uchar *src, global uchar *dst) { XY; int i = y * get_global_size(0) + x; dst[i] = src[i]; }
  kernel void planes(global const uchar *src, global uchar *dst, int w, int h) { XY;
    int i = (get_global_id(2) * h + y) * w + x; dst[i] = src[i] + 1; }
  kernel void linear(global const uchar *src, global uchar *dst) {
    size_t i = 0; for (int d = 2; d >= 0; d--) i = i * get_global_size(d) + get_global_id(d);
    dst[i] = src[i] + 1; }
  kernel __attribute__((reqd_work_group_size(8, 4, 1)))
  void tiled(global const uchar *src, global uchar *dst, int w, int h) { XY; if (x < w && y < h) dst[y * w + x] = src[y * w + x]; }`;

async function launchOf(kernel, launch, bindings) {
  const { passes, findings, codes } = await plan(SOURCE, { kernel, input, launch, bindings });
  const { global, local } = passes[0].launch;
  return {
    global: global.value,
    local: local.value,
    codes,
    notes: findings.filter(({ severity }) => severity === 'note'),
  };
}

test.each([
  [{ global: '12', local: '4', offset: '5' }, [1, 12, 1, 1, 4, 1, 1, 5, 0, 0]],
  [{ global: 'width, height / 2', local: '5×3', offset: '1, 2' }, [2, 10, 3, 1, 5, 3, 1, 1, 2, 0]],
  [{ global: '4x6x8', local: '[2, 3, 4]', offset: '0, 0, 7' }, [3, 4, 6, 8, 2, 3, 4, 0, 0, 7]],
])('the kernel sees the launch %j', async (launch, seen) => {
  const report = await run(SOURCE, { kernel: 'shape', input, launch, bindings: { out: 'output(10)' } });
  expect(await report.values()).toEqual(seen);
});

describe('an inferred global size', () => {
  test('is the picture, in as many dimensions as the kernel uses', async () => {
    expect(await launchOf('flat')).toMatchObject({ global: [60], local: undefined });
    expect(await launchOf('guarded')).toMatchObject({ global: [10, 6], notes: [] });
  });

  test('is rounded up, with a note, for a kernel that is told the size', async () => {
    expect(await launchOf('guarded', { local: '4, 4' })).toMatchObject({ global: [12, 8], codes: [], notes: [{}] });
    expect(await launchOf('tiled')).toMatchObject({ global: [16, 8], local: [8, 4], codes: [] });
    expect(await (await run(SOURCE, { kernel: 'tiled', input })).values()).toEqual([...input.data]);
  });

  test('is not rounded for a kernel that takes the size from its launch', async () => {
    const launch = await launchOf('sized_by_launch', { local: '4, 4' });
    expect(launch).toMatchObject({ global: [10, 6], codes: ['local-size-does-not-divide'] });
  });
});

describe('a kernel that asks for its id in dimension 2', () => {
  test.each([undefined, 'width, height'])('runs in two dimensions with a note, given the size %s', async (global) => {
    const report = await run(SOURCE, { kernel: 'planes', input, launch: { global } });
    expect(await report.values()).toEqual([...input.data].map((value) => value + 1));
    expect(report.findings).toMatchObject([
      { severity: 'note', code: 'launch-dimensions', launch: 'global', line: 13 },
    ]);
    expect(report.findings[0].message).toBe('The launch has two dimensions (10×6), so get_global_id(2) is always 0.');
  });

  test('gets no note with a third size, or where it only loops over all dimensions', async () => {
    expect(await launchOf('planes', { global: 'width, height, 1' })).toMatchObject({ codes: [], notes: [] });
    expect(await launchOf('linear')).toMatchObject({ global: [10, 6], codes: [], notes: [] });
  });
});

describe('a stated global size', () => {
  test.each([
    [{ global: '10, 6', local: '4, 4' }, [10, 6]],
    [{ global: '10, 6', local: '4, 4', round: 'local' }, [12, 8]],
    [{ global: '10', round: 'opencv' }, [64]],
    [{ global: '10, 6', round: 'opencv' }, [256, 8]],
    [{ global: '10, 1', round: 'opencv' }, [256, 1]],
    [{ global: '10, 6, 2', round: 'opencv' }, [16, 8, 4]],
    [{ global: '10, 6', local: '4, 4', round: 'opencv' }, [12, 8]],
  ])('%j comes to %j', async (launch, global) => {
    expect(await launchOf('shape', launch, { out: 'output(10)' })).toMatchObject({ global });
  });

  test('rounds to the least multiple of the local size, and is refused without rounding unless it is one', async () => {
    const dimension = fc.record({ size: fc.integer({ min: 1, max: 5000 }), local: fc.integer({ min: 1, max: 6 }) });
    const roundsUp = async (dimensions) => {
      const [global, local] = ['size', 'local'].map((key) => dimensions.map((each) => each[key]).join());
      const [rounded, exact] = await Promise.all(
        ['local', 'exact'].map((round) => launchOf('shape', { global, local, round }, { out: 'output(10)' })),
      );
      dimensions.forEach(({ size, local }, i) => {
        expect(rounded.global[i] % local).toBe(0);
        expect(rounded.global[i] - size).toSatisfy((extra) => extra >= 0 && extra < local);
      });
      const divides = dimensions.every(({ size, local }) => size % local === 0);
      expect(exact.codes.includes('local-size-does-not-divide')).toBe(!divides);
    };
    await fc.assert(fc.asyncProperty(fc.array(dimension, { minLength: 1, maxLength: 3 }), roundsUp), {
      seed: 20_260_214,
    });
  });
});

test.each([
  [{ global: '0' }, 'global'],
  [{ global: 'width / 4.0, height' }, 'global'],
  [{ global: '1, 2, 3, 4' }, 'global'],
  [{ global: '1 << 50, 1 << 50' }, 'global'],
  [{ global: '10', local: '5, 2' }, 'local'],
  [{ local: '1 << 20, 1' }, 'local'],
  [{ local: 'local_width' }, 'local'],
  [{ local: '16 16' }, 'local'],
  [{ offset: '-1' }, 'offset'],
])('%j is refused on its own field', async (launch, field) => {
  const { findings } = await plan(SOURCE, { kernel: 'guarded', input, launch });
  expect(findings).toContainEqual(expect.objectContaining({ severity: 'error', launch: field }));
});
