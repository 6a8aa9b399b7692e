/** A misspelt `-D` builds without a word, and leaves the source on its other branch or at its default. */
import { perObject } from '../per-object.js';
import { warning, type Finding } from '../findings/finding.js';
import type { Place } from '../source/facts.js';
import type { Source } from '../source/read.js';
import { placeOf } from '../source/syntax/tokens.js';
import { editDistance } from '../spelling.js';
import type { PlannedLaunch } from './planned-launch.js';

const MAX_NAME_LENGTH = 100;
const CHANNEL_ORDER = /^[rgba]+$/;

/** A switch means the same with these and without. */
const FILLER = /^(use|with|enable|enabled|do|is)$/;
/** With these, the order of the words matters. */
const DIRECTION = /^(to|from|2|over|by|per)$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .match(/[a-z]+|\d+/g) ?? [];

/** Siblings such as OP_ADD and OP_AND, DEPTH_8 and DEPTH_16, or DEBUG and NDEBUG are no slips. */
function isSlipFor(given: string, wanted: string): boolean {
  if (Math.max(given.length, wanted.length) > MAX_NAME_LENGTH) return false;
  const [ours, theirs] = [wordsOf(given), wordsOf(wanted)];
  if (ours.join('') === theirs.join('')) return given.length > 2;
  const gistOf = (words: string[]): string =>
    words
      .filter((word) => !FILLER.test(word))
      .sort()
      .join();
  const isOrdered = ours.some((word) => DIRECTION.test(word) || word.length < 2);
  if (!isOrdered && gistOf(ours) && gistOf(ours) === gistOf(theirs)) return true;
  const differing = ours.flatMap((word, i) => (word === theirs[i] ? [] : [[word, theirs[i] ?? ''] as const]));
  if (ours.length !== theirs.length) return false;
  const [[a, b] = ['', ''], another] = differing;
  const length = Math.max(a.length, b.length);
  if (another || /\d/.test(a + b) || [a, b].every((word) => CHANNEL_ORDER.test(word))) return false;
  const isSwap = a.split('').sort().join() === b.split('').sort().join();
  const isOpposite =
    a === `n${b}` || b === `n${a}` || (Math.abs(a.length - b.length) > 1 && (a.endsWith(b) || b.endsWith(a)));
  const allowed = length >= 8 ? 2 : Number(length >= 4 || (length === 3 && isSwap));
  return !isOpposite && editDistance(a, b) <= allowed;
}

/** The definitions that no line of the source names, in any branch, so that they can only be the build's. */
const unusedIn = perObject((source: Source): string[] => {
  const { files, macros } = source.syntax;
  const names = new Set([...macros].flatMap(([name, { predefined }]) => (predefined ? [] : name)));
  for (const tokens of [...files.map((each) => each.tokens), ...[...macros.values()].map(({ body }) => body)])
    for (const { text } of tokens) names.delete(text);
  for (const { text } of source.annotations) for (const word of text.split(/\W+/)) names.delete(word);
  return [...names];
});

/** In `#if MODE == MEDIAN`, the unknown name that `-D MODE=MEDAIN` gives counts as 0. */
function misspeltValues({ syntax: { files, macros } }: Source): Finding[] {
  const tokens = files.flatMap((each) => each.tokens);
  const written = new Set(tokens.map(({ text }) => text));
  return [...macros].flatMap(([name, { body, predefined }]) => {
    const [value, more] = body;
    if (predefined || more || value?.kind !== 'name' || macros.has(value.text) || written.has(value.text)) return [];
    const meant = tokens.find(
      ({ text }, at) =>
        tokens[at - 2]?.text === name && /^[=!]=$/.test(tokens[at - 1]!.text) && isSlipFor(value.text, text),
    );
    if (!meant) return [];
    return warning('definition-misspelt', {
      ...placeOf(meant),
      message: `The build defines ${name} as ${value.text}, which means nothing here and counts as 0, and this line asks for ${meant.text}.`,
      fix: `Write -D ${name}=${meant.text}.`,
    });
  });
}

function misspeltNames({ source, directives }: PlannedLaunch): Finding[] {
  return unusedIn(source).flatMap((given) => {
    const asked: (Partial<Place> & { name: string })[] = [
      ...source.syntax.switches.flatMap(({ place, wanted }) => wanted.map((each) => ({ ...place, ...each }))),
      ...[...directives.param].map(([name, { line }]) => ({ name, line })),
    ];
    const meant = asked.find(({ name }) => isSlipFor(given, name));
    if (!meant) return [];
    const { name, ...place } = meant;
    return warning('definition-misspelt', {
      ...place,
      message: `The build defines ${given}, which the source never uses, and this line asks for ${name}.`,
      fix: `Write -D ${name} in place of -D ${given}.`,
    });
  });
}

const misspeltIn = perObject(misspeltValues);

export const checkDefinitions = (launch: PlannedLaunch): Finding[] => [
  ...misspeltNames(launch),
  ...misspeltIn(launch.source).map((finding) => ({ ...finding })),
];
