/** Evaluates a kernel's expressions for one work-item, and lists the memory that they touch. */
import { addressOf, builtinAccesses, modeOf, type Mode } from '../../source/analysis/accesses.js';
import { Interpreter, isExposed } from '../../source/analysis/interpreter.js';
import type { Reach } from '../../source/analysis/reach.js';
import type { CType } from '../../source/facts.js';
import { conversion, imageFunction, vectorTransfer, WORK_ITEM_FUNCTIONS } from '../../source/syntax/builtins.js';
import { COMPARISONS } from '../../source/syntax/constants.js';
import { bare, variableOf } from '../../source/syntax/tree.js';
import type { Call, Expression, FunctionNode, Variable } from '../../source/syntax/tree.js';
import { bytesOf, commonType, lengthOf, SCALAR_BYTES, swizzle, targetOf } from '../../source/syntax/types.js';
import type { Storage } from '../format/schema.js';
import { converted, eachLane, FUNCTIONS, laneOf, OPERATORS, pointerIn } from './integers.js';
import type { Integer, Pointer, Value } from './integers.js';

export interface KnownLaunch {
  global: number[];
  local?: number[];
  offset: number[];
  /** By parameter. */
  values: Value[];
  images: Storage['image'][];
}

export interface Touch extends Pointer {
  mode: Mode;
  bytes: number;
  /** It happens whatever the data is. */
  isSure: boolean;
  isAfterBarrier: boolean;
  node: Expression;
}

export abstract class Evaluation extends Interpreter<Value> {
  readonly touches: Touch[] = [];
  /** It may touch more than is listed. */
  isPartial = false;
  protected isSure = true;
  private isAfterBarrier = false;

  constructor(
    protected readonly reach: Reach,
    private readonly launch: KnownLaunch,
    private readonly ids: number[],
  ) {
    super();
  }

  protected abstract invoke(callee: FunctionNode, operands: Value[]): Value;
  protected abstract choose(truth: boolean | undefined, then: () => Value, otherwise: () => Value): Value;

  protected set(variable: Variable, value: Value): Value {
    const held = converted(value, variable.type);
    this.variables.set(variable, isExposed(variable) ? undefined : held);
    return held;
  }

  protected test(condition: Expression): boolean | undefined {
    const value = this.evaluate(condition);
    return typeof value === 'number' ? value !== 0 : pointerIn(value) && !pointerIn(value)!.isNull;
  }

  protected evaluate(expression: Expression): Value {
    this.spend();
    const node = bare(expression);
    const { type } = node;
    if (typeof node.value === 'bigint') return converted(Number(node.value), type);
    const address = addressOf(node);
    if (address) return this.follow(node, address);
    switch (node.kind) {
      case 'name':
        return node.variable && this.variables.get(node.variable);
      case 'cast':
        return converted(this.evaluate(node.operand), type);
      case 'unary':
        return this.unary(node.operator, node.operand, type);
      case 'binary':
        return this.binary(node.operator, node.left, node.right, type);
      case 'assign': {
        const [right, left] = [this.evaluate(node.right), this.evaluate(node.left)];
        return this.assign(
          node.left,
          node.operator === '=' ? right : operate(node.operator.slice(0, -1), type, left, right),
        );
      }
      case 'step': {
        const before = this.evaluate(node.operand);
        const after = this.assign(node.operand, operate(node.operator[0]!, type, before, 1));
        return node.postfix ? before : after;
      }
      case 'conditional': {
        const arm = (value: Expression) => () => converted(this.evaluate(value), type);
        return this.choose(this.test(node.condition), arm(node.then), arm(node.otherwise));
      }
      case 'member': {
        const whole = this.evaluate(node.base);
        if (!Array.isArray(whole)) return pointerIn(whole) && moved(whole, undefined, 0);
        const lanes = swizzle(node.name, whole.length)?.map((i) => whole[i]);
        return lanes?.length === 1 ? lanes[0] : lanes;
      }
      case 'vector':
      case 'list': {
        const lanes = node.operands.flatMap((operand) => {
          const value = this.evaluate(operand);
          return Array.from({ length: lengthOf(operand.type) }, (_, i) => laneOf(value, i));
        });
        return converted(lanes.length === 1 ? lanes[0] : lanes, type);
      }
      case 'call':
        return this.call(node);
      case 'index':
        return laneOf(this.evaluate(node.base), laneOf(this.evaluate(node.index)) ?? -1);
      default:
        this.isPartial ||= node.kind === 'statements';
        return undefined;
    }
  }

  private follow(node: Expression, address: Expression): Value {
    const start = this.evaluate(address);
    const index = node.kind === 'index' ? this.evaluate(node.base === address ? node.index : node.base) : 0;
    const place = moved(start, node.kind === 'member' ? undefined : index, bytesOf(node.type));
    const mode = modeOf(node);
    if (mode === 'address') return place;
    this.touch(place, address.type, mode, bytesOf(node.type) ?? 1, node);
    return undefined;
  }

  private touch(place: Pointer | undefined, through: CType, mode: Mode, bytes: number, node: Expression): void {
    const { isSure, isAfterBarrier } = this;
    if (place) this.touches.push({ ...place, mode, bytes, isSure, isAfterBarrier, node });
    else this.isPartial ||= through.kind === 'image' || (through.kind === 'pointer' && through.space === 'global');
  }

  private assign(target: Expression, value: Value): Value {
    const node = bare(target);
    const variable = variableOf(node);
    if (variable) return this.set(variable, value);
    if (addressOf(node) || (node.kind !== 'member' && node.kind !== 'index')) return undefined;
    const whole = this.variables.get(variableOf(node.base)!);
    const lanes = Array.isArray(whole) && node.kind === 'member' ? swizzle(node.name, whole.length) : undefined;
    const changed = (each: Integer, i: number) => (lanes?.includes(i) ? laneOf(value, lanes.indexOf(i)) : each);
    return void this.assign(node.base, lanes && (whole as Integer[]).map(changed));
  }

  private unary(operator: string, operand: Expression, type: CType): Value {
    if (operator === '!' && type.kind !== 'vector') {
      const truth = this.test(operand);
      return truth === undefined ? undefined : Number(!truth);
    }
    const value = this.evaluate(operand);
    if (operator === '&') return variableOf(operand) ? undefined : pointerIn(value);
    return eachLane(type, [value], (each) => ({ '-': 0 - each, '+': each, '~': -each - 1 })[operator]);
  }

  private binary(operator: string, left: Expression, right: Expression, type: CType): Value {
    if ((operator === '&&' || operator === '||') && type.kind !== 'vector') {
      const rest = () => {
        const truth = this.test(right);
        return truth === undefined ? undefined : Number(truth);
      };
      const truth = this.test(left);
      return operator === '&&' ? this.choose(truth, rest, () => 0) : this.choose(truth, () => 1, rest);
    }
    const [a, b] = [this.evaluate(left), this.evaluate(right)];
    if (operator === ',') return b;
    const compare = COMPARISONS.get(operator);
    if (!compare) return targetOf(right.type) ? operate(operator, type, b, a) : operate(operator, type, a, b);
    const operands = [a, b].map((each) => converted(each, commonType(left.type, right.type)));
    return eachLane(type, operands, (p, q) => (compare(p, q) ? (type.kind === 'vector' ? -1 : 1) : 0));
  }

  private call(node: Call): Value {
    const { name, type } = node;
    const operands = node.operands.map((each) => this.evaluate(each));
    const [callee, overload] = this.reach.callees(name);
    if (callee && !overload) return this.invoke(callee, operands);
    const [first] = operands;
    const image = this.launch.images[pointerIn(first)?.parameter ?? -1];
    if (WORK_ITEM_FUNCTIONS.has(name)) return this.workItem(name, laneOf(first));
    if (imageFunction(name)) {
      this.touchImage(node, operands);
      return undefined;
    }
    if (image)
      return { width: image.sizes[0], height: image.sizes[1], dim: image.sizes }[name.replace('get_image_', '')];
    if (FUNCTIONS.has(name)) return eachLane(type, operands, FUNCTIONS.get(name)!);
    if (conversion(name)?.reinterprets === false && !name.includes('_sat')) return converted(first, type);
    if ((name === 'any' || name === 'all') && Array.isArray(first) && !first.includes(undefined))
      return Number(first[name === 'any' ? 'some' : 'every']((each) => each! < 0));
    this.isAfterBarrier ||= name.endsWith('barrier');
    const accesses = callee ? undefined : builtinAccesses(node);
    this.isPartial ||= name.startsWith('async_') || (!accesses && operands.some(pointerIn));
    for (const { address, mode, type: element } of accesses ?? []) {
      const transfer = vectorTransfer(name);
      const lane = 'scalar' in element ? SCALAR_BYTES[element.scalar] : 1;
      const start = operands[node.operands.indexOf(address)];
      const place = transfer ? moved(start, operands.at(-2), transfer.stride * lane) : pointerIn(start);
      this.touch(place, address.type, mode, transfer ? transfer.length * lane : (bytesOf(element) ?? 1), node);
    }
    return undefined;
  }

  /** A write outside an image counts as one past its end. A read there is for its sampler to deal with. */
  private touchImage(node: Call, operands: Value[]): void {
    const mode = imageFunction(node.name)!.direction;
    const start = pointerIn(operands[0]);
    const { sizes = [0, 0, 0], pixelBytes = 1 } = this.launch.images[start?.parameter ?? -1] ?? {};
    const at = mode === 'write' ? operands[1] : operands.at(-1);
    const [x, y, z] = [...[at].flat(), 0, 0].map((each) => laneOf(each));
    const isInside = [x, y, z].every((each, i) => each !== undefined && each >= 0 && each < sizes[i]!);
    const isOutside = mode === 'write' && !isInside && ![x, y, z].includes(undefined);
    const pixel = isInside
      ? (z! * sizes[1] + y!) * sizes[0] + x!
      : isOutside
        ? sizes[0] * sizes[1] * sizes[2]
        : undefined;
    this.touch(moved(start, pixel, pixelBytes), node.operands[0]!.type, mode, pixelBytes, node);
  }

  private workItem(name: string, dimension: Integer): Integer {
    if (dimension === undefined) return undefined;
    const { global, local, offset } = this.launch;
    const [globalId = 0, globalSize = 1, globalOffset = 0] = [this.ids, global, offset].map((each) => each[dimension]);
    const localSize = globalSize === 1 ? 1 : local?.[dimension];
    const place = globalId - globalOffset;
    const inGroups = localSize && {
      localSize,
      localId: place % localSize,
      groupId: Math.floor(place / localSize),
      groups: Math.ceil(globalSize / localSize),
    };
    return { globalId, globalSize, globalOffset, ...(inGroups || {}) }[WORK_ITEM_FUNCTIONS.get(name)!];
  }
}

function moved(start: Value, count: Value, bytes: number | undefined): Pointer | undefined {
  const [pointer, by] = [pointerIn(start), laneOf(count)];
  const isKnown = pointer?.offset !== undefined && by !== undefined && bytes !== undefined;
  return pointer && { ...pointer, offset: isKnown ? pointer.offset! + by * bytes : undefined };
}

function operate(operator: string, type: CType, a: Value, b: Value): Value {
  const target = targetOf(type);
  const count = laneOf(b);
  if (target) return moved(a, operator === '-' && count !== undefined ? -count : count, bytesOf(target));
  const compute = OPERATORS.get(operator);
  return compute && eachLane(type, [a, b], compute);
}
