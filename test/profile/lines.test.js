import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { showWorstUses } from '../../common/lines/tables.ts';
import { htmlReport } from '../../main/export/report/html.ts';
import { libraryEntry } from '../../main/engine/library.ts';
import { picture, scratchFolder, startEngine } from '../engine/engine.js';
import { GENERATED_KERNELS, generatedKernel } from '../source/generated-kernels.js';

const { engine, requestOf } = startEngine();
const { write } = scratchFolder();
const floats = picture(64, 32, { type: 'f32' });

async function count(source, settings, options) {
  const study = await engine.profile(requestOf(source, { input: floats, ...settings }), {
    seconds: 0.01,
    lines: true,
    ...options,
  });
  expect(study.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(study.counting.digest, 'counting has changed the output').toBe(study.profile.digest);
  const lineOf = (mark) => source.split('\n').findIndex((text) => text.endsWith(`// ${mark}`)) + 1;
  return {
    ...study,
    at: (mark) => study.lines.find(({ line }) => line === lineOf(mark)),
    adviceAt: (mark) => study.findings.find(({ line }) => line === lineOf(mark)),
  };
}

const SIGNATURE = '(global const float *src, global float *dst, int width)';

describe('lanes and counts', async () => {
  const source = `// @local 32, 2
float twice(float v) {
  return 2 * v; // called
}
kernel void ways${SIGNATURE} {
  int x = get_global_id(0), at = get_global_id(1) * width + x;
  if (get_global_id(1) >= 16) return; // guard
  float sum = 0;
  if (x % 4 == 0)
    sum = twice(src[at]); // quarter
  else
    sum = twice(1);
  int i = 0;
  while (i++ < 2) {
    if ((x + i) % 2) continue;
    sum += 1; // alternate
  }
  for (int k = 0; k <= x % 32; k++)
    sum += src[k]; // triangle
  if (at == 77)
    sum = 0; // once
  dst[at] = x % 2 ? src[at] + sum : sum; // joined
}`;
  const { at, counting, findings } = await count(source);

  test.each([
    ['guard', 2048, undefined],
    ['called', 1024, 1 / 2],
    ['quarter', 256, 1 / 4],
    ['alternate', 1024, 1 / 2],
    ['triangle', 32 * 528, 16.5 / 32],
    ['once', 1, 1 / 32],
  ])('%s runs %d times', (mark, executions, lanes) => {
    expect(at(mark).executions).toBe(executions);
    if (lanes) expect(at(mark).activeLanes).toBeCloseTo(lanes);
  });

  test('lanes meet again after a branch within a statement', () => {
    expect(at('joined').memory).toMatchObject([
      { access: 'write', requests: 32, perRequest: 4, bytes: 4096 },
      { access: 'read', requests: 32, perRequest: 4, bytes: 2048 },
    ]);
  });

  test('the cost map shows where the work is', () => {
    const { values, width, over } = counting.passes[0].costMap;
    expect(over).toEqual({ width: 64, height: 32, cellWidth: 1, cellHeight: 1 });
    expect(values[31]).toBeGreaterThan(3 * values[1]);
    expect(values[33]).toBe(values[1]);
    expect(values[20 * width + 31]).toBeLessThan(values[1] / 2);
  });

  test('the loop that lanes leave early is named, once', () =>
    expect(findings.filter(({ code }) => code === 'lanes-diverge')).toMatchObject([
      { line: at('triangle').line - 1, message: expect.stringContaining('still in this loop') },
    ]));
});

describe('memory', () => {
  const source = `// @local 32, 2
// @arg tally = output(4)
kernel void accesses(global const float *src, global float *dst, global uint *tally, int width) {
  local float tile[32][32];
  int i = get_local_id(0), j = get_local_id(1), at = get_global_id(1) * width + get_global_id(0);
  float sum = src[at]; // row
  sum += src[i * width + j]; // column
  sum += vload4(i, src).w; // wide
  sum += src[5]; // shared
  tile[i][j] = sum; // banks
  barrier(CLK_LOCAL_MEM_FENCE);
  sum += tile[3][0]; // broadcast
  atomic_inc(tally); // atomic
  dst[at] = sum;
  dst[at] += 1; // update
}`;
  const MARKS = ['row', 'column', 'wide', 'shared', 'banks', 'broadcast'];

  test.each([
    ['nvidia', [4, 32, 16, 1, 32, 1]],
    ['amd', [4, 32, 8, 1, 64, 2]],
    ['intel', [1, 16, 4, 1, 16, 1]],
  ])("under %s's model", async (model, expected) => {
    const { at, adviceAt } = await count(source, {}, { model });
    expect(MARKS.map((mark) => at(mark).memory[0].perRequest)).toEqual(expected);
    expect(at('update').memory.map(({ access }) => access)).toEqual(['read', 'write']);
    expect(at('column').memory[0].stride).toBe(256);
    expect(adviceAt('column')).toMatchObject({
      code: 'access-uncoalesced',
      fix: expect.stringContaining('local memory'),
    });
    expect(adviceAt('banks').fix).toContain('float tile[32][33] on line 4');
    expect(adviceAt('atomic').code).toBe('atomics-collide');
    expect(['row', 'wide', 'shared', 'broadcast'].map(adviceAt).filter(Boolean)).toEqual([]);
  });
});

test('the padding that is advised suits the work-group, and leaves what it says', async () => {
  const tiled = (declared, at) => `// @local 16, 16
kernel void turn${SIGNATURE} {
  local float tile${declared};
  int i = get_local_id(0), j = get_local_id(1), at = get_global_id(1) * width + get_global_id(0);
  tile${at('j', 'i')} = src[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  dst[at] = tile${at('i', 'j')}; // column
}`;
  const flat = await count(tiled('[256]', (row, column) => `[${row} * 16 + ${column}]`));
  expect(flat.adviceAt('column').fix).toMatch(/rows of 18 in place of 16.* leaves 1\.$/);
  const padded = await count(tiled('[16][18]', (row, column) => `[${row}][${column}]`));
  expect(showWorstUses(flat.at('column'))).toBe('4 sect, 8 pass');
  expect(showWorstUses(padded.at('column'))).toBe('4 sect, 1 pass');
});

describe('a kernel that is bound by arithmetic', async () => {
  const header = write('weights.h', 'float bell(int k) {\n  return exp(-k * k / 50.0f);\n}\n');
  const source = `#include "weights.h"
kernel void heavy${SIGNATURE} { // <script>
  int at = get_global_id(1) * width + get_global_id(0);
  float value = src[at], sum = 0;
  for (int k = 0; k < 100; k++) {
    sum += pow(value + k, 2.0f); // power
    sum += bell(k);
  }
  dst[at] = sum; // store
}`;
  const study = await count(source, { file: write('heavy.cl', source) }, { listing: true });
  const [pass] = study.counting.passes;

  test('lies under the compute roof', () => {
    expect(study.at('power').operations).toBe(2048 * 100 * 62);
    expect(pass).toMatchObject({ bound: 'compute', bytes: 2 * 4 * 2048 });
    expect(pass.gigaOperationsPerSecond).toBeCloseTo(pass.operations / study.timing.kernelMs.median / 1e6);
  });

  test('is told what to change, in its header too', () => {
    expect(study.adviceAt('power').fix).toContain('v * v');
    expect(study.findings.find(({ file }) => file === header)).toMatchObject({
      line: 2,
      fix: expect.stringContaining('constant table'),
    });
  });

  test("has the compiler's output by line", () => {
    const placeOf = (word) => pass.listing.instructions.find(({ text }) => text.includes(word));
    expect(placeOf('store ').line).toBe(study.at('store').line);
    expect(placeOf('expf')).toMatchObject({ file: header, line: 2 });
  });

  test('has it all in the web page, with its text as text', () => {
    const html = htmlReport(study);
    for (const part of ['not hardware counters', 'The roofline', 'The cost map', 'LLVM IR', '205k'])
      expect(html).toContain(part);
    expect(html).not.toContain('<script');
  });
});

test('each call of a const function is counted, though the compiler may merge them', async () => {
  const { at } = await count(`__attribute__((const, noinline)) float twice(float v) {
  return 2 * v; // called
}
kernel void both${SIGNATURE} {
  int at = get_global_id(1) * width + get_global_id(0);
  float v = src[at];
  dst[at] = twice(v) + twice(v);
}`);
  expect(at('called').executions).toBe(2 * 64 * 32);
});

test('a sample of warps stands for a large launch, and a line that one work-item runs is not missed', async () => {
  const source = `kernel void large${SIGNATURE} {
  int at = get_global_id(1) * width + get_global_id(0);
  float sum = 0;
  for (int k = 0; k < 40; k++) sum += src[at ^ (k & 1)]; // all
  if (at == 100003) sum = src[0]; // one
  dst[at] = sum;
}`;
  const { at, counting } = await count(source, { input: picture(512, 256, { type: 'f32' }) });
  expect(counting.passes[0].sampledWarps).toBeLessThan(counting.passes[0].warps / 4);
  expect(at('all').memory).toMatchObject([{ requests: (40 * 512 * 256) / 32, perRequest: 4 }]);
  expect(at('one').memory).toMatchObject([{ requests: 1, perRequest: 1, bytes: 4 }]);
});

test('a work-item with more events than can be recorded is still counted in full', async () => {
  const source = `// @global 2\nkernel void long_way${SIGNATURE} {
  float sum = 0;
  for (int k = 0; k < 1000000; k++)
    sum += src[k & 1023]; // many
  dst[get_global_id(0)] = sum;
}`;
  expect((await count(source)).at('many')).toMatchObject({ executions: 2e6, activeLanes: 2 / 32 });
});

test('a loop of one round between barriers does not crash the compiler', async () => {
  const source = `// @local 32, 2
kernel void rounds${SIGNATURE} {
  local float row[64];
  int at = get_global_id(1) * width + get_global_id(0), own = get_local_id(1) * 32 + get_local_id(0);
  float sum = src[at];
  for (int turn = 0; turn < width / 32; turn++) {
    row[own] = sum;
    if (width > 8) barrier(CLK_LOCAL_MEM_FENCE);
    for (int first = 0; first < width / 8; first++)
      for (int i = 0; i < 1; i++)
        for (int k = 0; k < 8; k++)
          if (k == 0 || width == 3) sum += row[first + i + k]; // inner
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  dst[at] = sum;
}`;
  expect((await count(source)).at('inner').executions).toBe(2048 * 2 * 8 * 8);
});

test('counting changes no output of a generated kernel', async () => {
  const input = picture(8, 4, { type: 'u32', valueAt: (x, y) => 977 * x + 131 * y * y });
  const property = fc.asyncProperty(generatedKernel, async (source) => {
    const { lines } = await count(source, { input });
    expect(lines.at(-1)).toMatchObject({ executions: 32, activeLanes: 1 });
  });
  await fc.assert(property, { seed: 11, numRuns: GENERATED_KERNELS, endOnFailure: true });
});

const valueAt = (x, y) => Math.max(0, 255 * Math.sin(x / 2) * Math.cos(y / 2));

test.each([
  ['row-projection', {}],
  ['histogram', {}],
  ['sobel', { depth: 3 }],
])('the library entry %s is counted in every pass', async (name, shape) => {
  const { source, file } = libraryEntry(name);
  const { lines, profile } = await count(source, { file, input: picture(19, 9, { valueAt, ...shape }) });
  for (const { name, global, launches } of profile.passes) {
    const items = global.reduce((a, b) => a * b, launches);
    expect(lines.filter(({ pass }) => pass === name).map(({ executions }) => executions)).toContain(items);
  }
});
