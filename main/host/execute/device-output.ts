/** An output that lies on the device, and is fetched only if someone wants to see it. */
import type { Memory, PlannedOutput } from '../../../common/plan/plan.js';
import type { Stored } from '../../../common/run/host-protocol.js';
import { pictureFrom, tableFrom } from '../pixels/from-device.js';
import type { Allocation } from './allocation.js';

export function storedFrom(
  bytes: Uint8Array,
  memory: Memory,
  { name, scaling, rescale, spacing, affine }: PlannedOutput,
): Stored {
  return memory.dimensions === 2
    ? {
        kind: 'picture',
        picture: { ...pictureFrom(bytes, memory), ...(spacing && { spacing }), ...(affine && { affine }) },
        pages: 1,
        scaling,
        rescale,
      }
    : { kind: 'table', table: tableFrom(bytes, memory, name) };
}

export class DeviceOutput {
  private readonly version: number;
  private fetched: Promise<Stored> | undefined;

  constructor(
    readonly output: PlannedOutput,
    readonly memory: Memory,
    readonly allocation: Allocation,
  ) {
    this.version = allocation.version;
  }

  get isCurrent(): boolean {
    return this.allocation.version === this.version;
  }

  /** Gives nothing once a later launch has replaced it unseen. */
  fetch(): Promise<Stored> | undefined {
    if (!this.isCurrent) return this.fetched;
    return (this.fetched ??= this.allocation.read().then(({ bytes }) => storedFrom(bytes, this.memory, this.output)));
  }
}
