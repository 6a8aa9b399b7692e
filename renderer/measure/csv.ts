/** Measurements as CSV, one observation a row. Every cell is a number or one of our own words, so none needs quoting. */
import { exactText } from '../../common/view/numbers.js';
import { bridge } from '../bridge.js';
import { showFindings, showNotice } from '../notices.js';
import { distancesAlong, type Measurement } from './measurements.js';

type Row = (string | number)[];

interface Sheet {
  header: Row;
  /** The rows of one channel of one side. */
  rows(measurement: Measurement, channel: number): Row[];
}

const SHEETS = {
  statistics: {
    header: ['count', 'min', 'max', 'mean', 'deviation', 'nan', 'infinite'],
    rows({ statistics, single }, channel) {
      if (!statistics) return [];
      const { count, min, max, mean, deviation, nan, infinite } = statistics.channels[channel]!;
      return [[count, exactText(min, single), exactText(max, single), mean, deviation, nan, infinite]];
    },
  },
  histogram: {
    header: ['from', 'below', 'count'],
    rows({ statistics }, channel) {
      if (!statistics) return [];
      const edge = (bin: number) => statistics.bins.start + bin * statistics.bins.width;
      return Array.from(statistics.channels[channel]!.histogram, (count, bin) => [edge(bin), edge(bin + 1), count]);
    },
  },
  profile: {
    header: ['distance', 'x', 'y', 'value'],
    rows({ profile, single }, channel) {
      if (!profile) return [];
      const { x, y, channels } = profile;
      return distancesAlong(profile).map((distance, i) => [
        distance,
        x[i]!,
        y[i]!,
        exactText(channels[channel]![i]!, single),
      ]);
    },
  },
} satisfies Record<string, Sheet>;

export type SheetName = keyof typeof SHEETS;

export async function exportSheet(name: SheetName, measurements: Measurement[]): Promise<void> {
  const sheet: Sheet = SHEETS[name];
  // A unit comes from the file, and the table quotes nothing.
  const unitOf = ({ unit }: Measurement) => (unit ? [unit.replace(/^\W+|[^\w/%{} -]/g, '')] : []);
  const hasUnit = measurements.some(({ unit }) => unit);
  const rows = measurements.flatMap((side) =>
    side.channels.flatMap((channel, index) =>
      sheet.rows(side, index).map((row) => [side.title.toLowerCase(), channel, ...row, ...unitOf(side)]),
    ),
  );
  const text = [['side', 'channel', ...sheet.header, ...(hasUnit ? ['unit'] : [])], ...rows]
    .map((row) => `${row.join()}\n`)
    .join('');
  const filters = [{ name: 'CSV', extensions: ['csv'] }];
  const path = await bridge.chooseSavePath({ title: `Export the ${name}`, name: `${name}.csv`, filters });
  if (!path) return;
  const outcome = await bridge.writeText(path, text);
  if (outcome.ok) showNotice(`Saved ${path}`);
  else showFindings(outcome.findings);
}
