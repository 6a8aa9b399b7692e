import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isFloat, SAMPLE_ARRAYS, SAMPLE_RANGES } from '../../common/picture.js';
import { checkWritable, readImage, writeImage, writeTable } from '../../main/images/index.js';
import { refusalOf, scratchPaths } from './scratch.js';

const at = scratchPaths();
const TYPES = Object.keys(SAMPLE_ARRAYS);
const RUNS = { seed: 1, numRuns: 12 };

const row = (type, values, channels = 1) => ({
  width: values.length / channels,
  height: 1,
  channels,
  type,
  data: SAMPLE_ARRAYS[type].from(values),
});

function pictures(type, maxChannels) {
  const [min, max] = SAMPLE_RANGES[type];
  const value = isFloat(type) ? { f32: fc.float(), f64: fc.double() }[type] : fc.integer({ min, max });
  const upTo = (max) => fc.integer({ min: 1, max });
  return fc.tuple(upTo(9), upTo(9), upTo(maxChannels)).chain(([width, height, channels]) => {
    const length = width * height * channels;
    const values = fc.array(value, { minLength: length, maxLength: length });
    return values.map((data) => ({ width, height, channels, type, data: SAMPLE_ARRAYS[type].from(data) }));
  });
}

describe('what is written reads back', () => {
  test.each([
    ...TYPES.flatMap((type) => [
      ['npy', type, 6],
      ['tif', type, 6],
    ]),
    ['png', 'u8', 4],
    ['png', 'u16', 4],
  ])('%s of %s', (ending, type, maxChannels) => {
    const path = at(`new/folder/${type}.${ending}`);
    const property = fc.asyncProperty(pictures(type, maxChannels), async (picture) => {
      expect(await writeImage(path, picture)).toEqual([]);
      const widened = { i8: 'i16', u32: 'f64' }[type] ?? type;
      const data = SAMPLE_ARRAYS[widened].from(picture.data);
      expect(await readImage(path, { page: 0 })).toEqual({ ...picture, type: widened, data, pages: 1 });
    });
    return fc.assert(property, RUNS);
  });

  test.each(TYPES)('csv of %s', (type) => {
    const property = fc.asyncProperty(pictures(type, 4), async (picture) => {
      await writeImage(at('grid.csv'), picture);
      const lines = readFileSync(at('grid.csv'), 'utf8').trimEnd().split('\n');
      expect(lines).toHaveLength(picture.height);
      expect(SAMPLE_ARRAYS[type].from(lines.join().split(','), Number)).toEqual(picture.data);
    });
    return fc.assert(property, RUNS);
  });

  test('tif of several strips', async () => {
    const data = Uint16Array.from({ length: 1001 * 1100 }, (_, i) => i);
    await writeImage(at('strips.tiff'), { width: 1001, height: 1100, channels: 1, type: 'u16', data });
    expect(Buffer.from((await readImage(at('strips.tiff'))).data.buffer).equals(Buffer.from(data.buffer))).toBe(true);
  });

  test('jpg, nearly and without alpha', async () => {
    const findings = await writeImage(at('flat.JPG'), row('u8', [200, 100, 50, 0], 4), { quality: 100 });
    expect(findings).toMatchObject([{ code: 'alpha-dropped' }]);
    expect([...(await readImage(at('flat.JPG'))).data]).toEqual([200, 100, 50].map((v) => expect.closeTo(v, -0.6)));
  });
});

describe('a narrower type', () => {
  const from8Bits = { scaling: { scale: 255, offset: 0, type: 'u8' } };
  const windowed = { scaling: { scale: 4000, offset: 100, type: 'u16' } };

  // prettier-ignore
  test.each([
    ["goes back to the input's units", 'png', row('f32', [0, 0.5, 1]), from8Bits, 'u8', [0, 128, 255], []],
    ['undoes a range', 'png', row('f32', [0, 0.5]), windowed, 'u16', [100, 2100], []],
    ['spreads 0..1', 'png', row('f32', [0, 0.2, 1]), {}, 'u8', [0, 51, 255], [{ code: 'values-scaled' }]],
    ['spreads 0..1 over the type asked for', 'png', row('f64', [0, 1]), { type: 'u16' }, 'u16', [0, 65535], [{ code: 'values-scaled' }]],
    ['keeps a mask of integers', 'png', row('i32', [0, 1]), {}, 'u8', [0, 1], []],
    ['takes 16 bits where they are needed', 'png', row('f32', [2.4, 300]), {}, 'u16', [2, 300], []],
    ['counts what it clips', 'png', row('f32', [-1, NaN, 0.2, 2, Infinity]), from8Bits, 'u8', [0, 0, 51, 255, 255], [{ code: 'values-clipped', severity: 'note', count: 4 }]],
    ['is not forced on an exact format', 'tif', row('f32', [0.5]), from8Bits, 'f32', [0.5], []],
    ['may be asked of an exact format', 'npy', row('i32', [-40000, 7]), { type: 'i16' }, 'i16', [-32768, 7], [{ count: 1 }]],
    ['counts floats that overflow', 'tif', row('f64', [1e300, Infinity]), { type: 'f32' }, 'f32', [Infinity, Infinity], [{ count: 1 }]],
  ])('%s', async (_, ending, picture, options, type, values, findings) => {
    expect(await writeImage(at(`narrow.${ending}`), picture, options)).toMatchObject(findings);
    expect(await readImage(at(`narrow.${ending}`))).toMatchObject(row(type, values));
  });
});

describe('a table', () => {
  const tenths = { name: '=A1', data: Float32Array.of(0.1, -0.2) };
  const counts = { name: "it's, µ", data: BigInt64Array.of(2n ** 62n + 1n, -1n) };

  async function asNpy(...columns) {
    await writeTable(at('table.npy'), { rows: 2, columns });
    const file = readFileSync(at('table.npy'));
    const start = 10 + file.readUInt16LE(8);
    return { header: file.toString('latin1', 10, start), records: file.subarray(start) };
  }

  test('as CSV has names that stay text, and short exact numbers', async () => {
    await writeTable(at('table.csv'), { rows: 2, columns: [tenths, counts] });
    expect(readFileSync(at('table.csv'), 'utf8')).toBe(`'=A1,"it's, µ"\n0.1,4611686018427387905\n-0.2,-1\n`);
  });

  test('as .npy is a vector, or a matrix where its columns share a type', async () => {
    expect((await asNpy(counts)).header).toMatch(/'<i8'.*\(2,\)/);
    await asNpy(tenths, { name: 'y', data: Float32Array.of(3, 4) });
    expect(await readImage(at('table.npy'))).toMatchObject({ width: 2, data: Float32Array.of(0.1, 3, -0.2, 4) });
  });

  test('as .npy is otherwise packed records', async () => {
    const { header, records } = await asNpy(tenths, counts);
    expect(header).toContain(String.raw`[('=A1', '<f4'), ('it\U00000027s, \U000000b5', '<i8')]`);
    expect([records.readBigInt64LE(4), records.readFloatLE(12)]).toEqual([counts.data[0], tenths.data[1]]);
  });
});

describe('a refusal', () => {
  test('of an ending lists those that would do', () => {
    expect(() => checkWritable('a.xyz', 'picture')).toThrow('.png, .tif, .jpg, .csv, .npy');
    expect(() => checkWritable('a.png', 'table')).toThrow('a table cannot be saved as .png');
  });

  test.each([
    ['png', row('u8', [1, 2, 3, 4, 5], 5), {}, 'up to 4 channels'],
    ['png', row('u8', [1]), { type: 'f32' }, 'u8 or u16'],
    ['jpg', row('u8', [1]), { quality: 0 }, 'from 1 to 100'],
    ['jpg', row('u8', new Uint8Array(70_000)), {}, 'encoder'],
    ['npy', { ...row('u8', [1]), width: 2 }, {}, 'Uint8Array(1) is not 2 × 1 × 1'],
    ['npy', { ...row('u8', [1]), type: 'uint8' }, {}, 'samples of uint8'],
    ['npy', { ...row('u8', [1]), data: [1] }, {}, 'Array(1) is not'],
    ['npy', { ...row('u8', [1]), width: 0.5, height: 2 }, {}, 'is not 0.5 × 2'],
  ])('leaves the old .%s', async (ending, picture, options, cause) => {
    writeFileSync(at(`old.${ending}`), 'old');
    expect((await refusalOf(writeImage(at(`old.${ending}`), picture, options))).message).toContain(cause);
    expect(readFileSync(at(`old.${ending}`), 'utf8')).toBe('old');
  });

  test('by the file system leaves nothing behind', async () => {
    mkdirSync(at('taken/folder.npy'), { recursive: true });
    const finding = await refusalOf(writeImage(at('taken/folder.npy'), row('u8', [1])));
    expect(finding).toMatchObject({ code: 'file-unwritable', message: expect.stringContaining('it is a folder') });
    await expect.poll(() => readdirSync(at('taken')), { timeout: 30_000 }).toEqual(['folder.npy']);
  });
});
