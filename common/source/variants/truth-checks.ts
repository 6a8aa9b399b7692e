/** Watches comparisons of vectors whose -1 is counted, weighed or tested as if it were 1. */
import { changesOf, definitionOf } from '../analysis/accesses.js';
import { flowOf, isComputed, isNegated, isOperation, numberIn, type Carrier, type Flow } from '../analysis/flow.js';
import type { Reach } from '../analysis/reach.js';
import { conversion, vectorTransfer } from '../syntax/builtins.js';
import { COMPARISONS } from '../syntax/constants.js';
import { spaceOf } from '../syntax/operators.js';
import { variableOf, type Expression } from '../syntax/tree.js';
import { bytesOf, isArithmetic, isFloating, isUnsigned, lengthOf } from '../syntax/types.js';
import type { Checks } from './checks.js';
import { watch } from './components.js';

const isComparing = (node: Expression): boolean => node.kind === 'binary' && COMPARISONS.has(node.operator);

function isVectorTest(flow: Flow, node: Expression): boolean {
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
      const isSigned = (each: Carrier): boolean =>
        counted.has(each) ||
        isOperation(each, '-') ||
        (isComputed(each) && isNegated(each)) ||
        flow.isBuiltin(each, /abs$/);
      const around = [...flow.upstream([left]), ...flow.downstream([node])];
      return counted.has(right) && !around.some(isSigned) ? [right] : [];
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

/** A count that starts above 0 may mean to go down, but not to be stored below 0. */
function checkCountdowns(checks: Checks, tests: Set<Expression>): void {
  const { reach } = checks;
  const flow = flowOf(reach);
  for (const step of flow.expressions) {
    if (!isOperation(step, '+') || step.kind !== 'assign') continue;
    const [counter, test] = [variableOf(step.left), definitionOf(step.right)];
    if (!counter?.initializer || !tests.has(test) || (numberIn(counter.initializer) ?? 0) <= 0) continue;
    if (changesOf(counter).length > 1) continue;
    const copies = flow.downstream([counter], (each) => flow.isCopy(each));
    for (const store of copies) {
      if (!isComputed(store) || store.kind !== 'assign' || spaceOf(store.left) !== 'global') continue;
      const site = checks.addSites(step, ['below-zero'], { operand: reach.quote(test) });
      watch(checks, store.right, 'below_zero', site, 'if (v < 0) { ks_report(ks, site, v, 0, 0); break; }');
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
      const site = checks.addSites(use, ['minus-one'], { operand: reach.quote(test) });
      watch(checks, test, 'truth', site, 'if (v) { ks_report(ks, site, i, 0, 0); break; }');
    }
  }
  checkCountdowns(checks, unwatched);
}
