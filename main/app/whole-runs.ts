/** The window's run over a whole file: one at a time, and writing only where the user chose. */
import type { UnitProgress } from '../../common/run/whole.js';
import { runCourse } from '../engine/result-course.js';
import { runWhole } from '../engine/whole-run.js';
import type { AppParts } from './app-parts.js';
import type { Handlers } from './gate.js';
import { OneAtATime } from './one-at-a-time.js';

const TELLING_MS = 100;

export function wholeRunHandlers({ engine, window, chosen, work }: AppParts) {
  const alone = new OneAtATime('A whole file is being run already.');
  let toldAt = 0;
  const onProgress = (progress: UnitProgress) => {
    if (progress.done && performance.now() - toldAt < TELLING_MS) return;
    toldAt = performance.now();
    window.send({ kind: 'whole-progress', progress });
  };
  return {
    runWhole: (request, outputs) =>
      alone.run((signal) => {
        const admitted = outputs.map(({ name, path }) => ({ name, path: chosen.admitExport(path) }));
        return runWhole(engine, request, admitted, { signal, onProgress, spared: work.reads() });
      }),
    runCourse: (request, order) => alone.run((signal) => runCourse(engine, request, order, { signal, onProgress })),
    cancelWhole: () => alone.running?.abort(),
  } satisfies Partial<Handlers>;
}
