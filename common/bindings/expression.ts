/** The syntax of bindings and launch sizes: C's expressions, with lists, strings and named arguments. */
import { PRECEDENCE } from '../source/syntax/operators.js';
import { syntaxError, tokenize, unquote, type Token } from './tokens.js';

/** Integers are bigints and the rest are numbers, which gives C's two kinds of division and exact 64-bit values. */
export type Value = bigint | number;

export type Expression =
  | { kind: 'number'; value: Value }
  /** A name with dots in it is an earlier pass's output. */
  | { kind: 'name'; name: string }
  /** One value of an earlier pass's output: `count.total[0]`, `measure.objects[0].area`. */
  | { kind: 'element'; name: string; operand: Expression; member?: string }
  | { kind: 'string'; text: string }
  | { kind: 'list'; items: Expression[] }
  | { kind: 'call'; name: string; operands: Expression[] }
  | { kind: 'named'; name: string; operand: Expression }
  /** `to` is a scalar type of OpenCL C. */
  | { kind: 'cast'; to: string; operand: Expression }
  | { kind: 'unary'; operator: string; operand: Expression }
  | { kind: 'binary'; operator: string; operands: [Expression, Expression] }
  | { kind: 'conditional'; operands: [Expression, Expression, Expression] };

const MAX_DEPTH = 200;
const TYPE_NAME = /^(?<scalar>half|float|double|u?(?:char|short|int|long))(?<length>2|3|4|8|16)?$/;

function numberOf(text: string): Value | undefined {
  const integer = /^(0[xX][\da-fA-F]+|0[0-7]*|[1-9]\d*)[uUlL]{0,3}$/.exec(text)?.[1];
  if (integer) return BigInt(/^0\d/.test(integer) ? `0o${integer}` : integer);
  if (/^0\d+$/.test(text)) return undefined;
  const float = /^((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)[fFhH]?$/.exec(text)?.[1];
  return float === undefined ? undefined : Number(float);
}

class Parser {
  private readonly tokens: Token[];
  private at = 0;
  private depth = 0;

  constructor(private readonly text: string) {
    this.tokens = tokenize(text);
  }

  whole(): Expression[] {
    return this.sequence('');
  }

  private peek(ahead = 0): Token {
    return this.tokens[Math.min(this.at + ahead, this.tokens.length - 1)]!;
  }

  private take(symbol: string): boolean {
    if (this.peek().text !== symbol) return false;
    this.at++;
    return true;
  }

  private expected(what: string): never {
    const { kind, text, column } = this.peek();
    return syntaxError(this.text, column, `${what} is wanted, not ${kind === 'end' ? 'the end' : `\`${text}\``}`);
  }

  private need(symbol: string): void {
    if (!this.take(symbol)) this.expected(`\`${symbol}\``);
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH) syntaxError(this.text, this.peek().column, `it nests over ${MAX_DEPTH} deep`);
  }

  /** Items with commas between them, and perhaps after the last, up to `closer`; '' is the end of the text. */
  private sequence(closer: string): Expression[] {
    const items: Expression[] = [];
    while (!this.take(closer)) {
      items.push(closer === ')' ? this.operand() : this.conditional());
      if (this.take(',') || this.peek().text === closer) continue;
      this.expected(closer ? `a comma or \`${closer}\`` : 'an operator');
    }
    return items;
  }

  private operand(): Expression {
    const { kind, text: name } = this.peek();
    if (kind !== 'name' || this.peek(1).text !== '=') return this.conditional();
    this.at += 2;
    return { kind: 'named', name, operand: this.conditional() };
  }

  private conditional(): Expression {
    const depth = this.depth;
    this.descend();
    let result = this.binary(1);
    if (this.take('?')) {
      const chosen = this.conditional();
      this.need(':');
      result = { kind: 'conditional', operands: [result, chosen, this.conditional()] };
    }
    this.depth = depth;
    return result;
  }

  private binary(lowest: number): Expression {
    let left = this.unary();
    for (;;) {
      const operator = this.peek().text;
      const rank = PRECEDENCE.get(operator) ?? 0;
      if (rank < lowest) return left;
      this.at++;
      this.descend();
      left = { kind: 'binary', operator, operands: [left, this.binary(rank + 1)] };
    }
  }

  private unary(): Expression {
    const operator = this.peek().text;
    if (['-', '+', '!', '~'].includes(operator)) {
      this.at++;
      this.descend();
      return { kind: 'unary', operator, operand: this.unary() };
    }
    const type = operator === '(' && this.peek(2).text === ')' ? TYPE_NAME.exec(this.peek(1).text)?.groups : undefined;
    if (!type) return this.primary();
    this.at += 3;
    this.descend();
    if (!type.length) return { kind: 'cast', to: type.scalar!, operand: this.unary() };
    if (!this.take('(')) return this.unary();
    const items = this.sequence(')');
    return items.length === 1 ? items[0]! : { kind: 'list', items };
  }

  private primary(): Expression {
    if (this.take('[')) return { kind: 'list', items: this.sequence(']') };
    if (this.take('{')) return { kind: 'list', items: this.sequence('}') };
    if (this.take('(')) {
      const items = this.sequence(')');
      return items.length === 1 ? items[0]! : { kind: 'list', items };
    }
    const { kind, text, column } = this.peek();
    if (kind === 'symbol' || kind === 'end') this.expected('a value');
    this.at++;
    if (kind === 'string') return { kind, text: unquote(text) };
    if (kind === 'number') {
      return { kind, value: numberOf(text) ?? syntaxError(this.text, column, `\`${text}\` is not a number`) };
    }
    const name = this.dotted(text);
    if (this.take('(')) return { kind: 'call', name, operands: this.sequence(')') };
    if (name === text || !this.take('[')) return { kind, name };
    const operand = this.conditional();
    this.need(']');
    return { kind: 'element', name, operand, member: this.dotted('').slice(1) || undefined };
  }

  private dotted(first: string): string {
    let name = first;
    while (this.take('.')) {
      if (this.peek().kind !== 'name') this.expected('a name');
      name += `.${this.tokens[this.at++]!.text}`;
    }
    return name;
  }
}

/** Reads expressions with commas between them. */
export function parseExpressions(text: string): Expression[] {
  return new Parser(text).whole();
}

export function parseExpression(text: string): Expression {
  const [first, ...others] = parseExpressions(text);
  if (!first) return syntaxError(text, 1, 'it is empty');
  if (others.length) {
    syntaxError(text, text.indexOf(',') + 1, 'several values need [ ] around them, and decimals need a point');
  }
  return first;
}

function partsOf(expression: Expression): readonly Expression[] {
  if ('operands' in expression) return expression.operands;
  if ('operand' in expression) return [expression.operand];
  return expression.kind === 'list' ? expression.items : [];
}

/** Every name and function that the expression mentions. */
export function namesIn(expression: Expression): string[] {
  const own = 'name' in expression && expression.kind !== 'named' ? [expression.name] : [];
  return [...own, ...partsOf(expression).flatMap(namesIn)];
}

export const isOutputName = (name: string): boolean => name.includes('.');
