/** How much arithmetic one node of the syntax tree stands for, in units of an addition. */
import type { CType } from '../facts.js';
import { COMPONENTWISE, conversion } from '../syntax/builtins.js';
import type { Call, Expression } from '../syntax/tree.js';
import { commonType, isArithmetic, isFloating, lengthOf } from '../syntax/types.js';

export interface Arithmetic {
  operations: number;
  floating: boolean;
  /** Set where it takes many instructions on any device. */
  slow?: 'division' | 'function';
}

/** About the instructions that GPUs' compilers spend on each. */
export const WEIGHTS = { native: 4, root: 8, division: 8, integerDivision: 20, elementary: 20, power: 60 };
/** A multiplication and shifts. */
const BY_CONSTANT = 3;

const FUNCTION_WEIGHTS: [RegExp, number][] = [
  [/^(native|half)_/, WEIGHTS.native],
  [/^(r?sqrt|hypot)$/, WEIGHTS.root],
  [/^(pow[nr]?|rootn|cbrt|erfc?|[lt]gamma(_r)?|atan2(pi)?)$/, WEIGHTS.power],
  [/^(a?(sin|cos|tan)(h|pi)?|sincos|exp(2|10|m1)?|log(2|10|1p)?|fmod|remainder|remquo)$/, WEIGHTS.elementary],
  [/^(mix|smoothstep)$/, 3],
  [/^(fma|mad(24|_hi|_sat)?|clamp)$/, 2],
];

function of(type: CType, weight: number, slow?: Arithmetic['slow']): Arithmetic {
  const precision = isArithmetic(type) && type.scalar === 'double' ? 2 : 1;
  return { operations: weight * precision * lengthOf(type), floating: isFloating(type), ...(slow && { slow }) };
}

function ofCall({ name, type, operands: [first] }: Call): Arithmetic | undefined {
  if (COMPONENTWISE.has(name) || /^(abs|abs_diff|is[a-z]+)$/.test(name)) {
    const weight = FUNCTION_WEIGHTS.find(([names]) => names.test(name))?.[1] ?? 1;
    return of(type, weight, weight >= WEIGHTS.root ? 'function' : undefined);
  }
  if (first && /^(dot|cross|(fast_)?(length|distance|normalize))$/.test(name)) {
    const products = of(first.type, 2);
    const root = name.startsWith('fast_') ? WEIGHTS.native : /^(dot|cross)$/.test(name) ? 0 : WEIGHTS.root;
    return { ...products, operations: products.operations + root };
  }
  return conversion(name)?.reinterprets === false ? of(type, 1) : undefined;
}

function ofOperator(operator: string, left: Expression, right: Expression): Arithmetic | undefined {
  if (['', ',', '&&', '||'].includes(operator)) return undefined;
  const type = commonType(left.type, right.type);
  if (operator !== '/' && operator !== '%') return of(type, 1);
  if (Number.isInteger(Math.log2(Math.abs(Number(right.value))))) return of(type, 1);
  if (isFloating(type)) return of(type, WEIGHTS.division, 'division');
  return right.value === undefined ? of(type, WEIGHTS.integerDivision, 'division') : of(type, BY_CONSTANT);
}

/** Of the node itself, without its operands. It is not for a call of the user's own function. */
export function arithmeticOf(node: Expression): Arithmetic | undefined {
  if (node.value !== undefined) return undefined;
  switch (node.kind) {
    case 'binary':
      return ofOperator(node.operator, node.left, node.right);
    case 'assign':
      return ofOperator(node.operator.slice(0, -1), node.left, node.right);
    case 'unary':
      return '-~!'.includes(node.operator) ? of(node.type, 1) : undefined;
    case 'step':
    case 'conditional':
      return of(node.type, 1);
    case 'cast':
      return isFloating(node.type) === isFloating(node.operand.type) ? undefined : of(node.type, 1);
    case 'call':
      return ofCall(node);
    default:
      return undefined;
  }
}
