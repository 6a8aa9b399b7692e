import { addon, type BatchResult, type Handle } from './addon.js';
import type { DriverError } from './errors.js';

/** When a command reached each stage, in nanoseconds of the device's clock. */
export interface EventTimes {
  queued: bigint;
  submitted: bigint;
  started: bigint;
  ended: bigint;
  /** From start to end, in milliseconds. */
  ms: number;
}

/** For batches this quick, waking a sleeping thread is a large part of the cost. A CPU driver needs the core itself. */
const QUICK_MS = { cpu: 0.3, other: 2 };
/** Launches are waited for on the spot for this long, where the last ones took no longer. */
const PATIENCE_MS = { cpu: 0.25, other: 1 };
/** What comes of them, for up to eight at a time. */
const onTheSpot: BatchResult = { times: new BigUint64Array(4 * 8), errors: [], ms: 0 };
/** A loop of such launches lets the event loop turn this often. */
const TURN_MS = 1;

/** So that the device starts on a long run of commands while the rest are being recorded. */
const LONGEST_BATCH = 256;

/** Gives what to reject with in place of the driver's own error. */
export type Explain = (error: DriverError) => unknown;

interface Waiter {
  resolve: (times: EventTimes) => void;
  reject: (error: unknown) => void;
  /** Held so that the garbage collector leaves it alone while the driver uses it. */
  memory: Uint8Array | undefined;
  explain: Explain | undefined;
}

/** Submits all the commands that were recorded in one run of JavaScript together. */
export class Batcher {
  #waiters: Waiter[] = [];
  #underWay = 0;
  #lastMs = 0;
  #nextTurn: NodeJS.Immediate | undefined;
  /** When the first batch of this turn of the event loop was waited for on the spot. */
  #heldSince: number | undefined;

  constructor(
    private readonly queue: Handle,
    private readonly isCpu: boolean,
  ) {}

  /** Stands for the command that has just been recorded. */
  completion(memory?: Uint8Array, explain?: Explain): Promise<EventTimes> {
    if (this.#waiters.length === 0) void Promise.resolve().then(this.submitRecorded);
    const ended = new Promise<EventTimes>((resolve, reject) =>
      this.#waiters.push({ resolve, reject, memory, explain }),
    );
    if (this.#waiters.length === LONGEST_BATCH) this.submitRecorded();
    return ended;
  }

  readonly submitRecorded = (): void => {
    const patience = this.isCpu ? PATIENCE_MS.cpu : PATIENCE_MS.other;
    if (this.#waiters.length > 0) void this.submit(this.queue, this.#lastMs < patience ? patience : 0);
  };

  /** Without patience, it resolves once everything recorded so far has ended, in success or not. */
  submit(queue: Handle, patienceMs = 0): Promise<void> | undefined {
    const waiters = this.#waiters;
    this.#waiters = [];
    const submitted = addon().submit(queue, patienceMs, this.isCpu, onTheSpot.times);
    if (typeof submitted !== 'number') return this.#awaitThread(submitted, waiters);
    this.#lastMs = submitted;
    if (this.#holdsEventLoop(performance.now()))
      setImmediate(settle, waiters, { ...onTheSpot, times: onTheSpot.times.slice() });
    else settle(waiters, onTheSpot);
    return undefined;
  }

  async #awaitThread(submitted: Promise<BatchResult>, waiters: Waiter[]): Promise<void> {
    const quick = this.isCpu ? QUICK_MS.cpu : QUICK_MS.other;
    if (this.#underWay++ === 0 && this.#lastMs < quick) this.#stayAwake(performance.now() + quick);
    const result = await submitted;
    this.#underWay--;
    // Without the way to the thread and back, which would otherwise keep the next batch on that way.
    this.#lastMs = result.ms;
    settle(waiters, result);
  }

  #holdsEventLoop(now: number): boolean {
    if (this.#heldSince === undefined) setImmediate(() => (this.#heldSince = undefined));
    return now - (this.#heldSince ??= now) > TURN_MS;
  }

  /** Keeps the event loop turning, and so free for other work, instead of letting it sleep. */
  #stayAwake(until: number): void {
    if (this.#underWay === 0 || performance.now() > until) return;
    // The driver's threads may be waiting for this very core.
    addon().yieldCore();
    clearImmediate(this.#nextTurn);
    this.#nextTurn = setImmediate(() => this.#stayAwake(until));
  }
}

function timesAt(times: BigUint64Array, at: number): EventTimes {
  const started = times[at + 2]!;
  const ended = times[at + 3]!;
  return { queued: times[at]!, submitted: times[at + 1]!, started, ended, ms: Number(ended - started) / 1e6 };
}

function settle(waiters: Waiter[], { times, errors }: BatchResult): void {
  waiters.forEach(({ resolve, reject, explain }, index) => {
    const error = errors[index];
    if (error) reject(explain ? explain(error) : error);
    else resolve(timesAt(times, 4 * index));
  });
}
