/** Follows values through a kernel's expressions, and lists the accesses that they make. */
import type { CType } from '../facts.js';
import {
  brightest,
  COLOURS,
  imageSide,
  isCoordinate,
  isGlobalId,
  isUniform,
  type IndexedAccess,
} from './indexed-access.js';
import { constant, numberOf, symbol, symbolsOf, type Polynomial } from './polynomial.js';
import { imageFunction, vectorTransfer } from '../syntax/builtins.js';
import {
  bare,
  variableOf,
  type Call,
  type Expression,
  type FunctionNode,
  type Statement,
  type Variable,
} from '../syntax/tree.js';
import { isArithmetic, isFloating, isInteger, swizzle, targetOf, UNKNOWN } from '../syntax/types.js';
import { addressOf, builtinAccesses, modeOf, wholePath, type Mode } from '../analysis/accesses.js';
import { builtinValue } from './calls.js';
import type { Reach } from '../analysis/reach.js';
import { namesOtherComponents } from '../analysis/usage.js';
import { exactly, isSpread, membersNamed, rangeOf, sizeOf, Values, type Value } from './values.js';

const MAX_STEPS = 40_000;
export const GIVE_UP = new Error('The kernel is too intricate to follow.');

/** What holds at one point of the code. */
export interface State {
  variables: Map<Variable, Value>;
  limits: Polynomial[];
  isReached: boolean;
}

function isAddition(node: Expression): boolean {
  if (node.kind === 'call') return /^atom(ic)?_(fetch_)?(inc|add)/.test(node.name);
  const { parent } = wholePath(node);
  return parent !== undefined && 'operator' in parent && ['++', '+='].includes(parent.operator);
}

/** `(v, 0, 0, 0)`, one value in all four, or `(v, 0, 0, 1)` where v is more than the red that was read. */
function isOneChannel(pixel: Value): boolean {
  const [first, ...others] = pixel.components!;
  const isZero = ({ low, high }: Value) => numberOf(low) === 0 && numberOf(high) === 0;
  const isComputed = !first!.sample && !isUniform(first!.form) && numberOf(others[2]?.form) !== undefined;
  return isSpread(pixel) || others.every((each, i) => isZero(each) || (i === 2 && isComputed));
}

export abstract class Evaluation {
  readonly accesses: IndexedAccess[] = [];
  readonly values = new Values();
  protected state: State = { variables: new Map(), limits: [], isReached: true };
  private steps = 0;
  /** For a private array of pointers or indices, such as a window's rows: what any of its elements is. */
  private readonly elements = new Map<Variable, Value>();

  /** `isHasty` passes over the functions that only compute colours, which is where most of a long kernel's steps go. */
  constructor(
    protected readonly reach: Reach,
    private readonly isHasty: boolean,
  ) {}

  protected abstract invoke(callee: FunctionNode, operands: Value[]): Value;
  protected abstract resultOf(body: Statement): Value;
  protected abstract choose(condition: Expression, then: () => Value, otherwise: () => Value): Value;

  protected spend(steps: number): void {
    if ((this.steps += steps) > MAX_STEPS) throw GIVE_UP;
  }

  protected evaluate(expression: Expression): Value {
    this.spend(1);
    const { values } = this;
    const node = bare(expression);
    const { type } = node;
    if (node.value !== undefined && Number.isFinite(Number(node.value)))
      return { ...exactly(constant(Number(node.value))), isFloat: isFloating(type) };
    const pointed = this.pointedAt(node);
    if (pointed && node.kind === 'unary') return this.read(pointed, type);
    const element = node.kind === 'index' && this.elements.get(variableOf(node.base)!);
    if (element) {
      this.evaluate(node.index);
      return element;
    }
    const place = pointed ? undefined : this.locate(node);
    if (place) return type.kind === 'array' ? place : this.touch(place, node, type, modeOf(node) as Mode);
    switch (node.kind) {
      case 'name':
        return this.read(node.variable, type);
      case 'cast':
        return values.convert(this.evaluate(node.operand), type);
      case 'unary':
        return this.unary(node);
      case 'binary': {
        const { operator, left, right } = node;
        const unknown = () => values.unknown({ low: [], high: constant(1) });
        if (operator === '&&' || operator === '||') return this.choose(node, unknown, unknown);
        const [a, b] = [this.evaluate(left), this.evaluate(right)];
        if (operator === ',') return b;
        return targetOf(right.type) ? this.operate(operator, right.type, b, a) : this.operate(operator, type, a, b);
      }
      case 'assign': {
        const right = this.evaluate(node.right);
        const count = this.accesses.length;
        const left = this.evaluate(node.left);
        for (const access of this.accesses.slice(count)) if (access.mode === 'write') access.greatest = right.high;
        const value = node.operator === '=' ? right : this.operate(node.operator.slice(0, -1), type, left, right);
        return this.write(node.left, value);
      }
      case 'step': {
        const before = this.evaluate(node.operand);
        const after = this.write(node.operand, this.operate(node.operator[0]!, type, before, exactly(constant(1))));
        return node.postfix ? before : after;
      }
      case 'conditional': {
        const arm = (value: Expression) => () => values.convert(this.evaluate(value), type);
        if (node.condition.value !== undefined) return arm(node.condition.value ? node.then : node.otherwise)();
        return this.choose(node.condition, arm(node.then), arm(node.otherwise));
      }
      case 'member': {
        const whole = pointed ? this.read(pointed, pointed.type) : this.evaluate(node.base);
        const picked = membersNamed(pointed?.type ?? node.base.type, node.name)?.map((i) => whole.components?.[i]);
        if (!picked?.every((each) => each !== undefined)) return this.anything(type, [whole]);
        return picked.length === 1 ? picked[0]! : { ...whole, components: picked };
      }
      case 'index':
        return this.anything(type, [this.evaluate(node.base), this.evaluate(node.index)]);
      case 'vector':
      case 'list': {
        const parts = node.operands.map((each) => this.evaluate(each));
        if (type.kind !== 'vector')
          return { ...values.unknown(), components: ['struct', 'array'].includes(type.kind) ? parts : undefined };
        const components = parts.flatMap((each) => each.components ?? each);
        const isRepeated = node.kind === 'vector' && components.length === 1;
        while (components.length < type.length) components.push(isRepeated ? components[0]! : exactly([]));
        return values.convert({ ...values.unknown(), components }, type);
      }
      case 'call':
        return this.call(node);
      case 'statements':
        return this.resultOf(node.body);
      default:
        return this.anything(type, []);
    }
  }

  /** A pointer moves by whole elements. */
  protected operate(operator: string, type: CType, a: Value, b: Value): Value {
    const { values } = this;
    const target = targetOf(type);
    if (target && (operator === '+' || operator === '-'))
      return this.moved(a, b, sizeOf(target) * (operator === '-' ? -1 : 1));
    const result = values.each(type, [a, b], (left, right) => values.binary(operator, left, right));
    return isInteger(type) ? values.convert(result, type) : result;
  }

  protected assign(variable: Variable, value: Value): Value {
    const converted = this.values.convert(value, variable.type);
    if (variable.type.kind === 'array') {
      for (const each of value.components ?? []) this.keepElement(variable, each);
      return converted;
    }
    const { sample } = converted;
    for (const colour of ['red', 'blue'] as const)
      if (sample && COLOURS[colour].test(variable.name)) sample.access[colour] = sample.byte;
    this.state.variables.set(variable, converted);
    return converted;
  }

  protected anything(type: CType, madeOf?: Value[]): Value {
    const scalar = () => ({ ...this.values.unknown(rangeOf(type), madeOf), isFloat: isFloating(type) });
    return this.values.each(type, [], scalar);
  }

  private read(variable: Variable | undefined, type: CType): Value {
    return (variable && type.kind !== 'array' && this.state.variables.get(variable)) || this.anything(type, []);
  }

  /** The variable behind `*p` or `p->member`. */
  private pointedAt(node: Expression): Variable | undefined {
    const address = node.kind === 'index' ? undefined : addressOf(node);
    const pointer = address && variableOf(address);
    return pointer && this.state.variables.get(pointer)?.target;
  }

  private keepElement(array: Variable | undefined, value: Value): void {
    const element = array?.type.kind === 'array' && array.space !== 'local' ? array.type.element : UNKNOWN;
    const isPlace = element.kind === 'pointer' || (element.kind === 'scalar' && isInteger(element));
    const known = this.elements.get(array!);
    if (known) this.elements.set(array!, this.values.either(known, value));
    else if (isPlace && (value.parameter ?? symbolsOf(value.form).some(isGlobalId))) this.elements.set(array!, value);
  }

  private write(target: Expression, value: Value): Value {
    const node = bare(target);
    const pointed = this.pointedAt(node);
    const variable = node.kind === 'unary' ? pointed : variableOf(node);
    if (variable) return this.assign(variable, value);
    if (node.kind === 'index') this.keepElement(variableOf(node.base), value);
    if ((node.kind !== 'member' && node.kind !== 'index') || (addressOf(node) && !pointed)) return value;
    const holder = pointed ?? variableOf(node.base) ?? this.pointedAt(bare(node.base));
    const { type } = holder ?? node.base;
    const components = (holder && this.state.variables.get(holder)?.components?.slice()) ?? [];
    const picked = holder && node.kind === 'member' ? membersNamed(type, node.name) : undefined;
    picked?.forEach((at, i) => (components[at] = (type.kind === 'vector' && value.components?.[i]) || value));
    const whole = picked ? { ...this.values.unknown(), components } : this.anything(type);
    if (pointed) this.assign(pointed, whole);
    else this.write(node.base, whole);
    return value;
  }

  private unary({ operator, operand, type }: Expression & { kind: 'unary' }): Value {
    if (operator === '&')
      return this.locate(bare(operand)) ?? { ...this.values.unknown(), target: variableOf(operand) };
    const value = this.evaluate(operand);
    return operator === '-' || operator === '+'
      ? this.operate(operator, type, exactly([]), value)
      : this.anything(type, [value]);
  }

  private moved(pointer: Value, count: Value, bytes: number): Value {
    const step = this.values.binary('*', count, exactly(constant(bytes)));
    return { ...this.values.binary('+', pointer, step), parameter: pointer.parameter, target: pointer.target };
  }

  /** Where an object lies, if that is in memory. */
  private locate(node: Expression): Value | undefined {
    const address = addressOf(node);
    if (node.kind === 'unary') return address && this.evaluate(address);
    if (node.kind !== 'index' && node.kind !== 'member') return undefined;
    const start = address ? this.evaluate(address) : this.locate(bare(node.base));
    if (!start) return undefined;
    if (node.kind === 'index') {
      const index = this.evaluate(address === node.index ? node.base : node.index);
      return this.moved(start, index, sizeOf(node.type));
    }
    const { type } = node.base;
    const [first = 0] = (type.kind === 'vector' && swizzle(node.name, type.length)) || [];
    return this.moved(start, exactly(constant(first)), sizeOf(node.type));
  }

  private record(parameter: string, node: Expression, mode: Mode, at: Value, bytes: number): IndexedAccess {
    const own = symbolsOf(at.form);
    const isPlace = (name: string) => isCoordinate(name) && (isGlobalId(name) || own.includes(name));
    const access: IndexedAccess = {
      parameter,
      mode: mode === 'update' && isAddition(node) ? 'add' : mode,
      line: this.reach.place(node).line,
      offset: at.form,
      last: at.high,
      bytes,
      limits: this.state.limits.filter((limit) => symbolsOf(limit).some(isPlace)),
      shifts: [],
    };
    if (this.state.isReached) this.accesses.push(access);
    return access;
  }

  /** Lists an access, and gives what it reads. */
  private touch(at: Value, node: Expression, type: CType, mode: Mode, bytes = sizeOf(type)): Value {
    const { parameter } = at;
    if (at.target && mode !== 'read') this.assign(at.target, this.anything(at.target.type));
    if (!parameter) {
      this.touchUntraced(node, mode, bytes);
      return this.anything(type);
    }
    const access = this.record(parameter, node, mode, at, bytes);
    if (mode !== 'read') return this.anything(type);
    return this.loaded(access, node, type, isInteger(type) && !rangeOf(type).high, isUniform(at.form));
  }

  private loaded(access: IndexedAccess, node: Expression, type: CType, isBounded: boolean, isFixed = false): Value {
    const range = isBounded ? { low: [], high: symbol(brightest(access.parameter)) } : {};
    const whole = this.anything(type, isFixed ? [] : undefined);
    const lanes = (whole.components ?? [whole]).map((lane, i, { length }) => ({
      ...lane,
      ...range,
      sample: { access, byte: i * Math.floor(access.bytes / length) },
    }));
    if (!whole.components) return lanes[0]!;
    access.namesComponents = namesOtherComponents(node, this.reach);
    return { ...whole, components: lanes };
  }

  /** An access through a pointer that was lost track of may be to any parameter that it can come from. */
  private touchUntraced(node: Expression, mode: Mode, bytes: number): void {
    let part = node;
    while (!addressOf(part) && (part.kind === 'member' || part.kind === 'index')) part = bare(part.base);
    const addresses = node.kind === 'call' ? node.operands : [addressOf(part)!];
    for (const address of addresses.filter(({ type }) => type.kind === 'pointer' && type.space !== 'local')) {
      const { roots, open } = this.reach.origins(address);
      for (const each of this.reach.kernel.parameters)
        if (each.type.kind === 'pointer' && (open || roots.has(each)))
          this.record(each.name, node, mode, this.values.unknown(), bytes);
    }
  }

  private call(node: Call): Value {
    const { name, type } = node;
    const operands = node.operands.map((each) => this.evaluate(each));
    const callees = this.reach.callees(name).filter(({ parameters }) => parameters.length === operands.length);
    const spelt = (types: { type: CType }[]) => JSON.stringify(types.map((each) => each.type));
    const callee = callees.find(({ parameters }) => !callees[1] || spelt(parameters) === spelt(node.operands));
    if (callees[0] && this.isHasty && this.onlyComputes(node, operands)) return this.anything(type);
    if (callees[0]) {
      const result = this.values.convert(this.invoke(callee ?? callees[0], operands), type);
      return callee ? result : this.anything(type);
    }
    if (imageFunction(name)) return this.touchImage(node, operands);
    const accesses = builtinAccesses(node);
    if (!accesses) return builtinValue(this.values, name, type, operands);
    const transfer = vectorTransfer(name);
    const results = accesses.map(({ address, mode, type: element }) => {
      const pointer = operands[node.operands.indexOf(address)]!;
      const size = sizeOf(targetOf(address.type) ?? UNKNOWN);
      if (transfer) {
        const at = this.moved(pointer, operands.at(-2) ?? exactly([]), size * transfer.stride);
        return this.touch(at, node, transfer.store ? element : type, mode, size * transfer.length);
      }
      if (!name.startsWith('async_')) return this.touch(pointer, node, element, mode);
      const index = this.values.binary('%', this.values.unknown(), operands[2] ?? pointer);
      const stride = name.includes('strided') ? operands[3] : undefined;
      return this.touch(
        this.moved(pointer, stride ? this.values.binary('*', index, stride) : index, size),
        node,
        element,
        mode,
      );
    });
    return transfer && !transfer.store && results[0] ? results[0] : this.anything(type);
  }

  private onlyComputes({ type, operands }: Call, values: Value[]): boolean {
    const isMemory = operands.some((each) => targetOf(each.type) ?? !isArithmetic(each.type));
    return !isMemory && (isFloating(type) || values.some(({ sample }) => sample));
  }

  private touchImage(node: Call, operands: Value[]): Value {
    const { values } = this;
    const isRead = node.name.startsWith('read');
    const parameter = operands[0]?.parameter;
    const [x, y, z] = (isRead ? operands.at(-1) : operands[1])?.components ?? [];
    if (!parameter) return this.anything(node.type);
    const row = exactly(symbol(imageSide(parameter, 'width')));
    // Texture coordinates say nothing of how many work-items the picture takes.
    const isInPixels = ({ isFloat, form }: Value) => !isFloat || symbolsOf(form).every(isCoordinate);
    const slices = z && values.binary('*', z, exactly(symbol(imageSide(parameter, 'height'))));
    const rows = y && slices ? values.binary('+', y, slices) : y;
    const at =
      x && rows && [x, y!].every(isInPixels) ? values.binary('+', x, values.binary('*', rows, row)) : values.unknown();
    const access = this.record(parameter, node, isRead ? 'read' : 'write', at, 1);
    if (isRead) return this.loaded(access, node, node.type, true);
    access.isOneChannel = isOneChannel(
      values.convert(operands.at(-1)!, { kind: 'vector', scalar: 'float', length: 4 }),
    );
    return values.unknown();
  }
}
