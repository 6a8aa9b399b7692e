/** The defaults that a source carries in its `// @` comments. */
import { fail } from '../findings/failure.js';
import type { SliderRange } from '../run/report.js';
import type { Rounding } from '../run/request.js';
import { ROUNDINGS } from '../run/terms.js';
import type { Annotation, KernelFacts } from '../source/facts.js';
import type { Requirement } from './requirements.js';

export interface Directive<T = string> {
  text: T;
  line: number;
}

export interface NamedDirective extends Directive {
  range?: SliderRange;
  /** The two ends of a range that is not plain numbers, from which `range` is worked out. */
  bounds?: [string, string];
  /** The range is written with whole numbers only. */
  integral?: boolean;
  choices?: string[];
}

/** A `// @loop` line, whose text is its count. */
export interface LoopLine extends Directive {
  /** As written after `while`. */
  flags: string[];
  /** Of its passes. */
  names: string[];
}

/** The loop as one of its passes sees it. */
export type LoopDirective = LoopLine & { pass: string };

export interface Directives {
  arg: Map<string, NamedDirective>;
  let: Map<string, NamedDirective>;
  param: Map<string, NamedDirective>;
  /** Definitions that stand in while the build with the real ones is not ready. */
  meanwhile: Map<string, NamedDirective>;
  require: Requirement[];
  global?: Directive;
  local?: Directive;
  offset?: Directive;
  round?: Directive<Rounding>;
  repeat?: Directive;
  loop?: LoopDirective;
  when?: Directive;
  result?: Directive;
  halo?: Directive;
  spacing?: Directive;
  axes?: Directive<'xy' | 'xyz'>;
  reduces?: Directive<'time' | 'channel'>;
}

const EXPRESSION_LINES = ['global', 'local', 'offset', 'repeat', 'when', 'halo', 'spacing'] as const;

const NUMBER = String.raw`[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?`;
const RANGE = new RegExp(String.raw`^\s*(${NUMBER})f?\s*\.{2,3}\s*(${NUMBER})f?\s*$`);

export function refuseLine({ name, line }: Annotation, problem: string, usage: string): never {
  return fail('directive-syntax', { message: `The @${name} line ${problem}.`, fix: `Write it as in ${usage}`, line });
}

/** Drops a remark after the value: a second comment, or words after two or more spaces that follow a `]`. */
export function withoutRemark(text: string): string {
  return text
    .replace(/^((?:[^"/]|"[^"]*"|\/(?!\/))*)\/\/.*$/, '$1')
    .replace(/\] {2,}\p{L}.*$/u, ']')
    .trim();
}

function named(annotation: Annotation): [string, NamedDirective] {
  const usage = `// @${annotation.name} ${annotation.name === 'param' ? 'TILE = 16 [8, 16, 32]' : 'radius = 3 [1..15]'}`;
  const [, name, value] = /^(\w+)\s*=\s*(\S.*)$/.exec(withoutRemark(annotation.text)) ?? [];
  if (!name || !value) return refuseLine(annotation, 'is not a name, `=` and a value', usage);
  const { line } = annotation;
  const open = value.endsWith(']') ? value.lastIndexOf('[') : -1;
  const [text, tail] = [value.slice(0, open).trim(), value.slice(open + 1, -1)];
  const bounds = open > 0 ? RANGE.exec(tail) : null;
  if (bounds) {
    const range = { min: Number(bounds[1]), max: Number(bounds[2]) };
    if (range.min >= range.max) refuseLine(annotation, `has a range from ${range.min} to ${range.max}`, usage);
    return [name, { text, line, range, integral: !/[.eE]/.test(`${bounds[1]}${bounds[2]}`) }];
  }
  const [low, high, extra] = open > 0 ? tail.split(/\.{2,3}/).map((end) => end.trim()) : [];
  if (low && high && !extra) return [name, { text, line, bounds: [low, high] }];
  const listsChoices = open > 0 && /[\w)]\s+$/.test(value.slice(0, open));
  if (!listsChoices) return [name, { text: value, line }];
  return [name, { text, line, choices: tail.split(',').map((choice) => choice.trim()) }];
}

function requirement(annotation: Annotation): Requirement {
  const [condition = '', reason, ...rest] = withoutRemark(annotation.text).split('"');
  if (!condition.trim() || (reason !== undefined && rest.join('"') !== '')) {
    refuseLine(
      annotation,
      'is not a condition, with perhaps a reason in quotes',
      '// @require TILE > 2 * radius "why"',
    );
  }
  return { text: condition.trim(), reason, line: annotation.line };
}

function choice<Word extends string>(annotation: Annotation, text: string, words: readonly Word[], usual: Word) {
  const problem = `is not ${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;
  const word =
    words.find((each) => each === text) ?? refuseLine(annotation, problem, `// @${annotation.name} ${usual}`);
  return { text: word, line: annotation.line };
}

/** Doxygen has a `@param` too: `// @param src the input`. Only a line with `=` after the name is ours. */
const isProse = ({ name, text }: Annotation): boolean => name === 'param' && !/^\w+\s*=/.test(text.trim());

export function readDirectives(annotations: readonly Annotation[]): Directives {
  const directives: Directives = {
    arg: new Map(),
    let: new Map(),
    param: new Map(),
    meanwhile: new Map(),
    require: [],
  };
  for (const annotation of annotations.filter((each) => !isProse(each))) {
    const { name, line } = annotation;
    const text = withoutRemark(annotation.text).replace(/^=\s*/, '');
    const field = EXPRESSION_LINES.find((each) => each === name);
    if (name === 'arg' || name === 'let' || name === 'param' || name === 'meanwhile')
      directives[name].set(...named(annotation));
    else if (name === 'require') directives.require.push(requirement(annotation));
    else if (field) directives[field] = { text, line };
    else if (name === 'result' && /^[\w.]+$/.test(text)) directives.result = { text, line };
    else if (name === 'axes') directives.axes = choice(annotation, text, ['xy', 'xyz'], 'xyz');
    else if (name === 'reduces') directives.reduces = choice(annotation, text, ['time', 'channel'], 'time');
    else if (name === 'round') directives.round = choice(annotation, text, ROUNDINGS, 'local');
  }
  return directives;
}

/**
 * The annotations in the order that lets the right ones win for one kernel of several. Each belongs to the kernel
 * that it stands above or in. Settings and definitions hold for the whole file, and so does what stands above the
 * first kernel, unless the kernel has a line of its own.
 */
export function annotationsOf(all: readonly Annotation[], kernels: readonly KernelFacts[], kernel: KernelFacts) {
  const owner = ({ line }: Annotation) => kernels.find((each) => line <= each.endLine) ?? kernels.at(-1);
  const isShared = (each: Annotation) =>
    each.name === 'let' || each.name === 'param' || (each.name === 'arg' && owner(each) === kernels[0]);
  return [
    ...all.filter((each) => owner(each) !== kernel && isShared(each)),
    ...all.filter((each) => owner(each) === kernel),
  ];
}
