/** Cuts a plane or volume into tiles, each with the halo that makes its core come out as in one piece. */
import { stretches } from '../../../common/boxes.js';

export const SIDES = ['x', 'y', 'z'] as const;
export type Extent = Record<(typeof SIDES)[number], number>;

export interface Block {
  start: Extent;
  sizes: Extent;
}

/** `core` is kept of what `outer` gives. */
export interface Tile {
  core: Block;
  outer: Block;
}

/** Tiles start at multiples of this, so that a Bayer pattern or a kernel's vectors keep their phase. */
const PHASE = { x: 16, y: 16, z: 1 };
/** That of a tiled file, which cores of its multiples are written to most quickly. */
const FILE_TILE = 512;
const LEAST_SLICES = 16;

export const volumeOf = ({ x, y, z }: Extent): number => x * y * z;

export function tilesOf(whole: Extent, core: Extent, halo: Extent): Tile[] {
  const [xs, ys, zs] = SIDES.map((side) =>
    Array.from(stretches(0, whole[side], core[side]), ([start, size]) => {
      const first = Math.floor(Math.max(0, start - halo[side]) / PHASE[side]) * PHASE[side];
      return { core: [start, size], outer: [first, Math.min(whole[side], start + size + halo[side]) - first] } as const;
    }),
  );
  return zs!.flatMap((z) =>
    ys!.flatMap((y) =>
      xs!.map((x) => {
        const block = (kind: keyof Tile): Block => ({
          start: { x: x[kind][0], y: y[kind][0], z: z[kind][0] },
          sizes: { x: x[kind][1], y: y[kind][1], z: z[kind][1] },
        });
        return { core: block('core'), outer: block('outer') };
      }),
    ),
  );
}

/**
 * A core that has about `voxels` with its halo, and whose sides stay within `longest`. Files are read fastest in whole
 * slices, and then in whole rows. It is at least twice its halo, or the work would grow without bound.
 */
export function coreOf(whole: Extent, halo: Extent, voxels: number, longest: Extent): Extent {
  const margin = (side: keyof Extent) => 2 * halo[side] + PHASE[side] - 1;
  const fitted = (side: keyof Extent, room: number): number => {
    if (whole[side] <= Math.min(room, longest[side]) || halo[side] === Infinity) return whole[side];
    const size = Math.floor(Math.min(Math.max(room, 2 * margin(side)), longest[side]) - margin(side));
    return Math.max(1, size > FILE_TILE && side !== 'z' ? size - (size % FILE_TILE) : size);
  };
  const outer = (side: keyof Extent, core: number) => Math.min(whole[side], core + margin(side));
  const z = fitted('z', Math.max(voxels / (whole.x * whole.y), LEAST_SLICES + margin('z')));
  const area = voxels / outer('z', z);
  const x = fitted('x', Math.max(Math.sqrt(area), area / outer('y', FILE_TILE + margin('y'))));
  return { x, y: fitted('y', area / outer('x', x)), z };
}
