import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeSource, encodeSource } from '../../common/source/encoding.js';
import { readSource } from '../../common/source/read.js';

const bytesOf = (text) => Buffer.from(text, 'latin1');
const kernelsIn = (text) => readSource({ text }).kernels.map(({ name }) => name);

test('any bytes come back from the text, also after it has been sent as UTF-8', () => {
  const edges = [0x5c, 0x7f, 0x80, 0x8f, 0x90, 0x9e, 0x9f, 0xa0, 0xbb, 0xbf, 0xc0, 0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf4];
  const property = fc.property(
    fc.array(fc.oneof(fc.constantFrom(...edges), fc.nat(255)), { size: 'medium' }),
    (all) => {
      const sent = Buffer.from(decodeSource(Uint8Array.from(all))).toString();
      expect([...encodeSource(sent)]).toEqual(all);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000, examples: [[[0xef, 0x9e, 0x80]], [[0xef, 0xbb, 0xbf]]] });
});

test('UTF-8 is read as UTF-8, also beside other bytes', () => {
  expect(decodeSource(Buffer.concat([Buffer.from('µ表😀'), bytesOf('\xe9 ')]))).toBe('µ表😀\uf7e9 ');
});

test.each([
  ['Shift-JIS', '\x95\\\r\n'],
  ['Shift-JIS whose last bytes are well-formed UTF-8', '\x82\xcc\x95\\\n'],
  ['Big5', '\xb3\\ \n'],
])('a comment in %s ends with its line', (_, ending) => {
  expect(kernelsIn(decodeSource(bytesOf(`// ${ending}kernel void k() {}`)))).toEqual(['k']);
});

test('a real backslash still continues its line', () => {
  expect(kernelsIn('// 表\\\nkernel void k() {}')).toEqual([]);
  expect(kernelsIn(decodeSource(bytesOf('#define K /* \xe9 */\\\n  kernel\nK void k() {}')))).toEqual(['k']);
});
