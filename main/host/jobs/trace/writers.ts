/** Finds the work-items that write a pixel, by watching a whole launch. */
import { memoryOf } from '../../../../common/plan/plan.js';
import { HEADER, MAX_WRITERS, SEEKS, SEVERAL, WRITER_LIST } from '../../../../common/source/variants/trace/tape.js';
import { cellOf, cellsOf, type Voxel } from '../../../../common/trace/pixels.js';
import type { Buffer } from '../../../opencl/index.js';
import { causesOf, isSame, type Causes } from '../../execute/reuse.js';
import type { Orders, Tape } from './tape.js';

/** A larger output is watched anew for each pixel. */
const MAX_MAP_BYTES = 1 << 28;

export interface Writers {
  count: number;
  /** Their places in the launch, row by row. */
  items: number[];
  repeat: number;
}

/** What each map was made from. */
const maps = new WeakMap<Buffer, Causes>();

function listedIn(head: Uint32Array, repeat: number): Writers {
  const count = head[HEADER.writers]!;
  const listed = head.subarray(WRITER_LIST, WRITER_LIST + Math.min(count, MAX_WRITERS));
  const items = count ? [...new Set([~head[HEADER.firstWriter]! >>> 0, ...listed])] : [];
  return { count, items: items.sort((a, b) => a - b).slice(0, MAX_WRITERS), repeat };
}

/** Of the given repeat, or else of the last that has any. */
async function list(tape: Tape, orders: Orders, wanted: number | undefined): Promise<Writers> {
  let found: Writers = { count: 0, items: [], repeat: wanted ?? 0 };
  const isWatched = (repeat: number) => repeat >= 0 && repeat === (wanted ?? repeat);
  async function collect(repeat: number): Promise<void> {
    const listed = isWatched(repeat) ? listedIn(await tape.head(), repeat) : undefined;
    if (listed?.count) found = listed;
  }
  const { events } = await tape.launch(
    async (repeat) => {
      await collect(repeat - 1);
      return isWatched(repeat) ? { ...orders, seeks: SEEKS.list } : {};
    },
    (wanted ?? Infinity) + 1,
  );
  await collect(events.length - 1);
  return found;
}

/** The map tells each cell's writer, so that further pixels need no whole launch. */
async function ensureMap(tape: Tape, orders: Orders, bytes: number): Promise<void> {
  const { slice, sliceIndex } = tape;
  const { executor } = slice.run;
  const own = await causesOf(slice, { ...executor.options, outputOf: (id) => executor.outputOf(id) });
  const causes = own && [...own, sliceIndex, orders.target];
  const map = tape.buffer('map', bytes);
  if (causes && isSame(causes, maps.get(map) ?? [])) return;
  maps.delete(map);
  await executor.device.context.queue.fill(map);
  await tape.launch(() => ({ ...orders, seeks: SEEKS.map }));
  if (causes) maps.set(map, causes);
}

/** `output` is a parameter's name. */
export async function findWriters(tape: Tape, output: string, pixel: Voxel, repeat?: number): Promise<Writers> {
  const { plan, kernel, device } = tape.slice;
  const { memory, name: owner } = memoryOf(plan, output)!;
  const { cellBytes, cells, stride, count } = cellsOf(memory);
  const { width, height } = memory;
  const wanted = cellOf(memory, pixel);
  const target = kernel.parameters.findIndex(({ name }) => name === (memory.image ? output : owner));
  const orders = { target, cellBytes, cells, width, height, wanted, stride, count };
  if (plan.launch.repeat || 4 * cells > Math.min(MAX_MAP_BYTES, device.limits.allocationBytes))
    return list(tape, orders, repeat);
  await ensureMap(tape, orders, 4 * cells);
  const lanes = await Promise.all(
    Array.from({ length: count }, (_, lane) => tape.words('map', wanted + lane * stride, 1)),
  );
  const marks = [...new Set(lanes.map(([mark]) => mark!))].filter(Boolean);
  if (marks.some((mark) => mark >= SEVERAL)) return list(tape, orders, 0);
  return { count: marks.length, items: marks.map((mark) => mark - 1).sort((a, b) => a - b), repeat: 0 };
}
