/**
 * Puts watched expressions into a kernel wherever their variables are in scope. They go in as tokens and are parsed with
 * the rest, so that they mean what they would in the source, and get the same guards.
 */
import { countIn } from '../../../maps.js';
import { barrierCalls } from '../../analysis/effects.js';
import { builtinAccesses } from '../../analysis/accesses.js';
import { Reach } from '../../analysis/reach.js';
import type { Source } from '../../read.js';
import { imageFunction } from '../../syntax/builtins.js';
import { Macros } from '../../syntax/macros.js';
import { parseUnit } from '../../syntax/parse.js';
import { tokenize, type Token } from '../../syntax/tokens.js';
import {
  bare,
  descendants,
  tokenAt,
  variableOf,
  type Call,
  type Expression,
  type FunctionNode,
  type Node,
  type Variable,
} from '../../syntax/tree.js';
import { spell } from '../../syntax/types.js';
import { qualifier } from '../memory-checks.js';
import { isInsideExpression, piecesOf, variablesAt } from '../statements.js';
import { ADDRESS, numericType, type Marks } from './marks.js';
import { MAX_VALUE_BYTES } from './tape.js';

const CALL = /^ks_watch_(\d+)_(\d+)$/;

export function watchNumberOf(node: Node): number | undefined {
  const number = node.kind === 'call' ? CALL.exec(node.name)?.[1] : undefined;
  return number === undefined ? undefined : Number(number);
}

/** Where a watch can stand: after a token, as a statement or after a comma. `body` is put in braces with it. */
interface Point {
  owner: FunctionNode;
  after: number;
  isStatement: boolean;
  body?: Node;
  names: Set<string>;
}

function pointsOf(reach: Reach): Point[] {
  const namesAt = (owner: FunctionNode, node?: Node) => new Set(variablesAt(owner, node).map(({ name }) => name));
  const entries = reach.functions.map((owner) => ({
    owner,
    after: owner.bodyAt!,
    isStatement: true,
    names: namesAt(owner),
  }));
  const pieces = piecesOf(reach).flatMap(({ kind, node, owner }) =>
    kind === 'expression' || (kind === 'declaration' && node.parent?.kind === 'block')
      ? [{ owner, after: node.last, isStatement: kind === 'declaration', names: namesAt(owner, node) }]
      : [],
  );
  const rounds = reach.nodes.flatMap((loop) => {
    if (loop.kind !== 'loop' || isInsideExpression(loop)) return [];
    const [owner, { body }] = [reach.ownerOf(loop)!, loop];
    return [{ owner, after: body.first - 1, isStatement: true, body, names: namesAt(owner, body) }];
  });
  return [...entries, ...pieces, ...rounds];
}

interface Watch {
  number: number;
  tokens: Token[];
  points: Point[];
}

function withWatches(reach: Reach, watches: Watch[]): Reach {
  const added = new Map<number, Token[]>();
  const closers = new Map<number, number>();
  const add = (at: number, tokens: Token[]) => added.set(at, [...(added.get(at) ?? []), ...tokens]);
  const words = (text: string) => tokenize(text).tokens;
  for (const { after, body } of new Set(watches.flatMap(({ points }) => points))) {
    if (!body) continue;
    add(after, words('{'));
    countIn(closers, body.last);
  }
  for (const { number, tokens, points } of watches) {
    for (const [index, { after, isStatement }] of points.entries()) {
      const call = [...words(`ks_watch_${number}_${index}((`), ...tokens, ...words('))')];
      add(after, isStatement ? [...call, ...words(';')] : [...words(','), ...call]);
    }
  }
  for (const [at, count] of closers) add(at, words('}'.repeat(count)));
  const tokens = reach.unit.tokens.flatMap((token, at) => {
    const { file, line, column, endLine, endColumn } = token;
    return [token, ...(added.get(at) ?? []).map((each) => ({ ...each, file, line, column, endLine, endColumn }))];
  });
  const { unit } = parseUnit(tokens);
  return new Reach(unit, unit.functions.get(reach.kernel.name)![0]!);
}

function changesAnything(reach: Reach, node: Node): boolean {
  if (node.kind !== 'call') return node.kind === 'assign' || node.kind === 'step';
  if (!reach.unit.functions.has(node.name))
    return node.type.kind === 'void' || !!builtinAccesses(node)?.some(({ mode }) => mode !== 'read');
  return reach.callees(node.name).some((callee) => {
    const inner = new Reach(reach.unit, callee);
    const leavesIt = inner.accesses.some(({ mode, address }) => {
      const { roots, open } = inner.origins(address);
      return mode !== 'read' && (open || [...roots].some(({ parameter }) => parameter));
    });
    return (
      leavesIt ||
      barrierCalls(inner).length > 0 ||
      inner.calls.some(({ name }) => imageFunction(name)?.direction === 'write')
    );
  });
}

/** The variable that an array or a struct is, or is a part of. */
function holderOf(object: Expression): Variable | undefined {
  const node = bare(object);
  if (node.type.kind !== 'array' && node.type.kind !== 'struct') return undefined;
  return node.kind === 'member' || node.kind === 'index' ? holderOf(node.base) : variableOf(node);
}

function problemOf(reach: Reach, call: Call): string | undefined {
  const [operand, other] = call.operands;
  if (!operand || other) return 'It is no single expression.';
  const nodes = descendants(operand);
  const unknown = nodes.find((node) => node.kind === 'name' && !node.variable && node.type.kind === 'unknown');
  const isLater = (node: Node) =>
    node.kind === 'call' && reach.callees(node.name).length > 0 && node.type.kind === 'unknown';
  if (unknown) return `Nothing is named ${tokenAt(reach.unit, unknown.first).text}.`;
  if (nodes.some((node) => changesAnything(reach, node))) return 'It would change what the kernel does.';
  const { type } = operand;
  const isCopied = !!numericType(type) || type.kind === 'pointer' || (type.kind === 'struct' && !!type.spelling);
  if ((isCopied || holderOf(operand)) && !nodes.some(isLater)) return undefined;
  return type.kind === 'array'
    ? 'It lies behind a pointer. Watch its struct, or one element.'
    : `Its type, ${spell(type)}, has no value to show.`;
}

function tokensOf({ syntax }: Source, text: string): Token[] {
  const macros = new Macros(() => undefined);
  for (const [name, macro] of syntax.macros) macros.table.set(name, macro);
  return macros.expand(tokenize(text).tokens);
}

/** Keeps the points at which the expression can be worked out, or says why there is none. */
function place(reach: Reach, all: Point[], number: number, tokens: Token[]): Watch | string {
  let open = 0;
  const isBalanced = tokens.every(({ text }) => (open += Number(text === '(') - Number(text === ')')) >= 0) && !open;
  if (!tokens.length || !isBalanced) return 'It is no single expression.';
  const { variables, declarations } = reach.unit;
  const outer = new Set(variables.filter(({ owner }) => !owner).map(({ name }) => name));
  const inner = new Set(all.flatMap(({ names }) => [...names]));
  const used = tokens.filter((_, at) => !/^(\.|->)$/.test(tokens[at - 1]?.text ?? '')).map(({ text }) => text);
  const needed = used.filter((name) => inner.has(name) && !outer.has(name));
  const callees = declarations.filter(({ name }) => used.includes(name));
  const points = all.filter(
    ({ names, owner }) =>
      needed.every((name) => names.has(name)) &&
      callees.every(
        ({ name }) => name !== owner.name && declarations.some((each) => each.name === name && each.last < owner.first),
      ),
  );
  if (!points.length) return 'Its variables are nowhere in scope together.';
  const trial = withWatches(reach, [{ number, tokens, points }]);
  if (!trial.complete) return 'It is no expression of OpenCL C.';
  const problems = new Map(
    trial.calls
      .filter(({ name }) => CALL.test(name))
      .map((call) => [points[Number(CALL.exec(call.name)![2])], problemOf(trial, call)]),
  );
  const fitting = points.filter((point) => problems.has(point) && !problems.get(point));
  return fitting.length ? { number, tokens, points: fitting } : ([...problems.values()][0] ?? 'It cannot be placed.');
}

/** `problems` has a place for each expression, which says why it is left out. */
export function addWatches(source: Source, reach: Reach, expressions: readonly string[]) {
  const points = expressions.length ? pointsOf(reach) : [];
  const placed = expressions.map((text, number) => place(reach, points, number, tokensOf(source, text)));
  const watches = placed.filter((each) => typeof each !== 'string');
  return {
    reach: watches.length ? withWatches(reach, watches) : reach,
    problems: placed.map((each) => (typeof each === 'string' ? each : undefined)),
  };
}

const UNMUTE = `
  int diverted = ks->diverted;
  ks_mute(ks);`;

/** What stands before and after a watched expression, to record its value. */
function recorderOf(marks: Marks, mark: number, operand: Expression): [string, string] {
  const { checks } = marks;
  const number = operand.type.kind === 'pointer' ? ADDRESS : numericType(operand.type);
  if (number) {
    const body = () => `${UNMUTE}
  if (diverted) ks_event(ks, mark);
  else ${marks.passing(number)}(ks, mark, value);`;
    const name = checks.declare(['watched', spell(number)], 'void', `uint mark, ${spell(number)} value`, body);
    return [`${name}(ks, ${mark}, ${operand.type.kind === 'pointer' ? '(size_t)' : ''}`, ')'];
  }
  const holder = holderOf(operand);
  const space = holder?.space ?? 'private';
  const pointer = `const ${qualifier(space)}char *`;
  const name = checks.declare(
    ['watched', space],
    'void',
    `uint mark, ulong base, ulong size, uint bytes, ${pointer}p`,
    () => `${UNMUTE}
  if (diverted || (size_t)p - base > size - bytes) bytes = 0;
  bytes = min(bytes, ${MAX_VALUE_BYTES}u);
  ks_bytes_${space}(ks_reserve(ks->tape, mark, bytes), p, bytes);`,
  );
  const call = `${name}(ks, ${mark}`;
  const held = holder && checks.reach.nameInCopy(holder.name);
  if (held) return [`${call}, (size_t)&${held}, sizeof(${held}), ${sizeOf(operand, checks.reach)}, (${pointer})&`, ')'];
  return [
    `({ ${spell(operand.type)} ks_copy = `,
    `; ${call}, 0, ULONG_MAX, sizeof(ks_copy), (${pointer})&ks_copy); })`,
  ];
}

/** Without its indices, which may hold calls that are rewritten. */
function sizeOf(object: Expression, reach: Reach): string {
  const pathOf = (part: Expression): string => {
    const node = bare(part);
    if (node.kind === 'index') return `${pathOf(node.base)}[0]`;
    return node.kind === 'member' ? `${pathOf(node.base)}.${reach.nameInCopy(node.name)}` : reach.textOf(node);
  };
  return `sizeof(${pathOf(object)})`;
}

const watchesIn = ({ calls }: Reach): Call[] => calls.filter((call) => watchNumberOf(call) !== undefined);

/** What watched pointers may lead to. */
export const watchedTargets = (reach: Reach): Variable[] =>
  watchesIn(reach).flatMap(({ operands: [operand] }) =>
    operand?.type.kind === 'pointer' ? [...reach.origins(operand).roots] : [],
  );

/** Only the work-item that records works them out, and what it does meanwhile stays off the tape. */
export function recordWatches(marks: Marks): void {
  const { reach, rewriter } = marks.checks;
  for (const call of watchesIn(reach)) {
    const operand = call.operands[0]!;
    const mark = marks.add({ kind: 'watch', owner: reach.ownerOf(call)!, watch: watchNumberOf(call)!, operand });
    const [before, after] = recorderOf(marks, mark, operand);
    rewriter.replace(call.first, `(ks->tape ? (ks_mute(ks), ${before}`);
    rewriter.replace(call.last, `)${after}) : (void)0)`);
  }
}
