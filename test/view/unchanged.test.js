import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keepUnchanged } from '../../common/unchanged.ts';
import { SEED } from './host.js';

test('the result equals the new value, and is the old one itself where they are equal', () => {
  const value = fc.jsonValue({ maxDepth: 3 }).map((each) => JSON.parse(JSON.stringify(each)));
  fc.assert(
    fc.property(value, value, value, (same, old, fresh) => {
      const last = { same, changed: old, gone: 1 };
      const next = structuredClone({ same, changed: fresh });
      const kept = keepUnchanged(last, next);
      expect(kept).toEqual(next);
      expect(kept.same).toBe(same);
    }),
    SEED,
  );
});

test('a key that has been renamed is a change, even without a value', () => {
  expect(Object.keys(keepUnchanged({ a: undefined }, { b: undefined }))).toEqual(['b']);
});
