/** Words for what a source is fed and where it runs. A parameter, setting or definition of the same name hides one. */
import type { DeviceInfo } from '../device.js';
import { isFloat, SAMPLE_ARRAYS, SAMPLE_RANGES } from '../picture.js';
import type { Upstream } from './upstream.js';
import { C_NAMES } from './layout.js';
import type { Value } from '../bindings/arithmetic.js';
import { word, type Known } from '../bindings/formula.js';

export interface Surroundings {
  upstream: Pick<Upstream, 'fed' | 'original'>;
  device: Pick<DeviceInfo, 'type' | 'limits'>;
}

const typeOf = ({ upstream }: Surroundings) => upstream.fed?.shape.type ?? 'u8';

/** A floating result that was made from integers has the white that theirs became. */
function white(surroundings: Surroundings): Value {
  const type = typeOf(surroundings);
  if (!isFloat(type)) return BigInt(SAMPLE_RANGES[type][1]);
  const scaling = surroundings.upstream.fed?.scaling;
  return scaling ? (SAMPLE_RANGES[scaling.type][1] - scaling.offset) / scaling.scale : 1;
}

export const NUMBER_WORDS = new Map<string, (surroundings: Surroundings) => Value>([
  ['white', white],
  ['sample_bytes', (surroundings) => BigInt(SAMPLE_ARRAYS[typeOf(surroundings)].BYTES_PER_ELEMENT)],
  ['is_float', (surroundings) => BigInt(isFloat(typeOf(surroundings)))],
  ['is_gpu', ({ device }) => BigInt(device.type === 'gpu')],
  ['local_memory', ({ device }) => BigInt(device.limits.localMemoryBytes)],
  ['time_points', ({ upstream }) => BigInt(upstream.original?.timeCount ?? 1)],
  ['pixel_width', ({ upstream }) => upstream.fed?.shape.spacing?.x ?? 0],
  ['pixel_height', ({ upstream }) => upstream.fed?.shape.spacing?.y ?? 0],
  ['pixel_depth', ({ upstream }) => upstream.fed?.shape.spacing?.z ?? 0],
]);

export function numberWord(name: string, surroundings: Surroundings): Known | undefined {
  const value = NUMBER_WORDS.get(name)?.(surroundings);
  return value === undefined ? undefined : word(name, value);
}

/** As a part of a C name: µm becomes um. */
function pixelUnit({ upstream }: Surroundings): string {
  const unit = upstream.fed?.shape.spacing?.unit.normalize('NFKD') ?? 'px';
  return unit.replaceAll('μ', 'u').replace(/[^A-Za-z]/g, '') || 'unit';
}

/** These stand for a name, so they can only be the whole value of a `// @param` line. */
export const NAME_WORDS = new Map<string, (surroundings: Surroundings) => string>([
  ['sample_type', (surroundings) => C_NAMES[typeOf(surroundings)]],
  ['pixel_unit', pixelUnit],
]);
