/** Files whose planes are pages: how those are arranged on the axes, and which of them hold a box. */
import { copySamples, ORIGIN, sizesOf, stretches, stridedFrom, type Box, type PerAxis } from '../../common/boxes.js';
import { sampleCountOf, shapeOf, type Picture, type Shape } from '../../common/picture.js';
import { axisOf, lettersOf, nameAxes, refuseAxes, shapeFrom, type Description, type Dimension } from './axes.js';
import type { Contents, PageAxis, PagedStorage, Place } from './contents.js';
import { blankPicture } from './format.js';
import { refuse } from './refusal.js';

const PAGE_AXES: PageAxis[] = ['t', 'z', 'c'];

export interface Stack extends Omit<Description, 'type'> {
  format: Contents['format'];
  /** One page, with all its samples as channels. */
  page: Shape;
  /** The axes along which pages follow each other, the outermost first. */
  across: Dimension[];
  /** The axis of a page's samples. By default they are colour. */
  sampleLetter?: string;
}

/** A user may put a page's samples before y and x, as they are in a planar file, or leave them unnamed. */
function withSamplesLast(given: string, across: Dimension[], sample: Dimension[]): string {
  const leading = /^(.*)yx$/.exec(given)?.[1];
  if (leading === undefined || !sample[0]) return given;
  if (leading.length === across.length + 1) return `${leading.slice(0, -1)}yx${leading.at(-1)}`;
  return given.includes(sample[0].letter) ? given : given + sample[0].letter;
}

export function arrangePages(stack: Stack, given?: string): Contents & { storage: PagedStorage } {
  const { format, page, sampleLetter = 's' } = stack;
  const across = stack.across.filter(({ size }) => size > 1);
  const sample = page.channels > 1 ? [{ letter: sampleLetter, size: page.channels }] : [];
  const stored = [...across, { letter: 'y', size: page.height }, { letter: 'x', size: page.width }, ...sample];
  const { dimensions, otherAxes } = nameAxes(stored, given && withSamplesLast(given.toLowerCase(), across, sample));
  const axes = lettersOf(dimensions);
  if (axes.indexOf('yx') !== across.length) refuseAxes(given!, stored, 'yx must name the rows and columns of a page');

  const sampleAxis = sample.length ? (axisOf(axes.at(-1)!) as PageAxis) : 'c';
  const steps = { t: 0, z: 0, c: 0 };
  let step = 1;
  for (const { letter, size } of dimensions.slice(0, across.length).reverse()) {
    steps[axisOf(letter) as PageAxis] = step;
    step *= size;
  }
  const shape = shapeFrom(dimensions, { ...stack, type: page.type });
  const storage = { kind: 'pages', format, steps, samples: page.channels, sampleAxis } as const;
  return { format, shape, axes, otherAxes, storage };
}

/** Some samples of one page, and where they go in the box that is read. */
export interface PageRead {
  place: Place;
  /** On the page's own x, y and c. */
  box: Box;
  to: PerAxis;
}

export function pageReads(storage: PagedStorage, level: number, { start, sizes }: Box): PageRead[] {
  const { steps, samples, sampleAxis, levels } = storage;
  const firstsAlong = (axis: PageAxis) =>
    Array.from(stretches(start[axis], sizes[axis], axis === sampleAxis ? samples : 1), ([first]) => first);
  const [times, slices, channels] = [firstsAlong('t'), firstsAlong('z'), firstsAlong('c')];

  const readOf = (at: Record<PageAxis, number>): PageRead => {
    const onPages = { ...at, [sampleAxis]: Math.floor(at[sampleAxis] / samples) };
    const page = PAGE_AXES.reduce((sum, axis) => sum + onPages[axis] * steps[axis], 0);
    const place =
      (levels ? levels[level]!.places[page] : { page }) ??
      refuse('picture-damaged', `it has no plane for channel ${at.c} of slice ${at.z} at time point ${at.t}`);
    const first = at[sampleAxis] % samples;
    const count = Math.min(samples - first, start[sampleAxis] + sizes[sampleAxis] - at[sampleAxis]);
    return {
      place: { ...place, sub: levels?.[level]!.sub },
      box: { start: { ...ORIGIN, x: start.x, y: start.y, c: first }, sizes: { ...sizes, z: 1, t: 1, c: count } },
      to: { ...ORIGIN, t: at.t - start.t, z: at.z - start.z, c: at.c - start.c },
    };
  };
  return times.flatMap((t) => slices.flatMap((z) => channels.map((c) => readOf({ t, z, c }))));
}

/** `shape` is that of the box. It takes over the pieces that `readOne` gives. */
export async function assemble(
  { sampleAxis }: PagedStorage,
  shape: Shape,
  reads: PageRead[],
  readOne: (read: PageRead) => Promise<Picture>,
): Promise<Picture> {
  let picture: Picture | undefined;
  for (const read of reads) {
    const piece = await readOne(read);
    const isInOrder = piece.channels === 1 || (sampleAxis === 'c' && !shape.stains);
    if (isInOrder && piece.data.length === sampleCountOf(shape)) return { ...shapeOf(shape), data: piece.data };
    picture ??= blankPicture(shape);
    const from = stridedFrom(piece);
    from.steps[sampleAxis] = from.steps.c;
    copySamples(from, stridedFrom(picture, read.to), { ...sizesOf(piece), c: 1, [sampleAxis]: piece.channels });
  }
  return picture!;
}
