/** Which values go into which, through variables, arrays, pointers and functions, in whatever order they run. */
import { addTo } from '../../maps.js';
import { perObject } from '../../per-object.js';
import { vectorTransfer } from '../syntax/builtins.js';
import {
  ancestors,
  bare,
  isExpression,
  receiverOf,
  type Call,
  type Expression,
  type Variable,
} from '../syntax/tree.js';
import { isArithmetic } from '../syntax/types.js';
import { addressOf, definitionOf } from './accesses.js';
import { readsMemory } from './effects.js';
import type { Reach } from './reach.js';

/** A variable stands for all that any part of it ever holds. */
export type Carrier = Expression | Variable;
type Passes = (carrier: Carrier) => boolean;
export type Operation = Extract<Expression, { kind: 'binary' | 'assign' }>;

/** Only some nodes of the kind pass, so a test that fails must not rule the kind out. */
type Chosen<Kind> = Kind & { readonly isChosen: unknown };

export const isComputed = (carrier: Carrier): carrier is Expression => 'kind' in carrier;

export const isStepped = (carrier: Carrier): boolean =>
  isComputed(carrier) && (carrier.kind === 'step' || (carrier.kind === 'assign' && carrier.operator !== '='));

/** `+` is both `a + b` and `a += b`. */
export function isOperation(carrier: Carrier | undefined, ...operators: string[]): carrier is Chosen<Operation> {
  if (!carrier || !isComputed(carrier)) return false;
  if (carrier.kind === 'binary') return operators.includes(carrier.operator);
  return carrier.kind === 'assign' && operators.includes(carrier.operator.slice(0, -1));
}

/** The number that a constant stands for, or that every component of a vector has. */
export function numberIn(expression: Expression): number | undefined {
  const node = definitionOf(expression);
  if (node.value !== undefined) return Number(node.value);
  if (node.kind === 'cast') return numberIn(node.operand);
  if (node.kind !== 'vector' && node.kind !== 'list') return undefined;
  const [first, ...others] = node.operands.map(numberIn);
  return others.every((each) => each === first) ? first : undefined;
}

export function isNegated(expression: Expression): boolean {
  const node = definitionOf(expression);
  if (isOperation(node, '*', '/')) return isNegated(node.left) !== isNegated(node.right);
  return (node.kind === 'unary' && node.operator === '-') || (numberIn(node) ?? 0) < 0;
}

function closure(starts: Iterable<Carrier>, links: Map<Carrier, Carrier[]>, passes: Passes): Set<Carrier> {
  const found = new Set(starts);
  for (const carrier of found) for (const next of links.get(carrier) ?? []) if (passes(next)) found.add(next);
  return found;
}

const always = (): boolean => true;

/** An index or a condition chooses a value, and does not go into it. Nor is anything followed through a buffer. */
export class Flow {
  readonly expressions: Expression[];
  /** What is made from the contents of the kernel's buffers and images. */
  readonly fromData: Set<Carrier>;
  /** What is made from the work-item's place in the launch. */
  readonly fromPlace: Set<Carrier>;
  private readonly inputs = new Map<Carrier, Carrier[]>();
  private readonly outputs = new Map<Carrier, Carrier[]>();

  constructor(private readonly reach: Reach) {
    this.expressions = reach.nodes.filter(isExpression);
    for (const node of reach.nodes) {
      if (isExpression(node)) this.connect(node);
      else if (node.kind === 'declaration')
        for (const each of node.variables) if (each.initializer) this.link([each.initializer], each);
    }
    this.fromData = this.downstream(this.expressions.filter((node) => this.isLoad(node)));
    this.fromPlace = this.downstream(this.builtinCalls(/^get_(global|local|group)_id$/));
  }

  inputsOf(carrier: Carrier): Carrier[] {
    return this.inputs.get(carrier) ?? [];
  }

  outputsOf(carrier: Carrier): Carrier[] {
    return this.outputs.get(carrier) ?? [];
  }

  /** These, and all that goes into them by way of carriers that pass. */
  upstream(ends: Iterable<Carrier>, passes: Passes = always): Set<Carrier> {
    return closure(ends, this.inputs, passes);
  }

  /** These, and all that they go into by way of carriers that pass. */
  downstream(starts: Iterable<Carrier>, passes: Passes = always): Set<Carrier> {
    return closure(starts, this.outputs, passes);
  }

  /** These, and what lies behind them as far as the first carriers that do not pass. */
  sourcesOf(ends: Carrier[], passes: Passes): Carrier[] {
    return [...ends, ...[...this.upstream(ends.filter(passes), passes)].flatMap((each) => this.inputsOf(each))];
  }

  /** Whether it reads a buffer or an image. */
  isLoad(carrier: Carrier): boolean {
    return isComputed(carrier) && readsMemory(carrier) && (carrier.kind === 'call' || !this.holdersOf(carrier).length);
  }

  /** Whether it only hands a value on, as a variable, a component or a call of the user's function does. */
  isCopy(carrier: Carrier): boolean {
    if (!isComputed(carrier)) return true;
    if (carrier.kind === 'call') return this.reach.callees(carrier.name).length > 0;
    if (carrier.kind === 'assign') return carrier.operator === '=';
    if (carrier.kind === 'unary') return carrier.operator === '*' || carrier.operator === '+';
    return carrier.kind !== 'binary' && carrier.kind !== 'step';
  }

  isBuiltin(carrier: Carrier, names: RegExp): carrier is Chosen<Call> {
    return isComputed(carrier) && carrier.kind === 'call' && names.test(carrier.name) && !this.isCopy(carrier);
  }

  builtinCalls(names: RegExp): Call[] {
    return this.reach.calls.filter((call) => this.isBuiltin(call, names));
  }

  /** The private and local variables that an object may lie in. */
  holdersOf(object: Expression): Variable[] {
    const node = bare(object);
    const address = addressOf(node);
    if (address) return this.holdersBehind(address);
    if (node.kind === 'member' || node.kind === 'index') return this.holdersOf(node.base);
    return node.kind === 'name' && node.variable ? [node.variable] : [];
  }

  /** The variable that the statement around a value gives its result to. */
  keeperOf(value: Expression): Variable | undefined {
    const outer = [value, ...ancestors(value)].filter(isExpression);
    const assignment = outer.find((node) => node.kind === 'assign');
    return assignment ? this.holdersOf(assignment.left)[0] : receiverOf(outer.at(-1) ?? value);
  }

  holdersBehind(address: Expression): Variable[] {
    return [...this.reach.origins(address).roots].filter(
      ({ type }) => type.kind !== 'pointer' || type.space === 'local',
    );
  }

  private link(inputs: Carrier[], to: Carrier): void {
    for (const from of inputs) {
      addTo(this.inputs, to, from);
      addTo(this.outputs, from, to);
    }
  }

  private connect(node: Expression): void {
    if (node.kind === 'name' || addressOf(node)) {
      if (node.type.kind !== 'pointer') this.link(this.holdersOf(node), node);
    } else if (node.kind === 'call') this.connectCall(node);
    else if (node.kind === 'member' || node.kind === 'index') this.link([node.base], node);
    else if (node.kind === 'conditional') this.link([node.then, node.otherwise], node);
    else if ('operands' in node) this.link(node.operands, node);
    else if ('operand' in node) this.link([node.operand], node);
    else if ('right' in node)
      this.link(['=', ','].includes(node.operator) ? [node.right] : [node.left, node.right], node);
    const changed = node.kind === 'assign' ? node.left : node.kind === 'step' ? node.operand : undefined;
    if (changed && changed.type.kind !== 'pointer') for (const each of this.holdersOf(changed)) this.link([node], each);
  }

  private connectCall(call: Call): void {
    const { name, operands } = call;
    const callees = this.reach.callees(name);
    for (const { parameters, nodes } of callees) {
      parameters.forEach((parameter, i) => this.link(operands.slice(i, i + 1), parameter));
      for (const node of nodes) if (node.kind === 'return' && node.operand) this.link([node.operand], call);
    }
    if (callees.length > 0 || readsMemory(call)) return;
    if (name.startsWith('async_')) this.link(operands.slice(-1), call);
    else
      this.link(
        operands.filter(({ type }, i) => isArithmetic(type) && (name !== 'select' || i < 2)),
        call,
      );
  }
}

export const flowOf = perObject((reach: Reach) => new Flow(reach));

/** All that goes into an index, an offset or an image's coordinate. */
export const addressingIn = perObject((reach: Reach) => {
  const flow = flowOf(reach);
  const offsets = flow.expressions.flatMap((node) => {
    if (node.kind === 'index') return node.index;
    if (node.kind === 'call') return vectorTransfer(node.name) ? node.operands.slice(-2, -1) : [];
    return node.type.kind === 'pointer' && isOperation(node, '+', '-') ? node : [];
  });
  return flow.upstream([...offsets, ...reach.imageUses.map(({ coordinate }) => coordinate)]);
});
