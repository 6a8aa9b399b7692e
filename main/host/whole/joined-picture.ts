/** One picture of those of all units. It goes straight to its files, or is held where it has none. */
import { cut, ORIGIN, paste, showExtent, sizesOf, type PerAxis } from '../../../common/boxes.js';
import { fail } from '../../../common/findings/failure.js';
import { shapeOf, type Picture, type Shape } from '../../../common/picture.js';
import type { StoredPicture } from '../../../common/run/host-protocol.js';
import { blankPicture, MAX_SAMPLE_BYTES } from '../../images/format.js';
import { createWriter, type Writer } from '../../images/index.js';
import { SIDES, type Extent } from './tiles.js';
import { bytesOf, extentOf } from './tiling.js';
import { keptLoops, type Division, type LoopAxis, type Unit } from './units.js';

const countAlong = (division: Division, axis: LoopAxis) =>
  keptLoops(division).find((each) => each.axis === axis)?.count;

/** `own` is what a part of the size `part` gave. A side that is as long as the part's is as long as the input's. */
export function joinedShape(division: Division, own: Shape, part: Extent): Shape {
  const { shape, loops } = division;
  const [times, stains, slices] = (['time', 'channel', 'slice'] as const).map((axis) => countAlong(division, axis));
  const whole = extentOf({ ...shape, ...(loops.some(({ axis }) => axis === 'slice') && { depth: 1 }) });
  const [width, height, depth] = SIDES.map(
    (side) => (extentOf(own)[side] === part[side] ? whole : extentOf(own))[side],
  );
  const namesOf = (stain: string) =>
    Array.from({ length: own.channels }, (_, i) => (own.channels > 1 ? `${stain} ${i}`.trim() : stain));
  return shapeOf({
    ...shapeOf(own),
    width: width!,
    height: height!,
    depth: slices ?? (depth! > 1 ? depth : undefined),
    times,
    interval: times && shape.interval,
    affine: own.affine && shape.affine,
    channels: own.channels * (stains ?? 1),
    stains: stains ? shape.stains!.flatMap(namesOf) : undefined,
  });
}

export function checkHeld(name: string, shape: Shape): void {
  if (bytesOf(shape) <= MAX_SAMPLE_BYTES) return;
  fail('result-too-large', {
    message: `${name} would be ${showExtent(shape)} of ${shape.type}, and at most ${MAX_SAMPLE_BYTES / 2 ** 30} GiB can be held.`,
  });
}

const describe = (shape: Shape): string => `${showExtent(shape)} with ${shape.channels} × ${shape.type}`;

/** Without the halo. */
function coreOf(picture: Picture, { tile }: Unit): Picture {
  if (!tile) return picture;
  const { core, outer } = tile;
  const sides = SIDES.filter((side) => core.sizes[side] !== outer.sizes[side]);
  const [start, sizes] = [{ ...ORIGIN }, sizesOf(picture)];
  for (const side of sides) [start[side], sizes[side]] = [core.start[side] - outer.start[side], core.sizes[side]];
  return cut(picture, { start, sizes });
}

export class JoinedPicture {
  /** By path. */
  readonly writers = new Map<string, Writer>();
  held: StoredPicture | undefined;
  private shape: Shape | undefined;

  constructor(
    private readonly name: string,
    private readonly division: Division,
    private readonly paths: string[],
  ) {}

  /** `part` is the size of what the unit was given. The picture is free again once this has ended. */
  async add(unit: Unit, stored: StoredPicture, part: Extent): Promise<void> {
    const shape = joinedShape(this.division, stored.picture, part);
    if (!this.shape) await this.begin(shape, stored);
    if (describe(shape) !== describe(this.shape!)) {
      fail('results-differ', {
        message: `${this.name} would be ${describe(shape)} here, and was ${describe(this.shape!)} before.`,
      });
    }
    const piece = this.asStains(coreOf(stored.picture, unit));
    const at = this.placeOf(unit, piece);
    if (this.held) paste(this.held.picture, piece, at);
    await Promise.all([...this.writers.values()].map((writer) => writer.write(piece, at)));
  }

  private async begin(shape: Shape, { picture, ...about }: StoredPicture): Promise<void> {
    this.shape = shape;
    const { scaling, rescale } = about;
    for (const path of this.paths) this.writers.set(path, await createWriter(path, shape, { scaling, rescale }));
    if (this.paths.length) return;
    checkHeld(this.name, shape);
    this.held = { ...about, picture: blankPicture(shape) };
  }

  private asStains(picture: Picture): Picture {
    const stains = this.shape!.stains?.slice(0, picture.channels);
    if (!stains || picture.channels === 1) return { ...picture, stains };
    const planar = blankPicture({ ...shapeOf(picture), stains });
    paste(planar, picture, ORIGIN);
    return planar;
  }

  private placeOf({ at, tile }: Unit, { channels }: Shape): PerAxis {
    const [t, c, z] = (['time', 'channel', 'slice'] as const).map((axis) =>
      countAlong(this.division, axis) ? at[axis]! : 0,
    );
    const { x, y, z: front } = tile?.core.start ?? ORIGIN;
    return { x, y, z: z! + front, c: c! * channels, t: t! };
  }
}
