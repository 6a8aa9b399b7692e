/** One run, and the files that are wanted of it. */
import { resolve } from 'node:path';
import { attempt, unwrap, type Outcome } from '../../common/findings/failure.js';
import type { Finding } from '../../common/findings/finding.js';
import type { PictureRef } from '../../common/references.js';
import type { Destination } from '../../common/run/batch.js';
import { findOutput, fullNameOf, type RunReport } from '../../common/run/report.js';
import type { CheckOptions, RunRequest } from '../../common/run/request.js';
import type { SavedRun } from '../../common/run/whole.js';
import { checkWritable } from '../images/index.js';
import { fillPattern } from '../images/patterns.js';
import { Leftovers } from '../images/replace-file.js';
import { realPathOf, type Read } from './door/door.js';
import { doorFor, withPairedReference } from './door/reads.js';

export interface Runner {
  /** `save` tells the host where the outputs will go. */
  perform(options: CheckOptions, save: Destination[]): Promise<RunReport>;
  save(picture: PictureRef, path: string): Promise<Outcome<Finding[]>>;
}

/** A name that cannot be used is refused before anything runs. `spared` are files that are read besides the request's. */
export async function runAndSave(
  runner: Runner,
  { request, options: given = {} }: { request: RunRequest; options?: CheckOptions },
  outputs: Destination[] = [],
  spared: Read[] = [],
): Promise<SavedRun> {
  const input = request.input?.kind === 'file' ? { ...request.input, page: request.input.page ?? 0 } : undefined;
  const options = withPairedReference(given, input, request.folder);
  const destinations = outputs.map(({ name, path }) => ({ name, path: input ? fillPattern(path, input) : path }));
  for (const { path } of destinations) checkWritable(path, 'picture');
  doorFor({ request, options }, spared).admit(destinations.map(({ path }) => path));

  const save = destinations.map(({ name, path }) => ({ name, path: resolve(path) }));
  const report = await runner.perform(options, save);
  const door = doorFor({ request, options, report }, spared);
  const findings = [...report.findings];
  const written: Required<Destination>[] = [];
  // A run that failed on the way has said why the rest is missing.
  const isMade = ({ name }: Destination) =>
    report.outputs.some((each) => each.name === fullNameOf(name, report.outputs));
  for (const { name: wanted, path } of report.ok || report.result ? destinations : destinations.filter(isMade)) {
    const saved = await attempt(async () => {
      const { name, ref } = findOutput(report, wanted);
      findings.push(...unwrap(await door.write(path, (to) => runner.save(ref, to))));
      written.push({ name, path });
    });
    if (!saved.ok) findings.push(...saved.findings);
  }
  if (written.length < destinations.length) {
    // A host that was ended in the middle of a long run has left what it had written.
    const leftovers = new Leftovers();
    for (const { path } of save) leftovers.cover(realPathOf(path));
    await leftovers.remove();
  }
  return { report, findings, written };
}
