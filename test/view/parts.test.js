import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inParts, joinParts, PART_BYTES } from '../../common/view/parts.ts';
import { SEED } from './host.js';

function wire() {
  const [sent, received] = [[], []];
  const join = joinParts(
    (message) => received.push(message),
    (bytes) => new ArrayBuffer(bytes),
  );
  const post = inParts((message) => {
    sent.push(message);
    join(structuredClone(message));
  });
  return { sent, received, post, join };
}

test('arrays of any length arrive whole and in their places, in small messages', () => {
  const length = fc.oneof(fc.nat(3 * PART_BYTES), fc.constantFrom(PART_BYTES, PART_BYTES + 1, 2 * PART_BYTES));
  fc.assert(
    fc.property(length, length, (...lengths) => {
      const [a, b] = lengths.map((count, k) => new Uint8Array(count).map((_, i) => (i + k) % 251));
      const { sent, received, post } = wire();
      post({ list: [1, { a }], b, floats: Float64Array.of(NaN), nothing: null });
      const [{ list, b: second, ...rest }] = received;
      expect([Buffer.compare(list[1].a, a), Buffer.compare(second, b)]).toEqual([0, 0]);
      expect(rest).toEqual({ floats: Float64Array.of(NaN), nothing: null });
      const whole = [...sent, sent.at(-1).b, sent.at(-1).list[1].a].filter((each) => each instanceof Uint8Array);
      expect(Math.max(...whole.map((each) => each.length))).toBeLessThanOrEqual(PART_BYTES);
    }),
    { ...SEED, numRuns: 30 },
  );
});

test('stray lengths and parts do no harm to the messages after them', () => {
  const { received, post, join } = wire();
  for (const stray of [-1, NaN, 2 ** 40, new Uint8Array(9), 1.5, new Uint8Array(9), 'text']) join(stray);
  post({ data: new Uint8Array(PART_BYTES + 9).fill(3) });
  expect(received.map((message) => message.data?.at(-1) ?? message)).toEqual(['text', 3]);
});
