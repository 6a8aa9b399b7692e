/** Follows one work-item of a captured launch through its kernel, without its data. A branch on data is taken both ways. */
import type { Jump } from '../../source/analysis/interpreter.js';
import type { Reach } from '../../source/analysis/reach.js';
import { bare, descendants, variableOf } from '../../source/syntax/tree.js';
import type { Expression, FunctionNode, Node, NodeOf, Statement, Variable } from '../../source/syntax/tree.js';
import { Evaluation, type KnownLaunch, type Touch } from './evaluation.js';
import { converted, either, type Value } from './integers.js';

export interface Walk {
  ids: number[];
  touches: Touch[];
  isPartial: boolean;
}

/** After so many steps, one turn of a loop stands for the rest. */
const LOOP_STEPS = 3000;
const MAX_STEPS = 12_000;
const MAX_DEPTH = 24;
const GIVE_UP = new Error('The work-item cannot be followed further.');

function rootOf(target: Expression): Variable | undefined {
  const node = bare(target);
  const isPart = (node.kind === 'member' || node.kind === 'index') && node.base.type.kind === 'vector';
  return isPart ? rootOf(node.base) : variableOf(node);
}

class WorkItem extends Evaluation {
  private steps = 0;
  private depth = 0;
  /** The jumps that data may have taken, since which nothing is sure. */
  private doubts = new Set<Jump>();

  run(values: Value[]): void {
    try {
      this.invoke(this.reach.kernel, values);
    } catch (thrown) {
      if (thrown !== GIVE_UP) throw thrown;
      this.isPartial = true;
    }
  }

  protected spend(): void {
    if (++this.steps > MAX_STEPS) throw GIVE_UP;
  }

  protected invoke({ parameters, body, returns }: FunctionNode, operands: Value[]): Value {
    if (!body || ++this.depth > MAX_DEPTH) throw GIVE_UP;
    const { variables, isSure, doubts } = this;
    [this.variables, this.doubts] = [new Map<Variable, Value>(), new Set<Jump>()];
    parameters.forEach((parameter, i) => this.set(parameter, operands[i]));
    const isKnown = this.execute(body) === 'return' && !this.doubts.size;
    [this.variables, this.isSure, this.doubts] = [variables, isSure, doubts];
    this.depth--;
    return isKnown ? converted(this.result, returns) : undefined;
  }

  protected choose(truth: boolean | undefined, then: () => Value, otherwise: () => Value): Value {
    if (truth !== undefined) return truth ? then() : otherwise();
    return either(...this.bothWays(then, otherwise));
  }

  private bothWays<T>(then: () => T, otherwise: () => T): [T, T] {
    const { isSure } = this;
    const before = new Map(this.variables);
    this.isSure = false;
    const first = then();
    const afterFirst = this.variables;
    [this.variables, this.isSure] = [before, false];
    const second = otherwise();
    for (const [variable, value] of this.variables)
      this.variables.set(variable, either(value, afterFirst.get(variable)));
    this.isSure = isSure && !this.doubts.size;
    return [first, second];
  }

  private doubt(...jumps: Jump[]): void {
    for (const jump of jumps) if (jump) this.doubts.add(jump);
    this.isSure &&= !this.doubts.size;
  }

  private forgetChanges(within: Node): void {
    for (const node of descendants(within)) {
      const variable = node.kind === 'assign' ? rootOf(node.left) : node.kind === 'step' && rootOf(node.operand);
      if (variable) this.variables.set(variable, this.widened(variable));
    }
  }

  /** A pointer that steps stays inside its parameter. */
  private widened(variable: Variable): Value {
    const value = this.variables.get(variable);
    return typeof value === 'object' && 'parameter' in value ? { ...value, offset: undefined } : undefined;
  }

  protected steer(node: Statement): Jump {
    switch (node.kind) {
      case 'if': {
        const truth = this.test(node.condition);
        if (truth !== undefined) return this.execute(truth ? node.then : node.otherwise);
        const [a, b] = this.bothWays(
          () => this.execute(node.then),
          () => this.execute(node.otherwise),
        );
        if (a === b) return a;
        this.doubt(a, b);
        return undefined;
      }
      case 'loop':
        return this.breakable(node, () => this.loop(node));
      case 'switch':
        this.evaluate(node.condition);
        return this.breakable(node, () =>
          this.vaguely(node, node.body.kind === 'block' ? node.body.statements : [node.body]),
        );
      case 'label':
        return this.execute(node.body);
      default:
        throw GIVE_UP;
    }
  }

  private breakable(node: Statement, run: () => Jump): Jump {
    const { isSure, doubts } = this;
    this.doubts = new Set();
    const jump = run();
    const left = [...this.doubts].filter(
      (each) => each === 'return' || (each === 'continue' && node.kind === 'switch'),
    );
    const wasInDoubt = this.doubts.size > 0;
    if (wasInDoubt) this.forgetChanges(node);
    [this.isSure, this.doubts] = [isSure, doubts];
    this.doubt(...left, wasInDoubt ? jump : undefined);
    return wasInDoubt ? undefined : jump;
  }

  /** For statements that run any number of times. */
  private vaguely(whole: Statement, parts: Statement[]): Jump {
    this.doubt('break');
    for (const part of parts) {
      this.forgetChanges(whole);
      this.doubt(this.execute(part));
    }
    return undefined;
  }

  private loop(node: NodeOf<'loop'>): Jump {
    const { keyword, start, condition, step, body } = node;
    this.execute(start);
    for (let isFirst = keyword === 'do'; ; isFirst = false) {
      const goesOn = isFirst || !condition || this.test(condition);
      if (goesOn === false) return undefined;
      if (!goesOn || this.steps > LOOP_STEPS || this.doubts.has('break')) return this.vaguely(node, [body]);
      const jump = this.execute(body);
      if (jump === 'return' || jump === 'break') return jump === 'return' ? jump : undefined;
      if (step) this.evaluate(step);
    }
  }
}

/** `ids` may lie outside the launch, to learn what a larger one would do. */
export function walk(reach: Reach, launch: KnownLaunch, ids: number[]): Walk {
  const item = new WorkItem(reach, launch, ids);
  item.run(launch.values);
  return { ids, touches: item.touches, isPartial: item.isPartial };
}
