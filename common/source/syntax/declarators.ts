/** The type half of a declaration: specifiers, attributes, structs, enums and declarators. */
import type { CType, ScalarName } from '../facts.js';
import { SYNTAX_ERROR, type Cursor, type Qualified } from './cursor.js';
import { ADDRESS_SPACES, BUILTIN_TYPES, IMAGE_ACCESS } from './language.js';
import type { Variable } from './tree.js';
import { INT, scalar } from './types.js';

export interface Attributes {
  requiredLocalSize?: [number, number, number];
  packed?: boolean;
}

export interface Specifiers extends Qualified, Attributes {
  typedef: boolean;
  kernelAt?: number;
}

export interface Declarator extends Qualified {
  name: string;
  at: number;
  /** Set where it declares a function, which returns `type`. */
  signature?: { parameters: Variable[]; end: number };
}

const MAX_DERIVATIONS = 32;
const IGNORED = new Set([
  'volatile',
  '__volatile__',
  'restrict',
  '__restrict',
  '__restrict__',
  'static',
  'extern',
  'inline',
  '__inline',
  '__inline__',
  'register',
  '__generic',
]);
const INTEGER_WORDS = new Set(['signed', 'unsigned', 'char', 'short', 'int', 'long']);
const TYPE_OF = new Set(['__typeof__', '__typeof', 'typeof']);
const OTHER_WORDS = new Set([
  'const',
  '__const',
  'typedef',
  'kernel',
  '__kernel',
  'struct',
  'union',
  'enum',
  '__attribute__',
  '__attribute',
]);
export const STATEMENT_WORDS = new Set([
  'if',
  'else',
  'for',
  'while',
  'do',
  'switch',
  'case',
  'default',
  'break',
  'continue',
  'goto',
  'return',
  'sizeof',
]);

export function isTypeWord(cursor: Cursor, ahead = 0): boolean {
  const { kind, text } = cursor.peek(ahead);
  if (kind !== 'name') return false;
  const meaning = cursor.lookUp(text);
  if (meaning) return 'typedef' in meaning;
  if (TYPE_OF.has(text)) return true;
  return [BUILTIN_TYPES, ADDRESS_SPACES, IMAGE_ACCESS, IGNORED, INTEGER_WORDS, OTHER_WORDS].some((words) =>
    words.has(text),
  );
}

export function parseAttributes(cursor: Cursor, into: Attributes = {}): void {
  while (cursor.accept('__attribute__') || cursor.accept('__attribute')) {
    cursor.expect('(');
    cursor.expect('(');
    cursor.list(')', () => {
      const name = cursor.name().replaceAll('__', '');
      if (name === 'packed') into.packed = true;
      if (name === 'reqd_work_group_size' && cursor.accept('(')) {
        const [x, y, z] = cursor.list(')', () => Number(cursor.constant()));
        if (x && y && z) into.requiredLocalSize = [x, y, z];
      } else if (cursor.sees('(')) cursor.skipBrackets('(', ')');
    });
    cursor.expect(')');
  }
}

function parseEnumerators(cursor: Cursor): CType {
  let next: bigint | undefined = 0n;
  const members = cursor.list('}', () => {
    const name = cursor.name();
    const value = cursor.accept('=') ? cursor.constant() : next;
    cursor.declare(name, { enumerator: value });
    next = typeof value === 'bigint' ? value + 1n : undefined;
    return value === undefined ? [] : [[name, Number(value)] as const];
  });
  return { kind: 'enum', members: Object.fromEntries(members.flat()) };
}

function parseFields(cursor: Cursor): { name: string; type: CType }[] {
  const fields: { name: string; type: CType }[] = [];
  while (!cursor.accept('}')) {
    if (cursor.accept(';')) continue;
    const specifiers = parseSpecifiers(cursor);
    do {
      const { name, type } = parseDeclarator(cursor, specifiers);
      fields.push({ name, type });
    } while (cursor.accept(','));
    if (!cursor.sees('}')) cursor.expect(';');
  }
  return fields;
}

/** A tag that is not complete yet reads as an unknown type, which keeps a linked struct free of cycles. */
export function completed(cursor: Cursor, type: CType): CType {
  const meaning = type.kind === 'unknown' ? cursor.lookUp(type.spelling) : undefined;
  return meaning && 'typedef' in meaning ? meaning.typedef.type : type;
}

function parseTagged(cursor: Cursor): CType {
  const keyword = cursor.next().text;
  const attributes: Attributes = {};
  parseAttributes(cursor, attributes);
  const tag = cursor.peek().kind === 'name' ? `${keyword} ${cursor.name()}` : undefined;
  if (!cursor.accept('{')) return completed(cursor, { kind: 'unknown', spelling: tag ?? keyword });
  const type: CType =
    keyword === 'enum'
      ? parseEnumerators(cursor)
      : { kind: 'struct', union: keyword === 'union', fields: cursor.nested(() => parseFields(cursor)) };
  parseAttributes(cursor, attributes);
  if (type.kind === 'struct' && attributes.packed) type.packed = true;
  if (type.kind === 'struct' && tag && cursor.atFileScope) type.spelling = tag;
  if (tag) cursor.declare(tag, { typedef: { type, space: undefined, readOnly: false } });
  return type;
}

function integerType(words: string[]): CType {
  const size = (['char', 'short', 'long'] as const).find((word) => words.includes(word)) ?? 'int';
  const name: ScalarName = words.includes('unsigned') ? `u${size}` : size;
  return scalar(name);
}

function acceptQualifier(cursor: Cursor, into: Qualified & Attributes): boolean {
  const { text } = cursor.peek();
  const start = cursor.at;
  if (ADDRESS_SPACES.has(text)) into.space = ADDRESS_SPACES.get(cursor.next().text);
  else if (cursor.accept('const') || cursor.accept('__const')) into.readOnly = true;
  else if (IGNORED.has(text)) cursor.next();
  else parseAttributes(cursor, into);
  return cursor.at > start;
}

/** An undeclared name where the type belongs, as for want of a `-D`, reads as an unknown type. */
function parseNamedType(cursor: Cursor, into: Specifiers): CType {
  const spelling = cursor.name();
  const meaning = cursor.lookUp(spelling);
  if (!meaning || !('typedef' in meaning)) return BUILTIN_TYPES.get(spelling) ?? { kind: 'unknown', spelling };
  into.space ??= meaning.typedef.space;
  into.readOnly ||= meaning.typedef.readOnly;
  return completed(cursor, meaning.typedef.type);
}

function parseTypeOf(cursor: Cursor): CType {
  const { unevaluated } = cursor;
  cursor.next();
  cursor.expect('(');
  cursor.unevaluated = true;
  const type = isTypeWord(cursor) ? cursor.nested(() => parseTypeName(cursor)) : cursor.grammar.assignment(cursor).type;
  cursor.unevaluated = unevaluated;
  cursor.expect(')');
  return type;
}

export function parseSpecifiers(cursor: Cursor): Specifiers {
  const result: Specifiers = { type: INT, space: undefined, readOnly: false, typedef: false };
  const integerWords: string[] = [];
  let type: CType | undefined;
  let access: ReturnType<typeof IMAGE_ACCESS.get>;
  while (cursor.peek().kind === 'name') {
    const { text } = cursor.peek();
    if (acceptQualifier(cursor, result)) continue;
    if (cursor.accept('typedef')) result.typedef = true;
    else if (text === 'kernel' || text === '__kernel') result.kernelAt = cursor.at++;
    else if (IMAGE_ACCESS.has(text)) access = IMAGE_ACCESS.get(cursor.next().text);
    else if (INTEGER_WORDS.has(text)) integerWords.push(cursor.next().text);
    else if (text === 'struct' || text === 'union' || text === 'enum') type = parseTagged(cursor);
    else if (!type && TYPE_OF.has(text) && isTypeWord(cursor)) type = parseTypeOf(cursor);
    else if (integerWords.length === 0 && (!type || (type.kind === 'unknown' && isTypeWord(cursor))))
      type = parseNamedType(cursor, result);
    else break;
  }
  if (integerWords.length > 0) type = integerType(integerWords);
  if (!type) throw SYNTAX_ERROR;
  result.type = type.kind === 'image' && access ? { ...type, access, accessStated: true } : type;
  return result;
}

export function pointerTo({ type, space = 'private', readOnly }: Qualified): CType {
  return { kind: 'pointer', target: type, space, readOnly: readOnly || space === 'constant' };
}

function parseParameters(cursor: Cursor): Variable[] {
  if (cursor.sees('void') && cursor.sees(')', 1)) cursor.next();
  let index = 0;
  return cursor.list(')', () => {
    const first = cursor.at;
    const declared = parseDeclarator(cursor, parseSpecifiers(cursor));
    const type =
      declared.type.kind === 'array' ? pointerTo({ ...declared, type: declared.type.element }) : declared.type;
    const { name, readOnly } = declared;
    const parameter = { first, last: cursor.at - 1, index: index++ };
    return {
      name,
      at: name ? declared.at : first,
      type,
      space: 'private',
      readOnly,
      owner: undefined,
      parameter,
      uses: [],
    };
  });
}

function parseArrayLengths(cursor: Cursor, element: CType): CType {
  const lengths: (number | undefined)[] = [];
  while (cursor.accept('[')) {
    while (IGNORED.has(cursor.peek().text) || cursor.sees('const')) cursor.next();
    const value = cursor.sees(']') ? undefined : cursor.constant();
    if (lengths.push(value === undefined ? undefined : Number(value)) > MAX_DERIVATIONS) throw SYNTAX_ERROR;
    cursor.expect(']');
  }
  return lengths.reduceRight<CType>((type, length) => ({ kind: 'array', element: type, length }), element);
}

/** In `float (*rows)[4]` the lengths after the brackets apply before what is inside them. */
function parseBracketedDeclarator(cursor: Cursor, outer: Qualified): Declarator {
  const inside = cursor.at + 1;
  cursor.skipBrackets('(', ')');
  const type = parseArrayLengths(cursor, outer.type);
  const end = cursor.at;
  cursor.at = inside;
  const declarator = cursor.nested(() => parseDeclarator(cursor, { ...outer, type }));
  cursor.at = end;
  return declarator;
}

/** The name is empty where there is none, as in a cast. Attributes after it go to `base`. */
export function parseDeclarator(cursor: Cursor, base: Qualified & Attributes): Declarator {
  let current: Qualified = { type: base.type, space: base.space, readOnly: base.readOnly };
  for (let stars = 0; cursor.accept('*'); stars++) {
    if (stars > MAX_DERIVATIONS) throw SYNTAX_ERROR;
    current = { type: pointerTo(current), space: undefined, readOnly: false };
    while (acceptQualifier(cursor, current));
  }
  const isBracketedName = cursor.peek(1).kind === 'name' && cursor.sees(')', 2) && !cursor.sees('(', 3);
  if (cursor.sees('(') && (cursor.sees('*', 1) || isBracketedName)) return parseBracketedDeclarator(cursor, current);
  const at = cursor.at;
  const name = cursor.peek().kind === 'name' ? cursor.name() : '';
  const declarator: Declarator = { ...current, name, at };
  if (name && cursor.accept('('))
    declarator.signature = { parameters: cursor.nested(() => parseParameters(cursor)), end: cursor.at - 1 };
  else declarator.type = parseArrayLengths(cursor, current.type);
  parseAttributes(cursor, base);
  return declarator;
}

export const parseTypeName = (cursor: Cursor): CType => parseDeclarator(cursor, parseSpecifiers(cursor)).type;
