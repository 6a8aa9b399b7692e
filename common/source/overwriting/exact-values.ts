/** Evaluates expressions for a whole box of work-items. A value is exact for each of them, or it is undefined. */
import { addressOf } from '../analysis/accesses.js';
import { Interpreter, isExposed } from '../analysis/interpreter.js';
import type { Reach } from '../analysis/reach.js';
import type { CType } from '../facts.js';
import { conversion, imageFunction, vectorTransfer, WORK_ITEM_FUNCTIONS } from '../syntax/builtins.js';
import {
  bare,
  variableOf,
  type Call,
  type Expression,
  type FunctionNode,
  type Node,
  type Variable,
} from '../syntax/tree.js';
import { bytesOf, commonType, isInteger, lengthOf, SCALAR_BYTES, swizzle, targetOf } from '../syntax/types.js';
import { arithmetic, coordinate, fitted, fixed, isWithin, numberIn, plus, type Affine, type Box } from './affine.js';
import type { Store } from './cover.js';
import type { Relevance } from './relevance.js';

/** An integer, a vector of them, or a pointer with its offset in bytes, or an image. */
export type Exact = Affine | (Affine | undefined)[] | { parameter: string; offset: Affine } | undefined;

export interface KnownLaunch {
  global: readonly number[];
  local?: readonly number[];
  offset?: readonly number[];
  /** The integer parameters, each with its components. */
  integers: Record<string, number[]>;
  /** An image's sides count pixels. */
  memories: Record<string, { width: number; height: number; bytes: number }>;
}

export const integerOf = (value: Exact): Affine | undefined => (value && 'base' in value ? value : undefined);
/** A scalar stands for each lane. */
const laneOf = (value: Exact, i: number): Affine | undefined => (Array.isArray(value) ? value[i] : integerOf(value));
const pointerOf = (value: Exact) => (value && 'parameter' in value ? value : undefined);

function moved(pointer: Exact, count: Exact, bytes: number | undefined): Exact {
  const [from, by] = [pointerOf(pointer), integerOf(count)];
  return from && by && bytes ? { parameter: from.parameter, offset: plus(from.offset, by, bytes) } : undefined;
}

/** The box has the three ids within a work-group, then the three of the group. Without a local size, groups are single. */
export abstract class ExactValues extends Interpreter<Exact> {
  readonly stores: Store[] = [];

  constructor(
    protected readonly reach: Reach,
    protected readonly relevance: Relevance,
    protected readonly launch: KnownLaunch,
    protected readonly box: Box,
  ) {
    super();
  }

  protected abstract invoke(callee: FunctionNode, operands: Exact[]): Exact;
  protected abstract decide(condition: Expression): boolean | undefined;

  /** Passes over code, after which nothing is known of the variables that it may change. */
  protected skip(node: Node): Exact {
    for (const variable of this.relevance.changedBy(node)) this.variables.delete(variable);
    return undefined;
  }

  protected convert(value: Exact, type: CType): Exact {
    if (type.kind === 'pointer' || type.kind === 'image') return pointerOf(value);
    if (type.kind !== 'vector') return fitted(this.box, integerOf(value), type);
    return Array.from({ length: type.length }, (_, i) => fitted(this.box, laneOf(value, i), type));
  }

  protected set(variable: Variable, value: Exact): Exact {
    const converted = this.convert(value, variable.type);
    this.variables.set(variable, !variable.owner || isExposed(variable) ? undefined : converted);
    return converted;
  }

  protected evaluate(expression: Expression): Exact {
    this.spend();
    const node = bare(expression);
    const { type } = node;
    if (typeof node.value === 'bigint') return this.convert(fixed(Number(node.value)), type) ?? this.skip(node);
    const isFollowed =
      isInteger(type) || type.kind === 'pointer' || type.kind === 'image' || this.relevance.storing.has(node);
    if (!isFollowed) return this.skip(node);
    switch (node.kind) {
      case 'name':
        return node.variable && this.variables.get(node.variable);
      case 'cast':
        return this.convert(this.evaluate(node.operand), type);
      case 'unary':
        if (node.operator === '&') return this.locate(node.operand);
        return node.operator === '-' ? this.operate('-', type, fixed(0), this.evaluate(node.operand)) : this.skip(node);
      case 'binary': {
        if (node.operator === '&&' || node.operator === '||') return this.skip(node);
        const [a, b] = [this.evaluate(node.left), this.evaluate(node.right)];
        return node.operator === ',' ? b : this.operate(node.operator, type, a, b);
      }
      case 'assign': {
        const right = this.evaluate(node.right);
        if (node.operator === '=') return this.assign(node.left, right);
        return this.update(node.left, node.operator.slice(0, -1), right, node.right.type)[1];
      }
      case 'step':
        return this.update(node.operand, node.operator.charAt(0), fixed(1), type)[node.postfix ? 0 : 1];
      case 'conditional': {
        const truth = node.condition.type.kind === 'vector' ? undefined : this.decide(node.condition);
        return truth === undefined
          ? this.skip(node)
          : this.convert(this.evaluate(truth ? node.then : node.otherwise), type);
      }
      case 'member': {
        const whole = this.evaluate(node.base);
        const picked = Array.isArray(whole) ? swizzle(node.name, whole.length)?.map((i) => whole[i]) : undefined;
        return picked?.length === 1 ? picked[0] : picked;
      }
      case 'vector': {
        const parts = node.operands.flatMap((each) => {
          const value = this.evaluate(each);
          return Array.from({ length: lengthOf(each.type) }, (_, i) => laneOf(value, i));
        });
        const isTyped = node.operands.every((each) => each.type.kind !== 'unknown');
        return isTyped ? this.convert(parts.length === 1 ? parts[0] : parts, type) : undefined;
      }
      case 'call':
        return this.call(node);
      default:
        return this.skip(node);
    }
  }

  private operate(operator: string, type: CType, a: Exact, b: Exact): Exact {
    if (type.kind === 'pointer') {
      const bytes = bytesOf(type.target);
      if (operator === '-') return moved(a, b, bytes && -bytes);
      return operator === '+' ? (moved(a, b, bytes) ?? moved(b, a, bytes)) : undefined;
    }
    const lane = (i: number) => {
      const [left, right] = [a, b].map((each) => fitted(this.box, laneOf(each, i), type));
      return left && right && fitted(this.box, arithmetic(operator, left, right), type);
    };
    return type.kind === 'vector' ? Array.from({ length: type.length }, (_, i) => lane(i)) : lane(0);
  }

  /** The values before and after. */
  private update(target: Expression, operator: string, operand: Exact, operandType: CType): [Exact, Exact] {
    const variable = variableOf(target);
    if (!variable) return [this.skip(target), undefined];
    const before = this.variables.get(variable);
    const type = variable.type.kind === 'pointer' ? variable.type : commonType(variable.type, operandType);
    return [before, this.set(variable, this.operate(operator, type, before, operand))];
  }

  private assign(target: Expression, value: Exact): Exact {
    const node = bare(target);
    const variable = variableOf(node);
    if (variable) return this.set(variable, value);
    const holder = node.kind === 'member' ? variableOf(node.base) : undefined;
    if (node.kind === 'member' && holder?.type.kind === 'vector') {
      const lanes = this.convert(this.variables.get(holder), holder.type) as (Affine | undefined)[];
      const picked = swizzle(node.name, lanes.length) ?? [];
      picked.forEach((lane, i) => (lanes[lane] = laneOf(value, i)));
      return void this.set(holder, picked.length ? lanes : undefined);
    }
    // The padding of a 3-vector need not be written.
    const { type } = node;
    return this.store(this.locate(node), 'scalar' in type ? SCALAR_BYTES[type.scalar] * lengthOf(type) : 0);
  }

  private store(address: Exact, bytes: number): Exact {
    const at = pointerOf(address);
    if (at && bytes) this.stores.push({ ...at, box: this.box, bytes });
    return undefined;
  }

  /** Where an object lies. Of a struct only the first member has a place that every device agrees on. */
  private locate(object: Expression): Exact {
    const node = bare(object);
    const address = addressOf(node);
    if (node.kind === 'unary' && address) return this.evaluate(address);
    if (node.kind === 'index' && address?.type.kind === 'pointer') {
      const [base, index] = [this.evaluate(node.base), this.evaluate(node.index)];
      return moved(base, index, bytesOf(node.type));
    }
    if (node.kind !== 'member') return this.skip(node);
    const whole = (address ? targetOf(address.type) : undefined) ?? node.base.type;
    // The components of a swizzle need not follow each other.
    const isPicked = bare(node.base).kind === 'member' && whole.kind === 'vector';
    const start = address ? this.evaluate(address) : this.locate(node.base);
    if (whole.kind === 'struct') return whole.fields[0]?.name === node.name ? start : undefined;
    const [lane, other] = (whole.kind === 'vector' && !isPicked && swizzle(node.name, whole.length)) || [];
    return lane !== undefined && other === undefined ? moved(start, fixed(lane), bytesOf(node.type)) : undefined;
  }

  private call(node: Call): Exact {
    const { name, type } = node;
    const operands = node.operands.map((each) => this.evaluate(each));
    const [callee, overload] = this.reach.callees(name);
    if (callee) return overload ? undefined : this.invoke(callee, operands);
    const [a, b, c] = operands.map(integerOf);
    if (WORK_ITEM_FUNCTIONS.has(name)) return this.workItem(WORK_ITEM_FUNCTIONS.get(name)!, a && numberIn(a));
    if (conversion(name)?.reinterprets === false) return this.convert(operands[0], type);
    const transfer = vectorTransfer(name);
    if (transfer?.store) {
      const target = targetOf(node.operands[2]?.type ?? type);
      const bytes = transfer.half ? 2 : ((target && bytesOf(target)) ?? 0);
      return this.store(moved(operands[2], b, bytes * transfer.stride), bytes * transfer.length);
    }
    const image = pointerOf(operands[0]);
    if (image && node.operands[0]!.type.kind === 'image') return this.onImage(name, image, operands[1]);
    if (!a || !b) return undefined;
    if (name === 'min' || name === 'max') {
      const [least, most] = isWithin(this.box, plus(a, b, -1), -Infinity, 0) ? [a, b] : [b, a];
      const isOrdered = isWithin(this.box, plus(least, most, -1), -Infinity, 0) && fitted(this.box, least, type);
      return isOrdered ? fitted(this.box, name === 'min' ? least : most, type) : undefined;
    }
    if (!/^m(ul|ad)24$/.test(name) || ![a, b].every((each) => isWithin(this.box, each, 0, 2 ** 23 - 1)))
      return undefined;
    return this.operate('+', type, this.operate('*', type, a, b), name === 'mad24' ? c : fixed(0));
  }

  private onImage(name: string, image: { parameter: string; offset: Affine }, place: Exact): Exact {
    const { width, height, bytes } = this.launch.memories[image.parameter]!;
    if (name === 'get_image_dim') return [fixed(width), fixed(height)];
    if (name === 'get_image_width' || name === 'get_image_height')
      return fixed(name.endsWith('width') ? width : height);
    const [x, y] = Array.isArray(place) && imageFunction(name)?.direction === 'write' ? place : [];
    if (!x || !y || !isWithin(this.box, x, 0, width - 1) || !isWithin(this.box, y, 0, height - 1)) return undefined;
    const pixel = bytes / (width * height);
    return this.store(moved(image, plus(x, y, width), pixel), pixel);
  }

  private workItem(what: string, dimension: number | undefined): Exact {
    if (dimension !== 0 && dimension !== 1 && dimension !== 2) return undefined;
    const { global, local, offset } = this.launch;
    const [size, groupSize, first] = [global[dimension] ?? 1, local?.[dimension] ?? 1, offset?.[dimension] ?? 0];
    const [localId, groupId] = [coordinate(this.box, dimension), coordinate(this.box, 3 + dimension)];
    const values: Record<string, Affine> = {
      globalId: plus(plus(localId, groupId, groupSize), fixed(first)),
      globalSize: fixed(size),
      globalOffset: fixed(first),
      ...(local && { localId, groupId, localSize: fixed(groupSize), groups: fixed(size / groupSize) }),
    };
    return values[what];
  }
}
