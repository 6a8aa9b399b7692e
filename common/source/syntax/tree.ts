/** The syntax tree, with names resolved, expressions typed and constants folded. */
import type { AddressSpace, CType } from '../facts.js';
import type { Token } from './tokens.js';

/** Indices into the unit's tokens, both included. */
export interface Extent {
  first: number;
  last: number;
}

/** Integers are bigints, and floating values are numbers. */
export type Constant = bigint | number;

export interface Variable {
  name: string;
  /** The index of its name, or for a nameless parameter of its first token. */
  at: number;
  type: CType;
  space: AddressSpace;
  readOnly: boolean;
  /** Undefined at file scope. */
  owner: FunctionNode | undefined;
  /** Set for a parameter. */
  parameter?: Extent & { index: number };
  initializer?: Expression;
  uses: Expression[];
}

export type ExpressionShape =
  | { kind: 'literal' }
  | { kind: 'string'; text: string }
  /** Without `variable` it is a constant of the language or of an enum, or it is undeclared. */
  | { kind: 'name'; name: string; variable: Variable | undefined }
  | { kind: 'group'; operand: Expression }
  | { kind: 'unary'; operator: string; operand: Expression }
  | { kind: 'step'; operator: string; operand: Expression; postfix: boolean }
  | { kind: 'cast'; operand: Expression }
  /** `sizeof` and its kin. The operand is not evaluated, so it is no part of the tree. */
  | { kind: 'size' }
  /** GNU's `({ ... })`. */
  | { kind: 'statements'; body: Statement }
  | { kind: 'binary'; operator: string; left: Expression; right: Expression }
  | { kind: 'assign'; operator: string; left: Expression; right: Expression }
  | { kind: 'conditional'; condition: Expression; then: Expression; otherwise: Expression }
  | { kind: 'index'; base: Expression; index: Expression }
  | { kind: 'member'; base: Expression; name: string; arrow: boolean }
  | { kind: 'call'; name: string; operands: Expression[] }
  /** `(float4)(a, b, c, d)`, and a list in braces. */
  | { kind: 'vector' | 'list'; operands: Expression[] };

export type StatementShape =
  | { kind: 'block'; statements: Statement[] }
  | { kind: 'declaration'; variables: Variable[] }
  | { kind: 'expression' | 'return'; operand: Expression | undefined }
  | { kind: 'if'; condition: Expression; then: Statement; otherwise: Statement | undefined }
  | {
      kind: 'loop';
      keyword: 'for' | 'while' | 'do';
      start?: Statement;
      condition?: Expression;
      step?: Expression;
      body: Statement;
    }
  | { kind: 'switch'; condition: Expression; body: Statement }
  | { kind: 'label'; names: string[]; body: Statement }
  | { kind: 'goto'; label: string }
  | { kind: 'break' | 'continue' };

export interface NodeBase extends Extent {
  parent: Node | undefined;
  height: number;
}

export type Expression = ExpressionShape & NodeBase & { type: CType; value: Constant | undefined };
export type Statement = StatementShape & NodeBase;
export type Node = Expression | Statement;
export type NodeOf<Kind extends Node['kind']> = Node & { kind: Kind };
export type Call = NodeOf<'call'>;

/** A definition or a prototype. */
export interface FunctionNode extends Extent {
  name: string;
  at: number;
  /** The index of the word `kernel`. */
  kernelAt: number | undefined;
  requiredLocalSize: [number, number, number] | undefined;
  returns: CType;
  parameters: Variable[];
  /** The index of the bracket that closes the parameters. */
  parametersEnd: number;
  /** The index of the brace that opens a definition. */
  bodyAt: number | undefined;
  /** Undefined for a prototype, and for a body that cannot be parsed. */
  body: Statement | undefined;
  /** The index of the token at which a body could not be parsed further. */
  stoppedAt?: number;
  /** Every node of the body, children before parents. */
  nodes: Node[];
}

export interface Unit {
  /** After preprocessing. */
  tokens: Token[];
  declarations: FunctionNode[];
  /** Definitions by name: several where a function is overloaded. */
  functions: Map<string, FunctionNode[]>;
  variables: Variable[];
  /** Those inside `sizeof` and `__typeof__`, which are in no function's nodes. */
  unevaluatedCalls: Call[];
}

export const isExpression = (node: Node): node is Expression => 'type' in node;
export const contains = (outer: Extent, inner: Extent): boolean =>
  outer.first <= inner.first && inner.last <= outer.last;

export function childrenOf(node: Node): (Node | undefined)[] {
  switch (node.kind) {
    case 'group':
    case 'unary':
    case 'step':
    case 'cast':
    case 'expression':
    case 'return':
      return [node.operand];
    case 'binary':
    case 'assign':
      return [node.left, node.right];
    case 'conditional':
    case 'if':
      return [node.condition, node.then, node.otherwise];
    case 'index':
      return [node.base, node.index];
    case 'member':
      return [node.base];
    case 'call':
    case 'vector':
    case 'list':
      return node.operands;
    case 'block':
      return node.statements;
    case 'declaration':
      return node.variables.map((variable) => variable.initializer);
    case 'loop':
      return [node.start, node.condition, node.step, node.body];
    case 'switch':
      return [node.condition, node.body];
    case 'label':
    case 'statements':
      return [node.body];
    default:
      return [];
  }
}

/** The node and everything below it, in no stated order. */
export function descendants(node: Node | undefined): Node[] {
  const found = node ? [node] : [];
  for (const each of found) for (const child of childrenOf(each)) if (child) found.push(child);
  return found;
}

export function ancestors(node: Node): Node[] {
  const found: Node[] = [];
  for (let each = node.parent; each; each = each.parent) found.push(each);
  return found;
}

/** The expression without the brackets around it. */
export function bare(node: Expression): Expression {
  return node.kind === 'group' ? bare(node.operand) : node;
}

/** The expression with the brackets around it. */
export function bracketed(node: Expression): Expression {
  return node.parent?.kind === 'group' ? bracketed(node.parent) : node;
}

export function variableOf(node: Expression | undefined): Variable | undefined {
  const inner = node && bare(node);
  return inner?.kind === 'name' ? inner.variable : undefined;
}

/** The variable that an expression initialises, or is assigned to as a whole. */
export function receiverOf(node: Expression): Variable | undefined {
  const { parent } = node;
  if (parent?.kind === 'declaration') return parent.variables.find((variable) => variable.initializer === node);
  return parent?.kind === 'assign' && parent.right === node ? variableOf(parent.left) : undefined;
}

/** Where the memory lies that an array is, or that a pointer leads to. */
export const spaceOfRoot = ({ type, space }: Variable): AddressSpace => (type.kind === 'pointer' ? type.space : space);

export function tokenAt({ tokens }: Pick<Unit, 'tokens'>, index: number): Token {
  const token = tokens[index];
  if (!token) throw new RangeError(`There is no token ${index}.`);
  return token;
}
