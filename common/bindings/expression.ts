/** The syntax of bindings and launch sizes: C's expressions, with lists, strings and named arguments. */
import { LRUCache } from 'lru-cache';
import { PRECEDENCE } from '../source/syntax/operators.js';
import type { CastType } from './arithmetic.js';
import { cast, constant, type Known } from './formula.js';
import { MAX_BINDING_LENGTH, syntaxError, tokenize, unquote, type Token } from './tokens.js';

export type Expression = Readonly<
  | Literal
  /** A name with dots in it is an earlier pass's output. */
  | { kind: 'name'; name: string }
  /** One value of an earlier pass's output, or of a parameter's list: `measure.objects[0].area`, `matrix[4]`. */
  | { kind: 'element'; name: string; operand: Expression; member?: string }
  | { kind: 'string'; text: string }
  | { kind: 'list'; items: readonly Expression[] }
  | { kind: 'call'; name: string; operands: readonly Expression[] }
  | { kind: 'named'; name: string; operand: Expression }
  | { kind: 'cast'; to: CastType; operand: Expression }
  /** Of one operand, of two, or `?` of three. */
  | { kind: 'operation'; operator: string; operands: readonly Expression[] }
>;

type Literal = Extract<Known, { kind: 'number' }>;

const MAX_DEPTH = 200;
const TYPE_NAME = /^(?<scalar>half|float|double|u?(?:char|short|int|long))(?<length>2|3|4|8|16)?$/;

/** As in C, a hexadecimal or octal literal that only an unsigned type of its size holds is unsigned. */
function integerOf(digits: string, suffix: string): Known {
  const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  const size = suffix.includes('l') || value >> 32n ? 'long' : 'int';
  const needsSignBit = value >> (size === 'int' ? 31n : 63n) !== 0n;
  const isUnsigned = value >> 64n === 0n && (suffix.includes('u') || (needsSignBit && digits.startsWith('0')));
  return constant(value, isUnsigned ? `u${size}` : needsSignBit ? 'long' : size);
}

function literalOf(text: string): Known | undefined {
  const [, digits, suffix] = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)([ul]{0,3})$/.exec(text) ?? [];
  if (digits) return integerOf(digits, suffix!);
  const [, whole, fraction, exponent] = /^0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)[fh]?$/.exec(text) ?? [];
  const isDecimal = /^(?!0\d+$)(\d+\.?\d*|\.\d+)(e[+-]?\d+)?[fh]?$/.test(text);
  const hexadecimal = parseInt(`${whole}${fraction}`, 16) * 2 ** (Number(exponent) - 4 * (fraction?.length ?? 0));
  const type = text.endsWith('f') ? 'float' : text.endsWith('h') ? 'half' : 'double';
  const literal = cast(constant(isDecimal ? parseFloat(text) : hexadecimal), type);
  return Number.isFinite(literal.value) ? literal : undefined;
}

class Parser {
  private readonly tokens: Token[];
  private at = 0;
  private depth = 0;

  constructor(private readonly text: string) {
    this.tokens = tokenize(text);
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
  sequence(closer: string): Expression[] {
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
      result = { kind: 'operation', operator: '?', operands: [result, chosen, this.conditional()] };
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
      left = { kind: 'operation', operator, operands: [left, this.binary(rank + 1)] };
    }
  }

  private unary(): Expression {
    const operator = this.peek().text;
    if (['-', '+', '!', '~'].includes(operator)) {
      this.at++;
      this.descend();
      return { kind: 'operation', operator, operands: [this.unary()] };
    }
    const type = operator === '(' && this.peek(2).text === ')' ? TYPE_NAME.exec(this.peek(1).text)?.groups : undefined;
    if (!type) return this.primary();
    this.at += 3;
    this.descend();
    if (!type.length) return { kind: 'cast', to: type.scalar as CastType, operand: this.unary() };
    return this.peek().text === '(' ? this.primary() : this.unary();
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
      const problem = `\`${text}\` is not a number, or too large for its type`;
      return (literalOf(text.toLowerCase()) ?? syntaxError(this.text, column, problem)) as Literal;
    }
    const name = this.dotted(text);
    if (this.take('(')) return { kind: 'call', name, operands: this.sequence(')') };
    if (!this.take('[')) return { kind, name };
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

/** The same texts come back with every run, so each is read once. A text that is refused is not kept. */
export function cachedByText<T extends object>(read: (text: string) => T): (text: string) => T {
  const cache = new LRUCache<string, T>({
    maxSize: 2 * MAX_BINDING_LENGTH,
    sizeCalculation: (_, text) => text.length + 64,
    memoMethod: read,
  });
  return (text) => cache.get(text) ?? cache.memo(text);
}

/** Reads expressions with commas between them. */
export const parseExpressions = cachedByText<readonly Expression[]>((text) => new Parser(text).sequence(''));

export function parseExpression(text: string): Expression {
  const [first, ...others] = parseExpressions(text);
  if (!first) return syntaxError(text, 1, 'it is empty');
  if (others.length) {
    syntaxError(text, text.indexOf(',') + 1, 'several values need [ ] around them, and decimals need a point');
  }
  return first;
}

export function partsOf(expression: Expression): readonly Expression[] {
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
