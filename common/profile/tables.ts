/** A profile in words and tables, which the terminal, the window and the report all show. */
import { showBytes, showSizes } from '../sizes.js';
import { shortText } from '../view/numbers.js';
import type { Change } from './baseline.js';
import { showChange, showMs, showRate, showShare } from './figures.js';
import type { DeviceRow, PassProfile, Profile, ProfileTiming, SweepRow, Throughput, Traffic } from './profile.js';
import { showOutputChange } from './sketch.js';
import type { Summary } from './statistics.js';
import { growthOf } from './sweep.js';

export interface TextTable {
  head: string[];
  rows: string[][];
  /** The columns that hold words. The others hold figures. */
  words: number[];
}

export const showVerdict = ({ verdict, ratio }: Change): string =>
  verdict === 'within noise' ? verdict : showChange(ratio);

const showLocal = (local: readonly number[] | undefined): string => (local ? showSizes(local) : 'by the driver');

const TIME_HEAD = ['Median', 'Minimum', 'Spread'];
const timeCells = (times: Summary | undefined): string[] =>
  times ? [showMs(times.median), showMs(times.min), showShare(times.spread)] : ['', '', ''];

function passTitle({ name, kernel, launches }: PassProfile, { passes }: Profile): string {
  return `${passes.length > 1 ? name : kernel}${launches > 1 ? ` ×${launches}` : ''}`;
}

export function timesTable(timing: ProfileTiming, profile: Profile): TextTable {
  const { comparison, passes } = profile;
  const row = (title: string, times: Summary, speed: Throughput, change: Change | undefined) => [
    title,
    ...timeCells(times),
    showRate(speed.megapixelsPerSecond),
    showRate(speed.gigabytesPerSecond),
    showShare(speed.shareOfCopy),
    ...(comparison ? [change ? showVerdict(change) : 'new'] : []),
  ];
  const changeOf = ({ name }: PassProfile) =>
    passes.length > 1 ? comparison?.passes.find((each) => each.name === name) : comparison;
  return {
    head: ['Pass', ...TIME_HEAD, 'MP/s', 'GB/s', 'Of copy', ...(comparison ? ['Against baseline'] : [])],
    rows: [
      ...passes.map((pass) => row(passTitle(pass, profile), pass.kernelMs, pass, changeOf(pass))),
      ...(passes.length > 1 ? [row('All passes', timing.kernelMs, profile, comparison)] : []),
    ],
    words: [0, 7],
  };
}

function showTraffic(traffic: Traffic[]): string {
  const side = (verb: string, bytesOf: (each: Traffic) => number) => {
    const some = traffic.filter(bytesOf).map((each) => `${each.argument} ${showBytes(bytesOf(each))}`);
    return some.length ? `${verb} ${some.join(', ')}` : [];
  };
  return [side('reads', (each) => each.readBytes), side('writes', (each) => each.writtenBytes)].flat().join('; ');
}

export function resourcesTable(profile: Profile): TextTable {
  const hasRegisters = profile.passes.some(({ registers }) => registers !== undefined);
  const head = ['Pass', 'Global', 'Work-group', 'Multiple', 'Local memory', 'Private'];
  if (hasRegisters) head.push('Registers', 'Spills');
  return {
    head: [...head, 'Bytes counted'],
    rows: profile.passes.map((pass) => [
      passTitle(pass, profile),
      showSizes(pass.global),
      showLocal(pass.local),
      `${pass.preferredMultiple}`,
      showBytes(pass.localMemoryBytes),
      showBytes(pass.privateMemoryBytes),
      ...(hasRegisters ? [`${pass.registers ?? ''}`, showBytes(pass.spillBytes ?? 0)] : []),
      showTraffic(pass.traffic),
    ]),
    words: [0, head.length],
  };
}

/** Each is a label, a figure and a remark. */
export function overheadsOf(timing: ProfileTiming, profile: Profile): [string, string, string][] {
  const { copy } = profile;
  return [
    ['Build', showMs(timing.buildMs), 'once'],
    ['Upload', showMs(timing.uploadMs), showBytes(profile.uploadBytes)],
    ['Download', showMs(timing.downloadMs), showBytes(profile.downloadBytes)],
    [
      'Copy speed',
      `${showRate(copy.gigabytesPerSecond)} GB/s`,
      `${showBytes(copy.bytes / 2)} by ${copy.by === 'kernel' ? 'a' : 'the'} ${copy.by}`,
    ],
  ];
}

export const showHeadline = ({ kernelMs }: ProfileTiming, speed: Throughput): string =>
  `Profiled at ${showMs(kernelMs.median)}: ${showRate(speed.megapixelsPerSecond)} megapixels and ${showRate(speed.gigabytesPerSecond)} GB a second, ${showShare(speed.shareOfCopy)} of this device's copy speed.`;

export function showComparison({ comparison }: Profile): string | undefined {
  if (!comparison) return undefined;
  const { verdict, baselineMs, noise, outputChanged, outputChange } = comparison;
  const against =
    verdict === 'within noise' ? `Within noise (${showShare(noise)}) of` : `${showVerdict(comparison)} than`;
  return `${against} the baseline's ${showMs(baselineMs)}. The output ${outputChanged ? 'has changed' : 'is the same'}${showOutputChange(outputChange)}.`;
}

function showDifference({ difference, failure }: DeviceRow): string {
  if (!difference) return failure?.message ?? '';
  const { size, output, detail, device } = difference;
  return size ? `${shortText(size)} from ${device}: ${output} ${detail}` : 'none';
}

export const devicesTable = (rows: DeviceRow[]): TextTable => ({
  head: ['Device', ...TIME_HEAD, 'GB/s', 'Of copy', 'Transfers', 'Largest difference'],
  rows: rows.map((row) => [
    row.device.name,
    ...timeCells(row.kernelMs),
    ...(row.kernelMs
      ? [showRate(row.gigabytesPerSecond ?? 0), showShare(row.shareOfCopy ?? 0), showMs(row.transferMs ?? 0)]
      : ['', '', '']),
    showDifference(row),
  ]),
  words: [0, 7],
});

export const sweepTable = (rows: SweepRow[]): TextTable => ({
  head: ['Size', ...TIME_HEAD, 'MP/s', ''],
  rows: rows.map(({ width, height, kernelMs, failure }) => [
    showSizes([width, height]),
    ...timeCells(kernelMs),
    kernelMs?.median ? showRate((width * height) / kernelMs.median / 1e3) : '',
    failure?.message ?? '',
  ]),
  words: [0, 5],
});

export function showGrowth(rows: SweepRow[]): string {
  const growth = growthOf(rows);
  if (!growth) return '';
  return `About ${growth.fixedMs ? `${showMs(growth.fixedMs)} plus ` : ''}${showMs(growth.msPerMegapixel)} for each megapixel.`;
}

export const BYTES_METHOD =
  'Bytes are counted as the least that a pass must move: each buffer and image that it reads or writes, whole and once for each launch.';

export function showSampling({ sampling, samples }: Profile): string {
  return `${samples.length} samples of device events, after ${sampling.warmUps} to warm up`;
}
