/** Profile and Tune for the page. The last of each stays here, for a report. */
import { attempt, fail, Failure } from '../../common/findings/failure.js';
import type { Study } from '../../common/profile/study.js';
import type { DeviceManager } from '../engine/device-manager.js';
import { writeReports } from '../engine/reports.js';
import type { ChosenPaths } from './chosen-paths.js';
import type { Handlers } from './gate.js';
import type { WorkbenchWindow } from './window.js';

const subjectOf = ({ request: { passes, device, input } }: Study): string =>
  JSON.stringify([passes.map(({ source }) => source), device, input]);

export function timingHandlers(
  engine: DeviceManager,
  window: WorkbenchWindow,
  chosen: ChosenPaths,
): Pick<Handlers, 'profile' | 'tune' | 'writeReport'> {
  let last: Study | undefined;
  let lastTuning: Study | undefined;
  return {
    async profile(request, options) {
      const profiled = await engine.profile(request, options);
      const tuned = lastTuning && subjectOf(lastTuning) === subjectOf({ request }) ? lastTuning.tuned : undefined;
      // What the tuner's first run found is of another configuration.
      if (profiled.profile) last = { request, profiled, tuned: tuned && { ...tuned, findings: [] } };
      return profiled;
    },
    async tune(request, options) {
      const tuned = await engine.tune(request, options, (tuning) => window.send({ kind: 'tune-progress', tuning }));
      if (tuned.tuning) last = lastTuning = { request, tuned };
      return tuned;
    },
    writeReport: (path) =>
      attempt(async () => {
        const file = chosen.admit(path);
        const study = last ?? fail('usage', { message: 'There is nothing to report.', fix: 'Profile or tune first.' });
        const { failures } = await writeReports(engine, study, [file]);
        if (failures.length) throw new Failure(failures);
      }),
  };
}
