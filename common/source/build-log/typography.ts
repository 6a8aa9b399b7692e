/** Characters that a web page or a word processor put in place of plain ones. */
import type { Edit } from '../edits.js';
import type { Advice, Site } from './site.js';

const LOOKALIKES: [RegExp, string][] = [
  [/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, ' '],
  [/[\u00ad\u200b\u2060\ufeff]/g, ''],
  [/[\u2010-\u2015\u2212]/g, '-'],
  [/[\u201c-\u201e]/g, '"'],
  [/[\u2018\u2019]/g, "'"],
  [/[\u00d7\u2217]/g, '*'],
  [/[\u037e\uff1b]/g, ';'],
  [/\uff0c/g, ','],
  [/\uff08/g, '('],
  [/\uff09/g, ')'],
  [/\u2264/g, '<='],
  [/\u2265/g, '>='],
  [/\u2260/g, '!='],
];

/** Undefined unless one stands on the line in question. */
export function adviseOnTypography({ source, entry: { place, text: complaint } }: Site): Advice | undefined {
  const { text = '', file, tokens = [] } = source.syntax.files.find((each) => each.file === place?.file) ?? {};
  const lines = text.split('\n');
  const codeEnd = new Map(tokens.map(({ endLine, endColumn }) => [endLine, endColumn]));
  const edits: NonNullable<Edit>[] = [];
  for (const [line, end] of codeEnd)
    for (const [pattern, plain] of LOOKALIKES)
      for (const { index } of lines[line - 1]?.slice(0, end - 1).matchAll(pattern) ?? [])
        edits.push({ file, line, column: index + 1, endLine: line, endColumn: index + 2, text: plain });
  const isQuoted = ({ line, column }: NonNullable<Edit>): boolean =>
    tokens.some(
      (token) => token.kind === 'string' && token.line === line && token.column < column && column < token.endColumn,
    );
  const outside = edits.slice(0, 2000).filter((edit) => !isQuoted(edit));
  // clang takes an odd space as a space, so one is the cause only where the compiler says so.
  const isCause = ({ line, text }: NonNullable<Edit>): boolean =>
    line === place?.line && (text !== ' ' || /unicode|ascii|token/i.test(complaint));
  if (!outside.some(isCause)) return undefined;
  return {
    code: 'typographic-characters',
    message: 'The code has typographic quotes, dashes or spaces, as web pages and word processors write them.',
    fix: 'Replace them with the plain characters.',
    repair: { label: 'Replace with plain characters', edits: outside },
  };
}
