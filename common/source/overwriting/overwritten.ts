/**
 * Proves that a launch writes every byte of a parameter's memory. The kernel is run for a box of work-items at a time.
 * A condition on their ids cuts the box, and a condition on data is taken both ways, keeping the stores that both make.
 * Whatever is not understood only loses stores, so the answer may be a wrong no, and never a wrong yes.
 */
import { perObject } from '../../per-object.js';
import { hasEffects } from '../analysis/effects.js';
import type { Jump } from '../analysis/interpreter.js';
import type { Reach } from '../analysis/reach.js';
import {
  bare,
  type Expression,
  type FunctionNode,
  type NodeOf,
  type Statement,
  type Variable,
} from '../syntax/tree.js';
import { commonType, INT } from '../syntax/types.js';
import { cutAtZero, fitted, fixed, plus, rangeIn, type Affine, type Box } from './affine.js';
import { covers, type Store } from './cover.js';
import { ExactValues, integerOf, type Exact, type KnownLaunch } from './exact-values.js';
import { Relevance } from './relevance.js';

export type { KnownLaunch };

/** Beside a kernel that takes more, a fill costs nothing. */
const MAX_STEPS = 5000;
const MAX_CHOICES = 6;
const MAX_DEPTH = 24;

/** How a path can end before the kernel does. One instance of each spares the stack traces. */
const LOST = new Error('The path cannot be followed further.');
const BRANCHES = new Error('The path needs a cut or a choice.');
const TOO_LONG = new Error('The kernel is too intricate to follow.');

interface Proof {
  reach: Reach;
  relevance: Relevance;
  launch: KnownLaunch;
  steps: number;
}

/** One way through the kernel, with the `choices` that data makes on it. */
class Path extends ExactValues {
  /** Set when it has ended for want of smaller boxes. */
  cuts: Box[] | undefined;
  private chosen = 0;
  private depth = 0;
  /** In a function that stores nothing, no value is worth a cut or a choice. */
  private isAside = false;

  constructor(
    private readonly proof: Proof,
    box: Box,
    private readonly choices: boolean[],
  ) {
    super(proof.reach, proof.relevance, proof.launch, box);
  }

  /** False if it needs a cut or another choice. */
  follow(): boolean {
    const { kernel } = this.reach;
    const { integers, memories } = this.launch;
    for (const variable of kernel.parameters) {
      const { name, type } = variable;
      const lanes = Object.hasOwn(integers, name) ? integers[name]!.map(fixed) : [];
      const value = type.kind === 'vector' ? lanes : lanes[0];
      this.set(variable, Object.hasOwn(memories, name) ? { parameter: name, offset: fixed(0) } : value);
    }
    try {
      this.execute(kernel.body);
    } catch (thrown) {
      if (thrown === BRANCHES) return false;
      if (thrown !== LOST) throw thrown;
    }
    return true;
  }

  protected spend(): void {
    if (++this.proof.steps > MAX_STEPS) throw TOO_LONG;
  }

  protected invoke({ parameters, body, returns }: FunctionNode, operands: Exact[]): Exact {
    if (this.depth === MAX_DEPTH) throw TOO_LONG;
    const { variables, isAside } = this;
    [this.variables, this.isAside] = [new Map<Variable, Exact>(), !this.relevance.storing.has(body!)];
    parameters.forEach((parameter, i) => this.set(parameter, operands[i]));
    this.depth++;
    try {
      return this.execute(body) === 'return' ? this.convert(this.result, returns) : undefined;
    } catch (thrown) {
      if (thrown === LOST) return undefined;
      throw thrown;
    } finally {
      [this.variables, this.isAside] = [variables, isAside];
      this.depth--;
    }
  }

  protected decide(condition: Expression): boolean | undefined {
    return hasEffects(condition, this.reach) ? undefined : this.test(condition, false);
  }

  /** With `insists` there is always an answer, for which the box is cut or a choice is made. */
  private test(condition: Expression, insists: boolean): boolean | undefined {
    const node = bare(condition);
    const not = (truth: boolean | undefined) => (truth === undefined ? undefined : !truth);
    if (node.kind === 'unary' && node.operator === '!') return not(this.test(node.operand, insists));
    if (node.kind === 'binary' && (node.operator === '&&' || node.operator === '||')) {
      const left = this.test(node.left, insists);
      return left === (node.operator === '&&') ? this.test(node.right, insists) : left;
    }
    const isComparison = node.kind === 'binary' && /^([<>]=?|[!=]=)$/.test(node.operator);
    const type = isComparison ? commonType(node.left.type, node.right.type) : commonType(node.type, INT);
    const sides = isComparison
      ? [this.evaluate(node.left), this.evaluate(node.right)]
      : [this.evaluate(node), fixed(0)];
    const [a, b] = sides.map((side) => fitted(this.box, integerOf(side), type));
    const operator = isComparison ? node.operator : '!=';
    const isBelow = (low: Affine, high: Affine) => this.isNegative(plus(low, high, -1), insists);
    let truth: boolean | undefined;
    if (a && b && (operator === '==' || operator === '!=')) {
      const less = isBelow(a, b);
      truth = less === false ? isBelow(b, a) : less;
    } else if (a && b) truth = operator === '<' || operator === '>=' ? isBelow(a, b) : isBelow(b, a);
    if (truth === undefined) return insists ? this.choose() : undefined;
    return ['==', '<=', '>='].includes(operator) ? !truth : truth;
  }

  private isNegative(value: Affine, insists: boolean): boolean | undefined {
    const [low, high] = rangeIn(this.box, value);
    if (high < 0 || low >= 0) return high < 0;
    this.cuts = insists && !this.isAside ? cutAtZero(this.box, value) : undefined;
    if (this.cuts) throw BRANCHES;
    return undefined;
  }

  private choose(): boolean {
    if (this.isAside || this.chosen === MAX_CHOICES) throw LOST;
    if (this.chosen === this.choices.length) throw BRANCHES;
    return this.choices[this.chosen++]!;
  }

  protected steer(node: Statement): Jump {
    const isJumping = this.relevance.jumping.has(node);
    const matters = isJumping || this.relevance.storing.has(node);
    if (node.kind === 'if') {
      const truth = matters ? this.test(node.condition, true) : this.decide(node.condition);
      if (truth !== undefined) return this.execute(truth ? node.then : node.otherwise);
    } else if (node.kind === 'loop' && matters) return this.loop(node);
    else if (isJumping) throw LOST;
    this.skip(node);
    return undefined;
  }

  private loop({ keyword, start, condition, step, body }: NodeOf<'loop'>): Jump {
    this.execute(start);
    for (let isFirst = keyword === 'do'; isFirst || !condition || this.test(condition, true); isFirst = false) {
      const jump = this.execute(body);
      if (jump === 'return') return jump;
      if (jump === 'break') break;
      if (step) this.evaluate(step);
    }
    return undefined;
  }
}

/** The stores that are made whatever the data is, or else the smaller boxes that it takes to tell. */
function explore(proof: Proof, box: Box, choices: boolean[]): Store[] | { cuts: Box[] } {
  const path = new Path(proof, box, choices);
  if (path.follow()) return path.stores;
  if (path.cuts) return { cuts: path.cuts };
  const yes = explore(proof, box, [...choices, true]);
  if ('cuts' in yes) return yes;
  const no = explore(proof, box, [...choices, false]);
  if ('cuts' in no) return no;
  const keyOf = ({ parameter, offset, bytes }: Store) => [parameter, bytes, offset.base, ...offset.steps].join();
  const shared = new Set(no.map(keyOf));
  return yes.filter((store) => shared.has(keyOf(store)));
}

function storesIn(proof: Proof, box: Box): Store[] {
  const found = explore(proof, box, []);
  return 'cuts' in found ? found.cuts.flatMap((part) => storesIn(proof, part)) : found;
}

const relevanceOf = perObject((reach: Reach) => {
  const isPlain = reach.complete && !reach.nodes.some(({ kind }) => kind === 'goto' || kind === 'statements');
  return isPlain ? new Relevance(reach) : undefined;
});

/** The parameters of whose memory the launch writes every byte. */
export function whollyWritten(reach: Reach, launch: KnownLaunch): string[] {
  const { global, local, memories } = launch;
  const relevance = relevanceOf(reach);
  if (!relevance || global.some((size, i) => size % (local?.[i] ?? 1))) return [];
  const groupSizes = [0, 1, 2].map((i) => local?.[i] ?? 1);
  const counts = [...groupSizes, ...groupSizes.map((size, i) => (global[i] ?? 1) / size)];
  try {
    const stores = storesIn(
      { reach, relevance, launch, steps: 0 },
      counts.map((count) => [0, count - 1]),
    );
    return Object.keys(memories).filter((name) =>
      covers(
        stores.filter(({ parameter }) => parameter === name),
        memories[name]!.bytes,
      ),
    );
  } catch (thrown) {
    if (thrown === TOO_LONG) return [];
    throw thrown;
  }
}
