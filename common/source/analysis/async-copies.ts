/** Which calls of `wait_group_events` may wait for each asynchronous copy. */
import { bare, bracketed, type Call, type Expression } from '../syntax/tree.js';
import { flowOf, numberIn } from './flow.js';
import type { Reach } from './reach.js';

export interface AsyncCopy {
  call: Call;
  waits: Call[];
}

/** Where in an array of events an expression lies, or points. */
function slotOf(expression: Expression): number | undefined {
  const node = bare(expression);
  if (node.kind === 'unary' && node.operator === '&') return slotOf(node.operand);
  if (node.kind === 'index') return bare(node.base).type.kind === 'array' ? numberIn(node.index) : undefined;
  return node.kind === 'name' && node.type.kind === 'array' ? 0 : undefined;
}

/** The copy's event goes into an element that the wait leaves out. */
function isLeftOut(copy: Call, { operands: [count, events] }: Call): boolean {
  const { parent } = bracketed(copy);
  const listed = parent?.kind === 'list' ? parent.operands.indexOf(bracketed(copy)) : undefined;
  const slot = parent?.kind === 'assign' ? slotOf(parent.left) : listed;
  const [first, length] = [events && slotOf(events), count && numberIn(count)];
  return slot !== undefined && first !== undefined && length !== undefined && (slot < first || slot >= first + length);
}

export function asyncCopies(reach: Reach): AsyncCopy[] {
  const calls = ['async_work_group_copy', 'async_work_group_strided_copy'].flatMap((name) => reach.callsOf(name));
  if (calls.length === 0) return [];
  const flow = flowOf(reach);
  const copies = calls.map((call): AsyncCopy => ({ call, waits: [] }));
  for (const wait of reach.callsOf('wait_group_events')) {
    const events = wait.operands[1];
    const isKnown = events && !reach.origins(events).open;
    const reached = isKnown ? flow.upstream(flow.holdersBehind(events)) : new Set(calls);
    const isChained = (call: Call): boolean =>
      calls.some((other) => other !== call && flow.upstream([other]).has(call));
    const isDirect = (call: Call): boolean => {
      const { parent } = bracketed(call);
      const holders = parent?.kind === 'assign' ? flow.holdersOf(parent.left) : [];
      return (
        isKnown === true &&
        flow.holdersBehind(events).some((each) => holders.includes(each) || each.initializer === parent)
      );
    };
    const awaited = calls.filter(
      (call) => reached.has(call) && !(isDirect(call) && isLeftOut(call, wait) && !isChained(call)),
    );
    // A copy that is given another's event ends with it.
    const sharing = flow.downstream(awaited);
    for (const { call, waits } of copies) if (sharing.has(call)) waits.push(wait);
  }
  return copies;
}
