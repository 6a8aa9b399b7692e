/** Says how far the capture goes: where the program died or hung, what was left out, and why there may be nothing. */
import { counted } from '../../digits.js';
import { error, note, warning, type Finding } from '../../findings/finding.js';
import { groupBy } from '../../maps.js';
import { showBytes } from '../../sizes.js';
import type { Call, Capture } from '../format/schema.js';
import { isLaunch } from '../trace/objects.js';
import { commandsOf } from '../trace/order.js';
import { ownCause } from './refusals.js';
import { placesOf, type Mention, type Telling } from './telling.js';

export function endingFindings(telling: Telling): Finding[] {
  const { capture, calls, objects } = telling;
  const { ending } = capture;
  if ('status' in ending) return [];
  const open = calls.findLastIndex(({ end }) => end === undefined);
  const commands = commandsOf(capture);
  const running = [...objects.launches.keys()].find((call) => {
    const { ran, after } = calls[call]!;
    return commands.has(call) && commands.get(call)!.awaited === undefined && !ran && !after;
  });
  const isSet = (gate: number) => calls.some(({ name, object }) => name === 'clSetUserEventStatus' && object === gate);
  const gate = [...new Set([...commands.values()].flatMap(({ gates }) => gates))].find((each) => !isSet(each));
  const mentions: Mention[] = [
    [open, 'it was in this call'],
    [objects.all.get(gate ?? 0)?.made, 'the user event is created'],
    [running === open ? -1 : running, 'this launch had not ended'],
  ];
  const places = placesOf(
    capture,
    open < 0 && running === undefined ? [[calls.length - 1, 'its last call']] : mentions,
  );
  const where =
    open >= 0
      ? `in ${telling.describe(open)}`
      : running === undefined
        ? 'outside OpenCL'
        : `during ${telling.describe(running)}`;
  const at = { file: places[0]?.file, line: places[0]?.line, calls: places };
  if ('signal' in ending) {
    const fix =
      calls[open]?.name === 'clSetKernelArg'
        ? 'Pass the address of the value, and for memory the address of the cl_mem.'
        : running === undefined
          ? 'See that the arrays given to OpenCL are as large as the calls say, and still exist.'
          : 'A CPU driver dies with a kernel that writes outside its memory. Check that launch: its inputs are in the capture.';
    // A driver may die of what it should have refused.
    const isUnanswered =
      open >= 0 && calls[open]!.status === undefined && /^clEnqueue(?!Unmap)/.test(calls[open]!.name);
    const cause = isUnanswered ? ownCause(telling, calls[open]!, open) : undefined;
    const message = `The program was killed by ${ending.signal} ${where}. ${cause?.message ?? ''}`.trim();
    return [error('program-ended-early', { message, fix: cause?.fix ?? fix, ...at })];
  }
  const isStuck = open >= 0 && gate !== undefined;
  return [
    (isStuck || ending.stopped === 'timeout' ? error : note)('program-ended-early', {
      message: `The program was stopped ${where}${isStuck ? ', behind a user event that it never sets' : ''}. The capture goes up to there.`,
      fix: isStuck
        ? 'Call clSetUserEventStatus before waiting.'
        : 'If it hung in a kernel, check that launch for a loop that never ends.',
      ...at,
    }),
  ];
}

export function leftOutReason({ filters }: Capture, { leftOut, obstacle }: Call): string | undefined {
  const reasons = {
    kernel: `the kernel is none of ${filters.kernels?.join(', ')}`,
    number: `the launch is not among ${filters.launches?.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(', ')}`,
    size: filters.launchBytes ? `the memory is over ${showBytes(filters.launchBytes)}` : 'no contents were asked for',
    total: `the capture would pass ${showBytes(filters.totalBytes)}`,
    unread: 'the recorder did not see the kernel made',
  };
  return leftOut ? reasons[leftOut] : obstacle;
}

function whyEmpty({ drivers, calls, command }: Capture): { message: string; fix: string } {
  const problems = drivers.flatMap(({ name, problem }) => (problem ? `${name}: ${problem}` : []));
  if (calls.length)
    return {
      message: `The program made ${counted(calls.length, 'call')}, and launched no kernel.`,
      fix: 'It may have fallen back to the processor. OpenCV takes a CPU device only with OPENCV_OPENCL_DEVICE=:CPU:, and works on it only with UMat.',
    };
  if (drivers.length && problems.length === drivers.length)
    return {
      message: `No OpenCL driver could be loaded (${problems.join('; ')}).`,
      fix: 'Install one; kernelscope devices lists those that work.',
    };
  if (drivers.length)
    return {
      message: 'The program looked for OpenCL platforms, and went no further.',
      fix: 'See that it accepts one of the devices. OpenCV takes a CPU device only with OPENCV_OPENCL_DEVICE=:CPU:.',
    };
  return {
    message: `${command[0]} never asked the OpenCL loader for a platform.`,
    fix: 'See that it uses OpenCL in this run. It cannot be captured if it links a driver directly, sets OCL_ICD_VENDORS itself, clears its environment or runs in a sandbox.',
  };
}

export function coverageFindings(capture: Capture): Finding[] {
  const launches = capture.calls.filter(isLaunch);
  const reasons = launches.flatMap((call) => leftOutReason(capture, call) ?? []);
  const findings = [...groupBy(reasons, String)].map(([reason, { length: count }]) =>
    note('capture-incomplete', {
      message: `${count} of ${launches.length} launches ${count === 1 ? 'has' : 'have'} no project, since ${reason}. The calls are recorded and explained.`,
      fix: 'To open or replay a launch, capture again with that changed.',
    }),
  );
  if (capture.cutShort) {
    const why = capture.cutShort === 'disk' ? 'the disk was full' : 'that is the most that a process may record';
    findings.push(
      warning('capture-incomplete', {
        message: `Recording ended after ${capture.calls.length} calls, since ${why}.`,
        fix: 'Capture a shorter run, or free some space.',
      }),
    );
  }
  return launches.length ? findings : [...findings, warning('nothing-captured', whyEmpty(capture))];
}
