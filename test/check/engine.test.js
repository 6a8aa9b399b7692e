import { describe, expect, test, vi } from 'vitest';
import { unwrap } from '../../common/findings/failure.ts';
import { picture, startEngine } from '../engine/engine.js';
import { bytes, grouped } from './sources.js';

const { engine, check, plan, requestOf } = startEngine();
const find = ({ findings }, wanted) => findings.find(({ code }) => code === wanted);

/** The pixels that a finding paints, as `x,y`. */
async function painted({ pixels }) {
  const { width, data } = unwrap(await engine.read(pixels)).picture;
  return [...data.keys()].filter((i) => data[i]).map((i) => `${i % width},${Math.floor(i / width)}`);
}

test('a write that would crash the driver is held back, and gets its line, count and pixels', async () => {
  vi.stubEnv('KERNELSCOPE_OCLGRIND', '/nowhere');
  const report = await check(bytes('dst[x == 2 ? i * 900000000L : i] = 7;'), { input: picture(4, 3) });
  vi.unstubAllEnvs();
  expect(report.codes).toEqual(['buffer-write-out-of-bounds']);
  const stray = find(report, 'buffer-write-out-of-bounds');
  expect(stray).toMatchObject({ line: 3, argument: 'dst', count: 3 });
  expect(await painted(stray)).toEqual(['2,0', '2,1', '2,2']);
  expect(await report.values()).toEqual([7, 7, 0, 7, 7, 7, 0, 7, 7, 7, 0, 7]);
  expect(find(report, 'check-coverage').message).toContain('Oclgrind is not installed');
});

test('a crash of the simulator is not laid on the kernel, and its race is still found', async () => {
  const body =
    'local int t[16]; int4 v = own; int3 q = (int3)(v.xy, l); t[l] = q.x + q.z;\nif (inside) dst[y * w + x] = t[15 - l] / 2;';
  const { findings } = await check(grouped(body), { input: picture(4, 4), launch: { local: '4, 4' } });
  expect(findings.filter(({ severity }) => severity !== 'note')).toContainEqual(
    expect.objectContaining({ code: 'data-race', line: 5 }),
  );
  const messages = findings.map(({ message }) => message).join('\n');
  expect(messages).toContain('Oclgrind itself crashed');
  expect(messages).not.toContain('The kernel crashed');
});

test('a pipeline is simulated on a crop, each pass on what the one before made', async () => {
  const racy = grouped('local uchar tile[16]; tile[l] = own;\nif (inside) dst[y * w + x] = tile[own == 77 ? 0 : l];');
  const report = await check(
    [
      { name: 'fill', source: bytes('dst[i] = 77;') },
      { name: 'share', source: racy, launch: { local: '4, 4' } },
    ],
    { input: picture(640, 480) },
  );
  expect(find(report, 'check-coverage').message).toContain(
    'all work-items of 2 passes, on a crop of 32×32 at (304, 224)',
  );
  const race = find(report, 'data-race');
  expect(race).toMatchObject({ severity: 'warning', pass: 'share', line: 5 });
  expect(await painted(race)).toContain('304,224');
});

test('the pass-through that was launched with its dimension count as the offset is told so', async () => {
  const source = `kernel void pass(read_only image2d_t src, write_only image2d_t dst, sampler_t sampler) {
    int2 at = (int2){ get_global_id(0), get_global_id(1) }; write_imagef(dst, at, read_imagef(src, sampler, at)); }`;
  const report = await plan(source, { input: picture(8, 6, { channels: 4 }), launch: { offset: '2' } });
  expect(report.codes).toEqual(['stray-offset']);
  expect(report.findings[0].fix).toContain('not the number of dimensions');
});

describe('a reference', () => {
  const input = picture(6, 5);
  const source = bytes('dst[i] = src[i] + (i == 0 ? 9 : i == 8 ? 3 : i == 15);');
  const compare = (options, reference = input) =>
    engine.run(requestOf(source, { input }), { expect: { picture: engine.holdPixels(reference), ...options } });

  test('gives the count, the worst pixel, a mask and a difference picture', async () => {
    const report = await compare({ tolerance: 1 });
    const failure = find(report, 'expectation-failed');
    expect(failure.message).toMatch(/^2 of 30 pixels.*\(0, 0\): 9 instead of 0/);
    expect(await painted(failure)).toEqual(['0,0', '2,1']);
    const { data } = unwrap(await engine.read(report.outputs.find(({ name }) => name === 'difference').ref)).picture;
    expect([data[0], data[1], data[8], data[15]]).toEqual([9, 0, 3, 1]);
  });

  test.each([
    [{ border: 1 }, false, /^2 of 12 pixels.*\(2, 1\)/],
    [{ border: 1, tolerance: 3 }, true, /^All 12 pixels.*largest difference is 3/],
    [{ border: 3 }, false, /leaves nothing to compare/],
    [{}, false, /6×5 with 1 channel, and the reference is 5×6/, picture(5, 6)],
  ])('with %j', async (options, ok, message, reference) => {
    const report = await compare(options, reference);
    expect([report.ok, report.findings.at(-1).message]).toEqual([ok, expect.stringMatching(message)]);
  });

  test.each([
    { x: 2, y: 1, width: 3, height: 2 },
    { x: 0, y: 3, width: 6, height: 2 },
    { x: 4, y: 0, width: 2, height: 5 },
  ])('of the whole picture is cut to the region %j', async (region) => {
    const request = requestOf(bytes('dst[i] = src[i];'), { input, region });
    const report = await engine.run(request, { expect: { picture: engine.holdPixels(input) } });
    expect(report.findings.at(-1).message).toMatch(`All ${region.width * region.height} pixels of dst match`);
  });

  test.each([
    ['uint', 'u32', '123456789', 123456788, '123456789 instead of 123456788'],
    ['float', 'f32', '1.0000001f', 1, '1.0000001192092896 instead of 1'],
    ['float', 'f32', '0.1f', 0.2, '0.1 instead of 0.2'],
  ])('gives enough digits to tell a %s %s of %s from %d', async (name, type, value, wanted, words) => {
    const constant = `kernel void k(global ${name} *dst, ${name} value) { dst[get_global_id(0)] = value; }`;
    const reference = engine.holdPixels(picture(6, 5, { type, valueAt: () => wanted }));
    const request = requestOf(constant, { input, bindings: { value } });
    const report = await engine.run(request, { expect: { picture: reference } });
    expect(find(report, 'expectation-failed').message).toContain(`: ${words}.`);
  });
});

describe('the probe', () => {
  const input = picture(3, 2);
  const source = bytes('float sum = 0; for (int j = 0; j < x; j++)\nsum += src[i] / 2.0f;\ndst[i] = sum;');
  async function probe(wanted, options, steps = source) {
    const report = await engine.run({ ...requestOf(steps, { input, ...options }), probe: wanted });
    const read = async (name) => unwrap(await engine.read(report.outputs.find((each) => each.name === name).ref));
    return { ...report, read };
  }

  test('lies over the picture, however the launch is rounded, and leaves the result alone', async () => {
    const report = await probe({ line: 4, expression: 'sum' }, { launch: { local: '2, 4' } });
    expect((await report.read('probe')).picture).toMatchObject({
      width: 3,
      height: 2,
      data: Float32Array.of(NaN, 0.5, 2, NaN, 2, 5),
    });
    expect([...(await report.read(report.result)).picture.data]).toEqual([0, 0, 2, 0, 2, 5]);
    expect(find(report, 'probed').message).toBe(
      'sum runs from 0.5 to 5 in 4 of 16 work-items. It is computed up to 2 times, and this is the last.',
    );
  });

  test('finds an expression however it is spaced, in one pass of several', async () => {
    const steps = [
      { name: 'halve', source },
      { name: 'again', source },
    ];
    const report = await probe({ step: 0, line: 4, expression: 'src[ i ]/2.0f', visit: 2 }, {}, steps);
    expect(report.passes.map((pass) => pass.probes)).toEqual([['halve.probe'], undefined]);
    expect([...(await report.read('halve.probe')).picture.data]).toEqual([NaN, NaN, 1, NaN, NaN, 2.5]);
  });

  test('shows a flat launch as the picture, and one that fits no picture as a table', async () => {
    const flat = 'kernel void k(global uchar *dst, int n) {\nint i = get_global_id(0); if (i < n) dst[i] = 1; }';
    const wanted = { line: 2, expression: 'i' };
    const over = (global) => probe(wanted, { input: picture(9, 7), launch: { global }, bindings: { n: '63' } }, flat);
    expect((await (await over('63')).read('probe')).picture).toMatchObject({
      width: 9,
      height: 7,
      data: picture(9, 7, { type: 'i32' }).data,
    });
    expect((await (await over('2')).read('probe')).table.columns[0].data).toEqual(Int32Array.of(0, 1));
  });

  test('lies over the picture where the row is in dimension 0, and so do masks and printf', async () => {
    const turned = `kernel void k(global uchar *dst, int w) { int y = get_global_id(0), x = get_global_id(1);
      if (x > 0 || y < 6) dst[y * w + x] = y * 9 + x; printf("%d,%d\\n", x, y); }`;
    const input = picture(9, 7);
    const report = await probe({ line: 2, expression: 'y * 9 + x' }, { input }, turned);
    const { width, data } = (await report.read('probe')).picture;
    expect([width, data[1], data[9], data[62]]).toEqual([9, 1, 9, 62]);
    expect(await painted(find(report, 'probed'))).toEqual(['0,6']);
    expect((await engine.run({ ...requestOf(turned, { input }), printAt: { x: 8, y: 2 } })).printed).toBe('8,2\n');
  });

  test('says what the line holds where it lacks the expression, and the run goes on', async () => {
    const report = await probe({ line: 5, expression: 'total' });
    expect(find(report, 'probe-not-a-value').message).toBe(
      'total does not stand on line 5, which reads: dst[i] = sum;',
    );
    expect(report.result).toBe('dst');
  });
});

test('printf is limited to the work-item of a pixel, also where that does four', async () => {
  const source =
    'kernel void k(global uchar *dst) { int i = get_global_id(0); vstore4((uchar4)9, i, dst); printf("item %d\\n", i); }';
  const request = requestOf(source, {
    input: picture(8, 3),
    launch: { global: 'width * height / 4' },
    bindings: { dst: 'output(grey)' },
  });
  expect((await engine.run({ ...request, printAt: { x: 5, y: 2 } })).printed).toBe('item 5\n');
});
