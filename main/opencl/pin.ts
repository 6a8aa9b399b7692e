import { fail } from '../../common/findings/failure.js';
import { addon, type Handle } from './addon.js';
import type { DeviceContext } from './device.js';
import type { Queue } from './queue.js';
import { Resource } from './resource.js';

type PinContext = DeviceContext & { readonly queue: Queue; readonly disposed: boolean };

/** Never left to the garbage collector, which could free an array while the driver still has its pages locked. */
const pins = new Set<Pin>();

/** Keeps an array's pages locked for a device. Pinning takes about as long as one transfer, so reuse the array. */
export class Pin extends Resource {
  private constructor(
    handle: Handle,
    readonly context: PinContext,
    private readonly array: Uint8Array,
  ) {
    super('pin', handle);
  }

  /** @internal */
  static async create(context: PinContext, array: Uint8Array): Promise<Pin> {
    if (array.length === 0) fail('object-misused', { message: 'The array is empty.', fix: 'Pin one with elements.' });
    const handle = await addon().wrapArray(context.handle, array);
    try {
      await context.queue.setPinned(handle, array, true);
      const pin = new Pin(handle, context, array);
      pins.add(pin);
      return pin;
    } catch (error) {
      addon().release(handle);
      throw error;
    }
  }

  /** @internal */
  static disposeAll(context: PinContext): void {
    for (const pin of pins) if (pin.context === context) pin.dispose();
  }

  override dispose(): void {
    if (pins.delete(this) && !this.context.disposed) {
      // This fails only on a lost context, which has reported itself already.
      this.context.queue.setPinned(this.handle, this.array, false).catch(() => undefined);
    }
    super.dispose();
  }
}
