/** TIFF and BigTIFF: one page, a box of one, or the axes of them all. */
import { boxOf } from '../../../../common/boxes.js';
import type { Shape, Spacing } from '../../../../common/picture.js';
import { coarserShape, MAX_COLOURS } from '../../axes.js';
import type { Contents, OpenOptions, Place } from '../../contents.js';
import { checkPage, type Page, type Reader } from '../../format.js';
import { withInput, type Input } from '../../input.js';
import { arrangePages } from '../../paged.js';
import { uprightSpacing } from '../../rearrange.js';
import { checkSeries, damaged, Refusal } from '../../refusal.js';
import { Directory, TiffFile } from './directory.js';
import { readLayout } from './layout.js';
import { decodeBox, isMinIsWhite, orientationOf, shapeOfPage, type TiffPage } from './page.js';
import { extentOf, isReductionOf, seriesOf, type Extent, type Series } from './series.js';
import { readSpacing } from './spacing.js';
import { followingPage, surveyOf, type Survey } from './survey.js';
import { ExtraSample, Photometric, UNCOMPRESSED } from './tags.js';

async function pageAt(input: Input, { page, directory: known, sub, keepsIndices }: Place): Promise<TiffPage> {
  const file = new TiffFile(input);
  let offset = known;
  if (offset === undefined) {
    const { chain, pages } = await surveyOf(input);
    checkPage(page, pages);
    if (pages > chain.length) {
      const directory = new Directory(file, chain[0]!);
      return { directory, layout: followingPage(directory, page, pages), keepsIndices };
    }
    offset = chain[page]!;
  }
  if (sub !== undefined)
    offset = new Directory(file, offset).numbers('SubIFDs')[sub] ?? damaged('a level lacks a page');
  const directory = new Directory(file, offset);
  return { directory, layout: readLayout(directory), keepsIndices };
}

/** Each image of an OME-TIFF has its own. */
function spacingOfPage({ directory }: TiffPage, page: number, { ome, imageJ }: Survey): Spacing | undefined {
  const images = ome instanceof Refusal ? [] : (ome?.images ?? []);
  const owner = images.find(({ runs }) =>
    runs.some(({ file, page: first, count = Infinity }) => !file && page >= first && page < first + count),
  );
  return owner?.spacing ?? readSpacing(directory, imageJ);
}

const RGB = ['red', 'green', 'blue'];

/** Nothing where a page's samples are colour. An extra sample that is not declared to be alpha is a measurement. */
function stainsOf({ directory, layout }: TiffPage, { channels }: Shape): string[] | undefined {
  const { photometric } = layout;
  const named = (names: string[]) => Array.from({ length: channels }, (_, i) => names[i] ?? '');
  if (photometric === Photometric.cmyk) return named(['cyan', 'magenta', 'yellow', 'black']);
  const isRgb = channels >= 3 && [Photometric.rgb, Photometric.yCbCr, Photometric.palette].includes(photometric);
  const [extra] = directory.numbers('ExtraSamples');
  // Many programs write RGBA without that tag.
  const hasAlpha = extra === undefined ? isRgb : extra !== ExtraSample.unspecified;
  const colours = (isRgb ? 3 : 1) + Number(hasAlpha);
  return channels <= Math.min(colours, MAX_COLOURS) ? undefined : named(isRgb ? RGB : []);
}

/** The SubIFDs that hold the page at ever smaller sizes. */
function subLevels({ directory }: TiffPage): (Extent & { sub: number })[] {
  const levels: (Extent & { sub: number })[] = [];
  const finest = extentOf(directory);
  directory.numbers('SubIFDs').forEach((offset, sub) => {
    const child = new Directory(directory.file, offset);
    if (!child.has('ImageWidth') || child.integer('SamplesPerPixel', 1) !== directory.integer('SamplesPerPixel', 1))
      return;
    const extent = extentOf(child);
    if (extent.width < (levels.at(-1) ?? finest).width && isReductionOf(finest, extent))
      levels.push({ ...extent, sub });
  });
  return levels;
}

function describe(series: Series, first: TiffPage, survey: Survey, axes?: string): Contents {
  const page = shapeOfPage(first);
  const { directory, layout } = first;
  if (layout.shape.width !== series.width || layout.shape.height !== series.height) {
    damaged(`its pages are not of the ${series.width} × ${series.height} that its description says`);
  }
  const stains = stainsOf(first, page);
  const spacing = uprightSpacing(series.spacing ?? readSpacing(directory, survey.imageJ), orientationOf(first));
  const names = series.names?.length === page.channels || !stains ? series.names : stains;
  const sampleLetter = series.sampleLetter ?? (stains ? 'c' : 's');
  const arranged = arrangePages({ ...series, format: 'tiff', page, spacing, names, sampleLetter }, axes);

  const places = series.places();
  const coarser = series.coarser ?? subLevels(first).map((level) => ({ ...level, places }));
  const upright = (width: number, height: number) =>
    page.width === series.width ? { width, height } : { width: height, height: width };
  const isInBlocks = layout.compression !== UNCOMPRESSED || directory.has('TileWidth');
  return {
    ...arranged,
    pages: survey.pages,
    coarser: coarser
      .map((level) => upright(level.width, level.height))
      .map(({ width, height }) => coarserShape(arranged.shape, width, height)),
    tile: isInBlocks ? upright(layout.blockWidth, layout.blockHeight) : undefined,
    minIsWhite: isMinIsWhite(first) || undefined,
    storage: { ...arranged.storage, levels: [{ places }, ...coarser] },
  };
}

async function open(input: Input, { path, series: index = 0, axes }: OpenOptions): Promise<Contents> {
  const survey = await surveyOf(input);
  const all = await seriesOf(new TiffFile(input), survey, path);
  checkSeries(index, all.length);
  const places = all[index]!.places();
  const place =
    places.find((each) => each && !each.path) ?? places.find(Boolean) ?? damaged('it has none of its planes');
  const describeFrom = async (holder: Input) =>
    describe({ ...all[index]!, places: () => places }, await pageAt(holder, place), survey, axes);
  const contents = await (place.path ? withInput(place.path, describeFrom) : describeFrom(input));
  const files = [...new Set([path, ...places.flatMap((each) => each?.path ?? [])])];
  return {
    ...contents,
    series: all.map(({ name = '', width, height }) => ({ name, width, height })),
    files: files.length > 1 ? files : undefined,
  };
}

export const tiff: Reader = {
  recognises: (head) => ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].includes(head.slice(0, 4)),
  open,
  readBox: async (input, place, box) => decodeBox(await pageAt(input, place), box),
  async read(input, index): Promise<Page> {
    const survey = await surveyOf(input);
    const { pages, chain, imageJ } = survey;
    checkPage(index, pages);
    const directory = pages === chain.length ? chain[index] : undefined;
    const page = await pageAt(input, { page: index, directory, keepsIndices: Boolean(imageJ) });
    const picture = await decodeBox(page, boxOf(shapeOfPage(page)));
    const spacing = uprightSpacing(spacingOfPage(page, index, survey), orientationOf(page));
    return { ...picture, pages, ...(spacing && { spacing }), ...(isMinIsWhite(page) && { minIsWhite: true }) };
  },
};
