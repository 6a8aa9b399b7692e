/** Finds commands and host code that use the same bytes with nothing to say which comes first. */
import { addTo } from '../../maps.js';
import { hasFlag } from '../format/constants.js';
import type { Call } from '../format/schema.js';
import type { Range } from '../trace/footprint.js';
import { commandsOf, precedes, type Command } from '../trace/order.js';
import { isWhole, mapsForWriting, overlap, regionInRoot, useSameBytes, usesOf, type Use } from '../trace/uses.js';
import { capital, type Mention, type Telling } from './telling.js';

/** Of one memory's uses that may still be running, the newest are compared with the next. */
const MAX_PENDING = 32;

const hostRangeOf = ({ hostRange: [from, to] = [0, 0] }: Call): Range => ({ from, to });
const isRead = ({ name }: Call): boolean => name.startsWith('clEnqueueRead');
const WAIT = 'Pass CL_TRUE for blocking, or wait for its event, or call clFinish on its queue';

/** Two launches that each use a part cannot be told apart by their first and last bytes alone. */
function collide({ objects }: Telling, a: Use, b: Use): boolean {
  if ((a.direction === 'read' && b.direction === 'read') || !useSameBytes(a, b)) return false;
  const [first, second] = [a, b].map(({ call }) => objects.launches.get(call));
  const isPartner = first && second && first.kernel.name === second.kernel.name && a.argument === b.argument;
  if (isPartner)
    return !a.isVague && a.from === b.from && a.to === b.to && first.offset.join() === second.offset.join();
  const isSure = (use: Use) =>
    (use.argument === undefined ? !use.columns : !use.isVague) || (use.argument === undefined && isWhole(use));
  const covers = (use: Use) => isWhole(use) && !use.isVague;
  return covers(a) || covers(b) || (isSure(a) && isSure(b)) || (a.direction !== b.direction && !!first && !!second);
}

function tellRace(telling: Telling, earlier: Use, later: Use): void {
  const name = telling.nameOf(later.memory);
  const [first, second] = [earlier, later].map(({ call }) => telling.describe(call)) as [string, string];
  const isOneQueue = telling.calls[earlier.call]!.queue === telling.calls[later.call]!.queue;
  const why = isOneQueue ? 'The queue is out of order' : 'They are in different queues';
  const done = ({ direction }: Use) => (direction === 'read' ? 'read' : 'written');
  telling.tell('warning', 'commands-unordered', [later.call, `${name} is ${done(later)}`], {
    message: `${capital(second)} may ${later.direction} ${name} before ${first} has ${done(earlier)} it. ${why}, and no event joins them.`,
    fix: `Take an event from ${first}, and put it into this call’s wait list. ${isOneQueue ? 'A barrier between them' : 'clFinish on the first queue'} does too; clFlush does not.`,
    also: [[earlier.call, `${name} is ${done(earlier)}`]],
  });
}

export function checkRaces(telling: Telling): void {
  const commands = commandsOf(telling.capture);
  const pending = new Map<number, Use[]>();
  for (const [call, uses] of usesOf(telling.capture).byCall) {
    const command = commands.get(call);
    if (!command || command.gates.length) continue;
    const isUnordered = (other: Use) => other.call !== call && !precedes(commands.get(other.call)!, command);
    for (const use of uses) {
      const running = (pending.get(use.memory.root) ?? []).filter(
        (each) => (commands.get(each.call)!.awaited ?? Infinity) > call,
      );
      const rival = running.findLast((each) => isUnordered(each) && collide(telling, each, use));
      if (rival) tellRace(telling, rival, use);
      const isReplaced = (each: Use) =>
        !isUnordered(each) && each.direction === use.direction && each.from >= use.from && each.to <= use.to;
      pending.set(use.memory.root, [...running.filter((each) => !isReplaced(each)).slice(-MAX_PENDING), use]);
    }
  }
}

export function checkMappings(telling: Telling): void {
  const { calls, capture, objects } = telling;
  const { byCall, maps } = usesOf(capture);
  const open = new Map<number, Use[]>();
  calls.forEach((call, index) => {
    const memory = call.status ? undefined : objects.memories.get(call.memory ?? 0);
    if (memory && call.name.startsWith('clEnqueueMap')) {
      const direction = mapsForWriting(call) ? 'write' : 'read';
      addTo(open, memory.root, { call: index, memory, direction, ...regionInRoot(call, memory, false) });
      return;
    }
    if (memory && maps.has(index))
      open.set(
        memory.root,
        open.get(memory.root)!.filter((each) => each.call !== maps.get(index)),
      );
    for (const use of byCall.get(index) ?? []) {
      const mapping = open.get(use.memory.root)?.find((each) => collide(telling, each, use));
      if (!mapping) continue;
      const name = telling.nameOf(use.memory);
      telling.tell('warning', 'used-while-mapped', [index, `${name} is used`], {
        message: `${capital(telling.describe(index))} ${use.direction}s ${name} while ${mapping.to - mapping.from} bytes of it are mapped for ${mapping.direction === 'read' ? 'reading' : 'writing'}. The host’s copy and the device’s may differ until it is unmapped.`,
        fix: 'Enqueue clEnqueueUnmapMemObject before this call, and map it again afterwards.',
        also: [[mapping.call, `${name} is mapped`]],
      });
    }
  });
}

function checkRead(telling: Telling, { call, awaited }: Command, replacedBy: number | undefined): void {
  const { calls, capture, objects } = telling;
  const { touched, from, memory, name: routine } = calls[call]!;
  const source = objects.memories.get(from ?? memory ?? 0);
  const isMap = routine.startsWith('clEnqueueMap');
  const hasEnded = 'status' in capture.ending && !capture.cutShort;
  const what = touched
    ? 'uses its target before it has waited for it'
    : replacedBy !== undefined
      ? isMap
        ? 'unmaps it without having waited for it'
        : 'reads newer contents into the same array without having waited for it'
      : awaited === undefined && hasEnded && 'never waits for it';
  if (!what || !source) return;
  const name = telling.nameOf(source);
  const also: Mention[] = [
    [replacedBy, isMap ? `${name} is unmapped` : 'the next read'],
    [awaited, 'the wait'],
  ];
  telling.tell('warning', 'read-not-awaited', [call, `${name} is ${isMap ? 'mapped' : 'read'}`], {
    message: `${capital(telling.describe(call))} of ${name} does not block, and the program ${what}. The array may still hold what it held before.`,
    fix: `${WAIT}, before using the array. clFlush does not wait.`,
    also,
  });
}

function checkUpload(telling: Telling, upload: Command, reads: Command[]): void {
  const { calls, objects } = telling;
  const { changedBy, to = 0 } = calls[upload.call]!;
  const target = objects.memories.get(to);
  if (changedBy === undefined || !target || upload.gates.length || (upload.awaited ?? Infinity) < changedBy) return;
  const range = hostRangeOf(calls[upload.call]!);
  // The array may be the target of a read that is in order with the write.
  const isByRead = (read: Command) =>
    read.call < changedBy &&
    (read.awaited ?? Infinity) > upload.call &&
    overlap(range, hostRangeOf(calls[read.call]!)) &&
    (precedes(read, upload) || precedes(upload, read));
  const isShared = ({ made, bytes }: { made: number; bytes: number }) => {
    const { flags = 0, host = 0 } = calls[made]!;
    return hasFlag(flags, 'CL_MEM_USE_HOST_PTR') && overlap(range, { from: host, to: host + bytes });
  };
  if (reads.some(isByRead) || [...objects.memories.values()].some(isShared)) return;
  const name = telling.nameOf(target);
  telling.tell('warning', 'source-changed-during-upload', [upload.call, `${name} is written`], {
    message: `The write of ${range.to - range.from} bytes to ${name} does not block, and the program changes or frees its array before it has waited for it. The device may get either contents.`,
    fix: `${WAIT}, before the array is changed or goes out of scope.`,
    also: [[changedBy, 'the array has changed by here']],
  });
}

/** Reads whose result the program cannot have seen, and writes whose source it has not kept. */
export function checkHostArrays(telling: Telling): void {
  const { calls, capture, objects } = telling;
  const { byCall, maps } = usesOf(capture);
  const commands = commandsOf(capture);
  const replaced = new Map<number, number>();
  const lastInto = new Map<string, { read: Command; version: number }>();
  const lastFrom = new Map<string, number>();
  const versions = new Map<number, number>();
  const isOpen = (command: Command | undefined, at: number) => command && (command.awaited ?? Infinity) >= at;
  for (const [index, command] of commands) {
    const call = calls[index]!;
    const key = `${call.process} ${call.hostRange?.join()}`;
    for (const { memory, direction } of byCall.get(index) ?? [])
      if (direction === 'write') versions.set(memory.root, index);
    if (isOpen(commands.get(maps.get(index) ?? -1), index)) replaced.set(maps.get(index)!, index);
    if (call.name.startsWith('clEnqueueWrite')) lastFrom.set(key, index);
    if (!isRead(call)) continue;
    const [last, version] = [lastInto.get(key), versions.get(objects.memories.get(call.from ?? 0)?.root ?? 0) ?? -1];
    const isLost =
      last && isOpen(last.read, index) && last.version !== version && (lastFrom.get(key) ?? -1) < last.read.call;
    if (isLost) replaced.set(last.read.call, index);
    lastInto.set(key, { read: command, version });
  }
  const reads = [...commands.values()].filter(({ call }) => isRead(calls[call]!));
  for (const command of commands.values()) {
    const call = calls[command.call]!;
    if (call.blocking || call.status === undefined) continue;
    if (isRead(call) || call.name.startsWith('clEnqueueMap')) checkRead(telling, command, replaced.get(command.call));
    else checkUpload(telling, command, reads);
  }
}
