/**
 * Proves that a work-item touches only its own pixel of each picture, and uses its place and the picture's size for
 * nothing but to find that pixel and to stop at the edge. Whatever is not understood gives a no.
 */
import { constant, equal, minus, numberOf, scaled, sum, symbol, times, type Polynomial } from './polynomial.js';
import { imageFunction, WORK_ITEM_FUNCTIONS } from '../syntax/builtins.js';
import {
  ancestors,
  bare,
  bracketed,
  isExpression,
  variableOf,
  type Expression,
  type Node,
  type Statement,
} from '../syntax/tree.js';
import { isInteger, SCALAR_BYTES } from '../syntax/types.js';
import { changesOf } from '../analysis/accesses.js';
import type { Reach } from '../analysis/reach.js';

export const SIDES = ['width', 'height', 'depth'].map(symbol);
const IDS = ['x', 'y', 'z'].map(symbol);

export interface PointwiseLaunch {
  /** What each id runs up to, before rounding, in the names of `SIDES`. */
  extents: Polynomial[];
  /** The parameters that depend on the picture's size. Undefined stands for a value that is no polynomial of it. */
  sizes: ReadonlyMap<string, Polynomial | undefined>;
  /** The parameters that hold a picture, each with the elements of one pixel. */
  pictures: ReadonlyMap<string, number>;
}

const OPERATORS = new Map(Object.entries({ '+': sum, '-': minus, '*': times }));
const IMAGE_SIDES = ['get_image_width', 'get_image_height', 'get_image_depth'];
const isShared = (name: string): boolean =>
  WORK_ITEM_FUNCTIONS.has(name) ||
  /^(get_(global|local|sub_group|image_(dim|array))|atom|barrier|work_group|sub_group|async_)/.test(name);

class Proof {
  /** Expressions within which a place or a size does no harm. */
  private readonly harmless = new Set<Node>();
  private readonly forms = new Map<Expression, Polynomial[] | undefined>();
  private readonly pixel: Polynomial;

  constructor(
    private readonly reach: Reach,
    private readonly launch: PointwiseLaunch,
  ) {
    this.pixel = launch.extents.reduceRight((outer, extent, i) => sum(times(outer, extent), IDS[i]!), constant(0));
  }

  holds(): boolean {
    const { kernel, nodes } = this.reach;
    // Children come first, so each form is at hand when it is asked for.
    for (const node of kernel.nodes) {
      if (isExpression(node)) this.forms.set(node, this.formOf(node));
      if (node.kind === 'declaration') {
        for (const { initializer, ...variable } of node.variables)
          if (initializer && this.forms.get(initializer) && this.keepsValue(variable)) this.harmless.add(initializer);
      } else if (node.kind === 'if' && this.isGuard(node)) this.harmless.add(node.condition);
      else this.allowOwnPixel(node);
    }
    const isExcused = (node: Node) => [node, ...ancestors(node)].some((each) => this.harmless.has(each));
    return nodes.every((node) => !this.tellsPlace(node) || isExcused(node));
  }

  private keepsValue(variable: Parameters<typeof changesOf>[0]): boolean {
    const { type } = variable;
    return 'scalar' in type && isInteger(type) && SCALAR_BYTES[type.scalar] >= 4 && !changesOf(variable).length;
  }

  private argumentIn(node: Expression | undefined): string {
    const variable = variableOf(node);
    return variable?.parameter && variable.owner === this.reach.kernel ? variable.name : '';
  }

  private tellsPlace(node: Node): boolean {
    if (node.kind === 'call') return isShared(node.name) || IMAGE_SIDES.includes(node.name);
    if (node.kind !== 'name') return false;
    const name = this.argumentIn(node);
    const varies = this.forms.get(node)?.some((form) => numberOf(form) === undefined) ?? false;
    return varies || this.launch.sizes.has(name) || this.launch.pictures.has(name) || node.variable?.space === 'local';
  }

  private scalar(node: Expression | undefined): Polynomial | undefined {
    const lanes = node && this.forms.get(node);
    return lanes?.length === 1 ? lanes[0] : undefined;
  }

  /** A polynomial for each lane. */
  private formOf(node: Expression): Polynomial[] | undefined {
    const one = (form: Polynomial | undefined) => form && [form];
    if (typeof node.value === 'bigint') return [constant(Number(node.value))];
    if (!('scalar' in node.type) || !isInteger(node.type) || SCALAR_BYTES[node.type.scalar] < 4) return undefined;
    switch (node.kind) {
      case 'group':
      case 'cast':
        return node.type.kind === node.operand.type.kind ? this.forms.get(node.operand) : undefined;
      case 'name': {
        const { variable } = node;
        if (!variable || !this.keepsValue(variable)) return undefined;
        if (variable.initializer) return this.forms.get(variable.initializer);
        return one(this.launch.sizes.get(this.argumentIn(node)));
      }
      case 'member':
        return /^[xyz]$/.test(node.name) ? one(this.forms.get(node.base)?.['xyz'.indexOf(node.name)]) : undefined;
      case 'vector':
      case 'list': {
        const lanes = node.operands.map((each) => this.scalar(each));
        return lanes.length > 1 && lanes.every((lane) => lane !== undefined) ? lanes : undefined;
      }
      case 'binary': {
        const [a, b] = [this.scalar(node.left), this.scalar(node.right)];
        return one(a && b && OPERATORS.get(node.operator)?.(a, b));
      }
      case 'call':
        return one(this.resultOf(node.name, node.operands));
      default:
        return undefined;
    }
  }

  private resultOf(name: string, operands: Expression[]): Polynomial | undefined {
    const [a, b, c] = operands.map((each) => this.scalar(each));
    const dimension = numberOf(a) ?? NaN;
    const { extents, pictures } = this.launch;
    if (name === 'get_global_id') return dimension < extents.length ? IDS[dimension] : undefined;
    if (name === 'get_global_size') return extents[dimension];
    if (name === 'mad24') return a && b && c && sum(times(a, b), c);
    return pictures.has(this.argumentIn(operands[0])) ? SIDES[IMAGE_SIDES.indexOf(name)] : undefined;
  }

  private allowOwnPixel(node: Node): void {
    const { pictures, extents } = this.launch;
    if (node.kind === 'index' && pictures.has(this.argumentIn(node.base))) {
      const [elements, index] = [pictures.get(this.argumentIn(node.base))!, this.scalar(node.index)];
      const within = index && numberOf(minus(index, scaled(this.pixel, elements)));
      const isAddressTaken = ancestors(bracketed(node)).some((each) => each.kind === 'unary' && each.operator === '&');
      if (within !== undefined && within >= 0 && within < elements && !isAddressTaken) this.harmless.add(node);
    } else if (node.kind === 'call' && imageFunction(node.name) && pictures.has(this.argumentIn(node.operands[0]))) {
      const { image, coordinate, facts } = this.reach.imageUses.find(({ call }) => call === node)!;
      const lanes = this.forms.get(coordinate)?.slice(0, 3) ?? [];
      const isOwn = lanes.length === extents.length && lanes.every((lane, i) => equal(lane, IDS[i]!));
      if (isOwn && facts.coordinates === 'integer') this.harmless.add(image).add(coordinate);
    }
  }

  /** `if (x >= width || …) return;` or `if (x < width && …) …`. */
  private isGuard({ condition, then, otherwise }: Statement & { kind: 'if' }): boolean {
    const [only, next] = then.kind === 'block' ? then.statements : [then];
    const isExit = only?.kind === 'return' && !next;
    return (
      !otherwise &&
      (this.comparesWithEdge(condition, '&&', '<') || (isExit && this.comparesWithEdge(condition, '||', '>=')))
    );
  }

  private comparesWithEdge(condition: Expression, joint: string, operator: string): boolean {
    const node = bare(condition);
    if (node.kind !== 'binary') return false;
    if (node.operator === joint)
      return [node.left, node.right].every((each) => this.comparesWithEdge(each, joint, operator));
    const [left, right] = [this.scalar(node.left), this.scalar(node.right)];
    const isEdge = (extent: Polynomial, i: number) => equal(left!, IDS[i]!) && equal(right!, extent);
    return node.operator === operator && !!left && !!right && this.launch.extents.some(isEdge);
  }
}

export const isPointwise = (reach: Reach, launch: PointwiseLaunch): boolean =>
  reach.complete && new Proof(reach, launch).holds();
