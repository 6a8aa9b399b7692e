import type { FindingCode } from '../../findings/catalogue.js';
import type { Remedy } from '../../findings/finding.js';
import type { Repair } from '../edits.js';
import type { Place } from '../facts.js';
import type { Source } from '../read.js';
import type { Token } from '../syntax/tokens.js';
import { isExpression, type Expression, type Unit } from '../syntax/tree.js';
import type { Entry } from './entries.js';

export interface Advice {
  code?: FindingCode;
  /** In place of the compiler's words. */
  message?: string;
  fix: string;
  repair?: Repair | undefined;
  remedy?: Remedy;
  argument?: string;
  /** For a message that has no place of its own. */
  line?: number;
}

/** The code that a compiler's message points at. */
export class Site {
  readonly unit: Unit;
  /** The tokens on that line, as they are written. */
  readonly line: Token[];
  /** The one pointed at, or the next. */
  readonly token: Token | undefined;
  readonly previous: Token | undefined;
  /** The expressions around it, innermost first. There are none in a body that cannot be parsed. */
  readonly expressions: Expression[];

  constructor(
    readonly source: Source,
    readonly entry: Entry,
  ) {
    const { unit, files } = source.syntax;
    const { place, definition } = entry;
    const written = definition ?? place;
    const tokens = files.find(({ file }) => file === written?.file)?.tokens ?? [];
    const isAt = (token: Token | undefined, at: Place | undefined): boolean =>
      token?.line === at?.line && token?.column === at?.column && token?.file === at?.file;
    const isBefore = ({ line, column }: Token): boolean =>
      !written || line < written.line || (line === written.line && column < written.column);
    this.unit = unit;
    this.line = tokens.filter(({ line }) => line === written?.line);
    this.token = tokens.find((token) => !isBefore(token));
    this.previous = tokens.findLast(isBefore);
    const at = unit.tokens.findIndex(
      (token) => isAt(token.definition ?? token, written) && (!token.definition || isAt(token, place)),
    );
    const owner = unit.declarations.find(({ first, last }) => first <= at && at <= last);
    this.expressions = (owner?.nodes ?? []).filter(isExpression).filter(({ first, last }) => first <= at && at <= last);
  }

  /** The tokens of the line that have one of these texts. */
  find(...texts: string[]): Token[] {
    return this.line.filter(({ text }) => texts.includes(text));
  }
}
