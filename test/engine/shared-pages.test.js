import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { Engine } from '../../dist/index.js';

/** Prints how many results' pages are mapped, and the megabytes that V8 counts outside its heap, at each stage. */
const PROGRAM = `
import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import { Engine } from 'kernelscope';

async function state() {
  // A collection ends the sweep of the one before, and finalisers run in the next turn.
  for (let i = 0; i < 4; i++) await setImmediate(gc());
  const maps = readFileSync('/proc/self/maps', 'utf8').split('\\n').filter((line) => line.includes('memfd:kernelscope'));
  return { mapped: maps.length, megabytes: getHeapStatistics().external_memory / 2 ** 20 };
}

const SOURCE = 'kernel void fill(global uchar *dst, uchar k) { dst[get_global_id(0)] = k + get_global_id(0); }';
const engine = new Engine();
const call = (k) => engine.run(SOURCE, undefined, { args: { k, dst: 'output(2048, 2048)' }, global: '2048 * 2048' });
(await call(0)).dispose();
const before = await state();
for (let k = 0; k < 100; k++) if (k % 7) await call(k); else (await call(k)).dispose();
const looping = await state();
const kept = (await call(5)).picture().data;
await engine.dispose();
console.log(JSON.stringify({ before, looping, after: await state(), first: kept[0] }));
`;

test('dropped results are reused in a loop, and all go with their engine', () => {
  const words = ['--expose-gc', '--input-type=module', '-e', PROGRAM];
  const { before, looping, after, first } = JSON.parse(execFileSync(process.execPath, words));
  expect(looping.mapped).toBeLessThanOrEqual(33);
  expect(after.mapped).toBe(before.mapped);
  expect(after.megabytes - before.megabytes).toBeCloseTo(4, 0);
  expect(first).toBe(5);
});

test('each of many arrays gives its own result, whatever their sizes and however many calls wait', async () => {
  const engine = new Engine();
  const source =
    'kernel void add(global const uchar *src, global uchar *dst) { dst[get_global_id(0)] = src[get_global_id(0)] + 1; }';
  const openPages = () =>
    `${spawnSync('ls', ['-l', `/proc/${process.pid}/fd`]).stdout}`.split('memfd:kernelscope').length - 1;
  async function call(k) {
    const [width, height] = [512 + (k < 20 ? k % 2 : k), 256];
    const data = new Uint8Array(width * height).fill(k);
    const result = await engine.run(source, { width, height, channels: 1, type: 'u8', data });
    expect(Buffer.from(result.picture().data).equals(Buffer.alloc(data.length, k + 1))).toBe(true);
  }
  for (let k = 0; k < 40; k++) await call(k);
  await Promise.all(Array.from({ length: 10 }, (_, k) => call(k)));
  expect(openPages()).toBeGreaterThan(0);
  await engine.dispose();
  expect(openPages()).toBe(0);
});
