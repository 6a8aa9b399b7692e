import { fail } from '../../common/findings/failure.js';
import { addon } from './addon.js';
import type { EventTimes } from './batcher.js';
import type { DeviceContext } from './device.js';
import { accessFlags, checkAllocation, isCount, ownBytes, type Access } from './memory.js';
import { Resource } from './resource.js';

/** A typed array's class, such as `Float32Array`. */
interface ArrayType<T> {
  new (length: number): T;
  BYTES_PER_ELEMENT: number;
}

/** A context, with the part of its queue that a buffer uses. */
export interface BufferContext extends DeviceContext {
  readonly queue: Record<
    'write' | 'read',
    (buffer: Buffer, data: ArrayBufferView, offset?: number) => Promise<EventTimes>
  > & {
    fill(buffer: Buffer, pattern?: ArrayBufferView): Promise<EventTimes>;
  };
}

/** Device memory for a `global` or `constant` pointer. It holds anything until it is written or filled. */
export class Buffer extends Resource {
  constructor(
    readonly context: BufferContext,
    readonly byteLength: number,
    readonly access: Access = 'rw',
    /** @internal An array must outlive the commands that use the buffer. */
    within?: { buffer: Buffer; offset: number } | Uint8Array,
  ) {
    if (!isCount(byteLength, 1)) {
      fail('object-misused', {
        message: `A buffer cannot have ${byteLength} bytes.`,
        fix: 'Give a whole number from 1.',
      });
    }
    checkAllocation(context, 'The buffer', byteLength);
    const own = within ? 0 : ownBytes(context, byteLength);
    super(
      'buffer',
      within && 'offset' in within
        ? addon().createSubBuffer(within.buffer.handle, within.offset, byteLength)
        : addon().createBuffer(context.handle, accessFlags(access), byteLength, own, within),
    );
  }

  /** @internal */
  part(offset: number, byteLength: number): Buffer {
    this.checkRange(offset, byteLength);
    return new Buffer(this.context, byteLength, this.access, { buffer: this, offset });
  }

  write(data: ArrayBufferView, offset = 0): Promise<EventTimes> {
    return this.context.queue.write(this, data, offset);
  }

  /** Reads from an offset in bytes: as much as an array holds, or the rest into a new array of a given type. */
  async read<T extends ArrayBufferView>(into: T | ArrayType<T>, offset = 0): Promise<T> {
    if (typeof into === 'function') this.checkRange(offset, this.byteLength - offset);
    const array =
      typeof into === 'function' ? new into(Math.floor((this.byteLength - offset) / into.BYTES_PER_ELEMENT)) : into;
    await this.context.queue.read(this, array, offset);
    return array;
  }

  /** Repeats a pattern of 1, 2, 4, ... 128 bytes, by default zeros. */
  fill(pattern?: ArrayBufferView): Promise<EventTimes> {
    return this.context.queue.fill(this, pattern);
  }

  /** @internal */
  checkRange(offset: number, bytes: number): void {
    if (isCount(offset) && isCount(bytes, 1) && offset + bytes <= this.byteLength) return;
    fail('driver-refused-transfer', {
      message: `${bytes} bytes at offset ${offset} are not a part of a buffer of ${this.byteLength} bytes.`,
      fix: 'Transfer at least one byte, and stay inside the buffer. Offsets count bytes.',
    });
  }
}
