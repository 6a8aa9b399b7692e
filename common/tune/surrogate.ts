/** A Gaussian process over a grid: from the points that were timed, a guess at any other, and how unsure that is. */
import { keptIn } from '../maps.js';

/** For each axis, a place among its values. */
export type Point = readonly number[];

/** In steps along an axis. */
const REACH = 2.5;
/** How alike two points stay that differ wholly on one axis. Above 0, what one axis does carries over to all others. */
const CARRY_OVER = 0.35;
const NOISE = 0.005;

interface Known {
  /** The point's likeness to those that were timed, with the factor of their own covariance divided out. */
  weights: number[];
  variance: number;
}

export class Surrogate {
  private readonly points: Point[] = [];
  /** The rows of the Cholesky factor of their covariance. */
  private readonly factor: number[][] = [];
  private readonly known = new WeakMap<Point, Known>();
  /** For each axis, by distance. */
  private readonly likenesses: number[][];
  private residuals: number[] = [];
  private mean = 0;
  private deviation = 1;

  constructor(lengths: readonly number[]) {
    this.likenesses = lengths.map((length) =>
      Array.from({ length }, (_, distance) => {
        const scaled = (Math.sqrt(3) * distance) / Math.min(Math.max(REACH, length / 3), length / 2);
        return CARRY_OVER + (1 - CARRY_OVER) * (1 + scaled) * Math.exp(-scaled);
      }),
    );
  }

  add(point: Point): void {
    const { weights, variance } = this.catchUp(point);
    this.factor.push([...weights, Math.sqrt(Math.max(0, variance) + NOISE)]);
    this.points.push(point);
  }

  /** One value for each point that was added, in their order. */
  fit(values: readonly number[]): void {
    this.mean = values.reduce((a, b) => a + b) / values.length;
    this.deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - this.mean) ** 2, 0) / values.length) || 1;
    this.residuals = [];
    for (const [i, row] of this.factor.entries())
      this.residuals.push((values[i]! - this.mean - dot(this.residuals, row)) / row[i]!);
  }

  /** It is quickest for a point that it has been asked about before, as the same object. */
  predict(point: Point): { value: number; doubt: number } {
    const { weights, variance } = this.catchUp(point);
    return {
      value: this.mean + dot(weights, this.residuals),
      doubt: this.deviation * Math.sqrt(Math.max(0, variance)),
    };
  }

  private catchUp(point: Point): Known {
    const known = keptIn(this.known, point, () => ({ weights: [], variance: 1 }));
    for (let i = known.weights.length; i < this.points.length; i++) {
      const [other, row] = [this.points[i]!, this.factor[i]!];
      const likeness = point.reduce((all, at, axis) => all * this.likenesses[axis]![Math.abs(at - other[axis]!)]!, 1);
      const weight = (likeness - dot(known.weights, row)) / row[i]!;
      known.weights.push(weight);
      known.variance -= weight ** 2;
    }
    return known;
  }
}

/** Over the length of the first. */
function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!;
  return sum;
}
