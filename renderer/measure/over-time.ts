/** A column of a whole run's table as a value for each point in time. */
import { keptIn } from '../../common/maps.js';
import type { Table } from '../../common/picture.js';

/** What the rows of one point in time come to. Without rows there is a count and a sum, and nothing else. */
export const SUMMARIES = {
  mean: (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length,
  sum: (values: number[]) => values.reduce((sum, value) => sum + value, 0),
  min: (values: number[]) => values.reduce((least, value) => Math.min(least, value), values[0] ?? NaN),
  max: (values: number[]) => values.reduce((most, value) => Math.max(most, value), values[0] ?? NaN),
  count: (values: number[]) => values.length,
};
export type Summary = keyof typeof SUMMARIES;

/** A kernel's own column of that name pushes the one that numbers the axis aside. */
const numbering = ({ columns }: Table, axis: string) =>
  [`${axis}_number`, axis].map((name) => columns.find((column) => column.name === name)).find(Boolean)?.data;

/** A course for each channel that has rows. Values that are not finite are left out. */
export function coursesOf(
  table: Table,
  name: string,
  summary: Summary,
  times: number,
): { channel?: number; values: number[] }[] {
  const [data, time, channels] = [
    table.columns.find((each) => each.name === name)?.data,
    numbering(table, 'time'),
    numbering(table, 'channel'),
  ];
  if (!data || !time) return [];
  const blank = () => Array.from({ length: times }, (): number[] => []);
  const byChannel = new Map<number | undefined, number[][]>(channels ? [] : [[undefined, blank()]]);
  for (let row = 0; row < table.rows; row++) {
    const [channel, value] = [channels && Number(channels[row]), Number(data[row])];
    const byTime = keptIn(byChannel, channel, blank);
    if (Number.isFinite(value)) byTime[Number(time[row])]?.push(value);
  }
  return [...byChannel]
    .sort(([a = 0], [b = 0]) => a - b)
    .map(([channel, groups]) => ({ channel, values: groups.map(SUMMARIES[summary]) }));
}
