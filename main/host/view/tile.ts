/** The visible part of a layer at screen resolution. */
import { keptIn } from '../../../common/maps.js';
import { perObject } from '../../../common/per-object.js';
import { isFloat } from '../../../common/picture.js';
import {
  MAX_VALUE_PIXELS,
  type DisplayRange,
  type Layer,
  type PictureLayer,
  type Source,
  type Tile,
  type TileRequest,
} from '../../../common/view/protocol.js';
import { arraysOf } from '../../../common/view/unpack.js';
import { isReduced } from '../../../common/view/viewport.js';
import type { StoredPicture } from '../store.js';
import { giveBack } from '../pixels/spare.js';
import { toneBytes } from './bytes.js';
import { showChannel, showDifference, showMarks, type ShownRaster } from './channels.js';
import { overviewOf } from './overview.js';
import { readPlane } from './planes.js';
import { gather, slideAt } from './pyramid.js';
import { aroundZero, byteRange, extentRange, inheritedRange, opaqueAlpha, robustRange } from './range.js';
import { boundsOf, requireInside } from './raster.js';
import { meanRows, nearestRows, outlineRows, peakRows } from './resample.js';
import { rescaled } from './rescaled.js';
import { Survey, type Extent } from './survey.js';
import { addColours, MARK_PALETTES, paletteOf, toneMarks, tonePicture } from './tones.js';
import { readValues } from './values.js';
import { finish, type Pausable, type Reading } from './reading.js';

type LayerOf<Kind> = Layer & { kind: Kind };

/** What a picture's range may be taken from, beside itself. */
interface Surroundings {
  input?: StoredPicture;
  /** Stands for the stack or the slide that it is part of. */
  overview?: StoredPicture;
  /** It is only what is in view of a plane, so it must have no say: the range would change with each pan. */
  isExcerpt?: boolean;
}

const surveysOf = perObject(() => new Map<unknown, Survey>());

function surveyOf(stored: StoredPicture, key: string | number, shown: ShownRaster): Survey {
  return keptIn(surveysOf(stored), key, () => new Survey(shown));
}

/** Draws one tile, and notes whether it had to make do with an estimate. */
class TileRenderer {
  private readonly draft: boolean;
  private final: boolean;

  constructor(private readonly request: TileRequest) {
    this.draft = request.quality === 'draft';
    this.final = !this.draft || !isReduced(request);
  }

  *picture(layer: LayerOf<'picture'>, stored: StoredPicture, around: Surroundings): Pausable<Tile> {
    const { request } = this;
    const { picture } = stored;
    const { colourMap, tint } = layer.look;
    const channel = layer.channel === 'all' && colourMap !== 'grey' ? 'luma' : layer.channel;
    const shown = showChannel(picture, channel);
    if (colourMap === 'labels') {
      const pixels = yield* toneMarks(nearestRows(showMarks(picture), request), request, paletteOf(layer.look));
      return { pixels, values: this.values(shown), final: true };
    }
    const survey = surveyOf(stored, channel, shown);
    const { input, overview, isExcerpt } = around;
    const wider = overview && surveyOf(overview, channel, showChannel(overview.picture, channel));
    const range = yield* this.range(layer, stored, wider ? [wider, ...(isExcerpt ? [] : [survey])] : [survey], input);
    const alphaMax = shown.alpha ? survey.estimate.alphaMax || (yield* this.extent(survey)).alphaMax : undefined;
    const tones = { range, colourMap, tint, opaque: alphaMax && opaqueAlpha(picture.type, alphaMax) };
    const facts = { range, zeroAlpha: alphaMax === 0, values: this.values(shown) };

    const nearest = this.draft || !isReduced(request);
    if (nearest && picture.type === 'u8' && shown.channels === picture.channels && picture.channels <= 4) {
      return { pixels: toneBytes(picture, request, tones), ...facts, final: this.final };
    }
    const rows = (nearest ? nearestRows : meanRows)(shown, request);
    return { ...(yield* tonePicture(rows, shown, request, tones)), ...facts, final: this.final };
  }

  *difference(layer: LayerOf<'difference'>, after: StoredPicture, before: StoredPicture): Pausable<Tile> {
    const { request } = this;
    const { source, minus, at, channel, look } = layer;
    requireInside({ ...boundsOf(after.picture), ...at }, before.picture);
    const isRescaled = after.rescale && before.rescale;
    const operand = ({ scaling }: Source, stored: StoredPicture) =>
      isRescaled ? { picture: rescaled(stored).picture } : { picture: stored.picture, scaling };
    const shown = showDifference(operand(source, after), operand(minus, before), at, channel);
    const survey = surveyOf(after, JSON.stringify([minus, at, channel]), shown);
    const extent = yield* this.extent(survey);
    // Rounding to single precision is not worth the whole colour map where the input's unit is 1.
    const least = isFloat(source.scaling?.type ?? after.picture.type) ? 0 : 1;
    const spread = (look.range === 'robust' && robustRange(survey)) || extentRange(extent);
    const range = typeof look.range === 'object' ? look.range : aroundZero(spread, least);
    const rows = (this.draft ? nearestRows : peakRows)(shown, request);
    const toned = yield* tonePicture(rows, shown, request, { range, colourMap: look.colourMap });
    const blank = survey.complete && extent.min === 0 && extent.max === 0 && !extent.nonFinite;
    return { ...toned, range, blank, values: this.values(shown), final: this.final };
  }

  *marks(
    { kind, only }: LayerOf<'mask' | 'warm-mask' | 'labels' | 'outlines' | 'finding'>,
    { picture }: StoredPicture,
  ): Pausable<Tile> {
    const resample = kind === 'outlines' ? outlineRows : this.draft ? nearestRows : peakRows;
    const palette = MARK_PALETTES[kind === 'outlines' ? 'labels' : kind];
    const rows = resample(showMarks(picture, only), this.request);
    return { pixels: yield* toneMarks(rows, this.request, palette), final: this.final };
  }

  private values(shown: ShownRaster): Float64Array | undefined {
    const { values, rect, width, height } = this.request;
    const wanted = values && width * height <= MAX_VALUE_PIXELS && !isReduced(this.request);
    return wanted ? readValues(shown, rect) : undefined;
  }

  /** The first survey decides, and the others only widen an extent. */
  private *range(layer: PictureLayer, stored: StoredPicture, all: [Survey, ...Survey[]], input?: StoredPicture) {
    const [survey] = all;
    const { range, colourMap } = layer.look;
    if (typeof range === 'object') return range;
    const scaling = stored.rescale ? undefined : layer.source.scaling;
    let chosen: DisplayRange | undefined;
    if (range === 'robust') chosen = robustRange(survey);
    if (range === 'auto' && colourMap !== 'diverging') {
      chosen = byteRange(stored.picture.type);
      const inputRange = scaling && (byteRange(scaling.type) ?? (input && (yield* this.inputRange(input, layer))));
      if (scaling && inputRange) chosen ??= inheritedRange(inputRange, scaling, survey);
    }
    if (!chosen) {
      const extents: Extent[] = [];
      for (const each of all) extents.push(yield* this.extent(each));
      chosen = extentRange({
        min: Math.min(...extents.map(({ min }) => min)),
        max: Math.max(...extents.map(({ max }) => max)),
      });
    }
    return range === 'auto' && colourMap === 'diverging' ? aroundZero(chosen) : chosen;
  }

  private *inputRange(input: StoredPicture, { channel }: LayerOf<'picture'>): Pausable<DisplayRange> {
    return extentRange(yield* this.extent(surveyOf(input, channel, showChannel(input.picture, channel))));
  }

  private *extent(survey: Survey): Pausable<Extent> {
    const extent = yield* survey.extent(this.draft);
    this.final &&= survey.complete;
    return extent;
  }
}

const perform = (steps: Pausable<Tile>, { quality }: TileRequest, reading: Reading) =>
  quality === 'draft' ? finish(steps) : reading.inSlices(steps);

async function renderPicture(layer: PictureLayer, request: TileRequest, reading: Reading): Promise<Tile> {
  const { source, stack, like, look } = layer;
  const isAutomatic = look.range === 'auto' && look.colourMap !== 'labels';
  const input = like && isAutomatic ? await overviewOf(reading, like) : undefined;
  const slide = await slideAt(reading, source.ref);
  const stored = slide
    ? await gather(reading, slide, request, request.quality === 'fine')
    : await readPlane(reading, source);
  if (!slide) requireInside(request.rect, stored.picture);
  const shown = rescaled(stored);
  const hasOwnRange = typeof look.range === 'object' || (isAutomatic && byteRange(shown.picture.type));
  const whole = slide ? (stack ?? source.ref) : isAutomatic && stack;
  const overview = whole && !hasOwnRange ? rescaled(await overviewOf(reading, whole)) : undefined;

  const part = slide
    ? { ...request, rect: boundsOf(shown.picture), values: request.values && !isReduced(request) }
    : request;
  const steps = new TileRenderer(part).picture(layer, shown, { input, overview, isExcerpt: Boolean(slide) });
  const tile = await perform(steps, request, reading);
  return slide && request.quality === 'draft' && isReduced(request) ? { ...tile, final: false } : tile;
}

async function renderComposite(stains: PictureLayer[], request: TileRequest, reading: Reading): Promise<Tile> {
  const sum = new Uint8ClampedArray(3 * request.width * request.height);
  const tiles: Omit<Tile, 'pixels'>[] = [];
  for (const stain of stains) {
    const { pixels, ...facts } = await renderPicture(stain, { ...request, values: false }, reading);
    addColours(pixels, sum);
    arraysOf(pixels).forEach(giveBack);
    tiles.push(facts);
  }
  return {
    pixels: { format: 'rgb', rgb: new Uint8Array(sum.buffer) },
    ranges: tiles.flatMap(({ range }) => range ?? []),
    final: tiles.every(({ final }) => final),
  };
}

export async function renderTile(request: TileRequest, reading: Reading): Promise<Tile> {
  const { layer } = request;
  if (layer.kind === 'picture') return renderPicture(layer, request, reading);
  if (layer.kind === 'composite') return renderComposite(layer.stains, request, reading);
  // The other picture may have to be decoded, so the one that a later run can take away is fetched last.
  const minus = layer.kind === 'difference' ? await readPlane(reading, layer.minus) : undefined;
  const stored = await readPlane(reading, layer.source);
  requireInside(request.rect, stored.picture);
  const renderer = new TileRenderer(request);
  const steps =
    layer.kind === 'difference' ? renderer.difference(layer, stored, minus!) : renderer.marks(layer, stored);
  return perform(steps, request, reading);
}
