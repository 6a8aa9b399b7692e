/** Declarations and statements, and recovery from what is neither. */
import { addTo } from '../../maps.js';
import { Cursor, SYNTAX_ERROR } from './cursor.js';
import {
  isTypeWord,
  parseAttributes,
  parseDeclarator,
  parseSpecifiers,
  STATEMENT_WORDS,
  type Declarator,
  type Specifiers,
} from './declarators.js';
import { isAssembly, parseAssignment, parseConditional, parseExpression, parseInitializer } from './expressions.js';
import { LimitReached, type Token } from './tokens.js';
import type { Expression, FunctionNode, Statement, StatementShape, Unit, Variable } from './tree.js';
import { UNKNOWN } from './types.js';

function declareVariable(cursor: Cursor, { name, at, type, space = 'private', readOnly }: Declarator): Variable {
  const variable: Variable = {
    name,
    at,
    type,
    space,
    readOnly: readOnly || space === 'constant',
    owner: cursor.owner,
    uses: [],
  };
  cursor.declare(name, { variable });
  cursor.unit.variables.push(variable);
  if (cursor.accept('=')) variable.initializer = parseInitializer(cursor, type);
  return variable;
}

function declareType(cursor: Cursor, declarator: Declarator): void {
  const { name, type } = declarator;
  if (type.kind === 'struct' && cursor.atFileScope) type.spelling ??= name;
  cursor.declare(name, { typedef: declarator });
}

function declareFunction(
  cursor: Cursor,
  first: number,
  specifiers: Specifiers,
  { name, at, type, signature }: Declarator,
): FunctionNode {
  const { kernelAt, requiredLocalSize } = specifiers;
  const { parameters = [], end = at } = signature ?? {};
  const declared: FunctionNode = {
    name,
    at,
    first,
    last: cursor.at,
    kernelAt,
    requiredLocalSize,
    returns: type,
    parameters,
    parametersEnd: end,
    bodyAt: undefined,
    body: undefined,
    nodes: [],
  };
  for (const parameter of parameters) parameter.owner = declared;
  cursor.declare(name, { returns: cursor.unit.functions.has(name) ? UNKNOWN : type });
  cursor.unit.declarations.push(declared);
  return declared;
}

/** Stops before the semicolon, or before the body of a function, which it then returns. */
function parseDeclaration(cursor: Cursor): { variables: Variable[]; defined?: FunctionNode } {
  const first = cursor.at;
  const specifiers = parseSpecifiers(cursor);
  const variables: Variable[] = [];
  do {
    const declarator = parseDeclarator(cursor, specifiers);
    if (!declarator.name) break;
    if (specifiers.typedef) declareType(cursor, declarator);
    else if (declarator.signature) {
      const defined = declareFunction(cursor, first, specifiers, declarator);
      if (cursor.sees('{')) return { variables, defined };
    } else variables.push(declareVariable(cursor, declarator));
  } while (cursor.accept(','));
  return { variables };
}

function seesDeclaration(cursor: Cursor): boolean {
  if (isTypeWord(cursor)) return true;
  const { kind, text } = cursor.peek();
  if (kind !== 'name' || STATEMENT_WORDS.has(text) || cursor.lookUp(text) || isAssembly(cursor, text)) return false;
  return cursor.peek(cursor.sees('*', 1) ? 2 : 1).kind === 'name';
}

function parseOptional(cursor: Cursor, closer: string): Expression | undefined {
  const expression = cursor.sees(closer) ? undefined : parseExpression(cursor);
  cursor.expect(closer);
  return expression;
}

function parseCondition(cursor: Cursor): Expression {
  cursor.expect('(');
  const condition = parseExpression(cursor);
  cursor.expect(')');
  return condition;
}

function parseFor(cursor: Cursor): StatementShape {
  cursor.expect('(');
  const start = parseStatement(cursor);
  const condition = parseOptional(cursor, ';');
  const step = parseOptional(cursor, ')');
  return { kind: 'loop', keyword: 'for', start, condition, step, body: parseStatement(cursor) };
}

function parseDo(cursor: Cursor): StatementShape {
  const body = parseStatement(cursor);
  cursor.expect('while');
  const condition = parseCondition(cursor);
  cursor.expect(';');
  return { kind: 'loop', keyword: 'do', condition, body };
}

function parseBlock(cursor: Cursor): StatementShape {
  const statements: Statement[] = [];
  while (!cursor.accept('}')) statements.push(parseStatement(cursor));
  return { kind: 'block', statements };
}

const seesLabel = (cursor: Cursor): boolean =>
  cursor.sees('case') || (cursor.peek().kind === 'name' && cursor.sees(':', 1));

function parseLabelled(cursor: Cursor): StatementShape {
  const names: string[] = [];
  while (seesLabel(cursor)) {
    if (!cursor.accept('case')) names.push(cursor.name());
    else {
      parseConditional(cursor);
      if (cursor.accept('...')) parseConditional(cursor);
    }
    cursor.expect(':');
  }
  return { kind: 'label', names, body: parseStatement(cursor) };
}

function parseStatementShape(cursor: Cursor): StatementShape {
  if (cursor.accept('{')) return cursor.scoped(() => parseBlock(cursor));
  if (cursor.accept('for')) return cursor.scoped(() => parseFor(cursor));
  if (cursor.accept('do')) return parseDo(cursor);
  if (cursor.accept('while'))
    return { kind: 'loop', keyword: 'while', condition: parseCondition(cursor), body: parseStatement(cursor) };
  if (cursor.accept('switch'))
    return { kind: 'switch', condition: parseCondition(cursor), body: parseStatement(cursor) };
  if (cursor.accept('return')) return { kind: 'return', operand: parseOptional(cursor, ';') };
  if (cursor.accept('if')) {
    const condition = parseCondition(cursor);
    const then = parseStatement(cursor);
    return { kind: 'if', condition, then, otherwise: cursor.accept('else') ? parseStatement(cursor) : undefined };
  }
  for (const kind of ['break', 'continue', 'goto'] as const) {
    if (!cursor.accept(kind)) continue;
    const jump = kind === 'goto' ? { kind, label: cursor.name() } : { kind };
    cursor.expect(';');
    return jump;
  }
  if (seesLabel(cursor)) return parseLabelled(cursor);
  if (!seesDeclaration(cursor)) return { kind: 'expression', operand: parseOptional(cursor, ';') };
  const { variables } = parseDeclaration(cursor);
  cursor.expect(';');
  return { kind: 'declaration', variables };
}

function parseStatement(cursor: Cursor): Statement {
  const first = cursor.at;
  parseAttributes(cursor);
  return cursor.statement(
    first,
    cursor.nested(() => parseStatementShape(cursor)),
  );
}

const GRAMMAR = { assignment: parseAssignment, statement: parseStatement };

/** A body that lacks its closing brace ends where the next kernel starts. */
const seesKernel = (cursor: Cursor): boolean =>
  cursor.sees('__kernel') || (cursor.sees('kernel') && cursor.sees('void', 1));

const mayResume = (cursor: Cursor): boolean =>
  cursor.done || ['kernel', '__kernel', ';', '{'].includes(cursor.peek().text);

export function parseUnit(tokens: Token[]): { unit: Unit; limit: LimitReached | undefined } {
  const cursor = new Cursor(tokens, GRAMMAR);
  let limit: LimitReached | undefined;

  function attempt(read: () => void): boolean {
    try {
      read();
      return true;
    } catch (thrown) {
      if (thrown instanceof LimitReached) limit ??= thrown;
      else if (thrown !== SYNTAX_ERROR) throw thrown;
      cursor.unevaluated = false;
      return false;
    }
  }

  function parseBody(defined: FunctionNode): void {
    const bodyAt = (defined.bodyAt = cursor.at);
    addTo(cursor.unit.functions, defined.name, defined);
    cursor.owner = defined;
    cursor.scoped(() => {
      for (const variable of defined.parameters) cursor.declare(variable.name, { variable });
      if (attempt(() => (defined.body = parseStatement(cursor)))) return;
      defined.nodes = [];
      defined.stoppedAt = Math.max(bodyAt, cursor.at - 1);
      cursor.at = bodyAt;
      cursor.skipBrackets('{', '}', seesKernel);
    });
    cursor.owner = undefined;
    defined.last = cursor.at - 1;
  }

  while (!cursor.done) {
    if (cursor.accept(';')) continue;
    const first = cursor.at;
    const parsed = attempt(() => {
      const { defined } = parseDeclaration(cursor);
      if (defined) parseBody(defined);
      else cursor.expect(';');
    });
    if (parsed) continue;
    cursor.at = Math.max(cursor.at - 1, first + 1);
    while (!mayResume(cursor)) cursor.next();
    if (cursor.sees('{')) cursor.skipBrackets('{', '}');
  }
  return { unit: cursor.unit, limit };
}

/** The truth of an expression of constants. One that is malformed is false. */
export function isTrue(tokens: Token[]): boolean {
  try {
    return Boolean(parseExpression(new Cursor(tokens, GRAMMAR)).value);
  } catch (thrown) {
    if (thrown === SYNTAX_ERROR) return false;
    throw thrown;
  }
}
