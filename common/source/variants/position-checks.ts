/** Watches positions that lose a part: a negative coordinate's fraction, and the remainder of a vector's offset. */
import { definitionOf, type Access } from '../analysis/accesses.js';
import { conversionsAt } from '../analysis/conversions.js';
import {
  addressingIn,
  flowOf,
  isComputed,
  isOperation,
  isStepped,
  numberIn,
  type Carrier,
  type Flow,
  type Operation,
} from '../analysis/flow.js';
import type { Reach } from '../analysis/reach.js';
import { vectorTransfer } from '../syntax/builtins.js';
import { bare, isExpression, variableOf, type Call, type Expression, type Node } from '../syntax/tree.js';
import { bytesOf, isFloating, isInteger, isUnsigned, targetOf } from '../syntax/types.js';
import type { Checks } from './checks.js';
import { isWatched, watch, watchCall } from './components.js';
import { RECORD, windowOf } from './log.js';

const ORDERINGS = ['<', '<=', '>', '>='];

/** A limit at 0 or above gives the same whichever way a negative number was rounded. */
function stopsAtZero(flow: Flow, carrier: Carrier): boolean {
  if (!flow.isBuiltin(carrier, /^(clamp|max)$/)) return false;
  return carrier.operands.slice(0, 2).some((each) => (numberIn(each) ?? -1) >= 0);
}

/** The kernel looks at the float's sign, or holds it against the integer, so it has negative values in mind. */
function mindsSign(flow: Flow, value: Expression, later: Set<Carrier>): boolean {
  const isCopy = (each: Carrier): boolean => flow.isCopy(each) && isFloating(each.type);
  const same = flow.downstream(flow.upstream([value], isCopy), isCopy);
  const isTest = (node: Expression): boolean =>
    isOperation(node, ...ORDERINGS) &&
    [
      [node.left, node.right],
      [node.right, node.left],
    ].some(([one, other]) => same.has(one!) && (later.has(other!) || numberIn(other!) === 0));
  const parts = [
    ...flow.upstream(
      [value],
      (each) => flow.isCopy(each) || isOperation(each, '+', '-', '*') || flow.isBuiltin(each, /sign/),
    ),
  ];
  const roundsAway = (part: Carrier): boolean =>
    flow.isBuiltin(part, /^(copy)?sign$/) ||
    (isComputed(part) &&
      part.kind === 'conditional' &&
      isOperation(bare(part.condition), ...ORDERINGS) &&
      [part.then, part.otherwise].every((each) => Math.abs(numberIn(each) ?? 0) === 0.5));
  return parts.some(roundsAway) || flow.expressions.some(isTest);
}

function isExposedCoordinate(reach: Reach, value: Expression): boolean {
  const flow = flowOf(reach);
  if (flow.isBuiltin(definitionOf(value), /^(floor|ceil|round|rint)$/)) return false;
  const isPlace = flow.fromPlace.has(value) && !flow.fromData.has(value);
  if (!isPlace && !addressingIn(reach).has(value)) return false;
  const unlimited = flow.downstream([value], (each) => !stopsAtZero(flow, each));
  // A distance that is added to a coordinate is wrong before any limit holds the sum.
  const isShifted = (each: Carrier): boolean =>
    isOperation(each, '+', '-') &&
    isInteger(each.type) &&
    [each.left, each.right].some((side) => !unlimited.has(side) && flow.fromPlace.has(side));
  const later = new Set([...unlimited, ...flow.downstream([...unlimited].filter(isShifted))]);
  const isUse = (each: Carrier): boolean =>
    isComputed(each) && !flow.isCopy(each) && !isOperation(each, '+', '-') && !flow.isBuiltin(each, /^(min$|convert_)/);
  const isIndex = (each: Carrier): boolean => isComputed(each) && each.parent?.kind === 'index';
  const isFraction = (each: Carrier): boolean => isOperation(each, '-') && isFloating(each.type);
  const matters = (each: Carrier): boolean =>
    each !== value &&
    (isUse(each) || isIndex(each) || isFraction(each) || reach.imageUses.some(({ coordinate }) => coordinate === each));
  return [...later].some(matters) && !mindsSign(flow, value, later);
}

const NEGATIVE_FRACTION = 'if (v < 0 && v != floor(v)) { ks_report(ks, site, as_int((float)v), 0, 0); break; }';

/** A coordinate in fixed point, or one of a finer grid, is divided towards zero too. */
function checkQuotient(checks: Checks, division: Operation): void {
  const { reach } = checks;
  const flow = flowOf(reach);
  const { left, type, kind } = division;
  const divisor = numberIn(division.right) ?? 0;
  if (kind !== 'binary' || !isInteger(type) || isUnsigned(type) || divisor < 2 || !flow.fromPlace.has(left)) return;
  const terms = flow.upstream([left], (each) => flow.isCopy(each) || isOperation(each, '+', '-', '*'));
  const roundsByHand =
    keepsRemainder(reach, division) ||
    flow.expressions.some(
      (node) =>
        isOperation(node, ...ORDERINGS) && numberIn(node.right) === 0 && terms.has(variableOf(node.left) ?? node),
    );
  if (roundsByHand || !addressingIn(reach).has(division) || !isExposedCoordinate(reach, division)) return;
  const statement = `if (v < 0 && v % ${divisor}) { ks_report(ks, site, as_int((float)v / ${divisor}), 0, 0); break; }`;
  watch(checks, left, `quotient_${divisor}`, checks.addSites(division, ['truncation'], { length: divisor }), statement);
}

/** `trunc` and `modf`, whose whole part later becomes an index. */
function checkWholePart(checks: Checks, call: Call): void {
  const { reach } = checks;
  const flow = flowOf(reach);
  const [value, whole] = call.operands;
  const results = whole ? flow.holdersBehind(whole) : [call];
  if (
    value &&
    results.some((each) => addressingIn(reach).has(each)) &&
    !mindsSign(flow, value, flow.downstream(results))
  )
    watch(checks, value, 'truncated', checks.addSites(call, ['truncation']), NEGATIVE_FRACTION);
}

export function checkTruncation(checks: Checks, node: Node): void {
  if (isExpression(node) && isOperation(node, '/')) checkQuotient(checks, node);
  else if (isExpression(node) && flowOf(checks.reach).isBuiltin(node, /^(trunc|modf)$/)) checkWholePart(checks, node);
  for (const { value, type, at, saturates, rounds, stored } of conversionsAt(node, checks.reach)) {
    if (!isFloating(value.type) || !isWatched(type) || !isInteger(type) || checks.isConstant(value)) continue;
    if (rounds || stored || (saturates && isUnsigned(type)) || !isExposedCoordinate(checks.reach, value)) continue;
    watch(checks, value, 'truncated', checks.addSites(at, ['truncation']), NEGATIVE_FRACTION);
  }
}

/** The offset of an access that counts in whole vectors of its buffer's elements, and their length. */
function vectorOffset(reach: Reach, { node, address, type }: Access): [Expression | undefined, number] {
  const transfer = node.kind === 'call' && vectorTransfer(node.name);
  if (transfer) return [node.operands.at(-2)!, transfer.stride];
  const [root] = reach.origins(address).roots;
  const element = root && targetOf(root.type);
  const length = (bytesOf(type) ?? 0) / ((element && bytesOf(element)) ?? Infinity);
  const pointer = definitionOf(address);
  const offset = node.kind === 'index' ? node.index : isOperation(pointer, '+') ? pointer.right : undefined;
  return [offset, length];
}

const divisorOf = (node: Operation): number | undefined => {
  const number = numberIn(node.right);
  return number !== undefined && node.operator.startsWith('>>') ? 2 ** number : number;
};

/** The multiple that `i & ~3` or `i - i % 4` rounds down to. */
function alignmentOf(node: Carrier): number | undefined {
  if (!isOperation(node, '&', '-')) return undefined;
  const right = definitionOf(node.right);
  if (node.operator.startsWith('&')) {
    const step = typeof right.value === 'bigint' ? Number(BigInt.asUintN(32, -right.value)) : 0;
    return step > 1 && step <= 16 ? step : undefined;
  }
  const variable = variableOf(node.left);
  if (!isOperation(right, '%', '&') || !variable || variableOf(right.left) !== variable) return undefined;
  return (numberIn(right.right) ?? NaN) + Number(right.operator === '&');
}

/** What is added to a pointer on its way to an access. */
function offsetsIn(reach: Reach, pointer: Expression): Expression[] {
  const node = definitionOf(pointer);
  const inner = node.kind === 'unary' && node.operator === '&' ? bare(node.operand) : undefined;
  if (inner?.kind === 'index') return [inner.index, ...offsetsIn(reach, inner.base)];
  if (node.kind === 'cast') return offsetsIn(reach, node.operand);
  if (node.kind === 'binary')
    return [node.left, node.right].flatMap((side) => (isInteger(side.type) ? side : offsetsIn(reach, side)));
  const variable = variableOf(node);
  return variable ? reach.operandsFor(variable).flatMap((each) => offsetsIn(reach, each)) : [];
}

/** The kernel takes the remainder too, or takes the whole vectors off again. */
function keepsRemainder(reach: Reach, division: Operation): boolean {
  const flow = flowOf(reach);
  const spelling = (node: Expression): string => reach.quote(definitionOf(node));
  const quotients = flow.downstream([division]);
  const isOnlyTakenOff = (node: Expression): boolean =>
    node === definitionOf(division.right) && (variableOf(division.right)?.uses.length ?? 1) === 1;
  return flow.expressions.some(
    (node) =>
      ((isOperation(node, '%', '&') && !alignmentOf(node) && !isOnlyTakenOff(node)) ||
        (isOperation(node, '-') && quotients.has(node.right))) &&
      spelling(node.left) === spelling(division.left),
  );
}

function checkDivision(checks: Checks, access: Access, division: Operation, length: number, isFactor: boolean): void {
  const { reach } = checks;
  const dividend = division.left;
  const flow = flowOf(reach);
  const varies = flow.fromPlace.has(dividend) || [...flow.upstream([dividend])].some(isStepped);
  const sum = definitionOf(dividend);
  const roundsUp = isOperation(sum, '+') && numberIn(sum.right) === length - 1;
  if (dividend.type.kind !== 'scalar' || checks.isConstant(dividend) || roundsUp || (isFactor && varies)) return;
  const buffer = reach.kernel.parameters.find(({ name }) => name === checks.argumentBehind(access.address));
  const elementBytes = buffer && bytesOf(targetOf(buffer.type) ?? buffer.type);
  if ((isFactor && !elementBytes) || keepsRemainder(reach, division)) return;
  const details = { operand: reach.quote(division), length, intended: !varies && !isFactor };
  const site = checks.addSites(access.node, [isFactor ? 'row-remainder' : 'remainder'], details);
  const report = `if (v % ${length}) ks_report(ks, site, v, 0, 0);`;
  const watchDividend = (name: string, statement: string): void => {
    if (division.kind === 'binary') watch(checks, dividend, name, site, statement);
    else if (isWatched(dividend.type) && variableOf(dividend)) {
      const call = watchCall(checks, name, dividend.type, site, statement);
      checks.rewriter.wrap(division, `(${call}${checks.reach.textOf(dividend)}), `, ')');
    }
  };
  if (isFactor) {
    const elements = `ks_bytes_${buffer?.parameter?.index} / ${elementBytes}`;
    checks.opening.add(`ks_record(ks, ${site})[${RECORD.tally}] = ${elements};`);
    watchDividend(`row_remainder_${length}`, report);
    return;
  }
  // The marks are the dividends that occur in one stretch, which the first to come chooses.
  const span = windowOf(length);
  const statement = `${report}
    volatile global uint *chosen = ks_record(ks, site) + ${RECORD.tally};
    uint stretch = (uint)v / ${span} + 1;
    if (!*chosen) atomic_cmpxchg(chosen, 0, stretch);
    if (*chosen == stretch) ks_mark(ks, site, 1u << (uint)v % ${span});`;
  watchDividend(`remainder_${length}`, statement);
  // Neighbours may mean to share a vector, but not one that lies across two rows.
  const isRowStart = (each: Carrier): each is Operation =>
    isOperation(each, '*') &&
    flow.fromPlace.has(each) &&
    [each.left, each.right].every((side) => numberIn(side) === undefined);
  const isTerm = (each: Carrier): boolean =>
    flow.isCopy(each) || isOperation(each, '+', '-') || flow.isBuiltin(each, /^(min|max|clamp)$/);
  const start = flow.sourcesOf([dividend], isTerm).find(isRowStart);
  if (start?.kind === 'binary')
    watch(checks, start, `row_start_${length}`, checks.addSites(access.node, ['row-start'], details), report);
}

export function checkVectorOffsets(checks: Checks): void {
  const { reach } = checks;
  const flow = flowOf(reach);
  const seen = new Set<Carrier>();
  const isSum = (each: Carrier): boolean => flow.isCopy(each) || isOperation(each, '+', '-');
  const isProduct = (each: Carrier): boolean => isOperation(each, '*') || flow.isBuiltin(each, /^m(ul|ad)24$/);
  for (const access of reach.accesses) {
    const [offset, length] = vectorOffset(reach, access);
    if (!Number.isInteger(length) || length < 2 || length > 16) continue;
    const isDivision = (each: Carrier): each is Operation =>
      isOperation(each, '/', '>>') && isInteger(each.type) && divisorOf(each) === length;
    const check = (division: Operation, isFactor = false): void => {
      if (!seen.has(division)) checkDivision(checks, access, division, length, isFactor);
      seen.add(division);
    };
    const vectors = offset ? [offset] : [];
    const terms = flow.sourcesOf(vectors, isSum).filter(isDivision);
    for (const each of flow.sourcesOf(vectors, (each) => isSum(each) || isProduct(each)).filter(isDivision))
      check(each, !terms.includes(each));
    // An index in elements drops its remainder where it is rounded down to whole vectors.
    for (const term of flow.sourcesOf([...offsetsIn(reach, access.address), ...terms.map(({ left }) => left)], isSum)) {
      if (!isOperation(term, '&', '-', '*', '<<') || !flow.fromPlace.has(term)) continue;
      if (alignmentOf(term) === length) check(term);
      else if (isOperation(term, '*', '<<')) {
        const sides = [term.left, term.right].map(definitionOf);
        const factor = term.operator === '<<' ? Math.log2(length) : length;
        if (sides.some((side) => numberIn(side) === factor)) for (const each of sides.filter(isDivision)) check(each);
      }
    }
  }
}
