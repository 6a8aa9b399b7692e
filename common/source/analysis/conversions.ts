/** The places where a value is given another type, or is stored. */
import type { CType } from '../facts.js';
import { conversion } from '../syntax/builtins.js';
import { spaceOf } from '../syntax/operators.js';
import { tokenAt, type Expression, type Extent, type Node } from '../syntax/tree.js';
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

/** The type that each value of a list goes into, as far as it can be told. */
function typesIn(list: Extent & { operands: Expression[] }, whole: CType, { unit }: Reach): (CType | undefined)[] {
  const fields = whole.kind === 'struct' ? whole.fields : [];
  const types = list.operands.map(({ first }, i) => {
    if (whole.kind !== 'struct') return whole.kind === 'array' ? whole.element : whole;
    const isNamed = tokenAt(unit, first - 1).text === '=' && tokenAt(unit, first - 3).text === '.';
    return (isNamed ? fields.find(({ name }) => name === tokenAt(unit, first - 2).text) : fields[i])?.type;
  });
  // Where inner braces are left out, the values do not line up with the members.
  const linesUp = types.every(
    (type, i) => type && (!['array', 'struct'].includes(type.kind) || list.operands[i]!.kind === 'list'),
  );
  return linesUp ? types : [];
}

export function conversionsAt(node: Node, reach: Reach): Conversion[] {
  function into(type: CType | undefined, value: Expression | undefined, at?: Extent): Conversion[] {
    if (!type || !value) return [];
    if (value.kind !== 'list') return [{ value, type, at: at ?? value }];
    return typesIn(value, type, reach).flatMap((each, i) => into(each, value.operands[i]));
  }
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
