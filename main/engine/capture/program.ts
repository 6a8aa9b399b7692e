/** Runs the user's program to its end, or until it is stopped. */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Manifest } from '../../../common/capture/format/schema.js';
import { fail, tried } from '../../../common/findings/failure.js';
import { systemCause } from '../../images/refusal.js';

export interface ProgramOptions {
  /** The program's working folder. By default this process's. */
  cwd?: string;
  /** By default this process's. */
  env?: NodeJS.ProcessEnv;
  /** The program is killed after so long, and the capture ends there. */
  timeoutSeconds?: number;
  /** Likewise. */
  signal?: AbortSignal;
  /** Where its standard output goes: by default to this process's. A function gets its standard error too. */
  output?: 'stdout' | 'stderr' | ((text: string) => void);
}

function childrenOf(pid: number): number[] {
  const listed = tried(() => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')) ?? '';
  return listed.split(' ').filter(Boolean).map(Number);
}

/** The program may be a script. It gets no process group, which would take the terminal from it. */
function killTree(pid: number): void {
  const children = childrenOf(pid);
  // It may have just ended.
  tried(() => process.kill(pid, 'SIGKILL'));
  children.forEach(killTree);
}

function start([program, ...args]: string[], { cwd, env, output = 'stdout' }: ProgramOptions): ChildProcess {
  if (typeof output === 'string')
    return spawn(program!, args, { cwd, env, stdio: [0, output === 'stdout' ? 1 : 2, 2] });
  const child = spawn(program!, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', output);
  return child;
}

export async function runProgram(command: string[], options: ProgramOptions): Promise<Manifest['ending']> {
  const { timeoutSeconds, signal } = options;
  const child = start(command, options);
  let stopped: 'timeout' | 'request' | undefined;
  const stop = (why: typeof stopped) => {
    stopped ??= why;
    if (child.pid && child.exitCode === null && !child.signalCode) killTree(child.pid);
  };
  const onAbort = () => stop('request');
  const timer = timeoutSeconds ? setTimeout(stop, 1000 * timeoutSeconds, 'timeout') : undefined;
  signal?.addEventListener('abort', onAbort);
  if (signal?.aborted) onAbort();
  try {
    await once(child, 'close');
  } catch (thrown) {
    fail('capture-unavailable', {
      message: `Cannot start ${command[0]}: ${systemCause(thrown)}.`,
      fix: 'Name a program on the path, or give its folder, as in ./program. A script needs its interpreter in front.',
    });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
  }
  if (!child.signalCode) return { status: child.exitCode ?? 0 };
  return stopped || child.signalCode === 'SIGINT' ? { stopped: stopped ?? 'request' } : { signal: child.signalCode };
}
