/** Writes OME-Zarr 0.4, which more programs read than 0.5: one level, in uncompressed chunks. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { sizesOf } from '../../../../common/boxes.js';
import { isFloat, SAMPLE_ARRAYS, SAMPLE_RANGES, type Shape } from '../../../../common/picture.js';
import { lengthName } from '../../../../common/units.js';
import { spacingDropped, type Piece, type Placement, type PlacementOptions } from '../../placement.js';
import { refuse } from '../../refusal.js';
import { COLOUR_NAMES, isZarr } from './folder.js';

const CHUNK_SIDE = 1024;
/** With what a file manager leaves. */
const OWN_ENTRIES = ['.zgroup', '.zattrs', '0', '.DS_Store', 'Thumbs.db'];
const AXIS_TYPES = { t: 'time', c: 'channel', z: 'space', y: 'space', x: 'space' };
const COLOURS = ['FF0000', '00FF00', '0000FF', 'FFFFFF', '00FFFF', 'FF00FF', 'FFFF00'];

type Axes = (keyof typeof AXIS_TYPES)[];

/** zarr-python 2 reads nothing else. */
const asciiJson = (value: object): string =>
  JSON.stringify(value, null, 2).replace(
    /[^\n -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

function attributesOf(shape: Shape, axes: Axes, unit?: string) {
  const { channels, stains, spacing, interval, type } = shape;
  const scales = { ...(unit && spacing), t: interval, c: undefined };
  const [min, max] = isFloat(type) ? [0, 1] : SAMPLE_RANGES[type];
  const labels = stains ?? (channels === 3 || channels === 4 ? COLOUR_NAMES.slice(0, channels) : undefined);
  const described = labels?.map((label, i) => ({
    label,
    color: labels.length > 1 ? COLOURS[i % COLOURS.length] : 'FFFFFF',
    window: { min, max, start: min, end: max },
  }));
  const multiscale = {
    version: '0.4',
    axes: axes.map((name) => ({
      name,
      type: AXIS_TYPES[name],
      unit: scales[name] && (name === 't' ? 'second' : unit),
    })),
    datasets: [
      { path: '0', coordinateTransformations: [{ type: 'scale', scale: axes.map((name) => scales[name] ?? 1) }] },
    ],
  };
  return { multiscales: [multiscale], omero: described && { channels: described } };
}

/** The folder is replaced with all that it holds, which may be a plate, or labels that a viewer has added. */
function checkReplaceable(path: string): void {
  const entries = existsSync(path) ? statSync(path).isDirectory() && readdirSync(path) : [];
  if (!entries || (entries.length && !isZarr(path)))
    refuse('file-unwritable', 'something other than a Zarr folder is there');
  const others = entries.filter((name) => !OWN_ENTRIES.includes(name));
  if (others.length)
    refuse('file-unwritable', `the Zarr folder there also holds ${others.slice(0, 3).join(', ')}, which would be lost`);
}

export function placeZarr(shape: Shape, { path }: PlacementOptions): Placement {
  checkReplaceable(path);
  const { type, spacing } = shape;
  const sizes = sizesOf(shape);
  const leading = (['t', 'c', 'z'] as const).filter((axis) => sizes[axis] > 1);
  const axes: Axes = [...leading, 'y', 'x'];
  const block = { width: Math.min(sizes.x, CHUNK_SIDE), height: Math.min(sizes.y, CHUNK_SIDE) };
  const bytes = SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT;
  const unit = spacing && lengthName(spacing.unit);
  const metadata = {
    '.zgroup': { zarr_format: 2 },
    '.zattrs': attributesOf(shape, axes, unit),
    '0/.zarray': {
      zarr_format: 2,
      shape: axes.map((axis) => sizes[axis]),
      chunks: [...leading.map(() => 1), block.height, block.width],
      dtype: `${bytes === 1 ? '|' : '<'}${type.charAt(0)}${bytes}`,
      compressor: null,
      filters: null,
      fill_value: 0,
      order: 'C',
      dimension_separator: '/',
    },
  };
  const blockAt: Placement['blockAt'] = (plane, column, row) => ({
    name: [0, ...leading.map((axis) => plane[axis]), row, column].join('/'),
    offset: 0,
  });

  /** A chunk at an edge is as long as any other. */
  function* frame(): Generator<Piece> {
    const [columns, rows] = [sizes.x / block.width, sizes.y / block.height];
    const end = { offset: block.width * block.height * bytes, bytes: new Uint8Array() };
    for (let i = 0; i < sizes.t * sizes.c * sizes.z; i++) {
      const plane = { z: i % sizes.z, c: Math.floor(i / sizes.z) % sizes.c, t: Math.floor(i / sizes.z / sizes.c) };
      for (let row = 0; row < rows; row++) {
        for (let column = row + 1 > rows ? 0 : Math.floor(columns); column < columns; column++) {
          yield { ...blockAt(plane, column, row), ...end };
        }
      }
    }
    for (const [name, value] of Object.entries(metadata)) {
      yield { name, offset: 0, bytes: Buffer.from(asciiJson(value)) };
    }
  }

  const findings = spacing && !unit ? [spacingDropped('OME-Zarr', spacing.unit)] : [];
  return { block, samples: 1, blockAt, frame, isFolder: true, findings };
}
