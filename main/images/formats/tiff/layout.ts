/** How one page's samples are stored: in a grid of blocks, which are tiles or strips. */
import type { Shape } from '../../../../common/picture.js';
import { checkExtents } from '../../format.js';
import { damaged, unsupported } from '../../refusal.js';
import { isStoredType, readsAs, type StoredType } from '../../samples.js';
import type { Directory } from './directory.js';
import { Photometric, SAMPLE_FORMATS, UNCOMPRESSED, type TagName } from './tags.js';

export type Layout = ReturnType<typeof readLayout>;

const UNDEFINED_FORMAT = 4;
const MAX_PACKED_BITS = 24;

function forAllChannels(directory: Directory, name: TagName, channels: number): number {
  const values = new Set(directory.numbers(name).subarray(0, channels));
  if (values.size > 1) unsupported(`a TIFF whose channels differ in ${name}`);
  return directory.integer(name, 1);
}

function storedType(format: number, bits: number): StoredType {
  const kind =
    format === UNDEFINED_FORMAT ? 'u' : Object.keys(SAMPLE_FORMATS).find((key) => SAMPLE_FORMATS[key] === format);
  if (!kind) unsupported(`TIFF sample format ${format} (such as complex numbers)`);
  const isPacked = kind === 'u' && bits > 0 && bits <= MAX_PACKED_BITS;
  const type = kind + String(isPacked ? [8, 16, 32].find((size) => size >= bits) : bits);
  return isStoredType(type) ? type : unsupported(`a TIFF with ${type} samples`);
}

function readBlocks(directory: Directory, { width, height }: Shape) {
  const isTiled = directory.has('TileWidth');
  // Some writers list their tiles under the tags for strips.
  const kind = directory.has('TileOffsets') ? 'Tile' : 'Strip';
  return {
    blockWidth: isTiled ? directory.integer('TileWidth') : width,
    blockHeight: isTiled
      ? directory.integer('TileLength')
      : Math.min(directory.integer('RowsPerStrip', 0) || height, height),
    offsets: directory.numbers(`${kind}Offsets`),
    lengths: directory.numbers(`${kind}ByteCounts`),
  };
}

export function readLayout(directory: Directory) {
  const channels = directory.integer('SamplesPerPixel', 1);
  const bits = forAllChannels(directory, 'BitsPerSample', channels);
  const stored = storedType(forAllChannels(directory, 'SampleFormat', channels), bits);
  const [width, height] = [directory.integer('ImageWidth'), directory.integer('ImageLength')];
  const shape: Shape = { width, height, channels, type: readsAs(stored) };
  checkExtents(shape);
  if (directory.integer('ImageDepth', 1) > 1) unsupported('a TIFF with a volume in one page');

  const blocks = readBlocks(directory, shape);
  const planes = directory.integer('PlanarConfiguration', 1) === 2 ? channels : 1;
  checkExtents({ ...shape, width: blocks.blockWidth, height: blocks.blockHeight });
  const count = Math.ceil(width / blocks.blockWidth) * Math.ceil(height / blocks.blockHeight) * planes;
  const compression = directory.integer('Compression', UNCOMPRESSED);
  const listed = Math.min(blocks.offsets.length, compression === UNCOMPRESSED ? Infinity : blocks.lengths.length);
  if (listed < count) damaged(`it lists ${listed} of its ${count} strips or tiles`);
  return {
    ...blocks,
    shape,
    /** The type that holds a sample of `bits` bits. */
    stored,
    bits,
    /** 1, or the number of channels if each has blocks of its own. */
    planes,
    compression,
    bigEndian: directory.file.bigEndian,
    predictor: directory.integer('Predictor', 1),
    lowBitFirst: directory.integer('FillOrder', 1) === 2,
    photometric: directory.integer('Photometric', bits === 1 ? Photometric.minIsWhite : Photometric.minIsBlack),
  };
}
