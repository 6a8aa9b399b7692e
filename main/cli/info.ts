/** `kernelscope info`: what was understood of a file. */
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { sizesOf } from '../../common/boxes.js';
import { FILE_FORMATS } from '../../common/file-formats.js';
import type { Shape } from '../../common/picture.js';
import { describeFile, type DatasetOptions, type Described } from '../engine/calls/picture-files.js';
import type { Answer, Respond } from './answer.js';
import { wholeNumber } from './option-values.js';
import { columns } from './text-table.js';

const COLOURS = ['grey', 'grey and alpha', 'RGB', 'RGBA'];

const short = (value: number): number => Number(value.toPrecision(6));
const showPlane = ({ width, height }: Pick<Shape, 'width' | 'height'>): string => `${width} × ${height}`;

function rowsOf({ file, rescale, ...shape }: Described, chosen: number): string[][] {
  const { spacing, interval, stains, channels, type } = shape;
  const { format, axes, series, levels, tile, files } = file;
  const lengths =
    spacing && (['x', 'y', 'z'] as const).flatMap((axis) => (spacing[axis] ? `${axis} ${short(spacing[axis])}` : []));
  const listed = (label: string, lines: string[]) =>
    lines.length > 1 ? lines.map((line, i) => [i ? '' : label, `${i}: ${line}`]) : [];
  return [
    [
      'format',
      `${format === 'raw' ? 'Raw dump' : FILE_FORMATS[format].name}${files ? `, in ${files.length} files` : ''}`,
    ],
    [
      'sizes',
      Object.entries(sizesOf(shape))
        .map((entry) => entry.join(' '))
        .join(', '),
    ],
    ['stored as', `${axes}${tile ? `, in blocks of ${showPlane(tile)}${tile.depth ? ` × ${tile.depth}` : ''}` : ''}`],
    [
      'samples',
      `${type}, ${stains ? (channels > 1 ? 'stains' : stains[0]) : (COLOURS[channels - 1] ?? `${channels} channels`)}`,
    ],
    ...listed('stains', [...(stains ?? [])]),
    ['spacing', spacing ? `${lengths!.join(', ')} ${spacing.unit}` : 'not known'],
    ...(interval ? [['interval', `${short(interval)} s`]] : []),
    ...(rescale
      ? [['rescale', `${rescale.unit || 'rescaled'} = value × ${rescale.slope} + ${rescale.intercept}`]]
      : []),
    ...listed('levels', levels.map(showPlane)),
    ...listed(
      'series',
      series.map((each, i) => [showPlane(each), each.name, i === chosen && '(shown)'].filter(Boolean).join(' ')),
    ),
  ];
}

async function info(path: string, options: DatasetOptions): Promise<Answer> {
  const described = await describeFile(resolve(path), options);
  const { file, spacing, type, stains, interval, rescale, pages } = described;
  const { format, axes, series, levels, tile, files, findings } = file;
  const details = {
    format,
    sizes: sizesOf(described),
    axes,
    type,
    stains,
    spacing: spacing && { x: spacing.x, y: spacing.y, z: spacing.z },
    unit: spacing?.unit.replace('µ', 'u'),
    interval,
    rescale,
    pages,
    series,
    levels: levels.map(({ width, height, depth = 1 }) => ({ x: width, y: height, z: depth })),
    tile,
    files,
  };
  return { findings, details, text: columns(rowsOf(described, options.series ?? 0)) };
}

export function addInfo(program: Command, respond: Respond): void {
  program
    .command('info')
    .description("show a picture file's axes, calibration, series and levels")
    .argument('<file>', 'a picture or video, an OME-Zarr folder, or a folder of DICOM slices')
    .option('--axes <letters>', 'name the stored axes, the outermost first: zyx, tcyx')
    .option('--series <n>', "which of the file's separate pictures, from 0", wholeNumber)
    .action((path: string, { axes, series }: DatasetOptions) => respond(() => info(path, { axes, series })));
}
