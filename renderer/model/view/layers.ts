/** What the host is asked to draw of each picture. */
import { TINT_NAMES } from '../../../common/view/colour-maps.js';
import type { Layer, Look, PictureLayer } from '../../../common/view/protocol.js';
import { isSlide } from '../../../common/view/slide.js';
import { alignment, isLabels, mapPictures, type Pictures } from './pictures.js';
import { CUTS, narrowed, planeOf, sectionAt, stackOf, stainOf, type Cut } from './planes.js';
import {
  DEFAULT_LOOKS,
  type ChosenLook,
  type PlacedPicture,
  type Side,
  type StainLook,
  type ViewerState,
} from './state.js';

type PlaneSlot = Side | 'overlay' | 'object' | 'finding';
export type Slot = PlaneSlot | `${PlaneSlot} ${Cut}`;
export type Layers = Partial<Record<Slot, { layer: Layer; picture: PlacedPicture }>>;

/** More than there are colours for would add up to white. */
export const lookOfStain = ({ stains }: ViewerState, channel: number): StainLook => ({
  tint: TINT_NAMES[channel % TINT_NAMES.length]!,
  range: 'auto',
  isHidden: channel >= TINT_NAMES.length - 1,
  ...stains[channel],
});

export const hasStains = (picture?: PlacedPicture): boolean => (picture?.whole?.info.stains?.length ?? 0) > 1;

const sourceOf = (picture: PlacedPicture) => ({ ...planeOf(picture), scaling: picture.info.scaling });

const lookFor = (picture: PlacedPicture, { range, colourMap, series }: ChosenLook): Look => ({
  range: typeof range === 'object' && series !== picture.series ? 'auto' : range,
  colourMap,
});

function plainLayer(side: Side, picture: PlacedPicture, { input }: Pictures, viewer: ViewerState): PictureLayer {
  const { type, channels } = picture.info;
  // One plane of a result would otherwise be stretched alone, beside an input that has the range of its whole stack.
  const isOfStack =
    input && picture.ref.kind !== 'file' && type === input.info.type && (stackOf(input) ?? isSlide(input.info));
  const scaling = picture.info.scaling ?? (isOfStack ? { scale: 1, offset: 0, type } : undefined);
  const { channel } = picture.at ?? {};
  const look = lookFor(picture, viewer.looks[side]);
  const isLikeInput = input?.info.type === (scaling?.type ?? type) && channels === 1;
  if (isLabels(picture.name) && picture.ref.kind !== 'file' && viewer.looks[side] === DEFAULT_LOOKS[side])
    look.colourMap = 'labels';
  if (look.colourMap === 'grey' && isLikeInput && input.info.minIsWhite) look.colourMap = 'inverted';
  if (channel !== undefined && hasStains(input)) {
    const { tint, range } = lookOfStain(viewer, channel);
    if (isLikeInput || hasStains(picture)) look.tint = tint;
    if (picture.whole === input?.whole) look.range = range;
  }
  const like = scaling && scaling.type !== 'u8' && input ? input : undefined;
  return {
    kind: 'picture',
    source: { ...planeOf(picture), scaling },
    stack: stackOf(picture),
    like: like?.whole ? narrowed(like.whole.ref, { channel: hasStains(like) ? (channel ?? 0) : undefined }) : like?.ref,
    channel: viewer.channel,
    look,
  };
}

function pictureLayer(side: Side, picture: PlacedPicture, pictures: Pictures, viewer: ViewerState): Layer {
  const layerOf = (channel: number) => plainLayer(side, stainOf(picture, channel), pictures, viewer);
  const current = layerOf(pictures.position.channel);
  const { stains = [] } = picture.info;
  if (stains.length < 2 || current.look.colourMap === 'labels') return current;
  const shown = [...stains.keys()].filter((channel) => !lookOfStain(viewer, channel).isHidden).map(layerOf);
  return { kind: 'composite', stains: shown.map((each) => ({ ...each, look: { ...each.look, colourMap: 'grey' } })) };
}

function differenceLayer(pictures: Pictures, before: PlacedPicture, after: PlacedPicture, viewer: ViewerState): Layer {
  const source = sourceOf(stainOf(after, pictures.position.channel));
  const minus = sourceOf(stainOf(before, after.at?.channel ?? pictures.position.channel));
  const at = alignment(pictures)!;
  const rest = {
    kind: 'difference',
    source,
    channel: viewer.channel,
    look: lookFor(after, viewer.looks.difference),
  } as const;
  if (!isSlide(before.info)) return { ...rest, minus, at };
  const rect = { ...at, width: after.info.width, height: after.info.height };
  return { ...rest, minus: { ...minus, ref: narrowed(minus.ref, { rect }) }, at: { x: 0, y: 0 } };
}

function planeLayers(isDifference: boolean, pictures: Pictures, viewer: ViewerState, lit?: number[]): Layers {
  const { before, after, overlay, labels, finding, position } = pictures;
  const layers: Layers = {};
  const add = (slot: PlaneSlot, picture: PlacedPicture, layer: Layer) => (layers[slot] = { layer, picture });
  const marks = (picture: PlacedPicture) => planeOf(stainOf(picture, position.channel));
  const mask = hasStains(before) ? 'warm-mask' : 'mask';
  // Among objects that all have a colour, those that light up would not stand out.
  const kind = lit && viewer.overlay.kind === 'labels' ? 'outlines' : viewer.overlay.kind;
  if (!isDifference) {
    if (before) add('before', before, pictureLayer('before', before, pictures, viewer));
    if (after) add('after', after, pictureLayer('after', after, pictures, viewer));
    if (overlay) add('overlay', overlay, { kind: kind === 'mask' ? mask : kind, source: marks(overlay) });
  } else if (before && after && alignment(pictures)) {
    add('difference', after, differenceLayer(pictures, before, after, viewer));
  }
  if (labels && lit) add('object', labels, { kind: mask, source: marks(labels), only: lit });
  if (finding) add('finding', finding, { kind: 'finding', source: marks(finding) });
  return layers;
}

/** `lit` are the labels of the objects that light up. */
export function layersOf(isDifference: boolean, pictures: Pictures, viewer: ViewerState, lit?: number[]): Layers {
  const layers = planeLayers(isDifference, pictures, viewer, lit);
  for (const cut of pictures.hasSections ? CUTS : []) {
    const sections = mapPictures(pictures, (plane) => sectionAt(plane, cut, pictures.position));
    for (const [slot, entry] of Object.entries(planeLayers(isDifference, sections, viewer, lit)))
      layers[`${slot as PlaneSlot} ${cut}`] = entry;
  }
  return layers;
}
