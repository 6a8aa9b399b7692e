/** Goes once through a kernel's statements and the functions that it calls, to learn how it indexes. */
import { isUniform, parameterValue, type Indexing } from './indexed-access.js';
import { larger, minus, numberOf, ONE, sum, symbol, symbolsOf, times, type Polynomial } from './polynomial.js';
import {
  ancestors,
  bare,
  bracketed,
  contains,
  descendants,
  variableOf,
  type Expression,
  type FunctionNode,
  type NodeOf,
  type Statement,
  type Variable,
} from '../syntax/tree.js';
import { isArithmetic, isFloating, swizzle } from '../syntax/types.js';
import { changesOf } from '../analysis/accesses.js';
import { changesWithin, hasEffects, readsMemory } from '../analysis/effects.js';
import { Evaluation, GIVE_UP, type State } from './evaluation.js';
import type { Reach } from '../analysis/reach.js';
import { exactly, tighter, type Value } from './values.js';

const MAX_DEPTH = 24;

interface Outcomes {
  yes: State;
  no: State;
}

const negated = ({ yes, no }: Outcomes): Outcomes => ({ yes: no, no: yes });

class Execution extends Evaluation {
  /** The states that have left by each kind of jump, and wait to be joined where it leads. */
  private jumps = { break: [] as State[], continue: [] as State[], goto: [] as State[] };
  private returns: { state: State; value?: Value }[] = [];
  private switched: State | undefined;
  private depth = 0;

  run(): Indexing {
    const { kernel } = this.reach;
    for (const variable of kernel.parameters) this.state.variables.set(variable, this.argument(variable));
    this.execute(kernel.body);
    return { accesses: this.accesses, splits: this.values.splits };
  }

  protected invoke({ parameters, body, returns: type }: FunctionNode, operands: Value[]): Value {
    if (++this.depth > MAX_DEPTH) throw GIVE_UP;
    const { state, returns, jumps } = this;
    this.jumps = { ...jumps, goto: [] };
    const shared = operands.flatMap(({ target }) => (target && state.variables.has(target) ? target : []));
    this.state = { ...state, variables: new Map(shared.map((each) => [each, state.variables.get(each)!])) };
    this.returns = [];
    parameters.forEach((parameter, i) => this.assign(parameter, operands[i]!));
    this.execute(body);
    const results = this.returns.flatMap((each) => (each.state.isReached && each.value) || []);
    const { variables } = shared.length ? this.join(this.state, ...this.returns.map((each) => each.state)) : state;
    for (const each of shared) state.variables.set(each, variables.get(each)!);
    [this.state, this.returns, this.jumps] = [state, returns, jumps];
    this.depth--;
    return results[0] ? results.reduce((a, b) => this.values.either(a, b)) : this.anything(type);
  }

  protected choose(condition: Expression, then: () => Value, otherwise: () => Value): Value {
    const { yes, no } = this.test(condition);
    const [a, b] = [this.from(yes, then), this.from(no, otherwise)];
    this.join(a.state, b.state);
    return yes.isReached && no.isReached ? this.values.either(a.result, b.result) : (yes.isReached ? a : b).result;
  }

  protected resultOf(body: Statement): Value {
    const statements = body.kind === 'block' ? body.statements : [body];
    const last = statements.at(-1);
    const result = last?.kind === 'expression' ? last.operand : undefined;
    for (const each of result ? statements.slice(0, -1) : statements) this.execute(each);
    return result ? this.evaluate(result) : this.values.unknown();
  }

  private argument({ name, type }: Variable): Value {
    if (type.kind === 'image' || (type.kind === 'pointer' && type.space !== 'local'))
      return { ...exactly([]), parameter: name };
    if (!isArithmetic(type)) return this.anything(type, []);
    let component = 0;
    return this.values.each(type, [], () => ({
      ...exactly(symbol(parameterValue(type.kind === 'vector' ? `${name}.${component++}` : name))),
      isFloat: isFloating(type),
    }));
  }

  private from<T>(state: State, work: () => T): { state: State; result: T } {
    this.state = state;
    const result = work();
    return { state: this.state, result };
  }

  private fork(): State {
    this.spend(this.state.variables.size / 16);
    return { ...this.state, variables: new Map(this.state.variables) };
  }

  private join(...states: State[]): State {
    const [first = states[0]!, ...others] = states.filter(({ isReached }) => isReached);
    this.state = first;
    const joined = this.fork();
    for (const { variables, limits } of others) {
      for (const [variable, value] of joined.variables)
        joined.variables.set(variable, this.values.either(value, variables.get(variable) ?? value));
      joined.limits = joined.limits.filter((limit) => limits.includes(limit));
    }
    return (this.state = joined);
  }

  /** The state in which `a < b + slack` is known. */
  private assuming(nodes: Expression[], [a, b]: Value[], slack: Polynomial): State {
    const state = this.fork();
    if (a!.components || b!.components) {
      const pairs = (a!.components ?? b!.components)!.map((_, i) =>
        [a, b].map((side) => side!.components?.[i] ?? side!),
      );
      return { ...state, limits: [...state.limits, ...pairs.map(([p, q]) => minus(p!.form, sum(q!.form, slack)))] };
    }
    const gap = a!.isFloat || b!.isFloat ? [] : minus(ONE, slack);
    const [lower, upper] = nodes.map(variableOf);
    if (lower && !isUniform(a!.form))
      state.variables.set(lower, { ...a!, high: tighter(a!.high, b!.high && minus(b!.high, gap)) });
    const low = a!.low && sum(a!.low, gap);
    if (upper && !isUniform(b!.form)) state.variables.set(upper, { ...b!, low: larger(b!.low, low) ?? b!.low ?? low });
    return { ...state, limits: [...state.limits, minus(a!.form, sum(b!.form, slack))] };
  }

  private test(expression: Expression): Outcomes {
    const node = bare(expression);
    if (node.kind === 'unary' && node.operator === '!') return negated(this.test(node.operand));
    if (node.kind === 'call' && /^(any|all)$/.test(node.name) && node.operands[0]) {
      const { yes, no } = this.test(node.operands[0]);
      return { yes: node.name === 'all' ? yes : this.fork(), no: node.name === 'any' ? no : this.fork() };
    }
    if (node.kind === 'binary' && (node.operator === '&&' || node.operator === '||')) {
      const asAnd = (outcomes: Outcomes) => (node.operator === '&&' ? outcomes : negated(outcomes));
      const left = asAnd(this.test(node.left));
      const right = asAnd(this.from(left.yes, () => this.test(node.right)).result);
      return asAnd({ ...right, no: this.join(left.no, right.no) });
    }
    if (node.kind === 'binary' && /^[<>]=?$/.test(node.operator) && !hasEffects(node, this.reach)) {
      // Each is `a < b` or its opposite.
      const nodes = ['<', '>='].includes(node.operator) ? [node.left, node.right] : [node.right, node.left];
      const [a, b] = nodes.map((each) => this.evaluate(each)) as [Value, Value];
      const outcomes: Outcomes = {
        yes: this.assuming(nodes, [a, b], []),
        no: this.assuming(nodes.toReversed(), [b, a], ONE),
      };
      return node.operator.endsWith('=') ? negated(outcomes) : outcomes;
    }
    this.evaluate(node);
    const only = (truth: boolean) => ({
      ...this.fork(),
      isReached: this.state.isReached && (node.value === undefined || Boolean(node.value) === truth),
    });
    return { yes: only(true), no: only(false) };
  }

  private leave(): State {
    const left = this.state;
    this.state = { ...this.fork(), isReached: false };
    return left;
  }

  private execute(node: Statement | undefined): void {
    switch (node?.kind) {
      case 'block':
        for (const each of node.statements) this.execute(each);
        return;
      case 'declaration':
        // What is never set counts as 0, as the unused components of a pixel do.
        for (const each of node.variables)
          this.assign(each, each.initializer ? this.evaluate(each.initializer) : exactly([]));
        return;
      case 'expression':
        if (node.operand) this.evaluate(node.operand);
        return;
      case 'return': {
        const value = node.operand && this.evaluate(node.operand);
        return void this.returns.push({ value, state: this.leave() });
      }
      case 'break':
      case 'continue':
      case 'goto':
        return void this.jumps[node.kind].push(this.leave());
      case 'label':
        this.join(this.state, ...(this.switched ? [this.switched] : this.jumps.goto));
        this.execute(node.body);
        return;
      case 'if': {
        const { yes, no } = this.test(node.condition);
        const [a, b] = [
          this.from(yes, () => this.execute(node.then)),
          this.from(no, () => this.execute(node.otherwise)),
        ];
        return void this.join(a.state, b.state);
      }
      case 'loop':
      case 'switch': {
        const { jumps, switched } = this;
        this.jumps = { ...jumps, break: [], continue: node.kind === 'loop' ? [] : jumps.continue };
        const end = node.kind === 'loop' ? this.loop(node) : this.switch(node);
        this.join(end, ...this.jumps.break);
        [this.jumps, this.switched] = [jumps, switched];
        return;
      }
    }
  }

  private switch({ condition, body }: NodeOf<'switch'>): State {
    this.evaluate(condition);
    const start = (this.switched = this.leave());
    this.execute(body);
    return this.join(this.state, start);
  }

  /** One turn stands for all, with a coordinate that counts them. */
  private loop(node: NodeOf<'loop'>): State {
    this.execute(node.start);
    const turn = this.values.unknown().form;
    for (const [variable, value] of [...this.state.variables]) {
      const changes = changesOf(variable).filter(
        (use) => contains(node, use) && !(node.start && contains(node.start, use)),
      );
      if (changes.length) this.state.variables.set(variable, this.inTurn(node, variable, value, changes, turn));
    }
    const test = () =>
      node.condition ? this.test(node.condition) : { yes: this.fork(), no: { ...this.fork(), isReached: false } };
    const before = node.keyword === 'do' ? undefined : test();
    this.from(before?.yes ?? this.state, () => this.execute(node.body));
    this.join(this.state, ...this.jumps.continue);
    if (node.step) this.evaluate(node.step);
    return (before ?? test()).no;
  }

  private inTurn(
    loop: NodeOf<'loop'>,
    { type }: Variable,
    start: Value,
    changes: Expression[],
    turn: Polynomial,
  ): Value {
    const parents = changes.map((use) => bracketed(use).parent);
    // Of a struct, only what holds for the whole launch is worth following.
    if (type.kind === 'struct') return start;
    if (start.components) {
      const { length } = start.components;
      const changed = parents.flatMap((each) => (each?.kind === 'member' && swizzle(each.name, length)) || -1);
      const components = this.anything(type).components!;
      const isKept = (i: number) => !changed.includes(i) && !changed.includes(-1);
      return { ...start, components: components.map((each, i) => (isKept(i) ? start.components![i]! : each)) };
    }
    const steps = changes.map((use) => this.stepOf(loop, use));
    const { parameter, isFloat } = start;
    if (steps.includes(undefined) || isFloat) return { ...this.anything(type), parameter };
    const step = sum(...steps.map((each) => this.operate('+', type, exactly([]), each!).form));
    // A loop that strides by the launch's size stands for the work-items that a larger launch would have.
    const isStrided = symbolsOf(step).some((name) => /^#(size|local)/.test(name));
    const isDownward = (numberOf(step) ?? 0) < 0;
    const form = isStrided ? start.form : sum(start.form, times(step, turn));
    return { form, parameter, ...(isDownward ? { high: start.high } : { low: start.low }) };
  }

  /** What a use adds to its variable in each turn. */
  private stepOf(loop: NodeOf<'loop'>, use: Expression): Value | undefined {
    const { parent } = bracketed(use);
    if (parent?.kind !== 'step' && (parent?.kind !== 'assign' || !/^[-+]=$/.test(parent.operator))) return undefined;
    const amount = parent.kind === 'assign' ? parent.right : undefined;
    const isInner = (node: Expression | Statement) =>
      node.kind === 'name' && node.variable && node.variable.at > loop.body.first;
    const varies =
      ancestors(use).find(({ kind }) => kind === 'loop') !== loop ||
      (amount &&
        (hasEffects(amount, this.reach) ||
          changesWithin(loop, amount).length > 0 ||
          descendants(amount).some((node) => readsMemory(node) || isInner(node))));
    if (varies) return this.values.unknown();
    return this.values.binary(parent.operator[0]!, exactly([]), amount ? this.evaluate(amount) : exactly(ONE));
  }
}

/** Undefined for a kernel that cannot be followed. */
export function indexingOf(reach: Reach): Indexing | undefined {
  for (const isHasty of reach.complete ? [false, true] : []) {
    try {
      return new Execution(reach, isHasty).run();
    } catch (thrown) {
      if (thrown !== GIVE_UP && !(thrown instanceof RangeError)) throw thrown;
    }
  }
  return undefined;
}
