/** Why a driver has refused a kernel, an argument or a launch. */
import { counted } from '../../digits.js';
import { product, roundUp, showSizes } from '../../sizes.js';
import { editDistance } from '../../spelling.js';
import { flagsIn } from '../format/constants.js';
import type { Call } from '../format/schema.js';
import { kernelSourceOf, parameterName, sourceOf } from '../trace/kernel-source.js';
import { deviceOfQueue, memoryArgument, settingOf, type CapturedLaunch } from '../trace/objects.js';
import { repeatedIndex, sizeMismatch } from './arguments.js';
import type { Cause, Mention, Telling } from './telling.js';

export function refusedKernel(
  { objects, calls }: Telling,
  { program = 0, kernelName = '' }: Call,
  index: number,
): Cause | undefined {
  const build = objects.builds.get(program)?.findLast((each) => each < index);
  if (build === undefined) return { message: 'The program has not been built.', fix: 'Call clBuildProgram first.' };
  const also: Mention[] = [[build, 'the build']];
  if (calls[build]!.status)
    return { message: 'The program’s build has failed.', fix: 'Mend that, and check its status.', also };
  const names = sourceOf(objects, calls[build])?.kernels.map(({ name }) => name);
  if (!names || names.includes(kernelName)) return undefined;
  const [nearest] = names.toSorted((a, b) => editDistance(a, kernelName) - editDistance(b, kernelName));
  return {
    message: `The program has no kernel named "${kernelName}". It has ${names.join(', ') || 'none'}.`,
    fix: nearest
      ? `Name one of them, such as "${nearest}".`
      : 'Put `kernel` before the function, and pass the whole source with its length.',
    also,
  };
}

export function refusedArgument({ objects }: Telling, call: Call): Cause | undefined {
  const { index = 0, size = 0, value } = call;
  const kernel = objects.kernels.get(call.kernel ?? 0);
  const source = kernelSourceOf(objects, kernel);
  if (kernel && index >= kernel.parameters) {
    const names = source ? ` (${source.facts.parameters.map(({ name }) => name).join(', ')})` : '';
    return {
      message: `The index is ${index}, and ${kernel.name} has ${counted(kernel.parameters, 'parameter')}${names}.`,
      fix: `Count from 0 to ${kernel.parameters - 1}, or add the parameter to the kernel.`,
    };
  }
  const parameter = source?.facts.parameters[index];
  if (!parameter) return undefined;
  const { name, type, spelling } = parameter;
  const declared = `${name} is declared \`${spelling}\``;
  const memory = objects.memories.get(call.object ?? 0);
  const say = (message: string, fix: string): Cause => ({
    message,
    fix,
    argument: name,
    also: [[memory?.made, `${name} is created`]],
  });
  if (type.kind === 'pointer' && type.space === 'local') {
    const fix = 'Pass the bytes that one work-group needs as the size, and NULL as the value.';
    return say(
      `${name} is local memory, and the call gives it ${value === undefined ? `${size} bytes` : 'a value'}.`,
      fix,
    );
  }
  if (type.kind === 'pointer' || type.kind === 'image' || type.kind === 'sampler') {
    const handle = type.kind === 'sampler' ? 'cl_sampler' : 'cl_mem';
    const fix = `Pass sizeof(${handle}) and the address of a ${handle}: not the handle itself, the data or its size.`;
    if (size !== 8) return say(`${declared}, which takes a ${handle} of 8 bytes, and the call gives ${size}.`, fix);
    if (!memory) return say(`${declared}, and its value is no ${handle}.`, fix);
    const [flag] = flagsIn(memory.flags, 'CL_MEM_READ_ONLY', 'CL_MEM_WRITE_ONLY');
    if (type.kind === 'image' && memory.image && flag)
      return say(
        `${declared}, and the image is created ${flag}.`,
        'Create it with flags that allow what the kernel does.',
      );
    return say(
      `${declared}, and gets ${memory.image ? 'an image' : 'a buffer'}.`,
      'Check the index, and the kind of memory.',
    );
  }
  if (value === undefined) return say(`${declared}, and the value is NULL.`, 'Pass the address of a variable.');
  return (
    sizeMismatch(parameter, call) ??
    say(
      `${declared}, and the call gives ${size} bytes.`,
      'Declare the type alike on both sides, with cl_ types: a 3-vector takes the room of 4.',
    )
  );
}

function unsetArguments(telling: Telling, launch: CapturedLaunch): Cause | undefined {
  const { kernel } = launch;
  const source = kernelSourceOf(telling.objects, kernel);
  const unset = [...Array(kernel.parameters).keys()].filter((index) => launch.arguments[index] === undefined);
  if (!unset.length) return undefined;
  const listed = unset.map((index) => (source ? `${parameterName(source, index)} (index ${index})` : `index ${index}`));
  const message = `${listed.join(', ')} of ${kernel.name} ${unset.length > 1 ? 'are' : 'is'} not set`;
  const refused = launch.settings.filter(
    (call) => telling.calls[call]!.status && unset.includes(telling.calls[call]!.index!),
  );
  if (refused.length)
    return {
      message: `${message}, since clSetKernelArg has failed.`,
      fix: 'Mend that call.',
      also: refused.map((call) => [call, 'the refused call']),
    };
  const repeat = repeatedIndex(telling, launch);
  if (!repeat)
    return {
      message: `${message}.`,
      fix: `Call clSetKernelArg for each of its ${kernel.parameters} parameters, on this kernel object.`,
    };
  const twice = parameterName(source, repeat.index);
  return {
    message: `${message}, and index ${repeat.index} (${twice}) is set twice.`,
    fix: `Give one of those two calls the index ${repeat.meant}.`,
    also: [repeat.wrong, repeat.other].map((call) => [call, `${twice} is set`]),
  };
}

function badGroups({ objects }: Telling, { global, local, kernel }: CapturedLaunch, call: Call): Cause | undefined {
  const device = deviceOfQueue(objects, call);
  const { required = [], most = device?.workGroupSize ?? Infinity } = call.groups ?? {};
  if (required.some((size, i) => size && size !== (local?.[i] ?? (local ? 1 : 0)))) {
    return {
      message: `${kernel.name} requires work-groups of ${showSizes(required)}, and the local size is ${local ? showSizes(local) : 'NULL'}.`,
      fix: 'Pass the required size, or change reqd_work_group_size.',
    };
  }
  if (!local) return undefined;
  if (local.includes(0))
    return { message: `The local size is ${showSizes(local)}.`, fix: 'Give each dimension at least 1, or pass NULL.' };
  const axis = local.findIndex((size, i) => size > (device?.workItemSizes[i] ?? Infinity));
  if (product(local) > most || axis >= 0) {
    const limit =
      product(local) > most ? `${most} for ${kernel.name}` : `${device!.workItemSizes[axis]} in dimension ${axis}`;
    return {
      message: `A work-group of ${showSizes(local)} has ${product(local)} work-items, and the device allows ${limit}.`,
      fix: 'Use a smaller local size, or pass NULL. It is the size of one group, not the number of groups.',
    };
  }
  if (global.every((size, i) => size % local[i]! === 0)) return undefined;
  return {
    message: `The global size ${showSizes(global)} is not a multiple of the local size ${showSizes(local)}.`,
    fix: `Round the global size up to ${showSizes(global.map((size, i) => roundUp(size, local[i]!)))} and have the kernel return past the edge, or pass NULL for the local size.`,
  };
}

function tooMuchMemory({ objects }: Telling, launch: CapturedLaunch, call: Call): Cause | undefined {
  const device = deviceOfQueue(objects, call);
  const parameters = kernelSourceOf(objects, launch.kernel)?.facts.parameters ?? [];
  const inSpace = (space: string) =>
    parameters.flatMap(({ type }, i) => (type.kind === 'pointer' && type.space === space ? i : []));
  const set = (i: number): Mention => [launch.arguments[i], `${parameters[i]!.name} is set`];
  const given = inSpace('local').reduce((sum, i) => sum + (settingOf(objects, launch, i)?.size ?? 0), 0);
  const local = Math.max(given, call.groups?.localBytes ?? 0);
  if (device && local > device.localMemoryBytes) {
    return {
      message: `One work-group needs ${local} bytes of local memory, and the device has ${device.localMemoryBytes}.`,
      fix: 'Size local memory for one work-group, not for the whole picture, or use smaller tiles.',
      also: inSpace('local').map(set),
    };
  }
  const bytes = (i: number) => memoryArgument(objects, launch, i)?.bytes ?? 0;
  const large = inSpace('constant').find((i) => bytes(i) > (device?.constantMemoryBytes ?? Infinity));
  if (large === undefined) return undefined;
  return {
    message: `${parameters[large]!.name} takes ${bytes(large)} bytes of constant memory, and the device has ${device!.constantMemoryBytes}.`,
    fix: 'Declare it `global const`.',
    also: [set(large)],
  };
}

export function refusedLaunch(telling: Telling, call: Call, index: number): Cause | undefined {
  const launch = telling.objects.launches.get(index);
  if (!launch) return undefined;
  const { dimensions = 1 } = call;
  const { global } = launch;
  if (dimensions < 1 || dimensions > 3)
    return {
      message: `The number of dimensions is ${dimensions}.`,
      fix: 'Give 1, 2 or 3: the length of the arrays of sizes.',
    };
  if (!global.length || global.some((size) => !size || size > 2 ** 32)) {
    return {
      message: `The global size is ${showSizes(global) || 'NULL'}.`,
      fix: 'Pass an array of size_t, not of int, with a size of at least 1 for each dimension. The offset comes before it.',
    };
  }
  const causes = [
    unsetArguments(telling, launch),
    badGroups(telling, launch, call),
    tooMuchMemory(telling, launch, call),
  ];
  const named = call.status === -54 || call.status === -55 ? causes[1] : undefined;
  return named ?? causes.find(Boolean);
}
