import { tokenize, type Token } from '../bindings/tokens.js';
import { tried } from '../findings/failure.js';

export const STEP_NAME_RULE = 'letters, digits and _, with no digit first, and neither input nor original';

/** A step's name is part of bindings such as `blur.dst`, so it is an identifier, and not a word for the input. */
export const isStepName = (name: string): boolean => /^(?!(?:input|original)$)[\p{L}_][\p{L}\d_]*$/u.test(name);

/** What a step goes by. One that a caller left without a name is called after its place. */
export const nameOfStep = ({ name }: { name?: string }, index: number): string => name ?? `pass${index + 1}`;

/** A valid name that is close to `wanted`, which may be a file's name, and is none of `taken`. */
export function freeStepName(wanted: string, taken: readonly string[]): string {
  const word = wanted
    .normalize()
    .replace(/\.\w+$/, '')
    .replace(/[^\p{L}\d]+/gu, '_')
    .replace(/^[\d_]+|_$/g, '');
  const stem = isStepName(word) ? word : 'pass';
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}${number}`;
  return name;
}

/** The run says what is wrong with a text that has none. */
const tokensOf = (text: string): Token[] => tried(() => tokenize(text)) ?? [];

/** A binding or a size, with `from.output` turned into `to.output`. */
export function renameStepIn(text: string, from: string, to: string): string {
  const mentions = tokensOf(text).filter(
    (token, at, all) => token.text === from && all[at + 1]?.text === '.' && all[at - 1]?.text !== '.',
  );
  return mentions.reduceRight(
    (renamed, { column }) => renamed.slice(0, column - 1) + to + renamed.slice(column - 1 + from.length),
    text,
  );
}
