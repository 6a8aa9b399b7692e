import { attempt, Failure } from '../../common/findings/failure.js';
import { withBestProfiled, writeReports } from '../engine/reports.js';
import type { AppParts } from './app-parts.js';
import type { Handlers } from './gate.js';

export function timingHandlers({
  engine,
  window,
  chosen,
  work,
}: AppParts): Pick<Handlers, 'profile' | 'tune' | 'writeReport'> {
  return {
    profile: (request, options) => engine.profile(request, options),
    async tune(request, options) {
      const tuned = await engine.tune(request, options, (tuning) => window.send({ kind: 'tune-progress', tuning }));
      if (tuned.tuning) window.send({ kind: 'tune-progress', tuning: tuned.tuning });
      return withBestProfiled(engine, tuned, true);
    },
    writeReport: (study, path) =>
      attempt(async () => {
        const { failures } = await writeReports(study, [chosen.admitExport(path)], work.reads());
        if (failures.length) throw new Failure(failures);
      }),
  };
}
