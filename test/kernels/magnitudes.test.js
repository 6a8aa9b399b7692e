// Floats such as fluxes lie far from 1, where their squares do not fit. A power of two must change nothing but the unit.
import { Engine } from 'kernelscope';
import { afterAll, expect, test } from 'vitest';
import { picture } from '../engine/engine.js';

const engine = new Engine();
afterAll(() => engine.dispose());

const noise = (x, y, z) => ((Math.imul(x + 131 * y + 9973 * z, 2654435761) >>> 9) % 251) / 1024;
const scene = (x, y, z) => Math.fround(Math.exp(-((y - x / 2 - z) ** 2) / 6) + noise(x, y, z));

async function pixels(entry, depth, unit, args) {
  const input = picture(37, 21, { depth, type: 'f32', valueAt: (x, y, channel, z) => unit * scene(x, y, z) });
  return (await engine.run(entry, input, { device: 'pocl', timeoutSeconds: 60, args })).picture().data;
}

test.each([
  // The entry, the depth, the power of the unit in the result, and the settings.
  ['sobel', 1, 1, () => ({})],
  ['sobel', 6, 1, () => ({})],
  ['ridges', 1, 1, () => ({ scales: 1 })],
  ['ridges', 6, 1, () => ({ scales: 1 })],
  ['ridges', 1, 0, () => ({ scales: 1, method: 'FRANGI' })],
  ['ridges', 6, 0, (unit) => ({ scales: 1, method: 'FRANGI', gamma: unit / 16 })],
  ['canny', 1, 0, (unit) => ({ low: unit / 4, high: unit })],
  ['bilateral', 1, 1, (unit) => ({ sigma_value: unit / 8 })],
])('%s of depth %i gives the same in any unit (%#)', async (entry, depth, power, settingsFor) => {
  const plain = await pixels(entry, depth, 1, settingsFor(1));
  const greatest = Math.max(...plain);
  expect(greatest).toBeGreaterThan(0.05);
  for (const unit of [2 ** -90, 2 ** -66, 2 ** -35, 2 ** 45, 2 ** 70]) {
    const scaled = await pixels(entry, depth, unit, settingsFor(unit));
    const off = Math.max(...plain.map((value, i) => Math.abs(scaled[i] / unit ** power - value)));
    expect(off / greatest, `in units of ${unit}`).toBeLessThan(1e-5);
  }
});

test('the bilateral filter keeps a fill value out of its neighbours', async () => {
  const input = picture(9, 9, { type: 'f32', valueAt: (x, y) => (x === 4 && y === 4 ? 2 ** 120 : 0.5) });
  const { data } = (await engine.run('bilateral', input, { device: 'pocl', timeoutSeconds: 60 })).picture();
  expect(data).toEqual(input.data);
});
