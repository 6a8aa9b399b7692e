/** Uncompressed and run-length DICOM: the stored values, and what they stand for. */
import type { Picture, Shape } from '../../../../common/picture.js';
import { unpackBits } from '../../compression.js';
import { checkPage, type Page, type Reader } from '../../format.js';
import { gather } from '../../rearrange.js';
import { damaged, unsupported } from '../../refusal.js';
import { storedBytes, toSamples, type StoredType } from '../../samples.js';
import { describeFrames, rescaleOf, spacingOf } from './attributes.js';
import { isDicom, openDicom } from './elements.js';
import { openSeries } from './series.js';

/** A frame has one segment for each byte of each channel, high byte first. */
function decodeRuns(frame: Buffer, { width, height, channels }: Shape, size: number): Buffer {
  const count = frame.readUInt32LE();
  if (count !== channels * size) damaged(`a frame has ${count} segments, not ${channels * size}`);
  const plane = new Uint8Array(width * height);
  const bytes = Buffer.alloc(plane.length * count);
  for (let segment = 0; segment < count; segment++) {
    const end = segment + 1 < count ? frame.readUInt32LE(4 * segment + 8) : frame.length;
    unpackBits(frame.subarray(frame.readUInt32LE(4 * segment + 4), end), plane);
    const first = segment + size - 1 - 2 * (segment % size);
    for (let i = 0; i < plane.length; i++) bytes[first + i * count] = plane[i]!;
  }
  return bytes;
}

function readFrame(
  { set, pixels }: ReturnType<typeof openDicom>,
  shape: Shape,
  stored: StoredType,
  page: number,
  pages: number,
): Picture {
  const { width, height, channels } = shape;
  const { input, syntax } = set;
  const size = storedBytes(stored);
  if (syntax.runLength) return { ...shape, data: toSamples(decodeRuns(set.frame(page), shape, size), stored) };

  const length = width * height * channels * size;
  if (pixels.length < pages * length) damaged(`its pixel data has ${pixels.length} of ${pages * length} bytes`);
  input.require(pixels.offset, pixels.length);
  if (syntax.bigEndian && size !== 2 && pixels.representation === 'OW') {
    unsupported(`big-endian DICOM with ${stored} samples in 16-bit words`);
  }
  const picture = {
    ...shape,
    data: toSamples(input.read(pixels.offset + page * length, length), stored, syntax.bigEndian),
  };
  const isPlanar = channels > 1 && set.short('PlanarConfiguration', 0) === 1;
  return isPlanar ? gather(picture, { start: 0, x: 1, y: width, channel: width * height }) : picture;
}

/** The bits above the stored ones may hold anything, such as an overlay. */
function keepStoredBits({ data }: Picture, bits: number, isSigned: boolean): void {
  const shift = 32 - bits;
  for (let i = 0; i < data.length; i++)
    data[i] = isSigned ? (data[i]! << shift) >> shift : (data[i]! << shift) >>> shift;
}

export const dicom: Reader = {
  recognises: isDicom,
  open: openSeries,
  read(input, page): Page {
    const file = openDicom(input);
    const { set } = file;
    const { shape, stored, allocated, isSigned, pages, minIsWhite } = describeFrames(set);
    checkPage(page, pages);

    const picture = readFrame(file, shape, stored, page, pages);
    const bits = set.short('BitsStored', allocated);
    if (bits > 0 && bits < allocated) keepStoredBits(picture, bits, isSigned);
    const [spacing, rescale] = [spacingOf(set, page), rescaleOf(set, page)];
    return {
      ...picture,
      pages,
      ...(spacing && { spacing }),
      ...(rescale && { rescale }),
      ...(minIsWhite && { minIsWhite }),
    };
  },
};
