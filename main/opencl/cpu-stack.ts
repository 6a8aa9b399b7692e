/** A CPU driver starts its threads when its devices are first listed, and keeps kernels' private arrays on their stacks. */
import { readFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { CPU_STACK_BYTES } from '../../common/device.js';
import { addon } from './addon.js';

/** Linux can be set to count every address that is handed out, used or not. */
const addressesAreRationed = async (): Promise<boolean> =>
  totalmem() < 2 * CPU_STACK_BYTES ||
  (await readFile('/proc/sys/vm/overcommit_memory', 'utf8').catch(() => '2')).trim() === '2';

export async function withLargeStacks<T>(listDevices: () => Promise<T>): Promise<T> {
  const before = (await addressesAreRationed()) ? 0 : addon().setThreadStack(CPU_STACK_BYTES);
  try {
    return await listDevices();
  } finally {
    if (before) addon().setThreadStack(before);
  }
}
