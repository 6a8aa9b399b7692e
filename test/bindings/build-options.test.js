import { expect, test } from 'vitest';
import { checkDefinition, parseDefinitions, parseFolders } from '../../common/bindings/build-options.ts';

test.each(['-DA=1 -DB=2', '-D A=1 -D B=2', 'A=1 -DB=2', '-DA -DB=2', 'A=1 B=2', ' A=1, B=2 '])(
  '%j is two definitions',
  (text) => {
    expect(Object.fromEntries(parseDefinitions(text))).toEqual({ A: '1', B: '2' });
  },
);

test.each(['unsigned int', '2 * -DX', 'max(a -DX, 1)', '"a -DB"', 'a == b', 't=a; a=b; b=t'])(
  '%j stays one value',
  (value) => {
    for (const flag of ['', '-D', '-D ']) expect(parseDefinitions(`${flag}V=${value}`)).toEqual([['V', value]]);
  },
);

test('what is no definition is refused, and never becomes a part of a value', () => {
  expect(parseDefinitions('-DT="unsigned int" -DN=2')[0]).toEqual(['T', 'unsigned int']);
  expect(() => parseDefinitions('-DA=1 -cl-mad-enable -I inc')).toThrow('`-cl-mad-enable -Iinc` is no definition');
  expect(() => checkDefinition('A', '1 -DB=2')).toThrow('is not one definition');
});

test.each([
  ['"C:\\Ada\'s headers\\"', ["C:\\Ada's headers\\"]],
  ["'/my headers'", ['/my headers']],
  ["/Ada's and Bo's", ["/Ada's and Bo's"]],
  ['-I "a b" -Ic', ['a b', 'c']],
  ['', []],
])('%j names the folders %j', (text, folders) => {
  expect(parseFolders(text)).toEqual(folders);
});
