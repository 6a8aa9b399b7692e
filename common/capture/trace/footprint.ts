/** What a launch does to each of its arguments, from the work-items at its corners and at the edges of its guards. */
import { keptIn } from '../../maps.js';
import { perObject } from '../../per-object.js';
import type { Parameter } from '../../source/facts.js';
import { isFloating } from '../../source/syntax/types.js';
import type { KnownLaunch, Touch } from './evaluation.js';
import type { Value } from './integers.js';
import { kernelSourceOf, numbersIn, type KernelSource } from './kernel-source.js';
import { memoryArgument, settingOf, type CapturedLaunch, type Objects } from './objects.js';
import { walk, type Walk } from './work-item.js';

/** Further launches of a kernel, with yet other sizes or values, are judged by its source alone. */
const MAX_FOLLOWED = 64;

export type Direction = 'read' | 'write';

/** In bytes, without `to`. */
export interface Range {
  from: number;
  to: number;
}

export const goes = ({ mode }: Touch, direction: Direction): boolean => mode === direction || mode === 'update';

export const isNull = (value: string | undefined): boolean => value === undefined || /^0+$/.test(value);

function valueOf(objects: Objects, launch: CapturedLaunch, { type }: Parameter, index: number): Value {
  const setting = settingOf(objects, launch, index);
  if (type.kind === 'pointer' || type.kind === 'image') {
    const isMissing =
      type.kind === 'pointer' && type.space !== 'local' && setting?.host === undefined && isNull(setting?.value);
    return { parameter: index, offset: 0, isNull: isMissing };
  }
  const numbers = isFloating(type) ? undefined : numbersIn(setting?.value, type)?.map(Number);
  return type.kind === 'vector' ? numbers : numbers?.[0];
}

export class Footprint {
  readonly walks: Walk[] = [];
  /** A work-item that writes. */
  private readonly seed: number[] | undefined;
  private readonly ranges = new Map<string, Range | boolean>();
  private readonly walked = new Map<string, Walk>();

  constructor(
    readonly source: KernelSource,
    private readonly launch: KnownLaunch | undefined,
  ) {
    if (!launch) return;
    const { global, offset } = launch;
    const at = (part: number) => global.map((size, i) => offset[i]! + Math.floor(part * (size - 1)));
    const seed = (this.seed = [0, 0.5, 0.25, 0.05].map(at).find((ids) => this.writes(ids)));
    const [first, last] = [at(0), at(1)];
    const edges = (ends: number[]) => ends.map((end, i) => (seed ? this.edge(seed, i, end) : end));
    for (const [low, high] of [
      [first, last],
      [edges(first), edges(last)],
    ]) {
      for (let corner = 0; corner < 1 << global.length; corner++) {
        const found = this.at(global.map((_, i) => (corner & (1 << i) ? high : low)![i]!));
        if (!this.walks.includes(found)) this.walks.push(found);
      }
    }
    if (seed) this.walks.push(this.at(at(0.5)));
  }

  touchesOf(parameter: number): (Touch & { ids: number[] })[] {
    return this.walks.flatMap(({ ids, touches }) =>
      touches.filter((each) => each.parameter === parameter).map((each) => ({ ...each, ids })),
    );
  }

  /** `true` where it is not known which bytes. */
  rangeOf(parameter: number, direction: Direction): Range | boolean {
    return keptIn(this.ranges, `${parameter} ${direction}`, () => this.measure(parameter, direction));
  }

  private measure(parameter: number, direction: Direction): Range | boolean {
    const touches = this.touchesOf(parameter).filter((each) => goes(each, direction));
    const { reads, writes } = this.source.facts.parameters[parameter]!.usage;
    if (!touches.length) return (direction === 'read' ? reads : writes).length > 0;
    if (this.walks.some(({ isPartial }) => isPartial) || touches.some(({ offset }) => offset === undefined))
      return true;
    return touches.reduce(
      ({ from, to }, { offset, bytes }) => ({ from: Math.min(from, offset!), to: Math.max(to, offset! + bytes) }),
      { from: Infinity, to: -Infinity },
    );
  }

  /** The ids along a dimension that the kernel's own guard lets write, if it has a plain one. */
  guardOf(dimension: number): Range | undefined {
    const { seed, launch } = this;
    if (!seed || !launch) return undefined;
    const ids = seed.length > dimension ? seed : [...seed, 0, 0].slice(0, dimension + 1);
    const [from, last] = [this.edge(ids, dimension, 0), this.edge(ids, dimension, 2 ** 27)];
    const does = (id: number) => this.writes(ids.with(dimension, id));
    const isPlain = last < 2 ** 27 && [from + 1, last - 1].every(does) && ![2, 3, 16].some((more) => does(last + more));
    return isPlain ? { from, to: last + 1 } : undefined;
  }

  /** With this id along one dimension, and otherwise as a work-item that writes. */
  along(dimension: number, id: number): Walk | undefined {
    return (
      this.seed && this.at([...this.seed, 0, 0].slice(0, Math.max(this.seed.length, dimension + 1)).with(dimension, id))
    );
  }

  private at(ids: number[]): Walk {
    return keptIn(this.walked, ids.join(), () => walk(this.source.reach, this.launch!, ids));
  }

  private writes(ids: number[]): boolean {
    const isResult = ({ parameter }: Touch) => {
      const { type } = this.source.facts.parameters[parameter]!;
      return type.kind !== 'pointer' || type.space !== 'local';
    };
    return this.at(ids).touches.some((touch) => goes(touch, 'write') && isResult(touch));
  }

  /** The last id on the way to `end` that writes. */
  private edge(seed: number[], dimension: number, end: number): number {
    let [inside, outside] = [seed[dimension]!, end];
    if (this.writes(seed.with(dimension, end))) return end;
    while (Math.abs(outside - inside) > 1) {
      const middle = Math.floor((inside + outside) / 2);
      if (this.writes(seed.with(dimension, middle))) inside = middle;
      else outside = middle;
    }
    return inside;
  }
}

const followedOf = perObject(() => new Map<string, Footprint>());
const footprints = new WeakMap<CapturedLaunch, Footprint | undefined>();

function trace(objects: Objects, launch: CapturedLaunch): Footprint | undefined {
  const source = kernelSourceOf(objects, launch.kernel);
  if (!source) return undefined;
  const { global, local, offset } = launch;
  const { parameters } = source.facts;
  const values = parameters.map((parameter, i) => valueOf(objects, launch, parameter, i));
  const images = parameters.map((_, i) => memoryArgument(objects, launch, i)?.image);
  const known = followedOf(source.facts);
  const whole = JSON.stringify([global, local, offset, values, images]);
  const isSane = global.length > 0 && [...global, ...offset].every(Number.isSafeInteger) && !global.includes(0);
  const key = isSane && (known.has(whole) || known.size < MAX_FOLLOWED) ? whole : '';
  return keptIn(known, key, () => new Footprint(source, key ? { global, local, offset, values, images } : undefined));
}

/** Launches that differ only in their data and their floats share one. */
export function footprintOf(objects: Objects, launch: CapturedLaunch): Footprint | undefined {
  return keptIn<CapturedLaunch, Footprint | undefined>(footprints, launch, () => trace(objects, launch));
}
