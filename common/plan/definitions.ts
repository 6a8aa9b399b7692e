/** The `-D` values of a build: the request's, and those that `// @param` lines work out from the input and the settings. */
import { isFloating } from '../bindings/arithmetic.js';
import { parseBinding } from '../bindings/binding.js';
import { checkDefinition } from '../bindings/build-options.js';
import { evaluateContents, flatten } from '../bindings/contents.js';
import type { Directives, NamedDirective } from '../bindings/directives.js';
import { evaluate, isMathsName, type Measure, type Scope } from '../bindings/evaluate.js';
import { isOutputName, namesIn, parseExpression } from '../bindings/expression.js';
import { variable, word, type Known } from '../bindings/formula.js';
import { checkRequirement } from '../bindings/requirements.js';
import { NAME_WORDS, NUMBER_WORDS, numberWord, type Surroundings } from './words.js';
import { shortestFloat } from '../digits.js';
import { fail, unwrap, type Outcome } from '../findings/failure.js';
import type { Upstream } from './upstream.js';
import type { KernelFacts } from '../source/facts.js';
import { fit } from './encode.js';
import { peekBinding, type ChosenBindings } from './infer.js';
import { sampleOf } from './layout.js';
import { Lazy } from './lazy.js';
import { gridSize } from './memory.js';
import type { PictureSource } from './plan.js';
import { NO_RESCALE } from './rescale.js';
import { asTyped, elementTerm, ownSize, parameterTerm, settingTerm, sideOf } from './terms.js';

export const INPUT_WORDS = ['width', 'height', 'depth', 'channels'] as const;

const isInputWord = (name: string): boolean => INPUT_WORDS.some((word) => word === name);

/** Whether the word `depth` is the picture's, and not a setting, a definition or a parameter that is given another value. */
export function knowsDepth(given: ChosenBindings, defines: Record<string, string>): boolean {
  return !Object.hasOwn(defines, 'depth') && /\bdepth\b/.test(given.get('depth')?.text ?? 'depth');
}

export function missingInput(): never {
  return fail('input-missing', {
    message: 'There is no input picture.',
    fix: 'Open a picture (-i on the command line). A kernel that reads none can state its size: output(640, 480).',
  });
}

/** As C reads it. Whole results stay integers, so that `ceil(3 * sigma)` can size an array. */
function literal({ value, type }: Pick<Known, 'value' | 'type'>): string {
  if (value < 0) return `(-${literal({ value: -value, type })})`;
  if (typeof value === 'bigint' || Number.isInteger(value)) return BigInt(value).toString();
  if (!Number.isFinite(value)) return value ? 'INFINITY' : 'NAN';
  return `${(type === 'float' ? shortestFloat(value) : value).toExponential()}f`;
}

/** What is known of a pass before its source is built. */
export interface BeforeBuild extends Surroundings {
  upstream: Upstream;
  /** As it reads without the definitions that are yet to be worked out. */
  kernel: KernelFacts | undefined;
  directives: Directives;
  given: ChosenBindings;
  /** The picture of each parameter that is bound to `file(…)`. */
  files: Map<string, Outcome<PictureSource>>;
}

/** A list's or a picture's size does not depend on the parameter's type, as its step and its count of elements do. */
function measureBeforeBuild({ given, files, upstream }: BeforeBuild, scope: Scope, measure: Measure, name: string) {
  const text = given.get(name)?.text ?? (isOutputName(name) ? name : undefined);
  const isOfRescale = measure === 'slope' || measure === 'intercept';
  if (isOfRescale && text === 'input')
    return word(`${name}_${measure}`, (upstream.fed?.rescale ?? NO_RESCALE)[measure]);
  const side = measure === 'height' || measure === 'depth' ? measure : 'width';
  const binding = text && measure === side ? parseBinding(text) : undefined;
  switch (binding?.kind) {
    case 'file':
      return ownSize(name, side, unwrap(files.get(name)!).shape);
    case 'earlier':
      return sideOf(`${name}_${side}`, side, upstream.output(binding.output), upstream);
    case 'input':
    case 'original': {
      const source = binding.kind === 'input' ? upstream.fed : upstream.original;
      return sideOf(`${name}_${side}`, side, source ?? missingInput(), upstream);
    }
    case 'value': {
      const contents = evaluateContents(binding.expression, scope);
      const [width, height] = gridSize(contents) ?? [flatten(contents).length, 1];
      return ownSize(name, side, { width, height });
    }
    default:
      return fail('binding-value', {
        message: `${measure}(${name}) is not known before the build.`,
        fix: 'Use width, height, depth or channels, or the width(…) or height(…) of a parameter that is bound to a list or a picture.',
      });
  }
}

/** What an expression can use before the build: the input's size, settings, definitions and earlier results. */
function scopeBeforeBuild(defines: Record<string, string>, known: BeforeBuild): { scope: Scope; lazy: Lazy } {
  const lazy = new Lazy();
  const { directives, given, upstream, kernel } = known;
  const named = (name: string, text: string): Known => {
    const formula = evaluate(parseExpression(text), scope);
    const chosen = given.get(name);
    const type = kernel?.parameters.find((each) => each.name === name)?.type;
    if (!chosen) return variable(name, formula);
    if (type?.kind !== 'scalar') return settingTerm(name, formula, chosen, directives);
    fit(formula.value, sampleOf(type.scalar));
    return parameterTerm(name, formula, chosen, sampleOf(type.scalar));
  };
  const scope: Scope = {
    value(name) {
      if (name === 'depth' && !upstream.fed && knowsDepth(given, defines)) return word(name, 1n);
      if (name === 'width' || name === 'height' || (name === 'depth' && knowsDepth(given, defines)))
        return sideOf(name, name, upstream.fed ?? missingInput(), upstream);
      if (name === 'channels') return word(name, BigInt((upstream.fed ?? missingInput()).shape.channels));
      const text = given.get(name)?.text ?? (Object.hasOwn(defines, name) ? defines[name] : undefined);
      return text === undefined ? numberWord(name, known) : lazy.get(name, { argument: name }, () => named(name, text));
    },
    measure: (measure, name) =>
      lazy.get(`${measure}(${name})`, { argument: name }, () => measureBeforeBuild(known, scope, measure, name)),
    element: (...place) => elementTerm(upstream, ...place),
    aside: (work) => lazy.aside(work),
  };
  return { scope, lazy };
}

/** Of the pass's `// @when` line, if it has one. */
export function conditionOf(defines: Record<string, string>, known: BeforeBuild): Known | undefined {
  const { when } = known.directives;
  const { scope, lazy } = scopeBeforeBuild(defines, known);
  return when && lazy.get('the condition', { line: when.line }, () => evaluate(parseExpression(when.text), scope));
}

/**
 * A setting that breaks a requirement may well keep the source from building, so those over settings and definitions
 * alone are checked first. The others wait for the plan, which knows the parameters' types and the launch.
 */
export function checkBeforeBuild(defines: Record<string, string>, known: BeforeBuild): void {
  const { directives } = known;
  const { scope, lazy } = scopeBeforeBuild(defines, known);
  const isArgument = (name: string) => directives.let.has(name) || Object.hasOwn(defines, name);
  for (const requirement of directives.require) {
    const { text, line } = requirement;
    lazy.get(`line ${line}: ${text}`, { line }, () => {
      const isKnown = namesIn(parseExpression(text)).every((name) => isArgument(name) || isMathsName(name));
      if (isKnown) checkRequirement(requirement, scope, isArgument);
    });
  }
}

/** Works out the ranges that are written with expressions. One that is empty for this input makes no slider. */
export function withRanges(defines: Record<string, string>, known: BeforeBuild): Directives {
  const { scope, lazy } = scopeBeforeBuild(defines, known);
  const ranged = (name: string, directive: NamedDirective): NamedDirective => {
    const { bounds, line } = directive;
    if (!bounds) return directive;
    const ends = bounds.map((end) => parseExpression(end));
    if (!known.upstream.fed && ends.flatMap(namesIn).some(isInputWord)) return directive;
    const [low, high] = lazy.get(`the range of ${name}`, { line }, () => ends.map((end) => evaluate(end, scope)));
    if (!low || !high || !(low.value < high.value)) return directive;
    const integral = !isFloating(low.type) && !isFloating(high.type);
    return { ...directive, range: { min: asTyped(low), max: asTyped(high) }, integral };
  };
  const all = (named: Directives['arg']) => new Map([...named].map(([name, each]) => [name, ranged(name, each)]));
  const { directives } = known;
  return { ...directives, arg: all(directives.arg), let: all(directives.let), param: all(directives.param) };
}

/** For a setting or an enum whose binding is none of its words. */
export function refuseWord(name: string, text: string, words: readonly string[]): never {
  return fail('binding-unknown-name', {
    message: `${name} cannot be \`${text}\`.`,
    fix: `Use one of ${words.join(', ')}.`,
    argument: name,
  });
}

function checkWords({ directives, given, kernel }: BeforeBuild, defines: ReadonlyMap<string, string>): void {
  const isDefined = (name: string) =>
    defines.has(name) || kernel?.parameters.some((each) => each.name === name && each.type.kind !== 'pointer');
  for (const [name, { choices }] of directives.let) {
    const { text, origin } = given.get(name)!;
    const isKnown = isDefined(text) || directives.let.has(text) || isInputWord(text) || NUMBER_WORDS.has(text);
    if (choices && origin === 'stated' && /^[a-z_]\w*$/i.test(text) && !isKnown && !isMathsName(text))
      refuseWord(name, text, choices);
  }
}

export interface Definitions {
  texts: Record<string, string>;
  /** Of those that are numbers. */
  formulas: ReadonlyMap<string, Known>;
}

export function resolveDefinitions(stated: Record<string, string>, known: BeforeBuild): Definitions {
  const { directives, given } = known;
  const texts = new Map([
    ...[...directives.param].map(([name, { text }]) => [name, text] as const),
    ...Object.entries(stated),
  ]);
  checkWords(known, texts);
  const isKnown = (name: string) =>
    isInputWord(name) || NUMBER_WORDS.has(name) || given.has(name) || texts.has(name) || isOutputName(name);
  const { scope, lazy } = scopeBeforeBuild(Object.fromEntries(texts), known);
  // Whatever is no arithmetic over known names is the compiler's to read: `float`, `convert_uchar_sat`, `0.5f`.
  const formulas = new Map<string, Known>();
  const define = (name: string, text: string): string => {
    const line = directives.param.get(name)?.line;
    const nameWord = line && NAME_WORDS.get(text);
    if (nameWord) return nameWord(known);
    const isPlain = /^(0|[1-9]\d*)$/.test(text);
    const binding = line || isPlain ? peekBinding(text) : undefined;
    if (binding?.kind !== 'value' || !(isPlain || namesIn(binding.expression).some(isKnown))) return text;
    const formula = lazy.get(`-D ${name}`, { argument: name, line }, () => evaluate(binding.expression, scope));
    formulas.set(name, variable(name, formula));
    return literal(formula);
  };
  const defined = [...texts].map(([name, text]) => [name, define(name, text)] as const);
  for (const [name, value] of defined) checkDefinition(name, value);
  return { texts: Object.fromEntries(defined), formulas };
}
