/** Resolves a parsed expression's names, and gives the formula with its type and value. */
import { counted } from '../digits.js';
import { fail, Failure } from '../findings/failure.js';
import { FUNCTIONS, isTrue, refuseValue, resultType, type Value } from './arithmetic.js';
import { isOutputName, type Expression } from './expression.js';
import { asInteger, cast, constant, operation, whole, type Formula, type Known } from './formula.js';

const MEASURES = ['width', 'height', 'depth', 'channels', 'step', 'count', 'slope', 'intercept'] as const;
export type Measure = (typeof MEASURES)[number];

export interface Scope {
  /** Undefined for a name that it does not know. */
  value(name: string): Formula | undefined;
  /** `width(dst)` and its kin: a size of another parameter's memory. */
  measure(measure: Measure, parameter: string): Known;
  /** One value of an earlier pass's output. It is only read if it `isTaken`. */
  element(output: string, index: Formula, member: string | undefined, isTaken: boolean): Formula;
  /** For a branch that is not taken: where the work fails it gives nothing, and nothing is reported. */
  aside<T>(work: () => T): T | undefined;
}

const CONSTANTS = new Map<string, Known>([
  ['true', whole(1)],
  ['false', whole(0)],
  ['M_PI', constant(Math.PI)],
  ['M_PI_F', constant(Math.fround(Math.PI), 'float')],
  ['FLT_MAX', constant(3.4028234663852886e38, 'float')],
  ['INFINITY', constant(Infinity, 'float')],
  ['NAN', constant(NaN, 'float')],
  ['Infinity', constant(Infinity)],
  ['NaN', constant(NaN)],
]);

/** A constant or a function, which means the same in every scope. */
export const isMathsName = (name: string): boolean =>
  CONSTANTS.has(name) || FUNCTIONS.some((names) => names.includes(name));

function operate(operator: string, operands: Formula[], isTaken: boolean): Formula {
  try {
    return operation(operator, ...operands);
  } catch (thrown) {
    if (isTaken || !(thrown instanceof Failure)) throw thrown;
    return { kind: 'operation', operator, operands, type: resultType(operator, operands) };
  }
}

/** The branch that is not taken counts for the type, as in C. If it names what is not there, it is left out. */
function branching(operator: string, parts: readonly Expression[], scope: Scope, isTaken: boolean): Formula {
  const condition = resolve(parts[0]!, scope, isTaken);
  const holds = condition.value === undefined ? undefined : isTrue(condition.value);
  const branches = parts.slice(1).map((part, i) => {
    const isPassedOver = holds === (operator === '||' || i === 1);
    return isPassedOver ? scope.aside(() => resolve(part, scope, false)) : resolve(part, scope, isTaken);
  });
  if (branches.every((each) => each !== undefined)) return operate(operator, [condition, ...branches], isTaken);
  return branches.find(Boolean) ?? operation('!=', condition, whole(0));
}

function call(name: string, operands: readonly Expression[], scope: Scope, isTaken: boolean): Formula {
  const [first, second] = operands;
  const measure = MEASURES.find((each) => each === name);
  if (measure && first?.kind === 'name' && !second) return scope.measure(measure, first.name);
  if (!FUNCTIONS[operands.length - 1]?.includes(name)) {
    const [single, pair] = FUNCTIONS.map((names) => names.join(', '));
    refuseValue(
      `${name}() with ${counted(operands.length, 'argument')} does not give a number.`,
      `Of one number there are ${single}; of two, ${pair}; of a buffer or image parameter, ${MEASURES.join(', ')}.`,
    );
  }
  const resolved = operands.map((each) => resolve(each, scope, isTaken));
  return operate(name, resolved, isTaken);
}

function lookUp(name: string, scope: Scope): Formula {
  return (
    scope.value(name) ??
    CONSTANTS.get(name) ??
    fail('binding-unknown-name', {
      message: `\`${name}\` is not a number that a binding knows.`,
      fix: isOutputName(name)
        ? `For one value of an earlier pass's output, write ${name}[0].`
        : 'Use width, height, depth, channels, local_width, local_height, a -D value or another scalar argument.',
    })
  );
}

/** What `isTaken` has a value or is refused. */
export function resolve(expression: Expression, scope: Scope, isTaken: boolean): Formula {
  switch (expression.kind) {
    case 'number':
      return expression;
    case 'name':
      return lookUp(expression.name, scope);
    case 'element': {
      const { name, operand, member } = expression;
      const index = isTaken
        ? evaluateSize(operand, scope, `The index into ${name}`, 0)
        : asInteger(resolve(operand, scope, false));
      return scope.element(name, index, member, isTaken);
    }
    case 'call':
      return call(expression.name, expression.operands, scope, isTaken);
    case 'cast':
      return cast(resolve(expression.operand, scope, isTaken), expression.to);
    case 'operation': {
      const { operator, operands } = expression;
      if (operator === '?' || operator === '&&' || operator === '||')
        return branching(operator, operands, scope, isTaken);
      const resolved = operands.map((each) => resolve(each, scope, isTaken));
      return operate(operator, resolved, isTaken);
    }
    case 'list':
      return refuseValue(`One number is wanted, not a list of ${expression.items.length}.`, 'Give a single value.');
    case 'string':
      return refuseValue(
        'A number is wanted, not text in quotes.',
        'Remove the quotes, or write file("name") for a file.',
      );
    case 'named':
      return refuseValue(`\`${expression.name}=\` has no meaning here.`, 'Give the value alone.');
  }
}

export const evaluate = (expression: Expression, scope: Scope): Known => resolve(expression, scope, true) as Known;

export const numberOf = ({ value }: { readonly value: Value }): number => Number(value);

/** A size or count: a whole number of at least `least`. `what` starts the sentence that refuses it. */
export function evaluateSize(expression: Expression, scope: Scope, what: string, least = 1): Known {
  const formula = evaluate(expression, scope);
  const value = numberOf(formula);
  if (Number.isSafeInteger(value) && value >= least) return asInteger(formula);
  return refuseValue(
    `${what} comes to ${value}, and must be a whole number from ${least} to 2^53.`,
    Number.isInteger(value)
      ? `Make it at least ${least}, for example with max(${least}, …).`
      : 'Round it with ceil(…).',
  );
}

/** A scope that notes in `used` whatever it is asked for, as a user would write it. */
export function watching(scope: Scope, used: Map<string, Known>): Scope {
  const noted = <F extends Formula | undefined>(name: string, found: F): F => {
    if (found?.value !== undefined) used.set(name, found as Known);
    return found;
  };
  return {
    value: (name) => noted(name, scope.value(name)),
    measure: (measure, name) => noted(`${measure}(${name})`, scope.measure(measure, name)),
    element: (name, index, member, isTaken) =>
      noted(`${name}[${index.value}]${member ? `.${member}` : ''}`, scope.element(name, index, member, isTaken)),
    aside: (work) => scope.aside(work),
  };
}

/** A scope in which `names` come before everything else. */
export function withNames(scope: Scope, names: (name: string) => Formula | undefined): Scope {
  return {
    value: (name) => names(name) ?? scope.value(name),
    measure: (measure, parameter) => scope.measure(measure, parameter),
    element: (...place) => scope.element(...place),
    aside: (work) => scope.aside(work),
  };
}
