/** Plays the recorded events of a warp's lanes as a GPU would run them: together, wherever they are at one place. */
import { keptIn } from '../maps.js';
import type { CountedEvent } from '../source/variants/count/blocks.js';
import { CUT, ENTRY, REEL } from '../source/variants/count/counters.js';
import type { Request } from './memory-models.js';

/** An event within one chain of calls. A function that is called from two places runs apart for each. */
class Point {
  readonly inside = new Map<number, Point>();
  readonly path: number[];

  constructor(
    readonly event: number,
    readonly caller?: Point,
  ) {
    this.path = caller ? [...caller.path, event] : [];
  }

  at(event: number): Point {
    return keptIn(this.inside, event, () => new Point(event, this));
  }

  precedes({ path }: Point): boolean {
    const differing = this.path.findIndex((event, i) => event !== path[i]);
    return differing < 0 ? this.path.length < path.length : this.path[differing]! < (path[differing] ?? -1);
  }
}

interface Lane {
  number: number;
  points: Point[];
  /** Where each point's entry lies on the reel. */
  entries: number[];
  next: number;
  call: Point;
  isCut: boolean;
}

export class Lockstep {
  private readonly root = new Point(-1);

  constructor(private readonly events: CountedEvent[]) {}

  /** `request` is the same object each time. For an event that is no access, only its lanes mean anything. */
  play(reel: Uint32Array, visit: (event: number, request: Request) => void): void {
    const hasOverflowed = reel[REEL.length]! > reel[REEL.capacity]!;
    let lanes = this.lanesOf(reel);
    const request = {
      count: 0,
      lanes: new Uint8Array(lanes.length),
      addresses: new Uint32Array(lanes.length),
      bytes: 0,
    };
    while (lanes.length) {
      let first = lanes[0]!.points[lanes[0]!.next]!;
      for (const { points, next } of lanes)
        if (points[next] !== first && points[next]!.precedes(first)) first = points[next]!;
      let hasEnded = false;
      request.count = 0;
      for (const lane of lanes) {
        if (lane.points[lane.next] !== first) continue;
        const entry = lane.entries[lane.next++]!;
        request.bytes = reel[entry]! >>> ENTRY.bytesShift;
        request.lanes[request.count] = lane.number;
        request.addresses[request.count++] = reel[entry + 1]!;
        hasEnded ||= lane.next === lane.points.length;
      }
      visit(first.event, request);
      if (!hasEnded) continue;
      // Beyond the end of a lane that went on unrecorded, the others would seem to run without it.
      if (hasOverflowed || lanes.some(({ isCut, next, points }) => isCut && next === points.length)) return;
      lanes = lanes.filter(({ next, points }) => next < points.length);
    }
  }

  private lanesOf(reel: Uint32Array): Lane[] {
    const { events, root } = this;
    const lanes: (Lane | undefined)[] = [];
    const end = REEL.entries + 2 * Math.min(reel[REEL.length]!, reel[REEL.capacity]!);
    for (let entry = REEL.entries; entry < end; entry += 2) {
      const [number, event] = [reel[entry]! & ENTRY.laneMask, (reel[entry]! >>> ENTRY.eventShift) & ENTRY.eventMask];
      const lane = (lanes[number] ??= { number, points: [], entries: [], next: 0, call: root, isCut: false });
      const known = events[event];
      lane.isCut ||= event === CUT;
      if (lane.isCut || !known) continue;
      while (lane.call.caller && events[lane.call.event]!.call!.name !== known.owner.name) lane.call = lane.call.caller;
      const point = lane.call.at(event);
      lane.points.push(point);
      lane.entries.push(entry);
      if (known.call) lane.call = point;
    }
    return lanes.filter((lane): lane is Lane => !!lane?.points.length);
  }
}
