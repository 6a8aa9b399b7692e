/** Host-code export: writes what a recorded run did as a stand-alone program. */
import type { HostCodeTarget, Recording } from '../../../common/run/recording.js';
import { c } from './c.js';
import { opencv } from './opencv.js';
import { writeProgram, type HostProgram } from './program.js';
import { pyopencl } from './pyopencl.js';

export { RUN_SCRIPT, type HostProgram } from './program.js';

const DIALECTS = { pyopencl, opencv, c };

export const hostProgram = (recording: Recording, to: HostCodeTarget): HostProgram =>
  writeProgram(recording, DIALECTS[to]);
