import fc from 'fast-check';
import { expect, test } from 'vitest';
import { picture, startEngine } from '../engine/engine.js';

const { run } = startEngine();
const SOURCE = `#include "library/fourier.h"
// @pass complex make_complex
// @arg dst = output(width * height)
#define STAGE transform
#define FROM complex.dst
#include "library/fourier-passes.h"
`;
const valueAt = (x, y) => ((x * x * 7 + y * y * 13 + x * y) % 251) - 125;

/** The transform by its definition, at one frequency. */
function waveAt(u, v, width, height) {
  let [real, imaginary] = [0, 0];
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      const angle = -2 * Math.PI * (((u * x) % width) / width + ((v * y) % height) / height);
      real += valueAt(x, y) * Math.cos(angle);
      imaginary += valueAt(x, y) * Math.sin(angle);
    }
  return [real, imaginary];
}

// Powers of two, repeated and mixed factors, the largest factor that is split and the first that is not.
const LENGTHS = [1, 2, 3, 64, 128, 81, 105, 2 * 61, 67, 3 * 67, 696, 1080];

// PoCL compiles for each size of group, and a GPU's groups have one size up to a length of 64.
test.each([
  ['0', 300, LENGTHS],
  ['1', 64, []],
])('the transform of any length is right in size and phase, with GPU = %s', async (GPU, max, lengths) => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max }), fc.boolean(), async (length, isAcross) => {
    const [width, height] = isAcross ? [length, 3] : [3, length];
    const input = picture(width, height, { type: 'f32', valueAt });
    const waves = await (await run(SOURCE, { input, defines: { GPU } })).values('transform.dst');
    const errors = Array.from({ length: width * height }, (_, i) => {
      const [real, imaginary] = waveAt(i % width, Math.floor(i / width), width, height);
      return Math.hypot(waves[2 * i] - real, waves[2 * i + 1] - imaginary);
    });
    // A wave of these values is about 70 times the root of their number.
    expect(Math.max(...errors)).toBeLessThan(5e-4 * Math.sqrt(width * height));
  });
  const examples = lengths.map((length, i) => [length, i % 2 === 0]);
  await fc.assert(property, { seed: 1, numRuns: 40, examples });
});
