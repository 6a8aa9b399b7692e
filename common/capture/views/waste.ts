/** Work that a captured program does without need. All of it is notes, since the results are right. */
import type { Finding } from '../../findings/finding.js';
import { addTo, groupBy } from '../../maps.js';
import { showMs, showShare } from '../../profile/figures.js';
import { showBytes } from '../../sizes.js';
import { placesOf } from '../explain/telling.js';
import type { Capture } from '../format/schema.js';
import { isBuild, isLaunch, objectsOf } from '../trace/objects.js';
import { commandsOf, isCommand } from '../trace/order.js';
import { isWhole, usesOf } from '../trace/uses.js';
import { bytesMoved, deviceMs } from './calls.js';
import type { Timeline } from './timeline.js';

/** Fewer are no loop, and cost little. */
const OFTEN = 8;
const [IDLE_SHARE, IDLE_MS] = [0.75, 50];

interface Waste {
  calls: number[];
  message: (count: number, cost: string) => string;
  fix: string;
  least?: number;
}

function repeatedBuilds({ calls }: Capture): Waste {
  const seen = new Set<string>();
  const again = calls.flatMap((call, index) => {
    const key = `${call.process} ${call.source} ${call.options}`;
    if (!isBuild(call) || !call.source) return [];
    return seen.has(key) ? index : (seen.add(key), []);
  });
  return {
    calls: again,
    message: (count, cost) => `A source is built again with the same options ${count} times, which takes ${cost}.`,
    fix: 'Build it once, and keep the program and its kernels.',
  };
}

function needlessTransfers(capture: Capture): Waste[] {
  const [same, unused, reread]: [number[], number[], number[]] = [[], [], []];
  const states = new Map<number, { upload?: string; unread?: number; reads: Set<string> }>();
  for (const [index, uses] of usesOf(capture).byCall) {
    const { name, digest, hostRange } = capture.calls[index]!;
    for (const use of uses) {
      const state = states.get(use.memory.root) ?? { reads: new Set() };
      const key = `${use.from} ${use.to} ${digest ?? hostRange?.join()}`;
      if (use.direction === 'read') {
        if (name.startsWith('clEnqueueRead') && state.reads.has(key)) reread.push(index);
        states.set(use.memory.root, { ...state, unread: undefined, reads: state.reads.add(key) });
        continue;
      }
      if (digest && state.upload === key) same.push(index);
      else if (
        state.unread !== undefined &&
        isWhole(use) &&
        use.memory.root === use.memory.id &&
        use.argument === undefined
      )
        unused.push(state.unread);
      states.set(use.memory.root, { upload: digest && key, unread: digest ? index : undefined, reads: new Set() });
    }
  }
  const moved = (calls: number, cost: string) => `${calls === 1 ? 'once' : `${calls} times`}, which takes ${cost}`;
  return [
    {
      calls: same,
      message: (...all) => `Bytes that the device already has are uploaded again ${moved(...all)}.`,
      fix: 'Upload them once, before the loop.',
    },
    {
      calls: unused,
      message: (...all) => `An upload is overwritten before anything reads it ${moved(...all)}.`,
      fix: 'Leave it out.',
    },
    {
      calls: reread,
      message: (...all) => `Memory that has not changed is read into the same array again ${moved(...all)}.`,
      fix: 'Keep what the first read gave.',
    },
  ];
}

function needlessWaits(capture: Capture): Waste {
  const { calls } = capture;
  const { queues } = objectsOf(capture);
  const commands = commandsOf(capture);
  const ends = new Map<number, boolean>();
  for (const { call, awaited = -1 } of commands.values())
    ends.set(awaited, (ends.get(awaited) ?? true) && isLaunch(calls[call]!));
  const needless: number[] = [];
  let next: number | undefined;
  for (let index = calls.length; index--;) {
    const call = calls[index]!;
    if (isCommand(call) || call.name === 'clGetEventProfilingInfo') next = index;
    const staysInOrder = calls[next ?? -1]?.queue === call.queue && !queues.get(call.queue ?? 0)?.isOutOfOrder;
    if (call.name === 'clFinish' && ends.get(index) !== false && staysInOrder) needless.push(index);
  }
  return {
    calls: needless.reverse(),
    message: (count) =>
      `clFinish is called ${count} times where only kernels are waited for, and the same in-order queue goes on. The device idles after each.`,
    fix: 'Leave it out, unless it is there for a timer: the queue keeps the order.',
    least: OFTEN,
  };
}

function repeatedAllocations(capture: Capture): Waste {
  const freed = new Map<string, number[]>();
  const again: number[] = [];
  for (const { id, root, made, released, bytes } of objectsOf(capture).memories.values()) {
    const key = `${capture.calls[made]!.stack} ${bytes}`;
    if (id === root && (freed.get(key)?.at(-1) ?? Infinity) < made) again.push(made);
    if (released !== undefined) addTo(freed, key, released);
  }
  return {
    calls: again,
    message: (count, cost) =>
      `Memory is released and then created again with the same size ${count} times, which takes ${cost}.`,
    fix: 'Create it once, before the loop.',
    least: OFTEN,
  };
}

function findingsOf(capture: Capture, { calls, message, fix, least = 1 }: Waste): Finding[] {
  const byLine = groupBy(calls, (call) => capture.calls[call]!.stack);
  return [...byLine.values()]
    .filter(({ length }) => length >= least)
    .map((indices): Finding => {
      const own = indices.map((index) => capture.calls[index]!);
      const ms = own.reduce((sum, call) => sum + (deviceMs(call) ?? (call.spent ?? 0) / 1e6), 0);
      const bytes = own.reduce((sum, call) => sum + bytesMoved(capture, call), 0);
      const places = placesOf(capture, [[indices[0], 'the first of them']]);
      const said = message(own.length, `${showMs(ms)}${bytes ? ` for ${showBytes(bytes)}` : ''}`).replace(
        ' 1 times',
        ' once',
      );
      return {
        severity: 'note',
        code: 'time-wasted',
        message: said,
        fix,
        file: places[0]?.file,
        line: places[0]?.line,
        calls: places,
      };
    });
}

function idleDevice(capture: Capture, { lanes }: Timeline): Finding[] {
  const spans = lanes.flatMap(({ isDevice, spans }) => (isDevice ? spans : [])).sort((a, b) => a.from - b.from);
  const first = spans.findIndex(({ activity }) => activity === 'kernel');
  const excused = lanes.flatMap(({ isDevice, spans }) =>
    spans.filter(({ name, activity }) => !isDevice && (activity === 'build' || !name.startsWith('cl'))),
  );
  if (first < 0 || spans.length - first < OFTEN) return [];
  let [busy, idle, now] = [0, 0, spans[first]!.from];
  let longest = { ms: 0, call: 0 };
  // Builds are a share of their own, and the recorder's time is not the program's.
  for (const { from, to, call, activity } of [...spans.slice(first), ...excused].sort((a, b) => a.from - b.from)) {
    if (from > spans.at(-1)!.to) break;
    if (from - now > longest.ms) longest = { ms: from - now, call };
    idle += Math.max(0, from - now);
    busy += activity === 'kernel' || activity === 'transfer' ? to - from : 0;
    now = Math.max(now, to);
  }
  if (idle < Math.max(IDLE_MS, IDLE_SHARE * (idle + busy))) return [];
  const places = placesOf(capture, [[longest.call, 'the longest pause ends here']]);
  return [
    {
      severity: 'note',
      code: 'time-wasted',
      message: `From the first kernel on, the device is idle for ${showMs(idle)}, ${showShare(idle / (idle + busy))} of the time. The longest pause is ${showMs(longest.ms)}.`,
      fix: 'Give each launch more work, and enqueue the next before waiting for the last.',
      file: places[0]?.file,
      line: places[0]?.line,
      calls: places,
    },
  ];
}

export function wasteIn(capture: Capture, timeline: Timeline): Finding[] {
  const wastes = [
    repeatedBuilds(capture),
    ...needlessTransfers(capture),
    needlessWaits(capture),
    repeatedAllocations(capture),
  ];
  return [...wastes.flatMap((each) => findingsOf(capture, each)), ...idleDevice(capture, timeline)];
}
