/** One run, and the files that are wanted of it. */
import { attempt, unwrap } from '../../common/findings/failure.js';
import type { Destination } from '../../common/run/batch.js';
import { findOutput } from '../../common/run/report.js';
import type { CheckOptions, RunRequest } from '../../common/run/request.js';
import { checkWritable } from '../images/index.js';
import { fillPattern, pairedPath } from '../images/patterns.js';
import type { DeviceManager } from './device-manager.js';
import { doorFor } from './door/reads.js';

/** The reference's path, which may follow the input's, starts from the request's folder. */
export function withReferenceOf(
  { input, folder = '.' }: RunRequest,
  options: CheckOptions,
  pages?: number,
): CheckOptions {
  const { expect } = options;
  if (expect?.picture.kind !== 'file') return options;
  const path = pairedPath(
    expect.picture.path,
    input?.kind === 'file' ? { page: 0, ...input, pages } : undefined,
    folder,
  );
  return { ...options, expect: { ...expect, picture: { ...expect.picture, path } } };
}

/** A name that cannot be used is refused before anything runs. */
export async function runAndSave(
  engine: DeviceManager,
  job: 'run' | 'check',
  request: RunRequest,
  given: CheckOptions,
  outputs: Destination[] = [],
) {
  const { input } = request;
  const options = withReferenceOf(request, given);
  const destinations = outputs.map(({ name, path }) => ({
    name,
    path: input?.kind === 'file' ? fillPattern(path, { page: 0, ...input }) : path,
  }));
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
