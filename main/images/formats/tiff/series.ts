/** Sorts a TIFF's pages into series, each with its pyramid. Thumbnails, labels and masks belong to none. */
import { dirname, join } from 'node:path';
import { keptIn } from '../../../../common/maps.js';
import type { Dimension } from '../../axes.js';
import type { Place } from '../../contents.js';
import { withInput } from '../../input.js';
import type { Stack } from '../../paged.js';
import { damaged, Refusal, unsupported } from '../../refusal.js';
import { Directory, TiffFile } from './directory.js';
import { imageJDimensions, imageJInterval, imageJNames } from './imagej.js';
import { omeParser, type Ome, type OmeImage } from './ome.js';
import { parseShaped, splitShaped } from './shaped.js';
import { followingPage, type Survey } from './survey.js';
import { SubfileType } from './tags.js';

export interface Extent {
  width: number;
  height: number;
}

export interface Series extends Extent, Pick<Stack, 'across' | 'sampleLetter' | 'names' | 'spacing' | 'interval'> {
  name?: string;
  places(): (Place | undefined)[];
  /** Levels that are pages of the chain. */
  coarser?: (Extent & { places: Place[] })[];
}

/** Each has an entry in memory. */
const MAX_PLANES = 2 ** 22;

function checkPlanes(planes: number): void {
  if (planes > MAX_PLANES) unsupported(`a TIFF of more than ${MAX_PLANES} planes`);
}

export const extentOf = (directory: Directory): Extent => ({
  width: directory.integer('ImageWidth'),
  height: directory.integer('ImageLength'),
});

/** Sizes are rounded at each level, and a scanner may drop a few pixels. */
export function isReductionOf(finer: Extent, { width, height }: Extent): boolean {
  const slack = 2 * (finer.width + finer.height);
  return (
    width * height * 2 <= finer.width * finer.height && Math.abs(width * finer.height - height * finer.width) <= slack
  );
}

function placesOfOme({ runs, planes }: OmeImage, { chain }: Survey, folder: string): (Place | undefined)[] {
  checkPlanes(planes);
  const places = new Array<Place | undefined>(planes);
  let placed = 0;
  for (const { plane, page, count = planes, file } of runs) {
    const path = file && join(folder, file);
    const length = Math.min(count, planes - plane, path ? Infinity : chain.length - page);
    if ((placed += Math.max(length, 0)) > 2 * MAX_PLANES) damaged('its OME-XML places its planes many times over');
    for (let i = 0; i < length; i++) {
      places[plane + i] = { page: page + i, keepsIndices: true, ...(path ? { path } : { directory: chain[page + i] }) };
    }
  }
  return places;
}

async function companionOf(path: string): Promise<Ome> {
  const parse = await omeParser();
  return withInput(path, (input) => {
    if (!/\.(tiff?|btf|tf[28])$/i.test(path)) return parse(input.read().toString(), true);
    const file = new TiffFile(input);
    return parse(new Directory(file, file.first).text('ImageDescription'), true);
  }).catch((thrown: unknown) => {
    throw thrown instanceof Refusal
      ? new Refusal(thrown.code, `of ${path}, which describes it, ${thrown.message}`)
      : thrown;
  });
}

async function omeSeries(ome: Ome, survey: Survey, path: string): Promise<Series[]> {
  const folder = dirname(path);
  const { images } = ome.companion ? await companionOf(join(folder, ome.companion)) : ome;
  return images.map((image) => ({
    ...image,
    across: image.dimensions,
    places: () => placesOfOme(image, survey, folder),
  }));
}

/** The pages from `first` on. */
function consecutive(file: TiffFile, { chain, pages }: Survey, first: number, count: number, keepsIndices = false) {
  checkPlanes(count);
  if (pages > chain.length) followingPage(new Directory(file, chain[0]!), 0, pages);
  const placeOf = (page: number): Place => ({
    page,
    keepsIndices,
    ...(pages === chain.length && { directory: chain[page] }),
  });
  return () => Array.from({ length: count }, (_, i) => placeOf(first + i));
}

function imageJSeries(file: TiffFile, survey: Survey): Series[] {
  const { chain, pages, imageJ } = survey;
  // A program that edits a stack may keep a description that no longer holds.
  if (!imageJ || Number(imageJ.get('images') ?? 1) !== pages) return [];
  const first = new Directory(file, chain[0]!);
  const across = imageJDimensions(imageJ, pages);
  const names = imageJNames(first, across.find(({ letter }) => letter === 'c')?.size ?? 1);
  const places = consecutive(file, survey, 0, pages, true);
  return [{ ...extentOf(first), across, names, interval: imageJInterval(imageJ), places }];
}

const isSideline = (directory: Directory): boolean =>
  (directory.integer('NewSubfileType', 0) & (SubfileType.reduced | SubfileType.mask)) > 0;

/** Nothing unless every picture of the file is described, and some have several pages or name their samples' axis. */
function shapedSeries(file: TiffFile, survey: Survey): Series[] {
  const { chain, pages } = survey;
  const found: Series[] = [];
  for (let page = 0; page < chain.length;) {
    const directory = new Directory(file, chain[page]!);
    const shaped = parseShaped(directory.text('ImageDescription'));
    const extent = extentOf(directory);
    const split =
      shaped && splitShaped(shaped, { ...extent, channels: directory.integer('SamplesPerPixel', 1), type: 'u8' });
    if (!split || page + split.pages > pages) {
      if (!isSideline(directory)) return [];
      page++;
      continue;
    }
    const places = consecutive(file, survey, page, split.pages);
    const finer = found.at(-1);
    if (!isSideline(directory)) found.push({ ...extent, ...split, places });
    else if (finer && isLevel(finer, directory) && finer.places().length === split.pages) {
      (finer.coarser ??= []).push({ ...extent, places: places() });
    }
    page += split.pages;
  }
  return found.some(({ across, sampleLetter }) => across.length || sampleLetter) ? found : [];
}

/** A picture in strips that is much smaller than the level before it is a thumbnail. */
const MAX_UNTILED_REDUCTION = 4.1;

function isLevel(series: Extent & Pick<Series, 'coarser'>, directory: Directory): boolean {
  const [finer, extent] = [series.coarser?.at(-1) ?? series, extentOf(directory)];
  const isNear = directory.has('TileWidth') || finer.width / extent.width <= MAX_UNTILED_REDUCTION;
  const isMask = (directory.integer('NewSubfileType', 0) & SubfileType.mask) > 0;
  return isNear && !isMask && extent.width < finer.width && isReductionOf(series, extent);
}

interface Group {
  directory: Directory;
  /** What its pages' samples are. */
  kind: string;
  places: Place[];
}

function groupPages(file: TiffFile, chain: number[]): Group[] {
  const groups = new Map<string, Group>();
  chain.forEach((offset, page) => {
    const directory = new Directory(file, offset);
    const tags = ['SamplesPerPixel', 'BitsPerSample', 'SampleFormat', 'Orientation'] as const;
    const kind = tags.map((name) => directory.integer(name, 1)).join();
    const key = JSON.stringify([extentOf(directory), kind, directory.has('ColorMap'), isSideline(directory)]);
    keptIn(groups, key, () => ({ directory, kind, places: [] })).places.push({ page, directory: offset });
  });
  return [...groups.values()];
}

/** Pages that are alike make a stack. A slide's smaller pages are its levels, whether they say so or not. */
function plainSeries(file: TiffFile, survey: Survey): Series[] {
  const unnamed = (size: number): Dimension[] => [{ letter: '?', size }];
  const groups = groupPages(file, survey.chain);
  const first = groups.find(({ directory }) => !isSideline(directory)) ?? groups[0]!;
  if (survey.pages > survey.chain.length) {
    const places = consecutive(file, survey, 0, survey.pages);
    return [{ ...extentOf(first.directory), across: unnamed(survey.pages), places }];
  }
  const isSlide = first.directory.text('ImageDescription').startsWith('Aperio');
  const found: (Series & Omit<Group, 'places'>)[] = [];
  for (const group of groups) {
    const { directory, kind, places } = group;
    const isTiled = directory.has('TileWidth');
    const finer = found.findLast((series) => series.kind === kind && series.across[0]!.size === places.length);
    const mayBeLevel = isTiled
      ? isSideline(directory) || finer?.directory.has('TileWidth')
      : !isSlide && isSideline(directory);
    if (finer && mayBeLevel && isLevel(finer, directory))
      (finer.coarser ??= []).push({ ...extentOf(directory), places });
    else if (group === first || !(isSideline(directory) || isSlide)) {
      found.push({ ...extentOf(directory), directory, kind, across: unnamed(places.length), places: () => places });
    }
  }
  return found;
}

export async function seriesOf(file: TiffFile, survey: Survey, path: string): Promise<Series[]> {
  if (survey.ome instanceof Refusal) throw survey.ome;
  const described = survey.ome ? await omeSeries(survey.ome, survey, path) : imageJSeries(file, survey);
  const found = described.length ? described : shapedSeries(file, survey);
  return found.length ? found : plainSeries(file, survey);
}
