import type { AddressSpace, CType } from '../facts.js';
import { LimitReached, type Token } from './tokens.js';
import {
  childrenOf,
  type Constant,
  type Expression,
  type ExpressionShape,
  type FunctionNode,
  type Node,
  type Statement,
  type StatementShape,
  type Unit,
  type Variable,
} from './tree.js';

const MAX_NESTING = 256;
const MAX_HEIGHT = 2000;
const END: Token = {
  kind: 'end',
  text: '',
  file: undefined,
  line: 1,
  column: 1,
  endLine: 1,
  endColumn: 1,
  spaced: true,
  startsLine: true,
};

/** A type, with where an object of it lives. */
export interface Qualified {
  type: CType;
  space: AddressSpace | undefined;
  readOnly: boolean;
}

/** C's grammar is circular: a declarator holds expressions, and an expression can hold statements. */
export interface Grammar {
  assignment(cursor: Cursor): Expression;
  statement(cursor: Cursor): Statement;
}

/** What a name stands for. A struct's tag is filed as `struct name`. */
export type Meaning =
  { variable: Variable } | { typedef: Qualified } | { enumerator: Constant | undefined } | { returns: CType };

/** The driver words syntax errors, so this only unwinds to where parsing can go on. One instance spares the stack traces. */
export const SYNTAX_ERROR = new Error('Not OpenCL C');

/** The parser's state: its position, the scopes, and the unit that it is filling. */
export class Cursor {
  at = 0;
  readonly unit: Unit;
  /** The function whose body is being read. */
  owner: FunctionNode | undefined;
  /** Set inside `sizeof`. */
  unevaluated = false;
  private readonly scopes = [new Map<string, Meaning>()];
  private nesting = 0;

  constructor(
    readonly tokens: Token[],
    readonly grammar: Grammar,
  ) {
    this.unit = { tokens, declarations: [], functions: new Map(), variables: [], unevaluatedCalls: [] };
  }

  get done(): boolean {
    return this.at >= this.tokens.length;
  }

  get atFileScope(): boolean {
    return this.scopes.length === 1;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.at + ahead] ?? END;
  }

  next(): Token {
    if (this.done) throw SYNTAX_ERROR;
    return this.tokens[this.at++] ?? END;
  }

  sees(text: string, ahead = 0): boolean {
    return this.peek(ahead).text === text;
  }

  accept(text: string): boolean {
    const found = this.sees(text);
    if (found) this.at++;
    return found;
  }

  expect(text: string): void {
    if (!this.accept(text)) throw SYNTAX_ERROR;
  }

  name(): string {
    if (this.peek().kind !== 'name') throw SYNTAX_ERROR;
    return this.next().text;
  }

  /** Reads an expression, and gives its value if that is known. */
  constant(): Constant | undefined {
    return this.grammar.assignment(this).value;
  }

  /** Passes the opening bracket at the cursor and all up to its partner, or to the end if it has none. */
  skipBrackets(open: string, close: string, stopsAt?: (cursor: Cursor) => boolean): void {
    let depth = 0;
    do {
      const { text } = this.next();
      if (text === open) depth++;
      else if (text === close) depth--;
    } while (depth > 0 && !this.done && !stopsAt?.(this));
  }

  /** Reads items with commas between them, and the closing bracket. */
  list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(close)) {
      items.push(item());
      if (!this.sees(close)) this.expect(',');
    }
    return items;
  }

  lookUp(name: string): Meaning | undefined {
    return this.scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  declare(name: string, meaning: Meaning): void {
    this.scopes.at(-1)?.set(name, meaning);
  }

  scoped<T>(read: () => T): T {
    this.scopes.push(new Map());
    try {
      return read();
    } finally {
      this.scopes.pop();
    }
  }

  nested<T>(read: () => T): T {
    try {
      if (++this.nesting > MAX_NESTING)
        throw new LimitReached(this.tokens[this.at - 1] ?? END, `The code nests more than ${MAX_NESTING} levels deep`);
      return read();
    } finally {
      this.nesting--;
    }
  }

  expression(first: number, shape: ExpressionShape, type: CType, value?: Constant): Expression {
    return this.adopt(Object.assign(shape, { first, last: this.at - 1, parent: undefined, height: 0, type, value }));
  }

  statement(first: number, shape: StatementShape): Statement {
    return this.adopt(Object.assign(shape, { first, last: this.at - 1, parent: undefined, height: 0 }));
  }

  private adopt<T extends Node>(node: T): T {
    for (const child of childrenOf(node)) {
      if (!child) continue;
      child.parent = node;
      node.height = Math.max(node.height, child.height + 1);
    }
    if (node.height > MAX_HEIGHT) throw SYNTAX_ERROR;
    if (!this.unevaluated) this.owner?.nodes.push(node);
    else if (node.kind === 'call') this.unit.unevaluatedCalls.push(node);
    return node;
  }
}
