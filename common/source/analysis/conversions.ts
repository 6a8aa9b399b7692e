/** The places where a value is given another type, or is stored. */
import type { CType } from '../facts.js';
import { conversion } from '../syntax/builtins.js';
import { spaceOf } from '../syntax/operators.js';
import type { Expression, Extent, Node } from '../syntax/tree.js';
import type { Reach } from './reach.js';

export interface Conversion {
  value: Expression;
  type: CType;
  /** The code to show for it. */
  at: Extent;
  /** The object in global memory that gets the value. */
  stored?: Expression;
  saturates?: boolean;
  /** It states a rounding other than towards zero. */
  rounds?: boolean;
}

export function conversionsAt(node: Node, reach: Reach): Conversion[] {
  const into = (type: CType | undefined, value: Expression | undefined, at?: Extent): Conversion[] =>
    type && value && value.kind !== 'list' ? [{ value, type, at: at ?? value }] : [];
  switch (node.kind) {
    case 'declaration':
      return node.variables.flatMap(({ type, initializer }) => into(type, initializer));
    case 'cast':
      return into(node.type, node.operand, node);
    case 'vector':
      return node.operands.flatMap((operand) => into(node.type, operand));
    case 'return':
      return into(reach.ownerOf(node)?.returns, node.operand);
    case 'assign': {
      const stored = spaceOf(node.left) === 'global' ? node.left : undefined;
      return node.operator === '=' ? into(node.type, node.right, node).map((each) => ({ ...each, stored })) : [];
    }
    case 'call': {
      const [callee, overload] = reach.callees(node.name);
      if (callee) return overload ? [] : node.operands.flatMap((each, i) => into(callee.parameters[i]?.type, each));
      const { type, saturates, reinterprets } = conversion(node.name) ?? {};
      const rounds = /_rt[enp]$/.test(node.name);
      return reinterprets ? [] : into(type, node.operands[0], node).map((each) => ({ ...each, saturates, rounds }));
    }
    default:
      return [];
  }
}
