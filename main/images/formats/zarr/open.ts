/** OME-Zarr up to version 0.5: an image, a plate, or the series that bioformats2raw writes. Also a bare Zarr array. */
import { posix } from 'node:path';
import * as z from 'zod/mini';
import { spacingFrom, toSeconds, type Length } from '../../../../common/units.js';
import { arrayDimensions, coarserShape, lettersOf, nameAxes, shapeFrom } from '../../axes.js';
import type { Contents, OpenOptions } from '../../contents.js';
import { checkShape } from '../../format.js';
import { checkSeries, damaged, unsupported } from '../../refusal.js';
import { readsAs } from '../../samples.js';
import { COLOUR_NAMES } from './folder.js';
import { openArray, openNode, storedTypeOf, withZarr, type ZarrArray, type ZarrNode } from './store.js';

const text = z.optional(z.string());
const transformations = z.optional(z.array(z.object({ scale: z.optional(z.array(z.number())) })));
const paths = z.array(z.object({ path: z.string() }));

const multiscaleSchema = z.object({
  name: z.nullish(z.string()),
  axes: z.optional(
    z.array(z.union([z.string(), z.object({ name: z.string(), type: text, unit: z.nullish(z.string()) })])),
  ),
  datasets: z.array(z.object({ path: z.string(), coordinateTransformations: transformations })).check(z.minLength(1)),
  coordinateTransformations: transformations,
});

const attributesSchema = z.partial(
  z.object({
    multiscales: z.array(multiscaleSchema),
    omero: z.catch(z.object({ channels: z.array(z.object({ label: text })) }), { channels: [] }),
    plate: z.object({ wells: paths }),
    well: z.object({ images: paths }),
    'bioformats2raw.layout': z.unknown(),
  }),
);

interface Image {
  path: string;
  /** Of a bare array, nothing. */
  multiscale?: z.infer<typeof multiscaleSchema>;
  names?: (string | undefined)[];
}

function attributesOf({ attrs }: ZarrNode) {
  const { data, error } = attributesSchema.safeParse(attrs.ome ?? attrs);
  return data ?? damaged(`its attribute ${error.issues[0]!.path.join('.')} is not as OME-Zarr has it`);
}

/** A plate holds wells, which hold images. */
const MAX_NESTING = 2;

async function imagesIn(folder: string, path: string, nesting = 0): Promise<Image[]> {
  const node = await openNode(folder, path);
  if (!node || nesting > MAX_NESTING) return [];
  if (node.kind === 'array') return [{ path }];
  const { multiscales, omero, plate, well, 'bioformats2raw.layout': layout } = attributesOf(node);
  const names = omero?.channels.map(({ label }) => label);
  if (multiscales) return multiscales.map((multiscale) => ({ path, multiscale, names }));
  const within = (name: string) => imagesIn(folder, posix.join(path, name), nesting + 1);
  const images: Image[] = [];
  for (const child of plate?.wells ?? well?.images ?? []) images.push(...(await within(child.path)));
  for (let index = 0; layout && !plate; index++) {
    const found = await within(String(index));
    if (!found.length) break;
    images.push(...found);
  }
  return images;
}

const arrayPaths = ({ path, multiscale }: Image): string[] =>
  multiscale?.datasets.map((dataset) => posix.join(path, dataset.path)) ?? [path];

const LETTERS_BY_TYPE: Record<string, string> = { time: 't', channel: 'c' };

/** Before version 0.3 there were always five. */
function axesOf({ multiscale }: Image, array: ZarrArray): { letter: string; unit: string }[] | undefined {
  const given = multiscale ? (multiscale.axes ?? Array.from('tczyx')) : array.dimensionNames;
  const axes = given?.map((axis) => {
    const { name, type = '', unit } = typeof axis === 'string' ? { name: axis } : { ...axis };
    const letter = /^[tzcyx]$/i.test(name) ? name.toLowerCase() : (LETTERS_BY_TYPE[type] ?? '?');
    return { letter, unit: unit ?? '' };
  });
  const letters = axes?.map(({ letter }) => letter).join('') ?? '';
  if (axes?.length === array.shape.length && /^(?!.*(\w).*\1)(?=.*x).*y/.test(letters)) return axes;
  return multiscale && damaged(`its axes ${letters} do not fit its array of ${array.shape.join(' × ')}`);
}

function calibrationOf({ multiscale }: Image, axes: ReturnType<typeof axesOf> = []) {
  const own = multiscale?.datasets[0]!.coordinateTransformations?.find(({ scale }) => scale)?.scale;
  const common = multiscale?.coordinateTransformations?.find(({ scale }) => scale)?.scale;
  const along = (wanted: string): Length => {
    const i = axes.findIndex(({ letter }) => letter === wanted);
    return [(own?.[i] ?? NaN) * (common?.[i] ?? 1), axes[i]?.unit ?? ''];
  };
  return { spacing: spacingFrom(along('x'), along('y'), along('z')), interval: toSeconds(...along('t')) };
}

async function describe(folder: string, image: Image, given?: string): Promise<Contents> {
  const paths = arrayPaths(image);
  const arrays = await Promise.all(paths.map((path) => openArray(folder, path)));
  const [array, smaller] = [arrays[0]!, arrays.slice(1)];
  if (array.shape.length < 2) unsupported('a Zarr array of one dimension');
  const axes = axesOf(image, array);
  const { names = [] } = image;
  const isColour = names.length > 2 && names.every((name, i) => name === COLOUR_NAMES[i]);
  const own = axes?.map(({ letter }, i) => ({
    letter: isColour && letter === 'c' ? 's' : letter,
    size: array.shape[i]!,
  }));
  const { dimensions, otherAxes } = nameAxes(
    (own ?? arrayDimensions(array.shape)).map((each, index) => ({ ...each, index })),
    given,
  );
  const type = readsAs(storedTypeOf(array));
  const shape = shapeFrom(dimensions, { type, names, ...calibrationOf(image, axes) });

  const letters = array.shape.map((_, i) => dimensions.find(({ index }) => index === i)?.letter ?? '?');
  const along = (sizes: number[]) => letters.map((letter, i) => ({ letter, size: sizes[i] ?? 0 }));
  const coarser = smaller.map(({ shape: sizes }) => {
    const level = shapeFrom(along(sizes), { type });
    if (level.channels !== shape.channels || level.times !== shape.times)
      unsupported('a pyramid over time or channels');
    return coarserShape(shape, level.width, level.height, level.depth ?? 1);
  });
  const { width, height, depth } = shapeFrom(along(array.chunks), { type });
  for (const { chunks } of arrays) checkShape(shapeFrom(along(chunks), { type }));
  return {
    format: 'zarr',
    shape,
    coarser,
    axes: lettersOf(dimensions),
    otherAxes,
    tile: { width, height, ...(depth && { depth }) },
    storage: { kind: 'zarr', paths, letters: letters.join('') },
  };
}

export function openZarr({ path: folder, series = 0, axes }: OpenOptions): Promise<Contents> {
  return withZarr(async () => {
    const images = await imagesIn(folder, '/');
    if (!images.length) unsupported('a Zarr group without an image');
    checkSeries(series, images.length);
    const listed = [];
    for (const image of images) {
      const [height = 1, width = 1] = (await openArray(folder, arrayPaths(image)[0]!)).shape.slice(-2);
      listed.push({ name: image.multiscale?.name?.replace(/^\/$/, '') || image.path.slice(1), width, height });
    }
    const contents = await describe(folder, images[series]!, axes);
    Object.assign(listed[series]!, { width: contents.shape.width, height: contents.shape.height });
    return { ...contents, series: listed };
  });
}
