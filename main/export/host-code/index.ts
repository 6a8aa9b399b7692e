/** Host-code export: writes what a recorded run did as a stand-alone program. */
import type { HostCodeTarget, Recording } from '../../../common/recording.js';
import type { Dialect } from './dialect.js';
import { ProgramWriter, type HostProgram } from './program.js';
import { c } from './targets/c.js';
import { opencv } from './targets/opencv.js';
import { pyopencl } from './targets/pyopencl.js';

export { RUN_SCRIPT, type HostProgram } from './program.js';

const DIALECTS: Record<HostCodeTarget, Dialect> = { pyopencl, opencv, c };

export const hostProgram = (recording: Recording, to: HostCodeTarget): HostProgram =>
  new ProgramWriter(recording, DIALECTS[to]).write();
