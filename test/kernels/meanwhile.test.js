import { expect, test } from 'vitest';
import { libraryEntry } from '../../main/engine/library.ts';
import { picture, startEngine } from '../engine/engine.js';

const { run, check } = startEngine();
const input = picture(40, 9, { type: 'u16' });

/** The result tells which build has run. */
const SOURCE = `// @let radius = 1 [1..9]
  // @param RADIUS = radius
  // @meanwhile RADIUS = 0
  // @arg dst = output(1)
  // @global 1
  kernel void which(global int *dst) { *dst = RADIUS; }`;
const builtFor = async (radius, more, job = run) =>
  (await (await job(SOURCE, { input, bindings: { radius }, preview: true, ...more })).values())[0];

test('a preview runs the stand-in, and the real build once its setting has come to rest', async () => {
  expect([await builtFor('2'), await builtFor('3')]).toEqual([0, 0]);
  await expect.poll(() => builtFor('3')).toBe(3);
  expect([await builtFor('4'), await builtFor('3')]).toEqual([0, 3]);
});

test('a program, a check and a stated definition wait for the real build', async () => {
  expect(await builtFor('5', { preview: false })).toBe(5);
  expect(await builtFor('5', {}, check)).toBe(5);
  expect(await builtFor('6', { defines: { RADIUS: '5' } })).toBe(5);
});

test.each([
  ['gaussian', 'sigma', ['0.3', '1', '4', '25']],
  ['box', 'radius', ['1', '2', '20', '100']],
  ['top-hat', 'radius', ['1', '2', '20', '100']],
  ['median', 'radius', ['1', '2', '3', '30']],
  ['bilateral', 'radius', ['1', '6', '15']],
  ['rolling-ball', 'radius', ['1', '200']],
  ['clahe', 'size', ['0', '30']],
  ['laplacian-of-gaussian', 'sigma', ['0.5', '25']],
  ['ridges', 'scales', ['1', '8']],
  ['resize', 'scale', ['0.1', '0.5', '4']],
])('dragging the %s entry’s %s builds nothing after the first run', async (entry, name, values) => {
  const built = [];
  for (const value of values) {
    const { timing } = await run(libraryEntry(entry).source, { input, bindings: { [name]: value }, preview: true });
    built.push(timing.buildMs > 0);
  }
  expect(built.slice(1)).not.toContain(true);
});
