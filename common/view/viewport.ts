/**
 * Three spaces: the *world* is measured in pixels of the input, a *picture* in its own pixels, and the *screen* in
 * device pixels of the canvas. A pixel covers the unit square from its coordinates.
 */
import type { Rect, Spacing } from '../picture.js';
import { MAX_TILE_SIDE } from './protocol.js';

declare const space: unique symbol;
type In<Space, Shape> = Shape & { readonly [space]: Space };

export interface Point {
  x: number;
  y: number;
}
export type Size = Pick<Rect, 'width' | 'height'>;

export type WorldPoint = In<'world', Point>;
export type WorldRect = In<'world', Rect>;
export type ScreenPoint = In<'screen', Point>;
export type ScreenRect = In<'screen', Rect>;
export type Pixel = In<'picture', Point>;
export type PixelRect = In<'picture', Rect>;

export const worldPoint = (x: number, y: number) => ({ x, y }) as WorldPoint;
export const screenPoint = (x: number, y: number) => ({ x, y }) as ScreenPoint;
const worldRect = (rect: Rect) => rect as WorldRect;
export const screenRect = (rect: Rect) => rect as ScreenRect;

export interface Viewport {
  /** What lies in the middle of each pane. */
  centre: WorldPoint;
  /** Screen pixels for each world pixel. */
  zoom: number;
}

/** A viewport seen through one pane. */
export interface View extends Viewport {
  pane: ScreenRect;
  /** A world pixel's height over its width, where that is not 1. The zoom is that of its width. */
  aspect?: number;
}

/** Where a picture lies in the world: its corner, its own size, and the world pixels that each of its pixels spans. */
export interface Placement extends Size {
  origin: WorldPoint;
  scale: number;
  /** Downwards they span so many times the scale, where they have another shape than the world's. */
  stretch?: number;
}

export const MAX_ZOOM = 256;

/** Pixels that are longer than this are steps of a scan, and would leave a sliver to look at. */
const MOST_ASPECT = 32;

/** A spacing that is nearly square counts as that, so that all rows stay equally high. */
export function aspectOf(spacing?: Pick<Spacing, 'x' | 'y'>): number {
  const aspect = spacing ? spacing.y / spacing.x : 1;
  const length = Math.max(aspect, 1 / aspect);
  return length > 1.01 && length <= MOST_ASPECT ? aspect : 1;
}

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

export const contains = (rect: Rect, { x, y }: Point): boolean =>
  x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;

export const encloses = (outer: Rect, inner: Rect): boolean =>
  contains(outer, inner) && contains(outer, { x: inner.x + inner.width - 1, y: inner.y + inner.height - 1 });

const ratioOf = (room: Size, size: Size) => Math.min(room.width / size.width, room.height / size.height);

/** A result of about its input's size lies on it pixel for pixel. Any other is scaled to fit, so that features meet. */
export function place({ width, height }: Size, area: Rect, stretch = 1): Placement {
  const scale = ratioOf(area, { width, height: height * stretch });
  if (scale > 0.8 && scale < 1.25 && stretch === 1)
    return { width, height, origin: worldPoint(area.x, area.y), scale: 1 };
  const origin = worldPoint(
    area.x + (area.width - width * scale) / 2,
    area.y + (area.height - height * scale * stretch) / 2,
  );
  return { width, height, origin, scale, ...(stretch !== 1 && { stretch }) };
}

/** A whole zoom is worth a slightly smaller picture, since all its pixels come out equal. */
export function fit(world: Size, room: Size, aspect = 1): Viewport {
  const zoom = Math.min(ratioOf(room, { ...world, height: world.height * aspect }), MAX_ZOOM);
  const whole = Math.floor(zoom);
  return { centre: worldPoint(world.width / 2, world.height / 2), zoom: whole > 0.85 * zoom ? whole : zoom };
}

const zoomDown = ({ zoom, aspect = 1 }: Pick<View, 'zoom' | 'aspect'>) => zoom * aspect;

/** The world's corner is on a whole screen pixel, so that a pan moves the picture without resampling it. */
function cornerOf({ pane, centre, zoom, aspect = 1 }: View): Point {
  return {
    x: Math.round(pane.x + pane.width / 2 - centre.x * zoom),
    y: Math.round(pane.y + pane.height / 2 - centre.y * zoom * aspect),
  };
}

export function toScreen(view: View, { x, y }: WorldPoint): ScreenPoint {
  const corner = cornerOf(view);
  return screenPoint(corner.x + x * view.zoom, corner.y + y * zoomDown(view));
}

export function toWorld(view: View, { x, y }: ScreenPoint): WorldPoint {
  const corner = cornerOf(view);
  return worldPoint((x - corner.x) / view.zoom, (y - corner.y) / zoomDown(view));
}

/** Keeps what is under `anchor` in its place. */
export function zoomAbout({ pane, centre, zoom: from, aspect = 1 }: View, anchor: ScreenPoint, zoom: number): Viewport {
  const shift = 1 / from - 1 / zoom;
  const x = centre.x + (anchor.x - pane.x - pane.width / 2) * shift;
  const y = centre.y + ((anchor.y - pane.y - pane.height / 2) * shift) / aspect;
  return { centre: worldPoint(x, y), zoom };
}

export const panBy = ({ centre, zoom, aspect = 1 }: View, right: number, down: number): Viewport => ({
  centre: worldPoint(centre.x - right / zoom, centre.y - down / (zoom * aspect)),
  zoom,
});

/** The picture cannot be pushed out of sight. */
export const confine = ({ centre, zoom }: Viewport, world: Size): Viewport => ({
  centre: worldPoint(clamp(centre.x, 0, world.width), clamp(centre.y, 0, world.height)),
  zoom,
});

/** The next power of two up or down. */
export function steppedZoom(zoom: number, direction: 1 | -1): number {
  return 2 ** (direction * (Math.floor(direction * Math.log2(zoom) + 1e-6) + 1));
}

const inPicture = ({ origin, scale, stretch = 1 }: Placement, { x, y }: Point): Point => ({
  x: (x - origin.x) / scale,
  y: (y - origin.y) / (scale * stretch),
});

export function pixelAt(placement: Placement, point: WorldPoint): Pixel | undefined {
  const { x, y } = inPicture(placement, point);
  return contains({ ...placement, x: 0, y: 0 }, { x, y })
    ? ({ x: Math.floor(x), y: Math.floor(y) } as Pixel)
    : undefined;
}

/** The picture's pixels that a part of the world touches. */
export function pixelsIn(placement: Placement, area: WorldRect): PixelRect | undefined {
  const from = inPicture(placement, area);
  const to = inPicture(placement, { x: area.x + area.width, y: area.y + area.height });
  // A scale such as 1/3 must not add a row by its rounding error.
  const [x, y] = [Math.max(Math.floor(from.x + 1e-6), 0), Math.max(Math.floor(from.y + 1e-6), 0)];
  const width = Math.min(Math.ceil(to.x - 1e-6), placement.width) - x;
  const height = Math.min(Math.ceil(to.y - 1e-6), placement.height) - y;
  return width > 0 && height > 0 ? ({ x, y, width, height } as PixelRect) : undefined;
}

export const areaOf = ({ origin, scale, stretch = 1 }: Placement, { x, y, width, height }: Rect): WorldRect =>
  worldRect({
    x: origin.x + x * scale,
    y: origin.y + y * scale * stretch,
    width: width * scale,
    height: height * scale * stretch,
  });

/** On whole screen pixels, and never thinner than one. */
export function rectOnScreen(view: View, area: WorldRect): ScreenRect {
  const from = toScreen(view, worldPoint(area.x, area.y));
  const to = toScreen(view, worldPoint(area.x + area.width, area.y + area.height));
  const [x, y] = [Math.round(from.x), Math.round(from.y)];
  return screenRect({ x, y, width: Math.max(Math.round(to.x) - x, 1), height: Math.max(Math.round(to.y) - y, 1) });
}

export interface TileShape extends Size {
  rect: PixelRect;
}

/** What to fetch of a picture: its visible pixels, at the screen's resolution or at its own if that is less. */
export function visibleTile(view: View, placement: Placement): TileShape | undefined {
  const { pane, zoom } = view;
  const corner = toWorld(view, screenPoint(pane.x, pane.y));
  const rect = pixelsIn(
    placement,
    worldRect({ ...corner, width: pane.width / zoom, height: pane.height / zoomDown(view) }),
  );
  if (!rect) return undefined;
  const target = rectOnScreen(view, areaOf(placement, rect));
  return {
    rect,
    width: Math.min(target.width, rect.width, MAX_TILE_SIDE),
    height: Math.min(target.height, rect.height, MAX_TILE_SIDE),
  };
}

/** The middle of the world's pixel that is nearest to a point. */
export const nearestCentre = ({ x, y }: WorldPoint, world: Size): WorldPoint =>
  worldPoint(clamp(Math.floor(x), 0, world.width - 1) + 0.5, clamp(Math.floor(y), 0, world.height - 1) + 0.5);

/** The whole pixels from one corner of a drag to the other, both included. */
export function spanned(from: WorldPoint, to: WorldPoint, world: Size): WorldRect {
  const [a, b] = [nearestCentre(from, world), nearestCentre(to, world)];
  const [x, y] = [Math.floor(Math.min(a.x, b.x)), Math.floor(Math.min(a.y, b.y))];
  return worldRect({ x, y, width: Math.abs(a.x - b.x) + 1, height: Math.abs(a.y - b.y) + 1 });
}

/** The ends of the part of a line that lies on a picture. */
export function lineIn(placement: Placement, from: WorldPoint, to: WorldPoint): { from: Pixel; to: Pixel } | undefined {
  const [a, b] = [inPicture(placement, from), inPicture(placement, to)];
  let [enter, leave] = [0, 1];
  for (const [axis, size] of [
    ['x', placement.width],
    ['y', placement.height],
  ] as const) {
    const run = b[axis] - a[axis];
    if (run === 0 && (a[axis] < 0 || a[axis] >= size)) return undefined;
    if (run === 0) continue;
    const crossings = [-a[axis] / run, (size - a[axis]) / run];
    [enter, leave] = [Math.max(enter, Math.min(...crossings)), Math.min(leave, Math.max(...crossings))];
  }
  const at = (t: number) =>
    ({
      x: clamp(Math.floor(a.x + (b.x - a.x) * t), 0, placement.width - 1),
      y: clamp(Math.floor(a.y + (b.y - a.y) * t), 0, placement.height - 1),
    }) as Pixel;
  return enter <= leave ? { from: at(enter), to: at(leave) } : undefined;
}

/** A part of a picture, and the size that it is shrunk to. */
export interface Reduction extends Size {
  rect: Rect;
}

export const isReduced = ({ rect, width, height }: Reduction): boolean => width < rect.width || height < rect.height;

/** `count` positions spread over `length` pixels from `start`; `phase`, from 0 to 1, places each in its share. */
export function spread(start: number, length: number, count: number, phase = 0.5): Int32Array {
  const positions = new Int32Array(count);
  for (let i = 0; i < count; i++) positions[i] = start + Math.floor(((i + phase) * length) / count);
  return positions;
}
