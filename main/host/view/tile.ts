/** The visible part of a layer at screen resolution. */
import { isFloat } from '../../../common/picture.js';
import {
  MAX_VALUE_PIXELS,
  type DisplayRange,
  type Layer,
  type Source,
  type Tile,
  type TileRequest,
} from '../../../common/view/protocol.js';
import { isReduced } from '../../../common/view/viewport.js';
import type { StoredPicture } from '../store.js';
import { toneBytes } from './bytes.js';
import { showChannel, showDifference, showMarks, type ShownRaster } from './channels.js';
import { aroundZero, byteRange, extentRange, inheritedRange, opaqueAlpha, robustRange } from './range.js';
import { boundsOf, requireInside } from './raster.js';
import { meanRows, nearestRows, peakRows } from './resample.js';
import { rescaled } from './rescaled.js';
import { Survey, type Extent } from './survey.js';
import { toneMarks, tonePicture } from './tones.js';
import { readValues } from './values.js';
import { finish, type Pausable, type Reading } from './reading.js';

type LayerOf<Kind> = Layer & { kind: Kind };

const surveys = new WeakMap<StoredPicture, Map<unknown, Survey>>();

function surveyOf(stored: StoredPicture, key: string | number, shown: ShownRaster): Survey {
  const known = surveys.get(stored) ?? new Map<unknown, Survey>();
  surveys.set(stored, known);
  if (!known.has(key)) known.set(key, new Survey(shown));
  return known.get(key)!;
}

/** Draws one tile, and notes whether it had to make do with an estimate. */
class TileRenderer {
  private readonly draft: boolean;
  private final: boolean;

  constructor(private readonly request: TileRequest) {
    this.draft = request.quality === 'draft';
    this.final = !this.draft || !isReduced(request);
  }

  *picture(layer: LayerOf<'picture'>, stored: StoredPicture, input?: StoredPicture): Pausable<Tile> {
    const { request } = this;
    const { picture } = stored;
    const { colourMap } = layer.look;
    const channel = layer.channel === 'all' && colourMap !== 'grey' ? 'luma' : layer.channel;
    const shown = showChannel(picture, channel);
    const survey = surveyOf(stored, channel, shown);
    const range = yield* this.range(layer, stored, survey, input);
    const alphaMax = shown.alpha ? survey.estimate.alphaMax || (yield* this.extent(survey)).alphaMax : undefined;
    const tones = { range, colourMap, opaque: alphaMax && opaqueAlpha(picture.type, alphaMax) };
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

  *marks({ kind, only }: LayerOf<'mask' | 'labels' | 'finding'>, { picture }: StoredPicture): Pausable<Tile> {
    const rows = (this.draft ? nearestRows : peakRows)(showMarks(picture, only), this.request);
    return { pixels: yield* toneMarks(rows, this.request, kind), final: this.final };
  }

  private values(shown: ShownRaster): Float64Array | undefined {
    const { values, rect, width, height } = this.request;
    const wanted = values && width * height <= MAX_VALUE_PIXELS && !isReduced(this.request);
    return wanted ? readValues(shown, rect) : undefined;
  }

  private *range(layer: LayerOf<'picture'>, stored: StoredPicture, survey: Survey, input?: StoredPicture) {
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
    chosen ??= extentRange(yield* this.extent(survey));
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

export async function renderTile(request: TileRequest, reading: Reading): Promise<Tile> {
  const { layer } = request;
  // The other picture may have to be decoded, so the one that a later run can take away is fetched last.
  const like = layer.kind === 'picture' && layer.like ? await reading.picture(layer.like) : undefined;
  const minus = layer.kind === 'difference' ? await reading.picture(layer.minus.ref) : undefined;
  const stored = await reading.picture(layer.source.ref);
  requireInside(request.rect, stored.picture);

  const renderer = new TileRenderer(request);
  const steps =
    layer.kind === 'picture'
      ? renderer.picture(layer, rescaled(stored), like)
      : layer.kind === 'difference'
        ? renderer.difference(layer, stored, minus!)
        : renderer.marks(layer, stored);
  return request.quality === 'draft' ? finish(steps) : reading.inSlices(steps);
}
