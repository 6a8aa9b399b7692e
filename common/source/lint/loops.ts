import { changesOf } from '../analysis/accesses.js';
import { callsAny, changesWithin, hasEffects, hasExit, ingredientsOf, readsMemory } from '../analysis/effects.js';
import type { Reach } from '../analysis/reach.js';
import { replace, type Repair } from '../edits.js';
import { COMPARISONS } from '../syntax/constants.js';
import {
  ancestors,
  bare,
  descendants,
  isExpression,
  variableOf,
  type Expression,
  type Node,
  type NodeOf,
} from '../syntax/tree.js';
import { commonType, integerRange, isInteger, isUnsigned, spell } from '../syntax/types.js';
import type { Complaint, NodeRule } from './complaint.js';

/** An ordering of an integer and a constant that the integer's type alone decides. */
function foregone(node: Node): { operand: Expression; outcome: boolean; range: string } | undefined {
  const compare = node.kind === 'binary' && /^[<>]=?$/.test(node.operator) ? COMPARISONS.get(node.operator) : undefined;
  if (node.kind !== 'binary' || !compare) return undefined;
  const isLeft = node.left.value === undefined;
  const [operand, limit] = isLeft ? [node.left, node.right.value] : [node.right, node.left.value];
  if (operand.value !== undefined || limit === undefined || operand.type.kind !== 'scalar' || !isInteger(operand.type))
    return undefined;
  const range = integerRange(operand.type.scalar);
  if (isUnsigned(commonType(node.left.type, node.right.type)) && (limit < 0 || range[0] < 0)) return undefined;
  const [low, high] = range.map((value) => (isLeft ? compare(value, limit) : compare(limit, value)));
  return low === high ? { operand, outcome: Boolean(low), range: range.join(' to ') } : undefined;
}

function makeInt(operand: Expression, { unit }: Reach): Repair | undefined {
  const variable = variableOf(operand);
  const declaration = variable?.owner?.nodes.find(
    (node) => node.kind === 'declaration' && node.variables[0] === variable,
  );
  if (!variable || !declaration) return undefined;
  const words = unit.tokens.slice(declaration.first, variable.at).filter(({ text }) => text !== 'const');
  return {
    label: `Make ${variable.name} an int`,
    edits: words.map((token, index) => replace(token, index === 0 ? 'int' : '')),
  };
}

/** Whether `i < n` goes with `i--`, or the reverse. */
function runsAway(loop: NodeOf<'loop'>, condition: Expression): boolean {
  const step = loop.step && bare(loop.step);
  if (condition.kind !== 'binary' || step?.kind !== 'step' || isUnsigned(step.type)) return false;
  const isCounter = variableOf(step.operand) !== undefined && variableOf(step.operand) === variableOf(condition.left);
  return (
    isCounter &&
    changesWithin(loop, condition).length === 1 &&
    new RegExp(step.operator === '--' ? '^<=?$' : '^>=?$').test(condition.operator)
  );
}

export const endlessLoop: NodeRule = (loop, reach) => {
  if (loop.kind !== 'loop' || hasExit(loop)) return undefined;
  const complain = (reason: string, fix: string, repair?: Repair): Complaint => ({
    code: 'loop-never-ends',
    at: loop,
    message: `This loop cannot end: ${reason}.`,
    fix,
    repair,
  });
  const condition = loop.condition && bare(loop.condition);
  if (!condition || condition.value)
    return complain('it has no condition that can fail, and no break or return', 'Give it a condition or a break.');
  if (condition.value !== undefined) return undefined;
  const text = reach.quote(condition);
  const fixed = foregone(condition);
  if (fixed?.outcome) {
    const { operand, range } = fixed;
    return complain(
      `${text} is always true, as a ${spell(operand.type)} wraps around within ${range}`,
      `Make ${reach.quote(operand)} an int.`,
      makeInt(operand, reach),
    );
  }
  if (runsAway(loop, condition))
    return complain(`its step moves away from the limit in ${text}`, 'Reverse the step or the comparison.');
  const isShared = (node: Node): boolean =>
    readsMemory(node) ||
    (node.kind === 'name' &&
      node.variable !== undefined &&
      node.variable.space !== 'private' &&
      !node.variable.readOnly);
  if (
    hasEffects(condition, reach) ||
    descendants(condition).some(isShared) ||
    changesWithin(loop, condition).length > 0
  )
    return undefined;
  return complain(
    `nothing in it changes ${text}`,
    'Step the variable that the condition tests. In nested loops, check that each one steps its own counter.',
  );
};

/** Whether an unsigned value was computed in a way that could have taken it below zero. */
export function mayHaveWrapped(value: Expression): boolean {
  const isSignedVariable = (node: Expression): boolean =>
    node.value === undefined &&
    node.type.kind === 'scalar' &&
    node.type.scalar === 'int' &&
    !callsAny(ingredientsOf(node), 'get_global_id', 'get_local_id');
  const goesDown = (node: Node): boolean => {
    if (node.kind === 'step') return node.operator === '--';
    if (node.kind !== 'binary' && node.kind !== 'assign') return false;
    return (
      /^-=?$/.test(node.operator) || (/^\+=?$/.test(node.operator) && [node.left, node.right].some(isSignedVariable))
    );
  };
  const variable = variableOf(value);
  const updates = variable
    ? changesOf(variable).flatMap(({ parent }) => (parent && isExpression(parent) ? parent : []))
    : [];
  return [variable?.initializer ?? value, ...updates].some((each) => ingredientsOf(each, readsMemory).some(goesDown));
}

/** A test for a negative unsigned value is harmless beside a test of the upper limit, which catches the wrapped value. */
export const unsignedBelowZero: NodeRule = (node, reach) => {
  const fixed = foregone(node);
  if (
    !fixed ||
    node.kind !== 'binary' ||
    (node.left.value ?? node.right.value) !== 0n ||
    !mayHaveWrapped(fixed.operand)
  )
    return undefined;
  const chain = ancestors(node).findLast(
    (each, index, all) =>
      all.slice(0, index + 1).every((link) => link.kind === 'group' || link.kind === 'binary') && each,
  );
  const text = reach.quote(fixed.operand);
  const isBounded = descendants(chain).some(
    (other) =>
      other !== node &&
      other.kind === 'binary' &&
      COMPARISONS.has(other.operator) &&
      [other.left, other.right].some((side) => reach.quote(side) === text),
  );
  if (isBounded || (chain ?? node).parent?.kind === 'loop') return undefined;
  return {
    code: 'comparison-always-same',
    at: node,
    message: `${reach.quote(node)} is always ${fixed.outcome}: ${text} is unsigned, so below 0 it wraps around to a huge number.`,
    fix: 'Keep coordinates in int variables, as in int x = get_global_id(0).',
    repair: makeInt(fixed.operand, reach),
  };
};
