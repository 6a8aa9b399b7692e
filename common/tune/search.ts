/** Chooses what to try next, so that a part of the configurations is enough to come close to the best. */
import { product } from '../sizes.js';
import { Surrogate, type Point } from './surrogate.js';

export type { Point };

/** Up to this many configurations are all tried. Of more, a fifth is, but never fewer than this. */
const ALWAYS_TRIED = 40;
const MOST_TRIED = 300;
/** Of a larger grid only a random part is listed, and the neighbours of the best. */
const MOST_LISTED = 50_000;
const MOST_WEIGHED = 4000;
/** How much a point's doubt counts in its favour, turn by turn: the search both explores and homes in. */
const DARING = [2, 0.5, 1];

/** Mulberry32: the same seed gives the same search. */
function randomNumbers(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export interface SearchOptions {
  exhaustive?: boolean;
  seed?: number;
}

export class Search {
  /** How many points are allowed. It is an estimate for a grid that is too large to list. */
  readonly size: number;
  readonly planned: number;
  /** In random order. */
  private readonly untried = new Map<string, Point>();
  private readonly seen = new Set<string>();
  private readonly timed: { point: Point; ms: number }[] = [];
  private readonly surrogate: Surrogate;
  private neighbours: Point[] = [];
  private tried = 0;

  /** `lengths` has the number of values on each axis. */
  constructor(
    private readonly lengths: readonly number[],
    private readonly allows: (point: Point) => boolean,
    { exhaustive = false, seed = 0 }: SearchOptions = {},
  ) {
    const random = randomNumbers(seed);
    const grid = product(lengths);
    const pointAt = (index: number) =>
      lengths.map((length, i) => Math.floor(index / product(lengths.slice(0, i))) % length);
    const points =
      grid <= MOST_LISTED
        ? Array.from({ length: grid }, (_, index) => ({ point: pointAt(index), order: random() }))
            .sort((a, b) => a.order - b.order)
            .map(({ point }) => point)
        : Array.from({ length: MOST_LISTED }, () => lengths.map((length) => Math.floor(random() * length)));
    for (const point of points) this.offer(point);
    this.size = Math.round((this.untried.size * grid) / this.seen.size);
    const enough = Math.min(MOST_TRIED, Math.max(ALWAYS_TRIED, Math.ceil(this.size / 5)));
    this.planned = Math.min(this.untried.size, exhaustive ? Infinity : enough);
    this.surrogate = new Surrogate(lengths);
  }

  get isExhausted(): boolean {
    return this.untried.size === 0;
  }

  /** Undefined once it has tried what it planned. */
  next(): Point | undefined {
    if (this.tried >= this.planned) return undefined;
    const [first] = this.untried.values();
    const succeeded = this.timed.filter(({ ms }) => Number.isFinite(ms));
    if (this.tried >= MOST_TRIED || this.tried < 2 * this.lengths.length || succeeded.length < 2) return first;

    // Nothing is gained by learning how slow the slow ones are, and a failure counts as one of them.
    const logs = succeeded.map(({ ms }) => Math.log(ms || Number.MIN_VALUE)).sort((a, b) => a - b);
    const ceiling = logs[Math.ceil(0.75 * (logs.length - 1))]! + 0.01;
    this.surrogate.fit(this.timed.map(({ ms }) => Math.min(ceiling, Math.log(ms || Number.MIN_VALUE))));
    const near = this.neighbours.filter((point) => this.untried.has(String(point)));
    const isLate = this.tried >= 0.8 * this.planned;
    const candidates = isLate && near.length ? near : [...near, ...[...this.untried.values()].slice(0, MOST_WEIGHED)];
    const daring = DARING[this.tried % DARING.length]!;
    const hopes = candidates.map((point) => {
      const { value, doubt } = this.surrogate.predict(point);
      return value - daring * doubt;
    });
    return candidates[hopes.indexOf(Math.min(...hopes))];
  }

  /** `ms` is infinite for a failure. */
  record(point: Point, ms: number): void {
    if (this.untried.delete(String(point))) this.tried++;
    if (this.tried > MOST_TRIED) return;
    const isBest = this.timed.every((other) => ms < other.ms);
    this.timed.push({ point, ms });
    this.surrogate.add(point);
    if (isBest) this.neighbours = this.neighboursOf(point);
  }

  /** For a point that turned out not to be allowed. */
  drop(point: Point): void {
    this.untried.delete(String(point));
  }

  private offer(point: Point): void {
    const key = String(point);
    if (!this.seen.has(key) && this.allows(point)) this.untried.set(key, point);
    this.seen.add(key);
  }

  /** One step along one axis or two, since sizes are often traded against each other. */
  private neighboursOf(centre: Point): Point[] {
    const stepsFrom = (point: Point, from: number) =>
      this.lengths.flatMap((length, axis) =>
        [point[axis]! - 1, point[axis]! + 1]
          .filter((at) => axis >= from && at >= 0 && at < length)
          .map((at) => ({ axis, point: point.with(axis, at) })),
      );
    const points = stepsFrom(centre, 0).flatMap((one) => [one, ...stepsFrom(one.point, one.axis + 1)]);
    for (const { point } of points) this.offer(point);
    return points.map(({ point }) => this.untried.get(String(point))).filter((point) => point !== undefined);
  }
}
