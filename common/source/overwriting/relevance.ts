/** Which parts of a kernel have to be followed to know its stores, and what the other parts can change. */
import { keptIn } from '../../maps.js';
import { modeOf } from '../analysis/accesses.js';
import type { Reach } from '../analysis/reach.js';
import { ancestors, descendants, type Node, type Variable } from '../syntax/tree.js';

export class Relevance {
  /** The code that holds a store to a parameter's memory, or a call that leads to one. */
  readonly storing = new Set<Node>();
  /** The code that holds a `return`, and the code that a `break` or `continue` leaves early. */
  readonly jumping = new Set<Node>();
  private readonly changes = new Map<Node, Variable[]>();

  constructor(reach: Reach) {
    const isStore = ({ mode, address }: Reach['accesses'][number]) =>
      mode === 'write' &&
      [...reach.origins(address).roots].some(({ type }) => type.kind === 'pointer' && type.space === 'global');
    const stores = new Set<Node>([
      ...reach.accesses.filter(isStore).map(({ node }) => node),
      ...reach.imageUses.filter(({ pixel }) => pixel).map(({ call }) => call),
    ]);
    for (const store of stores) {
      for (const node of [store, ...ancestors(store)]) this.storing.add(node);
      for (const call of reach.callsOf(reach.ownerOf(store)?.name ?? '')) stores.add(call);
    }
    for (const jump of reach.nodes.filter(({ kind }) => ['return', 'break', 'continue'].includes(kind))) {
      for (const node of [jump, ...ancestors(jump)]) {
        if ((node.kind === 'loop' && jump.kind !== 'return') || (node.kind === 'switch' && jump.kind === 'break'))
          break;
        this.jumping.add(node);
      }
    }
  }

  changedBy(node: Node): Variable[] {
    return keptIn(this.changes, node, () =>
      descendants(node).flatMap((each) => (each.kind === 'name' && modeOf(each) !== 'read' && each.variable) || []),
    );
  }
}
