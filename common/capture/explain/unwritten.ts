/** Finds reads of memory that nothing has written, and transfers that were sized in elements. */
import { keptIn } from '../../maps.js';
import { perObject } from '../../per-object.js';
import type { Touch } from '../trace/evaluation.js';
import { footprintOf, goes, type Footprint, type Range } from '../trace/footprint.js';
import { memoryArgument, type CapturedLaunch, type MemoryObject } from '../trace/objects.js';
import { commandsOf } from '../trace/order.js';
import { mapsForWriting, overlap, usesOf, type Use } from '../trace/uses.js';
import { unitMissing } from './extents.js';
import { capital, type Mention, type Telling } from './telling.js';

/** Padding, and borders that an earlier pass leaves out, are read by many correct programs. */
const TOLERATED_PART = 1 / 5;

/** From the first byte that was written to the last. Gaps count as written. */
interface Written extends Range {
  last: Use;
}

/** The reads that a work-item is sure to make before it, or its group, can have written the memory. */
function firstReads(footprint: Footprint, isSameMemory: (parameter: number) => boolean, parameter: number): Touch[] {
  const mayWrite = footprint.source.facts.parameters.some((_, i) => isSameMemory(i) && footprint.rangeOf(i, 'write'));
  return footprint.walks.flatMap(({ touches }) => {
    const end = touches.findIndex(
      (each) => (isSameMemory(each.parameter) && each.mode === 'write') || (mayWrite && each.isAfterBarrier),
    );
    return (end < 0 ? touches : touches.slice(0, end)).filter(
      (each) => each.parameter === parameter && each.isSure && goes(each, 'read'),
    );
  });
}

export function checkUnwritten(telling: Telling): void {
  const { capture, calls, objects } = telling;
  const writtenIn = new Map<number, Written>();
  /** By memory, a read of only the start of what a kernel has written. */
  const shortReads = new Map<number, { read: Use; unit: number; written: Use }>();
  const furthestRead = new Map<number, number>();
  const readsOf = perObject(() => new Map<string, Touch[]>());

  const commands = commandsOf(capture);
  const { byCall } = usesOf(capture);
  calls.forEach((call, index) => {
    const launch = objects.launches.get(index);
    const uses = byCall.get(index) ?? [];
    if (!commands.get(index)?.gates.length)
      for (const use of uses) if (use.direction === 'read') checkRead(use, launch);
    for (const use of uses) if (use.direction === 'write') add(use);
    const isMapping = call.name.startsWith('clEnqueueMap') && mapsForWriting(call);
    const given = call.status && launch ? launch.arguments.map((_, i) => memoryArgument(objects, launch, i)?.id) : [];
    for (const id of call.status || isMapping ? [call.to, call.memory, ...given] : [])
      excuse(objects.memories.get(id ?? 0), index);
  });
  for (const { read, unit, written } of shortReads.values())
    if (furthestRead.get(read.memory.root) === read.to) tellShortRead(read, unit, written);

  /** What a refused command was to write is not reported again, and the host may fill a mapping at any time. */
  function excuse(memory: MemoryObject | undefined, call: number): void {
    if (memory) add({ call, memory, direction: 'write', from: 0, to: Infinity, isVague: true });
  }

  function add(use: Use): void {
    const { memory, argument } = use;
    const { from = Infinity, to = 0 } = writtenIn.get(memory.root) ?? {};
    // Only some of a kernel's work-items have been followed.
    const part = argument === undefined ? use : { from: memory.offset, to: memory.offset + memory.bytes };
    writtenIn.set(memory.root, { from: Math.min(from, part.from), to: Math.max(to, part.to), last: use });
  }

  function checkRead(use: Use, launch: CapturedLaunch | undefined): void {
    const { call, memory } = use;
    const written = writtenIn.get(memory.root);
    furthestRead.set(memory.root, Math.max(use.to, furthestRead.get(memory.root) ?? 0));
    if (launch) {
      checkLaunch(use, launch, written);
      return;
    }
    const isToHost = /^clEnqueue(Read|Map)/.test(calls[call]!.name);
    if (written && isToHost) noteShortRead(use, written.last);
    const isForWriting = calls[call]!.name.startsWith('clEnqueueMap') && mapsForWriting(calls[call]!);
    if (written || isForWriting || !isToHost) return;
    const name = telling.nameOf(memory);
    telling.tell('warning', 'memory-never-written', [call, `${name} is read`], {
      message: `${capital(telling.describe(call))} takes ${use.to - use.from} bytes of ${name}, which no kernel or transfer has written.`,
      fix: 'Read the memory that the kernel writes, and enqueue the launch before the read.',
      also: [[memory.made, `${name} is created`]],
    });
  }

  function checkLaunch({ memory, argument = 0 }: Use, launch: CapturedLaunch, written: Written | undefined): void {
    const footprint = footprintOf(objects, launch);
    if (!footprint || (written && written.from <= memory.offset && written.to >= memory.offset + memory.bytes)) return;
    const sharers = launch.arguments.map((_, i) => memoryArgument(objects, launch, i)?.root === memory.root);
    const reads = keptIn(readsOf(footprint), `${argument} ${sharers.join()}`, () =>
      firstReads(footprint, (i) => sharers[i] ?? false, argument),
    );
    const parameter = footprint.source.facts.parameters[argument]!;
    const { name } = parameter;
    const launched: Mention = [launch.call, 'the launch'];
    const created: Mention = [memory.made, `${name} is created`];
    if (!reads.length) return;
    if (!written || !overlap(written, { from: memory.offset, to: memory.offset + memory.bytes })) {
      const adds = reads[0]!.mode === 'update';
      telling.tell('warning', 'memory-never-written', launched, {
        message: `${launch.kernel.name} ${adds ? 'updates' : 'reads'} ${name}, but nothing has written its ${memory.bytes} bytes. New memory holds anything.`,
        fix: adds
          ? 'Clear it before the launch, with clEnqueueFillBuffer.'
          : 'Upload it before the launch, with clEnqueueWriteBuffer or clEnqueueWriteImage, or create it with CL_MEM_COPY_HOST_PTR.',
        also: [created],
        argument: name,
      });
      return;
    }
    const offsets = reads.flatMap(({ offset, bytes }) => (offset === undefined ? [] : [offset, offset + bytes]));
    const [first, end] = [Math.max(0, Math.min(...offsets)), Math.min(memory.bytes, Math.max(...offsets))];
    const [from, to] = [written.from - memory.offset, written.to - memory.offset];
    if (!offsets.length || Math.max(end - to, from - first) <= TOLERATED_PART * (end - first)) return;
    const unit = from === 0 ? unitMissing(parameter, to, end) : undefined;
    telling.tell(
      'warning',
      unit ? 'sized-in-elements' : 'memory-never-written',
      [written.last.call, `${name} is written`],
      {
        message: `${launch.kernel.name} reads bytes ${first} to ${end - 1} of ${name}, and only ${from} to ${to - 1} have been written.${unit ? ` ${to} is the number of its elements, and each takes ${unit} bytes.` : ''}`,
        fix: unit
          ? `Give the size in bytes: ${to} × ${unit} = ${to * unit}.`
          : 'Check the offset and the size of the transfer.',
        also: [launched, created],
        argument: name,
      },
    );
  }

  function noteShortRead(read: Use, written: Use): void {
    const launch = objects.launches.get(written.call);
    const parameter = launch && footprintOf(objects, launch)?.source.facts.parameters[written.argument ?? -1];
    const [got, made] = [read.to - read.from, written.to - written.from];
    if (!parameter || written.isVague || read.columns || read.from !== written.from) return;
    const unit = unitMissing(parameter, got, made);
    if (unit && got * unit === made && got > 16) shortReads.set(read.memory.id, { read, unit, written });
  }

  function tellShortRead({ call, memory, from, to }: Use, unit: number, written: Use): void {
    const [name, size] = [telling.nameOf(memory), to - from];
    telling.tell('warning', 'sized-in-elements', [call, `${name} is read`], {
      message: `${capital(telling.describe(call))} takes ${size} of the ${size * unit} bytes that the kernel has written to ${name}, and the rest is never used. ${size} is the number of its elements, and each takes ${unit} bytes.`,
      fix: `Give the size in bytes: ${size} × ${unit} = ${size * unit}.`,
      also: [[written.call, 'the launch']],
    });
  }
}
