import { describe, expect, test } from 'vitest';
import { explainBuildLog } from '../../common/source/build-log/explain.js';
import { readSource } from '../../common/source/read.js';
import { looksQuoted, unquoteSource } from '../../common/source/unquote.js';
import { build } from './device.js';
import { applyRemedy } from './edit.js';

async function explain(text, files = {}) {
  const source = readSource({
    text,
    file: '/my work/a:1.cl',
    readInclude: (name) => files[name] && { file: name, text: files[name] },
  });
  const { built, log } = await build(source.driverText);
  return { built, findings: explainBuildLog(log, source, built) };
}

const inKernel = (line, above = '') => `${above}
kernel void k(global float *dst, read_only image2d_t src, image2d_t out, int width) { float4 v = 0; int2 p = 0;
${line}
}`;

test("a processor's calling convention is no finding", () => {
  const source = readSource({ text: inKernel('dst[0] = 1;') });
  const codesOf = (text) => explainBuildLog(`warning: kernel.cl:3:1: ${text}`, source, true).map(({ code }) => code);
  expect(codesOf("AVX vector return of type 'float16' without 'avx512f' enabled changes the ABI")).toEqual([]);
  expect(codesOf('something else')).toEqual(['compiler-warning']);
});

describe('one click mends', () => {
  test.each([
    ['/* é */ v = v * 0.5 + 1.0;', 'double-beside-float'],
    ['v = HALF(v);', 'double-beside-float', '#define HALF(a) ((a) * 0.5)'],
    ['write_imagef(out, p, v);', 'image-access-qualifier'],
    ['int y = 1', 'build-error'],
    ['int4 q = v + 1;', 'vector-conversion'],
    ['v = read_imageui(src, p);', 'vector-conversion'],
    ['float2 f = (float2)p;', 'vector-conversion'],
    ['float2 f = p * 0.5f;', 'vector-conversion'],
    ['dst[0] = widht;', 'name-undeclared'],
    ['dst[get_globl_id(0)] = 1;', 'name-undeclared'],
    ['dst[0] = sqrtf(2.0f);', 'not-opencl-c'],
    ['dst[threadIdx.x + threadIdx.y] = 1;', 'not-opencl-c'],
    ['__syncthreads();', 'not-opencl-c'],
    ['v = make_float4(1, 2, 3, 4);', 'not-opencl-c'],
    ['v = float4(1, 2, 3, 4);', 'build-error'],
    ['dst[0] = min(get_global_id(0), width);', 'build-error'],
    ['dst[0] = abs(v.x);', 'build-error'],
    ['float *row = dst + width;', 'build-error'],
    ['dst[0] =\u00a01 \u2013 2; printf(\u201cx\u201d);', 'typographic-characters'],
  ])('%s', async (line, code, above) => {
    const text = inKernel(line, above);
    const [finding] = (await explain(text)).findings;
    expect(finding).toMatchObject({ severity: 'error', code, line: 3, file: '/my work/a:1.cl' });
    expect(await explain(applyRemedy(text, finding.remedy))).toEqual({ built: true, findings: [] });
  });

  test.each([
    'const float W[2] = { 1, 2 };\nkernel void k() {}',
    'kernel void k(float *dst) {}',
    'const char *text =\n  "kernel void k() {\\n"\n  "}\\n";',
  ])('%s', async (text) => {
    const [finding] = (await explain(text)).findings;
    expect((await explain(applyRemedy(text, finding.remedy))).built).toBe(true);
  });
});

test('a missing definition is named once', async () => {
  const { findings } = await explain(inKernel('srcT a = TILE;\ndst[TILE] = 1;'));
  expect(findings.map(({ code, remedy }) => [code, remedy?.name])).toEqual([
    ['definition-missing', 'srcT'],
    ['definition-missing', 'TILE'],
  ]);
});

test('lines survive a byte-order mark, line ends, splices, #line and includes in skipped branches', async () => {
  const files = {
    'a.h': '#pragma once\n#include "b.h"\nint a(void) { return first_slip; }',
    'b.h': '#ifndef B\n#define B\n#include "a.h"\n#endif',
  };
  const text =
    '\ufeff#if 0\r\n#include "a.h"\r\n#endif\r#include "a.h" /* one\ntwo */\n#include \\\n "a.h"\n#line 70\nint b(void) { return second_slip; }';
  const { findings } = await explain(text, files);
  expect(findings.map(({ file, line, column }) => [file, line, column])).toEqual([
    ['a.h', 3, 22],
    ['/my work/a:1.cl', 9, 22],
  ]);
});

test('only warnings that mean wrong results stay warnings, and those of the linter are not repeated', async () => {
  const { findings } = await explain(
    inKernel(
      'int a[2]; a[2] = 1;\nint u; if (width) u = 1; dst[0] = u;\nuint x = width; if (x < 0) return;\nprintf("%d", v.x);\nprintf("%v4hlf %f", v, v.x);',
    ),
  );
  expect(findings.map(({ line, severity }) => `${line} ${severity}`).sort()).toEqual([
    '3 warning',
    '4 warning',
    '5 note',
  ]);
});

/** The number that a line has for a compiler that ignores #line. */
const sentLine = ({ driverText }, text) => driverText.split('\n').indexOf(text) + 1;

test.each([
  'error: kernel.cl:2:8: MESSAGE\nDevice cpu failed to build the program',
  'error: /tmp/pocl/tempfile_a1.cl:SENT:8: MESSAGE',
  '<kernel>:SENT:8: error: MESSAGE\n  dst[0] = 1;\n       ^\n1 error generated.',
  'Compilation started\n1:SENT:8: error: MESSAGE\nCompilation failed\n\0',
  'input.cl:SENT:8: error: MESSAGE\r\n',
  'C:\\Temp\\OCL1.cl:SENT:8: fatal error: MESSAGE',
])('reads the log %j', (log) => {
  const source = readSource({ text: 'kernel void k(global int *dst) {\n  dst[0] = 1;\n}' });
  expect(explainBuildLog(log.replace('SENT', sentLine(source, '  dst[0] = 1;')), source, false)).toMatchObject([
    { severity: 'error', line: 2, column: 8, message: 'MESSAGE.' },
  ]);
});

test('NVIDIA’s lines, which count definitions and headers too, are taken back to the user’s', () => {
  const source = readSource({
    text: '#include "h.h"\n#define H(a) ((a)*0.5)\nkernel void k(global float4 *dst) {\n dst[0] = H(dst[1]);\n}',
    defines: { A: '1' },
    readInclude: () => ({ file: 'h.h', text: 'int f(void) {\n return slip; }\n' }),
  });
  const log = `<kernel>:17:9: error: use of undeclared identifier 'slip'
<kernel>:23:11: error: scalar operand type has greater rank than the type of the vector element. ('float4' and 'double')
<kernel>:21:18: note: expanded from macro 'H'
ptxas error   : Entry function 'k' uses too much shared data (0x57e44 bytes, 0x38c00 max)`;
  expect(explainBuildLog(log, source, false, 1)).toMatchObject([
    { code: 'name-undeclared', file: 'h.h', line: 2 },
    { code: 'double-beside-float', line: 4, remedy: { edits: [{ line: 2, text: '0.5f' }] } },
    { code: 'local-memory-too-large', line: 3, message: expect.stringContaining('360004 bytes') },
  ]);
});

test('a failed build always has an error, and chatter is no finding', () => {
  const source = readSource({ text: 'kernel void k() {}' });
  expect(explainBuildLog('', source, false)).toMatchObject([{ severity: 'error' }]);
  expect(
    explainBuildLog(
      'ptxas info    : Used 8 registers\n(): Warning: Function k is a kernel, so overriding noinline attribute.',
      source,
      true,
    ),
  ).toEqual([]);
});

test('double on a device without it can be made float', () => {
  const text = 'kernel void k(global float *d) {\n  double v = d[0] * 0.5;\n}';
  const [finding] = explainBuildLog(
    "kernel.cl:2:3: error: use of type 'double' requires cl_khr_fp64 support",
    readSource({ text }),
    false,
  );
  expect(applyRemedy(text, finding.remedy)).toContain('float v = d[0] * 0.5f;');
});

describe('unquoting', () => {
  const KERNEL = 'kernel void k() {\n  printf("a\\n");\n}\n';
  test.each([
    [
      'C',
      String.raw`static const char *text = "kernel void k() {\n" /* it's */ "  printf(\"a\\n\");\n"` +
        ' \\\n"}\\n";\nbuild(text, "k");',
    ],
    ['C++', `auto text = R"cl(\n${KERNEL})cl";`],
    ['Java', String.raw`String text = "kernel void k() {" + "  printf(\"a\\n\");" + "}";`],
    ['a Java text block', `String text = """\n    kernel void k() {\n      printf("a\\\\n");\n    }\n    """;`],
    ['Python', `# it's here\nprogram = cl.Program(context, r'''\n${KERNEL}''').build()`],
  ])('%s', (_, text) => {
    expect(looksQuoted(text)).toBe(true);
    expect(unquoteSource(text)).toBe(KERNEL);
  });

  test('leaves a kernel alone', () => {
    expect(looksQuoted('kernel void k() { printf("kernel void k"); }')).toBe(false);
    expect(unquoteSource(KERNEL)).toBe(KERNEL);
  });
});
