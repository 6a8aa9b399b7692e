import type { ImageFormat } from '../../common/device.js';
import { fail } from '../../common/findings/failure.js';
import type { Rect, Samples } from '../../common/picture.js';
import { addon, type NativeRect } from './addon.js';
import type { EventTimes } from './batcher.js';
import type { DeviceContext } from './device.js';
import { arrayOfFormat, codesOfFormat, describeFormat, pixelBytes } from './formats.js';
import { accessFlags, checkAllocation, isCount, ownBytes, rectInside, type Access } from './memory.js';
import { Resource } from './resource.js';

export interface ImageTransfer {
  /** The whole image by default. */
  rect?: Rect;
  /** Bytes from one row of the array to the next. By default the rows touch. */
  pitch?: number;
}

/** A context, with the part of its queue that an image uses. */
interface ImageContext extends DeviceContext {
  readonly queue: Record<
    'writeImage' | 'readImage',
    (image: Image2D, data: ArrayBufferView, transfer?: ImageTransfer) => Promise<EventTimes>
  > & {
    fillImage(image: Image2D, colour?: readonly number[], rect?: Rect): Promise<EventTimes>;
  };
}

/** Device memory for an `image2d_t`. It holds anything until it is written or filled. */
export class Image2D extends Resource {
  readonly pixelBytes: number;

  constructor(
    readonly context: ImageContext,
    readonly width: number,
    readonly height: number,
    readonly format: ImageFormat,
    readonly access: Access = 'rw',
  ) {
    const [flags, codes] = [accessFlags(access), codesOfFormat(format)];
    checkFormat(context, format, access);
    checkSize(context, width, height);
    const bytes = width * height * pixelBytes(format);
    checkAllocation(context, `An image of ${width} × ${height}`, bytes);
    super('image', addon().createImage(context.handle, flags, ...codes, width, height, ownBytes(context, bytes)));
    this.pixelBytes = pixelBytes(format);
  }

  write(data: ArrayBufferView, transfer?: ImageTransfer): Promise<EventTimes> {
    return this.context.queue.writeImage(this, data, transfer);
  }

  /** Reads the image, or a rectangle of it, into a new array of the type that suits its format. */
  read(transfer?: { rect?: Rect }): Promise<Samples>;
  read<T extends ArrayBufferView>(transfer: ImageTransfer & { into: T }): Promise<T>;
  async read(transfer: ImageTransfer & { into?: ArrayBufferView } = {}): Promise<ArrayBufferView> {
    const [, , width, height] = this.region(transfer.rect);
    const into = transfer.into ?? new (arrayOfFormat(this.format))(new ArrayBuffer(width * height * this.pixelBytes));
    await this.context.queue.readImage(this, into, transfer);
    return into;
  }

  /** The colour is red, green, blue and alpha as a kernel would write them, by default zeros. */
  fill(colour?: readonly number[], rect?: Rect): Promise<EventTimes> {
    return this.context.queue.fillImage(this, colour, rect);
  }

  /** @internal */
  region(rect?: Rect): NativeRect {
    const { x, y, width, height } = rectInside('an image', this, rect);
    return [x, y, width, height];
  }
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

function checkSize(context: DeviceContext, width: number, height: number): void {
  const { name, limits } = context.device.info;
  if (isCount(width, 1) && isCount(height, 1) && width <= limits.imageWidth && height <= limits.imageHeight) return;
  fail('driver-refused-image', {
    message: `${name} has images from 1 × 1 to ${limits.imageWidth} × ${limits.imageHeight}, not ${width} × ${height}.`,
    fix: 'Use a size in that range, or a buffer.',
  });
}
