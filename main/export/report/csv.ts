/** Every figure of a study in one table, whose first column says what each row is. */
import { stringify } from 'csv-stringify/sync';
import { showUse } from '../../../common/lines/tables.js';
import type { Throughput } from '../../../common/profile/profile.js';
import type { Summary } from '../../../common/profile/statistics.js';
import type { Study } from '../../../common/study.js';
import { ranked } from '../../../common/tune/tables.js';

type Row = Record<string, string | number | undefined>;

const COLUMNS = [
  'kind',
  'name',
  'device',
  'median_ms',
  'min_ms',
  'spread',
  'samples',
  'megapixels_per_s',
  'gigabytes_per_s',
  'share_of_copy',
  'global',
  'local',
  'status',
  'reason',
];

const timesOf = (times: Summary | undefined): Row => ({
  median_ms: times?.median,
  min_ms: times?.min,
  spread: times?.spread,
  samples: times?.count,
});

const speedOf = (speed: Partial<Throughput>): Row => ({
  megapixels_per_s: speed.megapixelsPerSecond,
  gigabytes_per_s: speed.gigabytesPerSecond,
  share_of_copy: speed.shareOfCopy,
});

function profileRows({ timing, profile }: Study): Row[] {
  if (!timing || !profile) return [];
  const { passes, copy, comparison, devices = [], sweep = [] } = profile;
  return [
    ...passes.map((pass) => ({
      kind: 'pass',
      name: passes.length > 1 ? pass.name : pass.kernel,
      ...timesOf(pass.kernelMs),
      ...speedOf(pass),
      global: pass.global.join('x'),
      local: pass.local?.join('x'),
    })),
    { kind: 'total', ...timesOf(timing.kernelMs), ...speedOf(profile), status: comparison?.verdict },
    ...(comparison ? [{ kind: 'baseline', median_ms: comparison.baselineMs }] : []),
    { kind: 'build', median_ms: timing.buildMs },
    { kind: 'upload', median_ms: timing.uploadMs },
    { kind: 'download', median_ms: timing.downloadMs },
    { kind: 'copy', gigabytes_per_s: copy.gigabytesPerSecond },
    ...devices.map((row) => ({
      kind: 'device',
      device: row.device.name,
      ...timesOf(row.kernelMs),
      ...speedOf(row),
      reason: row.failure?.message ?? (row.difference?.detail && `${row.difference.output} ${row.difference.detail}`),
    })),
    ...sweep.map(({ width, height, kernelMs, failure }) => ({
      kind: 'size',
      name: `${width}x${height}`,
      ...timesOf(kernelMs),
      reason: failure?.message,
    })),
  ];
}

export function csvReport(study: Study): string {
  const { tuning } = study;
  const axes = tuning?.axes.map(({ name }) => `axis ${name}`) ?? [];
  const trials = (tuning ? ranked(tuning) : []).map((trial, rank) => ({
    kind: 'trial',
    name: rank === 0 ? 'best' : trial === tuning?.trials[0] ? 'start' : '',
    ...timesOf(trial.kernelMs),
    status: trial.status,
    reason: trial.reason ?? trial.passedOver,
    difference: trial.difference,
    ...Object.fromEntries(Object.entries(trial.configuration).map(([name, value]) => [`axis ${name}`, value])),
  }));
  const device = study.device?.name;
  const lines = (study.lines ?? []).map(({ pass, file, line, executions, activeLanes, operations, cost, memory }) => ({
    kind: 'line',
    name: pass,
    file,
    line,
    executions,
    active_lanes: activeLanes,
    operations,
    cost,
    memory: memory.map(showUse).join(', '),
  }));
  const more = [...(tuning ? ['difference'] : []), ...Object.keys(lines[0] ?? {}).slice(2)];
  const rows = [...profileRows(study), ...lines, ...trials].map((row): Row => ({ device, ...row }));
  const columns = [...COLUMNS, ...axes, ...more];
  const head = columns.map((key) => key.replace(/^axis /, ''));
  // As arrays, since the library takes a dot in a key for a path.
  return stringify([head, ...rows.map((row) => columns.map((key) => row[key]))], { escape_formulas: true });
}
