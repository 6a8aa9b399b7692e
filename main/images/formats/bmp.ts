/** Windows and OS/2 bitmaps. */
import type { Picture } from '../../../common/picture.js';
import { blankPicture, checkShape, type Reader } from '../format.js';
import { memoryInput, type Input } from '../input.js';
import { jpeg } from './jpeg.js';
import { png } from './png/index.js';
import { expandPalette } from '../rearrange.js';
import { damaged, truncated, unsupported } from '../refusal.js';
import { unpackFields } from '../samples.js';

const FILE_HEADER = 14;
const CORE_HEADER = 12;
const INFO_HEADER = 40;
const WINDOWS_HEADERS = [INFO_HEADER, 52, 56, 108, 124];
const Compression = { none: 0, rle8: 1, rle4: 2, fields: 3, jpeg: 4, png: 5, alphaFields: 6 };

function readHeader(input: Input) {
  const start = input.read(10, 4).readUInt32LE();
  const size = input.read(FILE_HEADER, 4).readUInt32LE();
  if (size < CORE_HEADER || size > 124) damaged(`its header has ${size} bytes`);
  // OS/2 may leave the later fields out, which then count as 0.
  const info = Buffer.concat([input.read(FILE_HEADER, size)], INFO_HEADER);
  const isCore = size === CORE_HEADER;
  const signedHeight = isCore ? info.readUInt16LE(6) : info.readInt32LE(8);
  const compression = info.readUInt32LE(16);
  if (compression > (WINDOWS_HEADERS.includes(size) ? Compression.alphaFields : Compression.rle4)) {
    unsupported(`BMP compression ${compression}`);
  }
  return {
    start,
    size,
    compression,
    width: isCore ? info.readUInt16LE(4) : info.readInt32LE(4),
    height: Math.abs(signedHeight),
    topDown: signedHeight < 0,
    bits: info.readUInt16LE(isCore ? 10 : 14),
    colours: info.readUInt32LE(32),
  };
}

type Header = ReturnType<typeof readHeader>;

const rowOf = ({ topDown, height }: Header, stored: number): number => (topDown ? stored : height - 1 - stored);

function forEachRow(input: Input, header: Header, visit: (bytes: Buffer, y: number) => void): void {
  const { start, width, height, bits } = header;
  const pitch = Math.ceil((width * bits) / 32) * 4;
  const length = Math.ceil((width * bits) / 8);
  input.require(start, (height - 1) * pitch + length);
  const bytes = Buffer.alloc(length);
  for (let row = 0; row < height; row++) {
    input.readInto(bytes, start + row * pitch);
    visit(bytes, rowOf(header, row));
  }
}

/** Pixels that the runs skip keep colour 0. */
function readRuns(bytes: Buffer, header: Header, indices: Uint8Array): void {
  const { width, height, bits } = header;
  // Two bytes hold at most 255 pixels. Skips allow more, but a large picture of little else has a wrong size.
  if (indices.length > 2 ** 20 + 128 * bytes.length)
    damaged(`${bytes.length} bytes cannot hold ${width} × ${height} pixels`);
  let [at, x, row] = [0, 0, 0];
  const next = () => bytes[at++] ?? truncated();
  const put = (byte: number, i: number) => {
    if (x < width) indices[rowOf(header, row) * width + x++] = bits === 8 ? byte : i % 2 ? byte & 15 : byte >> 4;
  };
  while (row < height - 1 || (row === height - 1 && x < width)) {
    const count = next();
    const code = next();
    if (count) {
      for (let i = 0; i < count; i++) put(code, i);
    } else if (code === 0) {
      [x, row] = [0, row + 1];
    } else if (code === 1) {
      return;
    } else if (code === 2) {
      x += next();
      row += next();
    } else {
      for (let i = 0, byte = 0; i < code; i++) put((byte = bits === 4 && i % 2 ? byte : next()), i);
      at += at % 2;
    }
  }
}

function readPalette(input: Input, { start, size, bits, colours }: Header): number[][] {
  const entry = size === CORE_HEADER ? 3 : 4;
  const room = Math.floor((start - FILE_HEADER - size) / entry);
  const length = Math.min(colours || Infinity, 2 ** bits, room);
  if (length < 1) damaged('it has no palette');
  const bytes = input.read(FILE_HEADER + size, length * entry);
  return Array.from({ length }, (_, i) => [...bytes.subarray(i * entry, i * entry + 3)].reverse());
}

function readIndexed(input: Input, header: Header): Picture {
  const { width, height, bits, compression } = header;
  const palette = readPalette(input, header);
  const data = new Uint8Array(width * height);
  if (compression === Compression.none) {
    forEachRow(input, header, (bytes, y) => unpackFields(bytes, 0, bits, data.subarray(y * width, (y + 1) * width)));
  } else {
    readRuns(input.read(header.start), header, data);
  }
  const channels = palette.every(([red, green, blue]) => red === green && green === blue) ? 1 : 3;
  const colours = Uint8Array.from(palette.flatMap((colour) => colour.slice(0, channels)));
  return expandPalette({ width, height, channels: 1, type: 'u8', data }, colours, channels);
}

function readMasks(input: Input, { size, bits, compression }: Header): number[] {
  if (compression === Compression.none) return bits === 16 ? [0x7c00, 0x3e0, 0x1f] : [0xff0000, 0xff00, 0xff];
  const count = size >= 56 || compression === Compression.alphaFields ? 4 : 3;
  const masks = [...new Uint32Array(input.read(FILE_HEADER + INFO_HEADER, count * 4).buffer)];
  return masks[3] ? masks : masks.slice(0, 3);
}

/** Fields scale to 8 bits or, where one is wider, to the widest. */
function readDirect(input: Input, header: Header): Picture {
  const { width, height, bits } = header;
  const fields = readMasks(input, header).map((mask) => {
    const shift = mask ? 31 - Math.clz32(mask & -mask) : 0;
    const greatest = mask >>> shift;
    if (greatest > 0xffff || greatest & (greatest + 1)) unsupported(`the BMP colour mask 0x${mask.toString(16)}`);
    return { shift, greatest };
  });
  const full = Math.max(0xff, ...fields.map(({ greatest }) => greatest));
  const picture = blankPicture({ width, height, channels: fields.length, type: full > 0xff ? 'u16' : 'u8' });
  const step = bits / 8;
  forEachRow(input, header, (bytes, y) => {
    let to = y * width * fields.length;
    for (let at = 0; at < bytes.length; at += step) {
      const pixel = bytes.readUIntLE(at, step);
      for (const { shift, greatest } of fields) {
        picture.data[to++] = greatest && Math.round((((pixel >>> shift) & greatest) * full) / greatest);
      }
    }
  });
  return picture;
}

const DEPTHS: Record<number, number[]> = {
  [Compression.none]: [1, 2, 4, 8, 16, 24, 32],
  [Compression.rle8]: [8],
  [Compression.rle4]: [4],
  [Compression.fields]: [16, 24, 32],
  [Compression.alphaFields]: [16, 32],
};

export const bmp: Reader = {
  recognises: (head) => head.startsWith('BM') && (head[17] ?? '\0') === '\0',
  read(input, page) {
    const header = readHeader(input);
    const { compression, bits } = header;
    if (compression === Compression.jpeg || compression === Compression.png) {
      return (compression === Compression.png ? png : jpeg).read(memoryInput(input.read(header.start)), page);
    }
    if (!DEPTHS[compression]?.includes(bits)) unsupported(`a BMP of ${bits} bits with compression ${compression}`);
    checkShape({ ...header, channels: 1, type: 'u8' });
    return { ...(bits <= 8 ? readIndexed(input, header) : readDirect(input, header)), pages: 1 };
  },
};
