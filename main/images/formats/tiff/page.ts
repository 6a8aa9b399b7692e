/** Decodes a box of one page. libvips changes signed, min-is-white and premultiplied samples, so it gets only what it must. */
import { cut, ORIGIN, rectOf, type Box } from '../../../../common/boxes.js';
import type { Picture, Rect, Shape } from '../../../../common/picture.js';
import { checkShape } from '../../format.js';
import { expandPalette, firstChannels, orient, storedRect, turnsSideways } from '../../rearrange.js';
import { damaged, unsupported } from '../../refusal.js';
import { loadWithVips } from '../../vips.js';
import { blocksOver, decodeBlocks, hasDecompressor } from './blocks.js';
import type { Directory } from './directory.js';
import type { Layout } from './layout.js';
import { ExtraSample, Photometric } from './tags.js';
import { convertToRgb, isSubsampled } from './ycbcr.js';

export interface TiffPage {
  directory: Directory;
  layout: Layout;
  /** Its palette is only a way of showing the values. */
  keepsIndices?: boolean;
}

const CCITT = [2, 3, 4];
/** Old JPEG, JPEG and WebP. */
const PHOTOGRAPHIC = [6, 7, 50001];
const OTHER_COMPRESSIONS: Record<number, string> = {
  33003: 'JPEG 2000',
  33005: 'JPEG 2000',
  34712: 'JPEG 2000',
  34887: 'LERC',
  34925: 'LZMA',
  50002: 'JPEG XL',
};

/** The colour map lists every red, then every green, then every blue, in 16 bits. */
function paletteOf(directory: Directory, { bits, stored, shape }: Layout): Uint8Array {
  if (stored !== 'u8' && (stored !== 'u16' || shape.channels > 1)) unsupported(`a TIFF palette with ${stored} indices`);
  const map = directory.numbers('ColorMap');
  const colours = 2 ** bits;
  if (map.length < 3 * colours) damaged(`its colour map has ${map.length} of ${3 * colours} values`);
  // Old writers stored 8 bits.
  const shift = map.some((value) => value > 0xff) ? 8 : 0;
  const section = Math.floor(map.length / 3);
  return Uint8Array.from({ length: 3 * colours }, (_, i) => map[(i % 3) * section + Math.floor(i / 3)]! >> shift);
}

function spreadToBytes({ data, channels }: Picture, { bits, photometric }: Layout): void {
  const greatest = 2 ** bits - 1;
  const inverted = photometric === Photometric.minIsWhite;
  for (let i = 0; i < data.length; i++) {
    data[i] = (inverted && i % channels === 0 ? greatest - data[i]! : data[i]!) * (0xff / greatest) + 0.5;
  }
}

const expandsPalette = ({ layout, keepsIndices }: TiffPage): boolean =>
  layout.photometric === Photometric.palette && !keepsIndices;

function decodeByHand(page: TiffPage, rect: Rect): Picture {
  const { directory, layout } = page;
  const picture = decodeBlocks(directory.file.input, layout, rect);
  if (expandsPalette(page)) return expandPalette(picture, paletteOf(directory, layout), 3);
  if (layout.photometric === Photometric.yCbCr) convertToRgb(picture, directory);
  if (layout.bits < 8 && layout.photometric !== Photometric.palette) spreadToBytes(picture, layout);
  return picture;
}

function checkFitForVips(directory: Directory, { compression, photometric, bits, stored }: Layout): void {
  if (CCITT.includes(compression) && bits === 1 && photometric <= Photometric.minIsBlack) return;
  if (!PHOTOGRAPHIC.includes(compression) && !CCITT.includes(compression) && !hasDecompressor(compression)) {
    unsupported(`TIFF compression ${OTHER_COMPRESSIONS[compression] ?? compression}`);
  }
  const isPlain = [Photometric.minIsBlack, Photometric.rgb, Photometric.cmyk, Photometric.yCbCr].includes(photometric);
  const isPremultiplied = directory.numbers('ExtraSamples').includes(ExtraSample.premultipliedAlpha);
  if (!isPlain || isPremultiplied || bits !== 8 || stored !== 'u8') {
    unsupported(`a TIFF of ${bits} bits with compression ${compression} and photometric interpretation ${photometric}`);
  }
}

async function decodeWithVips({ directory, layout }: TiffPage, rect: Rect): Promise<Picture> {
  const { input } = directory.file;
  for (const { index } of blocksOver(layout, rect)) input.require(layout.offsets[index]!, layout.lengths[index] ?? 0);
  // libvips would walk every directory for each page.
  const picture = await loadWithVips(directory.file.withOnly(directory.offset), 'tiffloadSource', 'error', rect);
  const { channels } = layout.shape;
  if (picture.channels < channels) unsupported(`this compression of ${channels} channels`);
  // It adds alpha to YCbCr.
  return firstChannels(picture, channels);
}

const needsVips = ({ directory, layout }: TiffPage): boolean =>
  !hasDecompressor(layout.compression) || (layout.photometric === Photometric.yCbCr && isSubsampled(directory));

export const orientationOf = ({ directory }: TiffPage): number => directory.integer('Orientation', 1);

export const isMinIsWhite = ({ layout }: TiffPage): boolean =>
  layout.photometric === Photometric.minIsWhite && layout.bits >= 8;

/** As it is read: upright, and with a palette's colours. It refuses a page that could not be read. */
export function shapeOfPage(page: TiffPage): Shape {
  const { shape, photometric } = page.layout;
  if (!Object.values(Photometric).includes(photometric)) {
    unsupported(`TIFF photometric interpretation ${photometric} (such as Lab or LogLuv)`);
  }
  if (needsVips(page)) checkFitForVips(page.directory, page.layout);
  return {
    ...shape,
    ...(turnsSideways(orientationOf(page)) && { width: shape.height, height: shape.width }),
    ...(expandsPalette(page) && { channels: shape.channels + 2, type: 'u8' }),
  };
}

export async function decodeBox(page: TiffPage, box: Box): Promise<Picture> {
  const { directory, layout } = page;
  const { start, sizes } = box;
  const shape = shapeOfPage(page);
  if (start.x + sizes.x > shape.width || start.y + sizes.y > shape.height || start.c + sizes.c > shape.channels) {
    damaged('a page is smaller than its description says');
  }
  checkShape({ ...shape, width: sizes.x, height: sizes.y, channels: sizes.c });
  const orientation = orientationOf(page);
  const rect = storedRect(rectOf(box), shape, orientation);
  const isPlain = !needsVips(page) && !expandsPalette(page) && layout.photometric !== Photometric.yCbCr;
  if (isPlain && layout.planes > 1 && layout.bits >= 8) {
    return orient(decodeBlocks(directory.file.input, layout, rect, { first: start.c, count: sizes.c }), orientation);
  }
  const picture = needsVips(page) ? await decodeWithVips(page, rect) : decodeByHand(page, rect);
  return cut(orient(picture, orientation), { start: { ...ORIGIN, c: start.c }, sizes });
}
