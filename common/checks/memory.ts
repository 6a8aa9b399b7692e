/** Holds each argument's memory against the device's limits and against what the kernel does with it. */
import { largestImage } from '../device.js';
import { error, note, warning, type Finding } from '../findings/finding.js';
import { lanesOf, pixelBytes } from '../plan/buffer-format.js';
import { imageExtent } from '../plan/image-types.js';
import { C_NAMES } from '../plan/layout.js';
import { memoriesOf, type MemoryArgument } from '../plan/plan.js';
import { isBytePointer, isWritten, kindOf } from '../plan/signature.js';
import { describeMemory } from '../plan/table.js';
import { showBytes, showSizes } from '../sizes.js';
import { elementsOf } from '../source/analysis/indexing.js';
import type { Parameter } from '../source/facts.js';
import type { PlannedLaunch } from './planned-launch.js';

const parameterOf = ({ kernel }: PlannedLaunch, name: string): Parameter =>
  kernel.parameters.find((each) => each.name === name)!;
const placeOf = ({ name, place }: Parameter) => ({ argument: name, line: place.line });

function checkLocalMemory(planned: PlannedLaunch): Finding[] {
  const { plan, kernel, device, compiled } = planned;
  const locals = plan.arguments.filter((each) => each.kind === 'local');
  const empty = locals
    .filter(({ bytes }) => bytes === 0)
    .map(({ name }) =>
      error('local-memory-empty', {
        message: `${name} is local memory of 0 bytes. The host gives no contents for it, but it must give its size.`,
        ...placeOf(parameterOf(planned, name)),
        remedy: {
          label: 'One element for each work-item',
          kind: 'bind',
          argument: name,
          binding: 'local(local_width * local_height)',
        },
      }),
    );
  const total = locals.reduce((sum, { bytes }) => sum + bytes, compiled.localMemoryBytes);
  if (total <= device.limits.localMemoryBytes) return empty;
  const largest = locals
    .filter(({ bytes }) => bytes > compiled.localMemoryBytes)
    .toSorted((a, b) => b.bytes - a.bytes)[0];
  return [
    ...empty,
    error('local-memory-too-large', {
      message: `One work-group needs ${showBytes(total)} of local memory, and ${device.name} has ${showBytes(device.limits.localMemoryBytes)}.`,
      fix: 'Size local memory for one work-group, not for the whole picture, or use smaller tiles.',
      ...(largest ? placeOf(parameterOf(planned, largest.name)) : { line: kernel.place.line }),
    }),
  ];
}

function checkConstants(planned: PlannedLaunch): Finding[] {
  const { limits, name: device } = planned.device;
  const constants = memoriesOf(planned.plan).filter(({ name }) => {
    const { type } = parameterOf(planned, name);
    return type.kind === 'pointer' && type.space === 'constant';
  });
  return constants.flatMap(({ name, memory }, i) => {
    const isTooLarge = memory.bytes > limits.constantMemoryBytes;
    if (!isTooLarge && i < limits.constantArguments) return [];
    return error('constant-memory-too-large', {
      message: isTooLarge
        ? `${name} takes ${showBytes(memory.bytes)} of constant memory, and ${device} has ${showBytes(limits.constantMemoryBytes)}.`
        : `${name} is constant argument ${i + 1}, and ${device} allows ${limits.constantArguments}.`,
      fix: `Declare ${name} as \`global const\` instead of \`constant\`.`,
      ...placeOf(parameterOf(planned, name)),
    });
  });
}

/** Just under the 4 GiB of one array in Node. */
const MAX_MEMORY_BYTES = 4e9;

function checkSize(planned: PlannedLaunch, { name, memory }: MemoryArgument): Finding | undefined {
  const { limits, name: device } = planned.device;
  const largest = memory.imageType ? largestImage(memory.imageType, limits) : [];
  const sides = imageExtent(memory).slice(0, largest.length);
  const isTooWide = sides.some((side, i) => side > largest[i]!);
  if (!isTooWide && memory.bytes <= Math.min(limits.allocationBytes, MAX_MEMORY_BYTES)) return undefined;
  const limit =
    memory.bytes > limits.allocationBytes
      ? `${device} allows ${showBytes(limits.allocationBytes)}`
      : `Kernelscope handles ${showBytes(MAX_MEMORY_BYTES)}`;
  return error('memory-too-large', {
    message: isTooWide
      ? `${name} is an image of ${showSizes(sides)}, and ${device} allows ${showSizes(largest)}.`
      : `${name} (${describeMemory(memory)}) takes ${showBytes(memory.bytes)}, and ${limit} in one piece.`,
    fix: `Run on a region of the picture, ${isTooWide ? 'use a buffer' : 'use a narrower type'}, or choose another device.`,
    ...placeOf(parameterOf(planned, name)),
  });
}

function checkSampleType(planned: PlannedLaunch, { name, memory, binding }: MemoryArgument): Finding | undefined {
  const { element, format, records } = memory;
  const lanes = element && !records ? lanesOf(element) : undefined;
  if (!element || !lanes || lanes.sample === format.sample) return undefined;
  const parameter = parameterOf(planned, name);
  const isCast = parameter.usage.accessedAs.some((type) => 'scalar' in type && type.scalar === C_NAMES[format.sample]);
  const isPacked = format.stride > 1 && element.size === pixelBytes(format) && !lanes.sample.startsWith('f');
  if (isCast || isPacked || (isBytePointer(parameter) && parameter.usage.accessedAs.length > 0)) return undefined;
  return warning('buffer-type-mismatch', {
    message: `${name} holds ${format.sample} samples, but the kernel takes their bytes as ${C_NAMES[lanes.sample]}. Nothing converts them.`,
    fix: `Leave ${format.sample} out of \`${binding}\` to get ${lanes.sample}, or declare the parameter with ${C_NAMES[format.sample]}.`,
    ...placeOf(parameter),
  });
}

/** Work-items that read only the element that they write cannot see each other's results. */
function readsOthers({ source, kernel }: PlannedLaunch, read: Parameter, written: Parameter): boolean {
  const reach = source.syntax.reaches.get(kernel.name);
  if (!reach?.complete || kindOf(read) === 'image') return true;
  const elements = (parameter: Parameter, direction: 'read' | 'write') =>
    elementsOf(reach, reach.kernel.parameters[kernel.parameters.indexOf(parameter)]!, direction);
  const own = elements(written, 'write');
  return elements(read, 'read').some((element) => !own.includes(element));
}

function checkSharing(planned: PlannedLaunch): Finding[] {
  return planned.plan.arguments.flatMap((argument) => {
    if (argument.kind !== 'same') return [];
    const pair = [argument.name, argument.parameter].map((name) => parameterOf(planned, name));
    const written = pair.find(isWritten);
    const read = pair.find((each) => each !== written && each.usage.reads.length > 0);
    if (!written || !read || !readsOthers(planned, read, written)) return [];
    return warning('memory-shared', {
      message: `${read.name} and ${written.name} are the same memory, and work-items read elements that others write. Whether they get the old value or the new one is chance.`,
      fix: `Give ${written.name} memory of its own.`,
      ...placeOf(pair[0]!),
      remedy: {
        label: `Give ${argument.name} its own memory`,
        kind: 'bind',
        argument: argument.name,
        binding: written === pair[0] ? 'output' : 'input',
      },
    });
  });
}

function noteUnused(planned: PlannedLaunch): Finding[] {
  return planned.plan.arguments.flatMap(({ name, binding, origin, kind }) => {
    const parameter = parameterOf(planned, name);
    const isPitch = /pitch|stride|step/i.test(name);
    if (parameter.usage.used || kind === 'local' || (origin !== 'stated' && !isPitch)) return [];
    return note('argument-unused', {
      message: `${name} is bound to ${binding.slice(0, 60)}, but the kernel never uses it.`,
      fix: isPitch
        ? `If rows are ${name} apart, index with y * ${name} + x: stepping by the width shears the picture.`
        : 'Use it, or remove the parameter.',
      ...placeOf(parameter),
    });
  });
}

export function checkMemory(planned: PlannedLaunch): Finding[] {
  const each = memoriesOf(planned.plan).flatMap(
    (argument) => checkSize(planned, argument) ?? checkSampleType(planned, argument) ?? [],
  );
  return [
    ...checkLocalMemory(planned),
    ...checkConstants(planned),
    ...each,
    ...checkSharing(planned),
    ...noteUnused(planned),
  ];
}
