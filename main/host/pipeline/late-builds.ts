/** On a CPU, PoCL makes a kernel's machine code at its first launch. That must not count against the kernel's deadline. */
import { BUILD_SECONDS } from '../../../common/run/terms.js';
import { isPocl } from '../../opencl/choose-device.js';
import type { Context } from '../../opencl/index.js';

const LOOK_MS = 200;

/** Calls back again and again while a launch waits to begin, for as long as a build may take. Gives the timer that looks. */
export function watchLateBuilds({ device: { info }, queue }: Context, onBuilding: () => void) {
  // Other drivers build beforehand, and need not say when a kernel has begun.
  if (!isPocl(info) || info.type !== 'cpu') return undefined;
  let waiting = { command: 0, looks: 0 };
  return setInterval(() => {
    const command = queue.waitingCommand;
    waiting = { command, looks: command && command === waiting.command ? waiting.looks + 1 : 0 };
    if (waiting.looks && waiting.looks * LOOK_MS < 1000 * BUILD_SECONDS) onBuilding();
  }, LOOK_MS);
}
