/** A capture's calls and launches as a person reads them. */
import { showNumber } from '../../digits.js';
import { showBytes, showSizes } from '../../sizes.js';
import { leftOutReason } from '../explain/ending.js';
import { showFormat } from '../explain/refused-memory.js';
import { flagsIn, showStatus } from '../format/constants.js';
import type { Call, Capture, Frame } from '../format/schema.js';
import { kernelSourceOf, numbersIn, parameterName } from '../trace/kernel-source.js';
import { isBuild, objectsOf, setsArgument, type MemoryObject } from '../trace/objects.js';
import { inPixelsOf, usesOf } from '../trace/uses.js';

export interface LaunchSummary {
  /** From 1. */
  number: number;
  call: number;
  kernel: string;
  global: number[];
  local?: number[];
  offset: number[];
  /** On the device. */
  ms?: number;
  /** A path inside the capture. */
  project?: string;
  /** Why it has no project. */
  leftOut?: string;
}

export const deviceMs = ({ ran }: Call): number | undefined => ran && (ran[1] - ran[0]) / 1e6;

export function launchesOf(capture: Capture): LaunchSummary[] {
  return [...objectsOf(capture).launches.values()].map(({ number, call, kernel, global, local, offset }) => {
    const given = capture.calls[call]!;
    const { project } = given;
    return {
      number,
      call,
      kernel: kernel.name,
      global,
      local,
      offset,
      ms: deviceMs(given),
      project,
      leftOut: leftOutReason(capture, given),
    };
  });
}

export const describeMemory = ({ image, bytes }: MemoryObject): string =>
  image
    ? `${showSizes(image.sizes.filter((side, i) => i < 2 || side > 1))} ${showFormat(image.format)}`
    : showBytes(bytes);

/** The bytes that a transfer, a copy, a fill or a map is about. */
export function bytesMoved(capture: Capture, given: Call): number {
  const objects = objectsOf(capture);
  const { size, region = [], from, to, memory } = inPixelsOf(given, objects);
  const unit = objects.memories.get(from ?? to ?? memory ?? 0)?.image?.pixelBytes ?? 1;
  return size ?? (region.length ? region.reduce((a, b) => a * b, unit) : 0);
}

function describeArgument(capture: Capture, { kernel = 0, index = 0, value, object = 0, size }: Call): string {
  const objects = objectsOf(capture);
  const source = kernelSourceOf(objects, objects.kernels.get(kernel));
  const type = source?.facts.parameters[index]?.type;
  const [name, own] = [parameterName(source, index), usesOf(capture).names.get(object)];
  const memory = objects.memories.get(object);
  const shown =
    (type && numbersIn(value, type)?.map(showNumber).join(', ')) ??
    // Memory is named after its first parameter, and `src = src` would say nothing.
    (memory && own === name ? describeMemory(memory) : own) ??
    (value === undefined ? `NULL, ${size} bytes` : `${size} bytes`);
  return `${objects.kernels.get(kernel)?.name ?? 'kernel'}: ${name} = ${shown}`;
}

/** What a call was about, in a few words. */
export function describeCall(capture: Capture, index: number): string {
  const call = capture.calls[index]!;
  const objects = objectsOf(capture);
  const nameOf = (id = 0) => usesOf(capture).names.get(id) ?? objects.kernels.get(id)?.name;
  const [launch, made] = [objects.launches.get(index), objects.memories.get(call.made ?? 0)];
  if (launch) {
    const { kernel, global, local, offset } = launch;
    return `${kernel.name} ${showSizes(global)}${local ? ` in groups of ${showSizes(local)}` : ''}${offset.some(Boolean) ? ` from ${offset.join(', ')}` : ''}`;
  }
  if (made)
    return [`${nameOf(made.id)}: ${describeMemory(made)}`, flagsIn(call.flags).join(' | ')].filter(Boolean).join(', ');
  if (setsArgument(call)) return describeArgument(capture, call);
  if (isBuild(call)) return [call.source, call.options].filter(Boolean).join(' ');
  const bytes = bytesMoved(capture, call);
  const subject = [call.from, call.to, call.memory, call.object].flatMap((id) => nameOf(id) ?? []).join(' → ');
  const named = call.kernelName ?? (call.kernels ?? call.limits)?.map(({ name }) => name).join(', ');
  return [subject, named, bytes && showBytes(bytes), call.blocking && 'blocking'].filter(Boolean).join(', ');
}

export interface CallRow {
  call: number;
  name: string;
  about: string;
  /** Empty for a success. */
  outcome: string;
  place?: Frame;
}

export function callRow(capture: Capture, call: number): CallRow {
  const { name, status, stack } = capture.calls[call]!;
  const outcome = status === undefined ? 'never returned' : status ? showStatus(status) : '';
  return { call, name, about: describeCall(capture, call), outcome, place: capture.stacks[stack]?.[0] };
}
