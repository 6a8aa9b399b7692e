/** The formulas that a binding's names stand for, which are the same before the build and after it. */
import type { Directives } from '../bindings/directives.js';
import type { Measure, Scope } from '../bindings/evaluate.js';
import { asFloating, asInteger, cast, operation, times, variable, whole, word } from '../bindings/formula.js';
import type { Formula, Known, Side } from '../bindings/formula.js';
import { shortestFloat } from '../digits.js';
import type { Upstream } from './upstream.js';
import { columnOf, pixelBytes } from './buffer-format.js';
import type { ChosenBinding } from './infer.js';
import { isFloatSample, sampleBytes, type Sample } from './layout.js';
import type { Memory, PictureSource } from './plan.js';

const INT64_MOST = 2n ** 63n - 1n;

/** For a control, where 0.1f should read 0.1. */
export const asTyped = ({ value, type }: Known): number =>
  type === 'float' ? shortestFloat(Number(value)) : Number(value);

/** A setting with a fractional range is a floating value even while it stands at 2, so `1 / sigma` does not jump to 0. */
export function settingTerm(name: string, formula: Known, { text }: ChosenBinding, directives: Directives): Known {
  const directive = directives.let.get(name);
  const isFloating = directive?.integral === false || /^[-+]?\d*\.\d*f?$/.test(directive?.text ?? '');
  return variable(name, isFloating ? asFloating(formula) : formula, text);
}

/** An unsigned parameter counts as signed, so that `n - 5` does not wrap around. */
export function parameterTerm(name: string, formula: Known, { text, origin }: ChosenBinding, sample: Sample): Known {
  const written = origin === 'inferred' ? undefined : text;
  if (sample === 'f64' && formula.type === 'float') return variable(name, cast(formula, 'double'), written);
  if (isFloatSample(sample)) return variable(name, asFloating(formula), written);
  const type = formula.value > INT64_MOST ? 'ulong' : sample === 'u32' || sampleBytes(sample) === 8 ? 'long' : 'int';
  return { ...variable(name, type === 'ulong' ? cast(formula, type) : asInteger(formula), written), type };
}

export function sourceSize(name: string, side: Side, { ref, region, shape }: PictureSource): Known {
  return { kind: 'source-size', name, side, source: { ref, region }, type: 'int', value: BigInt(shape[side] ?? 1) };
}

/** A pass for a plane still knows the depth of the volume whose slices it gets, unless each is to count alone. */
export function sideOf(name: string, side: Side, source: PictureSource, { planes }: Upstream): Known {
  if (side !== 'depth' || !source.slices) return sourceSize(name, side, source);
  return planes
    ? word(name, 1n)
    : sourceSize(name, side, { ...source, shape: { ...source.shape, depth: source.slices } });
}

export function ownSize(parameter: string, side: Side, size: Partial<Record<Side, number>>): Known {
  return { kind: 'size', parameter, side, type: 'int', value: BigInt(size[side] ?? 1) };
}

export function measureTerm(
  measure: Exclude<Measure, 'slope' | 'intercept'>,
  name: string,
  { format, dimensions, depth, element }: Memory,
  size: (side: Side) => Known,
): Known {
  if (measure === 'width' || measure === 'height' || measure === 'depth') return size(measure);
  if (measure === 'channels') return word(`${name}_channels`, BigInt(format.stride));
  const bytes = pixelBytes(format);
  if (measure === 'step') return times(size('width'), whole(format.planar ? bytes / format.stride : bytes));
  const sides: Side[] = dimensions === 1 ? ['width'] : depth ? ['width', 'height', 'depth'] : ['width', 'height'];
  const pixels = sides.map(size).reduce(times);
  const unit = element?.size ?? bytes;
  if (bytes % unit === 0) return times(pixels, whole(bytes / unit));
  return operation('/', operation('roundup', times(pixels, whole(bytes)), whole(unit)), whole(unit));
}

export function elementTerm(
  upstream: Upstream,
  ...[name, index, member, isTaken]: Parameters<Scope['element']>
): Formula {
  const read = isTaken ? upstream.element(name, Number(index.value), member) : undefined;
  const { ref, made } = upstream.output(name);
  const isFloat = made !== undefined && isFloatSample(columnOf(made, member).sample);
  const type = isFloat ? 'double' : (read ?? 0) > INT64_MOST ? 'ulong' : 'long';
  const value = read === undefined ? undefined : isFloat ? Number(read) : BigInt(read);
  return { kind: 'element', name, source: { ref }, index, member, type, value };
}
