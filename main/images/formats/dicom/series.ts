/** The frames of one DICOM file, or the files of one series, in the order of their positions. */
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { hasPictureEnding } from '../../../../common/file-formats.js';
import { groupBy } from '../../../../common/maps.js';
import { shapeOf, type Rescale, type Shape } from '../../../../common/picture.js';
import { stateOf } from '../../../files/stamp.js';
import type { Dimension } from '../../axes.js';
import type { Contents, OpenOptions, Place } from '../../contents.js';
import { accessing, withInput, type Input } from '../../input.js';
import { arrangePages } from '../../paged.js';
import { checkSeries, Refusal, refuse, unsupported } from '../../refusal.js';
import { describeFrames, rescaleOf, spacingOf } from './attributes.js';
import { isDicom, openDicom, PREAMBLE_BYTES, type DataSet } from './elements.js';

interface Frame extends Place {
  /** Along the planes' normal, in millimetres. NaN where it is not stated. */
  position: number;
  /** Its first pixel, in the patient. */
  corner: number[];
  /** What orders the frames at one position. */
  rank: number[];
  rescale?: Rescale;
}

/** Positions that differ by less are the same. */
const SAME_MM = 1e-3;
/** Gaps that differ by more than this share are uneven. */
const EVEN = 0.01;
/** Each has an entry in memory. */
const MAX_FRAMES = 2 ** 20;

const orientationOf = (set: DataSet, page: number): number[] =>
  set.functionalGroup('PlaneOrientation', page).numbers('ImageOrientationPatient');

function frameOf(set: DataSet, page: number): Frame {
  const [a = 1, b = 0, c = 0, d = 0, e = 1, f = 0] = orientationOf(set, page);
  const [x = NaN, y = NaN, z = NaN] = set.functionalGroup('PlanePosition', page).numbers('ImagePositionPatient');
  const position = x * (b * f - c * e) + y * (c * d - a * f) + z * (a * e - b * d);
  const rank = (['TemporalPositionIdentifier', 'AcquisitionNumber', 'InstanceNumber'] as const).map(
    (name) => set.numbers(name)[0] ?? 0,
  );
  return { page, position, corner: [x, y, z], rank, rescale: rescaleOf(set, page) };
}

type Member = ReturnType<typeof memberOf>;

function memberOf(input: Input, path: string) {
  const { set } = openDicom(input);
  const { shape, pages } = describeFrames(set);
  const frame: Frame = { ...frameOf(set, 0), path };
  const uid = set.text('SeriesInstanceUID');
  const orientation = orientationOf(set, 0).map((cosine) => Math.round(cosine * 100));
  const isSlice = uid && pages === 1 && !Number.isNaN(frame.position);
  return {
    path,
    /** The same for the slices of one stack. A file with frames of its own, or without a position, stands alone. */
    stack: isSlice ? JSON.stringify([uid, shape, orientation, spacingOf(set, 0)?.x.toPrecision(4)]) : path,
    instance: set.text('SOPInstanceUID') || path,
    number: set.numbers('SeriesNumber')[0] ?? 0,
    listed: { name: set.text('SeriesDescription'), width: shape.width, height: shape.height },
    frame,
  };
}

/** Nothing for a file that is not a DICOM picture, and the refusal for one that is damaged. */
const memberAt = (path: string): Promise<Member | Refusal | undefined> =>
  withInput(path, (input) =>
    isDicom(input.readUpTo(0, PREAMBLE_BYTES + 4).toString('latin1')) ? memberOf(input, path) : undefined,
  ).catch((thrown: unknown) => {
    if (!(thrown instanceof Refusal)) throw thrown;
    return thrown.code === 'picture-damaged' ? thrown : undefined;
  });

interface Scan {
  /** By series number, and then by name. */
  stacks: Map<string, Member[]>;
  damaged: string[];
}

/** Each file of a batch looks for the others of its series. */
const scans = new LRUCache<string, Scan>({ max: 4 });

async function scan(folder: string): Promise<Scan> {
  const { stamp, isSettled } = stateOf(folder);
  const known = scans.get(`${folder} ${stamp}`);
  if (known) return known;
  const names = accessing(() => readdirSync(folder)).sort();
  const [members, damaged]: [Member[], string[]] = [[], []];
  for (const name of names.filter(
    (each) => !each.startsWith('.') && (/\.dcm$/i.test(each) || !hasPictureEnding(each)),
  )) {
    const found = await memberAt(join(folder, name));
    if (found instanceof Refusal) damaged.push(name);
    else if (found) members.push(found);
  }
  members.sort((a, b) => a.number - b.number);
  const stacks = groupBy(members, ({ stack }) => stack);
  if (isSettled && !damaged.length) scans.set(`${folder} ${stamp}`, { stacks, damaged });
  return { stacks, damaged };
}

/** The files of each stack or lone picture in a folder. */
export const dicomStacksIn = async (folder: string): Promise<string[][]> =>
  Array.from((await scan(folder)).stacks.values(), (members) => members.map(({ path }) => path));

/** Its own frame is first. The others are read again, as a file may change without its folder doing so. */
async function slicesWith(own: Member): Promise<{ frames: Frame[]; damaged: string[] }> {
  if (own.stack === own.path) return { frames: [own.frame], damaged: [] };
  const { stacks, damaged } = await scan(dirname(own.path));
  const byInstance = new Map([[own.instance, own.frame]]);
  for (const { path } of stacks.get(own.stack) ?? []) {
    const member = await memberAt(path);
    if (member instanceof Refusal) refuse(member.code, `of its slice ${path}, ${member.message}`);
    if (member?.stack === own.stack && !byInstance.has(member.instance)) byInstance.set(member.instance, member.frame);
  }
  return { frames: [...byInstance.values()], damaged };
}

interface Order {
  frames: Frame[];
  across: Dimension[];
  /** Between slices. */
  gap?: number;
  doubts?: string[];
}

function evenGap(positions: number[]): Pick<Order, 'gap' | 'doubts'> {
  const gaps = positions.slice(1).map((position, i) => Math.abs(position - positions[i]!));
  if (!gaps.length) return {};
  const [least, most] = [gaps.reduce((a, b) => Math.min(a, b)), gaps.reduce((a, b) => Math.max(a, b))];
  const gap = Number((Math.abs(positions.at(-1)! - positions[0]!) / gaps.length).toPrecision(9));
  if (most - least <= EVEN * gap + 10 * SAME_MM) return { gap };
  const range = [least, most].map((each) => Number(each.toPrecision(4))).join(' to ');
  return { doubts: [`its slices lie ${range} mm apart, so it has no spacing along z`] };
}

function byPosition(frames: Frame[]): Order {
  const slices: Frame[][] = [];
  for (const frame of frames.toSorted((a, b) => a.position - b.position)) {
    if (frame.position - (slices.at(-1)?.[0]!.position ?? -Infinity) > SAME_MM) slices.push([]);
    slices.at(-1)!.push(frame);
  }
  const times = frames.length / slices.length;
  if (slices.some(({ length }) => length !== times)) {
    unsupported(
      `a series with more frames at some of its ${slices.length} positions than at others, except page by page,`,
    );
  }
  const byRank = (a: Frame, b: Frame) => a.rank.map((value, i) => value - b.rank[i]!).find(Boolean) ?? 0;
  return {
    frames: slices.flatMap((slice) => slice.sort(byRank)),
    across: [
      { letter: 'z', size: slices.length },
      { letter: 't', size: times },
    ],
    ...evenGap(slices.map(([first]) => first!.position)),
  };
}

/** An older file says what its frames are, at best, by what it states between them. */
function framesOf(set: DataSet, pages: number): Order {
  if (pages > MAX_FRAMES) unsupported(`a DICOM file of ${pages} frames`);
  const frames = Array.from({ length: pages }, (_, page) => frameOf(set, page));
  if (pages === 1) return { frames, across: [] };
  if (set.has('PerFrameFunctionalGroups') && frames.every(({ position }) => !Number.isNaN(position))) {
    const orientations = new Set(
      frames.map(({ page }) =>
        orientationOf(set, page)
          .map((cosine) => Math.round(cosine * 100))
          .join(),
      ),
    );
    if (orientations.size === 1) return byPosition(frames);
  }
  const offsets = set.numbers('GridFrameOffsetVector');
  if (offsets.length === pages) return { frames, across: [{ letter: 'z', size: pages }], ...evenGap(offsets) };
  const gap = Math.abs(set.functionalGroup('PixelMeasures', 0).numbers('SpacingBetweenSlices')[0] ?? 0);
  const letter = set.has('FrameTime') || set.has('FrameTimeVector') ? 't' : gap ? 'z' : '?';
  return { frames, across: [{ letter, size: pages }], gap: letter === 'z' ? gap : undefined };
}

/** DICOM counts towards the left and the back, where an affine counts towards the right and the front. */
function affineOf({ depth = 1, spacing }: Shape, cosines: number[], frames: Frame[]): number[] | undefined {
  if (!spacing?.z || depth === 1) return undefined;
  const [first, last] = [frames[0]!.corner, frames.at(-1)!.corner];
  const affine = [-1, -1, 1].flatMap((sign, i) =>
    [cosines[i]! * spacing.x, cosines[i + 3]! * spacing.y, (last[i]! - first[i]!) / (depth - 1), first[i]!].map(
      (value) => sign * value + 0,
    ),
  );
  return affine.every(Number.isFinite) ? affine : undefined;
}

export async function openSeries(input: Input, { path, axes }: OpenOptions): Promise<Contents> {
  const { set } = openDicom(input);
  const { shape, pages, minIsWhite } = describeFrames(set);
  const own = memberOf(input, path);
  const found = await slicesWith(own);
  const {
    frames,
    across,
    gap,
    doubts = [],
  } = found.frames.length > 1 ? byPosition(found.frames) : framesOf(set, pages);
  if (found.frames.length > 1 && found.damaged.length) {
    doubts.push(
      `damaged files beside it were left out, and may be slices of it: ${found.damaged.slice(0, 5).join(', ')}`,
    );
  }
  const { rescale } = own.frame;
  const appliesRescale = frames.some((frame) => JSON.stringify(frame.rescale) !== JSON.stringify(rescale));
  const plane = spacingOf(set, 0);
  const [milliseconds = 0] = set.numbers('FrameTime');
  const arranged = arrangePages(
    {
      format: 'dicom',
      page: appliesRescale ? { ...shape, type: 'f32' } : shape,
      across,
      spacing: plane && { ...plane, ...(gap && { z: gap }) },
      interval: milliseconds > 0 ? milliseconds / 1000 : undefined,
    },
    axes,
  );
  const places = frames.map((frame) => ({ page: frame.page, path: frame.path }));
  const unit = rescale?.unit ?? '';
  const affine = axes ? undefined : affineOf(arranged.shape, orientationOf(set, 0), frames);
  return {
    ...arranged,
    shape: shapeOf({ ...arranged.shape, affine }),
    pages,
    doubts,
    minIsWhite: minIsWhite || undefined,
    rescale: !appliesRescale ? rescale : unit ? { slope: 1, intercept: 0, unit } : undefined,
    series: [own.listed],
    files: found.frames.length > 1 ? places.map((place) => place.path!) : undefined,
    storage: { ...arranged.storage, levels: [{ places }], appliesRescale },
  };
}

/** Each stack in the folder is a series of it. */
export async function openDicomFolder({ path: folder, series = 0, axes }: OpenOptions): Promise<Contents> {
  const firsts = Array.from((await scan(folder)).stacks.values(), ([first]) => first!);
  if (!firsts.length) refuse('file-unreadable', 'it is a folder, with neither OME-Zarr nor DICOM pictures in it');
  checkSeries(series, firsts.length);
  const { path } = firsts[series]!;
  const contents = await withInput(path, (input) => openSeries(input, { path, axes }));
  const { storage, files = [path] } = contents;
  if (storage.kind === 'pages') for (const place of storage.levels![0]!.places) place!.path ??= path;
  return { ...contents, pages: undefined, files, series: firsts.map(({ listed }) => listed) };
}
