/** Dumps without a header, which keep the type that they are said to have. */
import { SAMPLE_ARRAYS, type RawLayout, type Rect } from '../../../common/picture.js';
import type { Contents } from '../contents.js';
import { blankPicture, checkPage, type Page } from '../format.js';
import type { Input } from '../input.js';
import { arrangePages } from '../paged.js';
import { refuse } from '../refusal.js';
import { bytesOf, storedBytes, swapBytes } from '../samples.js';

function misfit(cause: string): never {
  refuse('raw-layout-does-not-fit', cause);
}

function checkWhole(values: Record<string, number>, least: number): void {
  for (const [name, value] of Object.entries(values)) {
    if (!Number.isInteger(value) || value < least) misfit(`${name} must be a whole number from ${least}, not ${value}`);
  }
}

function measure(input: Input, layout: RawLayout) {
  const { width, height, channels, type, offset = 0 } = layout;
  checkWhole({ width, height, channels }, 1);
  if (!Object.hasOwn(SAMPLE_ARRAYS, type)) misfit(`${type} is not a sample type`);
  const row = width * channels * storedBytes(type);
  const { pitch = row } = layout;
  checkWhole({ offset, pitch }, 0);
  if (pitch < row) misfit(`a row takes ${row} bytes, which is more than the pitch of ${pitch}`);

  // The last row need not be padded.
  const needed = offset + (height - 1) * pitch + row;
  if (needed > input.size) misfit(`the layout needs ${needed} bytes and the file has ${input.size}`);
  const frame = height * pitch;
  return { offset, row, pitch, frame, pages: 1 + Math.floor((input.size - needed) / frame) };
}

export function openRaw(input: Input, raw: RawLayout, given?: string): Contents {
  const { pages } = measure(input, raw);
  const arranged = arrangePages({ format: 'raw', page: raw, across: [{ letter: '?', size: pages }] }, given);
  return { ...arranged, pages, storage: { ...arranged.storage, raw } };
}

/** A rectangle of a frame is a dump of its own, with the same pitch. */
export function readRawRect(input: Input, raw: RawLayout, page: number, { x, y, width, height }: Rect): Page {
  const { offset, pitch, frame } = measure(input, raw);
  const start = offset + page * frame + y * pitch + x * raw.channels * storedBytes(raw.type);
  return readRaw(input, { ...raw, width, height, pitch, offset: start }, 0);
}

/** A file that holds several whole frames reads as that many pages. */
export function readRaw(input: Input, layout: RawLayout, page: number): Page {
  const { offset, row, pitch, frame, pages } = measure(input, layout);
  const { height, type } = layout;
  checkPage(page, pages);

  const picture = blankPicture(layout);
  const bytes = bytesOf(picture.data);
  const start = offset + page * frame;
  if (pitch === row) input.readInto(bytes, start);
  else for (let y = 0; y < height; y++) input.readInto(bytes.subarray(y * row, (y + 1) * row), start + y * pitch);
  if (layout.bigEndian) swapBytes(bytes, storedBytes(type));
  return { ...picture, pages };
}
