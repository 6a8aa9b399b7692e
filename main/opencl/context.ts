import type { ImageType } from '../../common/device.js';
import { keptIn } from '../../common/maps.js';
import type { SamplerSettings } from '../../common/source/facts.js';
import type { Handle } from './addon.js';
import { Buffer } from './buffer.js';
import { chooseDevice, type DeviceSelector } from './choose-device.js';
import { Device, listDevices, namedDevices } from './device.js';
import { Image, Image2D } from './image.js';
import { Matrix } from './matrix.js';
import { bytesOf, type Access } from './memory.js';
import { Pin } from './pin.js';
import { checkPixelData, formatOfPixels, type Pixels } from './pixels.js';
import { Queue } from './queue.js';
import { Resource } from './resource.js';
import { Sampler } from './sampler.js';

/** Opens the best device that matches. Only if that fails are the others tried, to find those that work. */
async function opening(wanted: Device | DeviceSelector | undefined, open: (device: Device) => Promise<Context>) {
  if (wanted instanceof Device) return open(wanted);
  const bestOf = (devices: Device[]) => {
    const infos = devices.map(({ info }) => info);
    return devices[infos.indexOf(chooseDevice(infos, wanted))]!;
  };
  return open(bestOf(await namedDevices())).catch(async () => open(bestOf(await listDevices())));
}

/** Resolves to the object once it has its first contents, and disposes of it if it cannot get them. */
async function initialised<T extends Disposable>(object: T, initialise: (object: T) => Promise<unknown>): Promise<T> {
  try {
    await initialise(object);
    return object;
  } catch (error) {
    object[Symbol.dispose]();
    throw error;
  }
}

const sharedContexts = new Map<Device, Promise<Context>>();

/** One device, opened. Programs, buffers and images work together only if they share their context. */
export class Context extends Resource {
  #queue: Queue | undefined;
  /** @internal They are disposed of with it. */
  readonly dependents: Disposable[] = [];

  private constructor(
    handle: Handle,
    readonly device: Device,
  ) {
    super('context', handle);
  }

  /** Opens a device, by default the best one. */
  static create(device?: Device | DeviceSelector): Promise<Context> {
    return opening(device, async (chosen) => new Context(await chosen.open(), chosen));
  }

  /** The one context of a device that the whole process shares, which needs no disposal. */
  static shared(device?: Device | DeviceSelector): Promise<Context> {
    return opening(device, async (chosen) => {
      const creating = keptIn(sharedContexts, chosen, () => Context.create(chosen));
      const context = await creating.catch((error: unknown) => {
        sharedContexts.delete(chosen);
        throw error;
      });
      if (!context.disposed) return context;
      if (sharedContexts.get(chosen) === creating) sharedContexts.delete(chosen);
      return Context.shared(chosen);
    });
  }

  /** The queue that is used wherever none is named. */
  get queue(): Queue {
    if (!this.#queue || this.#queue.disposed) this.#queue = new Queue(this);
    return this.#queue;
  }

  /** A buffer that holds the data, or so many zero bytes. */
  async createBuffer(access: Access, contents: ArrayBufferView | number): Promise<Buffer> {
    if (typeof contents === 'number') return initialised(new Buffer(this, contents, access), (buffer) => buffer.fill());
    return initialised(new Buffer(this, bytesOf(contents).length, access), (buffer) => buffer.write(contents));
  }

  /** An image that holds the pixels' data, or zeros if they have none. With a `type`, their `depth` counts slices. */
  createImage(access: Access, pixels: Pixels): Promise<Image2D>;
  createImage(access: Access, pixels: Omit<Pixels, 'height'> & { height?: number }, type: ImageType): Promise<Image>;
  async createImage(
    access: Access,
    pixels: Omit<Pixels, 'height'> & { height?: number },
    type?: ImageType,
  ): Promise<Image> {
    const { width, height = 1, depth = 1, data } = pixels;
    const rows = type ? { ...pixels, height: height * depth, depth: undefined } : (pixels as Pixels);
    const format = formatOfPixels(rows);
    checkPixelData(rows);
    const image = type
      ? new Image(this, type, [width, height, depth], format, access)
      : new Image2D(this, width, rows.height, format, access);
    return initialised(image, () => (data ? image.write(data) : image.fill()));
  }

  /** An OpenCV matrix that holds the pixels' data, or zeros if they have none. */
  async createMatrix(pixels: Pixels): Promise<Matrix> {
    checkPixelData(pixels);
    const matrix = Matrix.allocate(this, pixels);
    return initialised(matrix, () => (pixels.data ? matrix.write(pixels.data) : matrix.buffer.fill()));
  }

  createSampler(settings?: Partial<SamplerSettings>): Sampler {
    return new Sampler(this, settings);
  }

  createQueue(): Queue {
    return new Queue(this);
  }

  /** Makes transfers to and from an array as fast as the bus allows, until the result is disposed of. */
  pin(array: ArrayBufferView): Promise<Pin> {
    return Pin.create(this, bytesOf(array));
  }

  override dispose(): void {
    Pin.disposeAll(this);
    for (const dependent of this.dependents.splice(0)) dependent[Symbol.dispose]();
    this.#queue?.dispose();
    super.dispose();
  }
}
