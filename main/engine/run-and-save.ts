/** One run, and the files that are wanted of it. */
import { attempt, unwrap } from '../../common/findings/failure.js';
import type { Destination } from '../../common/run/batch.js';
import { findOutput } from '../../common/run/report.js';
import type { CheckOptions, RunRequest } from '../../common/run/request.js';
import { checkWritable } from '../images/index.js';
import { fillPattern } from '../images/patterns.js';
import type { DeviceManager } from './device-manager.js';
import { doorFor, withPairedReference } from './door/reads.js';

/** A name that cannot be used is refused before anything runs. */
export async function runAndSave(
  engine: DeviceManager,
  job: 'run' | 'check',
  request: RunRequest,
  given: CheckOptions,
  outputs: Destination[] = [],
) {
  const input = request.input?.kind === 'file' ? { ...request.input, page: request.input.page ?? 0 } : undefined;
  const options = withPairedReference(given, input, request.folder);
  const destinations = outputs.map(({ name, path }) => ({ name, path: input ? fillPattern(path, input) : path }));
  for (const { path } of destinations) checkWritable(path, 'picture');
  doorFor({ request, options }).admit(destinations.map(({ path }) => path));

  const report = await engine[job](request, options);
  const door = doorFor({ request, options, report });
  const findings = [...report.findings];
  const written: Required<Destination>[] = [];
  for (const { name: wanted, path } of report.ok || report.outputs.length ? destinations : []) {
    const saved = await attempt(async () => {
      const { name, ref } = findOutput(report, wanted);
      findings.push(...unwrap(await door.write(path, (to) => engine.save(ref, to))));
      written.push({ name, path });
    });
    if (!saved.ok) findings.push(...saved.findings);
  }
  return { report, findings, written };
}
