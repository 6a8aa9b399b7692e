/** Watches the two ranges that are narrower than their operands' types: a half's, and that of `mul24`. */
import { conversionsAt } from '../analysis/conversions.js';
import { hasEffects } from '../analysis/effects.js';
import { flowOf, isOperation, type Operation } from '../analysis/flow.js';
import type { CType } from '../facts.js';
import { vectorTransfer } from '../syntax/builtins.js';
import { isExpression, type Call, type Expression, type Extent, type Node } from '../syntax/tree.js';
import { isArithmetic, isInteger, lengthOf, SCALAR_BYTES, shaped, spell, type Arithmetic } from '../syntax/types.js';
import type { Checks } from './checks.js';
import { isWatched, watch, watchCall } from './components.js';
import type { Site } from './log.js';

const isHalf = (type: CType): boolean => isArithmetic(type) && type.scalar === 'half';

/** The start of a call that passes a value on. 65520 is the first that rounds to infinity, and from 1e30 on it stands for that. */
export function halfCall(checks: Checks, type: Arithmetic, at: Extent, details: Partial<Site> = {}): string {
  const statement = `float size = fabs((float)v);
    if (size >= 65520.0f && size < 1e30f) { ks_report(ks, site, as_int((float)v), 0, 0); break; }`;
  const isExpected = flowOf(checks.reach).builtinCalls(/^is(inf|finite)$/).length > 0;
  return watchCall(checks, 'half', type, checks.addSites(at, ['half'], { ...details, isExpected }), statement);
}

function checkHalf(checks: Checks, value: Expression, at: Extent, details?: Partial<Site>): void {
  if (isWatched(value.type) && !checks.isConstant(value))
    checks.rewriter.wrap(value, halfCall(checks, value.type, at, details), ')');
}

const floatsOf = (each: CType): Arithmetic => shaped('float', lengthOf(each));
const converting = (to: CType): string => (to.kind === 'vector' ? `convert_${spell(to)}(` : `(${spell(to)})(`);
/** The built-in functions whose results can outgrow their operands. */
const GROWING = /^(mad|fma|dot|cross|mix|exp(2|10|m1)?|pow[nr]?|ldexp|hypot|length|distance|sinh|cosh)$/;

function checkHalfCall(checks: Checks, call: Call): void {
  const { rewriter } = checks;
  for (const each of call.operands) if (isHalf(each.type)) rewriter.wrap(each, converting(floatsOf(each.type)), ')');
  rewriter.wrap(call, converting(call.type) + halfCall(checks, floatsOf(call.type), call), '))');
}

/** It is done in float and then rounded, which gives the same half. */
function checkHalfArithmetic(checks: Checks, node: Operation): void {
  const { rewriter, reach } = checks;
  const { left, right, type } = node;
  if (!isArithmetic(left.type) || !isArithmetic(right.type) || checks.isConstant(node)) return;
  if (node.kind === 'assign' && hasEffects(left, reach)) return;
  const opening = converting(type) + halfCall(checks, floatsOf(type), node) + converting(floatsOf(left.type));
  rewriter.wrap(right, converting(floatsOf(right.type)), ')');
  if (node.kind === 'binary') {
    rewriter.replace(left.last + 1, `) ${node.operator}`);
    rewriter.wrap(node, opening, '))');
  } else {
    rewriter.replace(left.last + 1, '=');
    rewriter.wrap(right, `${opening}${reach.textOf(left)}) ${node.operator.charAt(0)} `, '))');
  }
}

function checkFactors(checks: Checks, call: Call): void {
  const isUnsigned = call.operands.some(({ type }) => isArithmetic(type) && type.scalar === 'uint');
  const [low, high] = isUnsigned ? [0, 2 ** 24 - 1] : [-(2 ** 23), 2 ** 23 - 1];
  for (const factor of call.operands.slice(0, 2)) {
    const { type, value } = factor;
    const fits = value !== undefined && low <= value && value <= high;
    if (!isWatched(type) || !isInteger(type) || SCALAR_BYTES[type.scalar] < 4 || fits) continue;
    const site = checks.addSites(call, ['wide-factor'], { operand: checks.reach.quote(factor) });
    const taken = `(long)(${isUnsigned ? 'uint' : 'int'})v`;
    const statement = `if (${taken} < ${low} || ${taken} > ${high}) { ks_report(ks, site, ${taken}, ${low}, ${high}); break; }`;
    watch(checks, factor, isUnsigned ? 'umul24' : 'mul24', site, statement);
  }
}

export function checkRanges(checks: Checks, node: Node): void {
  const { reach } = checks;
  for (const { value, type, at } of conversionsAt(node, reach)) if (isHalf(type)) checkHalf(checks, value, at);
  if (!isExpression(node)) return;
  if (isHalf(node.type) && isOperation(node, '+', '-', '*', '/')) checkHalfArithmetic(checks, node);
  if (node.kind !== 'call') return;
  const transfer = vectorTransfer(node.name);
  const [value] = node.operands;
  // Rounding towards zero is the way to saturate.
  if (transfer?.store && transfer.half && value)
    checkHalf(checks, value, node, { intended: node.name.endsWith('_rtz') });
  if (isHalf(node.type) && flowOf(reach).isBuiltin(node, GROWING)) checkHalfCall(checks, node);
  if (flowOf(reach).isBuiltin(node, /^(mul|mad)24$/)) checkFactors(checks, node);
}
