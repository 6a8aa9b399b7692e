/** Watches comparisons of vectors whose -1 is counted, weighed or tested as if it were 1. */
import { definitionOf } from '../analysis/accesses.js';
import {
  flowOf,
  isComputed,
  isNegated,
  isOperation,
  isStepped,
  numberIn,
  type Carrier,
  type Flow,
} from '../analysis/flow.js';
import type { Reach } from '../analysis/reach.js';
import { conversion, vectorTransfer } from '../syntax/builtins.js';
import { COMPARISONS } from '../syntax/constants.js';
import { spaceOf } from '../syntax/operators.js';
import { variableOf, type Expression } from '../syntax/tree.js';
import { bytesOf, isArithmetic, isFloating, isUnsigned, lengthOf } from '../syntax/types.js';
import type { Checks } from './checks.js';
import { watch } from './components.js';

const isComparing = (node: Expression): boolean => node.kind === 'binary' && COMPARISONS.has(node.operator);

function isVectorTest(flow: Flow, node: Carrier): boolean {
  if (!isComputed(node)) return false;
  const isLogical = node.kind === 'unary' ? node.operator === '!' : isOperation(node, '&&', '||');
  return (
    node.type.kind === 'vector' && (isComparing(node) || isLogical || flow.isBuiltin(node, /^(is[a-z]+|signbit)$/))
  );
}

const bitsOf = ({ type }: Carrier): number => (8 * (bytesOf(type) ?? 0)) / (lengthOf(type) === 3 ? 4 : lengthOf(type));
const isCounting = (flow: Flow, carrier: Carrier): boolean =>
  isOperation(carrier, '+', '*', '<<') || flow.isBuiltin(carrier, /^(dot|mul24|mad24|mad|fma)$/);

/** What is made of such comparisons and zeros alone, by sums and factors, so that it is never above 0. */
function neverPositive(flow: Flow, tests: Expression[]): Set<Carrier> {
  const isConversion = (each: Carrier): boolean => flow.isBuiltin(each, /^(convert|as)_/);
  const touched = flow.downstream(
    tests,
    (each) => flow.isCopy(each) || isConversion(each) || isCounting(flow, each) || isOperation(each, '/', '&', '|'),
  );
  const kept = new Set(touched);
  const isKept = (each: Carrier): boolean => kept.has(each) || (isComputed(each) && numberIn(each) === 0);
  const scales = (value: Expression, factor: Expression): boolean =>
    kept.has(value) && !touched.has(factor) && !isNegated(factor);
  const multiplies = (a: Expression, b: Expression): boolean => scales(a, b) || scales(b, a);
  const holds = (carrier: Carrier): boolean => {
    if (isOperation(carrier, '*')) return multiplies(carrier.left, carrier.right);
    if (isOperation(carrier, '/')) return scales(carrier.left, carrier.right) && !isUnsigned(carrier.type);
    if (isOperation(carrier, '<<')) return kept.has(carrier.left) && numberIn(carrier.right) !== bitsOf(carrier) - 1;
    if (isCounting(flow, carrier) && flow.isBuiltin(carrier, /./)) {
      const [a, b, ...added] = carrier.operands;
      return !!a && !!b && multiplies(a, b) && added.every(isKept);
    }
    // All bits set are a mask of 255 once they are unsigned, and no number at all as a float's bits.
    const changesMeaning = (input: Carrier): boolean =>
      kept.has(input) &&
      isArithmetic(carrier.type) &&
      ((isUnsigned(input.type) && (bitsOf(input) < bitsOf(carrier) || isFloating(carrier.type))) ||
        (flow.isBuiltin(carrier, /^as_/) && (isFloating(carrier.type) || bitsOf(input) !== bitsOf(carrier))));
    return flow.inputsOf(carrier).every((input) => isKept(input) && !changesMeaning(input));
  };
  const isTest = new Set<Carrier>(tests);
  for (let size = Infinity; kept.size < size;) {
    size = kept.size;
    for (const each of kept) if (!isTest.has(each) && !holds(each)) kept.delete(each);
  }
  return flow.downstream(tests, (each) => kept.has(each));
}

/** `(v > 0) - (v < 0)` is the sign of a number, and its opposite for a vector. */
function comparesWithZero(side: Expression, operator: string): boolean {
  const test = definitionOf(side);
  return isOperation(test, operator) && numberIn(test.right) === 0;
}

const isSigned = (flow: Flow, each: Carrier): boolean =>
  isOperation(each, '-') || (isComputed(each) && isNegated(each)) || flow.isBuiltin(each, /abs$/);

/** The operands of a node that make sense only above 0. A bare mask may be stored, and `counted` tells it from a sum. */
function wantedPositive(reach: Reach, node: Expression, counted: Set<Carrier>): (Expression | undefined)[] {
  const flow = flowOf(reach);
  const stored = (value: Expression | undefined) =>
    value && (counted.has(value) || isFloating(value.type)) ? [value] : [];
  if (node.kind === 'index') return [node.index];
  if (node.kind === 'assign') return node.operator === '=' && spaceOf(node.left) === 'global' ? stored(node.right) : [];
  if (node.kind === 'binary') {
    const { left, right, operator } = node;
    if (operator === '/') {
      const around = [...flow.upstream([left]), ...flow.downstream([node])];
      return counted.has(right) && !around.some((each) => counted.has(each) || isSigned(flow, each)) ? [right] : [];
    }
    if (operator === '-') {
      if (comparesWithZero(left, '>') && comparesWithZero(right, '<')) return [left];
      const isFactor = [...flow.downstream([node], (each) => flow.isCopy(each) || isOperation(each, '*'))].some(
        (each) => isOperation(each, '*'),
      );
      return numberIn(left) === 1 && !counted.has(right) && isFactor ? [right] : [];
    }
    const against = (value: Expression, limit: Expression, isAbove: boolean): Expression[] => {
      const number = numberIn(limit);
      const isThreshold = counted.has(value) && !counted.has(limit) && !isNegated(limit);
      const isPositive = number === undefined ? isThreshold : number > 0 || (number === 0 && isAbove);
      return isPositive && (!isUnsigned(value.type) || counted.has(value)) ? [value] : [];
    };
    return isComparing(node)
      ? [...against(left, right, operator === '>'), ...against(right, left, operator === '<')]
      : [];
  }
  if (!flow.isBuiltin(node, /./)) return [];
  const { name, operands } = node;
  const [first, second, third] = operands;
  if (name.startsWith('write_image')) return stored(operands.at(-1));
  if (vectorTransfer(name)?.store) return stored(first);
  if (/^atom(ic)?_add$/.test(name)) return [second];
  if (name === 'mix') return [third];
  if (/^f?max$/.test(name) && first && second && counted.has(first) && (numberIn(second) ?? 0) > 0) return [first];
  const stopsAtZero = conversion(name)?.saturates
    ? isUnsigned(node.type)
    : name === 'clamp' && second && numberIn(second) === 0;
  return stopsAtZero && first && !isUnsigned(first.type) ? [first] : [];
}

function watchTest(checks: Checks, test: Expression, use: Expression, intended = false): void {
  const site = checks.addSites(use, ['minus-one'], { operand: checks.reach.quote(test), intended });
  watch(checks, test, 'truth', site, 'if (v) { ks_report(ks, site, i, 0, 0); break; }');
}

/** The side of a test that is the greater where it holds, and the other. */
function orderOf(test: Expression): Expression[] {
  if (test.kind !== 'binary' && test.kind !== 'call') return [];
  const [name, sides] = test.kind === 'call' ? [test.name, test.operands] : [test.operator, [test.left, test.right]];
  if (/^(<|isless(equal)?$)/.test(name)) return sides.toReversed();
  const number = sides[1] && numberIn(sides[1]);
  const isAboveZero = /^(!=|isnotequal)$/.test(name) ? number === 0 : (number ?? 0) > 0;
  return /^(>|isgreater)/.test(name) || isAboveZero ? sides : [];
}

const ROUNDS_DOWN = /^(floor|trunc|convert_u?(char|short|int|long)\d*(_sat)?(_rt[nz])?)$/;

/**
 * Which way a -1 takes `value` where the test holds: back to what it has passed, or further from what it is held against.
 * A value that was rounded down is held against the number whose remainder the test finds large. A weighed test is
 * taken to mean its weight, unless it leads back.
 */
function directionOf(
  reach: Reach,
  value: Expression,
  test: Expression,
  isWeighed: boolean,
): 'back' | 'away' | undefined {
  const flow = flowOf(reach);
  const [greater, lesser] = orderOf(test);
  if (!greater || !lesser) return undefined;
  const isPlain = (each: Carrier): boolean => flow.isCopy(each) || flow.isBuiltin(each, /^convert_/);
  const isScaled = (each: Carrier): boolean => isPlain(each) || isOperation(each, '*', '<<');
  const namesOf = (end: Expression) =>
    flow.sourcesOf([end], isPlain).map((each) => (isComputed(each) && !variableOf(each) ? reach.quote(each) : each));
  const isSame = (one: Expression, other: Expression): boolean =>
    namesOf(one).some((name) => !/^[\d.]/.test(typeof name === 'string' ? name : '') && namesOf(other).includes(name));
  const isMadeOfValue = (side: Expression): boolean =>
    flow.sourcesOf([side], isScaled).includes(variableOf(value) ?? value) ||
    reach.quote(definitionOf(side)) === reach.quote(definitionOf(value));
  if (isMadeOfValue(greater)) return 'back';
  if (isWeighed) return 'away';
  // The sign's -1 is the usual way to round a negative number otherwise.
  if (numberIn(greater) === 0) return 'back';
  const firstOperands = (carriers: Carrier[], operators: string[], names: RegExp): Expression[] =>
    carriers.flatMap((each) =>
      isOperation(each, ...operators) ? each.left : flow.isBuiltin(each, names) ? each.operands.slice(0, 1) : [],
    );
  const wholes = firstOperands(flow.sourcesOf([value], isPlain), ['/', '>>'], ROUNDS_DOWN);
  const rests = firstOperands(flow.sourcesOf([greater], isScaled), ['%', '&', '-'], /^(fract|fmod)$/);
  const isRounded = wholes.some((whole) => rests.some((rest) => isSame(whole, rest)));
  return isRounded || isMadeOfValue(lesser) ? 'away' : undefined;
}

/** Whether a mask's weight is so many times the constant that it is added to. */
const weighs = (masks: Set<Carrier>, times: number, value: Expression): boolean =>
  [...masks].some(
    (each) =>
      isOperation(each, '*') &&
      [each.left, each.right].some((side) => numberIn(side) === times * (numberIn(value) ?? NaN)),
  );

/** `(v + mask) ^ mask` negates. */
const undoesMask = (flow: Flow, sum: Carrier, masks: Set<Carrier>): boolean =>
  [...flow.downstream([sum])].some((each) => isOperation(each, '^') && (masks.has(each.left) || masks.has(each.right)));

/** Comparisons that are added to other values. A count may mean to go down, but not to pass 0 unless it is turned round. */
function checkSums(checks: Checks, tests: Set<Expression>, negative: Set<Carrier>): void {
  const { reach } = checks;
  const flow = flowOf(reach);
  const isPlain = (each: Carrier): boolean =>
    flow.isCopy(each) || flow.isBuiltin(each, /^(convert|as)_/) || (isOperation(each, '*') && negative.has(each));
  const isPartOfCount = (each: Carrier): boolean =>
    negative.has(each) || flow.isCopy(each) || isOperation(each, '+') || isStepped(each);
  const isGiven = (each: Carrier): boolean => flow.isLoad(each) || flow.isBuiltin(each, /^get_global_id$/);
  for (const test of tests) {
    const same = flow.downstream([test], isPlain);
    const isWeighed = [...same].some((each) => isOperation(each, '*'));
    for (const sum of new Set([...same].flatMap((each) => flow.outputsOf(each)))) {
      if (!isOperation(sum, '+') || negative.has(sum) || same.has(sum.left) === same.has(sum.right)) continue;
      const value = same.has(sum.left) ? sum.right : sum.left;
      // `1 + 2 * mask` is a sign, and `255 + 255 * mask` may well mean to go down to 0.
      if (weighs(same, 2, value)) continue;
      const direction = directionOf(reach, value, test, isWeighed);
      if (direction === 'away') watchTest(checks, test, sum, weighs(same, 1, value));
      const parts = flow.sourcesOf([value], (each) => isPartOfCount(each) && !isVectorTest(flow, each));
      const isTally = sum.kind === 'assign' && spaceOf(sum.left) === 'global';
      const isCount = isTally || parts.every((each) => isPartOfCount(each) && !flow.isLoad(each));
      const isTurned = [...flow.downstream([sum])].some((each) => isSigned(flow, each));
      // Other data may be meant to go either way.
      const isOther = [...flow.upstream([value], (each) => !isVectorTest(flow, each))].some(isGiven);
      if (!direction && !isCount && isOther && !undoesMask(flow, sum, same)) watchTest(checks, test, sum, true);
      if (direction || !isCount || isTurned || isUnsigned(sum.type)) continue;
      const site = checks.addSites(sum, ['below-zero'], { operand: reach.quote(test) });
      watch(checks, sum, 'below_zero', site, 'if (v < 0) { ks_report(ks, site, v, 0, 0); break; }');
    }
  }
}

export function checkVectorTests(checks: Checks): void {
  const { reach } = checks;
  const flow = flowOf(reach);
  const tests = flow.expressions.filter((node) => isVectorTest(flow, node) && !checks.isConstant(node));
  if (tests.length === 0) return;
  const negative = neverPositive(flow, tests);
  const isNegative = (each: Carrier): boolean => negative.has(each);
  const counted = flow.downstream(
    [...negative].filter((each) => isCounting(flow, each)),
    isNegative,
  );
  const unwatched = new Set(tests);
  for (const node of flow.expressions) {
    const values = wantedPositive(reach, node, counted).flatMap((each) => (each && negative.has(each) ? each : []));
    const sources = flow.upstream(values, isNegative);
    for (const test of values.length ? unwatched : []) {
      if (!sources.has(test)) continue;
      unwatched.delete(test);
      const way = [...flow.downstream([test], (each) => sources.has(each))].filter(isComputed);
      const use = way.find((each) => isCounting(flow, each)) ?? node;
      watchTest(checks, test, use);
    }
  }
  checkSums(checks, unwatched, negative);
}
