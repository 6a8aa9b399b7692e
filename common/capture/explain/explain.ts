/** What is wrong with a captured program's host code. It is a function of the calls and the sources, and runs nothing. */
import { note, type Finding } from '../../findings/finding.js';
import { addTo } from '../../maps.js';
import type { Capture } from '../format/schema.js';
import { type CapturedLaunch } from '../trace/objects.js';
import { checkArguments } from './arguments.js';
import { coverageFindings, endingFindings } from './ending.js';
import { checkExtents } from './extents.js';
import { checkHostPointers } from './host-pointers.js';
import { checkHostArrays, checkMappings, checkRaces } from './ordering.js';
import { checkRefusals } from './refusals.js';
import { Telling } from './telling.js';
import { checkUnwritten } from './unwritten.js';

const NO_LINES = note('capture-incomplete', {
  message: 'The program’s own lines are not known, so calls are named by their numbers.',
  fix: 'Compile it with -g, and have addr2line, from binutils, on the path.',
});

export function explainCapture(capture: Capture): Finding[] {
  const telling = new Telling(capture);
  const byKernel = new Map<string, CapturedLaunch[]>();
  checkRefusals(telling);
  for (const launch of telling.objects.launches.values()) {
    checkArguments(telling, launch);
    if (!capture.calls[launch.call]!.status) addTo(byKernel, launch.kernel.name, launch);
  }
  for (const launches of byKernel.values()) checkExtents(telling, launches);
  for (const check of [checkUnwritten, checkRaces, checkMappings, checkHostArrays, checkHostPointers]) check(telling);
  const findings = [...telling.findings, ...endingFindings(telling)];
  const lacksLines =
    findings.some(({ severity }) => severity !== 'note') && capture.stacks.every(({ length }) => !length);
  return [...findings, ...coverageFindings(capture), ...(lacksLines && capture.calls.length ? [NO_LINES] : [])];
}
