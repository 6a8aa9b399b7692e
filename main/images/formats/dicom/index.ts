/** Uncompressed and run-length DICOM: the stored values, and what they stand for. */
import type { Picture, Shape, Rescale } from '../../../../common/picture.js';
import { unpackBits } from '../../compression.js';
import { checkPage, checkShape, type Page, type Reader } from '../../format.js';
import { gather } from '../../rearrange.js';
import { damaged, unsupported } from '../../refusal.js';
import { isStoredType, readsAs, storedBytes, toSamples, type StoredType } from '../../samples.js';
import { openDicom, PREAMBLE_BYTES, type DataSet } from './elements.js';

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

/** CT is in Hounsfield units unless it says otherwise, and `US` means unspecified. */
function rescaleOf(set: DataSet, page: number): Rescale | undefined {
  const group = set.functionalGroup('PixelValueTransformation', page);
  const dose = set.text('DoseGridScaling');
  const texts = dose ? [dose, ''] : [group.text('RescaleSlope'), group.text('RescaleIntercept')];
  if (!texts.some(Boolean)) return undefined;
  const [slope, intercept] = [Number(texts[0] || 1), Number(texts[1])];
  if (!slope || !Number.isFinite(slope + intercept)) return undefined;
  const named = [set.text('DoseUnits'), set.text('Units'), group.text('RescaleType')].find(Boolean);
  const unit = (named ?? (set.text('Modality') === 'CT' ? 'HU' : '')).replace(/^US$/, '');
  return slope === 1 && intercept === 0 && !unit ? undefined : { slope, intercept, unit };
}

export const dicom: Reader = {
  recognises: (head) => head.startsWith('DICM', PREAMBLE_BYTES),
  read(input, page): Page {
    const file = openDicom(input);
    const { set } = file;
    const photometric = set.text('PhotometricInterpretation');
    if (!/^(MONOCHROME[12]|RGB)$/.test(photometric)) unsupported(`DICOM in ${JSON.stringify(photometric)} colour`);
    const allocated = set.short('BitsAllocated');
    const isSigned = set.short('PixelRepresentation', 0) === 1;
    const stored = `${isSigned ? 'i' : 'u'}${allocated}`;
    if (!isStoredType(stored) || allocated > 32) unsupported(`DICOM with ${allocated}-bit samples`);
    const [width, height] = [set.short('Columns'), set.short('Rows')];
    const shape = { width, height, channels: set.short('SamplesPerPixel', 1), type: readsAs(stored) };
    checkShape(shape);
    const pages = parseInt(set.text('NumberOfFrames')) || 1;
    checkPage(page, pages);

    const picture = readFrame(file, shape, stored, page, pages);
    const bits = set.short('BitsStored', allocated);
    if (bits > 0 && bits < allocated) keepStoredBits(picture, bits, isSigned);
    const [y = 0, x = 0] = set.functionalGroup('PixelMeasures', page).text('PixelSpacing').split('\\').map(Number);
    const rescale = shape.channels === 1 && rescaleOf(set, page);
    return {
      ...picture,
      pages,
      ...(x > 0 && y > 0 && { spacing: { x, y, unit: 'mm' } }),
      ...(rescale && { rescale }),
      ...(photometric === 'MONOCHROME1' && { minIsWhite: true }),
    };
  },
};
