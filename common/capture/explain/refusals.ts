/** Gives each call that has failed its cause. */
import { countIn } from '../../maps.js';
import { explainBuildLog } from '../../source/build-log/explain.js';
import { QUEUE_OUT_OF_ORDER, showStatus } from '../format/constants.js';
import type { Call } from '../format/schema.js';
import { sourceOf } from '../trace/kernel-source.js';
import { deviceOfQueue, isBuild, isGoneBy, isLaunch, setsArgument } from '../trace/objects.js';
import { refusedArgument, refusedKernel, refusedLaunch } from './refused-launches.js';
import { memoryFull, refusedMemory, refusedTransfer } from './refused-memory.js';
import { capital, type Cause, type Mention, type Telling } from './telling.js';

const OBJECTS = {
  context: 'the context',
  queue: 'the queue',
  program: 'the program',
  kernel: 'the kernel',
  memory: 'the memory',
  from: 'the source',
  to: 'the target',
  object: 'the object',
} as const;

const DEVICE_TYPES: Partial<Record<number, string>> = { 2: 'CPU', 4: 'GPU', 8: 'accelerator' };
/** What drivers answer once a kernel has faulted. */
const FAULTS = [-5, -14, -36, -9999];
/** For one line that fails in a loop. */
const MAX_EXPLAINED = 100;

function objectsIn(call: Call): [what: string, id: number][] {
  const single = Object.entries(OBJECTS).flatMap(([key, what]): [string, number][] => {
    const id = call[key as keyof typeof OBJECTS];
    return id === undefined || (key === 'memory' && call.imageType !== undefined && !id) ? [] : [[what, id]];
  });
  return [...single, ...(call.waits ?? []).map((id, i): [string, number] => [`event ${i} of the wait list`, id])];
}

/** It serves for calls that a driver has let pass too. An argument's value counts only at the launch. */
export function usedAfterRelease({ objects }: Telling, call: Call, index: number): Cause | undefined {
  if (call.name.startsWith('clRetain') || call.name.startsWith('clGet')) return undefined;
  for (const [what, id] of objectsIn(setsArgument(call) && !call.status ? { ...call, object: undefined } : call)) {
    const object = objects.all.get(id);
    if (!isGoneBy(object, index)) continue;
    const isTwice = call.name.startsWith('clRelease');
    return {
      message: `${capital(what)} has been released${isTwice ? ' already' : ''}, and its handle means nothing any more.`,
      fix: isTwice
        ? 'Release it once for its creation, and once for each retain.'
        : 'Release it after its last use. In C++ and Python, keep it in a variable until then.',
      also: [[object.released, 'it is released']],
    };
  }
  return undefined;
}

function badObject({ objects, calls }: Telling, call: Call, index: number): Cause | undefined {
  const used = objectsIn(setsArgument(call) ? { ...call, object: undefined } : call);
  const [what, id] = used.find(([, id]) => !objects.all.has(id)) ?? [];
  if (what) {
    const maker = calls.findLastIndex((each, i) => i < index && !!each.status && /^cl(Create|Enqueue)/.test(each.name));
    return {
      message: `${capital(what)} is ${id ? 'nothing that OpenCL has made' : 'NULL'}.`,
      fix: 'Pass the handle itself, and check the status of the call that was to make it.',
      also: [[maker, 'the last call that has failed']],
    };
  }
  const launch = objects.launches.get(index);
  const held = (launch?.arguments ?? []).flatMap((each = -1, i): typeof used =>
    objects.memories.has(calls[each]?.object ?? 0) ? [[`argument ${i}`, calls[each]!.object!]] : [],
  );
  const owned = [...used, ...held]
    .map(([name, each]) => ({ name, ...objects.all.get(each)! }))
    .filter(({ context }) => context);
  const [first, stranger] = [owned[0], owned.find(({ context }) => context !== owned[0]!.context)];
  if (!first || !stranger) return undefined;
  return {
    message: `${capital(first.name)} and ${stranger.name} belong to different contexts.`,
    fix: 'Create one context, and everything in it.',
    also: [first, stranger].map(({ made, name }) => [made, `${name} is created`]),
  };
}

function refusedBuild({ objects }: Telling, call: Call): Cause {
  const { log = '', options = '', status } = call;
  if (status === -43 || status === -66 || status === -67)
    return {
      message: `The compiler does not take the options "${options}". ${log.trim()}`.trim(),
      fix: 'Correct them. A path must have no spaces.',
    };
  const source = sourceOf(objects, call);
  // The driver has had the text as it is, and not with its headers in it.
  const { label, text } = source?.syntax.files[0] ?? { label: '', text: '' };
  const asGiven = source && { ...source, driverText: `#line 1 "${label}"\n${text}` };
  const errors = asGiven
    ? [...asGiven.findings, ...explainBuildLog(log, asGiven, false, -1)].filter(({ severity }) => severity === 'error')
    : [];
  const [first] = errors;
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
  return first
    ? {
        message: `${[first.file ?? call.source, first.line].filter(Boolean).join(':')}: ${first.message}${more}`,
        fix: first.fix,
      }
    : {
        message: log.trim().slice(0, 600) || 'The compiler gives no reason.',
        fix: 'Mend what the log names. clGetProgramBuildInfo gives it to the program.',
      };
}

function refusedQuery({ objects, calls }: Telling, call: Call): Cause | undefined {
  const { name, status, flags = 0, query = 0, size } = call;
  if (status === -1) {
    const fix = 'Ask each platform, or ask for CL_DEVICE_TYPE_ALL. kernelscope devices lists what there is.';
    return { message: `The platform has no ${DEVICE_TYPES[flags] ?? 'such'} device.`, fix };
  }
  if (status === -7) {
    const queue = objects.queues.get(calls[objects.all.get(call.object ?? 0)?.made ?? -1]?.queue ?? 0);
    const isTimed = (calls[queue?.made ?? -1]?.flags ?? 0) & ~QUEUE_OUT_OF_ORDER;
    return isTimed
      ? { message: 'The command has not ended yet.', fix: 'Wait for its event first.' }
      : {
          message: 'The command’s queue keeps no times.',
          fix: 'Create it with CL_QUEUE_PROFILING_ENABLE.',
          also: [[queue?.made, 'the queue is created']],
        };
  }
  if (!name.endsWith('Info')) return undefined;
  return {
    message: `The driver has no answer to the query 0x${query.toString(16)}${size ? `, or it takes more than the ${size} bytes given` : ''}.`,
    fix: 'Ask for the size first, and only for what the device’s version has.',
  };
}

function afterFault({ calls }: Telling, call: Call, index: number): Cause | undefined {
  if (!FAULTS.includes(call.status!)) return undefined;
  const launches = [...calls.slice(0, index).entries()].filter(
    ([, each]) => isLaunch(each) && !each.status && each.process === call.process,
  );
  const [launch] = launches.find(([, each]) => each.fault) ?? launches.at(-1) ?? [];
  if (launch === undefined) return undefined;
  return {
    message:
      'An earlier command has failed on the device. Mostly a kernel has read or written outside its memory, and the driver tells only now.',
    fix: 'Check that launch, and hold its indices against the sizes of its buffers.',
    also: [[launch, 'the likely launch']] satisfies Mention[],
  };
}

export function ownCause(telling: Telling, call: Call, index: number): Cause | undefined {
  const { name, waits, waitCount } = call;
  if (waitCount !== undefined && !waits?.length)
    return {
      message: `The wait list is ${waitCount ? 'NULL' : 'given'}, and its length is ${waitCount}.`,
      fix: 'Give both, or 0 and NULL. The place for the new event comes last.',
    };
  if (isLaunch(call)) return refusedLaunch(telling, call, index);
  if (isBuild(call)) return refusedBuild(telling, call);
  if (setsArgument(call)) return refusedArgument(telling, call);
  if (name.startsWith('clCreateKernel')) return refusedKernel(telling, call, index);
  if (/^clCreate(Buffer|SubBuffer|Image)/.test(name)) return refusedMemory(telling, call, index);
  if (/^clEnqueue(Read|Write|Copy|Fill|Map|Unmap)/.test(name)) return refusedTransfer(telling, call);
  if (name.startsWith('clCreateCommandQueue')) {
    return call.status === -33
      ? { message: 'The device is none of the context’s.', fix: 'Pass one that the context was created with.' }
      : {
          message: `The device has no queue with the properties 0x${(call.flags ?? 0).toString(16)}.`,
          fix: 'Ask CL_DEVICE_QUEUE_PROPERTIES which it has.',
        };
  }
  if (name === 'clCreateSampler')
    return {
      message: 'The sampler’s settings do not go together.',
      fix: 'Pass CL_ADDRESS_ and CL_FILTER_ values, in that order. Repeating needs normalized coordinates.',
    };
  if (name === 'clCreateProgramWithBinary')
    return {
      message: 'The binary is not one that this driver has made for this device.',
      fix: 'Build from source where a stored binary is refused.',
    };
  return refusedQuery(telling, call);
}

function causeOf(telling: Telling, call: Call, index: number): Cause {
  const given = Object.entries(call).filter(([key]) =>
    /^(flags|size|offset|index|region|origin|global|local|state)$/.test(key),
  );
  return (
    usedAfterRelease(telling, call, index) ??
    badObject(telling, call, index) ??
    ownCause(telling, call, index) ??
    memoryFull(telling.objects, call, index, deviceOfQueue(telling.objects, call)) ??
    afterFault(telling, call, index) ?? {
      message: `Its parameters${given.length ? ` (${given.map(([key, value]) => `${key} ${JSON.stringify(value)}`).join(', ')})` : ''} break no rule that Kernelscope knows.`,
      fix: `Hold them against that status in the specification of ${call.name}.`,
    }
  );
}

export function checkRefusals(telling: Telling): void {
  const { calls } = telling;
  const lastContext = calls.findLastIndex(({ name, status }) => name.startsWith('clCreateContext') && !status);
  const explained = new Map<string, number>();
  calls.forEach((call, index) => {
    const { name, status, stack, fault } = call;
    if (fault && isLaunch(call)) {
      telling.tell('error', 'device-fault', [index, 'the launch'], {
        message: `${capital(telling.describe(index))} has failed on the device (${showStatus(fault)}).`,
        fix: 'Check that launch, and hold its indices against the sizes of its buffers.',
      });
    }
    if (!status) {
      const cause = usedAfterRelease(telling, call, index);
      if (cause)
        telling.tell('error', 'used-after-release', [index, 'it is used'], {
          ...cause,
          message: `In ${name}: ${cause.message}`,
        });
      return;
    }
    // Programs find out what there is by asking and being refused.
    const isProbe = status === -1 ? lastContext >= 0 : name.endsWith('Info') && status !== -7;
    if (countIn(explained, `${stack} ${name} ${status}`) > MAX_EXPLAINED) return;
    const cause = causeOf(telling, call, index);
    telling.tell(isProbe ? 'note' : 'error', 'call-failed', [index, 'the call'], {
      ...cause,
      message: `${name} failed (${showStatus(status)}). ${cause.message}`,
    });
  });
}
