/** A capture's figures as the command line, the report and the window show them. */
import { groupBy } from '../../maps.js';
import { showMs, showShare } from '../../profile/figures.js';
import type { TextTable } from '../../profile/tables.js';
import { showSizes } from '../../sizes.js';
import type { Capture } from '../format/schema.js';
import { launchesOf } from './calls.js';
import { ACTIVITIES, type Activity, type Timeline } from './timeline.js';

export function kernelsTable(capture: Capture): TextTable {
  const byKernel = groupBy(launchesOf(capture), ({ kernel }) => kernel);
  const rows = [...byKernel].map(([kernel, launches]) => {
    const sizes = new Set(launches.map(({ global }) => showSizes(global)));
    const times = launches.flatMap(({ ms }) => ms ?? []);
    return [
      kernel,
      String(launches.length),
      sizes.size > 2 ? `${sizes.size} sizes` : [...sizes].join(', '),
      times.length ? showMs(times.reduce((a, b) => a + b)) : '',
      launches.find(({ project }) => project)?.project ?? '',
    ];
  });
  return { head: ['Kernel', 'Launches', 'Global size', 'On the device', 'First project'], rows, words: [0, 2, 4] };
}

export function sharesTable({ shares, ms }: Timeline): TextTable {
  const rows = (Object.keys(ACTIVITIES) as Activity[])
    .filter((each) => shares[each] > 0)
    .map((each) => [ACTIVITIES[each], showMs(shares[each]), showShare(shares[each] / ms)]);
  return { head: ['Where the time goes', 'Time', 'Share'], rows, words: [0] };
}

export function showEnding({ ending }: Capture): string {
  if ('status' in ending) return `ended with status ${ending.status}`;
  return 'signal' in ending ? `was killed by ${ending.signal}` : 'was stopped';
}
