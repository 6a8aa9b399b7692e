/** The parts of a 1-D result that are on screen. */
import { fail } from '../../../common/findings/failure.js';
import type { Column, Table } from '../../../common/picture.js';
import { MAX_PLOTTED_ROWS, type PlotPoints, type ViewRequest } from '../../../common/view/protocol.js';
import type { Pausable } from './reading.js';

export function readRows({ columns }: Table, { start, count }: ViewRequest<'rows'>): Column[] {
  return columns.map(({ name, data }) => ({ name, data: data.slice(start, start + count) }));
}

export function readColumns({ columns, rows }: Table, { names }: ViewRequest<'columns'>): Column[] {
  if (rows <= MAX_PLOTTED_ROWS) return columns.filter(({ name }) => names.includes(name));
  fail('view-refused', {
    message: `The table has ${rows} rows, and a chart takes up to ${MAX_PLOTTED_ROWS}.`,
    fix: 'Drop the smallest objects, or run on a region.',
  });
}

export function findRow({ columns, rows }: Table, { where }: ViewRequest<'row'>): number | undefined {
  const wanted = Object.entries(where).map(([name, value]) => ({ value, ...columns.find((it) => it.name === name) }));
  let found: number | undefined;
  for (let row = 0; row < rows; row++) {
    if (!wanted.every(({ data, value }) => Number(data?.[row]) === value)) continue;
    if (found !== undefined) return undefined;
    found = row;
  }
  return found;
}

function extremes(data: Column['data'], start: number, end: number): [number, number] {
  let [min, max] = [Infinity, -Infinity];
  for (let row = start; row < end; row++) {
    const value = Number(data[row]);
    if (Number.isFinite(value)) [min, max] = [Math.min(min, value), Math.max(max, value)];
  }
  return min <= max ? [min, max] : [NaN, NaN];
}

/** Every row if they fit; else the least and greatest value of each bucket, so that no spike is lost. */
export function* plotPoints(table: Table, request: ViewRequest<'plot'>): Pausable<PlotPoints> {
  const { buckets } = request;
  const start = Math.min(request.start, table.rows);
  const count = Math.min(request.count, table.rows - start);
  if (count <= 2 * buckets) {
    const rows = new Float64Array(count).map((_, i) => start + i);
    return { rows, columns: table.columns.map(({ data }) => rows.map((row) => Number(data[row]))) };
  }
  const rows = new Float64Array(2 * buckets);
  const columns = table.columns.map(() => new Float64Array(2 * buckets));
  const firstRow = (bucket: number) => start + Math.floor((bucket * count) / buckets);
  for (let bucket = 0; bucket < buckets; bucket++) {
    const [first, end] = [firstRow(bucket), firstRow(bucket + 1)];
    rows.set([first, end - 1], 2 * bucket);
    table.columns.forEach(({ data }, column) => columns[column]!.set(extremes(data, first, end), 2 * bucket));
    yield;
  }
  return { rows, columns };
}
