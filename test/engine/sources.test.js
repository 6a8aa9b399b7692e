// What a source carries with it: its defaults, definitions and includes, however it was saved.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { picture, scratchFolder, startEngine } from './engine.js';

const { run, plan } = startEngine();
const { folder, write } = scratchFolder();
const input = picture(2, 1, { type: 'u16', valueAt: (x) => 1000 * (x + 1) });

const SCALE = `// @let sigma = 2 [0.5..20]
// @arg gain = ceil(3 * sigma)
// @arg bias = 3 [1..15]   // added last
// @param STEP = 16 [8, 16, 32]
// @param T = sample_type
// @global width * height
// @local 2
// @result second
kernel void scale(global const T *src, global int *first, global int *second, int gain, int bias) {
  int i = get_global_id(0);
  first[i] = -src[i];
  second[i] = src[i] * gain + \\
    bias + STEP * sizeof(T);
}
`;
const SCALED = [6035, 12035];

describe('defaults in comments', () => {
  test('bind, define, size the launch and name the result', async () => {
    const report = await run(SCALE, { input });
    expect(report.findings).toEqual([]);
    expect(await report.values()).toEqual(SCALED);
    const rows = Object.fromEntries(report.passes[0].arguments.map((row) => [row.name, row]));
    expect(rows).toMatchObject({
      src: { origin: 'inferred' },
      bias: { origin: 'source', control: { integer: true, range: { min: 1, max: 15 }, value: 3 } },
      sigma: { role: 'setting', control: { integer: false, range: { min: 0.5, max: 20 } } },
      STEP: { role: 'definition', control: { choices: [{ binding: '8' }, { binding: '16' }, { binding: '32' }] } },
      T: { resolved: 'ushort' },
    });
    expect(report.passes[0].launch.local).toMatchObject({ origin: 'source', value: [2] });
  });

  test('give way to the request', async () => {
    const report = await run(SCALE, { input, bindings: { sigma: '0.5', bias: '100' }, defines: { STEP: '0' } });
    expect(await report.values()).toEqual([2100, 4100]);
  });

  test.each([
    ['// @arg bias 3', 'directive-syntax'],
    ['// @arg bias = 3 [9..1]', 'directive-syntax'],
    ['// @arg bias = 1 +', 'binding-syntax'],
    ['// @arg bais = 1', 'argument-unknown'],
    ['// @round up', 'directive-syntax'],
    ['// @global 0', 'binding-value'],
  ])('%s is reported on its line', async (line, code) => {
    const { findings } = await plan(SCALE.replace('// @result second', line), { input });
    expect(findings).toMatchObject([{ code, line: 8 }]);
  });

  test('define what is not finite by the names that OpenCL C has for it', async () => {
    const source = `// @let zero = 0.0
      // @param UP = 1 / zero
      // @param DOWN = -1 / zero
      // @param NEITHER = zero / zero
      kernel void k(global float *out) { out[0] = UP; out[1] = DOWN; out[2] = NEITHER; }`;
    expect(await (await run(source, { bindings: { out: 'output(3)' } })).values()).toEqual([Infinity, -Infinity, NaN]);
  });

  test('leave Doxygen comments alone', async () => {
    const source = SCALE.replace('// @local 2', '// @param src the picture, where 0 = black');
    expect(await (await run(source, { input })).values()).toEqual(SCALED);
  });
});

test.each([
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['tabs', (text) => text.replaceAll(' ', '\t')],
  ['no-break spaces', (text) => text.replaceAll(' ', '\u00a0')],
  ['spaces at the ends of lines', (text) => text.replaceAll('\n', '  \n')],
  ['no last line end, after a comment', (text) => `${text}// 終わり`],
])('a source with %s gives the same result, and errors on the same line', async (_, vary) => {
  const report = await run(vary(SCALE), { input });
  expect(report.codes).toEqual([]);
  expect(await report.values()).toEqual(SCALED);
  const broken = await plan(vary(SCALE.replace('-src[i]', '-src[nowhere]')), { input });
  expect(broken.findings.filter(({ severity }) => severity !== 'note')).toMatchObject([
    { code: 'name-undeclared', line: 11 },
  ]);
});

test('a kernel and its parameters may be called like built-in functions', async () => {
  const source = 'kernel void normalize(global int *dot, int step, int length) { *dot = step * length; }';
  const report = await run(source, { bindings: { dot: 'output(1)', step: '6', length: '7' } });
  expect(await report.values('dot')).toEqual([42]);
});

describe('definitions', () => {
  test('and types follow a macro that only the compiler knows', async () => {
    const source = `#ifdef mad24
      // @param STEP = 0.5f
      typedef float real;
      #else
      typedef int real;
      #endif
      kernel void add(global const ushort *src, global real *dst) { dst[get_global_id(0)] = src[get_global_id(0)] + STEP; }`;
    expect(await (await run(source, { input })).values()).toEqual([1000.5, 2000.5]);
  });

  const SOURCE = 'kernel void one(global int *out) { *out = VALUE; }';
  const one = (options) => run(SOURCE, { bindings: { out: 'output(1)' }, ...options });

  test('may hold spaces, quotes and parameters, and win over the build options', async () => {
    const defines = { VALUE: `TWICE(sizeof(unsigned short) + ' ') + MORE`, 'TWICE(x)': '2 * (x)' };
    expect(await (await one({ defines, buildOptions: '-D MORE=100 -DVALUE=0 -cl-mad-enable' })).values()).toEqual([
      168,
    ]);
  });

  test('cannot carry more lines of source', async () => {
    expect((await one({ defines: { VALUE: '1\n#error' } })).codes).toEqual(['definition-invalid']);
  });

  test('that are missing are named, with a field to give them', async () => {
    expect((await one()).findings).toMatchObject([
      { code: 'definition-missing', line: 1, remedy: { kind: 'define', name: 'VALUE' } },
    ]);
  });

  test('an option that the driver does not know is named', async () => {
    const { findings } = await one({ defines: { VALUE: '1' }, buildOptions: '-cl-go-faster' });
    expect(findings).toMatchObject([{ severity: 'error', message: expect.stringContaining('-cl-go-faster') }]);
  });
});

describe('includes', () => {
  const source = '#include "near.h"\n#include <far.h>\nkernel void one(global int *out) { *out = NEAR + FAR; }';
  const file = join(folder, 'мои ядра', 'one "1".cl');
  const one = (options) => run(source, { file, folder, bindings: { out: 'output(1)' }, ...options });

  test('come from beside the kernel and from -I, and are read again when they change', async () => {
    write('мои ядра/near.h', '\uFEFF#define NEAR 1\r\n');
    write('共有 headers/far.h', '#define FAR 20');
    expect((await one()).findings).toMatchObject([
      {
        code: 'include-not-found',
        line: 2,
        file,
        message: expect.stringContaining('far.h'),
        remedy: { kind: 'include-folder' },
      },
    ]);
    expect(await (await one({ includeFolders: ['共有 headers'] })).values()).toEqual([21]);
    write('共有 headers/far.h', '#define FAR 300');
    expect(await (await one({ buildOptions: '-I "共有 headers"' })).values()).toEqual([301]);
  });

  test('have their errors on their own lines', async () => {
    const header = write('broken/far.h', '#define FAR 1\n\nint bad(void) { return missing; }');
    expect((await one({ includeFolders: ['broken'] })).findings).toMatchObject([{ file: header, line: 3 }]);
  });
});

test('a source of 10,000 lines runs, and an error on its last line is placed there', async () => {
  const steps = Array.from({ length: 2499 }, (_, i) => `int step${i}(int v)\n{\n  return v + ${i};\n}`);
  const source = (last) =>
    `${steps.join('\n')}\nkernel void all(global int *out)\n{\n  int v = step7(step2498(0));\n  *out = ${last}; }`;
  expect(await (await run(source('v'), { bindings: { out: 'output(1)' } })).values()).toEqual([2505]);
  expect((await plan(source('w'))).findings).toMatchObject([{ severity: 'error', line: 10_000 }]);
});
