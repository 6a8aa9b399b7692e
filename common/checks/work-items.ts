/** Which pixels a work-item stands for, as far as the launch's sizes tell. */
import type { Picture } from '../picture.js';
import { inputOf, memoryOf, type PassPlan } from '../plan/plan.js';
import { product } from '../sizes.js';

/** Pixels for each work-item along one axis. A launch that is far too short to tell has none. */
function strideOf(pixels: number, workItems: number): number | undefined {
  if (workItems > pixels) return [2, 3, 4].includes(workItems / pixels) ? pixels / workItems : 1;
  const stride = Math.round(pixels / workItems);
  if (Math.abs(pixels / stride - workItems) < 1) return stride;
  return 2 * workItems >= pixels ? 1 : undefined;
}

export class WorkItemGrid {
  private constructor(
    readonly width: number,
    readonly height: number,
    readonly depth: number,
    /** One dimension runs over all the rows. */
    readonly isFlat: boolean,
    /** Dimension 0 runs down the picture. */
    readonly isTurned: boolean,
    private readonly strides: number[],
    private readonly launch: PassPlan['launch'],
  ) {}

  /** Over the first of the pass's outputs, or else its input, that the launch fits. */
  static of(plan: PassPlan): WorkItemGrid | undefined {
    const { launch } = plan;
    const isTurned = launch.asked.length > 1 && /^\(?height/.test(launch.covering?.text ?? '');
    const [columns = 1, rows] = isTurned ? launch.asked.slice(0, 2).reverse() : launch.asked;
    const slices = launch.asked[2] ?? 1;
    const memories = [...plan.outputs.map(({ argument }) => memoryOf(plan, argument)), inputOf(plan)];
    for (const { width, height, depth = 1, dimensions } of memories.flatMap((each) => each?.memory ?? [])) {
      const isFlat = rows === undefined && (columns !== width || width === height);
      const strides = isFlat
        ? [strideOf(width * height * depth, columns), 1, 1]
        : [strideOf(width, columns), strideOf(height, rows ?? 1), depth > 1 ? strideOf(depth, slices) : 1];
      if (dimensions === 2 && strides.every((each) => each !== undefined))
        return new WorkItemGrid(width, height, depth, isFlat, isTurned, strides, launch);
    }
    return undefined;
  }

  get isOneToOne(): boolean {
    return this.strides.every((stride) => stride === 1);
  }

  /** The global ids of the work-item that a pixel belongs to. On a plane, a third dimension runs over something else. */
  idsAt(x: number, y: number, z = 0): number[] {
    const { width, height, depth } = this;
    const position = this.isFlat ? [(z * height + y) * width + x] : depth > 1 ? [x, y, z] : [x, y];
    const ids = position.slice(0, this.launch.global.length).map((each, i) => Math.floor(each / this.strides[i]!));
    return this.isTurned ? [ids[1]!, ids[0]!, ...ids.slice(2)] : ids;
  }

  /** A mask of the work-items' pixels, by their place in the launch. Those past the edge are drawn on the edge. */
  paint(isMarked: (index: number) => unknown): Picture {
    const { width, height, depth, isFlat, isTurned, strides, launch } = this;
    const [columns = 1, rows = 1] = launch.global;
    const sizes = isFlat ? [width * height * depth, 1, 1] : [width, height, depth];
    const data = new Uint8Array(width * height * depth);
    const span = (axis: number, position: number[]): [number, number] => {
      const dimension = isTurned && axis < 2 ? 1 - axis : axis;
      const id = position[dimension]! + (launch.offset?.[dimension] ?? 0);
      const from = Math.min(sizes[axis]! - 1, Math.floor(id * strides[axis]!));
      return [from, Math.min(sizes[axis]!, from + Math.ceil(strides[axis]!))];
    };
    for (let index = product(launch.global); index--;) {
      if (!isMarked(index)) continue;
      const position = [index % columns, Math.floor(index / columns) % rows, Math.floor(index / columns / rows)];
      const [[left, right], [top, bottom], [front, back]] = [span(0, position), span(1, position), span(2, position)];
      for (let z = front; z < back; z++)
        for (let y = z * height + top; y < z * height + bottom; y++)
          data.fill(255, y * width + left, y * width + right);
    }
    return { width, height, ...(depth > 1 && { depth }), channels: 1, type: 'u8', data };
  }
}
