// The host's views of files with axes and of slides, over the real store.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { stateOf } from '../../main/files/stamp.ts';
import { HostStore } from '../../main/host/store.ts';
import { Dataset } from '../../main/images/dataset.ts';
import { hyperstack, pictureFolder, place } from '../whole/pictures.js';
import { picture, SEED, startHost } from './host.js';

const { at, put } = pictureFolder();
const SIZES = { x: 5, y: 4, z: 3, c: 2, t: 2 };

const fileRef = (path, part) => ({ kind: 'file', path, part });
/** What is read of a file that was only just written is never kept. */
const settling = (path) => vi.waitUntil(() => stateOf(path).isSettled, { timeout: 30_000 });

const stack = await put('stack.ome.tif', hyperstack(SIZES, place));
await settling(stack);
const all = (width, height) => ({ x: 0, y: 0, width, height });
const layerOf = (ref, look, more) => ({
  kind: 'picture',
  source: { ref },
  channel: 'all',
  look: { range: 'auto', colourMap: 'grey', ...look },
  ...more,
});

test('sections and projections have the samples of every stain in their places', async () => {
  const { ask } = startHost(new HostStore());
  const ref = fileRef(stack, { time: 1 });
  const views = [
    [{ cut: 'xz', at: 2 }, 5, 3, (x, z, c) => place({ x, y: 2, z, c, t: 1 })],
    [{ cut: 'yz', at: 4 }, 3, 4, (z, y, c) => place({ x: 4, y, z, c, t: 1 })],
    ['max', 5, 4, (x, y, c) => place({ x, y, z: 2, c, t: 1 })],
  ];
  for (const [section, width, height, valueAt] of views) {
    const values = await ask('values', { ref, section, rect: all(width, height) });
    expect(values).toEqual(picture(width, height, 2, 'f64', valueAt).data);
  }
  await expect(ask('values', { ref, rect: all(1, 1) })).rejects.toThrow('no plane');
});

test('a slice has the range of its stack, and a composite adds the colours of its stains', async () => {
  const { ask } = startHost(new HostStore());
  const plane = (channel) => fileRef(stack, { time: 0, slice: 1, channel });
  const request = { rect: all(1, 1), width: 1, height: 1, quality: 'fine' };
  const layer = layerOf(plane(1), {}, { stack: fileRef(stack, { channel: 1 }) });
  expect((await ask('tile', { ...request, layer })).range).toEqual({ low: 100, high: 12_134 });
  const stains = [
    layerOf(plane(0), { tint: 'green', range: { low: 0, high: 5000 } }),
    layerOf(plane(1), { tint: 'yellow', range: { low: 1000, high: 1250 } }),
  ];
  const { pixels } = await ask('tile', { ...request, layer: { kind: 'composite', stains } });
  expect([...pixels.rgb]).toEqual([102, 153, 0]);
});

test("a region's mean is given for each stain and time", async () => {
  const rect = { x: 1, y: 2, width: 3, height: 1 };
  const means = await startHost(new HostStore()).ask('course', { ref: fileRef(stack, { slice: 2 }), rect });
  expect(means.map((each) => [...each])).toEqual([
    [2022, 12_022],
    [2122, 12_122],
  ]);
});

test('outlines are the pixels of an object that touch anything else', async () => {
  const square = picture(5, 5, 1, 'u32', (x, y) => (x % 4 && y % 4 ? 7 : 0));
  const { rgba } = await startHost().tile(square, { kind: 'outlines' });
  expect(rgba.map(([, , , alpha]) => (alpha ? '#' : '.')).join('')).toBe('......###..#.#..###......');
});

test('a view of a slide reads only its own blocks of the level that suits it, and each once', async () => {
  execFileSync('/usr/bin/python3', [`${import.meta.dirname}/slide.py`, at('slide.ome.tif'), '9000', '1']);
  const ref = fileRef(at('slide.ome.tif'));
  await settling(ref.path);
  const { ask } = startHost(new HostStore());
  const read = vi.spyOn(Dataset.prototype, 'read');
  const seen = new Set();
  const corner = fc.nat(3000);
  const property = fc.asyncProperty(corner, corner, fc.nat(3), async (x, y, level) => {
    const [side, scale] = [600, 2 ** level];
    const rect = { x, y, width: side * scale, height: side * scale };
    read.mockClear();
    const { pixels } = await ask('tile', { layer: layerOf(ref), rect, width: side, height: side, quality: 'draft' });
    const block = (start, i) => Math.floor((start + Math.floor((i + 0.5) * scale)) / scale / 32);
    const wrong = pixels.levels.findIndex(
      (value, i) => value !== 40 * level + ((block(x, i % side) + 3 * block(y, Math.floor(i / side))) % 32),
    );
    expect(wrong).toBe(-1);
    expect(read.mock.calls.length).toBeLessThanOrEqual(9);
    for (const [part] of read.mock.calls) {
      expect([part.level, seen.has(JSON.stringify(part))]).toEqual([level, false]);
      seen.add(JSON.stringify(part));
    }
  });
  await fc.assert(property, { ...SEED, numRuns: 12 });
  expect([...(await ask('values', { ref, rect: { x: 8991, y: 64, width: 2, height: 1 } }))]).toEqual([30, 31]);
  await expect(ask('statistics', { ref })).rejects.toThrow('too many');
});

test('an idle host keeps only the pictures that were used from the last run on', async () => {
  const store = new HostStore();
  const refs = [0, 1].map((slice) => fileRef(stack, { slice }));
  const first = await Promise.all(refs.map((ref) => store.get(ref)));
  store.beginRun();
  await store.get(refs[0]);
  store.trim();
  const again = await Promise.all(refs.map((ref) => store.get(ref)));
  expect(again.map((stored, i) => stored === first[i])).toEqual([true, false]);
});
