/** Watches differences of floats that leave little but their operands' rounding errors. */
import type { Reach } from '../analysis/reach.js';
import { perObject } from '../../per-object.js';
import { flowOf, isComputed, isNegated, isOperation, type Carrier } from '../analysis/flow.js';
import { isInLoop } from '../analysis/effects.js';
import { bare, variableOf, type Expression } from '../syntax/tree.js';
import { isArithmetic, isFloating, lengthOf, spell, type Arithmetic } from '../syntax/types.js';
import type { Checks } from './checks.js';
import { inParts } from './components.js';
import { RECORD } from './log.js';
import { SELDOM_IN } from './losses.js';

/** Of a float's 24 bits, a difference that loses 14 has three digits left. */
const LEAST_SHARE = '0x1p-14f';
/** Below these, floats hold every integer, and show that they have a fraction. */
const EXACT_BELOW = { integers: '0x1p24f', fractions: '0x1p23f' };
const INEXACT = /^(?!convert_|mad$|fma$|dot$|f?(abs|min|max)$|clamp$|select$)/;

/** Products of the data, and sums over a loop, need more digits than the data has. */
const roundedIn = perObject((reach: Reach) => {
  const flow = flowOf(reach);
  const isData = (each: Carrier): boolean => flow.fromData.has(each);
  const isRounded = (node: Expression): boolean => {
    if (flow.isBuiltin(node, /^(pow|pown|powr)$/)) return isData(node);
    if (flow.isBuiltin(node, /^(dot|mad|fma)$/)) return node.operands.slice(0, 2).every(isData);
    if (isOperation(node, '*')) return isData(node.left) && isData(node.right);
    return (
      isOperation(node, '+') &&
      [node.left, node.right].every(isData) &&
      (node.kind === 'assign' || node.parent?.kind === 'assign') &&
      isInLoop(node)
    );
  };
  const squares = flow.downstream(flow.expressions.filter((node) => !isOperation(node, '+') && isRounded(node)));
  const isFraction = (each: Carrier): boolean => {
    if (!isFloating(each.type)) return false;
    if (!isComputed(each)) return each.owner === reach.kernel && !!each.parameter;
    return (
      flow.isLoad(each) || isOperation(each, '/') || flow.isBuiltin(each, INEXACT) || Number(each.value ?? 0) % 1 !== 0
    );
  };
  return {
    squares,
    sums: flow.downstream(flow.expressions.filter(isRounded)),
    fractions: flow.downstream([...flow.expressions, ...reach.kernel.parameters].filter(isFraction)),
  };
});

/**
 * Declares the function that looks at `a - b`. Where they are not `rounded`, only floats from `limit` on count.
 * The tally counts the sound differences, as far as is needed to tell that the others are few.
 */
function differenceFunction(checks: Checks, type: Arithmetic): string {
  const parameters = `uint site, int rounded, float limit, ${spell(type)} a, ${spell(type)} b`;
  return checks.declare(
    ['cancel', spell(type)],
    'void',
    parameters,
    () => `  ${inParts(type, 'u', 'a')}
  ${inParts(type, 'w', 'b')}
  for (int i = 0; i < ${lengthOf(type)}; i++) {
    float p = u.parts[i], q = w.parts[i];
    int inexact = fabs(p) >= limit || (rounded && (p != rint(p) || q != rint(q)));
    if (inexact && fabs(p) < 1e30f && fabs(p - q) < fabs(p) * ${LEAST_SHARE}) {
      ks_report(ks, site, ks_pair(as_int2((float2)(p, q))), 0, 0);
      return;
    }
  }
  volatile global uint *record = ks_record(ks, site);
  if (record[${RECORD.tally}] / ${SELDOM_IN} < record[${RECORD.count}] + 4096ul) atomic_inc(record + ${RECORD.tally});`,
  );
}

/** The operands that make up each side of a difference, however it is written. */
function sidesOf(checks: Checks, node: Expression): [Expression[], Expression] | undefined {
  if (flowOf(checks.reach).isBuiltin(node, /^(mad|fma)$/)) {
    const [a, b, c] = node.operands;
    return a && b && c && node.operands.some(isNegated) ? [[a, b], c] : undefined;
  }
  if (!isOperation(node, '-', '+') || (node.kind === 'assign' && !variableOf(node.left))) return undefined;
  return node.operator.startsWith('-') ||
    [node.left, node.right].some((side) => isNegated(side) || isOperation(bare(side), '-'))
    ? [[node.left], node.right]
    : undefined;
}

export function checkCancellation(checks: Checks, node: Expression): void {
  const { reach, rewriter } = checks;
  const { type } = node;
  if (!isArithmetic(type) || type.scalar !== 'float') return;
  const sides = sidesOf(checks, node);
  if (!sides) return;
  const [first, second] = sides;
  const flow = flowOf(reach);
  const isData = (each: Carrier): boolean => flow.fromData.has(each);
  const isNarrowed = [...first, second].some((each) => !isArithmetic(each.type) || each.type.scalar === 'double');
  if (!first.some(isData) || !isData(second) || isNarrowed) return;
  // A difference that goes back into its own terms is a correction, as in Kahan's sum and in Newton's method.
  if (isInLoop(node) && flow.upstream(node.kind === 'assign' ? [second] : [...first, second]).has(node)) return;

  const { squares, sums, fractions } = roundedIn(reach);
  const isRounded =
    (first.length > 1 && first.every(isData)) ||
    [...first, second].some((each) => squares.has(each)) ||
    (first.some((each) => sums.has(each)) && sums.has(second));
  const limit = EXACT_BELOW[isRounded && fractions.has(node) ? 'fractions' : 'integers'];
  const site = checks.addSites(node, ['cancellation']);
  const look = `${differenceFunction(checks, type)}(ks, site, rounded, limit`;
  const declare = (name: string, operands: string[], body: string): string => {
    const parameters = [
      'uint site, int rounded, float limit',
      ...operands.map((each) => `${spell(type)} ${each}`),
    ].join(', ');
    return `${checks.declare([name, spell(type)], spell(type), parameters, () => body)}(ks, ${site}, ${Number(isRounded)}, ${limit}, `;
  };
  if (node.kind === 'call') {
    const body = `  ${look}, c, -a * b);\n  return ${node.name}(a, b, c);`;
    rewriter.replace(node.first, '');
    rewriter.replace(node.first + 1, declare(node.name, ['a', 'b', 'c'], body));
  } else if (isOperation(node, '-', '+')) {
    const sign = node.operator.charAt(0);
    const body = `  ${look}, a, ${sign === '-' ? 'b' : '-b'});\n  return a ${sign} b;`;
    const call = declare(sign === '-' ? 'minus' : 'plus', ['a', 'b'], body);
    rewriter.replace(node.left.last + 1, node.kind === 'binary' ? ',' : '=');
    if (node.kind === 'binary') rewriter.wrap(node, call, ')');
    else rewriter.wrap(node.right, `${call}${reach.textOf(node.left)}, `, ')');
  }
}
