/** The pieces of a kernel that run one after another, what is in scope at each, and how to put code around one. */
import type { Reach } from '../analysis/reach.js';
import {
  ancestors,
  type Expression,
  type FunctionNode,
  type Node,
  type NodeOf,
  type Variable,
} from '../syntax/tree.js';
import { isInteger, promoted, spell } from '../syntax/types.js';
import type { Rewriter } from './rewriter.js';

/** A simple statement, or one part of the head of an `if`, a `switch` or a loop. */
export type Piece = { owner: FunctionNode } & (
  | { kind: 'declaration'; node: NodeOf<'declaration'> }
  /** Its value is not used. */
  | { kind: 'expression'; node: Expression }
  | { kind: 'condition' | 'selector'; node: Expression }
  | { kind: 'jump'; node: Node }
);

const isComputed = ({ initializer, space, type }: Variable): boolean =>
  initializer !== undefined && space === 'private' && type.kind !== 'sampler';

function piecesIn(node: Node, owner: FunctionNode): Piece[] {
  const some = (kind: 'expression' | 'condition' | 'selector', part?: Expression): Piece[] =>
    part ? [{ kind, node: part, owner }] : [];
  switch (node.kind) {
    case 'declaration':
      return node.variables.some(isComputed) ? [{ kind: 'declaration', node, owner }] : [];
    case 'expression':
      return some('expression', node.operand);
    case 'if':
      return some('condition', node.condition);
    case 'switch':
      return some('selector', node.condition);
    case 'loop':
      // The `while (0)` that closes a macro decides nothing.
      return [
        ...some('condition', node.condition?.value === 0n ? undefined : node.condition),
        ...some('expression', node.step),
      ];
    case 'return':
    case 'break':
    case 'continue':
    case 'goto':
      return [{ kind: 'jump', node, owner }];
    default:
      return [];
  }
}

/** GNU's `({ ... })` counts as part of the piece that it stands in. */
export const isInsideExpression = (node: Node): boolean => ancestors(node).some(({ kind }) => kind === 'statements');

/** In the order of the source. One that came out of a macro is placed at the macro's use. */
export const piecesOf = ({ functions }: Reach): Piece[] =>
  functions
    .flatMap((owner) => owner.nodes.flatMap((node) => piecesIn(node, owner)))
    .filter(({ node }) => !isInsideExpression(node))
    .sort((a, b) => a.node.first - b.node.first);

/** The parameters and local variables that can be named at the end of a node, in the order of their declarations. */
export function variablesAt(owner: FunctionNode, node?: Node): Variable[] {
  const declared = (node ? ancestors(node) : [])
    .reverse()
    .flatMap((outer) => (outer.kind === 'block' ? outer.statements : outer.kind === 'loop' ? (outer.start ?? []) : []))
    .flatMap((each) => (each.kind === 'declaration' && each.first <= node!.first ? each.variables : []));
  const all = [...owner.parameters, ...declared];
  const innermost = new Map(all.map((variable) => [variable.name, variable]));
  return all.filter((variable) => variable.name && innermost.get(variable.name) === variable);
}

/** Expressions, such as calls, to evaluate just before and just after a piece. */
export interface Surround {
  before?: string[];
  /** They are left out after a jump. */
  after?: string[];
  /** For a condition or selector with `after`: a `long` that holds its value meanwhile. */
  held?: string;
}

const statements = (expressions: string[]): string => expressions.map((each) => `${each}; `).join('');

/** The head of a `for` has room for one declaration alone, so that moves in front of the loop. */
function hoistStart(rewriter: Rewriter, loop: Node, start: Node, { before = [], after = [] }: Surround): void {
  const keyword = rewriter.textAt(start.first - 2);
  for (let at = loop.first; at < start.first; at++) rewriter.replace(at, '');
  rewriter.append(start.last, `${statements(after)} ${keyword} (;`);
  rewriter.wrap(loop, `{ ${statements(before)}`, ' }');
}

/** Unrolling a loop that is full of added calls costs the compiler far more than it saves. Call it before `surround`. */
export function keepLoopsRolled(rewriter: Rewriter): void {
  for (const loop of rewriter.reach.nodes)
    if (loop.kind === 'loop' && rewriter.textAt(loop.first) === loop.keyword)
      rewriter.replace(loop.first, `\n#pragma unroll 1\n${loop.keyword}`);
}

/** Call it after whatever wraps the piece's own expressions, and before `checkLoops`. */
export function surround(rewriter: Rewriter, { kind, node }: Piece, around: Surround): void {
  const { before = [], after = [], held } = around;
  const opening = before.map((each) => `${each}, `).join('');
  const closing = after.map((each) => `, ${each}`).join('');
  if (kind === 'jump') rewriter.wrap(node, `{ ${statements(before)}`, ' }');
  else if (kind === 'declaration') {
    if (node.parent?.kind === 'loop') hoistStart(rewriter, node.parent, node, around);
    else rewriter.wrap(node, statements(before), ` ${statements(after)}`);
  } else if (kind === 'expression' || !after.length) rewriter.wrap(node, `(${opening}(`, `)${closing})`);
  else if (kind === 'condition') {
    // An `if` may test a float, and a `?:` may not.
    const test = isInteger(node.type) ? '? 1 : 0' : '!= 0';
    rewriter.wrap(node, `(${opening}${held} = (`, `) ${test}${closing}, ${held})`);
  } else {
    const type = promoted(node.type);
    rewriter.wrap(node, `(${isInteger(type) ? spell(type) : 'long'})(${opening}${held} = (`, `)${closing}, ${held})`);
  }
}
