// references.py holds both ways against scikit-image. Here they are held against each other, where tiles are awkward.
import { expect, test } from 'vitest';
import { libraryEntry } from '../../main/engine/library.ts';
import { picture, startEngine } from '../engine/engine.js';

const { run } = startEngine();
const { source } = libraryEntry('deconvolve');

const weights = (width, height) =>
  JSON.stringify(
    Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => 1 + ((x * 5 + y * 3) % 7))),
  );
/** A camera's range, with a black half. */
const input = picture(150, 41, {
  type: 'f32',
  valueAt: (x, y) => (x < 70 ? 0 : ((x * 7919 + y * 104729) % 601) * 100),
});

test.each([
  [4, 6],
  [9, 1],
  [1, 2],
  [21, 50],
])('a psf of %i×%i gives the same through the Fourier transform', async (width, height) => {
  const results = [];
  for (const limit of [10_000, 0]) {
    const report = await run(source, {
      input,
      bindings: { psf: weights(width, height), iterations: '4', direct_up_to: `${limit}` },
    });
    expect(report.findings).toEqual([]);
    expect(report.result).toBe(limit ? 'correct.dst' : 'improve.dst');
    results.push(await report.values());
  }
  const [direct, transformed] = results;
  const worst = Math.max(...direct.map((value, i) => Math.abs(value - transformed[i])));
  expect(worst / Math.max(...direct)).toBeLessThan(1e-5);
});
