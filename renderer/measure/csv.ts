/** Measurements as CSV: one observation a row, each with the picture and the region that it is of. */
import { unwrap } from '../../common/findings/failure.js';
import type { CsvRow } from '../../common/ipc.js';
import { channelNames } from '../../common/view/channels.js';
import { exactText, unitText } from '../../common/view/numbers.js';
import { areaOf } from '../../common/view/viewport.js';
import { bridge } from '../model/bridge.js';
import { holdStill } from '../model/feed/feed.js';
import { saveAs, showNotice } from '../model/notices.js';
import { currentResult } from '../model/runs.js';
import { getState } from '../model/store.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { askHost } from '../model/view/host.js';
import { viewerStore, type PlacedPicture } from '../model/view/state.js';
import { distancesAlong, isSingle, requestsFor } from './measurements.js';

export type SheetName = 'statistics' | 'histogram' | 'profile';

/** The rows of each channel. */
async function measure(sheet: SheetName, picture: PlacedPicture): Promise<CsvRow[][]> {
  const requests = requestsFor(picture, viewerStore.getState());
  const exact = (value: number) => Number(exactText(value, isSingle(picture)));
  if (sheet === 'profile') {
    if (!requests.profile) return [];
    const profile = unwrap(await askHost('profile', requests.profile));
    const { spacing } = picture.info;
    const lengths = spacing && distancesAlong(profile, spacing);
    return profile.channels.map((values) =>
      distancesAlong(profile).map((distance, i) => ({
        distance,
        ...(lengths && { length: lengths[i], length_unit: spacing.unit }),
        x: profile.x[i],
        y: profile.y[i],
        value: exact(values[i]!),
      })),
    );
  }
  if (!requests.statistics) return [];
  const { bins, channels } = unwrap(await askHost('statistics', requests.statistics));
  const edge = (bin: number) => bins.start + bin * bins.width;
  return channels.map(({ count, min, max, mean, deviation, nan, infinite, histogram }) =>
    sheet === 'statistics'
      ? [{ count, min: exact(min), max: exact(max), mean, deviation, nan, infinite }]
      : Array.from(histogram, (inBin, bin) => ({ from: edge(bin), below: edge(bin + 1), count: inBin })),
  );
}

/** In the input's pixels. */
function regionOf(picture: PlacedPicture): CsvRow {
  const rect = requestsFor(picture, viewerStore.getState()).statistics?.rect ?? { ...picture.info, x: 0, y: 0 };
  const { x, y, width, height } = areaOf(picture.placement, rect);
  return { region_x: x, region_y: y, region_width: width, region_height: height };
}

/** A stack's rows name their place on its axes, and any other picture's their page. */
function placeOf({ input, at, section }: PlacedPicture): CsvRow {
  const { ref, info } = input ?? {};
  if (!info?.depth && !info?.times && !info?.stains) return { page: ref?.kind === 'file' ? (ref.page ?? 0) : 0 };
  return {
    ...(info.stains && { stain: at?.channel === undefined ? '' : info.stains[at.channel] }),
    ...(info.depth && { slice: section === 'max' ? 'maximum' : at?.slice }),
    ...(info.times && { time: at?.time }),
  };
}

async function rowsOf(sheet: SheetName, picture: PlacedPicture): Promise<CsvRow[]> {
  const { title, name, info, input } = picture;
  const file = input?.ref.kind === 'file' ? input.ref : undefined;
  const origin = {
    ...(input?.info.rescale && { unit: unitText(info, input.info) }),
    file: file?.path ?? input?.name,
    ...(input?.frame ? { seconds: input.frame.seconds } : placeOf(picture)),
    output: (picture.whole ?? picture).ref === input?.ref ? '' : name,
    ...(input?.info.file && input.info.file.series.length > 1 && { series: file?.series ?? 0 }),
    ...(sheet !== 'profile' && regionOf(picture)),
  };
  const names = channelNames(info);
  return (await measure(sheet, picture)).flatMap((rows, channel) =>
    rows.map((row) => ({ side: title.toLowerCase(), channel: names[channel], ...row, ...origin })),
  );
}

export async function saveRows(name: string, rows: CsvRow[], remark = ''): Promise<void> {
  const filters = [{ name: 'CSV', extensions: ['csv'] }];
  const dialog = { title: `Export the ${name}`, name: `${name}.csv`, filters };
  await saveAs(dialog, (path) => bridge.writeCsv(path, rows), remark);
}

/** Measures one input and its result afresh, since the pane's figures may be of different moments. */
export async function exportSheet(sheet: SheetName): Promise<void> {
  await holdStill();
  const hasResult = getState().trusted && (await currentResult()) !== undefined;
  const { before, after } = arrangementStore.getState();
  const pictures = [before, after].filter((each) => each !== undefined);
  const current = pictures.filter(({ ref }) => hasResult || ref.kind !== 'output');
  const rows = (await Promise.all(current.map((picture) => rowsOf(sheet, picture)))).flat();
  if (rows.length === 0) {
    showNotice('There is nothing to measure.');
    return;
  }
  await saveRows(sheet, rows, current.length < pictures.length ? ', without the stale result' : '');
}
