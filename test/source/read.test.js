import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explainBuildLog } from '../../common/source/build-log/explain.js';
import { lintKernel } from '../../common/source/lint/lint.js';
import { readSource } from '../../common/source/read.js';
import { unquoteSource } from '../../common/source/unquote.js';
import { instrumentKernel } from '../../common/source/variants/instrument.js';

const expanded = (text, more) =>
  readSource({ text, ...more })
    .syntax.unit.tokens.map((token) => token.text)
    .join(' ');
const parametersOf = (text) =>
  Object.fromEntries(
    readSource({ text })
      .kernels.at(-1)
      .parameters.map((each) => [each.name, each]),
  );
const including = (files) => (name) => files[name] && { file: name, text: files[name] };

describe('preprocessing', () => {
  test.each([
    ['#define A A B\n#define B A\nA', 'A A'],
    ['#define F(a) a * G\n#define G(a) F(a)\nF(2)(9)', '2 * 9 * G'],
    [
      '#define J(a, b) a ## b\n#define K(a, b) J(a, b)\n#define N 4\nJ(float, N) K(float, N) J(, x) J(,)',
      'floatN float4 x',
    ],
    ['#define S(a) #a\nS(p  +  "q")', String.raw`"p + \"q\""`],
    ['#define P(f, ...) g(f, ## __VA_ARGS__)\nP(1) P(1, 2, (3, 4))', 'g ( 1 ) g ( 1 , 2 , ( 3 , 4 ) )'],
    ['#define F(a) [a]\nF(\n#if 0\n1\n#else\n2\n#endif\n) F', '[ 2 ] F'],
    ["#if 1 << 40 > 0 && -1 > 0u && !(0 && 1 / 0) && 'a' == 97 && !NONE\na\n#elif 1\nb\n#endif", 'a'],
    ['#if CHAR_MIN < 0 && 1 - SHRT_MIN == 32769 && LONG_MIN < -LONG_MAX\na\n#endif', 'a'],
    [
      '#define A\n#if defined A && !defined(B) && __OPENCL_VERSION__ >= CL_VERSION_1_2 && defined(FLT_MAX)\na\n#endif',
      'a',
    ],
    ['_Pragma("unroll") fo\\\r\nr // a \\\n b\n__LINE__', 'for 4'],
  ])('%j', (text, result) => expect(expanded(text)).toBe(result));

  test('definitions, computed includes and #pragma once', () => {
    const more = {
      defines: { 'TWICE(x)': '2 * x', HEADER: '<a/b.h>' },
      predefined: { cl_khr_fp64: '1' },
      readInclude: including({ 'a/b.h': '#pragma once\nonce' }),
    };
    expect(expanded('#include HEADER\n#include "a/b.h"\nTWICE(cl_khr_fp64)', more)).toBe('once 2 * 1');
  });

  test('missing includes and cycles are findings at their lines', () => {
    const { findings, includes } = readSource({
      text: '#if 0\n#include "no.h"\n#endif\n#include "gone.h"\n#include "a.h"',
      readInclude: including({ 'a.h': '\n#include "a.h"\n#include "a.h"' }),
    });
    expect(findings).toMatchObject([
      { code: 'include-not-found', line: 4, remedy: { kind: 'include-folder' } },
      { code: 'include-cycle', file: 'a.h', line: 2 },
    ]);
    expect(includes.map(({ file }) => file)).toEqual(['a.h']);
  });

  test('annotations in dropped code do not count', () => {
    expect(
      readSource({ text: '// @arg r = 3\n#if 0\n// @arg s = 1\n#endif\nint a; // @local 8, 8' }).annotations,
    ).toEqual([
      { name: 'arg', text: 'r = 3', line: 1 },
      { name: 'local', text: '8, 8', line: 5 },
    ]);
  });
});

describe('facts', () => {
  test('types are resolved', () => {
    const text = `typedef float real; typedef struct tone Tone; enum mode { A, B = 1 << 2, C }; struct tone { real gain[C]; struct tone *next; };
      __kernel __attribute__((reqd_work_group_size(B, 2, 1))) void k(__global const real *restrict a, Tone b, enum mode c, unsigned short d, constant int (*e)[3], image2d_t f) { get_global_id(1); }`;
    const { a, b, c, d, e, f } = parametersOf(text);
    expect(a).toMatchObject({
      spelling: 'global const real * restrict',
      type: { space: 'global', readOnly: true, target: { scalar: 'float' } },
    });
    expect(b.type).toMatchObject({
      spelling: 'struct tone',
      fields: [{ name: 'gain', type: { length: 5 } }, { name: 'next' }],
    });
    expect([c.type.members, d.type.scalar, e.type.target.length, f.type.accessStated]).toEqual([
      { A: 0, B: 4, C: 5 },
      'ushort',
      3,
      false,
    ]);
    expect(readSource({ text }).kernels[0]).toMatchObject({
      requiredLocalSize: [4, 2, 1],
      dimensions: { globalId: [1] },
    });
  });

  test.each([
    ['b[0] = a[0];', 'r', 'w'],
    ['global int *p = b + 1, *q; q = &p[2]; *q++ = sizeof(a[0]);', '', 'w'],
    ['*at(b, 1) = *at(a, 2);', 'r', 'w'],
    ['copy(b, a);', 'r', 'w'],
    ['vstore4(vload4(0, a), 0, b);', 'r', 'w'],
    ['((global int4 *)b)->xy = 0; (*(global int4 *)(a + 4)).x++;', 'rw+', 'w'],
    ['atomic_inc(a); b[1] = b[1] + 2;', 'rw+', 'rw+'],
    ['local int t[4]; async_work_group_copy(t, a, 4, 0); async_work_group_copy(b, t, 4, 0);', 'r', 'w'],
    ['({ b[0] = 1; }); struct { global int *p; } s; s.p = a;', 'rw', 'w'],
    ['b[0] = = 1;', '', 'rw'],
  ])('usage in %s', (body, ...expected) => {
    const { a, b } = parametersOf(`global int *at(global int *p, int i) { return p + i; }
      void copy(global int *to, global int *from) { *at(to, 0) = *from; }
      kernel void k(global int *a, global int *b) { ${body} }`);
    expect(
      [a, b].map(
        ({ usage }) =>
          (usage.reads.length ? 'r' : '') + (usage.writes.length ? 'w' : '') + (usage.accumulates ? '+' : ''),
      ),
    ).toEqual(expected);
  });

  test('casts, samplers and components are followed into functions', () => {
    const { bytes, grey, colour } = parametersOf(`float green(float4 c) { return c.y; }
      float4 fetch(image2d_t i, sampler_t s) { return read_imagef(i, s, (float2)(0)); }
      kernel void k(global uchar *bytes, image2d_t grey, image2d_t colour, sampler_t smp) {
        float4 c = 2 * read_imagef(colour, (int2)(0));
        *(global float *)(bytes + get_image_width(grey)) = fetch(grey, smp).x + green(c);
      }`);
    expect(bytes.usage.accessedAs).toEqual([{ kind: 'scalar', scalar: 'float' }]);
    expect(grey.usage).toMatchObject({
      sizeAsked: true,
      namesOtherComponents: false,
      imageCalls: [{ coordinates: 'float', sampler: { parameter: 'smp' } }],
    });
    expect(colour.usage.namesOtherComponents).toBe(true);
  });

  test('kernels are found after broken code, and with types that lack their definition', () => {
    const { kernels } = readSource({
      text: 'int @;\nkernel void a(global T *p) { T v = (T)1; p[0] = v; }\nkernel void b() { if (\nkernel void c() {}',
    });
    expect(kernels.map(({ name }) => name)).toEqual(['a', 'b', 'c']);
    expect(kernels[0].parameters[0].usage).toMatchObject({ reads: [], writes: [{ line: 2 }] });
  });

  test('the language version follows what is used', () => {
    expect(
      ['kernel void k(int ctz) {}', 'kernel void k(read_write image2d_t a) {}'].map(
        (text) => readSource({ text }).languageVersion,
      ),
    ).toEqual(['CL1.2', 'CL2.0']);
  });
});

describe('any text', () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `#define M${n + 1} M${n} M${n}\n`).join('');
  test.each([
    ['doubling macros', `${doubling}M40`],
    ['nested macro calls', `#define F(a) a\n${'F('.repeat(5000)}${')'.repeat(5000)}`],
    ['nested brackets', `kernel void k() { ${'('.repeat(50_000)} }`],
    ['nested blocks', `kernel void k() ${'{'.repeat(50_000)}`],
    ['a nested #if', `#if ${'!'.repeat(50_000)}1\n#endif`],
  ])('%s meet a limit', (_, text) =>
    expect(readSource({ text }).findings).toMatchObject([{ code: 'source-too-complex' }]),
  );

  test('long chains are read', () => {
    const branches = Array.from({ length: 200 }, (_, n) => `if (n == ${n}) d[0] = 1;`).join(' else ');
    const { kernels, findings } = readSource({
      text: `kernel void k(global int *d, int n) { ${branches} d[1] = ${'n + '.repeat(1500)}1; }`,
    });
    expect([findings, kernels[0].parameters[0].usage.reads]).toEqual([[], []]);
  });

  test('a source of 10,000 lines is read, linted and rewritten, with its last line in place', () => {
    const step = (n) => `#define GAIN${n} ${n}.5f
      float step${n}(global const float *p, int i) {
        float sum = 0;
        for (int j = 0; j < 3; j++) sum += p[i + j] * GAIN${n};
        return sum; }`;
    const all = Array.from({ length: 1666 }, (_, n) => n);
    const text = `${all.map(step).join('\n')}
      kernel void k(global const float *src, global float *dst) {
        int i = get_global_id(0); float sum = 0;
        ${all.map((n) => `sum += step${n}(src, i);`).join('\n')}
        dst[i] = sum
          * (1 / 9); }`;
    const source = readSource({ text });
    expect(source.kernels[0].parameters.map(({ usage }) => [usage.reads.length, usage.writes.length])).toEqual([
      [1666, 0],
      [0, 1],
    ]);
    expect(lintKernel(source, 'k')).toMatchObject([{ code: 'integer-division', line: 10_000 }]);
    expect(instrumentKernel(source, 'k').sites.filter(({ fault }) => fault === 'read')).toHaveLength(1666);
  });

  test('no edit of a kernel makes anything throw', () => {
    const words =
      `#define F(a,...) a##1 #a \n #if defined ( X ) || CHAR_MIN < FLT_MAX \n #endif \n typedef struct s { int a [ 2 ] ; } S ; enum { A = 1 } ; float f ( global float * p ) { return * p ; }
      kernel void k ( global float * d , image2d_t i , sampler_t m , local S * t ) { int x = get_global_id ( 0 ) ; for ( uint j = 0 ; j < 2 ; j ++ ) d [ x ] += f ( d + j ) / x ;
      if ( x ) barrier ( 1 ) ; t -> a [ x ] = ( uchar ) read_imagef ( i , m , ( float2 ) ( x , 1e3f ) ) . x ; printf ( "%d" , vload2 ( 0 , d ) ) ; F ( x ) ; }`.split(
        ' ',
      );
    const edit = fc.tuple(
      fc.nat(words.length),
      fc.nat(2),
      fc.oneof(fc.constantFrom(...words, '', 'constructor', '__proto__'), fc.string({ unit: 'binary', maxLength: 3 })),
    );
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
        const text = edits.reduce((list, [at, count, word]) => list.toSpliced(at, count, word), words).join(' ');
        const source = readSource({ text });
        expect(JSON.parse(JSON.stringify(source.kernels))).toHaveLength(source.kernels.length);
        expect(
          explainBuildLog(`kernel.cl:5:${edits[0]?.[0] ?? 1}: error: invalid operands`, source, false),
        ).toMatchObject([{ severity: 'error' }]);
        unquoteSource(text);
        lintKernel(source, 'k');
        if (source.syntax.reaches.get('k')?.complete) instrumentKernel(source, 'k');
      }),
      { seed: 7, numRuns: 600 },
    );
  });
});
