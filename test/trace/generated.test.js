import fc from 'fast-check';
import { expect, test } from 'vitest';
import { picture } from '../engine/engine.js';
import { GENERATED_KERNELS, generatedKernel } from '../source/generated-kernels.js';
import { historyOf, startTracing } from './tracing.js';

const { run, expectSameOutputs } = startTracing();

test('tracing changes no output of a generated kernel, and ends on the value that is written', async () => {
  const input = picture(8, 4, { type: 'u32', valueAt: (x, y) => 977 * x + 131 * y * y });
  const property = fc.asyncProperty(generatedKernel, fc.nat(31), async (source, item) => {
    const at = [3 * (item % 8) + 2, item >> 3];
    const traced = await expectSameOutputs(source, { input }, { at, watch: ['hash % 5'] });
    expect(traced.workItem).toEqual([item % 8, item >> 3]);
    expect(historyOf(traced, 'hash').at(-1)).toBe((await (await run(source, { input })).values())[3 * item + 2]);
  });
  await fc.assert(property, { seed: 7, numRuns: GENERATED_KERNELS, endOnFailure: true });
});
