import fc from 'fast-check';
import { expect, test } from 'vitest';
import { usualPairs } from '../../common/charts/heat-map.ts';
import { keepTuning, withTuning } from '../../common/project/tuning.ts';
import { usualLocalSizes } from '../../common/tune/local-sizes.ts';
import { Search } from '../../common/tune/search.ts';
import { trialsTable } from '../../common/tune/tables.ts';

function searched(lengths, allows, msOf, options) {
  const search = new Search(lengths, allows, options);
  const tried = [];
  for (let point = search.next(); point; point = search.next()) {
    tried.push(point);
    search.record(point, msOf(point));
  }
  return { search, tried, best: Math.min(...tried.map(msOf)) };
}

/** A valley along which two sizes trade against each other, with a cliff, failures and a little roughness. */
function valley([x, y, across, down, padding]) {
  if (across + down + x > 6) return Infinity;
  const roughness = Math.sin(12.9 * x + 78.2 * y + 37.7 * across + 5.1 * down + 3.3 * padding) / 50;
  const occupancy = 0.08 * (x + y - 4) ** 2 + (x < 2 ? 0.4 : 0);
  return 1 + occupancy + 0.5 / 2 ** down + 0.1 * (across - 1) ** 2 + 0.03 * x + 0.04 * padding + roughness;
}

test('a fifth of the configurations comes within 5% of the best', () => {
  const lengths = [5, 4, 3, 3, 2];
  const all = searched(lengths, () => true, valley, { exhaustive: true });
  expect(all.tried).toHaveLength(360);
  expect(all.tried.filter((point) => valley(point) < 1.05 * all.best).length).toBeLessThanOrEqual(4);
  for (let seed = 0; seed < 20; seed++) {
    const { tried, best } = searched(lengths, () => true, valley, { seed });
    expect(tried).toHaveLength(72);
    expect(best / all.best).toBeLessThan(1.05);
  }
});

test('every allowed point of a small grid is tried once, whatever fails', () => {
  const lengths = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 3 });
  const check = (grid, isAllowed, ms) => {
    const { search, tried } = searched(
      grid,
      (point) => isAllowed(String(point)),
      (point) => ms(String(point)),
    );
    expect(new Set(tried.map(String)).size).toBe(search.size);
    expect(tried).toHaveLength(search.size);
    expect(tried.every((point) => isAllowed(String(point)))).toBe(true);
  };
  fc.assert(fc.property(lengths, fc.func(fc.boolean()), fc.func(fc.constantFrom(0, 1, 2, Infinity)), check), {
    seed: 1,
  });
});

test('a grid of a billion points is searched without listing it', () => {
  const search = new Search(Array(9).fill(10), (point) => point[0] < 5);
  expect(search.size / 5e8).toBeCloseTo(1, 1);
  expect(search.next()[0]).toBeLessThan(5);
});

test('local sizes divide a global size that may not be rounded', () => {
  const freedom = { groupLimit: 256, preferredMultiple: 32 };
  const { sides, allows } = usualLocalSizes({ global: [451, 300], mustDivide: true }, freedom, [256, 256, 64]);
  expect(sides).toEqual([
    [1, 11, 41],
    [1, 2, 4, 10, 15, 30, 60],
  ]);
  expect(
    [
      [11, 4],
      [11, 2],
      [41, 15],
    ].map(allows),
  ).toEqual([true, false, false]);
});

test('a table of many axes names only what each trial has changed', () => {
  const axes = [...'ABCDEF'].map((name) => ({ name, kind: 'definition', values: ['1', '2'] }));
  const start = Object.fromEntries(axes.map(({ name }) => [name, '1']));
  const trial = (changes, median) => ({
    configuration: { ...start, ...changes },
    kernelMs: { median, spread: 0, count: 3 },
  });
  const tuning = { axes, trials: [trial({}, 4), trial({ D: '2' }, 2)], best: 1 };
  expect(trialsTable(tuning).rows).toEqual([
    ['2.00 ms', '0.0%', '2.00×', 'D 2 · best'],
    ['4.00 ms', '0.0%', '1.00×', 'start'],
  ]);
  expect(usualPairs(tuning).map((pair) => pair.map(({ name }) => name))).toEqual([['C', 'D']]);
});

test("a pass's tuned local size holds on its device, and yields to a stated one", () => {
  const step = { launch: { local: '4, 4' }, launches: { rows: { local: '2, 2', round: 'local' } } };
  const kept = keepTuning(step, 'A', { defines: {}, locals: { rows: '64, 1' } });
  expect(withTuning(kept, 'A')).toMatchObject({
    launch: { local: '4, 4' },
    launches: { rows: { local: '64, 1', round: 'local' } },
  });
  expect(withTuning(kept, 'B').launches.rows.local).toBeUndefined();
  expect(withTuning({ ...kept, launch: { local: '8, 8' } }, 'A').launches.rows.local).toBe('8, 8');
});
