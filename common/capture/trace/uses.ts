/** Which bytes of which memory each command reads and writes. */
import { addTo } from '../../maps.js';
import { perObject } from '../../per-object.js';
import { hasFlag, MAP_READ } from '../format/constants.js';
import type { Call, Capture } from '../format/schema.js';
import { footprintOf, type Direction, type Range } from './footprint.js';
import { parameterName } from './kernel-source.js';
import { memoryArgument, objectsOf, type CapturedLaunch, type MemoryObject, type Objects } from './objects.js';

/** Its range counts from the start of the buffer that the memory is part of. */
export interface Use extends Range {
  call: number;
  memory: MemoryObject;
  direction: Direction;
  /** For a rectangle, the part of each row. */
  columns?: Range & { pitch: number };
  /** It is only known that a kernel may use some of the range. */
  isVague?: boolean;
  /** The index of a kernel's argument. */
  argument?: number;
}

export const overlap = (a: Range, b: Range): boolean => a.from < b.to && b.from < a.to;
export const isWhole = ({ from, to, memory }: Use): boolean =>
  from <= memory.offset && to >= memory.offset + memory.bytes;

export function useSameBytes(a: Use, b: Use): boolean {
  const areSideBySide = a.columns && a.columns.pitch === b.columns?.pitch && !overlap(a.columns, b.columns);
  return a.memory.root === b.memory.root && overlap(a, b) && !areSideBySide;
}

/** Where a transfer lies in one of its memories, from that memory's own start. `isSecond` is a copy's target. */
export function regionOf(call: Call, memory: MemoryObject, isSecond: boolean): Pick<Use, 'from' | 'to' | 'columns'> {
  const { image } = memory;
  const pick = <T>(first: T, second: T) => (isSecond ? second : first);
  const origin = pick(call.origin, call.toOrigin);
  const [across = 0, rows = 1, slices = 1] = call.region ?? [];
  const from = pick(call.offset, call.toOffset) ?? 0;
  if (!origin) return { from, to: from + (call.size ?? across * rows * slices) };
  const unit = image?.pixelBytes ?? 1;
  const pitch = image ? image.sizes[0] * unit : pick(call.rowPitch, call.toRowPitch) || across;
  const slicePitch = image ? pitch * image.sizes[1] : pick(call.slicePitch, call.toSlicePitch) || pitch * rows;
  const [x = 0, y = 0, z = 0] = origin;
  const start = z * slicePitch + y * pitch + x * unit;
  const left = (memory.offset + start) % pitch;
  const to = start + (slices - 1) * slicePitch + (rows - 1) * pitch + across * unit;
  return { from: start, to, columns: { pitch, from: left, to: left + across * unit } };
}

/** Likewise, from the start of the buffer that the memory is part of. */
export function regionInRoot(call: Call, memory: MemoryObject, isSecond: boolean): ReturnType<typeof regionOf> {
  const { from, to, columns } = regionOf(call, memory, isSecond);
  return { from: from + memory.offset, to: to + memory.offset, columns };
}

/** A copy between an image and a buffer counts the buffer's part in the image's pixels. */
export function inPixelsOf(call: Call, { memories }: Objects): Call {
  const image =
    /Copy(ImageToBuffer|BufferToImage)/.test(call.name) &&
    (memories.get(call.from!)?.image ?? memories.get(call.to!)?.image);
  return image ? { ...call, size: (call.region ?? []).reduce((a, b) => a * b, image.pixelBytes) } : call;
}

function useOf(call: number, memory: MemoryObject, direction: Direction, part?: Partial<Use>): Use {
  const [from, to] = [Math.max(0, part?.from ?? 0), Math.min(memory.bytes, part?.to ?? Infinity)];
  return { ...part, call, memory, direction, from: memory.offset + from, to: memory.offset + to };
}

function launchUses(objects: Objects, launch: CapturedLaunch): Use[] {
  const footprint = footprintOf(objects, launch);
  const { before, after } = objects.capture.calls[launch.call]!;
  return launch.arguments.flatMap((_, argument) => {
    const memory = memoryArgument(objects, launch, argument);
    if (!memory) return [];
    const [was, is] = [before, after].map((each) => each?.find(({ arguments: all }) => all.includes(argument))?.file);
    const mayHaveChanged = !hasFlag(memory.flags, 'CL_MEM_READ_ONLY') && (!is || was !== is);
    return (['read', 'write'] as const).flatMap((direction) => {
      const range = footprint?.rangeOf(argument, direction) ?? (direction === 'read' || mayHaveChanged);
      if (!range) return [];
      return useOf(launch.call, memory, direction, { argument, ...(range === true ? { isVague: true } : range) });
    });
  });
}

/** A mapping is read when it is made, and written when it is given back. */
export const mapsForWriting = ({ flags }: Call): boolean => flags !== MAP_READ;

export interface Uses {
  /** By call. Only calls that succeeded have any. */
  byCall: Map<number, Use[]>;
  /** For each call that unmaps, the one that mapped. */
  maps: Map<number, number>;
  /** What each memory is called in messages: its first parameter's name, or else its kind and number. */
  names: Map<number, string>;
}

function survey(objects: Objects): Uses {
  const { capture, memories, launches } = objects;
  const found: Uses = { byCall: new Map(), maps: new Map(), names: new Map() };
  const open = new Map<string, number[]>();
  const usesOf = (call: Call, index: number): Use[] => {
    const use = (id: number | undefined, direction: Direction, by = call, isSecond = false) => {
      const memory = memories.get(id ?? 0);
      return memory ? [useOf(index, memory, direction, regionOf(inPixelsOf(by, objects), memory, isSecond))] : [];
    };
    const [launch, made, key] = [launches.get(index), memories.get(call.made ?? 0), `${call.memory} ${call.host}`];
    if (launch) return launchUses(objects, launch);
    if (made) {
      const isFilled =
        call.name.includes('GL') || (hasFlag(call.flags, 'CL_MEM_COPY_HOST_PTR', 'CL_MEM_USE_HOST_PTR') && call.host);
      return isFilled ? [useOf(index, made, 'write')] : [];
    }
    if (call.name.startsWith('clEnqueueMap')) {
      addTo(open, key, index);
      return (call.flags ?? 0) & MAP_READ ? use(call.memory, 'read') : [];
    }
    if (call.name === 'clEnqueueUnmapMemObject') {
      const map = open.get(key)?.pop();
      if (map !== undefined) found.maps.set(index, map);
      const by = capture.calls[map ?? -1];
      return by && mapsForWriting(by) ? use(call.memory, 'write', by) : [];
    }
    if (call.name === 'clEnqueueNativeKernel')
      return (call.objects ?? [])
        .flatMap((id) => memories.get(id) ?? [])
        .map((each) => useOf(index, each, 'write', { isVague: true }));
    return [...use(call.from, 'read'), ...use(call.to, 'write', call, call.from !== undefined)];
  };
  capture.calls.forEach((call, index) => {
    const uses = call.status ? [] : usesOf(call, index);
    if (uses.length) found.byCall.set(index, uses);
  });
  for (const launch of launches.values()) {
    launch.arguments.forEach((_, i) => {
      const [memory, source] = [memoryArgument(objects, launch, i), footprintOf(objects, launch)?.source];
      if (memory && source && !found.names.has(memory.id)) found.names.set(memory.id, parameterName(source, i));
    });
  }
  [...memories.values()].forEach(({ id, image }, i) => {
    if (!found.names.has(id)) found.names.set(id, `${image ? 'image' : 'buffer'} ${i + 1}`);
  });
  return found;
}

export const usesOf = perObject((capture: Capture) => survey(objectsOf(capture)));
