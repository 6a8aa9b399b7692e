/** One argument's buffer or image on the device, kept from run to run. */
import { keptIn } from '../../../common/maps.js';
import { pixelBytes, pixelsIn } from '../../../common/plan/buffer-format.js';
import { imageExtent } from '../../../common/plan/image-types.js';
import { fullScale } from '../../../common/plan/memory.js';
import type { Memory } from '../../../common/plan/plan.js';
import { Buffer, Image, type Access, type Context } from '../../opencl/index.js';
import { asNumbers, viewOf } from '../pixels/samples.js';
import { borrow } from '../pixels/spare.js';

/**
 * A buffer gets room for this many more rows than it needs. The work-items of a rounded-up launch then write into
 * memory of our own, where a marker shows it, instead of into a CPU driver's heap, which would crash a later run.
 */
const SPARE_ROWS = 32;
/** Likewise for a volume, whose launch is rounded up along z too. */
const SPARE_SLICES = 8;
const MARKER = new Uint8Array(4096).fill(0xa5);
const WIDEST_PATTERN = 128;

export interface AllocationKind {
  memory: Memory;
  access: Access;
  /** A simulator, and constant memory, need the exact size. */
  padded: boolean;
  /** The buffer lies in these, so that reading it copies nothing. */
  pages?: Uint8Array<ArrayBuffer>;
}

export interface Readback {
  bytes: Uint8Array;
  /** The first byte past the end that a kernel has changed. */
  overrun?: number;
}

export function spareBytes({ width, height, depth, dimensions, format }: Memory): number {
  const rows = SPARE_ROWS + (depth ? SPARE_SLICES * height : 0);
  return Math.max(16 * MARKER.length, dimensions === 2 ? rows * width * pixelBytes(format) : 0);
}

function repeated(pattern: Uint8Array, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  return pattern.some(Boolean) ? globalThis.Buffer.from(bytes.buffer).fill(pattern) : bytes;
}

function inPlanes(pixel: Uint8Array, { width, height, depth = 1, format: { stride }, bytes }: Memory): Uint8Array {
  const size = pixel.length / stride;
  const plane = (_: unknown, index: number) =>
    repeated(pixel.subarray((index % stride) * size).subarray(0, size), width * height * size);
  return globalThis.Buffer.concat(Array.from({ length: stride * depth }, plane), bytes);
}

export class Allocation {
  readonly object: Buffer | Image;
  readonly memory: Memory;
  private readonly pages: AllocationKind['pages'];
  /** Counts the changes of its contents. */
  version = 0;
  /** What was last uploaded, for as long as no kernel may have changed it. */
  private contents: { picture: WeakRef<object>; recipe: string } | undefined;
  private readonly hasMarker: boolean;
  private markerStands = false;
  private readonly parts = new Map<string, Buffer>();

  constructor(
    private readonly context: Context,
    { memory, access, padded, pages }: AllocationKind,
  ) {
    const { bytes, image, imageType } = memory;
    const spare = spareBytes(memory);
    this.memory = memory;
    this.pages = pages;
    this.hasMarker = !image && padded && bytes + spare <= context.device.info.limits.allocationBytes;
    this.object = image
      ? Image.ifDriverTakes(context, imageType!, imageExtent(memory), image, access)
      : new Buffer(context, Math.max(1, bytes + (this.hasMarker ? spare : 0)), access, pages);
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
    for (const each of [...this.parts.values(), this.object]) each.dispose();
  }

  /** A sub-buffer. */
  part({ from, count }: { from: number; count: number }): Buffer {
    return keptIn(this.parts, `${from} ${count}`, () => (this.object as Buffer).part(from, count));
  }

  /** From memory that holds the same samples, whether either is a buffer or an image. It may take them from a larger one. */
  copy(source: Allocation, firstPixel = 0): Promise<unknown> {
    const { object: from } = source;
    const { object: to, memory } = this;
    const { queue } = this.context;
    const fromOffset = firstPixel * pixelBytes(memory.format);
    this.touch();
    if (from instanceof Buffer) {
      if (to instanceof Image) return queue.copyBufferToImage(from, to, undefined, fromOffset);
      const byteLength = Math.min(source.memory.bytes - fromOffset, memory.bytes);
      return Promise.all([byteLength && queue.copy(from, to, { fromOffset, byteLength }), this.mark()]);
    }
    const box = from.boxOfRun(firstPixel, pixelsIn(memory));
    if (to instanceof Buffer) return Promise.all([queue.copyImageToBuffer(from, to, box), this.mark()]);
    if (from.type === to.type) return queue.copyImage(from, to, box);
    // Images of two types may not even have the same sides.
    using between = new Buffer(this.context, memory.bytes);
    return Promise.all([queue.copyImageToBuffer(from, between, box), queue.copyBufferToImage(between, to)]);
  }

  /** For a buffer that gathers what the slices of a volume leave. */
  append({ object: from, memory }: Allocation, firstPixel: number): Promise<unknown> | undefined {
    const [to, { queue }] = [this.object as Buffer, this.context];
    const [toOffset, byteLength] = [firstPixel, pixelsIn(memory)].map((pixels) => pixels * pixelBytes(memory.format));
    this.touch();
    if (from instanceof Image) return queue.copyImageToBuffer(from, to, undefined, toOffset);
    return byteLength ? queue.copy(from, to, { toOffset, byteLength }) : undefined;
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
    if (object instanceof Image) return context.queue.writeImage(object, bytes);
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
    if (object instanceof Image) {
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
    const length = memory.bytes + (this.hasMarker ? MARKER.length : 0);
    const all = globalThis.Buffer.from(this.pages?.buffer ?? room(length), 0, length);
    if (all.length) await (object instanceof Image ? queue.readImage(object, all) : queue.read(object, all));
    const bytes = new Uint8Array(all.buffer, 0, memory.bytes);
    const tail = all.subarray(memory.bytes);
    if (!this.hasMarker || tail.equals(MARKER)) return { bytes };
    this.markerStands = false;
    return { bytes, overrun: tail.findIndex((byte) => byte !== MARKER[0]) };
  }

  private mark(): Promise<unknown> | undefined {
    if (!this.hasMarker || this.markerStands || this.object instanceof Image) return undefined;
    this.markerStands = true;
    return this.context.queue.write(this.object, MARKER, this.memory.bytes);
  }
}
