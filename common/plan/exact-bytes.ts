/** Plans arguments whose bytes are given as they are. Sizes and format words only say how a buffer is shown. */
import type { BytePart, BytesBinding } from '../bindings/binding.js';
import { evaluateSize, numberOf, type Scope } from '../bindings/evaluate.js';
import type { Expression } from '../bindings/expression.js';
import { constant } from '../bindings/formula.js';
import { fail } from '../findings/failure.js';
import { arrayOfFormat, codesOfFormat, pixelBytes as imagePixelBytes } from '../image-formats.js';
import { showSizes } from '../sizes.js';
import { bytesFor, extentOf, orderOf, outputBuffer, pixelBytes, pixelsIn } from './buffer-format.js';
import { bytesOfHex, numberAt } from './encode.js';
import { imageTypeOf } from './image-types.js';
import { leavesOf, scalarLayout, type Layout, type Sample } from './layout.js';
import type { MemoryWish } from './memory.js';
import type { Memory, PlannedMemory, PlannedValue } from './plan.js';

function misfit(message: string, fix: string): never {
  return fail('value-does-not-fit', { message, fix });
}

export function planHex(digits: string, layout: Layout): PlannedValue {
  const bytes = bytesOfHex(digits);
  if (bytes.length !== layout.size)
    misfit(`The type takes ${layout.size} bytes, and hex() gives ${bytes.length}.`, 'Give two digits for each byte.');
  const view = new DataView(bytes.buffer);
  const leaves = leavesOf(layout).map(({ offset, sample }) => constant(numberAt(view, offset, sample)));
  return { kind: 'bytes', bytes, listed: { layout, leaves } };
}

/** Of memory that has so many bytes. */
export function evaluatePart(part: BytePart, total: number, scope: Scope): { from: number; count: number } {
  const valueOf = (given: Expression | undefined, what: string, least: number) =>
    given && numberOf(evaluateSize(given, scope, what, least));
  const from = valueOf(part.from, 'The first byte', 0) ?? 0;
  const count = valueOf(part.count, 'The count of bytes', 1) ?? total - from;
  if (count < 1 || from + count > total)
    misfit(
      `${Math.max(count, 0)} bytes from ${from} are no part of ${total} bytes.`,
      'Give at least one byte, and stay inside.',
    );
  return { from, count };
}

function imageOf(
  { parameter }: MemoryWish,
  { imageFormat: image }: BytesBinding,
  size: number[],
  bytes: number,
): Memory {
  if (!image || !size.length)
    misfit(
      'An image needs its sizes and its format.',
      'Write it as in bytes("a.bin", 640, 480, format="RGBA UNORM_INT8").',
    );
  codesOfFormat(image);
  const { name, BYTES_PER_ELEMENT } = arrayOfFormat(image);
  const kind = image.type === 'HALF_FLOAT' ? 'f' : name[0]!.toLowerCase();
  const channels = imagePixelBytes(image) / BYTES_PER_ELEMENT;
  const format = {
    sample: `${kind}${8 * BYTES_PER_ELEMENT}` as Sample,
    order: image.order.endsWith('BGRA') ? 'bgra' : orderOf(channels),
    channels,
    stride: channels,
    normalized: image.type.includes('NORM'),
  } as const;
  const memory = { ...extentOf(size), format, image, imageType: imageTypeOf(parameter) };
  if (bytesFor(memory) !== bytes)
    misfit(
      `An image of ${showSizes(size)} takes ${bytesFor(memory)} bytes, and the file has ${bytes}.`,
      'Correct the sizes or the format.',
    );
  return { ...memory, bytes };
}

/** A height that is left out is as many whole rows as there are. */
function bufferOf(own: Layout, { shown: format }: BytesBinding, [width, ...others]: number[], bytes: number): Memory {
  const { sample } = format;
  const element = sample && sample !== 'unorm8' && sample !== 'unorm16' ? scalarLayout(sample) : own;
  const unit = pixelBytes(outputBuffer(width ? [1, 1] : [1], element, format).format);
  const size = width
    ? [width, ...(others.length ? others : [Math.floor(bytes / unit / width) || 1])]
    : [Math.floor(bytes / unit)];
  const memory = outputBuffer(size, element, format);
  if (pixelsIn(memory) * unit > bytes)
    misfit(
      `${showSizes(size)} pixels take ${pixelsIn(memory) * unit} bytes, and there are ${bytes}.`,
      'Give smaller sizes, or the width alone.',
    );
  return { ...memory, bytes };
}

export function planBytes(
  wish: MemoryWish,
  binding: BytesBinding,
  file: Uint8Array,
  afterFile?: Uint8Array,
): PlannedMemory {
  const { element, scope } = wish;
  if (afterFile && afterFile.length !== file.length)
    misfit(
      `The file has ${file.length} bytes, and the one for afterwards has ${afterFile.length}.`,
      'Name two files of one size.',
    );
  const { from, count } = evaluatePart(binding, file.length, scope);
  const size = binding.size.map((each) => numberOf(evaluateSize(each, scope, 'A size', 1)));
  const [bytes, after] = [file, afterFile].map((each) => each?.subarray(from, from + count));
  const memory = element ? bufferOf(element, binding, size, count) : imageOf(wish, binding, size, count);
  return { kind: 'memory', memory, initial: { kind: 'bytes', bytes: bytes!, after, from, uses: [] } };
}
