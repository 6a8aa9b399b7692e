import { addTo } from '../../maps.js';
import type { ImageCall, Place, SamplerSettings } from '../facts.js';
import { imageFunction } from '../syntax/builtins.js';
import { samplerSettings } from '../syntax/language.js';
import { joinTokens, placeOf } from '../syntax/tokens.js';
import {
  bare,
  bracketed,
  contains,
  tokenAt,
  variableOf,
  type Call,
  type Expression,
  type Extent,
  type FunctionNode,
  type Node,
  type Unit,
  type Variable,
} from '../syntax/tree.js';
import { isFloating, isInteger, targetOf } from '../syntax/types.js';
import { accessesIn, addressOf, changesOf, definitionOf, modeOf, type Access } from './accesses.js';

const MAX_TRACE_STEPS = 2000;

/** The kernel's parameters and the variables that a pointer, image or sampler may lead to. */
export interface Origins {
  roots: Set<Variable>;
  /** It may also lead elsewhere. */
  open: boolean;
}

/** A call whose result is being traced, which ties the callee's parameters to that call's operands alone. */
interface Frame {
  call?: Call;
  caller?: Frame;
  seen: Set<Variable>;
}

export interface ImageUse {
  call: Call;
  image: Expression;
  coordinate: Expression;
  sampler: Expression | undefined;
  /** What a write stores. */
  pixel: Expression | undefined;
  facts: ImageCall;
}

/** Built-in functions that a rewritten copy calls inside the kernel, where a variable of that name would hide them. */
const BORROWED = new Set(['min', 'max']);

/** A kernel with everything that it calls: the call graph, and where its pointers lead. */
export class Reach {
  /** The kernel comes first. */
  readonly functions: FunctionNode[];
  readonly nodes: Node[];
  readonly calls: Call[];
  readonly accesses: Access[];
  readonly imageUses: ImageUse[];
  private readonly callsByName = new Map<string, Call[]>();

  constructor(
    readonly unit: Unit,
    readonly kernel: FunctionNode,
  ) {
    const reached = new Set([kernel]);
    for (const caller of reached)
      for (const name of this.namesCalledBy(caller)) for (const callee of this.callees(name)) reached.add(callee);
    this.functions = [...reached];
    this.nodes = this.functions.flatMap((each) => each.nodes);
    this.calls = this.nodes.filter((node) => node.kind === 'call');
    for (const call of this.calls) addTo(this.callsByName, call.name, call);
    this.accesses = this.functions.flatMap((each) => accessesIn(each, (name) => unit.functions.has(name)));
    this.imageUses = this.calls.flatMap((call) => this.imageUse(call) ?? []);
  }

  /** Every body was parsed. */
  get complete(): boolean {
    return this.functions.every((each) => each.body);
  }

  callees(name: string): FunctionNode[] {
    return this.unit.functions.get(name) ?? [];
  }

  /** The function that a node stands in. */
  ownerOf(node: Extent): FunctionNode | undefined {
    return this.functions.find((each) => contains(each, node));
  }

  callsOf(name: string): Call[] {
    return this.callsByName.get(name) ?? [];
  }

  /** What a called function's parameter is given. */
  operandsFor({ owner, parameter }: Variable): Expression[] {
    return owner && parameter ? this.callsOf(owner.name).flatMap((call) => call.operands[parameter.index] ?? []) : [];
  }

  place({ first }: Pick<Extent, 'first'>): Place {
    return placeOf(tokenAt(this.unit, first));
  }

  /** The tokens of a node, a space apart. */
  textOf({ first, last }: Extent): string {
    return Array.from({ length: last + 1 - first }, (_, i) => this.tokenInCopy(first + i)).join(' ');
  }

  tokenInCopy(at: number): string {
    const { text } = tokenAt(this.unit, at);
    return BORROWED.has(text) && this.unit.tokens[at + 1]?.text === '(' ? text : this.nameInCopy(text);
  }

  /** A rewritten copy keeps `ks` and `ks_...` for itself, so the source's variables and helpers of such names get others. */
  nameInCopy(name: string): string {
    if (!(BORROWED.has(name) || /^ks(_|$)/.test(name)) || name === this.kernel.name) return name;
    const declared = [...this.unit.variables, ...this.functions.flatMap((each) => [each, ...each.parameters])];
    return declared.some((each) => each.name === name) ? `ks_users_${name}` : name;
  }

  /** The code of a node, shortened for a message. */
  quote({ first, last }: Extent): string {
    const text = joinTokens(this.unit.tokens.slice(first, Math.min(last + 1, first + 60)));
    return text.length > 60 ? `${text.slice(0, 59)}…` : text;
  }

  /** `bound` has the settings of the kernel's own samplers, by name. */
  settingsOf(sampler: Expression, bound: Record<string, SamplerSettings>): SamplerSettings | undefined {
    const found = this.samplerOf(sampler, new Set());
    return 'parameter' in found ? bound[found.parameter] : 'settings' in found ? found.settings : undefined;
  }

  origins(start: Expression): Origins {
    const origins: Origins = { roots: new Set(), open: false };
    const work: [Expression, Frame][] = [[start, { seen: new Set() }]];
    for (const [expression, frame] of work) {
      if (work.length > MAX_TRACE_STEPS)
        return { roots: new Set([...origins.roots, ...this.kernel.parameters]), open: true };
      const node = bare(expression);
      const next =
        node.kind === 'name' && node.variable
          ? this.sourcesOfVariable(node.variable, frame, origins)
          : this.sources(node, frame, origins);
      if (next) for (const step of next) work.push(step);
      else origins.open = true;
    }
    return origins;
  }

  private sourcesOfVariable(variable: Variable, frame: Frame, origins: Origins): [Expression, Frame][] {
    if (frame.seen.has(variable)) return [];
    frame.seen.add(variable);
    const isArgument = variable.parameter && variable.owner === this.kernel;
    if (isArgument || variable.type.kind === 'array') origins.roots.add(variable);
    if (variable.type.kind === 'array') return [];
    const values = variable.initializer ? [variable.initializer] : [];
    for (const use of changesOf(variable)) {
      const { parent } = bracketed(use);
      if (parent?.kind === 'assign' && parent.operator === '=') values.push(parent.right);
      else if (modeOf(use) === 'address') origins.open = true;
    }
    const operand = variable.parameter && frame.call?.operands[variable.parameter.index];
    const steps = values
      .concat(operand ? [] : this.operandsFor(variable))
      .map((value): [Expression, Frame] => [value, frame]);
    return operand && frame.caller ? [...steps, [operand, frame.caller]] : steps;
  }

  private sources(node: Expression, frame: Frame, origins: Origins): [Expression, Frame][] | undefined {
    const from = (...values: Expression[]): [Expression, Frame][] => values.map((value) => [value, frame]);
    const holder = (object: Expression): [Expression, Frame][] | undefined => {
      let part = bare(object);
      while (part.kind === 'member' && !part.arrow) part = bare(part.base);
      const address = addressOf(part) ?? (part.type.kind === 'array' ? part : undefined);
      if (address) return address === node ? undefined : from(address);
      if (part.kind !== 'name' || !part.variable || part.type.kind === 'pointer') return undefined;
      origins.roots.add(part.variable);
      return [];
    };
    switch (node.kind) {
      case 'cast':
        return isInteger(node.operand.type) ? undefined : from(node.operand);
      case 'step':
        return from(node.operand);
      case 'assign':
        return from(node.operator === '=' ? node.right : node.left);
      case 'conditional':
        return from(node.then, node.otherwise);
      case 'binary':
        return from(node.operator === ',' || targetOf(node.right.type) ? node.right : node.left);
      case 'call': {
        const callees = this.callees(node.name);
        const inner: Frame = { call: node, caller: frame, seen: new Set() };
        const results = callees.flatMap(({ nodes }) =>
          nodes.flatMap((each) => (each.kind === 'return' && each.operand) || []),
        );
        return results.length > 0 ? results.map((result) => [result, inner]) : undefined;
      }
      default:
        if (node.kind === 'unary' && node.operator === '&') return holder(node.operand);
        return node.type.kind === 'array' ? holder(node) : undefined;
    }
  }

  /** In a body that cannot be parsed, any name may be a call. */
  private namesCalledBy({ body, nodes, bodyAt, last }: FunctionNode): string[] {
    if (!body) return this.unit.tokens.slice(bodyAt, last).map((token) => token.text);
    return nodes.flatMap((node) => (node.kind === 'call' ? node.name : []));
  }

  private imageUse(call: Call): ImageUse | undefined {
    const kind = imageFunction(call.name);
    const [image, second, third] = call.operands;
    if (!kind || !image || !second) return undefined;
    const sampler = kind.direction === 'read' && third ? second : undefined;
    const coordinate = sampler && third ? third : second;
    const coordinates = isFloating(coordinate.type) ? 'float' : isInteger(coordinate.type) ? 'integer' : 'unknown';
    const facts: ImageCall = { place: this.place(call), ...kind, coordinates };
    if (sampler) facts.sampler = this.samplerOf(sampler, new Set());
    const pixel = kind.direction === 'write' ? call.operands.at(-1) : undefined;
    return { call, image, coordinate, sampler, pixel, facts };
  }

  private samplerOf(expression: Expression, seen: Set<Variable>): NonNullable<ImageCall['sampler']> {
    const node = definitionOf(expression);
    if (node.value !== undefined) return { settings: samplerSettings(Number(node.value)), place: this.place(node) };
    const variable = node.kind === 'name' ? node.variable : undefined;
    if (!variable?.parameter || seen.has(variable) || seen.size > 64) return { unknown: true };
    if (variable.owner === this.kernel) return { parameter: variable.name };
    seen.add(variable);
    const operands = this.operandsFor(variable).map(definitionOf);
    const given = new Set(operands.map((each) => variableOf(each) ?? each));
    return given.size === 1 ? this.samplerOf(operands[0]!, seen) : { unknown: true };
  }
}
