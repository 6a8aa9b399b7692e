import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SentRows } from '../../common/run/sent-rows.js';

const ROWS = ['a', 'b', 'c', 'd'].map((name) => ({ name }));
const pass = fc.record({ arguments: fc.array(fc.constantFrom(...ROWS), { maxLength: 4 }) });
const message = fc.record({ first: fc.nat(3), passes: fc.array(pass, { maxLength: 3 }) });

test('any series of reports arrives as it was sent, and no row crosses twice running', () => {
  const property = fc.property(fc.array(message), (messages) => {
    const [host, supervisor] = [new SentRows(), new SentRows()];
    for (const { first, passes } of messages) {
      expect(supervisor.unpack(structuredClone(host.pack({ passes }, first)), first)).toEqual(passes);
      expect(host.pack({ passes }, first).passes.flatMap((each) => each.arguments.filter(Boolean))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 14 });
});
