/** When each call and command ran, and where the time between the first and the last goes. */
import { keptIn } from '../../maps.js';
import type { Call, Capture } from '../format/schema.js';
import { isBuild, isLaunch, objectsOf } from '../trace/objects.js';
import { describeCall } from './calls.js';

/** Where several go on at once, the time counts for the first of them. */
export const ACTIVITIES = {
  kernel: 'Kernels',
  transfer: 'Transfers',
  build: 'Builds',
  recorder: 'Recording',
  wait: 'Waits with the device idle',
  call: 'Other OpenCL calls',
  host: 'The program’s own code',
};
export type Activity = keyof typeof ACTIVITIES;

export interface Span {
  call: number;
  activity: Activity;
  name: string;
  /** In milliseconds since the first call. */
  from: number;
  to: number;
}

/** A thread's calls, or a queue's commands. Its spans are in order, and do not overlap. */
export interface Lane {
  name: string;
  process: number;
  isDevice: boolean;
  spans: Span[];
}

export interface Timeline {
  lanes: Lane[];
  ms: number;
  /** Their sum is `ms`. */
  shares: Record<Activity, number>;
}

const isWait = ({ name, blocking }: Call) => blocking === true || name === 'clFinish' || name === 'clWaitForEvents';

function sharesOf(spans: Span[], ms: number): Timeline['shares'] {
  const order = Object.keys(ACTIVITIES) as Activity[];
  const shares = Object.fromEntries(order.map((each) => [each, 0])) as Timeline['shares'];
  const open = { ...shares, host: 1 };
  const edges = spans.flatMap(({ activity, from, to }) => [
    { at: from, activity, change: 1 },
    { at: to, activity, change: -1 },
  ]);
  let now = 0;
  for (const { at, activity, change } of edges.sort((a, b) => a.at - b.at)) {
    shares[order.find((each) => open[each] > 0)!] += at - now;
    open[activity] += change;
    now = at;
  }
  shares.host += ms - now;
  return shares;
}

class Lanes {
  readonly byName = new Map<string, Lane[]>();

  /** With `mayOverlap` a span that starts early gets another lane. Else it is only the clocks that disagree. */
  add(lane: Omit<Lane, 'spans'>, span: Span, mayOverlap: boolean): void {
    const rows = keptIn(this.byName, `${lane.process} ${lane.name}`, () => []);
    let row = rows.find(({ spans }) => !mayOverlap || spans.at(-1)!.to <= span.from);
    if (!row) rows.push((row = { ...lane, spans: [] }));
    const late = Math.max(0, (row.spans.at(-1)?.to ?? 0) - span.from);
    row.spans.push({ ...span, from: span.from + late, to: span.to + late });
  }
}

export function timelineOf(capture: Capture): Timeline {
  const { queues, devices, launches } = objectsOf(capture);
  const queueNumbers = new Map([...queues.keys()].map((id, i) => [id, i + 1]));
  const lanes = new Lanes();
  capture.calls.forEach((given, call) => {
    const { name, process, thread, start, entered = start, spent = 0, end = entered, ran, queue: id = 0 } = given;
    const spanOf = (activity: Activity, title: string, from: number, to: number) => ({
      call,
      activity,
      name: title,
      from: from / 1e6,
      to: to / 1e6,
    });
    const host = { name: `Thread ${thread + 1}`, process, isDevice: false };
    const own = spanOf(isBuild(given) ? 'build' : isWait(given) ? 'wait' : 'call', name, entered, entered + spent);
    const resumed = given.after && ran ? Math.min(end, Math.max(entered + spent, ran[1])) : entered + spent;
    const awaited = spanOf('wait', 'the recorder waits for the kernel', entered + spent, resumed);
    for (const span of [
      spanOf('recorder', 'recording', start, entered),
      own,
      awaited,
      spanOf('recorder', 'recording', resumed, end),
    ])
      if (span === own || span.to > span.from) lanes.add(host, span, true);
    if (!ran || /Marker|Barrier/.test(name)) return;
    const queue = queues.get(id);
    const lane = {
      name: `Queue ${queueNumbers.get(id) ?? '?'} on ${devices.get(queue?.device ?? 0)?.name ?? 'a device'}`,
      process,
      isDevice: true,
    };
    const title = launches.get(call)?.kernel.name ?? `${name.replace('clEnqueue', '')} ${describeCall(capture, call)}`;
    lanes.add(lane, spanOf(isLaunch(given) ? 'kernel' : 'transfer', title, ...ran), queue?.isOutOfOrder ?? false);
  });
  const all = [...lanes.byName.values()]
    .flat()
    .sort((a, b) => a.process - b.process || Number(a.isDevice) - Number(b.isDevice));
  const ms = all.reduce((last, { spans }) => Math.max(last, spans.at(-1)!.to), 0);
  return {
    lanes: all,
    ms,
    shares: sharesOf(
      all.flatMap(({ spans }) => spans),
      ms,
    ),
  };
}
