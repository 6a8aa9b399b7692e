/** Lays square cells over a launch, and turns the work that was counted in them into a map of the picture. */
import { WorkItemGrid } from '../checks/work-items.js';
import type { PassPlan } from '../plan/plan.js';
import type { CostMap } from '../profile/lines.js';
import { product } from '../sizes.js';

const MOST_ACROSS = 192;

export class Cells {
  private readonly grid: WorkItemGrid | undefined;
  /** The launch as a rectangle. Further planes of work-items fall on the first. */
  private readonly columns: number;
  private readonly rows: number;
  private readonly planes: number;
  private readonly side: number;
  private readonly across: number;
  private readonly down: number;
  /** The part of the rectangle that the picture has. */
  private readonly asked: [number, number];

  constructor(plan: PassPlan) {
    const { global, asked } = plan.launch;
    const grid = (this.grid = WorkItemGrid.of(plan));
    if (grid?.isFlat) {
      this.columns = Math.max(1, Math.round(asked[0]! / grid.height / grid.depth));
      this.rows = grid.height;
      this.asked = [this.columns, this.rows];
      this.planes = grid.depth;
    } else {
      [this.columns = 1, this.rows = 1] = global;
      this.asked = [asked[0] ?? 1, asked[1] ?? 1];
      this.planes = product(global.slice(2));
    }
    this.side = Math.ceil(Math.max(this.columns, this.rows) / MOST_ACROSS);
    this.across = Math.ceil(this.columns / this.side);
    this.down = Math.ceil(this.rows / this.side);
  }

  /** Each has a 64-bit sum. */
  get bytes(): number {
    return 8 * this.across * this.down;
  }

  /** As the counting kernel takes it. */
  get layout(): Uint32Array {
    return Uint32Array.of(this.columns, this.rows, this.side, this.across);
  }

  mapOf(words: Uint32Array, launches: number): CostMap {
    const { grid, columns, rows, planes, side, across, down, asked } = this;
    const isTurned = grid?.isTurned ?? false;
    const [width, height] = isTurned ? [down, across] : [across, down];
    const values = Array.from({ length: width * height }, (_, i) => {
      const [x, y] = isTurned ? [Math.floor(i / width), i % width] : [i % width, Math.floor(i / width)];
      const items = Math.min(side, columns - x * side) * Math.min(side, rows - y * side) * planes * launches;
      const at = 2 * (y * across + x);
      return Number(((words[at]! + 2 ** 32 * words[at + 1]!) / items).toPrecision(3));
    });
    const [columnsAsked, rowsAsked] = isTurned ? [asked[1], asked[0]] : asked;
    const over = grid && {
      width: grid.width,
      height: grid.height,
      cellWidth: (side * grid.width) / columnsAsked,
      cellHeight: (side * grid.height) / rowsAsked,
    };
    return { width, height, values, over };
  }
}
