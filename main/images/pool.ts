/** Hands jobs to codec threads, which start on demand and never keep an idle process alive. */
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { unwrap, type Outcome } from '../../common/findings/failure.js';
import type { Jobs } from './worker.js';

export const MAX_THREADS = Math.min(Math.max(availableParallelism(), 2), 8);
/** A WebAssembly heap never shrinks, so a thread that has handled this much is replaced. */
const RETIRING_BYTES = 64 * 2 ** 20;
/** So is one that has had no job for this long. */
const IDLE_MS = 15_000;

/** Each with the timer that ends it. */
const idle = new Map<Worker, NodeJS.Timeout>();
const limit = pLimit(MAX_THREADS);

/** The parent's flags, such as --input-type, can stop a thread from starting. */
function startThread(): Worker {
  const thread = new Worker(createRequire(import.meta.url).resolve('#image-worker'), { execArgv: [] });
  return thread.on('error', () => idle.delete(thread));
}

function rest(thread: Worker): void {
  idle.set(thread, setTimeout(retire, IDLE_MS, thread).unref());
  thread.unref();
}

function retire(thread: Worker): void {
  idle.delete(thread);
  void thread.terminate();
}

function sampleBytes(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, each) => sum + sampleBytes(each), 0);
}

async function exchange<T>(job: keyof Jobs, args: unknown[]): Promise<T> {
  const [thread = startThread()] = idle.keys();
  clearTimeout(idle.get(thread));
  idle.delete(thread);
  thread.ref();
  try {
    thread.postMessage({ job, args });
    const [outcome] = (await once(thread, 'message')) as [Outcome<T>];
    const sound = outcome.ok || outcome.findings.every(({ code }) => code !== 'internal-error');
    if (sound && sampleBytes([args, outcome]) < RETIRING_BYTES) rest(thread);
    return unwrap(outcome);
  } finally {
    if (!idle.has(thread)) retire(thread);
  }
}

export function inThread<Job extends keyof Jobs>(
  job: Job,
  ...args: Parameters<Jobs[Job]>
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  return limit(() => exchange<Awaited<ReturnType<Jobs[Job]>>>(job, args));
}
