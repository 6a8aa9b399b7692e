import { fork, type ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { hasSpareCores } from '../sharing/vigil.js';
import { isDeepStrictEqual } from 'node:util';
import type { HostOptions, HostProcess, Launcher } from './launcher.js';

/**
 * A program calls in loops, and Node 20's V8 would interpret a run's code for thousands of them. Later ones compile sooner.
 * The compiling takes more than it saves unless it has cores of its own.
 */
const COMPILE_SOONER = [
  '--interrupt-budget=1000',
  '--interrupt-budget-for-feedback-allocation=100',
  '--interrupt-budget-factor-for-feedback-allocation=1',
];

const start = ({ script, env }: Omit<HostOptions, 'role'>, flags: string[] = []): ChildProcess =>
  fork(createRequire(import.meta.url).resolve('#start-host'), [...flags, script], {
    // Node takes as long to read extra certificates as to start twice, and a host opens no connection.
    env: { ...env, NODE_EXTRA_CA_CERTS: undefined },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });

const hostProcessOf = (child: ChildProcess): HostProcess => ({
  // A message to a host that has just died is of no account: its exit says all.
  send: (message) => child.send(message as object, () => undefined),
  onMessage: (listener) => child.on('message', listener),
  onExit(listener) {
    // Unlike `exit`, `close` comes after the last of its output.
    child.on('close', (code, signal) => listener(signal ?? `exit code ${code}`));
    child.on('error', ({ message }) => listener(message));
  },
  stdout: child.stdout!,
  stderr: child.stderr!,
  kill: () => child.kill('SIGKILL'),
});

/** Starts hosts from plain Node. */
export const forkLauncher: Launcher = (options) => hostProcessOf(start(options));

/** Starts a host at once. The launcher's first call gets it, unless it asks for another environment. */
export function forkAhead(env = process.env, isLean = false): { launcher: Launcher; discard: () => void } {
  const script = createRequire(import.meta.url).resolve('#host');
  let spare: ChildProcess | undefined = start({ script, env }, isLean ? ['--lean'] : []).on(
    'error',
    () => (spare = undefined),
  );
  const discard = () => void spare?.kill('SIGKILL');
  const launcher: Launcher = (options) => {
    const fits = isDeepStrictEqual(options.env, env) && spare?.exitCode === null && !spare.signalCode;
    const child = fits ? spare : undefined;
    if (!fits) discard();
    spare = undefined;
    return hostProcessOf(child ?? start(options));
  };
  return { launcher, discard };
}

/** Like `forkLauncher`, but the program can end while they are there. They end with it. */
export const backgroundLauncher: Launcher = (options) => {
  const child = start(options, process.versions.v8.startsWith('11.') && hasSpareCores() ? COMPILE_SOONER : []);
  for (const handle of [child, child.channel, child.stdout as Socket, child.stderr as Socket]) handle?.unref();
  return hostProcessOf(child);
};
