// A run that keeps parts of the last plan gives what one that plans afresh does.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEED } from '../bindings/samples.js';
import { picture, startEngine } from './engine.js';

const SOURCE = `
// @arg free = 1 [0..white]
// @arg twice = 2 * followed
// @arg ranged = 1 [0..end]
// @arg hidden = DEFINED
// @require required < 8
// @global width, 1 + (sizing > 3)
kernel void sum(global const float *src, global float *dst, float free, float followed, float twice, float end,
                float ranged, float required, float sizing, float defining, float hidden) {
  int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  dst[i] = src[i] + free + twice + ranged + hidden;
}`;
const NAMES = ['free', 'followed', 'end', 'ranged', 'required', 'sizing', 'defining'];

const { engine, run } = startEngine();
const input = engine.holdPixels(picture(2, 2, { type: 'f32' }));
const seen = async ({ ok, passes: [{ arguments: rows, launch }], findings, values }) => ({
  rows,
  launch,
  findings: findings.map(({ message }) => message),
  values: ok && (await values()),
});

test('whichever number is changed, and whatever follows from it', async () => {
  const text = fc.oneof(fc.integer({ min: 1, max: 9 }).map(String), fc.constantFrom('0.5f', '1e99', '1.2.3', 'width'));
  const changes = fc.sample(fc.tuple(fc.constantFrom(...NAMES), text), { seed: SEED, numRuns: 80 });
  const usual = Object.fromEntries(NAMES.map((name) => [name, '2']));
  const options = { input, defines: { DEFINED: 'defining' } };
  for (const [name, value] of changes) {
    const bindings = { ...usual, [name]: value };
    await run(SOURCE, { ...options, bindings: usual });
    const kept = await seen(await run(SOURCE, { ...options, bindings }));
    // No plan outlasts a run that makes none.
    await run([{ source: SOURCE, enabled: false }], { input });
    expect(kept, `${name} = ${value}`).toEqual(await seen(await run(SOURCE, { ...options, bindings })));
  }
});
