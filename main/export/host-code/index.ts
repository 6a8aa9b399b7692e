/** Host-code export: writes what a recorded run did as a stand-alone program. */
import type { HostCodeTarget, Recording } from '../../../common/recording.js';
import type { Dialect } from './dialect.js';
import { ProgramWriter, type HostProgram } from './program.js';

export { RUN_SCRIPT, type HostProgram } from './program.js';

export async function hostProgram(recording: Recording, to: HostCodeTarget): Promise<HostProgram> {
  // The bundler takes in every file that fits the pattern.
  const { dialect } = (await import(`./targets/${to}.ts`)) as { dialect: Dialect };
  return new ProgramWriter(recording, dialect).write();
}
