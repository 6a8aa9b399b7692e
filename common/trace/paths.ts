/** Names a place in a variable or a buffer as C would. */
import type { CType } from '../source/facts.js';
import type { Variable } from '../source/syntax/tree.js';
import { isArithmetic, scalar, SCALAR_BYTES, spell, targetOf } from '../source/syntax/types.js';
import { extentOf, innermostOf } from './values.js';

/** `[3][4]` for a byte of an array of rows, or of what a pointer leads to. The first index may lie outside. */
export function indicesOf(type: CType, offset: number): string {
  const element = targetOf(type);
  if (!element) return '';
  const size = extentOf(element).size || 1;
  const index = Math.floor(offset / size);
  return `[${index}]${element.kind === 'array' ? indicesOf(element, offset - index * size) : ''}`;
}

/** The way from an object to a part of the wanted type. A vector is named by its first component, as `vload` has it. */
function wayInto(type: CType, offset: number, wanted: CType): string | undefined {
  if (type.kind === 'array') {
    const size = extentOf(type.element).size || 1;
    const index = Math.floor(offset / size);
    const rest = wayInto(type.element, offset - index * size, wanted);
    return rest === undefined ? undefined : `[${index}]${rest}`;
  }
  if (type === wanted && offset === 0) return '';
  if (type.kind === 'struct') {
    const { offsets } = extentOf(type);
    return type.fields.flatMap(({ name, type: part }, i) => {
      const within = offset - offsets![i]!;
      const rest = within >= 0 && within < extentOf(part).size ? wayInto(part, within, wanted) : undefined;
      return rest === undefined ? [] : `${name && `.${name}`}${rest}`;
    })[0];
  }
  if (!isArithmetic(type) || !isArithmetic(wanted) || type.scalar !== wanted.scalar) return undefined;
  if (offset === 0 && (type.kind === 'scalar' || wanted.kind === 'vector')) return '';
  const component = offset / SCALAR_BYTES[type.scalar];
  if (type.kind === 'scalar' || !Number.isInteger(component)) return undefined;
  return `.${type.length <= 4 ? 'xyzw'.charAt(component) : `s${component.toString(16)}`}`;
}

/** `spots[3].at.y`, or `((uchar *)src)[13]` where the memory is used as another type than it has. */
export function pathTo({ name, type }: Variable, offset: number, used: CType): string {
  const wanted = innermostOf(used);
  const whole: CType = type.kind === 'pointer' ? { kind: 'array', element: type.target, length: undefined } : type;
  const way = wayInto(whole, offset, wanted);
  if (way !== undefined) return name + way;
  const units = isArithmetic(wanted)
    ? [wanted, scalar(wanted.scalar)]
    : wanted.kind === 'struct' && wanted.spelling
      ? [wanted]
      : [];
  const unit = units.find((each) => offset % extentOf(each).size === 0);
  if (!unit) return name + indicesOf(type, offset);
  return `((${spell(unit)} *)${targetOf(type) ? '' : '&'}${name})[${offset / extentOf(unit).size}]`;
}
