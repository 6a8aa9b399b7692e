/** An uncompressed TIFF: the samples of all planes, and then their directories. */
import { planeCountOf } from '../../../../common/boxes.js';
import type { Shape } from '../../../../common/picture.js';
import { convertLength, metresIn } from '../../../../common/units.js';
import {
  pixelBytesOf,
  planeNumber,
  spacingDropped,
  type Piece,
  type Placement,
  type PlacementOptions,
} from '../../placement.js';
import { refuse } from '../../refusal.js';
import { describeAsOme } from './describe-ome.js';
import { directoryAt, headerOf, sampleFields, wordOf, type Fields } from './fields.js';
import { describeForImageJ, imageJHolds, labelsForImageJ } from './imagej.js';

export const SAMPLES_START = 16;
const STRIP_BYTES = 2 ** 20;
const TILE_SIDE = 512;
/** A tile's sides are multiples of this. */
const TILE_STEP = 16;
const ResolutionUnit = { none: 1, centimetre: 3 };

/** The strips of a page whose samples lie from `start` on. */
export function stripFields(shape: Shape, start: number, isBig: boolean): Fields {
  const pitch = shape.width * pixelBytesOf(shape);
  const rows = Math.min(Math.ceil(STRIP_BYTES / pitch), shape.height);
  const count = Math.ceil(shape.height / rows);
  return {
    RowsPerStrip: Uint32Array.of(rows),
    StripOffsets: words(count, isBig, (i) => start + i * rows * pitch),
    StripByteCounts: words(count, isBig, (i) => Math.min(rows, shape.height - i * rows) * pitch),
  };
}

const words = (count: number, isBig: boolean, at: (index: number) => number) =>
  isBig ? new BigUint64Array(count).map((_, i) => BigInt(at(i))) : new Uint32Array(count).map((_, i) => at(i));

/** For readers that know neither ImageJ's description nor OME's. */
export function resolutionFields({ spacing }: Shape): Fields {
  const [x, y] = [spacing?.x, spacing?.y].map((length) => convertLength(length, spacing?.unit ?? '', 'cm'));
  if (!x || !y) return {};
  return { XResolution: 1 / x, YResolution: 1 / y, ResolutionUnit: Uint16Array.of(ResolutionUnit.centimetre) };
}

/** The fields of every page, and those of the first alone. */
interface Described extends Pick<Placement, 'findings'> {
  every: Fields;
  first: Fields;
}

function forImageJ(shape: Shape): Described {
  const { spacing } = shape;
  const labels = labelsForImageJ(shape);
  const unit = Uint16Array.of(ResolutionUnit.none);
  return {
    every: spacing ? { XResolution: 1 / spacing.x, YResolution: 1 / spacing.y, ResolutionUnit: unit } : {},
    first: {
      ImageDescription: describeForImageJ(shape),
      ImageJByteCounts: labels?.lengths,
      ImageJMetadata: labels?.bytes,
    },
  };
}

function asOme(shape: Shape): Described {
  const unit = shape.spacing?.unit;
  if (unit === undefined || metresIn(unit)) {
    return { every: resolutionFields(shape), first: { ImageDescription: describeAsOme(shape) } };
  }
  return { ...asOme({ ...shape, spacing: undefined }), findings: [spacingDropped('OME-TIFF', unit)] };
}

/** ImageJ's own reader knows neither tiles nor BigTIFF. */
function describe(shape: Shape, path: string, isPlainFile: boolean): Described {
  if (/\.ome\.\w+$/i.test(path)) return asOme(shape);
  if (planeCountOf(shape) === 1 && !shape.spacing && !shape.stains) return { every: {}, first: {} };
  return isPlainFile && imageJHolds(shape) ? forImageJ(shape) : asOme(shape);
}

/** More than a directory takes besides its lists of blocks and its description. */
const DIRECTORY_BYTES = 1024;

export function placeTiff(shape: Shape, { path, inTiles }: PlacementOptions): Placement {
  const { width, height, stains, channels } = shape;
  if (!stains && channels > 0xffff) refuse('format-unwritable', 'a TIFF holds up to 65535 channels');
  const side = (size: number) => Math.min(TILE_SIDE, Math.ceil(size / TILE_STEP) * TILE_STEP);
  const block = inTiles ? { width: side(width), height: side(height) } : { width, height };
  const columns = Math.ceil(width / block.width);
  const blocks = columns * Math.ceil(height / block.height);
  const blockBytes = block.width * block.height * pixelBytesOf(shape);
  const planes = planeCountOf(shape);
  const startOf = (plane: number) => SAMPLES_START + plane * blocks * blockBytes;
  const listBytes = 8 * (inTiles ? blocks : Math.ceil(blockBytes / STRIP_BYTES)) + 4 * channels;
  const labelBytes = 2 * Math.max(0, ...(stains ?? []).map(({ length }) => length));
  const isBig =
    /\.btf$/i.test(path) || startOf(planes) + planes * (DIRECTORY_BYTES + listBytes + labelBytes) >= 2 ** 32;
  const { every, first, findings } = describe(shape, path, !isBig && !inTiles);

  const tileFields = (start: number): Fields => ({
    TileWidth: Uint32Array.of(block.width),
    TileLength: Uint32Array.of(block.height),
    TileOffsets: words(blocks, isBig, (i) => start + i * blockBytes),
    TileByteCounts: new Uint32Array(blocks).fill(blockBytes),
  });

  function* frame(): Generator<Piece> {
    let offset = startOf(planes) + (startOf(planes) % 2);
    yield { offset: 0, bytes: headerOf(offset, isBig) };
    for (let plane = 0; plane < planes; plane++) {
      const where = inTiles ? tileFields(startOf(plane)) : stripFields(shape, startOf(plane), isBig);
      const { bytes, link } = directoryAt(
        offset,
        { ...sampleFields(shape), ...every, ...where, ...(!plane && first) },
        isBig,
      );
      if (plane < planes - 1) bytes.set(wordOf(offset + bytes.length, isBig), link);
      yield { offset, bytes };
      offset += bytes.length;
    }
  }

  return {
    block,
    samples: stains ? 1 : channels,
    blockAt: (plane, column, row) => ({
      offset: startOf(planeNumber(shape, plane)) + (row * columns + column) * blockBytes,
    }),
    frame,
    findings,
  };
}
