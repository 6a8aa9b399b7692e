import type { CType } from '../facts.js';
import { ASSEMBLY, builtinResult } from './builtins.js';
import { convertConstant, foldUnary, numberLiteral } from './constants.js';
import { SYNTAX_ERROR, type Cursor } from './cursor.js';
import { completed, isTypeWord, parseTypeName, pointerTo, STATEMENT_WORDS } from './declarators.js';
import { BUILTIN_CONSTANTS } from './language.js';
import { binaryResult, conditionalResult, memberType, PRECEDENCE, spaceOf } from './operators.js';
import { unescape } from './tokens.js';
import type { Expression } from './tree.js';
import { bytesOf, INT, lengthOf, promoted, scalar, targetOf, truthType, UNKNOWN } from './types.js';

const ASSIGNMENTS = new Set(['=', '+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '>>=']);
const PREFIXES = new Set(['+', '-', '!', '~', '*', '&', '++', '--']);
const SIZE_OPERATORS = new Set(['sizeof', 'vec_step', '__alignof__', '__alignof', '_Alignof']);

export const isAssembly = (cursor: Cursor, word: string): boolean =>
  /^(asm|__asm(__)?)$/.test(word) && !cursor.lookUp(word);

export function parseExpression(cursor: Cursor): Expression {
  let left = parseAssignment(cursor);
  while (cursor.accept(',')) {
    const right = parseAssignment(cursor);
    left = cursor.expression(left.first, { kind: 'binary', operator: ',', left, right }, right.type);
  }
  return left;
}

export function parseAssignment(cursor: Cursor): Expression {
  return cursor.nested(() => {
    const left = parseConditional(cursor);
    if (!ASSIGNMENTS.has(cursor.peek().text)) return left;
    const operator = cursor.next().text;
    return cursor.expression(left.first, { kind: 'assign', operator, left, right: parseAssignment(cursor) }, left.type);
  });
}

export function parseConditional(cursor: Cursor): Expression {
  const condition = parseBinary(cursor, 1);
  if (!cursor.accept('?')) return condition;
  const then = parseExpression(cursor);
  cursor.expect(':');
  const otherwise = cursor.nested(() => parseConditional(cursor));
  const { type, value } = conditionalResult(condition, then, otherwise);
  return cursor.expression(condition.first, { kind: 'conditional', condition, then, otherwise }, type, value);
}

export function parseInitializer(cursor: Cursor, type: CType): Expression {
  const first = cursor.at;
  if (!cursor.accept('{')) return parseAssignment(cursor);
  const operands = cursor.list('}', () => {
    if (cursor.sees('.') || cursor.sees('[')) while (cursor.next().text !== '=');
    return cursor.nested(() => parseInitializer(cursor, UNKNOWN));
  });
  return cursor.expression(first, { kind: 'list', operands }, type);
}

function parseBinary(cursor: Cursor, lowest: number): Expression {
  let left = parseUnary(cursor);
  for (;;) {
    const level = PRECEDENCE.get(cursor.peek().text) ?? 0;
    if (level < lowest) return left;
    const operator = cursor.next().text;
    const right = parseBinary(cursor, level + 1);
    const { type, value } = binaryResult(operator, left, right);
    left = cursor.expression(left.first, { kind: 'binary', operator, left, right }, type, value);
  }
}

function seesBracketedType(cursor: Cursor): boolean {
  if (!cursor.sees('(')) return false;
  if (isTypeWord(cursor, 1)) return true;
  const { kind, text } = cursor.peek(1);
  if (kind !== 'name' || cursor.lookUp(text) || BUILTIN_CONSTANTS.has(text)) return false;
  const after = cursor.peek(3);
  if (cursor.sees('*', 2)) return after.text === ')';
  return cursor.sees(')', 2) && (after.kind === 'name' || after.kind === 'number' || after.text === '(');
}

function parseBracketedType(cursor: Cursor): CType {
  cursor.expect('(');
  const type = parseTypeName(cursor);
  cursor.expect(')');
  return type;
}

function parseCast(cursor: Cursor): Expression {
  const first = cursor.at;
  const type = parseBracketedType(cursor);
  if (cursor.sees('{')) {
    const operand = parseInitializer(cursor, type);
    return parsePostfix(cursor, cursor.expression(first, { kind: 'cast', operand }, type));
  }
  if (type.kind === 'vector' && !seesBracketedType(cursor) && cursor.accept('(')) {
    const operands = cursor.list(')', () => parseAssignment(cursor));
    return parsePostfix(cursor, cursor.expression(first, { kind: 'vector', operands }, type));
  }
  const operand = parseUnary(cursor);
  return cursor.expression(first, { kind: 'cast', operand }, type, convertConstant(operand.value, type));
}

function parseSize(cursor: Cursor): Expression {
  const first = cursor.at;
  const operator = cursor.next().text;
  const { unevaluated } = cursor;
  cursor.unevaluated = true;
  const type = seesBracketedType(cursor) ? parseBracketedType(cursor) : parseUnary(cursor).type;
  cursor.unevaluated = unevaluated;
  let size = operator === 'sizeof' ? bytesOf(type) : undefined;
  if (operator === 'vec_step' && type.kind !== 'unknown') size = lengthOf(type) === 3 ? 4 : lengthOf(type);
  return cursor.expression(first, { kind: 'size' }, scalar('ulong'), convertConstant(size, scalar('ulong')));
}

function addressOf(cursor: Cursor, first: number, operand: Expression): Expression {
  const type = pointerTo({ type: operand.type, space: spaceOf(operand), readOnly: false });
  return cursor.expression(first, { kind: 'unary', operator: '&', operand }, type);
}

function parsePrefixed(cursor: Cursor): Expression {
  const first = cursor.at;
  const operator = cursor.next().text;
  const operand = parseUnary(cursor);
  if (operator.length === 2)
    return cursor.expression(first, { kind: 'step', operator, operand, postfix: false }, operand.type);
  const shape = { kind: 'unary', operator, operand } as const;
  if (operator === '*') return cursor.expression(first, shape, completed(cursor, targetOf(operand.type) ?? UNKNOWN));
  if (operator === '&') return addressOf(cursor, first, operand);
  const type = operator === '!' ? truthType(operand.type) : promoted(operand.type);
  return cursor.expression(first, shape, type, foldUnary(operator, operand.value, type));
}

function parseUnary(cursor: Cursor): Expression {
  const { text } = cursor.peek();
  if (PREFIXES.has(text)) return cursor.nested(() => parsePrefixed(cursor));
  if (SIZE_OPERATORS.has(text)) return cursor.nested(() => parseSize(cursor));
  if (seesBracketedType(cursor)) return cursor.nested(() => parseCast(cursor));
  return parsePostfix(cursor, parsePrimary(cursor));
}

function parsePostfix(cursor: Cursor, start: Expression): Expression {
  for (let base = start; ;) {
    const { text } = cursor.peek();
    if (cursor.accept('[')) {
      const index = parseExpression(cursor);
      cursor.expect(']');
      const type = base.type.kind === 'vector' ? scalar(base.type.scalar) : (targetOf(base.type) ?? UNKNOWN);
      base = cursor.expression(base.first, { kind: 'index', base, index }, completed(cursor, type));
    } else if (cursor.accept('.') || cursor.accept('->')) {
      const name = cursor.name();
      const arrow = text === '->';
      const holder = arrow ? completed(cursor, targetOf(base.type) ?? UNKNOWN) : base.type;
      base = cursor.expression(base.first, { kind: 'member', base, name, arrow }, memberType(holder, name));
    } else if (cursor.accept('++') || cursor.accept('--')) {
      base = cursor.expression(base.first, { kind: 'step', operator: text, operand: base, postfix: true }, base.type);
    } else return base;
  }
}

function parseName(cursor: Cursor, first: number, name: string): Expression {
  const meaning = cursor.lookUp(name);
  if (cursor.accept('(')) {
    const operands = cursor.list(')', () => parseAssignment(cursor));
    const types = operands.map(({ type }) => type);
    const type = meaning && 'returns' in meaning ? meaning.returns : builtinResult(name, types);
    return cursor.expression(first, { kind: 'call', name, operands }, type);
  }
  if (meaning && 'variable' in meaning) {
    const { variable } = meaning;
    const value = variable.readOnly ? convertConstant(variable.initializer?.value, variable.type) : undefined;
    const use = cursor.expression(first, { kind: 'name', name, variable }, variable.type, value);
    if (!cursor.unevaluated) variable.uses.push(use);
    return use;
  }
  const { type = UNKNOWN, value } =
    (meaning && 'enumerator' in meaning ? { type: INT, value: meaning.enumerator } : BUILTIN_CONSTANTS.get(name)) ?? {};
  return cursor.expression(first, { kind: 'name', name, variable: undefined }, type, value);
}

function parseStatementExpression(cursor: Cursor, first: number): Expression {
  const body = cursor.grammar.statement(cursor);
  cursor.expect(')');
  const last = body.kind === 'block' ? body.statements.at(-1) : undefined;
  const result = last?.kind === 'expression' ? last.operand : undefined;
  return cursor.expression(first, { kind: 'statements', body }, result?.type ?? { kind: 'void' });
}

/** Inline assembly, as a call of an unknown function. It is handed the address of each operand that it may change. */
function parseAssembly(cursor: Cursor, first: number): Expression {
  const operands: Expression[] = [];
  while (!cursor.accept('(')) cursor.name();
  while (!cursor.accept(')')) {
    const { kind, text } = cursor.next();
    if (kind !== 'string' || !cursor.sees('(')) continue;
    const operand = parsePrimary(cursor);
    operands.push(/[=+m]/.test(text) ? addressOf(cursor, operand.first, operand) : operand);
  }
  return cursor.expression(first, { kind: 'call', name: ASSEMBLY, operands }, { kind: 'void' });
}

function parsePrimary(cursor: Cursor): Expression {
  const first = cursor.at;
  const { kind, text } = cursor.next();
  if (isAssembly(cursor, text)) return parseAssembly(cursor, first);
  if (kind === 'name' && !STATEMENT_WORDS.has(text)) return parseName(cursor, first, text);
  if (kind === 'number') {
    const { type, value } = numberLiteral(text);
    return cursor.expression(first, { kind: 'literal' }, type, value);
  }
  if (kind === 'character')
    return cursor.expression(first, { kind: 'literal' }, INT, BigInt(unescape(text.slice(1, -1)).codePointAt(0) ?? 0));
  if (kind === 'string') {
    let joined = unescape(text.slice(1, -1));
    while (cursor.peek().kind === 'string') joined += unescape(cursor.next().text.slice(1, -1));
    return cursor.expression(
      first,
      { kind: 'string', text: joined },
      pointerTo({ type: scalar('char'), space: 'constant', readOnly: true }),
    );
  }
  if (text !== '(') throw SYNTAX_ERROR;
  if (cursor.sees('{')) return parseStatementExpression(cursor, first);
  const operand = parseExpression(cursor);
  cursor.expect(')');
  return cursor.expression(first, { kind: 'group', operand }, operand.type, operand.value);
}
