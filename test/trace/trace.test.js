import { expect, test } from 'vitest';
import { MAX_STEPS } from '../../common/source/variants/trace/tape.ts';
import {
  callStack,
  loopsAt,
  partingOf,
  roundsOf,
  stepOver,
  variablesAt,
  watchAt,
} from '../../common/trace/navigation.ts';
import { effectsOf } from '../../common/trace/text.ts';
import { libraryEntry } from '../../main/engine/library.ts';
import { picture, scratchFolder } from '../engine/engine.js';
import { accessesOf, historyOf, startTracing } from './tracing.js';

const { engine, requestOf, trace, expectSameOutputs } = startTracing();
const { folder, write } = scratchFolder();
const input = picture(8, 4);

const header = write(
  'taps.h',
  `typedef struct { float2 sum; uchar count; } Total;
void add(Total *total, float value) {
  total->sum += (float2)(value, -value);
}`,
);
const WALK = `#include "taps.h"
#define AT(x) clamp(x, 0, width - 1)
kernel void walk(global const uchar *src, global float *dst, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  global const uchar *row = src + y * width;
  Total total = {(float2)0, 7};
  float taps[3];
  for (int k = -1; k <= 1; k++) {
    if (x + k == 0) continue;
    int x2 = AT(x + k);
    taps[k + 1] = row[x2];
    add(&total, taps[k + 1]);
  }
  dst[y * width + width - 1 - x] = total.sum.x;
}`;
const walking = { input, file: `${folder}/walk.cl` };
const WATCHES = ['x + k == 2', 'row[AT(x2 + 1)] * 0.5f', 'src[100 * x2]', 'total.sum.y', 'k++', 'nobody', 'x +'];

test('structs, arrays and pointers can be watched', async () => {
  const source = `typedef struct { int id; short2 at; } Spot;
Spot spot_of(int x) { Spot spot = {x, (short2)(x, -x)}; return spot; }
// @arg spots = [[5, [1, 2]], [6, [3, 4]]]
kernel void kinds(global const uchar *src, global uchar *dst, global const Spot *spots, int width) {
  int x = get_global_id(0), rows[2][2] = {{1, 2}, {3, x}};
  Spot own = spot_of(x);
  dst[get_global_id(1) * width + x] = src[x] + rows[1][1] + own.id + spots[0].id;
}`;
  const expected = {
    own: { id: 3, at: [3, -3] },
    'spot_of(x + 1)': { id: 4, at: [4, -4] },
    'spots[x - 2]': { id: 6, at: [3, 4] },
    'spots[x - 1]': 'outside its memory',
    'rows[x - 2]': [3, 3],
    'rows[x]': 'outside its memory',
    'src + x * 2': '&src[6]',
    '&rows[1][0]': '&rows[1][0]',
  };
  const watch = Object.keys(expected);
  const traced = await trace(source, { input }, { at: [3, 0], watch });
  expect(traced.watches.flatMap(({ problem }) => problem ?? [])).toEqual([]);
  expect(traced.steps.at(-1).watches).toEqual(expected);
});

test('a trace has calls, structs, arrays, pointers, rounds and watches', async () => {
  const traced = await trace(WALK, walking, { at: [6, 2], watch: WATCHES });
  const { steps } = traced;
  expect(traced).toMatchObject({ workItem: [1, 2], writers: { count: 1 }, isCut: false, codes: [] });
  expect(historyOf(traced, 'row')).toEqual(['&src[16]']);
  expect(historyOf(traced, 'taps')).toEqual([
    [null, 17, null],
    [null, 17, 18],
  ]);
  expect(historyOf(traced, 'total').at(-1)).toEqual({ sum: [35, -35], count: 7 });
  expect(accessesOf(traced, 'read').filter(({ name }) => name === 'src')).toMatchObject([
    { element: 'src[17]', value: 17, pixel: [1, 2, 0] },
    { element: 'src[18]', value: 18, pixel: [2, 2, 0] },
  ]);
  expect(accessesOf(traced, 'write').at(-1)).toMatchObject({ element: 'dst[22]', value: 35, pixel: [6, 2, 0] });

  const inner = steps.findLastIndex(({ file, line }) => file === header && line === 3);
  expect(steps[inner]).toMatchObject({ function: 'add', depth: 1, values: { 'total->sum': [35, -35] } });
  const [, caller] = callStack(traced, inner);
  expect([steps[caller].line, stepOver(traced, caller, 1), stepOver(traced, inner + 1, -1)]).toEqual([
    12,
    inner + 1,
    caller,
  ]);
  const held = Object.fromEntries(variablesAt(traced, caller).map(({ name, value }) => [name, value]));
  expect(held).toMatchObject({ x: 1, k: 1, x2: 2, total: { sum: [17, -17] }, dst: '&dst[0]' });
  expect(variablesAt(traced, steps.length - 1).map(({ name }) => name)).not.toContain('k');

  const { rows } = roundsOf(traced, loopsAt(traced, inner)[0]);
  expect(rows.map(({ values: { k, x2 } }) => [k, x2])).toEqual([
    [-1, undefined],
    [0, 1],
    [1, 2],
  ]);

  const watched = (index) => WATCHES.slice(0, 4).map((each) => watchAt(traced, index, each));
  expect(watched(inner + 1)).toEqual([1, 9.5, 'outside its memory', -35]);
  expect(watched(steps.length - 1)).toEqual([undefined, undefined, undefined, -35]);
  expect(traced.watches.slice(4).map(({ problem }) => problem)).toEqual([
    'It would change what the kernel does.',
    'Nothing is named nobody.',
    'It is no expression of OpenCL C.',
  ]);

  const neighbour = await trace(WALK, walking, { workItem: [2, 2], watch: WATCHES });
  expect(steps[partingOf(traced, neighbour)]).toMatchObject({ line: 9, outcome: true });
  const next = await trace(WALK, walking, { at: [4, 2], watch: WATCHES });
  expect([next.workItem, partingOf(next, neighbour)]).toEqual([[3, 2], undefined]);
  for (const options of [{ at: [8, 0] }, { workItem: [0, 4] }, { at: [0, 0], inRepeat: 1 }])
    expect((await trace(WALK, walking, { ...options, watch: WATCHES })).codes).toEqual(['trace-outside']);
});

test('a read from a tile has the pixel that a neighbour loaded it from, and a struct tells the member that was set', async () => {
  const source = `// @local 4, 1
  kernel void mirror(global const uchar *src, global uchar *dst, int width) {
    local float tile[4], zeros[4];
    struct Pair { float a, b; } pair = {1, 2};
    int l = get_local_id(0), i = get_global_id(1) * width + get_global_id(0);
    float own = src[i];
    zeros[l] = 0;
    tile[l] = own / 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    pair.b += tile[3 - l] + zeros[0];
    dst[i] = pair.b;
  }`;
  const traced = await trace(source, { input }, { at: [4, 2] });
  const step = traced.steps.find(({ line }) => line === 10);
  expect(step.accesses.map(({ loadedFrom, pixel }) => [loadedFrom, pixel])).toEqual([
    ['src', [7, 2, 0]],
    [undefined, undefined],
  ]);
  expect(effectsOf(step)[0]).toBe('pair.b = 13.5');
});

const loadsOn = ({ steps }, line) =>
  steps
    .filter((step) => step.line === line)
    .flatMap(({ accesses = [] }) => accesses.filter(({ space, mode }) => space === 'local' && mode === 'read'))
    .map(({ loadedFrom, pixel }) => [loadedFrom, pixel]);

test('a tile knows its pixels through a helper that is given two images and two samplers', async () => {
  const source = `// @local 4, 1
  // @arg other = input
  constant sampler_t EDGE = CLK_ADDRESS_CLAMP_TO_EDGE, ROUND = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT;
  void load(local uint *cell, read_only image2d_t image, sampler_t sampler, float2 at);
  kernel void pair(read_only image2d_t src, read_only image2d_t other, write_only image2d_t dst) {
    local uint a[4], b[4], c[4];
    int l = get_local_id(0); int2 p = (int2)(get_global_id(0), get_global_id(1));
    load(a + l, src, EDGE, convert_float2(p) + (float2)(2.5f, 0.5f));
    load(b + l, other, ROUND, (convert_float2(p) + (float2)(2.5f, 1.5f)) / (float2)(8, 4));
    c[l] = read_imageui(src, p).x;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = a[3 - l] + b[3 - l] + c[3 - l];
    barrier(CLK_LOCAL_MEM_FENCE);
    c[l] = sum;
    write_imageui(dst, p, c[l]);
  }
  void load(local uint *cell, read_only image2d_t image, sampler_t sampler, float2 at) {
    *cell = read_imageui(image, sampler, at).x;
  }`;
  const traced = await expectSameOutputs(source, { input }, { at: [4, 2] });
  expect(loadsOn(traced, 12)).toEqual([
    ['src', [7, 2, 0]],
    ['other', [1, 3, 0]],
    ['src', [7, 2, 0]],
  ]);
  expect(loadsOn(traced, 15)).toEqual([[undefined, undefined]]);
  const sampled = accessesOf(traced, 'read').filter(({ space }) => space === 'image');
  expect(sampled.map(({ pixel }) => pixel)).toEqual([
    [6, 2, 0],
    [6, 3, 0],
    [4, 2, 0],
  ]);
});

test('cells that the group copies have their pixels, and the copy as their writer', async () => {
  const source = `// @local 4, 1
  kernel void cross(global const uchar *src, global uchar *dst, int width) {
    local uchar rows[2][4], column[4];
    int l = get_local_id(0), left = get_group_id(0) * 4, y = get_global_id(1);
    event_t copied = async_work_group_strided_copy(column, src + left, 4, width, 0);
    for (int r = 0; r < 2; r++) async_work_group_copy(rows[r], src + (y ^ r) * width + left, 4, copied);
    wait_group_events(1, &copied);
    if (l == 0) rows[0][0] = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    dst[y * width + left + l] = rows[0][0] + rows[0][l] + rows[1][3 - l] + column[l + 2 & 3];
  }`;
  const traced = await expectSameOutputs(source, { input }, { at: [5, 2] });
  expect(loadsOn(traced, 10)).toEqual([
    [undefined, undefined],
    ['src', [5, 2, 0]],
    ['src', [6, 3, 0]],
    ['src', [4, 3, 0]],
  ]);
  const { rows, column } = traced.steps.findLast(({ local }) => local).localWriters;
  expect([rows[0][0], rows[0][1].line, rows[1][0].line, column[0].line]).toEqual([0, 6, 6, 5]);
  expect(traced.steps[rows[1][0].step].accesses.at(-1).element).toBe('rows[1][0]');
});

test('a kernel with inline assembly is traced, with what that sets', async () => {
  const source = `kernel void moved(global const uchar *src, global uchar *dst, int width) {
    int i = get_global_id(1) * width + get_global_id(0), value;
    if (width) __asm__ volatile("" : [to] "=r"(value) : "0"(src[i] + 1) : "memory");
    dst[i] = value;
  }`;
  expect(historyOf(await trace(source, { input }, { at: [2, 1] }), 'value')).toEqual([11]);
});

test('a strided copy shows in local memory, and is the writer of its own pixels alone', async () => {
  const source = `// @global 4
  // @local 4
  kernel void column(global const uchar *src, global uchar *dst, int width) {
    local uchar cells[4];
    event_t copied = async_work_group_strided_copy(cells, src + 1, 4, width, 0);
    wait_group_events(1, &copied);
    copied = async_work_group_strided_copy(dst + 2, cells, 4, width, 0);
    wait_group_events(1, &copied);
  }`;
  const traced = await trace(source, { input }, { at: [2, 1] });
  expect(traced.steps.find(({ local }) => local)).toMatchObject({
    local: { cells: [1, 9, 17, 25] },
    localWriters: { cells: Array(4).fill({ line: 5, step: 1 }) },
  });
  expect(traced.writers.count).toBe(4);
  expect((await trace(source, { input }, { at: [3, 1] })).writers?.count ?? 0).toBe(0);
});

test('local memory has its writers at each barrier, and a cell has all of its own', async () => {
  const source = `// @local 4, 1
  // @arg bins = output(4)
  kernel void count(global const uchar *src, global uint *bins, int width) {
    local uint part[2][2], odd;
    int i = get_local_id(0), value = src[get_global_id(1) * width + get_global_id(0)];
    if (i < 3) part[i / 2][i % 2] = value;
    if (i == 1) odd = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 2) part[0][0] += 100;
    atomic_add(&odd, value & 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (value < 12) atomic_inc(&bins[value / 4]);
  }`;
  const traced = await trace(source, { input }, { at: [2] });
  expect(traced.writers).toEqual({ count: 4, workItems: [0, 1, 2, 3].map((x) => [x, 1]) });
  expect(traced.steps.filter(({ kind }) => kind === 'barrier')).toMatchObject([
    {
      local: {
        part: [
          [8, 9],
          [10, null],
        ],
        odd: 0,
      },
      localWriters: {
        part: [
          [0, 1],
          [2, null],
        ],
        odd: 1,
      },
    },
    {
      local: {
        part: [
          [108, 9],
          [10, null],
        ],
        odd: 2,
      },
      localWriters: {
        part: [
          [2, 1],
          [2, null],
        ],
      },
    },
  ]);
  expect((await trace(source, { input }, { at: [3] })).codes).toEqual(['trace-no-writer']);
});

test('a trace outlives a stray write and an endless loop, and a finding leads to it', async () => {
  const source = `kernel void stuck(global const uchar *src, global uchar *dst, int width) {
    int at = get_global_id(1) * width + get_global_id(0);
    if (at == 9) dst[at << 26] = 1;
    for (uchar k = 0; at == 9 && k < 300; k++) {}
    dst[at] = src[at];
  }`;
  const traced = await trace(source, { input }, { at: [1, 1] });
  expect([traced.steps.length, traced.isCut]).toEqual([MAX_STEPS, true]);
  expect(accessesOf(traced, 'write')).toMatchObject([{ element: `dst[${9 << 26}]`, isStray: true }]);
  expect(traced.findings.filter(({ workItem }) => workItem)).toMatchObject([
    { code: 'buffer-write-out-of-bounds', line: 3, workItem: { ids: [1, 1] } },
    { code: 'loop-never-ends', line: 4 },
  ]);
  expect(traced.codes).toContain('trace-cut');
  const within = engine.holdPixels(picture(8, 4, { valueAt: (x, y) => x > 4 && y > 1 }));
  expect((await engine.trace(requestOf(source, { input }), { within })).trace.workItem).toEqual([5, 2]);
});

test('a trace outlives an endless goto', async () => {
  const source = `kernel void stuck(global const uchar *src, global uchar *dst, int width) {
    int at = get_global_id(1) * width + get_global_id(0), left = src[at];
    again: if (left > 1 || left < 0) { left -= at == 9 ? 0 : 2; goto again; }
    dst[at] = left;
  }`;
  const { findings } = await trace(source, { input }, { at: [1, 1] });
  expect(findings).toContainEqual(expect.objectContaining({ code: 'loop-never-ends', line: 3 }));
});

test('images are traced through a helper, slice by slice, and in an earlier pass that repeats', async () => {
  const source = `// @pass grow grow
  // @repeat 3
  // @arg src = previous(dst, input)
  // @pass last last
  constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE;
  uint left(read_only image2d_t image, int2 at) { return read_imageui(image, edge, at - (int2)(1, 0)).x; }
  kernel void grow(read_only image2d_t src, write_only image2d_t dst) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(dst, at, left(src, at) + 10);
  }
  kernel void last(global const uchar *src, global uchar *dst, int width) {
    int at = get_global_id(1) * width + get_global_id(0);
    dst[at] = src[at] + 1;
  }`;
  const step = { input: picture(8, 4, { depth: 3 }) };
  const last = await trace(source, step, { at: [1, 0, 2] });
  expect(last, JSON.stringify(last.findings)).toMatchObject({
    pass: 'last',
    slice: 2,
    memories: [{ from: 'grow.dst' }, { role: 'output' }],
  });
  expect(accessesOf(last, 'read')).toMatchObject([{ value: 94, pixel: [1, 0, 2] }]);
  const grown = await trace(source, step, { at: [0, 0, 2], output: 'grow.dst' });
  expect(grown.repeat).toBe(2);
  expect(accessesOf(grown, 'read')).toMatchObject([
    { element: 'src(-1, 0)', pixel: [0, 0, 2], value: expect.arrayContaining([84]) },
  ]);
  const first = await trace(source, step, { at: [0, 0, 2], pass: 'grow', inRepeat: 0 });
  expect(accessesOf(first, 'write')[0].value[0]).toBe(74);
  expect((await trace(source, step, { at: [0, 0], pass: 'shrink' })).codes).toEqual(['pass-unknown']);
});

test('a voxel leads to its work-item, however the launch lies over the volume', async () => {
  const source = `// @global width * height * depth / 4
  kernel void flip(global const uchar *src, global uchar *dst) {
    vstore4(vload4(get_global_id(0), src), get_global_size(0) - 1 - get_global_id(0), dst);
  }`;
  const traced = await expectSameOutputs(source, { input: picture(8, 4, { depth: 3 }) }, { at: [5, 1, 2] });
  expect(traced.workItem).toEqual([4]);
  expect(accessesOf(traced, 'read')).toMatchObject([{ value: [16, 17, 18, 19], pixel: [0, 2, 0] }]);
});

test('a write outside a 3-D image is held back', async () => {
  const source = `#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
  kernel void lift(read_only image3d_t src, write_only image3d_t dst) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imageui(dst, at + (int4)(0, 0, at.z == 2 ? 1 << 20 : 1, 0), read_imageui(src, at));
  }`;
  const step = { input: picture(8, 4, { depth: 3 }) };
  expect((await trace(source, step, { at: [3, 1, 2] })).workItem).toEqual([3, 1, 1]);
  const { findings } = await trace(source, step, { workItem: [3, 1, 2] });
  expect(findings.at(-1).message).toContain('written at (3, 1, 1048578), outside its 8 × 4 × 3 pixels');
});

test.each([['harris'], ['histogram', 'count'], ['projection']])(
  'the library’s %s is traced, with the same outputs',
  async (name, pass) => {
    const { source, file } = libraryEntry(name);
    const valueAt = (x, y) => (x * 37 + y * y * 11) % 256;
    const traced = await expectSameOutputs(source, { input: picture(24, 8, { valueAt }), file }, { at: [0, 0], pass });
    expect([traced.codes, traced.writers.count > 0]).toEqual([[], true]);
  },
);
