/** Turns a pass's expressions into formulas. Whatever no formula can say exactly becomes the number that it came to. */
import { evaluate, isMathsName, type Measure } from '../../../common/bindings/evaluate.js';
import { isOutputName, type Expression, type Value } from '../../../common/bindings/expression.js';
import { Failure } from '../../../common/findings/failure.js';
import { pixelBytes } from '../../../common/plan/buffer-format.js';
import { peekBinding } from '../../../common/plan/infer.js';
import { parseSizes } from '../../../common/plan/launch.js';
import { memoriesOf, memoryOf, type Memory } from '../../../common/plan/plan.js';
import { Resolver } from '../../../common/plan/resolver.js';
import type { Formula, Given, Side } from '../../../common/run/recording.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import type { Resources } from './resources.js';

const TRANSCENDENTAL = new Set(['exp', 'log', 'sin', 'cos', 'pow']);
const FLOAT_RESULT = new Set([...TRANSCENDENTAL, 'sqrt', 'ceil', 'floor', 'round', 'float']);
/** These give a floating value only if they take one. */
const LIKE_OPERANDS = new Set(['+', '-', '*', '/', '?', 'min', 'max', 'abs']);
const INTEGER_ONLY = new Set(['%', '&', '|', '^', '~', '<<', '>>']);

export const number = (value: Value): Formula => ({ kind: 'number', value, isFloat: typeof value === 'number' });
export const whole = (value: number): Formula => number(BigInt(value));

export function operation(operator: string, operands: Formula[], value?: Value): Formula {
  const counted = operator === '?' ? operands.slice(1) : operands;
  const isFloat = FLOAT_RESULT.has(operator) || (LIKE_OPERANDS.has(operator) && counted.some((each) => each.isFloat));
  return { kind: 'operation', operator, operands, isFloat, value };
}

export function times(a: Formula, b: Formula): Formula {
  const isOne = (each: Formula) => each.kind === 'number' && each.value === 1n;
  return isOne(a) ? b : isOne(b) ? a : operation('*', [a, b], BigInt(Number(a.value) * Number(b.value)));
}

export function asInteger(formula: Formula): Formula {
  if (!formula.isFloat) return formula;
  const value = formula.value === undefined ? undefined : BigInt(Math.trunc(Number(formula.value)));
  return formula.kind === 'number' ? number(value!) : operation('int', [formula], value);
}

/** The formula, as long as it came to what the plan has. */
export function agreeing(formula: Formula | undefined, value: Value): Formula {
  if (formula?.value === undefined || Number(formula.value) !== Number(value)) return number(value);
  return typeof value === 'bigint' ? asInteger(formula) : formula;
}

/** Libraries differ in the last bit of these functions, which shows in a double though not in a float. */
export function isTranscendental(formula: Formula): boolean {
  if (formula.kind === 'variable') return isTranscendental(formula.formula);
  return (
    formula.kind === 'operation' && (TRANSCENDENTAL.has(formula.operator) || formula.operands.some(isTranscendental))
  );
}

const isConstant = (formula: Formula): boolean =>
  formula.kind === 'number' || (formula.kind === 'operation' && formula.operands.every(isConstant));

/** Whether C and Python come to the same as a binding does, and it says more than its value would. */
function isPortable({ value, isFloat }: Formula, operator: string, operands: Formula[]): boolean {
  if (INTEGER_ONLY.has(operator) && operands.some((each) => each.isFloat)) return false;
  if (value === undefined) return true;
  const isLiteral = operands.every(isConstant);
  if (isLiteral && operands.length === 1 && '+-'.includes(operator)) return false;
  // Python refuses to divide by zero, and C works out literals in 32 bits.
  if (typeof value === 'number') return isFloat && Number.isFinite(value);
  return !isFloat && value === BigInt.asIntN(isLiteral ? 32 : 64, value);
}

/** Gives nothing where the work fails, as in the branch of a conditional that was not taken. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof Failure) return undefined;
    throw thrown;
  }
}

const variable = (name: string, formula: Formula, isFloat = formula.isFloat): Formula => ({
  kind: 'variable',
  name,
  formula,
  isFloat,
  value: formula.value,
});

const given = (name: string, from: Given, value: Value): Formula => ({
  kind: 'given',
  name,
  given: from,
  value,
  isFloat: typeof value === 'number',
});

export class Formulas {
  readonly resolver: Resolver;
  private readonly named = new Map<string, Formula>();
  /** `channels`, `white` and their kin, which the program's input cannot change. */
  private readonly words = new Set<Formula>();

  constructor(
    private readonly pass: ReadyPass,
    private readonly resources: Resources,
  ) {
    this.resolver = new Resolver(pass.facts);
  }

  /** `hasIndex` is for the item of an `array`, where `i` counts. */
  of(expression: Expression | undefined, hasIndex = false): Formula | undefined {
    if (!expression) return undefined;
    if (expression.kind === 'name' && hasIndex && expression.name === 'i') return { kind: 'index', isFloat: false };
    const value = ifPossible(() => evaluate(expression, this.resolver));
    const fixed = value === undefined ? undefined : number(value);
    const operate = (operator: string, parts: readonly Expression[]) => {
      const operands = parts.map((part) => this.of(part, hasIndex));
      if (!operands.every((each) => each !== undefined)) return fixed;
      const usesIndex = hasIndex && operands.some((each) => each.value === undefined);
      const formula = operation(operator, operands, usesIndex ? undefined : value);
      return isPortable(formula, operator, operands) ? formula : usesIndex ? undefined : fixed;
    };
    switch (expression.kind) {
      case 'name':
        return value === undefined ? undefined : this.name(expression.name, value);
      case 'element':
        return value === undefined ? undefined : this.element(expression, value);
      case 'call':
        return (
          (value === undefined ? undefined : this.measure(expression, value)) ??
          operate(expression.name, expression.operands)
        );
      case 'cast': {
        const isFloat = ['half', 'float', 'double'].includes(expression.to);
        const cast = operate(isFloat ? 'float' : 'int', [expression.operand]);
        if (isFloat || cast?.kind !== 'operation') return cast;
        // A cast may wrap, which the programs' one integer type would not.
        if (value === undefined) return ['int', 'long'].includes(expression.to) ? cast : undefined;
        return Math.trunc(Number(cast.operands[0]!.value)) === Number(value) ? cast : number(value);
      }
      case 'unary':
        return operate(expression.operator, [expression.operand]);
      case 'binary':
        return operate(expression.operator, expression.operands);
      case 'conditional':
        return operate('?', expression.operands);
      default:
        return fixed;
    }
  }

  /** A name as the pass's expressions know it, whose value is this. */
  name(name: string, value: Value): Formula {
    return this.once(name, () => this.define(name, value));
  }

  /** A scalar parameter, whose name a built-in word may hide from expressions. */
  parameter(name: string, value: Value): Formula {
    return this.once(`parameter ${name}`, () => {
      const { text, origin } = this.pass.facts.bindings.get(name)!;
      const formula = agreeing(this.written(text), value);
      const keepsType = formula.isFloat === (typeof value === 'number');
      if (keepsType && (formula.kind === 'variable' || formula.kind === 'given')) return formula;
      if (origin === 'inferred' && keepsType) return formula;
      return this.chosen(name, text, formula, value);
    });
  }

  size(parameter: string, side: Side): Formula {
    const { name, memory } = memoryOf(this.pass.plan, parameter)!;
    return { kind: 'size', side, parameter: name, isFloat: false, value: BigInt(memory[side]) };
  }

  localSize(): Formula[] | undefined {
    const { local, written } = this.pass.plan.launch;
    const sizes = parseSizes(written.local.text);
    return local?.map((size, i) => {
      const name = `local_${['width', 'height', 'depth'][i]!}`;
      return this.once(`local size ${i}`, () => variable(name, agreeing(this.of(sizes[i]), BigInt(size))));
    });
  }

  private once(key: string, make: () => Formula): Formula {
    const formula = this.named.get(key) ?? make();
    this.named.set(key, formula);
    return formula;
  }

  private written(text: string | undefined): Formula | undefined {
    const binding = peekBinding(text);
    return binding?.kind === 'value' ? this.of(binding.expression) : undefined;
  }

  private isFixed(formula: Formula): boolean {
    if (formula.kind === 'operation') return formula.operands.every((each) => this.isFixed(each));
    return formula.kind === 'number' || this.words.has(formula);
  }

  /** What depends on nothing that could change is a setting of the whole program. */
  private chosen(name: string, text: string, formula: Formula, value: Value): Formula {
    if (!this.isFixed(formula)) return variable(name, formula, typeof value === 'number');
    return given(name, this.resources.setting(this.pass.reporter.report.step, { name, value, written: text }), value);
  }

  private define(name: string, value: Value): Formula {
    const { bindings, settings, directives, defines } = this.pass.facts;
    if (name === 'width' || name === 'height') return this.pictureSize(name, value);
    if (name === 'local_width' || name === 'local_height') {
      return agreeing(this.localSize()?.[name === 'local_width' ? 0 : 1], value);
    }
    if (name !== 'channels' && bindings.has(name)) return this.parameter(name, value);
    const setting = settings.get(name)?.text;
    if (setting) return this.chosen(name, setting, agreeing(this.written(setting), value), value);
    if (Object.hasOwn(defines, name)) {
      const text = this.pass.request.defines?.[name] ?? directives.param.get(name)?.text;
      return variable(name, agreeing(this.written(text), value), typeof value === 'number');
    }
    const word = isMathsName(name) ? number(value) : variable(name, number(value));
    this.words.add(word);
    return word;
  }

  private pictureSize(side: Side, value: Value): Formula {
    const source = this.resolver.picture();
    if (!source) return variable(side, number(value));
    const own = memoriesOf(this.pass.plan).find(
      ({ initial, memory }) =>
        'source' in initial && this.resources.isSame(initial.source, source) && memory[side] === Number(value),
    );
    if (own) return variable(side, this.size(own.name, side));
    const of = this.resources.find(source);
    const setting = () => this.resources.setting(-1, { name: side, value, written: '' });
    return given(side, of ? { kind: 'size', side, of } : setting(), value);
  }

  private measure(call: Extract<Expression, { kind: 'call' }>, value: Value): Formula | undefined {
    const [operand] = call.operands;
    if (operand?.kind !== 'name' || !['width', 'height', 'channels', 'step', 'count'].includes(call.name)) return;
    const { name } = operand;
    const earlier = isOutputName(name) ? this.resources.find(this.pass.facts.upstream.output(name)) : undefined;
    const memory = earlier?.memory ?? memoryOf(this.pass.plan, name)?.memory;
    if (!memory) return number(value);
    const size = (side: Side) =>
      earlier
        ? this.once(`${side}(${name})`, () =>
            given(`${name}_${side}`, { kind: 'size', side, of: earlier }, BigInt(memory[side])),
          )
        : this.size(name, side);
    return agreeing(measured(call.name as Measure, memory, size), value);
  }

  private element({ name, operand, member }: Extract<Expression, { kind: 'element' }>, value: Value): Formula {
    const index = Number(evaluate(operand, this.resolver));
    const place = this.resources.element(this.pass.facts.upstream.output(name), index, member);
    const label = [name.split('.').at(-1), index, member].filter((part) => part !== undefined).join('_');
    return this.once(`${name}[${index}].${member ?? ''}`, () =>
      given(label, { kind: 'element', name: label, value, ...place }, value),
    );
  }
}

function measured(measure: Measure, memory: Memory, size: (side: Side) => Formula): Formula | undefined {
  if (measure === 'width' || measure === 'height') return size(measure);
  if (measure === 'channels') return undefined;
  const bytes = pixelBytes(memory.format);
  if (measure === 'step') return times(size('width'), whole(bytes));
  const pixels = memory.dimensions === 1 ? size('width') : times(size('width'), size('height'));
  const element = memory.element?.size ?? bytes;
  if (bytes % element === 0) return times(pixels, whole(bytes / element));
  const rounded = operation('roundup', [times(pixels, whole(bytes)), whole(element)], BigInt(memory.bytes));
  return operation('/', [rounded, whole(element)], BigInt(memory.bytes / element));
}
