import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

/** Starts a codec thread. The parent's flags, such as --input-type, can stop one from starting. */
export const startThread = (): Worker =>
  new Worker(createRequire(import.meta.url).resolve('#image-worker'), { execArgv: [] });
