/** TIFF and BigTIFF. libvips changes signed, min-is-white and premultiplied samples, so it gets only what it must. */
import type { Picture } from '../../../../common/picture.js';
import { checkPage, type Page, type PictureWriter, type Reader } from '../../format.js';
import { expandPalette, firstChannels, orient } from '../../rearrange.js';
import { damaged, unsupported } from '../../refusal.js';
import { loadWithVips } from '../../vips.js';
import { decodeBlocks, hasDecompressor } from './blocks.js';
import { Directory, TiffFile } from './directory.js';
import { readLayout, type Layout } from './layout.js';
import { readSpacing, statedScale } from './spacing.js';
import { ExtraSample, Photometric, UNCOMPRESSED } from './tags.js';
import { pictureAsTiff } from './write.js';
import { convertToRgb, isSubsampled } from './ycbcr.js';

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

function decodeByHand(directory: Directory, layout: Layout, isImageJ: boolean): Picture {
  const picture = decodeBlocks(directory.file.input, layout);
  // ImageJ's palette is only a way of showing the values.
  if (layout.photometric === Photometric.palette) {
    return isImageJ ? picture : expandPalette(picture, paletteOf(directory, layout), 3);
  }
  if (layout.photometric === Photometric.yCbCr) convertToRgb(picture, directory);
  if (layout.bits < 8) spreadToBytes(picture, layout);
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

async function decodeWithVips(directory: Directory, layout: Layout): Promise<Picture> {
  checkFitForVips(directory, layout);
  const { input } = directory.file;
  layout.lengths.forEach((length, i) => input.require(layout.offsets[i] ?? 0, length));
  // libvips would walk every directory for each page.
  const picture = await loadWithVips(directory.file.withOnly(directory.offset), 'tiffloadSource');
  const { channels } = layout.shape;
  if (picture.channels < channels) unsupported(`this compression of ${channels} channels`);
  // It adds alpha to YCbCr.
  return firstChannels(picture, channels);
}

/** ImageJ past 4 GiB, and tifffile on request, write one directory and put the other pages straight after the first. */
function statedPages(directory: Directory, description: string): number {
  if (description.startsWith('ImageJ=')) return Number(/^images=(\d+)/m.exec(description)?.[1] ?? 0);
  const axes = description.includes('"truncated": true') && /"shape": \[([\d, ]+)]/.exec(description)?.[1];
  if (!axes) return 0;
  const { width, height, channels } = readLayout(directory).shape;
  return Math.floor(axes.split(',').reduce((count, axis) => count * Number(axis), 1) / (width * height * channels));
}

function followingPage(directory: Directory, page: number, pages: number): Layout {
  const layout = readLayout(directory);
  if (layout.compression !== UNCOMPRESSED) damaged(`it has no directory for some of its ${pages} pages`);
  const { width, height, channels } = layout.shape;
  const pageBytes = Math.ceil((width * channels * layout.bits) / 8) * height;
  directory.file.input.require(layout.offsets[0]!, pages * pageBytes);
  return { ...layout, offsets: layout.offsets.map((offset) => offset + page * pageBytes) };
}

/** What holds for all pages. Both the chain and an OME description grow with their number. */
function survey(file: TiffFile) {
  const chain = file.chain();
  const first = new Directory(file, chain[0]!);
  const description = first.text('ImageDescription');
  const pages = Math.max(chain.length, chain.length === 1 ? statedPages(first, description) : 0);
  return { chain, pages, isImageJ: description.startsWith('ImageJ='), scale: statedScale(description) };
}

export const tiff: Reader & PictureWriter = {
  encodePicture: pictureAsTiff,
  recognises: (head) => ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].includes(head.slice(0, 4)),
  async read(input, page): Promise<Page> {
    const file = new TiffFile(input);
    const { chain, pages, isImageJ, scale } = input.index('pages', () => survey(file));
    checkPage(page, pages);

    const directory = new Directory(file, chain[page] ?? chain[0]!);
    const layout = pages > chain.length ? followingPage(directory, page, pages) : readLayout(directory);
    const { photometric, compression } = layout;
    if (!Object.values(Photometric).includes(photometric)) {
      unsupported(`TIFF photometric interpretation ${photometric} (such as Lab or LogLuv)`);
    }
    const spacing = readSpacing(directory, scale);
    const picture =
      hasDecompressor(compression) && !(photometric === Photometric.yCbCr && isSubsampled(directory))
        ? decodeByHand(directory, layout, isImageJ)
        : await decodeWithVips(directory, layout);
    const minIsWhite = photometric === Photometric.minIsWhite && layout.bits >= 8;
    const described = { ...picture, pages, ...(spacing && { spacing }), ...(minIsWhite && { minIsWhite }) };
    return orient(described, directory.integer('Orientation', 1));
  },
};
