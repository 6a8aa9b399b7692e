/** How a kernel gets from its global id to the elements that it touches. */
import { COMPARISONS } from '../syntax/constants.js';
import {
  bare,
  childrenOf,
  isExpression,
  receiverOf,
  variableOf,
  type Call,
  type Expression,
  type Variable,
} from '../syntax/tree.js';
import { definitionOf, modeOf } from './accesses.js';
import type { Reach } from './reach.js';

const LIMITERS = new Set(['min', 'clamp', 'fmin', 'select', 'step']);
const MAX_SPELLING = 400;

export interface Guards {
  /** The dimensions whose global id is compared with something, or limited, before it is used. */
  dimensions: Set<number>;
  /** The variables that a global id is compared with. */
  bounds: Set<Variable>;
}

function withoutCasts(expression: Expression): Expression {
  const node = bare(expression);
  return node.kind === 'cast' ? withoutCasts(node.operand) : node;
}

/** Follows an id through arithmetic and variables, up to where it becomes an address. */
function followId(id: Expression, dimensions: number[], reach: Reach, guards: Guards): void {
  const values = new Set([id]);
  const guard = () => dimensions.forEach((dimension) => guards.dimensions.add(dimension));
  for (const value of values) {
    const { parent } = value;
    const assigned = parent?.kind === 'assign' && parent.right === value ? bare(parent.left) : undefined;
    const receiver = receiverOf(value) ?? (assigned?.kind === 'member' ? variableOf(assigned.base) : undefined);
    for (const use of receiver?.uses ?? []) if (modeOf(use) !== 'write') values.add(use);
    if (parent?.kind === 'return') guard();
    if (!parent || !isExpression(parent) || parent.kind === 'index') continue;
    if (parent.kind === 'binary' && COMPARISONS.has(parent.operator)) {
      guard();
      const bound = variableOf(withoutCasts(parent.left === value ? parent.right : parent.left));
      if (bound) guards.bounds.add(bound);
    } else if (parent.kind === 'binary' && ['%', '/', '>>', '&'].includes(parent.operator)) guard();
    else if (parent.kind === 'call' && (LIMITERS.has(parent.name) || reach.callees(parent.name).length)) guard();
    else if (parent.kind !== 'call' || !/^(read_image|vload|atom)/.test(parent.name)) values.add(parent);
  }
}

export function guardsOf(reach: Reach): Guards {
  const guards: Guards = { dimensions: new Set(reach.complete ? [] : [0, 1, 2]), bounds: new Set() };
  for (const call of [...reach.callsOf('get_global_id'), ...reach.callsOf('get_group_id')]) {
    const dimension = call.operands[0] && definitionOf(call.operands[0]).value;
    followId(call, dimension === undefined ? [0, 1, 2] : [Number(dimension)], reach, guards);
  }
  return guards;
}

/** A call that asks for an id in this very dimension. A loop over all dimensions suits any launch, and is none. */
export function idCallFor(reach: Reach, dimension: number): Call | undefined {
  return ['get_global_id', 'get_group_id', 'get_local_id']
    .flatMap((name) => reach.callsOf(name))
    .find(({ operands: [asked] }) => asked && definitionOf(asked).value === BigInt(dimension));
}

/** An address with its variables written out and its base left out, so that `src[i]` and `dst[y * w + x]` can match. */
function spellAddress(expression: Expression, reach: Reach, budget: { left: number }): string {
  const node = withoutCasts(definitionOf(expression));
  if (budget.left-- < 0) return `@${node.first}`;
  if (node.kind === 'name') return node.type.kind === 'pointer' ? '' : node.name;
  const label =
    'operator' in node ? node.operator : 'name' in node ? node.name : node.kind === 'literal' ? reach.quote(node) : '';
  const parts = childrenOf(node).map((child) =>
    child && isExpression(child) ? spellAddress(child, reach, budget) : '',
  );
  return `${label}(${parts.join()})`;
}

/** The elements of a pointer parameter that are read, or written, each as a text that is equal for equal addresses. */
export function elementsOf(reach: Reach, parameter: Variable, direction: 'read' | 'write'): string[] {
  const spellings = reach.accesses
    .filter(
      ({ mode, address }) => (mode === direction || mode === 'update') && reach.origins(address).roots.has(parameter),
    )
    .map(({ node }) => {
      const budget = { left: MAX_SPELLING };
      // The value that vstore stores is no part of the address.
      const parts = node.kind === 'call' ? node.operands.slice(-2) : [node];
      return parts.map((part) => spellAddress(part, reach, budget)).join();
    });
  return [...new Set(spellings)];
}
