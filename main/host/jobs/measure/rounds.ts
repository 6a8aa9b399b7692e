/** Launches a job's passes again, round after round, on the memory that its run has left on the device. */
import { fail } from '../../../../common/findings/failure.js';
import { keptIn } from '../../../../common/maps.js';
import { memoriesOf } from '../../../../common/plan/plan.js';
import { clockScale, type ClockReading } from '../../../../common/profile/clock.js';
import { hasSettled, sum } from '../../../../common/profile/statistics.js';
import { trafficOf } from '../../../../common/profile/traffic.js';
import type { EventTimes } from '../../../opencl/index.js';
import { launchTogether } from '../../execute/loop.js';
import type { OpenDevice } from '../../execute/open-device.js';
import type { Placement } from '../../execute/placement.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';

/** Each pass's launches. */
export type Round = EventTimes[][];

/** Rounds go to the driver together for about this long, so that the device does not idle between them. */
const BATCH_MS = 10;
const MOST_IN_BATCH = 50;
const LEAST_SAMPLES = 3;
const MOST_SAMPLES = 1000;
/** Shares of the time allowed: for warming up, and for sampling even if the figures settle at once. */
const WARM_UP_SHARE = 1 / 20;
const LEAST_SHARE = 1 / 8;

/** Each device's first reading. The longer ago it is, the better a later one tells the clock's pace. */
const firstReadings = new WeakMap<OpenDevice, ClockReading>();

export const msOf = (events: readonly EventTimes[]): number => sum(events.map(({ ms }) => ms));

/** Those of repeats, loops and slices are enqueued bit by bit. */
export const takesSeveral = ({ plan }: ReadyPass): boolean => !!(plan.launch.repeat ?? plan.slices ?? plan.loop);

export interface Replay {
  pass: ReadyPass;
  placement: Placement;
  /** Enqueues at once, unless the pass takes several launches. */
  launch: () => Promise<EventTimes[]>;
}

export async function replayOf(pass: ReadyPass): Promise<Replay> {
  const { plan, kernel, run } = pass;
  const placement = run.executor.place(pass);
  if (takesSeveral(pass)) return { pass, placement, launch: () => repeatAgain(pass) };
  // Only what the kernel both reads and changes is restored, as the user's own host code would have it.
  const traffic = trafficOf(plan, kernel);
  const resets = (await placement.load({ replayed: true })).filter(
    (_, i) => traffic[i]!.readBytes && traffic[i]!.writtenBytes,
  );
  return { pass, placement, launch: async () => [await run.executor.enqueue(pass, placement, resets)] };
}

/** The newest launches of each loop's passes. */
const loopEvents = new WeakMap<object, EventTimes[][]>();

/** The first pass of a loop launches all of them. */
async function repeatAgain(pass: ReadyPass): Promise<EventTimes[]> {
  const { run, loop } = pass;
  const passes = loop?.passes ?? [pass];
  if (loop && pass !== passes[0]) return loopEvents.get(loop)![passes.indexOf(pass)]!;
  for (const each of passes) {
    const { repeats = 1, rounds = 1 } = each.reporter.report;
    const swaps = memoriesOf(each.plan).some(({ previous }) => previous !== undefined);
    // An odd number of swaps would leave this round's result in other memory than the later passes read.
    if (swaps && !each.slices && (repeats - rounds) % 2) run.executor.place(each).turn();
  }
  const events = (await launchTogether(run.executor, passes, () => ({ silent: true }))).map(([each]) => each.events);
  if (loop) loopEvents.set(loop, events);
  return events[0]!;
}

export interface Sampled {
  /** For each round, the time of each pass. */
  rounds: number[][];
  warmUps: number;
  settled: boolean;
  /** For each batch, its time on the device's clock over its rounds. */
  periods: number[];
}

export class Rounds {
  /** What event times must be multiplied by. */
  clockScale = 1;
  private wallMs = Infinity;

  constructor(readonly replays: Replay[]) {}

  async round(): Promise<Round> {
    return (await this.batch(1))[0]!;
  }

  async sample(seconds: number, { giveUpAboveMs = Infinity, mostSeconds = Infinity } = {}): Promise<Sampled> {
    const began = performance.now();
    const isOverdue = () => performance.now() - began > 1000 * Math.max(seconds, mostSeconds);
    let batch = await this.batch();
    let warmUps = 0;
    // A launch that takes all the time there is has to count, with the run before it as its warm-up.
    if (!isOverdue()) {
      for (warmUps = batch.length; performance.now() < began + 1000 * WARM_UP_SHARE * seconds;)
        warmUps += (await this.batch()).length;
      batch = [];
    }

    const rounds: number[][] = [];
    const totals: number[] = [];
    const periods: number[] = [];
    const start = performance.now();
    for (; ; batch = []) {
      if (!batch.length) batch = await this.batch();
      const events = batch.flat(2);
      periods.push(Number(events.at(-1)!.ended - events[0]!.started) / 1e6 / batch.length);
      for (const round of batch) {
        rounds.push(round.map(msOf));
        totals.push(sum(rounds.at(-1)!));
      }
      if (totals.length < LEAST_SAMPLES && !isOverdue()) continue;
      const spent = (performance.now() - start) / 1000 / seconds;
      const settled = hasSettled(totals);
      const isHopeless = Math.min(...totals) * this.clockScale > giveUpAboveMs;
      if (
        spent >= 1 ||
        isOverdue() ||
        (settled && spent >= LEAST_SHARE) ||
        totals.length >= MOST_SAMPLES ||
        isHopeless
      ) {
        if (Number.isFinite(this.clockScale)) return { rounds, warmUps, settled, periods };
        fail('nothing-to-time', { message: "This driver's events carry no times.", fix: 'Use another device.' });
      }
    }
  }

  private async batch(count = Math.min(MOST_IN_BATCH, Math.ceil(BATCH_MS / this.wallMs) || 1)): Promise<Round[]> {
    const { device, options } = this.replays[0]!.pass.run.executor;
    options.onLaunch(this.replays.some(({ pass }) => 'printf' in pass.kernel.builtins) ? 'drop' : undefined);
    const beforeMs = performance.now();
    const launches: Promise<EventTimes[]>[][] = [];
    for (let i = 0; i < count; i++) {
      launches.push([]);
      for (const { pass, launch } of this.replays) {
        launches[i]!.push(launch());
        if (takesSeveral(pass)) await Promise.all(launches.flat());
      }
    }
    const rounds = await Promise.all(launches.map((round) => Promise.all(round)));
    const reading = { beforeMs, afterMs: performance.now(), deviceMs: Number(rounds[0]![0]![0]!.ended) / 1e6 };
    const first = keptIn(firstReadings, device, () => reading);
    this.clockScale = clockScale(first, reading);
    this.wallMs = (reading.afterMs - beforeMs) / count;
    return rounds;
  }
}
