/** Expressions that compile, and compute something other than they seem to. */
import { definitionOf } from '../analysis/accesses.js';
import { callsAny, hasEffects, ingredientsOf } from '../analysis/effects.js';
import { isOperation, numberIn } from '../analysis/flow.js';
import type { Reach } from '../analysis/reach.js';
import { insertBefore, surround } from '../edits.js';
import type { CType } from '../facts.js';
import { COMPARISONS } from '../syntax/constants.js';
import {
  ancestors,
  bare,
  bracketed,
  descendants,
  isExpression,
  receiverOf,
  variableOf,
  type Expression,
  type Node,
  type NodeOf,
} from '../syntax/tree.js';
import {
  FLOAT,
  integerRange,
  isArithmetic,
  isFloating,
  isInteger,
  isUnsigned,
  scalar,
  spell,
  targetOf,
  UNKNOWN,
} from '../syntax/types.js';
import type { NodeRule } from './complaint.js';
import { mayHaveWrapped } from './loops.js';

const isOperator = (node: Node | undefined, ...operators: string[]): node is NodeOf<'binary'> =>
  node?.kind === 'binary' && operators.includes(node.operator);

/** The type that a value is converted to where it stands. */
function destinationOf(value: Expression, reach: Reach): CType {
  const node = bracketed(value);
  const { parent } = node;
  if (!parent) return reach.unit.variables.find(({ initializer }) => initializer === node)?.type ?? UNKNOWN;
  if (!isExpression(parent)) return receiverOf(node)?.type ?? UNKNOWN;
  if (parent.kind === 'unary' && parent.operator === '-') return destinationOf(parent, reach);
  if (parent.kind === 'call')
    return reach.callees(parent.name)[0]?.parameters[parent.operands.indexOf(node)]?.type ?? UNKNOWN;
  if (parent.kind !== 'list')
    return ['binary', 'assign', 'vector', 'cast'].includes(parent.kind) ? parent.type : UNKNOWN;
  let type = ancestors(node).findLast((each): each is Expression => each.kind === 'list')?.type ?? UNKNOWN;
  for (let element = targetOf(type); element; element = targetOf(type)) type = element;
  return type;
}

export const commaExpression: NodeRule = (node, reach) => {
  if (
    !isOperator(node, ',') ||
    isOperator(node.parent, ',') ||
    node.left.type.kind === 'void' ||
    hasEffects(node.left, reach)
  )
    return undefined;
  const complaint = {
    code: 'comma-expression',
    at: node,
    message: `${reach.quote(node)} is C’s comma operator, which gives ${reach.quote(node.right)} alone and drops the rest.`,
  } as const;
  if (node.parent?.kind === 'index')
    return { ...complaint, fix: 'Index with one number, as in buffer[y * width + x].' };
  if (node.parent?.kind !== 'group')
    return node.parent?.kind === 'loop' && node.parent.condition === node
      ? { ...complaint, fix: 'Join the conditions with &&.' }
      : undefined;
  let count = 1;
  for (let part: Expression = node; isOperator(part, ','); part = part.left) count++;
  const destination = destinationOf(node, reach);
  const type =
    destination.kind === 'vector' ? spell(destination) : `${isFloating(node.type) ? 'float' : 'int'}${count}`;
  const isCast = node.parent.parent?.kind === 'cast';
  return {
    ...complaint,
    fix: `To make a vector, put its type in front: (${type})(${reach.quote(node)}).`,
    repair: isCast
      ? undefined
      : { label: `Insert (${type})`, edits: [insertBefore(reach.unit.tokens[node.parent.first], `(${type})`)] },
  };
};

const SIZE_NAME = /^(?:w|h|cols|rows|\w*(?:width|height))$/i;

/** Whether the quotient is known to be 0, or nearly always 0. */
function vanishes({ left, right, value }: NodeOf<'binary'>): boolean {
  if (value !== undefined) return value === 0n && left.value !== 0n;
  if (left.value === 1n) return true;
  const [top, bottom] = [definitionOf(left), definitionOf(right)];
  const isSize =
    callsAny([bottom], 'get_global_size', 'get_image_width', 'get_image_height') ||
    SIZE_NAME.test(variableOf(right)?.name ?? '');
  if (isSize && callsAny([top], 'get_global_id')) return true;
  return left.type.kind === 'scalar' && right.value !== undefined && right.value >= integerRange(left.type.scalar)[1];
}

export const integerDivision: NodeRule = (node, reach) => {
  if (!isOperator(node, '/') || node.type.kind !== 'scalar' || !isInteger(node.type)) return undefined;
  const { left, right } = node;
  const isWrittenOut = [left, right].every(
    (side) => side.kind === 'literal' && !reach.unit.tokens[side.first]?.definition,
  );
  const isFactor = isWrittenOut && isOperator(bracketed(node).parent, '*');
  const isZero = vanishes(node);
  if (!isFloating(destinationOf(node, reach)) && !(isZero && isFactor)) return undefined;
  if (!isZero && !(isWrittenOut && Number(left.value) % Number(right.value))) return undefined;
  // In a launch of one dimension, id / width is the row.
  if (
    node.value === undefined &&
    reach.nodes.some((other) => isOperator(other, '%') && reach.quote(other.right) === reach.quote(right))
  )
    return undefined;
  const isOneDimensional = reach.callsOf('get_global_id').every(({ operands }) => operands[0]?.value === 0n);
  if (
    isOneDimensional &&
    callsAny([definitionOf(left)], 'get_global_id') &&
    !callsAny([definitionOf(right)], 'get_global_size')
  )
    return undefined;
  return {
    severity: isZero ? 'warning' : 'note',
    code: 'integer-division',
    at: node,
    message: `${reach.quote(node)} divides integers, so the fraction is dropped and it gives ${node.value ?? '0 nearly everywhere'}.`,
    fix: `Make one side a float: (float)${reach.quote(left)} / ${reach.quote(right)}.`,
    repair: {
      label: 'Divide as floats',
      edits:
        left.first === left.last
          ? [insertBefore(reach.unit.tokens[left.first], '(float)')]
          : surround(reach.unit, left, '(float)(', ')'),
    },
  };
};

export const fractionLost: NodeRule = (node, reach) => {
  if (node.kind !== 'literal' || typeof node.value !== 'number' || node.value === 0 || Math.abs(node.value) >= 1)
    return undefined;
  const { parent } = bracketed(node);
  if (parent?.kind === 'binary' || parent?.kind === 'cast' || (parent?.kind === 'assign' && parent.operator !== '='))
    return undefined;
  const destination = destinationOf(node, reach);
  if (!isArithmetic(destination) || !isInteger(destination) || parent?.kind === 'unary') return undefined;
  const wanted = destination.kind === 'vector' ? { ...destination, scalar: FLOAT.scalar } : scalar('float');
  return {
    code: 'fraction-lost',
    at: node,
    message: `${reach.quote(node)} becomes 0, since it goes into the type ${spell(destination)}.`,
    fix: `Use ${spell(wanted)} there.`,
  };
};

export const misleadingOperator: NodeRule = (node, reach) => {
  if (node.kind !== 'binary') return undefined;
  const complaint = { code: 'misleading-expression', at: node } as const;
  const orderings = ['<', '<=', '>', '>='];
  if (orderings.includes(node.operator) && isOperator(node.left, ...orderings))
    return {
      ...complaint,
      message: `${reach.quote(node)} compares the 0 or 1 of the first test with ${reach.quote(node.right)}.`,
      fix: `Write ${reach.quote(node.left)} && ${reach.quote(node.left.right)} ${node.operator} ${reach.quote(node.right)}.`,
    };
  if (
    node.operator === '^' &&
    node.right.value === 2n &&
    descendants(node.left).some((part) => isOperator(part, '^') && reach.unit.tokens[part.right.first]?.text === '2')
  )
    return {
      ...complaint,
      message: `In ${reach.quote(node)}, ^ is the exclusive or of bits, not a power.`,
      fix: 'Write a square as x * x.',
    };
  const user = ancestors(bracketed(node)).find(isExpression);
  const [test, factor] = node.right.value === undefined ? [bare(node.right), node.left] : [bare(node.left), node.right];
  if (
    node.operator === '*' &&
    test.kind === 'binary' &&
    test.type.kind === 'vector' &&
    COMPARISONS.has(test.operator) &&
    (factor.value ?? 0) > 0 &&
    user?.kind !== 'unary' &&
    !isOperation(user, '+', '-')
  )
    return {
      ...complaint,
      severity: 'warning',
      message: `A comparison of vectors gives -1 for true, so ${reach.quote(node)} is negative.`,
      fix: 'Choose the values with select or with condition ? a : b.',
    };
  return undefined;
};

function isZeroOrOne(mask: Expression): boolean {
  const node = definitionOf(mask);
  if (node.kind === 'unary' && node.operator === '-')
    return isOperator(definitionOf(node.operand), ...COMPARISONS.keys());
  return isOperator(node, '&') && [node.left, node.right].some((side) => numberIn(side) === 1);
}

export const misleadingCall: NodeRule = (call, reach) => {
  if (call.kind !== 'call' || reach.callees(call.name).length > 0) return undefined;
  const complaint = { code: 'misleading-expression', at: call } as const;
  const [first, second, third] = call.operands;
  if (!first) return undefined;
  const isReversed =
    second?.value !== undefined &&
    (third?.value === undefined ? (first.value ?? Infinity) < second.value : second.value > third.value);
  if (call.name === 'clamp' && isReversed)
    return {
      ...complaint,
      message: `The arguments of ${reach.quote(call)} are out of order.`,
      fix: 'Write clamp(value, lowest, highest).',
    };
  const mask = call.name === 'select' ? third : /^(any|all)$/.test(call.name) ? first : undefined;
  if (mask?.type.kind === 'vector' && isZeroOrOne(mask))
    return {
      ...complaint,
      message: `${call.name} looks only at the top bit of a vector’s components, so the 1 of ${reach.quote(mask)} counts as false.`,
      fix: 'Give it the comparison itself, whose true is -1, or compare with != 0.',
    };
  if (!isUnsigned(first.type)) return undefined;
  if (call.name === 'abs' && isOperator(bare(first), '-'))
    return {
      ...complaint,
      message: `${reach.quote(first)} is unsigned, so it wraps around instead of going negative, and abs leaves it so.`,
      fix: 'Use abs_diff(a, b).',
    };
  const isOffset = callsAny(ingredientsOf(first), 'get_global_id') && mayHaveWrapped(first);
  if ((call.name === 'max' || call.name === 'clamp') && second?.value === 0n && isOffset)
    return {
      ...complaint,
      message: `${reach.quote(first)} is unsigned, so below 0 it wraps around to a huge number, and ${call.name} does not stop it at 0.`,
      fix: 'Keep coordinates in int variables, as in int x = get_global_id(0).',
    };
  return undefined;
};
