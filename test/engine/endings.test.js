import { expect, test } from 'vitest';
import { explainEnding } from '../../main/engine/endings.ts';

const afterAbort = (lastWords) => explainEnding({ kind: 'died', cause: 'SIGABRT', lastWords }, 'running');

test('a compiler that fails at a launch is not taken for a stray address', () => {
  const { message, fix } = afterAbort(
    "node: ./lib/llvmopencl/ParallelRegion.cc:346: static pocl::ParallelRegion* Create(): Assertion `exit != NULL' failed.",
  );
  expect(message).toMatch(/^The driver's compiler crashed/);
  expect(fix).toContain('Barriers');
  expect(afterAbort('malloc(): corrupted top size').message).toMatch(/^The kernel crashed/);
});
