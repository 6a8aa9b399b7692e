// What arrives in a kernel for each argument that is no picture.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { picture, startEngine } from './engine.js';

const { run, plan } = startEngine();

const TYPES = `typedef float real;
  typedef enum { SOFT = 2, HARD = 5 } Mode;
  typedef struct { float gain; int3 rgb; uchar flag; } Tone;
  kernel void integers(global long *out, char a, uchar b, short c, ushort d, int e, uint f, long g, ulong h) {
    out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = f; out[6] = g; out[7] = h - 1 - LONG_MAX;
  }
  kernel void floats(global double *out, float a, double b, real c, Mode mode) {
    out[0] = a; out[1] = b; out[2] = c; out[3] = mode;
  }
  kernel void vectors(global float *out, float3 a, uchar2 b, int8 c) {
    vstore3(a, 0, out); out[3] = b.x; out[4] = b.y; out[5] = c.s0; out[6] = c.s7;
  }
  kernel void structs(global Tone *out, Tone first, constant Tone *more) {
    out[0] = first; out[1] = more[0]; out[2] = more[1];
  }
  kernel void lists(global float *out, constant float *a, global const short *b, constant float3 *c,
                    global const uchar (*grid)[3]) {
    out[0] = a[1]; out[1] = b[255]; out[2] = c[1].x; out[3] = grid[1][2];
  }`;

const ZEROS = Object.fromEntries([...'abcdefgh'].map((name) => [name, '0']));
const integers = (bindings, options) =>
  run(TYPES, { kernel: 'integers', bindings: { out: 'output(8)', ...ZEROS, ...bindings }, ...options });

test('a size_t is a parameter of 64 bits, also behind a typedef or in a struct', async () => {
  const source = `typedef size_t index; typedef struct { ptrdiff_t by; } Shift;
    kernel void k(global double *out, size_t n, index i, Shift s) { out[0] = n; out[1] = i; out[2] = s.by; }`;
  const report = await run(source, { bindings: { out: 'output(3)', n: '5000000000', i: '7', s: '[-3]' } });
  expect(await report.values()).toEqual([5e9, 7, -3]);
  expect(report.findings).toMatchObject([{ code: 'parameter-not-portable', remedy: { edits: [{ text: 'ulong' }] } }]);
});

describe('scalars', () => {
  const LIMITS = {
    a: [-128n, 127n],
    b: [0n, 255n],
    c: [-32768n, 32767n],
    d: [0n, 65535n],
    e: [-(2n ** 31n), 2n ** 31n - 1n],
    f: [0n, 2n ** 32n - 1n],
    g: [-(2n ** 63n), 2n ** 63n - 1n],
    h: [0n, 2n ** 64n - 1n],
  };
  const at = (end, beyond) => Object.entries(LIMITS).map(([name, limits]) => [name, String(limits[end] + beyond)]);

  test.each([0, 1])('every integer type takes end %i of its range exactly', async (end) => {
    const expected = Object.values(LIMITS).map((limits) => limits[end]);
    const report = await integers(Object.fromEntries(at(end, 0n)));
    expect(await report.values()).toEqual(expected.with(7, expected[7] - 2n ** 63n));
  });

  test.each([
    [0, -1n],
    [1, 1n],
  ])('and refuses a step past end %i, each on its own row', async (end, beyond) => {
    const { findings } = await integers(Object.fromEntries(at(end, beyond)));
    expect(findings).toMatchObject([...'abcdefgh'].map((argument) => ({ code: 'value-does-not-fit', argument })));
  });

  test('a fraction is not cut down to an integer', async () => {
    expect((await integers({ e: '2.5' })).findings[0].message).toMatch(/2\.5 is not a whole number/);
  });

  test('floating types, typedefs and enums get their own size and precision', async () => {
    const bindings = { out: 'output(4)', a: '0.1', b: '0.1', c: '3', mode: 'HARD' };
    expect(await (await run(TYPES, { kernel: 'floats', bindings })).values()).toEqual([Math.fround(0.1), 0.1, 3, 5]);
    const tooLarge = await run(TYPES, { kernel: 'floats', bindings: { ...bindings, a: '1e39' } });
    expect(tooLarge.codes).toEqual(['value-does-not-fit']);
  });

  test('expressions see other arguments in any order, definitions, the input and the local size', async () => {
    const report = await integers(
      { a: 'b + 1', b: 'SIZE * 2', c: 'width', d: 'height', e: 'channels', f: 'local_width + 10 * local_height' },
      { input: picture(5, 4, { channels: 3 }), defines: { SIZE: '(1 << 3)' }, launch: { global: '1', local: '1' } },
    );
    expect((await report.values()).slice(0, 6)).toEqual([17n, 16n, 5n, 4n, 3n, 11n]);
  });

  test.each([
    [{ a: 'b', b: 'c + 1', c: 'a' }, 'binding-cycle', /a needs b needs c needs a/],
    [{ a: 'nothing' }, 'binding-unknown-name', /nothing/],
    [{ a: 'input' }, 'binding-mismatch', /a \(char\) is passed by value/],
    [{ a: 'local_width' }, 'local-size-needed', /left to the driver/],
    [{ z: '1' }, 'argument-unknown', /named z/],
    [{ a: '1 / 0', b: 'a', c: 'b' }, 'binding-value', /divides by zero/],
  ])('%j is one error', async (bindings, code, words) => {
    const { findings } = await integers(bindings);
    expect(findings.map((each) => each.code)).toEqual([code]);
    expect(findings[0].message).toMatch(words);
  });
});

describe('lists', () => {
  test('fill vectors, and a lone number fills all of one', async () => {
    const bindings = { out: 'output(7)', a: '[1, 0.5, -2]', b: '[7, 255]', c: '9' };
    expect(await (await run(TYPES, { kernel: 'vectors', bindings })).values()).toEqual([1, 0.5, -2, 7, 255, 9, 9]);
    const short = await run(TYPES, { kernel: 'vectors', bindings: { ...bindings, a: '[1, 2]' } });
    expect(short.findings).toMatchObject([
      { argument: 'a', message: 'The type takes 3 numbers, and the binding gives 2.' },
    ]);
  });

  test('fill structs by value and in buffers, which come back as a table of their members', async () => {
    const bindings = {
      out: 'output(3)',
      first: '[0.25, [1, 2, 3], 4]',
      more: '[[0.5, [5, 6, 7], 8], [1, 9, 10]]',
    };
    const report = await run(TYPES, { kernel: 'structs', bindings });
    expect((await report.read()).columns.map(({ name }) => name)).toEqual(['gain', 'rgb.x', 'rgb.y', 'rgb.z', 'flag']);
    expect(await report.values()).toEqual([0.25, 1, 2, 3, 4, 0.5, 5, 6, 7, 8, 1, 9, 9, 9, 10]);
  });

  test('fill buffers of scalars, padded vectors and rows', async () => {
    const bindings = {
      out: 'output(4)',
      a: 'gaussian(1, 1)',
      b: 'array(256, -i)',
      c: '[[1, 2, 3], [4, 5, 6]]',
      grid: '[[1, 2, 3], [4, 5, 6]]',
    };
    const report = await run(TYPES, { kernel: 'lists', bindings });
    expect(await report.values()).toEqual([Math.fround(1 / (1 + 2 * Math.exp(-0.5))), -255, 4, 6]);
  });

  test('that are empty or ragged are refused', async () => {
    const bindings = { out: 'output(4)', a: '[]', b: '[[1, 2], [3]]', c: '[1, 2, 3, 4]', grid: '3' };
    const { findings } = await plan(TYPES, { kernel: 'lists', bindings });
    expect(findings.map(({ argument }) => argument)).toEqual(['a', 'b', 'c', 'grid']);
  });
});

describe('random structs', () => {
  const scalar = fc.constantFrom('char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'float', 'double');
  const { struct } = fc.letrec((tie) => ({
    member: fc.record({
      type: fc.oneof(
        { maxDepth: 2 },
        { weight: 5, arbitrary: tie('numbers') },
        { weight: 1, arbitrary: tie('struct') },
      ),
      length: fc.constantFrom(0, 0, 0, 1, 3),
    }),
    numbers: fc.record({ scalar, lanes: fc.constantFrom(1, 1, 1, 2, 3, 4, 8) }),
    struct: fc.record({
      members: fc.array(tie('member'), { minLength: 1, maxLength: 4 }),
      attribute: fc.constantFrom('', '', '', '__attribute__((packed))', '__attribute__((aligned(32)))'),
    }),
  }));

  function declare({ members, attribute, scalar, lanes }) {
    if (!members) return lanes > 1 ? scalar + lanes : scalar;
    const lines = members.map(({ type, length }, i) => `${declare(type)} m${i}${length ? `[${length}]` : ''};`);
    return `struct ${attribute} { ${lines.join(' ')} }`;
  }

  function pathsOf({ members, lanes }, path) {
    if (!members) return Array.from({ length: lanes }, (_, lane) => (lanes > 1 ? `${path}.s${lane}` : path));
    return members.flatMap(({ type, length }, i) =>
      Array.from({ length: length || 1 }, (_, at) => pathsOf(type, `${path}.m${i}${length ? `[${at}]` : ''}`)).flat(),
    );
  }

  test('are laid out as the device lays them out', async () => {
    const structs = fc.sample(struct, { seed: 20_260_214, numRuns: 24 });
    // The second element shows the padding at the struct's end too.
    const paths = structs.map((each, i) => [0, 1].flatMap((at) => pathsOf(each, `s${i}[${at}]`)));
    const numbers = paths.map((own) => own.map((_, i) => (i % 100) + 1));
    const source = `${structs.map((each, i) => `typedef ${declare(each)} S${i};`).join('\n')}
      kernel void read_all(global int *out, ${structs.map((_, i) => `global const S${i} *s${i}`).join(', ')}) {
        ${paths
          .flat()
          .map((path, i) => `out[${i}] = ${path};`)
          .join('\n')}
      }`;
    const lists = Object.fromEntries(numbers.map((own, i) => [`s${i}`, `[${own}]`]));
    const report = await run(source, { bindings: { out: `output(${paths.flat().length})`, ...lists } });
    expect(await report.values()).toEqual(numbers.flat());
  });
});

describe('local memory', () => {
  const REVERSE = `kernel void reverse(global const int *src, global int4 *dst, local int4 *tile) {
    int i = get_local_id(0);
    tile[i] = src[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    dst[get_global_id(0)] = tile[get_local_size(0) - 1 - i];
  }`;
  const options = { input: picture(6, 1), launch: { local: '3' } };

  test('is counted in elements', async () => {
    const report = await run(REVERSE, { ...options, bindings: { tile: 'local(local_width)' } });
    expect(report.passes[0].arguments[2].resolved).toBe('48 bytes');
    expect(await report.values()).toEqual([2, 1, 0, 5, 4, 3].flatMap((value) => Array(4).fill(value)));
  });

  test('is never guessed, and cannot pass what the device has', async () => {
    expect((await run(REVERSE, { ...options, preview: true })).codes).toEqual(['argument-unbound']);
    const { findings } = await run(REVERSE, { ...options, bindings: { tile: 'local(1 << 30)' } });
    expect(findings).toMatchObject([{ severity: 'error', argument: 'tile' }]);
  });
});
