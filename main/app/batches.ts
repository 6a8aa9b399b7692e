/** The window's batch: one at a time, and writing only within a folder that the user chose. */
import { join } from 'node:path';
import type { BatchFailure, BatchObserver, BatchProgress } from '../../common/run/batch.js';
import { runBatch } from '../engine/batch/batch.js';
import type { AppParts } from './app-parts.js';
import type { Handlers } from './gate.js';
import { OneAtATime } from './one-at-a-time.js';

const TELLING_MS = 200;

export function batchHandlers({ engine, window, chosen }: AppParts): Pick<Handlers, 'runBatch' | 'cancelBatch'> {
  const alone = new OneAtATime('A batch is running already.');
  return {
    runBatch: (request, within) =>
      alone.run((signal) => {
        chosen.admit(join(within, 'outputs'));
        let progress: BatchProgress | undefined;
        const failures: BatchFailure[] = [];
        const timer = setInterval(() => {
          if (progress) window.send({ kind: 'batch-progress', progress, failures: failures.splice(0) });
          progress = undefined;
        }, TELLING_MS);
        const observer: BatchObserver = {
          signal,
          onProgress: (latest) => (progress = latest),
          onFailure: (failure) => failures.push(failure),
        };
        return runBatch(engine, { ...request, within }, observer).finally(() => clearInterval(timer));
      }),
    cancelBatch: () => alone.running?.abort(),
  };
}
