/** Why a driver has refused to make memory, or to move its bytes. */
import { describeFormat, formatOfCodes, pixelBytes } from '../../image-formats.js';
import { showSizes } from '../../sizes.js';
import { flagsIn, IMAGE_TYPES, MAP_READ, type MemoryFlag } from '../format/constants.js';
import type { Call, CapturedDevice } from '../format/schema.js';
import type { MemoryObject, Objects } from '../trace/objects.js';
import { inPixelsOf, overlap, regionInRoot, regionOf } from '../trace/uses.js';
import type { Cause, Mention, Telling } from './telling.js';

const EXCLUSIVE: MemoryFlag[][] = [
  ['CL_MEM_READ_WRITE', 'CL_MEM_READ_ONLY', 'CL_MEM_WRITE_ONLY'],
  ['CL_MEM_USE_HOST_PTR', 'CL_MEM_COPY_HOST_PTR'],
  ['CL_MEM_USE_HOST_PTR', 'CL_MEM_ALLOC_HOST_PTR'],
  ['CL_MEM_HOST_NO_ACCESS', 'CL_MEM_HOST_READ_ONLY', 'CL_MEM_HOST_WRITE_ONLY'],
];

export function showFormat([order, type]: [number, number]): string {
  const format = formatOfCodes(order, type);
  return format ? describeFormat(format) : `0x${order.toString(16)} 0x${type.toString(16)}`;
}

function badFlags({ flags, host }: Call): Cause | undefined {
  const clash = EXCLUSIVE.map((group) => flagsIn(flags, ...group)).find(({ length }) => length > 1);
  if (clash) return { message: `${clash.join(' and ')} exclude each other.`, fix: 'Keep one of them.' };
  const [wants] = flagsIn(flags, 'CL_MEM_COPY_HOST_PTR', 'CL_MEM_USE_HOST_PTR');
  if (host === undefined || !wants === !host) return undefined;
  return wants
    ? {
        message: `The flags have ${wants}, and the host pointer is NULL.`,
        fix: 'Pass the array, or leave that flag out.',
      }
    : {
        message: 'A host pointer is given, and no flag says what to do with it.',
        fix: 'Add CL_MEM_COPY_HOST_PTR, or pass NULL.',
      };
}

function badSubBuffer(
  { offset = 0, size = 0, flags }: Call,
  parent: MemoryObject,
  device?: CapturedDevice,
): Cause | undefined {
  const also: Mention[] = [[parent.made, 'the buffer is created']];
  const alignment = device?.alignmentBytes || 1;
  if (parent.root !== parent.id)
    return { message: 'The buffer is a sub-buffer itself.', fix: 'Cut it from the whole buffer.', also };
  if (offset + size > parent.bytes)
    return {
      message: `${size} bytes from ${offset} end at ${offset + size}, and the buffer has ${parent.bytes}.`,
      fix: 'Give the origin and the size in bytes, not the end.',
      also,
    };
  if (offset % alignment)
    return {
      message: `The origin ${offset} is no multiple of ${alignment} bytes, which the device asks for.`,
      fix: `Start at ${offset - (offset % alignment)}, or pass the offset to the kernel.`,
    };
  if (!flags) return undefined;
  return {
    message: `Its flags ${flagsIn(flags).join(' | ')} do not suit the buffer’s ${flagsIn(parent.flags).join(' | ')}.`,
    fix: 'Pass 0 to inherit them.',
    also,
  };
}

function badImage(call: Call, device?: CapturedDevice): Cause | undefined {
  const { format: codes, width = 0, height = 0, depth = 0, hostRowPitch = 0, host, formats } = call;
  const type =
    call.imageType === undefined ? (call.name.endsWith('3D') ? 'image3d_t' : 'image2d_t') : IMAGE_TYPES[call.imageType];
  if (!codes || !type)
    return {
      message: `The image has no ${codes ? 'valid image_type' : 'format'}.`,
      fix: 'Clear the format and the description with zeros, and then fill them in.',
    };
  const format = formatOfCodes(...codes);
  if (!format || call.status === -10 || formats?.every((each) => each.join() !== codes.join())) {
    const alike = formats?.filter(([, each]) => each === codes[1]).map(showFormat);
    const fix =
      format?.order === 'RGB'
        ? 'Pad the pixels to four channels, and use CL_RGBA.'
        : 'Use a format that the device lists, or a buffer.';
    return {
      message: `The device has no images of the format ${showFormat(codes)}.${alike?.length ? ` It has ${alike.join(', ')}.` : ''}`,
      fix,
    };
  }
  const sizes = type === 'image3d_t' ? [width, height, depth] : type.startsWith('image2d') ? [width, height] : [width];
  const limits = (type === 'image3d_t' ? device?.volumeSizes : device?.imageSizes) ?? [];
  if (sizes.some((size, i) => !size || size > (limits[i] ?? Infinity)))
    return {
      message: `The image is ${showSizes(sizes)}, and the device takes from 1 up to ${showSizes(limits)}.`,
      fix: 'Give a size in that range, or use a buffer.',
    };
  const row = width * pixelBytes(format);
  if (hostRowPitch && !host && !call.memory)
    return { message: `The row pitch is ${hostRowPitch}, and there is no host pointer.`, fix: 'Pass 0 for the pitch.' };
  if (hostRowPitch && (hostRowPitch < row || hostRowPitch % pixelBytes(format)))
    return {
      message: `The row pitch is ${hostRowPitch}, and a row of ${width} pixels takes ${row} bytes.`,
      fix: 'Give the pitch in bytes, or 0 where rows touch.',
    };
  return undefined;
}

export function refusedMemory({ objects, calls }: Telling, call: Call, index: number): Cause | undefined {
  const parent = call.name === 'clCreateSubBuffer' ? objects.memories.get(call.memory ?? 0) : undefined;
  const device = calls[objects.all.get(call.context ?? parent?.context ?? 0)?.made ?? -1]?.limits?.[0];
  const { size } = call;
  if (size === 0)
    return { message: 'The size is 0 bytes.', fix: 'See that the picture was loaded, and its size is known by now.' };
  if (parent) return badSubBuffer(call, parent, device);
  if (size !== undefined && size > (device?.allocationBytes ?? Infinity)) {
    const fix =
      size > 2 ** 62
        ? 'The size is negative, or has overflowed an int: compute it in size_t.'
        : 'Work in tiles, or use a narrower type.';
    return {
      message: `The size is ${size > 2 ** 62 ? 'over 2^62' : size} bytes, and the device allows ${device!.allocationBytes} in one piece.`,
      fix,
    };
  }
  return (
    badFlags(call) ??
    (call.name.includes('Image') ? badImage(call, device) : undefined) ??
    memoryFull(objects, call, index, device)
  );
}

export function memoryFull(
  objects: Objects,
  { status }: Call,
  index: number,
  device?: CapturedDevice,
): Cause | undefined {
  if (status !== -4 && status !== -6) return undefined;
  const live = [...objects.memories.values()].filter(
    ({ id, root, made, released = Infinity }) => id === root && made < index && released > index,
  );
  return {
    message: `The program holds ${live.length} memory objects of ${live.reduce((sum, { bytes }) => sum + bytes, 0)} bytes in all${device ? `, and the device has ${device.globalMemoryBytes}` : ''}.`,
    fix: 'Release those that are no longer needed, or work in tiles.',
  };
}

function badRegion(telling: Telling, call: Call, memory: MemoryObject, isSecond: boolean): Cause | undefined {
  const { image, bytes } = memory;
  const name = telling.nameOf(memory);
  const also: Mention[] = [[memory.made, `${name} is created`]];
  const { region, hostRowPitch = 0 } = call;
  const origin = isSecond ? call.toOrigin : call.origin;
  if (!call.name.includes(image ? 'Image' : 'Buffer'))
    return {
      message: `${name} is ${image ? 'an image' : 'a buffer'}.`,
      fix: `Use the call for ${image ? 'images' : 'buffers'}.`,
      also,
    };
  if (region?.includes(0))
    return { message: `The region is ${showSizes(region)}.`, fix: 'Give 1 for the dimensions that it does not have.' };
  if (image && region?.some((size, i) => (origin?.[i] ?? 0) + size > image.sizes[i]!))
    return {
      message: `The region ${showSizes(region)} at ${origin?.join(', ')} is not inside the ${showSizes(image.sizes)} pixels of ${name}.`,
      fix: 'Give the origin and the region in pixels: x, y, z.',
      also,
    };
  const row = (region?.[0] ?? 0) * (image?.pixelBytes ?? 1);
  const pitch = [hostRowPitch, call.rowPitch, call.toRowPitch].find((each = 0) => each > 0 && each < row);
  if (pitch)
    return {
      message: `A row pitch is ${pitch}, and a row of the region takes ${row} bytes.`,
      fix: 'Give the pitch in bytes, or 0 where rows touch.',
    };
  const { from, to } = regionOf(call, memory, isSecond);
  if (to === from)
    return { message: 'The size is 0 bytes.', fix: 'Leave the call out where there is nothing to move.' };
  if (to <= bytes) return undefined;
  const times = to / bytes;
  const fix = [2, 3, 4, 8, 12, 16].includes(times)
    ? `The call takes ${times} times what ${name} has: create it with its size in bytes, ${to}, if ${bytes} counts elements.`
    : 'Give the offset and the size in bytes, and no more than the buffer was created with.';
  return { message: `${to - from} bytes from ${from} end at ${to}, and ${name} has ${bytes}.`, fix, also };
}

function barredByFlags(telling: Telling, call: Call, memory: MemoryObject): Cause | undefined {
  const isMap = call.name.startsWith('clEnqueueMap');
  const reads = call.name.startsWith('clEnqueueRead') || (isMap && (call.flags ?? 0) & MAP_READ);
  const writes = call.name.startsWith('clEnqueueWrite') || (isMap && call.flags !== MAP_READ);
  const barring = flagsIn(memory.flags).find(
    (flag) => (reads && /HOST_(NO|WRITE)/.test(flag)) || (writes && /HOST_(NO|READ)/.test(flag)),
  );
  const name = telling.nameOf(memory);
  return (
    barring && {
      message: `${name} is created ${barring}.`,
      fix: 'Leave that flag out.',
      also: [[memory.made, `${name} is created`]],
    }
  );
}

export function refusedTransfer(telling: Telling, given: Call): Cause | undefined {
  const { memories } = telling.objects;
  const call = inPixelsOf(given, telling.objects);
  const { name, patternSize = 1, offset = 0, size = 0 } = call;
  if (name.includes('Unmap'))
    return {
      message: 'The pointer is none that a map of this memory has given, or is unmapped already.',
      fix: 'Pass what the map returned, unchanged, and once.',
    };
  if (call.host === 0) return { message: 'The host pointer is NULL.', fix: 'Allocate the array first.' };
  if (offset % patternSize || size % patternSize || Math.log2(patternSize) % 1 || patternSize > 128)
    return {
      message: `The pattern has ${patternSize} bytes, the offset is ${offset} and the size ${size}.`,
      fix: 'Use a pattern of 1, 2, 4, … 128 bytes, and multiples of that for the other two.',
    };
  const [first, second] = [call.from ?? call.memory, call.to].map((id) => memories.get(id ?? 0));
  const causeIn = (memory: MemoryObject | undefined, isSecond: boolean) =>
    memory && (barredByFlags(telling, call, memory) ?? badRegion(telling, call, memory, isSecond));
  const cause = causeIn(first, false) ?? causeIn(second, call.from !== undefined);
  if (cause || !first || !second) return cause;
  if (first.image && second.image && first.image.format.join() !== second.image.format.join())
    return {
      message: `The source is ${showFormat(first.image.format)}, and the target ${showFormat(second.image.format)}.`,
      fix: 'Give both one format, or convert in a kernel.',
    };
  const [source, target] = [regionInRoot(call, first, false), regionInRoot(call, second, true)];
  if (first.root !== second.root || !overlap(source, target)) return undefined;
  return {
    message: `Bytes ${source.from} to ${source.to - 1} are copied onto ${target.from} to ${target.to - 1} of the same memory.`,
    fix: 'Copy through a second buffer.',
  };
}
