import { fail } from '../findings/failure.js';

export interface Token {
  kind: 'number' | 'name' | 'string' | 'symbol' | 'end';
  text: string;
  column: number;
}

export const MAX_BINDING_LENGTH = 1 << 20;

const TOKEN = new RegExp(
  [
    String.raw`(?<number>0[xX][\da-fA-F.]+[pP][+-]?\d+\w*|0[xX]\w+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*)`,
    String.raw`(?<name>[\p{L}_][\p{L}\d_]*)`,
    // A backslash is itself, so that Windows paths can be pasted; a doubled quote stands for one.
    String.raw`(?<string>"(?:[^"]|"")*"|'(?:[^']|'')*'|\u201c[^\u201d]*\u201d)`,
    String.raw`(?<symbol><<|>>|[<>=!]=|&&|\|\||[-\u2212+*×/%<>=!~&|^?:,.()[\]{}])`,
  ].join('|'),
  'uy',
);
const SPACE = /\s*/y;
const TYPOGRAPHIC: Record<string, string> = { '−': '-', '×': '*' };

export function syntaxError(text: string, column: number, problem: string): never {
  const from = Math.max(0, column - 40);
  const shown = `${from ? '…' : ''}${text.slice(from, column + 40)}${text.length > column + 40 ? '…' : ''}`;
  return fail('binding-syntax', {
    message: `\`${shown}\` cannot be read at character ${column}: ${problem}.`,
    fix: 'Write a number, a C expression, a list such as [1, 2, 3], or a word such as input, output(256) or local(64).',
  });
}

export function tokenize(text: string): Token[] {
  if (text.length > MAX_BINDING_LENGTH) {
    fail('binding-too-large', {
      message: `The binding has ${text.length} characters; the limit is ${MAX_BINDING_LENGTH}.`,
    });
  }
  const tokens: Token[] = [];
  for (let at = 0; ; at = TOKEN.lastIndex) {
    SPACE.lastIndex = at;
    SPACE.test(text);
    const column = SPACE.lastIndex + 1;
    if (column > text.length) return [...tokens, { kind: 'end', text: '', column }];
    TOKEN.lastIndex = SPACE.lastIndex;
    const groups = TOKEN.exec(text)?.groups;
    if (!groups) {
      const stray = String.fromCodePoint(text.codePointAt(column - 1)!);
      syntaxError(
        text,
        column,
        `"'`.includes(stray) ? 'the quote is never closed' : `\`${stray}\` has no meaning here`,
      );
    }
    const kind = (['number', 'name', 'string', 'symbol'] as const).find((each) => groups[each] !== undefined)!;
    const found = groups[kind]!;
    tokens.push({ kind, text: kind === 'symbol' ? (TYPOGRAPHIC[found] ?? found) : found, column });
  }
}

export function quote(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

export function unquote(literal: string): string {
  const mark = literal.charAt(0);
  return literal.slice(1, -1).replaceAll(mark + mark, mark);
}
