/** The `-D` values of a build: the request's, and those that `// @param` lines work out from the input and the settings. */
import { parseBinding } from '../bindings/binding.js';
import { checkDefinition } from '../bindings/build-options.js';
import { evaluateContents, flatten } from '../bindings/contents.js';
import type { Directives, NamedDirective } from '../bindings/directives.js';
import { evaluate, isMathsName, type Measure, type Scope } from '../bindings/evaluate.js';
import { isOutputName, namesIn, parseExpression, type Value } from '../bindings/expression.js';
import { checkRequirement } from '../bindings/requirements.js';
import { NAME_WORDS, NUMBER_WORDS, type Surroundings } from '../bindings/words.js';
import { fail, unwrap, type Outcome } from '../findings/failure.js';
import type { Upstream } from '../pipeline/upstream.js';
import { peekBinding, type ChosenBindings } from './infer.js';
import { Lazy } from './lazy.js';
import { gridSize } from './memory.js';
import type { PictureSource } from './plan.js';
import { NO_RESCALE } from './rescale.js';

export const INPUT_WORDS = ['width', 'height', 'channels'] as const;

const isInputWord = (name: string): boolean => INPUT_WORDS.some((word) => word === name);

export function missingInput(): never {
  return fail('input-missing', {
    message: 'There is no input picture.',
    fix: 'Open a picture (-i on the command line). A kernel that reads none can state its size: output(640, 480).',
  });
}

/** A setting with a fractional range is a floating value even while it stands at 2, so `1 / sigma` does not jump to 0. */
export function settingValue(text: string, directive: NamedDirective | undefined, scope: Scope): Value {
  const value = evaluate(parseExpression(text), scope);
  const isFloating = directive?.integral === false || /^[-+]?\d*\.\d*f?$/.test(directive?.text ?? '');
  return isFloating ? Number(value) : value;
}

/** As C reads it. Whole results stay integers, so that `ceil(3 * sigma)` can size an array. */
function literal(value: Value): string {
  if (value < 0) return `(-${literal(-value)})`;
  if (typeof value === 'bigint' || Number.isInteger(value)) return BigInt(value).toString();
  if (Number.isNaN(value)) return 'NAN';
  return value === Infinity ? 'INFINITY' : `${value.toExponential()}f`;
}

/** What is known of a pass before its source is built. */
export interface BeforeBuild extends Surroundings {
  upstream: Upstream;
  directives: Directives;
  given: ChosenBindings;
  /** The picture of each parameter that is bound to `file(…)`. */
  files: Map<string, Outcome<PictureSource>>;
}

/** A list's or a picture's size does not depend on the parameter's type, as its step and its count of elements do. */
function measureBeforeBuild({ given, files, upstream }: BeforeBuild, scope: Scope, measure: Measure, name: string) {
  const text = given.get(name)?.text ?? (isOutputName(name) ? name : undefined);
  const isOfRescale = measure === 'slope' || measure === 'intercept';
  if (isOfRescale && text === 'input') return (upstream.fed?.rescale ?? NO_RESCALE)[measure];
  const binding = text && (measure === 'width' || measure === 'height') ? parseBinding(text) : undefined;
  const pick = ({ width, height }: { width: number; height: number }) => BigInt(measure === 'width' ? width : height);
  switch (binding?.kind) {
    case 'file':
      return pick(unwrap(files.get(name)!).shape);
    case 'earlier':
      return pick(upstream.output(binding.output).shape);
    case 'input':
    case 'original':
      return pick(((binding.kind === 'input' ? upstream.fed : upstream.original) ?? missingInput()).shape);
    case 'value': {
      const contents = evaluateContents(binding.expression, scope);
      const [width, height] = gridSize(contents) ?? [flatten(contents).length, 1];
      return pick({ width, height });
    }
    default:
      return fail('binding-value', {
        message: `${measure}(${name}) is not known before the build.`,
        fix: 'Use width, height or channels, or the width(…) or height(…) of a parameter that is bound to a list or a picture.',
      });
  }
}

/** What an expression can use before the build: the input's size, settings, definitions and earlier results. */
function scopeBeforeBuild(defines: Record<string, string>, known: BeforeBuild, lazy: Lazy): Scope {
  const { directives, given, upstream } = known;
  const texts = new Map(Object.entries(defines));
  const scope: Scope = {
    value(name) {
      const word = INPUT_WORDS.find((each) => each === name);
      if (word) return BigInt((upstream.fed ?? missingInput()).shape[word]);
      const text = given.get(name)?.text ?? texts.get(name);
      if (text === undefined) return NUMBER_WORDS.get(name)?.(known);
      return lazy.get(name, { argument: name }, () => settingValue(text, directives.let.get(name), scope));
    },
    measure: (measure, name) =>
      lazy.get(`${measure}(${name})`, { argument: name }, () => measureBeforeBuild(known, scope, measure, name)),
    element: (output, index, member) => upstream.element(output, index, member),
  };
  return scope;
}

/** False where the pass has a `// @when` line that comes to 0. */
export function isWanted(defines: Record<string, string>, known: BeforeBuild): boolean {
  const { when } = known.directives;
  if (!when) return true;
  const lazy = new Lazy();
  const scope = scopeBeforeBuild(defines, known, lazy);
  return lazy.get(
    'the condition',
    { line: when.line },
    () => Number(evaluate(parseExpression(when.text), scope)) !== 0,
  );
}

/**
 * A setting that breaks a requirement may well keep the source from building, so those over settings and definitions
 * alone are checked first. The others wait for the plan, which knows the parameters' types and the launch.
 */
export function checkBeforeBuild(defines: Record<string, string>, known: BeforeBuild): void {
  const { directives } = known;
  const lazy = new Lazy();
  const scope = scopeBeforeBuild(defines, known, lazy);
  const isArgument = (name: string) => directives.let.has(name) || Object.hasOwn(defines, name);
  for (const requirement of directives.require) {
    const { text, line } = requirement;
    lazy.get(`line ${line}`, { line }, () => {
      const isKnown = namesIn(parseExpression(text)).every((name) => isArgument(name) || isMathsName(name));
      if (isKnown) checkRequirement(requirement, scope, isArgument);
    });
  }
}

/** Works out the ranges that are written with expressions. One that is empty for this input makes no slider. */
export function withRanges(defines: Record<string, string>, known: BeforeBuild): Directives {
  const lazy = new Lazy();
  const scope = scopeBeforeBuild(defines, known, lazy);
  const ranged = (name: string, directive: NamedDirective): NamedDirective => {
    const { bounds, line } = directive;
    const ends = bounds?.map((end) => parseExpression(end)) ?? [];
    if (!known.upstream.fed && ends.flatMap(namesIn).some(isInputWord)) return directive;
    const [low, high] = lazy.get(`the range of ${name}`, { line }, () => ends.map((end) => evaluate(end, scope)));
    if (low === undefined || high === undefined || !(low < high)) return directive;
    const integral = typeof low === 'bigint' && typeof high === 'bigint';
    return { ...directive, range: { min: Number(low), max: Number(high) }, integral };
  };
  const all = (named: Directives['arg']) => new Map([...named].map(([name, each]) => [name, ranged(name, each)]));
  const { directives } = known;
  return { ...directives, arg: all(directives.arg), let: all(directives.let), param: all(directives.param) };
}

export function resolveDefinitions(stated: Record<string, string>, known: BeforeBuild): Record<string, string> {
  const { directives, given } = known;
  const lazy = new Lazy();
  const texts = new Map([
    ...[...directives.param].map(([name, { text }]) => [name, text] as const),
    ...Object.entries(stated),
  ]);
  const isKnown = (name: string) =>
    isInputWord(name) || NUMBER_WORDS.has(name) || given.has(name) || texts.has(name) || isOutputName(name);
  const scope = scopeBeforeBuild(Object.fromEntries(texts), known, lazy);
  // Whatever is no arithmetic over known names is the compiler's to read: `float`, `convert_uchar_sat`, `0.5f`.
  const define = (name: string, text: string, line: number): string => {
    const word = NAME_WORDS.get(text);
    if (word) return word(known);
    const binding = peekBinding(text);
    if (binding?.kind !== 'value' || !namesIn(binding.expression).some(isKnown)) return text;
    return lazy.get(`-D ${name}`, { argument: name, line }, () => literal(evaluate(binding.expression, scope)));
  };
  return Object.fromEntries(
    [...texts].map(([name, text]) => {
      const directive = directives.param.get(name);
      const value = directive ? define(name, text, directive.line) : text;
      checkDefinition(name, value);
      return [name, value];
    }),
  );
}
