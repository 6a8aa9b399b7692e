/** What buffers and images have in common. */
import { fail } from '../../common/findings/failure.js';
import type { Rect } from '../../common/picture.js';
import type { DeviceContext } from './device.js';
import { lookUp } from './resource.js';

/** What kernels may do with the memory. The program itself can always read and write it. */
export type Access = 'r' | 'w' | 'rw';

export const accessFlags = (access: Access): number => lookUp('access', { rw: 1, w: 2, r: 4 }, access);

export const isCount = (value: number, least = 0): boolean => Number.isSafeInteger(value) && value >= least;

export function checkAllocation(context: DeviceContext, what: string, bytes: number): void {
  const { name, limits } = context.device.info;
  if (bytes <= limits.allocationBytes) return;
  fail('device-out-of-memory', {
    message: `${what} takes ${bytes} bytes, and ${name} allows ${limits.allocationBytes} in one piece.`,
  });
}

/**
 * A CPU driver asks the process's allocator for aligned memory. Electron's rounds that up to a power of two, and ends
 * the process from 2 GiB on, so large memory lies in pages of the addon's own.
 */
export const ownBytes = (context: DeviceContext, bytes: number): number =>
  context.device.info.type === 'cpu' && bytes > 1 << 28 ? bytes : 0;

export function bytesOf(data: ArrayBufferView): Uint8Array {
  if (data instanceof Uint8Array) return data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  fail('object-misused', {
    message: `Data must be a typed array or a DataView, not ${Array.isArray(data) ? 'a plain array' : typeof data}.`,
    fix: 'Wrap it in the type that the kernel uses, as in Float32Array.from(values).',
  });
}

/** The whole by default. */
export function rectInside(what: string, whole: { width: number; height: number }, rect?: Rect): Rect {
  const { x, y, width, height } = rect ?? { x: 0, y: 0, width: whole.width, height: whole.height };
  const counts = isCount(x) && isCount(y) && isCount(width, 1) && isCount(height, 1);
  if (counts && x + width <= whole.width && y + height <= whole.height) return { x, y, width, height };
  fail('driver-refused-transfer', {
    message: `${width} × ${height} pixels at (${x}, ${y}) are not a part of ${what} of ${whole.width} × ${whole.height}.`,
    fix: 'Give a rectangle of whole pixels inside it.',
  });
}
