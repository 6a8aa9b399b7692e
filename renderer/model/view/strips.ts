/** The XZ view under a pane and the YZ view beside it. They share its zoom and pan, and z is to the same scale. */
import type { Shape } from '../../../common/picture.js';
import { clamp, screenRect, type ScreenRect, type Size, type View } from '../../../common/view/viewport.js';
import type { Cut } from './planes.js';

export interface Strip {
  pane: ScreenRect;
  /** In screen pixels along z: where the volume begins, and how long it is. */
  start: number;
  length: number;
}

export type Strips = Record<Cut, Strip>;

/** In CSS pixels. */
const LEAST_THICKNESS = 28;
const PADDING = 12;

/** In pixels of the input. Without a spacing, voxels are cubes. */
export const thicknessOf = ({ depth = 1, spacing }: Shape): number => depth * (spacing?.z ? spacing.z / spacing.x : 1);

/** What the strips leave of a frame, such that the fitted volume shows whole in all three. */
export function paneWithin(frame: ScreenRect, world: Size, thickness: number, ratio: number): ScreenRect {
  const room = 2 * PADDING * ratio;
  const zoom = Math.min(
    (frame.width - room) / (world.width + thickness),
    (frame.height - room) / (world.height + thickness),
  );
  const taken = Math.round(Math.max(thickness * zoom + PADDING * ratio, LEAST_THICKNESS * ratio));
  return screenRect({ ...frame, width: Math.max(frame.width - taken, 1), height: Math.max(frame.height - taken, 1) });
}

/** A volume that is too thick for its strip shows the part around `share`, the slice's place from 0 to 1. */
export function stripsOf(frame: ScreenRect, { pane, zoom }: View, thickness: number, share: number): Strips {
  const length = Math.max(thickness * zoom, 1);
  function along(first: number, room: number) {
    const around = clamp(room / 2 - share * length, room - length, 0);
    return { start: first + (length <= room ? (room - length) / 2 : around), length };
  }
  const below = screenRect({ ...pane, y: pane.y + pane.height + 1, height: frame.height - pane.height - 1 });
  const beside = screenRect({ ...pane, x: pane.x + pane.width + 1, width: frame.width - pane.width - 1 });
  return {
    xz: { pane: below, ...along(below.y, below.height) },
    yz: { pane: beside, ...along(beside.x, beside.width) },
  };
}
