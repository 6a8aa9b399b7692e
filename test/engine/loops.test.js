import { describe, expect, test } from 'vitest';
import { picture, startEngine } from './engine.js';

const { engine, requestOf, run, plan, check } = startEngine();
const input = picture(4, 1, { type: 'i32', valueAt: (x) => x + 1 });
const volume = picture(2, 1, { depth: 2, type: 'i32', valueAt: (x, _, __, z) => (x + 1) * (z ? 8 : 1) });

const KERNELS = `#define I (get_global_id(1) * get_global_size(0) + get_global_id(0))
kernel void add(global const int *src, global int *dst, int k) { dst[I] = src[I] + k; }
kernel void twice(global const int *src, global int *dst) {
  int value = 2 * src[I];
  dst[I] = value;
}
kernel void halve(global const int *src, global int *dst, global int *changed) {
  dst[I] = src[I] / 2;
  if (src[I]) *changed = 1;
}
kernel void sum(global const int *src, global const int *other, global int *dst) { dst[I] = src[I] + other[I]; }
kernel void widen(global const int *src, global float *dst) { dst[I] = src[I]; }
kernel void bump(global int *data) { data[I]++; }
kernel void look_up(global const int *src, global const int *table, global int *dst) { dst[I] = table[src[I]]; }
`;
const source = (...lines) => KERNELS + lines.map((line) => `// @${line}\n`).join('');
const valuesOf = async (text, options) => (await run(text, { input, ...options })).values();

const grow = (count) => [
  `loop ${count}`,
  'pass a add',
  'arg k = 1',
  'arg src = previous(b.dst)',
  'pass b twice',
  'endloop',
];
const grown = (value, rounds) => (rounds ? grown(2 * (value + 1), rounds - 1) : value);
const shrink = (head) => [
  ...[`loop ${head}`, 'pass a add', 'arg k = 0', 'arg src = previous(b.dst)'],
  ...['pass b halve', 'arg changed = output(1)', 'endloop'],
];

describe('rounds', () => {
  test.each([1, 2, 3])('each of %i takes the last one, and a second run starts afresh', async (count) => {
    const text = source('let rounds = 9', ...grow('rounds'));
    const expected = [1, 2, 3, 4].map((value) => grown(value, count));
    for (let again = 0; again < 2; again++) {
      const report = await run(text, { input, bindings: { rounds: `${count}` } });
      expect(report.findings).toEqual([]);
      expect(await report.values()).toEqual(expected);
      expect(await report.values('a.dst')).toEqual(expected.map((value) => value / 2));
      expect(report.passes).toMatchObject(Array(2).fill({ loop: 'a', rounds: count, repeats: count }));
    }
  });

  test('more of them than reach the driver at once are all counted', async () => {
    const text = source('loop 100', 'pass a bump', 'arg data = previous(b.dst)', 'pass b add', 'arg k = 2', 'endloop');
    const report = await run(text, { input });
    expect(await report.values()).toEqual([301, 302, 303, 304]);
    expect(report.passes[1]).toMatchObject({ rounds: 100, repeats: 100 });
  });

  test.each(['while changed', '9 while b.changed', '4 while changed'])('%s ends with the flag', async (head) => {
    const report = await run(source(...shrink(head)), { input });
    expect(report.findings).toMatchObject([{ code: 'output-all-zero', argument: 'dst' }]);
    expect(report.passes[1].rounds).toBe(4);
    expect(await report.values()).toEqual([0, 0, 0, 0]);
  });

  test('a flag of any pass asks for another round, and running out of rounds is one warning', async () => {
    const second = ['pass c halve', 'arg src = previous(dst, b.dst)', 'arg changed = output(1)', 'endloop'];
    const text = (head) => source(...shrink(head).slice(0, -1), ...second);
    const roundsOf = async (head) => (await run(text(head), { input })).passes[0].rounds;
    expect(await roundsOf('while c.changed')).toBe(3);
    for (const head of ['while changed', 'while c.changed || b.changed']) expect(await roundsOf(head)).toBe(4);
    expect((await run(text('2 while changed'), { input })).codes).toEqual(['repeats-exhausted']);
  });

  test('an output of this round and of the last can be taken together, starting from a fill', async () => {
    const text = source(
      ...['loop 3', 'pass a add', 'arg k = 10', 'arg src = previous(dst)'],
      ...['pass b sum', 'arg src = a.dst', 'arg other = previous(a.dst)'],
      ...['pass c sum', 'arg src = b.dst', 'arg other = previous(c.dst, output(fill=1000))', 'endloop'],
    );
    // b gives x + 10, 2x + 30 and 2x + 50.
    expect(await valuesOf(text)).toEqual([1, 2, 3, 4].map((x) => 1090 + 5 * x));
  });

  test('a pass may repeat within each round, work in place, or take a conversion', async () => {
    const text = source(
      ...['loop 3', 'pass a bump', 'arg data = previous(d.dst)'],
      ...['pass b twice', 'arg src = previous(dst)', 'repeat 2'],
      ...['pass c widen', 'pass d add', 'arg k = 0', 'endloop'],
    );
    const report = await run(text, { input });
    expect(await report.values()).toEqual([1, 2, 3, 4].map((x) => 64 * x + 84));
    expect(report.passes[1]).toMatchObject({ rounds: 3, repeats: 6 });
  });

  test('a pass that is left out stands for the one before, and loops can follow each other', async () => {
    const second = [
      'loop 2',
      'pass c add',
      'arg k = 1',
      'arg src = previous(d.dst)',
      'pass d twice',
      'when 0',
      'endloop',
    ];
    expect(await valuesOf(source(...grow(2), ...second))).toEqual([1, 2, 3, 4].map((x) => grown(x, 2) + 2));
  });

  test('all slices go round together', async () => {
    expect(await valuesOf(source(...grow(3)), { input: volume })).toEqual([1, 2, 8, 16].map((x) => grown(x, 3)));
    const { passes } = await run(source(...shrink('while changed')), { input: volume });
    expect(passes[1]).toMatchObject({ rounds: 6, repeats: 12 });
  });

  test('a loop runs again only if something in or before it has changed', async () => {
    const text = source('let rounds = 2', ...grow('rounds'), 'pass c add', 'arg k = 0');
    const held = engine.holdPixels(input);
    const outcome = async (bindings) => {
      const report = await run(text, { input: held, bindings });
      return [report.passes.map(({ reused }) => !!reused), (await report.values())[0]];
    };
    await outcome({});
    expect(await outcome({ 'c.k': '1' })).toEqual([[true, true, false], 11]);
    expect(await outcome({ rounds: '3' })).toEqual([[false, false, false], 22]);
    expect(await outcome({ rounds: '3', 'a.k': '0' })).toEqual([[false, false, false], 8]);
  });

  test('the halo grows with the count, and is not known with a flag', async () => {
    const haloOf = async (lines) => (await plan(source('halo 2', ...lines), { input })).passes[0].halo;
    expect(await haloOf(grow(3))).toEqual({ x: 6, y: 6, z: 0 });
    expect(await haloOf(shrink('3 while changed'))).toBeUndefined();
  });
});

describe('a bad loop', () => {
  const A = ['pass a add', 'arg k = 1'];
  test.each([
    ['directive-syntax', /no @endloop/, ['loop 2', ...A]],
    ['directive-syntax', /no @loop/, [...A, 'endloop']],
    ['directive-syntax', /no @pass/, [...A, 'loop 2', 'endloop']],
    ['directive-syntax', /do not nest/, ['loop 2', ...grow(2), 'endloop']],
    ['directive-syntax', /is not a count/, grow('')],
    ['directive-syntax', /is not a count/, grow('3 while a && b')],
    ['binding-too-large', /limit is 1000000/, grow('2000000')],
    ['binding-value', /number of rounds/, grow('0')],
    ['pass-unknown', /waits for moved/, shrink('while moved')],
    ['binding-mismatch', /nothing clears it/, grow('while src')],
    ['binding-mismatch', /in no loop/, grow(2).slice(1, -1)],
    ['pass-unknown', /previous\(b.dst\) names no output/, ['pass b twice', ...grow(2).toSpliced(4, 1)]],
    ['binding-mismatch', /4×1 grey i32 in the first round.*4×1 grey f32/, grow(2).with(4, 'pass b widen')],
    ['binding-value', /changes from round to round/, ['loop 2', ...A, 'pass b add', 'arg k = a.dst[0]', 'endloop']],
    ['repeats-alike', /All 2 rounds/, ['loop 2', ...A, 'endloop']],
  ])('%s %s', async (code, message, lines) => {
    for (const job of [run, plan]) {
      const { findings } = await job(source(...lines), { input });
      expect(findings).toMatchObject([{ code, message: expect.stringMatching(message), line: expect.any(Number) }]);
    }
  });
});

describe('other jobs', () => {
  const text = source(...grow(3));

  test('Check finds a fault that only a later round has, and nothing in a sound loop', async () => {
    const table = ['pass c look_up', 'arg table = array(12, i)', 'endloop'];
    const codesOf = async (count) => (await check(source(...grow(count).slice(0, -1), ...table), { input })).codes;
    expect(await codesOf(1)).toEqual([]);
    expect(await codesOf(2)).toEqual(['buffer-read-out-of-bounds']);
    const sound = await check(source(...shrink('while changed')), { input });
    expect(sound.findings.filter(({ argument }) => argument !== 'dst')).toMatchObject([{ code: 'check-coverage' }]);
  });

  test.each([input, volume])('a probe shows the last round, or the one that it names', async (picture) => {
    const probed = async (visit) =>
      (await run(text, { input: picture, probe: { line: 5, expression: 'value', visit } })).values('b.probe');
    for (const [visit, rounds] of [
      [undefined, 3],
      [2, 2],
    ])
      expect(await probed(visit)).toEqual([...picture.data].map((x) => grown(x, rounds)));
  });

  test('a trace is of the last round, or of the one that it names', async () => {
    const traced = (options) => engine.trace(requestOf(text, { input: volume }), { at: { x: 1, z: 1 }, ...options });
    for (const [inRound, round] of [
      [undefined, 2],
      [0, 0],
      [1, 1],
    ]) {
      const { trace } = await traced({ inRound });
      expect(trace).toMatchObject({ pass: 'b', round });
      expect(trace.steps.find(({ values }) => 'value' in values).values.value).toBe(grown(16, round + 1));
    }
    expect((await traced({ inRound: 3 })).findings).toMatchObject([{ code: 'trace-outside' }]);
  });

  test('a profile counts every round', async () => {
    const { profile, lines, findings } = await engine.profile(requestOf(text, { input }), {
      seconds: 0.05,
      lines: true,
    });
    expect(findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
    expect(profile.passes.map(({ launches }) => launches)).toEqual([3, 3]);
    expect(lines.find(({ line }) => line === 4).executions).toBe(3 * 4);
  });
});
