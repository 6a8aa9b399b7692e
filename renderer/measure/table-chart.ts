/** Two columns of a table as dots, or one as a histogram, and the rows that a selection holds. */
import type { Curve, Spans } from '../ui/Plot.js';

const MOST_BINS = 64;

interface Drawn {
  x: number[];
  curves: Curve[];
}

const isWithin = (value: number, [low, high]: Spans['x'] = [-Infinity, Infinity]) => value >= low && value <= high;

export const rowsWithin = (spans: Spans, x: Float64Array, y?: Float64Array): number[] =>
  [...x.keys()].filter((row) => isWithin(x[row]!, spans.x) && (!y || isWithin(y[row]!, spans.y)));

export function scatterOf(x: Float64Array, y: Float64Array, label: string, selected: Set<number>): Drawn {
  const rows = [...x.keys()].filter((row) => Number.isFinite(x[row])).sort((a, b) => x[a]! - x[b]!);
  return {
    x: rows.map((row) => x[row]!),
    curves: [
      { label, values: rows.map((row) => y[row]!) },
      { label: 'selected', values: rows.map((row) => (selected.has(row) ? y[row]! : NaN)) },
    ],
  };
}

/** Whole numbers get bins that hold equally many of them. The last edge repeats the last count, to close its step. */
export function histogramOf(values: Float64Array, selected: Set<number>): Drawn {
  const sorted = values.filter(Number.isFinite).sort();
  const [start = 0, end = 0] = [sorted[0], sorted.at(-1)];
  const wanted = Math.min(2 * Math.ceil(Math.sqrt(sorted.length)), MOST_BINS) || 1;
  const isWhole = sorted.every(Number.isInteger);
  const width = isWhole ? Math.ceil((end - start + 1) / wanted) : (end - start) / wanted || 1;
  const bins = isWhole ? Math.ceil((end - start + 1) / width) : wanted;
  function curveOf(label: string, rows: Iterable<number>): Curve {
    const counts = Array<number>(bins).fill(0);
    for (const row of rows)
      if (Number.isFinite(values[row])) counts[Math.min(Math.floor((values[row]! - start) / width), bins - 1)]!++;
    return { label, values: [...counts, counts.at(-1)!] };
  }
  return {
    x: Array.from({ length: bins + 1 }, (_, bin) => start + bin * width),
    curves: [curveOf('rows', values.keys()), curveOf('selected', selected)],
  };
}
