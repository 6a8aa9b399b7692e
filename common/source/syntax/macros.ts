import { joinTokens, LimitReached, tokenize, type Token } from './tokens.js';

const MAX_EXPANDED_TOKENS = 1_000_000;
const MAX_NESTING = 200;
const MAX_TOKEN_LENGTH = 1 << 16;

export interface Macro {
  /** Left out for an object-like macro. */
  parameters?: string[];
  variadic: boolean;
  body: Token[];
  expanding: boolean;
  /** It is the compiler's. */
  predefined?: boolean;
}

/** Tokens still to be read, last first. A macro among them marks where its expansion ends. */
type Pending = (Token | Macro)[];

export class Macros {
  readonly table = new Map<string, Macro>();
  private expanded = 0;
  private nesting = 0;

  /** `meet` hears of each name that is expanded, or passed over, without being a macro of the source's. */
  constructor(private readonly meet: (name: string) => void) {}

  /** Takes what follows `#define`. */
  define([name, ...rest]: Token[]): void {
    if (name?.kind !== 'name') return;
    if (rest[0]?.text !== '(' || rest[0].spaced) {
      this.table.set(name.text, { variadic: false, body: rest, expanding: false });
      return;
    }
    const close = rest.findIndex((token) => token.text === ')');
    if (close < 0) return;
    const list = rest.slice(1, close);
    const parameters = list.filter((token) => token.kind === 'name').map((token) => token.text);
    const variadic = list.at(-1)?.text === '...';
    if (variadic && list.at(-2)?.kind !== 'name') parameters.push('__VA_ARGS__');
    this.table.set(name.text, { parameters, variadic, body: rest.slice(close + 1), expanding: false });
  }

  expand(tokens: readonly Token[]): Token[] {
    const pending: Pending = tokens.toReversed();
    const result: Token[] = [];
    for (let token = this.take(pending); token; token = this.take(pending)) {
      const macro = token.kind === 'name' && !token.painted ? this.table.get(token.text) : undefined;
      if (token.kind === 'name' && !token.painted && (!macro || macro.predefined)) this.meet(token.text);
      const use = macro && (macro.parameters ? this.takeArguments(macro, pending) : { values: [], last: token });
      if (!macro || !use) {
        result.push(token.text === '__LINE__' ? { ...token, kind: 'number', text: String(token.line) } : token);
        continue;
      }
      const replacement = this.substitute(macro, use.values, token, use.last);
      macro.expanding = true;
      pending.push(macro);
      for (const each of replacement.reverse()) pending.push(each);
    }
    return result;
  }

  private take(pending: Pending): Token | undefined {
    for (let item = pending.pop(); item; item = pending.pop()) {
      if ('body' in item) item.expanding = false;
      else return item.kind === 'name' && this.table.get(item.text)?.expanding ? { ...item, painted: true } : item;
    }
    return undefined;
  }

  private takeArguments(macro: Macro, pending: Pending): { values: Token[][]; last: Token } | undefined {
    const open = this.take(pending);
    if (open?.text !== '(') {
      if (open) pending.push(open);
      return undefined;
    }
    let value: Token[] = [];
    const values = [value];
    let depth = 0;
    for (let token = this.take(pending); token; token = this.take(pending)) {
      this.spend(1, open);
      if (token.text === ')' && depth-- === 0) return { values, last: token };
      if (token.text === '(') depth++;
      const inRest = macro.variadic && values.length === macro.parameters?.length;
      if (token.text === ',' && depth === 0 && !inRest) values.push((value = []));
      else value.push(token);
    }
    return undefined;
  }

  private spend(count: number, use: Token): void {
    this.expanded += count;
    if (this.expanded > MAX_EXPANDED_TOKENS)
      throw new LimitReached(use, `Macros expand to more than ${MAX_EXPANDED_TOKENS.toLocaleString('en')} tokens`);
  }

  private expandArgument(value: Token[], use: Token): Token[] {
    if (++this.nesting > MAX_NESTING) throw new LimitReached(use, `Macro calls nest more than ${MAX_NESTING} deep`);
    const result = this.expand(value);
    this.nesting--;
    return result;
  }

  private substitute({ body, parameters = [], variadic }: Macro, values: Token[][], use: Token, last: Token): Token[] {
    const placed = (token: Token, kind = token.kind, text = token.text): Token => {
      if (text.length > MAX_TOKEN_LENGTH)
        throw new LimitReached(use, `A macro makes a token of over ${MAX_TOKEN_LENGTH} characters`);
      const { file, line, column } = use;
      const { endLine, endColumn } = last;
      const definition = token.definition ?? token;
      return {
        kind,
        text,
        file,
        line,
        column,
        endLine,
        endColumn,
        spaced: token.spaced,
        startsLine: false,
        definition,
      };
    };
    const result: Token[] = [];
    const expandedValues: Token[][] = [];
    let leftIsEmpty = true;
    for (const [at, token] of body.entries()) {
      const before = body[at - 1]?.text;
      const after = body[at + 1]?.text;
      if (token.text === '##' || (token.text === '#' && parameters.includes(after ?? ''))) continue;
      const index = parameters.indexOf(token.text);
      const value = values[index] ?? [];
      const pasted = before === '##' || (before === '#' && body[at - 2]?.text === '##');
      let piece: Token[];
      if (index < 0) piece = [placed(token)];
      else if (before === '#') piece = [placed(token, 'string', JSON.stringify(joinTokens(value)))];
      else if (pasted || after === '##') piece = value;
      else piece = expandedValues[index] ??= this.expandArgument(value, use);
      this.spend(piece.length + 1, use);

      const left: Token | undefined = pasted && !leftIsEmpty ? result.at(-1) : undefined;
      leftIsEmpty = piece.length === 0 && !left;
      if (left?.text === ',' && variadic && index === parameters.length - 1) {
        // GNU's `, ## __VA_ARGS__` drops the comma when nothing follows it.
        if (piece.length === 0) result.pop();
      } else if (left && piece[0]) {
        const text = left.text + piece[0].text;
        this.spend(text.length >> 4, use);
        result[result.length - 1] = placed(left, tokenize(text).tokens[0]?.kind ?? 'stray', text);
        piece = piece.slice(1);
      }
      for (const each of piece) result.push(each);
    }
    if (result[0]) result[0] = { ...result[0], spaced: use.spaced };
    return result;
  }
}
