/** One argument's buffer or image on the device, kept from run to run. */
import { pixelBytes } from '../../../common/plan/buffer-format.js';
import { fullScale } from '../../../common/plan/memory.js';
import type { Memory } from '../../../common/plan/plan.js';
import { Buffer, Image2D, type Access, type Context } from '../../opencl/index.js';
import { asNumbers, viewOf } from '../pixels/samples.js';
import { borrow } from '../pixels/spare.js';

/**
 * A buffer gets room for this many more rows than it needs. The work-items of a rounded-up launch then write into
 * memory of our own, where a marker shows it, instead of into a CPU driver's heap, which would crash a later run.
 */
const SPARE_ROWS = 32;
const MARKER = new Uint8Array(4096).fill(0xa5);
const WIDEST_PATTERN = 128;

export interface AllocationKind {
  memory: Memory;
  access: Access;
  /** A simulator, and constant memory, need the exact size. */
  padded: boolean;
}

export interface Readback {
  bytes: Uint8Array;
  /** The first byte past the end that a kernel has changed. */
  overrun?: number;
}

function repeated(pattern: Uint8Array, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  return pattern.some(Boolean) ? globalThis.Buffer.from(bytes.buffer).fill(pattern) : bytes;
}

function inPlanes(pixel: Uint8Array, { width, height, format: { stride }, bytes }: Memory): Uint8Array {
  const size = pixel.length / stride;
  const plane = (_: unknown, lane: number) =>
    repeated(pixel.subarray(lane * size).subarray(0, size), width * height * size);
  return globalThis.Buffer.concat(Array.from({ length: stride }, plane), bytes);
}

export class Allocation {
  readonly object: Buffer | Image2D;
  /** Counts the changes of its contents. */
  version = 0;
  /** What was last uploaded, for as long as no kernel may have changed it. */
  private contents: { picture: WeakRef<object>; recipe: string } | undefined;
  private readonly memory: Memory;
  private readonly hasMarker: boolean;
  private markerStands = false;

  constructor(
    private readonly context: Context,
    { memory, access, padded }: AllocationKind,
  ) {
    const { width, height, bytes, image, dimensions, format } = memory;
    const spare = Math.max(16 * MARKER.length, dimensions === 2 ? SPARE_ROWS * width * pixelBytes(format) : 0);
    this.memory = memory;
    this.hasMarker = !image && padded && bytes + spare <= context.device.info.limits.allocationBytes;
    this.object = image
      ? new Image2D(context, width, height, image, access)
      : new Buffer(context, Math.max(1, bytes + (this.hasMarker ? spare : 0)), access);
  }

  /** For a launch that may write to it. */
  touch(): void {
    this.version++;
    this.contents = undefined;
  }

  /** Given what it holds now, gives a function that undoes whatever changes it afterwards. */
  checkpoint(bytes: Uint8Array): () => Promise<void> {
    const { version, contents } = this;
    return async () => {
      if (this.version === version) return;
      await this.write(bytes);
      this.version = version;
      this.contents = contents;
    };
  }

  dispose(): void {
    this.touch();
    this.object.dispose();
  }

  /** From memory that holds the same samples, whether either is a buffer or an image. */
  copy({ object: from, memory: { bytes } }: Allocation): Promise<unknown> {
    const { object: to, memory } = this;
    const { queue } = this.context;
    this.touch();
    if (to instanceof Image2D)
      return from instanceof Image2D ? queue.copyImage(from, to) : queue.copyBufferToImage(from, to);
    const byteLength = Math.min(bytes, memory.bytes);
    const copied =
      from instanceof Image2D ? queue.copyImageToBuffer(from, to) : byteLength && queue.copy(from, to, { byteLength });
    return Promise.all([copied, this.mark()]);
  }

  holds(picture: object, recipe: string): boolean {
    return this.contents?.picture.deref() === picture && this.contents.recipe === recipe;
  }

  remember(picture: object, recipe: string): void {
    this.contents = { picture: new WeakRef(picture), recipe };
  }

  write(bytes: Uint8Array): Promise<unknown> {
    this.touch();
    const { object, context } = this;
    if (object instanceof Image2D) return context.queue.writeImage(object, bytes);
    return Promise.all([bytes.length && context.queue.write(object, bytes), this.mark()]);
  }

  /** In place of a fill, for a launch that writes all of it. */
  leave(): Promise<unknown> | undefined {
    this.touch();
    return this.mark();
  }

  fill(pattern: Uint8Array): Promise<unknown> {
    const { object, memory } = this;
    const { queue, device } = this.context;
    this.touch();
    const unit = pattern.every((byte) => byte === pattern[0]) ? pattern.subarray(0, 1) : pattern;
    if (memory.format.planar && unit.length > 1) return this.write(inPlanes(pattern, memory));
    if (object instanceof Image2D) {
      // PoCL fills an image pixel by pixel, many times slower than it copies one.
      if (device.info.type === 'cpu') return this.write(repeated(unit, memory.bytes));
      const { sample, normalized, order } = memory.format;
      const colour = Array.from(asNumbers(viewOf(pattern.slice(), sample)), (value) =>
        normalized ? value / fullScale(sample) : value,
      );
      return queue.fillImage(object, order === 'bgra' ? [2, 1, 0, 3].map((lane) => colour[lane]!) : colour);
    }
    // After any write but a whole one, Oclgrind takes the rest of a buffer as uninitialised for good.
    const whole = device.info.name.startsWith('Oclgrind') ? 0 : memory.bytes - (memory.bytes % WIDEST_PATTERN);
    if (WIDEST_PATTERN % unit.length || !whole) return this.write(repeated(unit, memory.bytes));
    const rest = memory.bytes - whole;
    return Promise.all([
      queue.fill(object, unit, 0, whole),
      rest && queue.write(object, repeated(unit, rest), whole),
      this.mark(),
    ]);
  }

  async read(room: (byteLength: number) => ArrayBuffer = borrow): Promise<Readback> {
    const { object, memory } = this;
    const { queue } = this.context;
    const all = globalThis.Buffer.from(room(memory.bytes + (this.hasMarker ? MARKER.length : 0)));
    if (all.length) await (object instanceof Image2D ? queue.readImage(object, all) : queue.read(object, all));
    const bytes = new Uint8Array(all.buffer, 0, memory.bytes);
    const tail = all.subarray(memory.bytes);
    if (!this.hasMarker || tail.equals(MARKER)) return { bytes };
    this.markerStands = false;
    return { bytes, overrun: tail.findIndex((byte) => byte !== MARKER[0]) };
  }

  private mark(): Promise<unknown> | undefined {
    if (!this.hasMarker || this.markerStands || this.object instanceof Image2D) return undefined;
    this.markerStands = true;
    return this.context.queue.write(this.object, MARKER, this.memory.bytes);
  }
}
