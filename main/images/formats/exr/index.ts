/** OpenEXR: the data window of the finest level, with every channel. Each part of a file is a page. */
import type { Picture } from '../../../../common/picture.js';
import { blankPicture, checkPage, type Reader } from '../../format.js';
import type { Input } from '../../input.js';
import { damaged } from '../../refusal.js';
import { storedBytes, toSamples } from '../../samples.js';
import { decompressBlock, ROWS_PER_BLOCK } from './block.js';
import { EXR_MAGIC, layerOf, readParts, type Channel, type Part } from './header.js';

const USUAL_ORDER = ['R', 'G', 'B', 'Y', 'A'];

/** Files list channels alphabetically. A picture has them layer by layer, with colour before alpha and the rest. */
function pictureOrder(channels: Channel[]): Channel[] {
  const rank = (channel: Channel) => {
    const index = USUAL_ORDER.indexOf(channel.name.slice(layerOf(channel).length).toUpperCase());
    return index < 0 ? USUAL_ORDER.length : index;
  };
  const layers = ['', ...new Set(channels.map(layerOf))];
  return channels.toSorted((a, b) => layers.indexOf(layerOf(a)) - layers.indexOf(layerOf(b)) || rank(a) - rank(b));
}

/** Gives a block's compressed bytes, having checked that it says it is the one at `place`. */
function readBlock(input: Input, part: Part, index: number, place: number[]): Buffer {
  const start = Number(input.read(part.table + 8 * index, 8).readBigUInt64LE()) + part.blockPrefix;
  const fields = new Int32Array(input.read(start, 4 * (place.length + 1)).buffer);
  if (place.some((value, i) => value !== fields[i])) damaged(`block ${index} is missing or out of place`);
  return input.read(start + fields.byteLength, fields.at(-1));
}

function readPart(input: Input, part: Part): Picture {
  const { width, height, channels, tile } = part;
  const type = channels.some((channel) => channel.type === 'u32') ? 'f64' : 'f32';
  const picture = blankPicture({ width, height, channels: channels.length, type });
  const ordered = pictureOrder(channels);
  const positions = channels.map((channel) => ordered.indexOf(channel));
  const size = tile ?? { width, height: ROWS_PER_BLOCK[part.compression] };
  if (!size.width || !size.height) damaged('its tiles have no size');

  function paste(bytes: Buffer, left: number, top: number, columns: number): void {
    for (let at = 0, y = top; at < bytes.length; y++) {
      channels.forEach((channel, c) => {
        const length = columns * storedBytes(channel.type);
        // The copy aligns floats that follow an odd number of halves.
        const row = toSamples(Buffer.alloc(length, bytes.subarray(at, (at += length))), channel.type);
        const to = (y * width + left) * channels.length + positions[c]!;
        for (let x = 0; x < columns; x++) picture.data[to + x * channels.length] = row[x]!;
      });
    }
  }

  for (let top = 0, index = 0; top < height; top += size.height) {
    for (let left = 0; left < width; left += size.width) {
      const place = tile ? [left / size.width, top / size.height, 0, 0] : [part.top + top];
      const columns = Math.min(size.width, width - left);
      const block = {
        bytes: readBlock(input, part, index++, place),
        columns,
        rows: Math.min(size.height, height - top),
      };
      paste(decompressBlock(block, part), left, top, columns);
    }
  }
  return picture;
}

export const exr: Reader = {
  recognises: (head) => head.startsWith(EXR_MAGIC),
  read(input, page) {
    const { count, describe } = readParts(input);
    checkPage(page, count);
    return { ...readPart(input, describe(page)), pages: count };
  },
};
