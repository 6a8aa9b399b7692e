import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SAMPLE_ARRAYS } from '../../common/picture.ts';
import { exactText, shortText } from '../../common/view/numbers.ts';
import { picture, SEED, startHost } from './host.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

test('statistics of any region agree with the textbook formulae', async () => {
  const { ask, add } = startHost();
  const side = fc.integer({ min: 1, max: 5 });
  const region = fc.record({ x: fc.nat(3), y: fc.nat(3), width: side, height: side });
  const numbers = fc.array(fc.integer({ min: -70_000, max: 70_000 }), { minLength: 192, maxLength: 192 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(SAMPLE_ARRAYS)), numbers, region, async (type, drawn, rect) => {
      const shown = picture(8, 8, 3, type, (x, y, c) => drawn[(8 * y + x) * 3 + c] / 8);
      const { bins, channels } = await ask('statistics', { ref: add(shown), rect });
      channels.forEach((found, c) => {
        const at = (x, y) => shown.data[(8 * (y + rect.y) + x + rect.x) * 3 + c];
        const values = [...picture(rect.width, rect.height, 1, 'f64', at).data];
        const mean = sum(values) / values.length;
        expect(found).toMatchObject({ count: values.length, min: Math.min(...values), max: Math.max(...values) });
        expect(found.mean).toBeCloseTo(mean, 4);
        expect(found.deviation).toBeCloseTo(Math.sqrt(sum(values.map((v) => (v - mean) ** 2)) / values.length), 4);
        const edge = (bin) => (bin === bins.count ? Infinity : bins.start + bin * bins.width);
        const counts = Array.from(
          { length: bins.count },
          (_, i) => values.filter((v) => v >= edge(i) && v < edge(i + 1)).length,
        );
        expect([...found.histogram]).toEqual(counts);
        expect(sum(counts)).toBe(values.length);
      });
    }),
    SEED,
  );
});

test('values that are not finite are counted apart, and a large offset costs no precision', async () => {
  const { ask, add } = startHost();
  const values = [1e12 + 1, 1e12 + 3, NaN, Infinity, -Infinity];
  const { channels } = await ask('statistics', {
    ref: add(picture(5, 1, 2, 'f64', (x, _, c) => (c ? NaN : values[x]))),
  });
  expect(channels[0]).toMatchObject({ count: 2, nan: 1, infinite: 2, mean: 1e12 + 2, deviation: 1 });
  expect(channels[1]).toMatchObject({ count: 0, nan: 5, min: NaN, mean: NaN });
});

const large = () => ({ width: 6000, height: 6000, channels: 1, type: 'u8', data: new Uint8Array(36e6) });

test('a long measurement lets other questions through, and ends when withdrawn or overtaken', async () => {
  const { service, ask, add, stored } = startHost();
  const ref = add(large());
  const [withdrawn, overtaken] = [100, 101].map((question) => service.ask(question, 'statistics', { ref }));
  expect(await ask('values', { ref, rect: { x: 5, y: 5, width: 1, height: 1 } })).toEqual(Float64Array.of(0));
  await service.withdraw(100);
  expect((await withdrawn).findings[0].code).toBe('view-interrupted');
  stored.set(ref.id, { ...stored.get(ref.id) });
  expect((await overtaken).findings[0].code).toBe('view-interrupted');
});

test('a profile takes one pixel for each step, in the direction drawn', async () => {
  const { ask, add } = startHost();
  const ref = add(picture(8, 8, 2, 'i16', (x, y, c) => (c ? -y : 100 * x)));
  const { channels } = await ask('profile', { ref, from: { x: 6, y: 1 }, to: { x: 0, y: 3 } });
  expect(channels.map((values) => [...values])).toEqual([
    [600, 500, 400, 300, 200, 100, 0],
    [-1, -1, -2, -2, -2, -3, -3],
  ]);
});

test('a table gives exact rows, and its plot keeps a lone spike', async () => {
  const { ask, add } = startHost();
  const data = new BigInt64Array(100_000).fill(1n).with(54_321, 2n ** 60n + 1n);
  const ref = add({ rows: data.length, columns: [{ name: 'n', data }] });
  expect(await ask('rows', { ref, start: 54_320, count: 2 })).toEqual([
    { name: 'n', data: BigInt64Array.of(1n, 2n ** 60n + 1n) },
  ]);
  expect((await ask('rows', { ref, start: 99_999, count: 50 }))[0].data).toHaveLength(1);
  const rowsWith = (...values) => Promise.all(values.map((n) => ask('row', { ref, where: { n } })));
  expect(await rowsWith(2 ** 60, 1, 2)).toEqual([54_321, undefined, undefined]);
  const whole = await ask('plot', { ref, start: 0, count: 1e6, buckets: 10 });
  expect([...whole.columns[0]]).toEqual(
    Array(20)
      .fill(1)
      .with(11, 2 ** 60),
  );
  expect([...(await ask('plot', { ref, start: 7, count: 3, buckets: 10 })).rows]).toEqual([7, 8, 9]);
});

test('malformed messages are refused, and the service goes on', async () => {
  const { service, port, ask, add } = startHost();
  const ref = add(picture(2, 2, 1, 'u8', () => 3));
  const rect = { x: 1, y: 1, width: 1, height: 1 };
  for (const junk of [null, 5, {}, { t: 'q', m: 'constructor', a: [] }, { t: 'q', m: 'ask' }]) port.postMessage(junk);
  for (const [method, request] of [
    ['toString', {}],
    ['values', undefined],
    ['values', { ref, rect: { ...rect, x: -1 } }],
    ['values', { ref, rect: { ...rect, width: 2 } }],
    ['profile', { ref, from: { x: 0, y: 0 }, to: { x: 2, y: 0 } }],
    ['rows', { ref, start: 0, count: 1 }],
  ]) {
    expect((await service.ask(0, method, request)).findings[0].code).toBe('view-refused');
  }
  expect(await ask('values', { ref, rect })).toEqual(Float64Array.of(3));
});

test('a value is written with the fewest digits that read back exactly', () => {
  expect([0.1, 1 / 3, 16_777_216, -Infinity].map((value) => exactText(Math.fround(value), true))).toEqual([
    '0.1',
    '0.33333334',
    '16777216',
    '-Infinity',
  ]);
  fc.assert(
    fc.property(fc.float({ noNaN: true }), (value) => Math.fround(Number(exactText(value, true))) === value),
    SEED,
  );
  expect([65535, 0.123456, 12345.6, 1.5e-7, 3e20, -Infinity].map((value) => shortText(value))).toEqual([
    '65535',
    '0.1235',
    '12346',
    '1.5e-7',
    '3e20',
    '-∞',
  ]);
});
