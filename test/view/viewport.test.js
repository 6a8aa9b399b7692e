import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewRequestSchemas } from '../../common/view/protocol.ts';
import {
  areaOf,
  aspectOf,
  contains,
  fit,
  lineIn,
  panBy,
  pixelAt,
  pixelsIn,
  place,
  rectOnScreen,
  spanned,
  steppedZoom,
  toScreen,
  toWorld,
  visibleTile,
  zoomAbout,
} from '../../common/view/viewport.ts';
import { SEED } from './host.js';

const between = (min, max) => fc.double({ min, max, noNaN: true });
const size = (max) => fc.record({ width: fc.integer({ min: 1, max }), height: fc.integer({ min: 1, max }) });
const zoom = fc.integer({ min: -800, max: 800 }).map((power) => 2 ** (power / 100));
const share = fc.record({ x: between(0, 0.999), y: between(0, 0.999) });
const whole = (of) => ({ x: 0, y: 0, ...of });
const within = (rect, { x, y }) => ({ x: rect.x + x * rect.width, y: rect.y + y * rect.height });

const situation = fc
  .record({ world: size(20_000), pane: size(3000), zoom, at: share, aspect: fc.constantFrom(1, 0.4, 3) })
  .map(({ world, pane, zoom, at, aspect }) => ({
    world,
    view: { pane: { x: 37, y: 24, ...pane }, zoom, aspect, centre: within(whole(world), at) },
  }));
const check = (...parts) => fc.assert(fc.property(...parts), { ...SEED, numRuns: 500 });

test('screen and world coordinates undo each other', () => {
  check(situation, share, ({ view }, at) => {
    const point = within(view.pane, at);
    const back = toScreen(view, toWorld(view, point));
    expect(Math.hypot(back.x - point.x, back.y - point.y)).toBeLessThan(1e-6);
  });
});

test('zooming keeps the point under the mouse, and a pan follows the mouse', () => {
  check(situation, share, zoom, ({ view }, at, to) => {
    const anchor = within(view.pane, at);
    const point = toWorld(view, anchor);
    const zoomed = toScreen({ ...view, ...zoomAbout(view, anchor, to) }, point);
    // Each view's corner is rounded to a whole screen pixel.
    expect(Math.abs(zoomed.x - anchor.x)).toBeLessThanOrEqual(0.501 * (1 + to / view.zoom));
    expect(Math.abs(toScreen({ ...view, ...panBy(view, 0, 17) }, point).y - anchor.y - 17)).toBeLessThanOrEqual(1.001);
  });
});

test('a fitted picture lies in its pane, and nearly fills it', () => {
  check(size(20_000), size(3000), (world, pane) => {
    const fitted = fit(world, pane).zoom;
    const filled = Math.max((world.width * fitted) / pane.width, (world.height * fitted) / pane.height);
    expect(filled).toBeLessThan(1 + 1e-9);
    if (fitted < 256) expect(filled).toBeGreaterThan(0.85);
  });
});

test('a tile is a valid request, holds every visible pixel, and is no larger than the pane', () => {
  const layer = { kind: 'mask', source: { ref: { kind: 'held', id: 0 } } };
  check(situation, fc.option(size(20_000)), share, ({ world, view }, own, at) => {
    const placement = place(own ?? world, whole(world));
    const tile = visibleTile(view, placement);
    const seen = pixelAt(placement, toWorld(view, within(view.pane, { x: 0.01 + 0.98 * at.x, y: 0.01 + 0.98 * at.y })));
    if (seen) expect(contains(tile.rect, seen)).toBe(true);
    if (!tile) return;
    viewRequestSchemas.tile.parse({ layer, ...tile, quality: 'draft' });
    expect(tile.rect.x + tile.rect.width).toBeLessThanOrEqual(placement.width);
    expect(tile.width).toBeLessThanOrEqual(view.pane.width + 2);
    expect(tile.height).toBeLessThanOrEqual(view.pane.height + 2);
  });
});

test("a result lies on its input's features", () => {
  const area = { x: 10, y: 20, width: 600, height: 400 };
  expect(place({ width: 598, height: 398 }, area)).toMatchObject({ origin: { x: 10, y: 20 }, scale: 1 });
  expect(place({ width: 200, height: 100 }, area)).toMatchObject({ origin: { x: 10, y: 70 }, scale: 3 });
  check(size(5000), (own) => {
    const placement = place(own, area);
    expect(pixelsIn(placement, areaOf(placement, whole(own)))).toEqual(whole(own));
  });
});

test('pixels are drawn in the shape of their spacing, and a result with square ones covers its input', () => {
  const aspect = aspectOf({ x: 0.5, y: 1.5 });
  const world = { width: 90, height: 20 };
  const view = { pane: whole({ width: 400, height: 120 }), aspect, ...fit(world, { width: 400, height: 120 }, aspect) };
  const resampled = { width: 90, height: 60 };
  const drawn = { x: 110, y: 0, width: 180, height: 120 };
  expect(rectOnScreen(view, whole(world))).toEqual(drawn);
  expect(rectOnScreen(view, areaOf(place(resampled, whole(world), 1 / aspect), whole(resampled)))).toEqual(drawn);
  expect([aspectOf({ x: 1, y: 1.002 }), aspectOf({ x: 1, y: 500 }), aspectOf()]).toEqual([1, 1, 1]);
});

test('zoom steps land on powers of two', () => {
  expect([0.3, 0.5, 1, 3].map((from) => steppedZoom(from, 1))).toEqual([0.5, 1, 2, 4]);
  expect([0.3, 0.5, 1, 3].map((from) => steppedZoom(from, -1))).toEqual([0.25, 0.25, 0.5, 2]);
});

test('regions and lines are cut to the picture', () => {
  const world = { width: 10, height: 8 };
  expect(spanned({ x: 50, y: 2.9 }, { x: 3.2, y: -4 }, world)).toEqual({ x: 3, y: 0, width: 7, height: 3 });
  const part = place({ width: 4, height: 4 }, { x: 2, y: 2, width: 4, height: 4 });
  expect(lineIn(part, { x: 9.5, y: 3.5 }, { x: 0.5, y: 3.5 })).toEqual({ from: { x: 3, y: 1 }, to: { x: 0, y: 1 } });
  expect(lineIn(part, { x: 0.5, y: 0.5 }, { x: 9.5, y: 1.5 })).toBeUndefined();
});
