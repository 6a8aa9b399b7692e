/** The `kernelscope` command. It starts a host before it loads anything else, so that the two load side by side. */
import { forkAhead } from '../engine/fork-launcher.js';

const ahead = ['run', 'args', 'tune', 'trace', 'export', 'devices'].includes(process.argv[2] ?? '')
  ? forkAhead()
  : undefined;
try {
  const { runCommand } = await import('#commands');
  await runCommand(ahead?.launcher);
} finally {
  ahead?.discard();
}
