/** The part of a slide that the kernel runs on while it is looked at. */
import type { Rect } from '../../common/picture.js';
import { clamp, type Size } from '../../common/view/viewport.js';

const MOST_SIDE = 2048;
/** A short pan then needs no run, and a kernel with a small halo has its edge effects out of sight. */
const GRID = 128;

function spanAround(start: number, length: number, size: number): [start: number, length: number] {
  const first = Math.max(Math.floor(start / GRID) - 1, 0) * GRID;
  const end = Math.min((Math.ceil((start + length) / GRID) + 1) * GRID, size);
  if (end - first <= MOST_SIDE) return [first, end - first];
  const centred = Math.round((start + (length - MOST_SIDE) / 2) / GRID) * GRID;
  return [clamp(centred, 0, size - MOST_SIDE), MOST_SIDE];
}

/** In pixels of the finest level, whose results alone are those of a whole run. Of a wide view it is the middle. */
export function patchFor(slide: Size, seen: Rect = { x: 0, y: 0, width: slide.width, height: slide.height }): Rect {
  const [x, width] = spanAround(seen.x, seen.width, slide.width);
  const [y, height] = spanAround(seen.y, seen.height, slide.height);
  return { x, y, width, height };
}
