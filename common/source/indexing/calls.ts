/** What the built-in functions that touch no memory do to values. */
import type { CType } from '../facts.js';
import { globalId, globalSize, imageSide, localId, localSize } from './indexed-access.js';
import { equal, larger, minus, numberOf, ONE, over, scaled, symbol, type Polynomial } from './polynomial.js';
import { conversion, WORK_ITEM_FUNCTIONS } from '../syntax/builtins.js';
import { exactly, rangeOf, rounded, type Value, type Values } from './values.js';

const ROUNDINGS = new Map(Object.entries({ floor: Math.floor, ceil: Math.ceil, round: Math.round, rint: Math.round }));

const below = (form: Polynomial, count: Polynomial): Value => ({ form, low: [], high: minus(count, ONE) });

/** A group's id is written in the global one, so that `group * local size + local id` comes to the global id. */
function workItemValue(name: string, dimension: number): Value {
  const [id, size] = [symbol(globalId(dimension)), symbol(globalSize(dimension))];
  const [inGroup, groupSize] = [symbol(localId(dimension)), symbol(localSize(dimension))];
  const groups = over(size, groupSize)!;
  return {
    globalId: below(id, size),
    globalSize: exactly(size),
    globalOffset: exactly([]),
    localId: below(inGroup, groupSize),
    localSize: exactly(groupSize),
    groupId: below(over(minus(id, inGroup), groupSize)!, groups),
    groups: exactly(groups),
  }[WORK_ITEM_FUNCTIONS.get(name)!];
}

function scalarResult(values: Values, name: string, [a, b, c]: Value[]): Value | undefined {
  if (!a) return undefined;
  const round = ROUNDINGS.get(name);
  if (round) return { ...a, ...rounded(a, round) };
  if (/^f?abs$/.test(name)) return { ...a, low: [], high: larger(a.high, a.low && scaled(a.low, -1)) };
  if (!b) return undefined;
  if (/^f?(min|max)$/.test(name)) return values.limit(name.endsWith('min') ? 'min' : 'max', a, b);
  if (name === 'mul24') return values.binary('*', a, b);
  if (!c) return undefined;
  if (name === 'clamp' && equal(a.form, b.form)) return a;
  if (name === 'clamp') return values.limit('min', values.limit('max', a, b), c);
  if (name === 'select') return values.either(a, b);
  const isMad = ['mad24', 'mad', 'fma', 'mad_sat'].includes(name);
  return isMad ? values.binary('+', values.binary('*', a, b), c) : undefined;
}

export function builtinValue(values: Values, name: string, type: CType, operands: Value[]): Value {
  const [first, second] = operands;
  const unknown = (...madeOf: Value[]) => ({
    ...values.unknown(rangeOf(type), madeOf.length ? madeOf : undefined),
    isFloat: 'scalar' in type && ['half', 'float', 'double'].includes(type.scalar),
  });
  if (!first) return unknown();
  if (WORK_ITEM_FUNCTIONS.has(name)) {
    const dimension = numberOf(first.form);
    return dimension === undefined ? unknown() : workItemValue(name, dimension);
  }
  if (first.parameter && /^get_image_(width|height|dim)$/.test(name)) {
    const sides = (['width', 'height'] as const).map((side) => exactly(symbol(imageSide(first.parameter!, side))));
    return name.endsWith('dim') ? { ...unknown(), components: sides } : sides[name.endsWith('width') ? 0 : 1]!;
  }
  const { sample } = first;
  if (name === 'as_uchar4' && sample) {
    sample.access.shifts.push(1, 2);
    return { ...unknown(), components: [0, 1, 2, 3].map((byte) => ({ ...unknown(), sample: { ...sample, byte } })) };
  }
  if (conversion(name)?.reinterprets === false)
    return values.convert(first, type, /_rt[ep]$/.test(name) ? Math.round : Math.trunc);
  if (name === 'dot' && first.components && second?.components?.length === first.components.length) {
    const products = first.components.map((each, i) => values.binary('*', each, second.components![i]!));
    return products.reduce((total, each) => values.binary('+', total, each));
  }
  return values.each(type, operands, (...scalars) => scalarResult(values, name, scalars) ?? unknown(...scalars));
}
