import { endComments } from '../encoding.js';
import type { Place } from '../facts.js';

export type TokenKind = 'name' | 'number' | 'string' | 'character' | 'punctuator' | 'stray' | 'end';

/** A token of a macro's body has the extent of the macro's use. A token of a macro's argument keeps its own. */
export interface Token {
  kind: TokenKind;
  text: string;
  file: string | undefined;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  spaced: boolean;
  startsLine: boolean;
  /** The token in the `#define` that this one is a copy of. */
  definition?: Token;
  /** It named a macro during that macro's own expansion, so it is never expanded. */
  painted?: boolean;
  /** The pragmas that stand before it. */
  pragmas?: string[];
}

export interface LineComment {
  text: string;
  line: number;
}

const SPACE = /[ \t\f\v\0\u00a0\u2000-\u200a\u202f\u205f\u3000]+/y;
const NAME =
  /[A-Za-z_$\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\ud7ff][\w$\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\ud7ff]*/y;
const NUMBER = /\.?\d(?:[eEpP][+-]|[\w.]){0,400}/y;
const PUNCTUATOR = /\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|[-+*/%&|^<>=!~?:;,.()[\]{}#]/y;
const PATTERNS = [
  ['name', NAME],
  ['number', NUMBER],
  ['punctuator', PUNCTUATOR],
  ['stray', /./suy],
] as const;

export const normalizeText = (text: string): string => endComments(text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'));

export function placeOf({ file, line, column }: Token): Place {
  return file === undefined ? { line, column } : { file, line, column };
}

/** Joins spliced lines, and tells where in the result each line of the original starts. */
function splice(text: string): { joined: string; lineStarts: number[] } {
  const lineStarts: number[] = [];
  let length = 0;
  const pieces = text.split('\n').map((line) => {
    const trimmed = line.trimEnd();
    const piece = trimmed.endsWith('\\') ? trimmed.slice(0, -1) : `${line}\n`;
    lineStarts.push(length);
    length += piece.length;
    return piece;
  });
  return { joined: pieces.join(''), lineStarts };
}

function scan(text: string, start: number): [TokenKind, number] {
  const quote = text[start];
  if (quote === '"' || quote === "'") {
    let at = start + 1;
    while (at < text.length && text[at] !== quote && text[at] !== '\n') at += text[at] === '\\' ? 2 : 1;
    return text[at] === quote ? [quote === '"' ? 'string' : 'character', at + 1] : ['stray', at];
  }
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = start;
    if (pattern.test(text)) return [kind, pattern.lastIndex];
  }
  return ['stray', start + 1];
}

function endOf(text: string, closer: string, from: number): number {
  const found = text.indexOf(closer, from);
  return found < 0 ? text.length : found;
}

/** Splits text that has passed `normalizeText`. */
export function tokenize(text: string, file?: string): { tokens: Token[]; comments: LineComment[] } {
  const { joined, lineStarts } = splice(text);
  const tokens: Token[] = [];
  const comments: LineComment[] = [];
  let line = 1;
  const columnAt = (offset: number): number => {
    while ((lineStarts[line] ?? Infinity) <= offset) line++;
    return offset - (lineStarts[line - 1] ?? 0) + 1;
  };
  let startsLine = true;
  let previousEnd = 0;
  for (let at = 0; at < joined.length;) {
    SPACE.lastIndex = at;
    if (SPACE.test(joined)) at = SPACE.lastIndex;
    else if (joined[at] === '\n') {
      startsLine = true;
      at++;
    } else if (joined.startsWith('/*', at)) at = endOf(joined, '*/', at + 2) + 2;
    else if (joined.startsWith('//', at)) {
      const end = endOf(joined, '\n', at);
      columnAt(at);
      comments.push({ text: joined.slice(at + 2, end), line });
      at = end;
    } else {
      const [kind, end] = scan(joined, at);
      const column = columnAt(at);
      const firstLine = line;
      const endColumn = columnAt(end - 1) + 1;
      const spaced = at > previousEnd;
      tokens.push({
        kind,
        text: joined.slice(at, end),
        file,
        line: firstLine,
        column,
        endLine: line,
        endColumn,
        spaced,
        startsLine,
      });
      startsLine = false;
      at = previousEnd = end;
    }
  }
  return { tokens, comments };
}

export const joinTokens = (tokens: readonly Token[]): string =>
  tokens.map((token, index) => (index > 0 && token.spaced ? ` ${token.text}` : token.text)).join('');

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' };

/** The characters that the inside of a C string or character literal stands for. */
export function unescape(body: string): string {
  return body.replace(
    /\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|(.))/gs,
    (_, octal?: string, hex?: string, wide?: string, other?: string) =>
      other === undefined
        ? String.fromCharCode(parseInt(octal ?? hex ?? wide ?? '', octal ? 8 : 16))
        : (ESCAPES[other] ?? other),
  );
}

/** Ends the reading of a source that is too large or too deeply nested. */
export class LimitReached extends Error {
  constructor(
    readonly token: Token,
    message: string,
  ) {
    super(message);
  }
}
