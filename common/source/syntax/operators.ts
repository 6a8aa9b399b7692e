/** How tightly operators bind, and the types and values that they give. */
import type { AddressSpace, CType } from '../facts.js';
import { COMPARISONS, convertConstant, foldBinary } from './constants.js';
import { bare, type Constant, type Expression } from './tree.js';
import {
  commonType,
  INT,
  isArithmetic,
  promoted,
  scalar,
  shaped,
  swizzle,
  targetOf,
  truthType,
  UNKNOWN,
} from './types.js';

/** Of C's binary operators. The higher binds tighter, and the lowest is 1. */
export const PRECEDENCE = new Map(
  ['||', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].flatMap((level, index) =>
    level.split(' ').map((operator) => [operator, index + 1] as const),
  ),
);

interface Result {
  type: CType;
  value?: Constant | undefined;
}

export const spaceBehind = (address: Expression): AddressSpace =>
  address.type.kind === 'pointer' ? address.type.space : spaceOf(address);

/** Where the object that an expression names lives. */
export function spaceOf(object: Expression): AddressSpace {
  const node = bare(object);
  if (node.kind === 'name') return node.variable?.space ?? 'private';
  if (node.kind === 'index' || node.kind === 'member') return spaceBehind(node.base);
  return node.kind === 'unary' && node.operator === '*' ? spaceBehind(node.operand) : 'private';
}

function decayed(node: Expression): CType {
  return node.type.kind === 'array'
    ? { kind: 'pointer', target: node.type.element, space: spaceOf(node), readOnly: false }
    : node.type;
}

export function binaryResult(operator: string, left: Expression, right: Expression): Result {
  const isTest = COMPARISONS.has(operator) || operator === '&&' || operator === '||';
  const [address, second] = [left, right].filter((operand) => targetOf(operand.type));
  if (address) return { type: isTest ? INT : second ? scalar('long') : decayed(address) };
  const type = operator === '<<' || operator === '>>' ? promoted(left.type) : commonType(left.type, right.type);
  return { type: isTest ? truthType(type) : type, value: foldBinary(operator, left.value, right.value, type) };
}

export function conditionalResult(condition: Expression, then: Expression, otherwise: Expression): Result {
  const other = [then, otherwise].find(({ type }) => !isArithmetic(type) && type.kind !== 'enum');
  if (other) return { type: decayed(other) };
  const type = commonType(then.type, otherwise.type);
  if (condition.type.kind === 'vector' && type.kind === 'scalar')
    return { type: shaped(type.scalar, condition.type.length) };
  return condition.value === undefined
    ? { type }
    : { type, value: convertConstant((condition.value ? then : otherwise).value, type) };
}

export function memberType(holder: CType, name: string): CType {
  if (holder.kind === 'vector') {
    const components = swizzle(name, holder.length);
    return components ? shaped(holder.scalar, components.length) : UNKNOWN;
  }
  if (holder.kind !== 'struct') return UNKNOWN;
  for (const field of holder.fields) {
    const isAnonymous = field.name === '' && !('spelling' in field.type);
    const type = field.name === name ? field.type : isAnonymous ? memberType(field.type, name) : UNKNOWN;
    if (type !== UNKNOWN) return type;
  }
  return UNKNOWN;
}
