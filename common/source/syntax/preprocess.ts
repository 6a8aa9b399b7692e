import { error, type Finding } from '../../findings/finding.js';
import type { Annotation, Place, SourceFile, SourceInput } from '../facts.js';
import { Inclusion, labelFor, PREAMBLE } from './driver-text.js';
import { BUILTIN_CONSTANTS, isLanguageWord } from './language.js';
import { Macros } from './macros.js';
import { isTrue } from './parse.js';
import {
  joinTokens,
  LimitReached,
  normalizeText,
  placeOf,
  tokenize,
  unescape,
  type LineComment,
  type Token,
} from './tokens.js';

const MAX_INCLUDE_DEPTH = 64;
const MAX_INCLUSIONS = 5000;
const MAX_TOTAL_LENGTH = 16 << 20;
const HOST_HEADER = /^(std\w+|c?math|c?string|float|limits|assert|iostream|vector|cuda\w*)(\.h)?$|^(CL|OpenCL)\//;
/** In code, only these are taken for a compiler's macros. In a condition, any name may be one. */
const COMPILERS_NAME =
  /^(?:__(?!(?:LINE|FILE|DATE|TIME|FUNCTION|COUNTER)__)[A-Z]|__(?:clang|opencl_c)_|cl_khr_|(?:FLT|DBL|POCL)_)/;

/** A file as it was read, before preprocessing. */
export interface ReadFile {
  file: string | undefined;
  /** Its name in the driver's messages. */
  label: string;
  text: string;
  tokens: Token[];
  comments: LineComment[];
  /** The macro whose `#ifndef` encloses all of it. */
  guard?: string;
  /** Its `#pragma once` has been met. */
  once?: boolean;
}

interface Directive {
  hash: Token;
  name: string;
  operands: Token[];
  /** Its last line, counting those of a comment that starts on it. */
  endLine: number;
}

interface Branch {
  active: boolean;
  /** No later branch of this conditional can be active. */
  settled: boolean;
  conditional: Switch;
}

/** A conditional that was reached, and asked for names that are not defined. */
export interface Switch {
  place: Place;
  endLine: number;
  /** Each with the line that asks for it. */
  wanted: { name: string; line: number }[];
  /** The lines of its `#if`, `#elif` and `#else`. */
  branchLines: number[];
  /** One of its branches is built all the same. */
  isTaken: boolean;
}

/** Reads the directive at a token, if there is one. */
function directiveAt(tokens: Token[], at: number): Omit<Directive, 'endLine'> | undefined {
  const hash = tokens[at];
  if (hash?.text !== '#' || !hash.startsLine) return undefined;
  let end = at + 1;
  while (tokens[end]?.startsLine === false) end++;
  const [name, ...operands] = tokens.slice(at + 1, end);
  return { hash, name: name?.text ?? '', operands };
}

function includeGuard(tokens: Token[]): string | undefined {
  const opening = directiveAt(tokens, 0);
  const guard = /^(?:ifndef |if ! ?defined[ (]*)(\w+)[ )]*$/.exec(
    `${opening?.name} ${joinTokens(opening?.operands ?? [])}`,
  )?.[1];
  let depth = 0;
  for (let at = 0; guard && at < tokens.length; at++) {
    const name = directiveAt(tokens, at)?.name ?? '';
    if (name.startsWith('if')) depth++;
    else if (name.startsWith('el') && depth === 1) break;
    else if (name === 'endif' && --depth === 0) return at + 2 === tokens.length ? guard : undefined;
  }
  return undefined;
}

/** A block comment that opens after a directive can carry it on to later lines. */
function directiveEnd(lines: string[], last: Token): number {
  let line = last.endLine;
  let rest = lines[line - 1]?.slice(last.endColumn - 1) ?? '';
  while (line < lines.length && /^\s*\/\*|\\\s*$/.test(rest.replace(/^(?:\s*\/\*.*?\*\/)+/, ''))) {
    const next = lines[line++] ?? '';
    rest = rest.includes('/*') ? `/* ${next}` : next;
  }
  return line;
}

/** Others' headers use `@param` and `@result` for their documentation, so a header has to offer its lines. */
const SHARES_LINES = /^\s*@shared\s*$/;

/** Makes one name of each call such as `__has_builtin(x)`, which only the compiler can answer. */
function joinFeatureTests(tokens: Token[]): Token[] {
  const joined: Token[] = [];
  let call: Token | undefined;
  for (const [at, token] of tokens.entries()) {
    if (call) call.text += token.text;
    else if (token.text.startsWith('__has_') && tokens[at + 1]?.text === '(') call = { ...token };
    else joined.push(token);
    if (!call || token.text !== ')') continue;
    joined.push(call);
    call = undefined;
  }
  return joined;
}

export class Preprocessor {
  readonly macros = new Macros((name) => {
    if (this.inCondition || (COMPILERS_NAME.test(name) && !isLanguageWord(name))) this.consult(name);
  });
  readonly compilerNames = new Set<string>();
  /** The main file comes first. */
  readonly files = new Map<string | undefined, ReadFile>();
  readonly tokens: Token[] = [];
  readonly annotations: Annotation[] = [];
  readonly findings: Finding[] = [];
  /** Inner ones come first. */
  readonly switches: Switch[] = [];
  driverText = '';
  limit: LimitReached | undefined;
  /** Text that awaits expansion. It outlasts conditionals, which may stand inside a macro's arguments. */
  private waiting: Token[] = [];
  private pragmas: string[] = [];
  private readonly open: ReadFile[] = [];
  /** The line of the main file whose `#include` is being followed. */
  private includeLine = 0;
  /** The compiler's macros that stay names. */
  private readonly unexpanded = new Set(BUILTIN_CONSTANTS.keys());
  private inCondition = false;
  private inclusions = 0;
  private totalLength = 0;

  constructor(private readonly input: SourceInput) {
    const define = ([name, value]: [string, string]) =>
      this.macros.define(tokenize(normalizeText(`${name} ${value}`), '<command line>').tokens);
    for (const [name, value] of Object.entries(input.predefined ?? {})) {
      if (value === undefined) this.unexpanded.delete(name);
      else if (value === name || name.includes('(') || isLanguageWord(name)) this.unexpanded.add(name);
      else define([name, value]);
    }
    for (const macro of this.macros.table.values()) macro.predefined = true;
    Object.entries(input.defines ?? {}).forEach(define);
    const main = this.load(input);
    try {
      this.driverText = PREAMBLE + this.read(main, true);
    } catch (thrown) {
      if (!(thrown instanceof LimitReached)) throw thrown;
      this.limit = thrown;
      this.driverText = main.text;
    }
  }

  private load({ file, text: raw }: Partial<SourceFile> & { text: string }): ReadFile {
    const known = this.files.get(file);
    if (known) return known;
    const text = normalizeText(raw);
    const { tokens, comments } = tokenize(text, file);
    const label = labelFor(file, (name) => [...this.files.values()].some((other) => other.label === name));
    const loaded = { file, label, text, tokens, comments, guard: includeGuard(tokens) };
    this.files.set(file, loaded);
    return loaded;
  }

  /** Returns the file's text for the driver. A file in a skipped branch is inlined too, since the driver may not skip it. */
  private read(file: ReadFile, reached: boolean): string {
    this.open.push(file);
    const lines = file.text.split('\n');
    const inclusion = new Inclusion(file.text, file.label);
    const branches: Branch[] = [];
    const isActive = (): boolean => branches.at(-1)?.active ?? reached;
    const hasLines = this.open.length === 1 || file.comments.some(({ text }) => SHARES_LINES.test(text));
    const comments = hasLines ? file.comments.toReversed() : [];
    const annotateUpTo = (line: number): void => {
      while ((comments.at(-1)?.line ?? Infinity) < line) this.annotate(comments.pop(), isActive());
    };
    let once = false;
    let resumeAt = 0;
    for (const [at, token] of file.tokens.entries()) {
      if (at < resumeAt) continue;
      const found = directiveAt(file.tokens, at);
      if (!found) {
        if (isActive()) this.waiting.push(token);
        continue;
      }
      annotateUpTo(token.line);
      resumeAt = at + found.operands.length + (found.name ? 2 : 1);
      const directive = { ...found, endLine: directiveEnd(lines, file.tokens[resumeAt - 1] ?? token) };
      if (this.branch(directive, branches, isActive())) inclusion.renumber(directive.endLine);
      else if (directive.name === 'include') this.include(directive, inclusion, isActive());
      else if (directive.name === 'line') inclusion.remove(token.line, token.column, directive.endLine);
      else if (directive.name === 'pragma' && directive.operands[0]?.text === 'once') {
        inclusion.remove(token.line, token.column, directive.endLine);
        once = true;
        file.once ||= isActive();
      } else if (isActive()) this.obey(directive);
    }
    annotateUpTo(Infinity);
    this.flush();
    this.open.pop();
    if (!once || this.open.length === 0) return inclusion.toString();
    const guard = `KS_ONCE_${[...this.files.values()].indexOf(file)}`;
    return `#ifndef ${guard}\n#define ${guard}\n${inclusion.toString()}#endif`;
  }

  private annotate(comment: LineComment | undefined, active: boolean): void {
    const [, name, text = ''] = /^\s*@(\w+)(.*)$/s.exec(comment?.text ?? '') ?? [];
    if (!comment || !name || !active) return;
    const line = this.open.length === 1 ? comment.line : this.includeLine;
    // `${NAME}` stands for a macro's text as it was written, or for nothing where there is none.
    const filled = text.replace(/\$\{(\w+)\}/g, (_, macro: string) =>
      joinTokens(this.macros.table.get(macro)?.body ?? []),
    );
    this.annotations.push({ name, text: filled.trim(), line });
  }

  /** Follows a conditional directive, and tells whether it was one. */
  private branch(directive: Directive, branches: Branch[], active: boolean): boolean {
    const { name, hash, operands } = directive;
    if (name === 'if' || name === 'ifdef' || name === 'ifndef') {
      const conditional = { place: placeOf(hash), endLine: hash.line, wanted: [], branchLines: [], isTaken: false };
      branches.push({ active: false, settled: !active, conditional });
    } else if (name !== 'elif' && name !== 'else' && name !== 'endif') return false;
    const branch = name === 'endif' ? branches.pop() : branches.at(-1);
    if (!branch) return false;
    const { conditional } = branch;
    if (name === 'endif') {
      if (conditional.wanted.length) this.switches.push({ ...conditional, endLine: hash.line });
      return true;
    }
    for (const { kind, text } of branch.settled ? [] : operands)
      if (kind === 'name' && !/^(defined$|__|cl_)/.test(text) && !this.isDefined(text))
        conditional.wanted.push({ name: text, line: hash.line });
    conditional.branchLines.push(hash.line);
    branch.active = !branch.settled && this.holds(directive);
    conditional.isTaken ||= branch.active;
    branch.settled ||= branch.active;
    return true;
  }

  private isDefined(name: string): boolean {
    const macro = this.macros.table.get(name);
    if (!macro || macro.predefined) this.consult(name);
    return !!macro || this.unexpanded.has(name);
  }

  private consult(name: string): void {
    if (!/^(?:defined|true|false)$/.test(name)) this.compilerNames.add(name);
  }

  private holds({ name, operands }: Directive): boolean {
    if (name === 'else') return true;
    if (name.endsWith('def'))
      return (operands[0]?.kind === 'name' && this.isDefined(operands[0].text)) === (name === 'ifdef');
    const isAsked = (tokens: Token[], at: number): boolean =>
      tokens[at - (tokens[at - 1]?.text === '(' ? 2 : 1)]?.text === 'defined';
    this.inCondition = true;
    const expanded = joinFeatureTests(
      this.macros.expand(operands.map((token, at) => (isAsked(operands, at) ? { ...token, painted: true } : token))),
    );
    this.inCondition = false;
    // `#if` computes in 64 bits, and takes a name that is no macro as 0.
    const numbers = expanded.flatMap((token, at): Token | Token[] => {
      if (token.kind === 'number') return { ...token, text: `${token.text}l` };
      if (token.kind !== 'name') return token;
      const value =
        isAsked(expanded, at) || token.text.includes('(')
          ? Number(this.isDefined(token.text))
          : (BUILTIN_CONSTANTS.get(token.text)?.value ?? 0);
      if (token.text === 'defined') return { ...token, kind: 'punctuator', text: '+' };
      const number: Token = { ...token, kind: 'number', text: `${value < 0 ? ~value : value}l` };
      // No literal is negative, and LONG_MIN is the negation of none.
      return value < 0 ? [{ ...token, kind: 'punctuator', text: '~' }, number] : number;
    });
    return isTrue(numbers);
  }

  private obey({ name, operands }: Directive): void {
    this.flush();
    if (name === 'define') this.macros.define(operands);
    else if (name === 'undef')
      for (const names of [this.macros.table, this.unexpanded]) names.delete(operands[0]?.text ?? '');
    else if (name === 'pragma') this.pragmas.push(joinTokens(operands));
  }

  private flush(): void {
    const expanded = this.macros.expand(this.waiting);
    this.waiting = [];
    let resumeAt = 0;
    for (const [at, token] of expanded.entries()) {
      if (at < resumeAt) continue;
      const operand = token.text === '_Pragma' ? expanded[at + 2] : undefined;
      if (operand?.kind === 'string') {
        this.pragmas.push(unescape(operand.text.slice(1, -1)));
        resumeAt = at + 4;
      } else if (this.pragmas.length > 0) this.tokens.push({ ...token, pragmas: this.pragmas.splice(0) });
      else this.tokens.push(token);
    }
  }

  private include({ hash, operands, endLine }: Directive, inclusion: Inclusion, active: boolean): void {
    if (active) this.flush();
    const isComputed = active && operands[0]?.kind === 'name';
    const name = /^["<](.+)[">]$/.exec(joinTokens(isComputed ? this.macros.expand(operands) : operands))?.[1];
    if (name === undefined) return;
    const found = this.input.readInclude?.(name, hash.file);
    if (!found) {
      if (active) this.findings.push(missingInclude(name, hash, endLine));
      return;
    }
    if ('problem' in found) {
      const message = `Cannot read ${found.file}: ${found.problem}.`;
      if (active)
        this.findings.push(
          error('file-unreadable', { ...placeOf(hash), message, fix: 'Make it a readable text in UTF-8.' }),
        );
      return;
    }
    const file = this.load(found);
    inclusion.remove(hash.line, hash.column, endLine);
    if (file.once || (file.guard && this.macros.table.has(file.guard)) || (!active && this.open.includes(file))) return;
    if (this.open.length > MAX_INCLUDE_DEPTH && this.open.includes(file)) {
      this.reportCycle(file, hash);
      return;
    }
    this.totalLength += file.text.length;
    if (
      ++this.inclusions > MAX_INCLUSIONS ||
      this.totalLength > MAX_TOTAL_LENGTH ||
      this.open.length > 2 * MAX_INCLUDE_DEPTH
    )
      throw new LimitReached(
        hash,
        `Includes pass the limit of ${MAX_INCLUSIONS} files, ${MAX_TOTAL_LENGTH >> 20} MB or ${2 * MAX_INCLUDE_DEPTH} levels`,
      );
    if (this.open.length === 1) this.includeLine = hash.line;
    inclusion.insert(endLine, this.read(file, active));
  }

  private reportCycle(file: ReadFile, hash: Token): void {
    const cycle = this.open.slice(this.open.lastIndexOf(file));
    for (const each of cycle) each.once = true;
    this.findings.push(
      error('include-cycle', {
        ...placeOf(hash),
        message: `Files include each other without end: ${[...cycle, file].map(({ label }) => label).join(' → ')}.`,
        fix: `Put #pragma once at the top of ${file.label}, or remove one of the #include lines.`,
      }),
    );
  }
}

function missingInclude(name: string, hash: Token, endLine: number): Finding {
  const details = { ...placeOf(hash), message: `The included file "${name}" was not found.` };
  if (!HOST_HEADER.test(name))
    return error('include-not-found', {
      ...details,
      fix: 'Put it beside the kernel file, or add its folder to the include folders (-I).',
      remedy: { kind: 'include-folder', label: 'Add an include folder' },
    });
  const edits = [{ line: hash.line, column: hash.column, endLine: endLine + 1, endColumn: 1, text: '' }];
  return error('include-not-found', {
    ...details,
    fix: 'Remove the line: that header is for host programs, and OpenCL C has its maths functions and printf built in.',
    remedy: { kind: 'edit', label: 'Remove the #include', edits },
  });
}
