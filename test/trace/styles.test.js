// Kernels as other code bases write them, on the simulator, which builds in no time.
import { afterAll, expect, test, vi } from 'vitest';
import { effectsOf } from '../../common/trace/text.ts';
import { findOclgrind } from '../../main/engine/oclgrind.ts';
import { picture } from '../engine/engine.js';
import { accessesOf, historyOf, startTracing } from './tracing.js';

vi.stubEnv('OCL_ICD_VENDORS', findOclgrind()).stubEnv('OCL_ICD_FILENAMES', findOclgrind());
afterAll(() => vi.unstubAllEnvs());
const { engine, requestOf, run, trace, expectSameOutputs } = startTracing();
const step = { input: picture(8, 2, { type: 'i32' }), device: 'oclgrind', bindings: { src: 'input(grey)' } };

const kernelOf = (body, before = '') => `${before}
kernel void k(global const int *src, global int *dst, int width) {
  int x = get_global_id(0), i = get_global_id(1) * width + x;
  ${body}
}`;
/** Of the work-item whose `x` is 3 and whose `i` is 11. */
const traceOf = (body, before, watch) => expectSameOutputs(kernelOf(body, before), step, { workItem: [3, 1], watch });
const shown = (traced, mode) => accessesOf(traced, mode).map(({ element, value }) => `${element} ${value}`);

test('the source may use the names that the copies have for themselves', async () => {
  const before = `typedef struct { int ks[2]; } Material;
    int ks_count(int ks, read_only image2d_t ks_own) { return min(ks, 9) * get_image_height(ks_own); }
    uchar low(int v) { return v++, v; }`;
  const source = `${before}
    kernel void ks_shade(read_only image2d_t ks_log, global int *ks_tape, int width, float max) {
      int ks_x = get_global_id(0), min = 0, ks = 3, ks_row[2] = {ks, ks_x};
      Material m = {{4, 5}};
      while (ks < 4) ks += m.ks[0] - 3;
      ks_tape[get_global_id(1) * width + ks_x] = ks_count(low(ks - 1), ks_log) + ks_row[1] * max + min;
    }`;
  const own = { ...step, bindings: { max: '2' } };
  const traced = await expectSameOutputs(source, own, { at: [3, 1], watch: ['m.ks', 'ks + 1'] });
  expect(effectsOf(traced.steps.at(-1))).toEqual(['ks_tape[11] ← 14', 'ks_row[1] → 3']);
  expect(traced.steps.at(-1).watches).toEqual({ 'm.ks': [4, 5], 'ks + 1': 5 });
  const { counting, profile } = await engine.profile(requestOf(source, own), { seconds: 0.01, lines: true });
  expect(counting.digest).toBe(profile.digest);
  const { findings } = await engine.check(requestOf(source, own));
  expect(findings.filter(({ severity, message }) => severity !== 'note' || /^Bounds/.test(message))).toEqual([]);
});

test('each write has its own value, though its statement or its caller writes there again', async () => {
  const traced = await traceOf(
    `dst[i] = 1, dst[i] += 2;
    if ((dst[i] = 4) && (dst[i] = 5)) dst[i] = put(dst + i, 6) + 1;
    int a = dst[i]++, b = dst[i]++;
    global int *next = bump(dst + i);
    *next = (dst[i] = 11) > x ? put(next, 12) : 0;`,
    `int put(global int *to, int value) { return *to = value; }
    global int *bump(global int *p) { return p + (++*p < 0); }`,
  );
  expect(accessesOf(traced, 'write').map(({ value }) => value)).toEqual([1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12]);
});

test('members, components and casts are named as C would name them', async () => {
  const traced = await traceOf(
    `Spot spots[2];
    spots[1].at.y = 3;
    spots[1].in.rows[1] = 7;
    short *row = &spots[1].in.rows[1];
    int4 four[1] = {(int4)(1, 2, 3, 4)};
    global const uchar *bytes = (global const uchar *)(src + i);
    View views[1] = {{src + 2, row}};
    dst[i] = *bytes + ((int *)four)[2] + vload2(1, src).y + *views[0].own;`,
    `typedef struct { char id; struct { int x, y; } at; struct { short rows[2]; } in; } Spot;
    typedef struct { global const int *pixels; short *own; } View;`,
  );
  expect(shown(traced, 'write')).toEqual(['spots[1].at.y 3', 'spots[1].in.rows[1] 7', 'dst[11] 24']);
  expect(shown(traced, 'read')).toEqual(['((uchar *)src)[44] 11', 'four[0].z 3', 'src[2] 2,3']);
  expect(accessesOf(traced, 'write').map(({ cell }) => cell)).toEqual(['spots[1]', 'spots[1]', undefined]);
  expect(historyOf(traced, 'bytes')).toEqual(['&((uchar *)src)[44]']);
  expect(historyOf(traced, 'views')).toEqual([[{ pixels: '&src[2]', own: '&spots[1].in.rows[1]' }]]);
});

test('an atomic shows what it found and what it left, whatever the others do meanwhile', async () => {
  // The barrier in the operand lets the whole group come between the look at the address and the atomic itself.
  const source = kernelOf(
    `local uint n[1];
    if (x == 0) n[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint found = atomic_sub(n, after_all(2));
    int own = atomic_xchg(dst + i, 5) + atomic_cmpxchg(dst + i, 5, -3) + atomic_cmpxchg(dst + i, 5, 9);
    own += atomic_max(dst + i, -1) + atomic_dec(dst + i) + atomic_xor(dst + i, 3);`,
    'uint after_all(uint value) { barrier(CLK_LOCAL_MEM_FENCE); return value; }',
  );
  const traced = await trace(source, { ...step, launch: { local: '8, 1' } }, { workItem: [3, 1] });
  const [found] = historyOf(traced, 'found');
  const valuesOf = (mode) => accessesOf(traced, mode).map(({ value }) => value);
  expect(found).not.toBe(0);
  expect(valuesOf('read')).toEqual([found, 0, 5, -3, -3, -1, -2]);
  expect(valuesOf('write')).toEqual([found - 2, 5, -3, -3, -1, -2, -3]);
});

test('__typeof__, a range of cases and a jump into a loop are followed', async () => {
  const traced = await traceOf(
    `int (v) = 0, n = 3;
    uchar a = 1, b = 2;
    SWAP(a, b);
    switch (x) { case 2 ... 5: v = a; }
    switch (x) { default: do { v += 10; case 3: v += 100; } while (--n > 1); }
    if (x) goto middle;
    while (n < 3) { v = -1; middle: n += 2; }
    dst[i] = v + src[i];`,
    '#define SWAP(p, q) do { __typeof__(p) t = p; p = q; q = t; } while (0)',
  );
  expect([historyOf(traced, 't'), historyOf(traced, 'v'), traced.codes]).toEqual([[1], [0, 2, 102, 112, 212], []]);
});

test('a float or a pointer may be a condition', async () => {
  const { steps } = await traceOf(`float v = src[i] * 0.001f;
    if (v) dst[i] = 1;
    while (v - 0.011f > 1 ? v : 0.0f) v = 0;
    if (v * NAN) dst[i] = 2;
    if (src) dst[i] = 3;`);
  expect(steps.flatMap(({ outcome }) => outcome ?? [])).toEqual([true, false, true, true]);
});

test('a helper may be named inside sizeof or __typeof__, and may be a kernel with attributes', async () => {
  const source = kernelOf(
    'fill(dst, i, LARGER(twice(src[i]), x) + sizeof(never(x)));',
    `#define LARGER(a, b) ({ __typeof__(a) p = (a), q = (b); p > q ? p : q; })
    int twice(int v) { return 2 * v; }
    short4 never(int v) { return 0; }
    __attribute__((reqd_work_group_size((8), 1, 1), vec_type_hint(int)))
    kernel void fill(global int *to, int at, int value) { to[at] = value; }`,
  );
  const traced = await expectSameOutputs(source, { ...step, kernel: 'k' }, { at: [3, 1] });
  expect(shown(traced, 'write')).toEqual(['dst[11] 30']);
});

test('what cannot be read is refused at its own line', async () => {
  const source = kernelOf('dst[i] = 1;\ndst[i] += x ?: 4;');
  expect((await run(source, step)).codes).not.toContain('source-not-understood');
  const { findings } = await trace(source, step, { at: [3, 1] });
  expect(findings).toContainEqual(expect.objectContaining({ code: 'source-not-understood', line: 5 }));
});

test('a copy that does not build is not blamed on errors in the source', async () => {
  const inner = 'kernel void inner(global int *to) { local int t[1]; t[0] = 1; *to = t[0]; }';
  const { findings } = await trace(kernelOf('inner(dst + i);', inner), { ...step, kernel: 'k' }, { at: [3, 1] });
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { code: 'source-not-understood', message: expect.stringMatching(/^k builds, but/) },
  ]);
});
