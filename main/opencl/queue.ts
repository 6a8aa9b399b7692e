import { fail } from '../../common/findings/failure.js';
import { addon, type Handle, type NativeBox } from './addon.js';
import { Batcher, type EventTimes, type Explain } from './batcher.js';
import type { Buffer } from './buffer.js';
import type { DeviceContext } from './device.js';
import { Image2D, type Image, type ImageBox, type ImageTransfer } from './image.js';
import { fillSheet } from './launch-sheet.js';
import { checkRange, nativeArguments, type BuiltKernel, type Range, type RawArgument } from './launch.js';
import { bytesOf, isCount } from './memory.js';
import { Resource } from './resource.js';

/**
 * Runs commands in the order of the calls, whether or not each is awaited, and resolves each to its times.
 * Commands given back to back travel to the driver together: await them with `Promise.all`.
 * An array must be left alone until its read or write has ended. Offsets and lengths count bytes.
 */
export class Queue extends Resource {
  readonly #batcher: Batcher;
  readonly #pinned = new WeakSet<ArrayBufferLike>();

  constructor(readonly context: DeviceContext) {
    super('queue', addon().createQueue(context.handle, context.device.handle));
    this.#batcher = new Batcher(this.handle, context.device.info.type === 'cpu');
  }

  /** Sets all of a kernel's arguments and enqueues it, as one step. */
  async launch(kernel: BuiltKernel, args: readonly RawArgument[], range: Range): Promise<EventTimes> {
    return this.record(kernel, args, range);
  }

  /** @internal As `launch`, but it throws a refusal, and makes one promise where that makes two. */
  record(kernel: BuiltKernel, args: readonly RawArgument[], range: Range, explain?: Explain): Promise<EventTimes> {
    checkRange(range);
    const handle = this.#own(kernel);
    addon().launch(this.handle, handle, ...fillSheet(nativeArguments(kernel, args), range));
    return this.#batcher.completion(undefined, explain);
  }

  /** @internal A number for the command that the device has yet to begin though its turn has come, or 0. */
  get waitingCommand(): number {
    return addon().waitingCommand(this.handle);
  }

  async write(buffer: Buffer, data: ArrayBufferView, offset = 0): Promise<EventTimes> {
    const bytes = bytesOf(data);
    buffer.checkRange(offset, bytes.length);
    addon().writeBuffer(this.handle, this.#own(buffer), offset, bytes);
    return this.#batcher.completion(bytes);
  }

  /** Reads as much as `into` holds. */
  async read(buffer: Buffer, into: ArrayBufferView, offset = 0): Promise<EventTimes> {
    const bytes = bytesOf(into);
    buffer.checkRange(offset, bytes.length);
    addon().readBuffer(this.handle, this.#own(buffer), offset, bytes, this.#pinned.has(bytes.buffer));
    return this.#batcher.completion(bytes);
  }

  /** Repeats a pattern of 1, 2, 4, ... 128 bytes, by default zeros. */
  async fill(
    buffer: Buffer,
    pattern: ArrayBufferView = new Uint8Array(1),
    offset = 0,
    byteLength = buffer.byteLength - offset,
  ): Promise<EventTimes> {
    buffer.checkRange(offset, byteLength);
    const wide = widePattern(pattern, offset, byteLength, this.context.device.info.type === 'gpu' ? 16 : 128);
    addon().fillBuffer(this.handle, this.#own(buffer), offset, byteLength, wide);
    return this.#batcher.completion();
  }

  async copy(
    from: Buffer,
    to: Buffer,
    { fromOffset = 0, toOffset = 0, byteLength = from.byteLength - fromOffset }: BufferCopy = {},
  ): Promise<EventTimes> {
    from.checkRange(fromOffset, byteLength);
    to.checkRange(toOffset, byteLength);
    addon().copyBuffer(this.handle, this.#own(from), this.#own(to), fromOffset, toOffset, byteLength);
    return this.#batcher.completion();
  }

  async writeImage(image: Image, data: ArrayBufferView, transfer: ImageTransfer = {}): Promise<EventTimes> {
    const bytes = bytesOf(data);
    addon().writeImage(this.handle, this.#own(image), ...layOut(image, bytes.length, transfer), bytes);
    return this.#batcher.completion(bytes);
  }

  async readImage(image: Image, into: ArrayBufferView, transfer: ImageTransfer = {}): Promise<EventTimes> {
    const bytes = bytesOf(into);
    addon().readImage(this.handle, this.#own(image), ...layOut(image, bytes.length, transfer), bytes);
    return this.#batcher.completion(bytes);
  }

  /** The colour is red, green, blue and alpha as a kernel would write them: 0 to 1 for a UNORM type. */
  async fillImage(image: Image, colour: readonly number[] = [], rect?: ImageBox): Promise<EventTimes> {
    if (image.buffer) return this.#fillThroughBuffer(image, image.buffer, colour, rect);
    const { type } = image.format;
    const components = type.includes('SIGNED_INT') ? new Uint32Array(4) : new Float32Array(4);
    components.set(colour.slice(0, 4));
    addon().fillImage(this.handle, this.#own(image), image.region(rect), bytesOf(components));
    return this.#batcher.completion();
  }

  /** Copies a part, by default all of `from`, to a place in an image of the same format. */
  async copyImage(
    from: Image,
    to: Image,
    rect?: ImageBox,
    place: Pick<ImageBox, 'x' | 'y' | 'z'> = { x: 0, y: 0 },
  ): Promise<EventTimes> {
    const source = from.region(rect);
    const target = to.region({ ...place, width: source[3], height: source[4], depth: source[5] });
    if (from.buffer)
      return this.copyBufferToImage(
        from.buffer,
        to,
        { ...place, width: source[3], height: 1, depth: 1 },
        source[0] * from.pixelBytes,
      );
    if (to.buffer) return this.copyImageToBuffer(from, to.buffer, rect, target[0] * to.pixelBytes);
    addon().copyImage(this.handle, this.#own(from), this.#own(to), source, target);
    return this.#batcher.completion();
  }

  async copyImageToBuffer(image: Image, buffer: Buffer, rect?: ImageBox, offset = 0): Promise<EventTimes> {
    buffer.checkRange(offset, 1);
    const [region] = layOut(image, buffer.byteLength - offset, { rect });
    const [fromOffset, byteLength] = [region[0] * image.pixelBytes, region[3] * image.pixelBytes];
    if (image.buffer) return this.copy(image.buffer, buffer, { fromOffset, toOffset: offset, byteLength });
    addon().copyImageToBuffer(this.handle, this.#own(image), this.#own(buffer), region, offset);
    return this.#batcher.completion();
  }

  async copyBufferToImage(buffer: Buffer, image: Image, rect?: ImageBox, offset = 0): Promise<EventTimes> {
    buffer.checkRange(offset, 1);
    const [region] = layOut(image, buffer.byteLength - offset, { rect });
    const [toOffset, byteLength] = [region[0] * image.pixelBytes, region[3] * image.pixelBytes];
    if (image.buffer) return this.copy(buffer, image.buffer, { fromOffset: offset, toOffset, byteLength });
    addon().copyBufferToImage(this.handle, this.#own(buffer), this.#own(image), region, offset);
    return this.#batcher.completion();
  }

  /** @internal */
  async setPinned(wrapper: Handle, array: Uint8Array, pinned: boolean): Promise<EventTimes> {
    addon()[pinned ? 'pin' : 'unpin'](this.handle, wrapper, array);
    if (array.length === array.buffer.byteLength) this.#pinned[pinned ? 'add' : 'delete'](array.buffer);
    return this.#batcher.completion(array);
  }

  /** Resolves once every command so far has ended. A failure rejects only its own command's promise. */
  async finish(): Promise<void> {
    await this.#batcher.submit(this.handle);
  }

  override dispose(): void {
    this.#batcher.submitRecorded();
    super.dispose();
  }

  /** PoCL crashes where it fills or copies an image that lies in a buffer, so both go through that buffer. */
  async #fillThroughBuffer(
    image: Image,
    buffer: Buffer,
    colour: readonly number[],
    rect?: ImageBox,
  ): Promise<EventTimes> {
    const [x, , , width] = image.region(rect);
    const [start, bytes] = [x * image.pixelBytes, width * image.pixelBytes];
    using pixel = new Image2D(image.context, 1, 1, image.format, image.access);
    const commands = [this.fillImage(pixel, colour), this.copyImageToBuffer(pixel, buffer, undefined, start)];
    for (let done = image.pixelBytes; done < bytes; done *= 2)
      commands.push(
        this.copy(buffer, buffer, {
          fromOffset: start,
          toOffset: start + done,
          byteLength: Math.min(done, bytes - done),
        }),
      );
    return (await Promise.all(commands)).at(-1)!;
  }

  #own(object: BuiltKernel | Buffer | Image): Handle {
    if (object.context === this.context) return object.handle;
    fail('object-misused', {
      message: `The queue and the ${object.constructor.name} belong to different contexts.`,
      fix: 'Create both in one context.',
    });
  }
}

export interface BufferCopy {
  fromOffset?: number;
  toOffset?: number;
  /** By default, the rest of the source. */
  byteLength?: number;
}

/**
 * The same fill with a pattern nearer to the `quickest` length. CPU drivers copy one pattern at a time. NVIDIA's is 7
 * times as fast with 16 bytes as with one, and 12 times as fast as with 128.
 */
function widePattern(pattern: ArrayBufferView, offset: number, byteLength: number, quickest: number): Uint8Array {
  const bytes = bytesOf(pattern);
  const fits = (size: number) => 128 % size === 0 && offset % size === 0 && byteLength % size === 0;
  if (!fits(bytes.length)) {
    fail('driver-refused-transfer', {
      message: `A pattern of ${bytes.length} bytes cannot fill ${byteLength} bytes at offset ${offset}.`,
      fix: 'Use a pattern of 1, 2, 4, ... 128 bytes that divides both the length and the offset.',
    });
  }
  let size = bytes.length;
  while (size < quickest && fits(2 * size)) size *= 2;
  return new Uint8Array(size).map((_, i) => bytes[i % bytes.length]!);
}

/** The region and the pitch of a transfer between an image and so many bytes. */
function layOut(image: Image, available: number, transfer: ImageTransfer): [NativeBox, number] {
  const region = image.region(transfer.rect);
  const [, , , width, height, depth] = region;
  const row = width * image.pixelBytes;
  const pitch = transfer.pitch ?? row;
  if (!isCount(pitch, row)) {
    fail('driver-refused-transfer', {
      message: `A pitch of ${pitch} bytes cannot hold rows of ${row}.`,
      fix: 'Give the pitch in bytes, or leave it out.',
    });
  }
  const needed = pitch * (height * depth - 1) + row;
  if (available < needed) {
    fail('driver-refused-transfer', {
      message: `${width} × ${height}${depth > 1 ? ` × ${depth}` : ''} pixels of ${image.pixelBytes} bytes take ${needed} bytes, but there are ${available}.`,
      fix: "Match the data to the image's size, channels and type.",
    });
  }
  return [region, pitch];
}
