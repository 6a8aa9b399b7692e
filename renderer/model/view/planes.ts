/** Narrows a picture with axes to the plane that is on show. */
import type { Part } from '../../../common/picture.js';
import type { PictureRef } from '../../../common/references.js';
import type { Plane } from '../../../common/view/protocol.js';
import { pixelAt, worldPoint } from '../../../common/view/viewport.js';
import { countsOf, type Place } from '../position.js';
import type { PlacedPicture } from './state.js';

export const CUTS = ['xz', 'yz'] as const;
export type Cut = (typeof CUTS)[number];

export interface Sight {
  position: Place;
  /** The input's. A result with more or fewer slices is stretched over it. */
  depth: number;
  isComposite: boolean;
  isProjected: boolean;
}

export const narrowed = (ref: PictureRef, part: Part): PictureRef => ({ ...ref, part: { ...ref.part, ...part } });

export const planeOf = ({ ref, section }: PlacedPicture): Plane => ({ ref, section });

/** Of a plane that has several. */
export function stainOf(picture: PlacedPicture, wanted: number): PlacedPicture {
  const { ref, info, at } = picture;
  if (!info.stains || info.channels < 2) return picture;
  const channel = Math.min(wanted, info.channels - 1);
  const stains = info.stains.slice(channel, channel + 1);
  return {
    ...picture,
    ref: narrowed(ref, { channel }),
    info: { ...info, channels: 1, stains },
    at: { ...at, channel },
  };
}

export function planeAt(whole: PlacedPicture, { position, depth, isComposite, isProjected }: Sight): PlacedPicture {
  const counts = countsOf(whole.info);
  if (counts.slice * counts.time * counts.channel === 1) return whole;
  const isMax = isProjected && counts.slice > 1;
  const part = {
    ...(counts.time > 1 && { time: Math.min(position.time, counts.time - 1) }),
    ...(counts.slice > 1 && !isMax && { slice: Math.floor(((position.slice + 0.5) * counts.slice) / depth) }),
  };
  const plane: PlacedPicture = {
    ...whole,
    whole,
    ref: narrowed(whole.ref, part),
    section: isMax ? 'max' : undefined,
    info: { ...whole.info, depth: undefined, times: undefined },
    at: { ...whole.at, ...part },
  };
  return isComposite ? plane : stainOf(plane, position.channel);
}

/** All the slices and points in time of a plane's stain, if there are several. */
export const stackOf = ({ whole, ref }: PlacedPicture): PictureRef | undefined =>
  whole && (whole.info.depth ?? whole.info.times) ? narrowed(whole.ref, { channel: ref.part?.channel }) : undefined;

/** The upright section of a plane's volume through a pixel of the input. Along z, its pixels are slices. */
export function sectionAt(plane: PlacedPicture, cut: Cut, { x, y }: Place): PlacedPicture | undefined {
  const { whole, placement } = plane;
  const { origin } = placement;
  const depth = whole?.info.depth ?? 1;
  const isRow = cut === 'xz';
  const pixel = pixelAt(placement, isRow ? worldPoint(origin.x, y + 0.5) : worldPoint(x + 0.5, origin.y));
  if (depth < 2 || !pixel) return undefined;
  const size = isRow ? { height: depth } : { width: depth };
  return {
    ...plane,
    ref: narrowed(plane.ref, { slice: undefined }),
    section: { cut, at: isRow ? pixel.y : pixel.x },
    info: { ...plane.info, ...size },
    placement: { ...placement, ...size, origin: isRow ? worldPoint(origin.x, 0) : worldPoint(0, origin.y) },
  };
}
