import type { Readable } from 'node:stream';

/** A running host, whether Node forked it or Electron started it as a utility process. */
export interface HostProcess {
  send(message: unknown): void;
  onMessage(listener: (message: unknown) => void): void;
  /** `cause` is a signal's name where it is known (`SIGSEGV`), else `exit code N`. */
  onExit(listener: (cause: string) => void): void;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** SIGKILL: a host stuck in a kernel heeds nothing else. */
  kill(): void;
}

export interface HostOptions {
  /** The host's entry file. */
  script: string;
  env: NodeJS.ProcessEnv;
  /**
   * The `workbench` host holds the open work and serves the viewer. An `aside` does one job and is ended. One in the
   * `background` yields the processor to the others.
   */
  role: 'workbench' | 'aside' | 'background';
}

export type Launcher = (options: HostOptions) => HostProcess;

/** For a host that profiles. A build from NVIDIA's cache takes no time and logs no registers. */
export const profilingEnvironment = (): NodeJS.ProcessEnv => ({ ...process.env, CUDA_CACHE_DISABLE: '1' });
