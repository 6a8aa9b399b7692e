/** Watches values where they are stored, narrowed or divided by. */
import { addressOf } from '../analysis/accesses.js';
import { conversionsAt, type Conversion } from '../analysis/conversions.js';
import { hasEffects, ingredientsOf, readsMemory } from '../analysis/effects.js';
import { flowOf, isOperation } from '../analysis/flow.js';
import { isQuantity } from '../analysis/quantities.js';
import type { CType } from '../facts.js';
import { vectorTransfer } from '../syntax/builtins.js';
import { spaceBehind, spaceOf } from '../syntax/operators.js';
import {
  bare,
  bracketed,
  descendants,
  isExpression,
  variableOf,
  type Expression,
  type Extent,
  type Node,
  type NodeOf,
} from '../syntax/tree.js';
import {
  commonType,
  FLOAT,
  INT,
  integerRange,
  isArithmetic,
  isFloating,
  isInteger,
  lengthOf,
  SCALAR_BYTES,
  shaped,
  spell,
  type Arithmetic,
} from '../syntax/types.js';
import { checkCancellation } from './cancellation-checks.js';
import type { Checks } from './checks.js';
import { eachComponent, isWatched, watch, watchCall } from './components.js';
import { INPUT_NOT_FINITE, RECORD, type Site } from './log.js';
import { isPacked, qualifier } from './memory-checks.js';
import { checkTruncation } from './position-checks.js';
import { checkRanges } from './range-checks.js';

const isNarrow = (type: CType): boolean => isWatched(type) && SCALAR_BYTES[type.scalar] <= 2;
const isReal = (type: CType): type is Arithmetic => isWatched(type) && isFloating(type);
const OPERATOR_NAMES = new Map([
  ['+', 'add'],
  ['-', 'subtract'],
  ['*', 'multiply'],
  ['/', 'divide'],
  ['<<', 'shift'],
]);

/** Notes that a work-item has read NaN or infinity, which excuses storing one. */
export function readFunction(checks: Checks, type: Arithmetic, isLocal = false): string {
  const shared = `((volatile global uint *)ks->log)[${INPUT_NOT_FINITE}]`;
  const statement = isLocal ? `ks->read_not_finite |= ${shared};` : `${shared} = ks->read_not_finite = 1;`;
  return checks.declare([isLocal ? 'shared' : 'read', spell(type)], spell(type), `${spell(type)} value`, () =>
    eachComponent(type, `if (!isfinite(v)) { ${statement} }`),
  );
}

/** The start of a call that passes a value on, and reports NaN and infinity in it. */
export function finiteCall(checks: Checks, type: Arithmetic, at: Extent, argument?: string): string {
  const statement =
    'if (!isfinite(v) && !ks->read_not_finite) { ks_report(ks, site + (isnan(v) ? 0 : 1), as_int((float)v), i, 0); break; }';
  const names = (pattern: RegExp): boolean =>
    checks.reach.nodes.some((node) => (node.kind === 'name' || node.kind === 'call') && pattern.test(node.name));
  const site = checks.addSites(at, ['nan'], { argument, floating: true, intended: names(/^(NAN|nan)$/) });
  checks.addSites(at, ['infinity'], { argument, floating: true, intended: names(/^(INFINITY|HUGE_VALF?)$/) });
  return watchCall(checks, 'finite', type, site, statement);
}

/** Adds the site of a wrap-around. Gives its number, and that of the site which tallies for the same variable. */
function wrapSites(
  checks: Checks,
  value: Expression,
  target: Arithmetic,
  at: Extent,
  details: Partial<Site> = {},
): string {
  const site = checks.sites.length;
  let tallySite: number | undefined;
  if (isQuantity(checks.reach, value, target)) {
    const holder = flowOf(checks.reach).keeperOf(value) ?? value;
    tallySite = checks.tallies.get(holder) ?? site;
    checks.tallies.set(holder, tallySite);
  }
  checks.addSites(at, ['wrap'], { type: target.scalar, tallySite, ...details });
  return `${site}, ${tallySite ?? -1}`;
}

/** Each work-item and component has a weight of its own, so that only its own wraps can cancel. */
const tallying = (turns: string, component: string): string =>
  `if (tally >= 0) atomic_add(ks_record(ks, tally) + ${RECORD.tally}, (uint)(${turns}) * ((ks->x * 73856093u ^ ks->y * 19349663u ^ ks->z * 83492791u ^ ${component} * 40503u) * 2 + 1));`;

/** The start of a call that passes a value on, and reports it if the integer type `target` cannot hold it. */
function fitCall(
  checks: Checks,
  value: Expression,
  type: Arithmetic,
  target: Arithmetic,
  at: Extent,
  argument?: string,
): string {
  const [low, high] = integerRange(target.scalar);
  const floating = isFloating(type);
  const test = floating ? `v <= ${low - 1n}.0f || v >= ${high + 1n}.0f` : `(long)v < ${low}L || (long)v > ${high}L`;
  const turns = floating ? '1' : `((long)v - ${low}L) >> ${8 * SCALAR_BYTES[target.scalar]}`;
  const report = `ks_report(ks, site, ${floating ? 'as_int((float)v)' : 'v'}, ${low}L, ${high}L);`;
  const parameters = `uint site, int tally, ${spell(type)} value`;
  const name = checks.declare(
    ['fit', spell(type), target.scalar],
    spell(type),
    parameters,
    () =>
      `  int is_told = 0;\n${eachComponent(type, `if (${test}) { if (!is_told++) ${report} ${tallying(turns, 'i')} }`)}`,
  );
  return `${name}(ks, ${wrapSites(checks, value, target, at, { floating, argument })}, `;
}

function argumentOf(checks: Checks, object: Expression): string | undefined {
  const node = bare(object);
  const address = addressOf(node);
  if (address) return checks.argumentBehind(address);
  return node.kind === 'member' ? argumentOf(checks, node.base) : undefined;
}

interface Destination extends Pick<Conversion, 'type' | 'at' | 'saturates'> {
  /** It is in global memory. */
  stored?: boolean;
  argument?: string | undefined;
}

/** The calls to put around a value on its way to a destination, innermost first. */
function conversionCalls(checks: Checks, value: Expression, from: CType, destination: Destination): string[] {
  const { type, at, stored, saturates, argument } = destination;
  if (!isWatched(from) || !isArithmetic(type)) return [];
  const calls = isFloating(from) && (stored || isNarrow(type)) ? [finiteCall(checks, from, at, argument)] : [];
  const isChecked =
    isNarrow(type) || (stored && isInteger(type) && SCALAR_BYTES[type.scalar] === 4 && isFloating(from));
  if (
    isChecked &&
    !saturates &&
    from.scalar !== type.scalar &&
    (isFloating(from) || SCALAR_BYTES[from.scalar] >= SCALAR_BYTES[type.scalar])
  )
    calls.push(fitCall(checks, value, from, type, at, argument));
  return calls;
}

function checkConversion(checks: Checks, value: Expression, destination: Destination): void {
  if (checks.isConstant(value)) return;
  const inner = bare(value);
  const { type, stored } = destination;
  // Cutting bits off is the purpose of such code, unless it shifts a fixed-point number.
  const cutsBits =
    (inner.kind === 'binary' && ['>>', '<<', '&', '|', '^'].includes(inner.operator) && !stored) ||
    (inner.kind === 'unary' && inner.operator === '~');
  if (cutsBits && !(isNarrow(type) && isArithmetic(type) && isQuantity(checks.reach, value, type))) return;
  for (const call of conversionCalls(checks, value, value.type, destination)) checks.rewriter.wrap(value, call, ')');
}

/** A shift mostly means to lose bits. */
const canOverflow = (checks: Checks, operator: string, node: Expression, type: Arithmetic): boolean =>
  OPERATOR_NAMES.has(operator) && (operator !== '<<' || (isInteger(type) && isQuantity(checks.reach, node, type)));

/** Vectors of 8 and 16 bits are not promoted to int, so their sums wrap around before any store. */
function checkNarrowArithmetic(checks: Checks, node: NodeOf<'binary'>): void {
  const { type, operator, left } = node;
  if (type.kind !== 'vector' || !isNarrow(type) || checks.isConstant(node)) return;
  if (operator === '/' || !canOverflow(checks, operator, node, type)) return;
  const second = operator === '<<' && node.right.type.kind === 'vector' ? node.right.type : type;
  const [narrow, wide] = [spell(type), shaped('int', type.length)];
  const name = checks.declare(
    ['compute', checks.sites.length],
    narrow,
    `${narrow} a, ${spell(second)} b`,
    () =>
      `  return convert_${narrow}(${fitCall(checks, node, wide, type, node)}convert_${spell(wide)}(a) ${operator} convert_${spell(wide)}(b)));`,
  );
  checks.rewriter.wrap(node, `${name}(ks, `, ')');
  checks.rewriter.replace(left.last + 1, ',');
}

/** A component has no address, so `v.x += b` becomes `v.x = v.x + b`. */
function checkComponentUpdate(checks: Checks, node: NodeOf<'assign'>, operator: string): void {
  const { left, right } = node;
  const { reach, rewriter } = checks;
  if (!isArithmetic(left.type) || left.type.kind === 'vector' || !isWatched(right.type)) return;
  if (hasEffects(left, reach) || spaceOf(left) !== 'private' || descendants(left).some(readsMemory)) return;
  const calls = conversionCalls(checks, node, commonType(left.type, right.type), { type: left.type, at: node });
  rewriter.replace(left.last + 1, '=');
  const opening = `${calls.toReversed().join('')}${reach.textOf(left)} ${operator} (`;
  rewriter.wrap(right, opening, ')'.repeat(calls.length + 1));
}

/** `a += b` and `a++` never show their full result, so they become calls that do. */
function checkUpdate(checks: Checks, node: NodeOf<'assign' | 'step'>): void {
  const [target, operand] = node.kind === 'assign' ? [node.left, node.right.type] : [node.operand, INT];
  const { type } = target;
  const operator = node.operator.slice(0, -1);
  const space = spaceOf(target);
  const part = bare(target);
  const hasAddress =
    !((part.kind === 'member' || part.kind === 'index') && part.base.type.kind === 'vector') && !isPacked(part);
  const isWanted = isNarrow(type) || (isReal(type) && space === 'global');
  if (
    !isWanted ||
    !isWatched(type) ||
    !isWatched(operand) ||
    !canOverflow(checks, operator, node, type) ||
    (node.kind === 'step' && node.parent?.kind !== 'expression')
  )
    return;
  if (!hasAddress) {
    if (node.kind === 'assign') checkComponentUpdate(checks, node, operator);
    return;
  }
  const isWidened = type.kind === 'vector' && isNarrow(type);
  const result = isWidened ? shaped('int', lengthOf(type)) : commonType(type, operand);
  const name = checks.declare(
    [OPERATOR_NAMES.get(operator) ?? '', checks.sites.length, node.first],
    spell(type),
    `volatile ${qualifier(space)}${spell(type)} *p, ${spell(type.kind === 'vector' ? type : operand)} b`,
    () => {
      const widen = (value: string): string => (isWidened ? `convert_${spell(result)}(${value})` : value);
      const old = isReal(type) ? `${readFunction(checks, type)}(ks, *p)` : widen('*p');
      const destination = { type, at: node, stored: space === 'global', argument: argumentOf(checks, target) };
      const calls = conversionCalls(checks, node, result, destination);
      const value = calls.reduce((inner, call) => `${call}${inner})`, `${old} ${operator} ${widen('b')}`);
      return `  return *p = ${isWidened ? `convert_${spell(type)}(${value})` : value};`;
    },
  );
  checks.rewriter.wrap(target, '&(', node.kind === 'step' ? '), 1' : ')');
  checks.rewriter.replace(node.first < target.first ? node.first : target.last + 1, node.kind === 'step' ? '' : ',');
  checks.rewriter.wrap(node, `${name}(ks, `, ')');
}

/** As a fixed-point product is, with or without a term for rounding. */
function isScaledDown(value: Expression): boolean {
  const { parent } = bracketed(value);
  if (parent?.kind !== 'binary') return false;
  return isOperation(parent, '+', '-')
    ? isScaledDown(parent)
    : /^(>>|\/)$/.test(parent.operator) && bare(parent.left) === value;
}

/** Sums and products of the picture's values outgrow an int on deep or large pictures. Indices are left alone. */
function checkIntOverflow(checks: Checks, node: NodeOf<'binary' | 'assign'>): void {
  const { left, right, operator } = node;
  const isInt = (type: CType): boolean => type.kind === 'scalar' && type.scalar === 'int';
  const isData = (side: Expression): boolean => ingredientsOf(side).some(readsMemory);
  const isFixedPoint = (): boolean =>
    [left, right].some(isData) && isScaledDown(node) && isQuantity(checks.reach, node, INT);
  const isWanted =
    operator === '*'
      ? (isData(left) && isData(right)) || isFixedPoint()
      : operator === '+=' && variableOf(left) && isData(right);
  if (!isWanted || !isInt(node.type) || !isInt(commonType(left.type, right.type))) return;
  const site = wrapSites(checks, node, INT, node);
  const name = checks.declare(
    ['int', operator === '*' ? 'product' : 'sum'],
    'int',
    'uint site, int tally, long a, long b',
    () => `
  long v = a ${operator.charAt(0)} b;
  if (v != (int)v) { ks_report(ks, site, v, INT_MIN, INT_MAX); ${tallying('(v - INT_MIN) >> 32', '0')} }
  return (int)v;`,
  );
  const { reach, rewriter } = checks;
  rewriter.replace(left.last + 1, operator === '*' ? ',' : '=');
  if (operator === '*') rewriter.wrap(node, `${name}(ks, ${site}, `, ')');
  else rewriter.wrap(right, `${name}(ks, ${site}, ${reach.textOf(left)}, `, ')');
}

function checkDivisor(checks: Checks, node: NodeOf<'binary' | 'assign'>): void {
  const { operator, left, right } = node;
  const isOfIntegers = isInteger(left.type) && isWatched(right.type) && isInteger(right.type);
  if (!/^[/%]=?$/.test(operator) || !isOfIntegers || checks.isConstant(right)) return;
  const statement = 'if (v == 0) { ks_report(ks, site, 0, 0, 0); u.parts[i] = 1; }';
  watch(checks, right, 'divisor', checks.addSites(node, ['division']), statement);
}

function checkDestinations(checks: Checks, node: Node): void {
  for (const { value, stored, ...rest } of conversionsAt(node, checks.reach))
    checkConversion(checks, value, { ...rest, stored: !!stored, argument: stored && argumentOf(checks, stored) });
  if (node.kind !== 'call' || !vectorTransfer(node.name)?.store) return;
  const [value, , address] = node.operands;
  if (value && address?.type.kind === 'pointer' && address.type.space === 'global' && isFloating(value.type))
    checkConversion(checks, value, { type: FLOAT, at: node, stored: true, argument: checks.argumentBehind(address) });
}

export function checkValues(checks: Checks): void {
  const { reach, rewriter } = checks;
  for (const { name, type } of reach.kernel.parameters)
    if (name && isReal(type))
      checks.opening.add(`${readFunction(checks, type)}(ks, ${checks.reach.nameInCopy(name)});`);
  for (const { mode, node, address } of reach.accesses) {
    const space = spaceBehind(address);
    const isGeneric = space === 'private' && [...reach.origins(address).roots].some(({ parameter }) => parameter);
    if (mode === 'read' && isReal(node.type) && (space !== 'private' || isGeneric))
      rewriter.wrap(node, `${readFunction(checks, node.type, space === 'local')}(ks, `, ')');
  }
  // Children come first, so an operation has become a call by the time that its value is wrapped.
  for (const node of reach.nodes) {
    if (isExpression(node)) checkCancellation(checks, node);
    checkRanges(checks, node);
    checkTruncation(checks, node);
    if (node.kind === 'binary') checkNarrowArithmetic(checks, node);
    if (node.kind === 'binary' || node.kind === 'assign') {
      checkDivisor(checks, node);
      checkIntOverflow(checks, node);
    }
    if (node.kind === 'step' || node.kind === 'assign') checkUpdate(checks, node);
    checkDestinations(checks, node);
  }
}
