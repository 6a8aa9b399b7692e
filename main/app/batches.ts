/** The window's batch: one at a time, and writing only within a folder that the user chose. */
import { join } from 'node:path';
import { attempt, fail } from '../../common/findings/failure.js';
import type { BatchFailure, BatchProgress } from '../../common/run/batch.js';
import { runBatch } from '../engine/batch/batch.js';
import type { DeviceManager } from '../engine/device-manager.js';
import type { ChosenPaths } from './chosen-paths.js';
import type { Handlers } from './gate.js';
import type { WorkbenchWindow } from './window.js';

const TELLING_MS = 200;

export function batchHandlers(
  engine: DeviceManager,
  window: WorkbenchWindow,
  chosen: ChosenPaths,
): Pick<Handlers, 'runBatch' | 'cancelBatch'> {
  let running: AbortController | undefined;
  return {
    runBatch: (request, within) =>
      attempt(async () => {
        chosen.admit(join(within, 'outputs'));
        if (running) fail('usage', { message: 'A batch is running already.', fix: 'Wait for it, or cancel it.' });
        running = new AbortController();
        let progress: BatchProgress | undefined;
        const failures: BatchFailure[] = [];
        const timer = setInterval(() => {
          if (progress) window.send({ kind: 'batch-progress', progress, failures: failures.splice(0) });
          progress = undefined;
        }, TELLING_MS);
        try {
          return await runBatch(
            engine,
            { ...request, within },
            {
              signal: running.signal,
              onProgress: (latest) => (progress = latest),
              onFailure: (failure) => failures.push(failure),
            },
          );
        } finally {
          clearInterval(timer);
          running = undefined;
        }
      }),
    cancelBatch: () => running?.abort(),
  };
}
