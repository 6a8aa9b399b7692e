import { largestImage, type ImageFormat, type ImageType } from '../../common/device.js';
import { fail } from '../../common/findings/failure.js';
import type { Rect, Samples } from '../../common/picture.js';
import { product } from '../../common/sizes.js';
import { addon, type NativeBox } from './addon.js';
import type { EventTimes } from './batcher.js';
import { Buffer, type BufferContext } from './buffer.js';
import type { DeviceContext } from './device.js';
import { arrayOfFormat, codesOfFormat, describeFormat, pixelBytes } from '../../common/image-formats.js';
import { accessFlags, checkAllocation, isCount, ownBytes, rectInside, type Access } from './memory.js';
import { lookUp, Resource } from './resource.js';

/** A rectangle, in the slices from `z` on. By default it goes through all of them. */
export interface ImageBox extends Rect {
  z?: number;
  depth?: number;
}

export interface ImageTransfer {
  /** The whole image by default. */
  rect?: ImageBox;
  /** Bytes from one row of the array to the next. By default the rows touch. */
  pitch?: number;
}

/** A context, with the part of its queue that an image uses. */
interface ImageContext extends DeviceContext {
  readonly queue: BufferContext['queue'] &
    Record<
      'writeImage' | 'readImage',
      (image: Image, data: ArrayBufferView, transfer?: ImageTransfer) => Promise<EventTimes>
    > & {
      fillImage(image: Image, colour?: readonly number[], rect?: ImageBox): Promise<EventTimes>;
    };
}

const OBJECT_TYPES: Record<ImageType, number> = {
  image2d_t: 0x10f1,
  image3d_t: 0x10f2,
  image2d_array_t: 0x10f3,
  image1d_t: 0x10f4,
  image1d_array_t: 0x10f5,
  image1d_buffer_t: 0x10f6,
};

/**
 * Device memory for any of OpenCL's image types. It holds anything until it is written or filled. The layers of an
 * array are its last side: the height of an `image1d_array_t`, and the depth of an `image2d_array_t`.
 */
export class Image extends Resource {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly pixelBytes: number;
  /** What an `image1d_buffer_t` lies in. */
  readonly buffer: Buffer | undefined;
  readonly #ownsBuffer: boolean;

  /** An `image1d_buffer_t` may be given a buffer in place of its sides, and then shares that buffer's bytes. */
  constructor(
    readonly context: ImageContext,
    readonly type: ImageType,
    sides: readonly number[] | Buffer,
    readonly format: ImageFormat,
    readonly access: Access = 'rw',
    /** @internal */
    mayBeUnlisted = false,
  ) {
    const [flags, codes, objectType] = [
      accessFlags(access),
      codesOfFormat(format),
      lookUp('image type', OBJECT_TYPES, type),
    ];
    if (!mayBeUnlisted) checkFormat(context, format, access);
    const all = sides instanceof Buffer ? sidesOver(context, type, sides, format) : sides;
    checkSize(context, type, all);
    const [width = 1, height = 1, depth = 1] = all;
    const bytes = product(all) * pixelBytes(format);
    checkAllocation(context, `An image of ${all.join(' × ')}`, bytes);
    const buffer =
      sides instanceof Buffer ? sides : type === 'image1d_buffer_t' ? new Buffer(context, bytes) : undefined;
    const layers = { image1d_array_t: height, image2d_array_t: depth }[type as string] ?? 0;
    super(
      'image',
      addon().createImage(
        context.handle,
        flags,
        ...codes,
        objectType,
        [width, type.startsWith('image1d') ? 0 : height, type === 'image3d_t' ? depth : 0, layers],
        buffer ? 0 : ownBytes(context, bytes),
        buffer?.handle,
      ),
    );
    [this.width, this.height, this.depth, this.pixelBytes] = [width, height, depth, pixelBytes(format)];
    this.buffer = buffer;
    this.#ownsBuffer = buffer !== sides;
  }

  /**
   * NVIDIA's driver takes formats that it does not list, and captured programs use them.
   * @internal
   */
  static ifDriverTakes(
    context: ImageContext,
    type: ImageType,
    sides: readonly number[],
    format: ImageFormat,
    access: Access,
  ): Image {
    try {
      return new Image(context, type, sides, format, access, true);
    } catch (thrown) {
      checkFormat(context, format, access);
      throw thrown;
    }
  }

  write(data: ArrayBufferView, transfer?: ImageTransfer): Promise<EventTimes> {
    return this.context.queue.writeImage(this, data, transfer);
  }

  /** Reads the image, or a part of it, into a new array of the type that suits its format. */
  read(transfer?: { rect?: ImageBox }): Promise<Samples>;
  read<T extends ArrayBufferView>(transfer: ImageTransfer & { into: T }): Promise<T>;
  async read(transfer: ImageTransfer & { into?: ArrayBufferView } = {}): Promise<ArrayBufferView> {
    const pixels = product(this.region(transfer.rect).slice(3));
    const into = transfer.into ?? new (arrayOfFormat(this.format))(new ArrayBuffer(pixels * this.pixelBytes));
    await this.context.queue.readImage(this, into, transfer);
    return into;
  }

  /** The colour is red, green, blue and alpha as a kernel would write them, by default zeros. */
  fill(colour?: readonly number[], rect?: ImageBox): Promise<EventTimes> {
    return this.context.queue.fillImage(this, colour, rect);
  }

  override dispose(): void {
    super.dispose();
    if (this.#ownsBuffer) this.buffer?.dispose();
  }

  /** @internal */
  region(box?: ImageBox): NativeBox {
    const { x, y, width, height } = rectInside('an image', this, box);
    const { z = 0, depth = this.depth - z } = box ?? {};
    if (isCount(z) && isCount(depth, 1) && z + depth <= this.depth) return [x, y, z, width, height, depth];
    fail('driver-refused-transfer', {
      message: `${depth} slices from ${z} on are not a part of an image of ${this.depth}.`,
      fix: 'Give whole slices inside it.',
    });
  }

  /** @internal Where pixels lie that follow each other, and fill whole steps of the image's last side. */
  boxOfRun(first: number, count: number): ImageBox {
    const { width, height, depth } = this;
    if (depth > 1) return { x: 0, y: 0, z: first / (width * height), width, height, depth: count / (width * height) };
    return height > 1
      ? { x: 0, y: first / width, width, height: count / width }
      : { x: first, y: 0, width: count, height };
  }
}

/** An image for an `image2d_t`. */
export class Image2D extends Image {
  constructor(context: ImageContext, width: number, height: number, format: ImageFormat, access?: Access) {
    super(context, 'image2d_t', [width, height], format, access);
  }
}

function sidesOver(context: DeviceContext, type: ImageType, buffer: Buffer, format: ImageFormat): number[] {
  if (type === 'image1d_buffer_t' && buffer.context === context)
    return [Math.floor(buffer.byteLength / pixelBytes(format))];
  fail('object-misused', {
    message: 'Only an image1d_buffer_t lies in a buffer, and only in one of its own context.',
    fix: 'Give the sides of the image, and copy the buffer into it.',
  });
}

function checkFormat(context: DeviceContext, format: ImageFormat, access: Access): void {
  const { name, imageFormats } = context.device.info;
  const offered = access === 'r' ? imageFormats.read : imageFormats.write;
  const orders = offered.filter(({ type }) => type === format.type).map(({ order }) => order);
  if (orders.includes(format.order)) return;
  fail('driver-refused-image', {
    message: `${name} has no ${describeFormat(format)} images that a kernel can ${access === 'r' ? 'read' : 'write'}.`,
    fix: orders.length ? `Use one of the orders ${orders.join(', ')}, or a buffer.` : 'Use another type, or a buffer.',
  });
}

function checkSize(context: DeviceContext, type: ImageType, sides: readonly number[]): void {
  const { name, limits } = context.device.info;
  const largest = largestImage(type, limits);
  if (sides.length && sides.every((side, i) => isCount(side, 1) && side <= (largest[i] ?? 1))) return;
  fail('driver-refused-image', {
    message: `${name} has images from ${largest.map(() => 1).join(' × ')} to ${largest.join(' × ')}, not ${sides.join(' × ')}.`,
    fix: 'Use a size in that range, or a buffer.',
  });
}
