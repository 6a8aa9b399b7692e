/** A CPU driver starts its threads when its devices are first listed, and keeps kernels' private arrays on their stacks. */
import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { CPU_STACK_BYTES } from '../../common/device.js';
import { addon } from './addon.js';

/** Linux can be set to count every address that is handed out, used or not. */
function addressesAreRationed(): boolean {
  try {
    return totalmem() < 2 * CPU_STACK_BYTES || readFileSync('/proc/sys/vm/overcommit_memory', 'utf8').trim() === '2';
  } catch {
    return true;
  }
}

export async function withLargeStacks<T>(listDevices: () => Promise<T>): Promise<T> {
  const before = addressesAreRationed() ? 0 : addon().setThreadStack(CPU_STACK_BYTES);
  try {
    return await listDevices();
  } finally {
    if (before) addon().setThreadStack(before);
  }
}
