import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { memoriesOf } from '../../common/plan/plan.ts';
import { PIXELS, ROWS, SIZES, UNCLEAR } from './kernels.js';
import { plan, summary } from './planner.js';

describe.each([
  ['rows', ROWS],
  ['pixels', PIXELS],
  ['sizes', SIZES],
])('%s', (_, kernels) => {
  test.each(kernels.map(([title, ...rest]) => [title, rest]))('%s', (_, [source, expected, options]) => {
    expect(summary(plan(source, options))).toBe(expected);
  });
});

test.each([
  [1, 1],
  [2, 5],
  [3, 1],
  [4, 4],
  [1, 9],
])('the bindings and formats are the same for a picture of %i×%i', (width, height) => {
  const inferred = (source, options) => {
    const { rows, plan: made, launch } = plan(source, options);
    return [
      rows.map(({ binding }) => binding),
      launch.global.text,
      made && memoriesOf(made).map(({ memory }) => memory.format),
    ];
  };
  for (const [title, source, , options] of [...ROWS, ...PIXELS].filter(
    (row) => !JSON.stringify([row[1], row[3]]).includes('61'),
  ))
    expect(inferred(source, { ...options, width, height }), title).toEqual(inferred(source, options));
});

test.each(UNCLEAR)('a layout that no picture has is named: %s', (_, source, cause, argument = 'src') => {
  const unclear = (options) => plan(source, options).findings.filter(({ code }) => code === 'layout-unclear');
  const [finding] = unclear();
  expect(finding).toMatchObject({ severity: 'warning', argument, message: expect.stringContaining(cause) });
  expect(unclear({ bindings: { [argument]: finding.remedy.binding } })).toEqual([]);
});

test('a binding that names no channels gets those that the kernel indexes by, and one that does is obeyed', () => {
  const [, source] = PIXELS.find(([title]) => title === 'planes');
  const bound = (bindings) => summary(plan(source, { bindings }));
  expect(bound({ src: 'input(unit)', dst: 'output(fill=1)' })).toBe('rgb planar f32; grey f32; over 61×37');
  expect(bound({ src: 'input(bgra, planar)' })).toBe('bgra planar f32; grey f32; over 61×37');
});

const LAYOUTS = {
  grey: { channels: 1, index: (pixel) => pixel },
  rgb: { channels: 3, index: (pixel, c, times, plus) => plus(times(pixel, 3), c) },
  rgba: { channels: 4, index: (pixel, c, times, plus) => plus(times(pixel, 4), c) },
  'rgb planar': { channels: 3, index: (pixel, c, times, plus) => plus(pixel, times(c, times('w', 'h'))) },
};

/** Each way to come by x and y, with the global size that it needs. */
const PLACES = [
  ['int x = get_global_id(0), y = get_global_id(1);', '61×37'],
  ['const size_t y = get_global_id(0), x = get_global_id(1);', '37×61'],
  ['int2 p; p.x = get_global_id(1); p.y = get_global_id(0); int x = p.x, y = p.y;', '37×61'],
  ['int x = get_group_id(0) * get_local_size(0) + get_local_id(0), y = get_global_id(1);', '61×37'],
  ['uint i = get_global_id(0), x = i % w, y = i / w;', '2257'],
];

test('the layout is found however the index is written', () => {
  const layout = fc.constantFrom(...Object.keys(LAYOUTS));
  const choices = fc.infiniteStream(fc.nat(59));
  const property = fc.property(
    layout,
    layout,
    fc.constantFrom(...PLACES),
    choices,
    (from, to, [place, global], stream) => {
      const pick = (...options) => options[stream.next().value % options.length];
      const times = (a, b) =>
        pick(`(${a}) * (${b})`, `(${b}) * (${a})`, `mul24((int)(${a}), (int)(${b}))`, `TIMES(${a}, ${b})`);
      const plus = (a, b) => pick(`${a} + ${b}`, `${b} + ${a}`, `plus(${a}, ${b})`, `(${a}) - -(${b})`);
      const element = (pointer, name, c, x, y) => {
        const index = LAYOUTS[name].index(plus(times(y, 'w'), x), c, times, plus);
        return pick(`${pointer}[${index}]`, `*(${pointer} + (${index}))`, `(&${pointer}[${index}])[0]`);
      };
      const eachChannel = (name, statement) => {
        const { channels } = LAYOUTS[name];
        const unrolled = Array.from({ length: channels }, (_, c) => statement(c)).join(' ');
        return pick(unrolled, `for (int c = 0; c < ${channels}; c++) ${statement('c')}`);
      };
      const x = pick('x', 'max((int)x - 1, 0)', '(w - 1 - x)', '(x + 1 < w ? x + 1 : x)');
      const y = pick('y', 'clamp((int)y + 1, 0, h - 1)', '(h - 1 - y)');
      const source = `#define TIMES(a, b) ((a) * (b))
      int plus(int a, int b) { return a + b; }
      kernel void k(global const float *src, global float *dst, int w, int h) {
        ${place} ${pick('if (x >= w || y >= h) return;', 'if (x < w && y < h)', '')} {
          float sum = 0;
          ${eachChannel(from, (c) => `sum += ${element('src', from, c, x, y)};`)}
          ${eachChannel(to, (c) => `${element('dst', to, c, 'x', 'y')} = sum;`)}
        }
      }`;
      expect(summary(plan(source)), source).toBe(`${from} f32; ${to} f32; over ${global}`);
    },
  );
  fc.assert(property, { seed: 13, numRuns: 150 });
});

test('rows in pairs may be two pictures side by side, and that is offered', () => {
  const source = `kernel void both(global const uchar *src, global uchar *dst, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    dst[y * 2 * w + x] = src[y * w + x];
    dst[y * 2 * w + w + x] = 255 - src[y * w + x];
  }`;
  const [{ code, remedy }] = plan(source).findings;
  expect(code).toBe('layout-unclear');
  const wide = plan(source, { bindings: { dst: remedy.binding } });
  expect([wide.findings, summary(wide)]).toEqual([[], 'grey u8; 122×37 grey u8; over 61×37']);
});
