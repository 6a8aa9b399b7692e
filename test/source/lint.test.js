import { expect, test } from 'vitest';
import { checkBoundSampler } from '../../common/checks/samplers.js';
import { lintKernel } from '../../common/source/lint/lint.js';
import { readSource } from '../../common/source/read.js';
import { applyRemedy } from './edit.js';

const inKernel = (line) => `void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }
kernel void k(global const uchar *src, global float *dst, global int *bins, read_only image2d_t image, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0); uint ux = get_global_id(0); float4 v = 0;
  ${line}
}`;
const lint = (text, options) => lintKernel(readSource({ text }), 'k', options);
const warnings = (text, options) => lint(text, options).filter(({ severity }) => severity !== 'note');
const reading = (flags, call) => `const sampler_t s = ${flags}; v.x = ${call}.x;`;

// A code, a line that draws it, a like one that does not, and what the remedy makes of the first if there is one.
test.each([
  [
    'loop-never-ends',
    'for (unsigned int i = x; i >= 0; i--) dst[i] = 0;',
    'for (uint i = x; i >= 0; i--) if (!i) break;',
    'for (int  i = x; i >= 0; i--) dst[i] = 0;',
  ],
  [
    'loop-never-ends',
    'for (uchar i = 0; i < 256; i++) v += 1;',
    'for (uchar i = 0; i < 255; i++) v += 1;',
    'for (int i = 0; i < 256; i++) v += 1;',
  ],
  [
    'loop-never-ends',
    'for (int i = 0; i < 3; i++) for (int j = 0; j < 3; i++) v += 1;',
    'int j = 0, *p = &j; while (j < 3) ++*p;',
  ],
  ['loop-never-ends', 'for (int i = 0; i < w; i--) v += 1;', 'do { v += 1; } while (0);'],
  ['loop-never-ends', 'while (1) switch (x) { case 1: break; }', 'while (bins[0]);'],
  [
    'comparison-always-same',
    'uint left = ux - 1; if (left < 0) left = 0;',
    'uint left = ux - 1; if (left < 0 || left >= w) return;',
    'int left = ux - 1; if (left < 0) left = 0;',
  ],
  [
    'printf-format',
    'printf("%% %5.2f", v);',
    'printf("%% %5.2v4hlf %s %c %u %lu", v, "a", 65, x, get_global_id(0));',
    'printf("%% %5.2v4hlf", v);',
  ],
  ['printf-format', 'printf("%d", v.x);', 'printf("%d", get_global_id(0));', 'printf("%f", v.x);'],
  ['printf-format', 'printf("%d %d", x);', 'printf("%v2hhu", (uchar2)(1));'],
  [
    'comma-expression',
    'int2 p = (x, y);',
    'int i, j; for (i = 0, j = 0; i < 2; i++, j++) v += j;',
    'int2 p = (int2)(x, y);',
  ],
  ['comma-expression', 'v = (float)(1, 2, 3, 4);', 'v = (float4)(1, 2, 3, 4);'],
  ['comma-expression', 'dst[x, y] = 1;', 'dst[(x++, y)] = 1;'],
  ['integer-division', 'v *= 1 / 9;', 'v *= 1 / 9.0f + 4 / 2;', 'v *= (float)1 / 9;'],
  [
    'integer-division',
    'float mask[2] = { 1 / 2, 0 }; v = mask[x];',
    'v = x / 2;',
    'float mask[2] = { (float)1 / 2, 0 }; v = mask[x];',
  ],
  ['integer-division', 'float u = x / w;', 'float row = x / w, column = x % w;', 'float u = (float)x / w;'],
  ['integer-division', 'dst[x] = src[x] / 255;', 'dst[x] = src[x] / 16;', 'dst[x] = (float)(src[x]) / 255;'],
  ['fraction-lost', 'int weight = 0.3f;', 'int scaled = x * 0.3f;'],
  ['misleading-expression', 'if (0 < x < w) return;', 'if ((0 < x) == (x < w)) return;'],
  ['misleading-expression', 'bins[x] = x ^ 2 + y ^ 2;', 'bins[x] = lx ^ 2;'],
  ['misleading-expression', 'bins[x] = clamp(0, 255, x);', 'bins[x] = clamp(x, 0, 255) + clamp(5, 0, w);'],
  ['misleading-expression', 'bins[x] = abs(ux - 3);', 'bins[x] = abs(src[x] - 3);'],
  ['misleading-expression', 'bins[x] = max(ux - 1, 0u);', 'bins[x] = max(x - 1, 0);'],
  ['misleading-expression', 'int4 mask = (v > 0.5f) * 255;', 'int mask = (v.x > 0.5f) * 255;'],
  [
    'coordinates-mixed-up',
    'if (x < w && y < h) dst[y * h + x] = 0;',
    'if (x < w && y < h) dst[x * h + y] = src[y * w + x];',
  ],
  [
    'coordinates-mixed-up',
    'int row = get_global_id(0); dst[row * w + x] = 0;',
    'dst[x * w + x] = 0;',
    'int row = get_global_id(1); dst[row * w + x] = 0;',
  ],
  [
    'barrier-not-reached-by-all',
    'if (lx < 4) barrier(CLK_LOCAL_MEM_FENCE);',
    'if (get_group_id(0) < w) barrier(CLK_LOCAL_MEM_FENCE);',
  ],
  ['barrier-not-reached-by-all', 'if (lx == 0) return; wait();', 'wait(); if (lx == 0) return;'],
  ['update-not-atomic', 'int value = src[x]; bins[value]++;', 'bins[x]++; atomic_inc(&bins[src[x]]);'],
  ['update-not-atomic', 'if (x < w) dst[0] += src[x];', 'if (x == 0) dst[0] += src[x];'],
  ['read-before-written', 'float sum; sum += x;', 'float whole; v.x = fract(v.y, &whole) + whole;'],
  [
    'read-before-written',
    'local int counts[4]; atomic_inc(&counts[x]);',
    'local int counts[4]; counts[lx] = 0; atomic_inc(&counts[x]);',
  ],
  [
    'sampler-contradicts-call',
    reading('CLK_FILTER_LINEAR', 'read_imageui(image, s, v.xy)'),
    reading('CLK_FILTER_LINEAR', 'read_imagef(image, s, v.xy)'),
    reading('CLK_FILTER_NEAREST', 'read_imageui(image, s, v.xy)'),
  ],
  [
    'sampler-contradicts-call',
    reading('CLK_NORMALIZED_COORDS_TRUE', 'read_imagef(image, s, (int2)(x, y))'),
    reading('CLK_ADDRESS_CLAMP', 'read_imagef(image, s, (int2)(x, y))'),
    reading('CLK_NORMALIZED_COORDS_FALSE', 'read_imagef(image, s, (int2)(x, y))'),
  ],
  [
    'sampler-contradicts-call',
    reading('CLK_ADDRESS_REPEAT', 'read_imagef(image, s, v.xy)'),
    reading('CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE', 'read_imagef(image, s, v.xy)'),
    reading('CLK_ADDRESS_CLAMP_TO_EDGE', 'read_imagef(image, s, v.xy)'),
  ],
])('%s: %s', (code, wrong, right, mended) => {
  const found = warnings(inKernel(wrong));
  expect(found).toMatchObject([{ code, line: 4 }]);
  expect(warnings(inKernel(right))).toEqual([]);
  const [{ remedy }] = found;
  expect(remedy && applyRemedy(inKernel(wrong), remedy)).toBe(mended && inKernel(mended));
  expect(lint(inKernel(mended ?? ''))).toEqual([]);
});

test('a bounds guard before a barrier is a warning only where the launch passes the picture', () => {
  const text = inKernel('if (x >= w) return; barrier(CLK_LOCAL_MEM_FENCE);');
  expect([lint(text), lint(text, { overshoots: true })]).toMatchObject([
    [{ severity: 'note' }],
    [{ severity: 'warning' }],
  ]);
});

test('a bound sampler is held against its call', () => {
  const call = { place: { line: 3, column: 1 }, direction: 'read', suffix: 'ui', coordinates: 'float' };
  const settings = { filter: 'linear', addressing: 'clamp', normalized: true };
  expect(checkBoundSampler(call, settings, 's')).toMatchObject({
    line: 3,
    argument: 's',
    remedy: { binding: 'sampler(nearest, clamp, normalized)' },
  });
  expect(checkBoundSampler({ ...call, suffix: 'f' }, settings, 's')).toBeUndefined();
});
