/** Watches for memory that is used while an asynchronous copy may still be at work on it. */
import { builtinAccesses, type Access } from '../analysis/accesses.js';
import { asyncCopies } from '../analysis/async-copies.js';
import { hasEffects } from '../analysis/effects.js';
import type { Reach } from '../analysis/reach.js';
import { bare, bracketed, spaceOfRoot, variableOf, type Call, type Expression } from '../syntax/tree.js';
import { bytesOf } from '../syntax/types.js';
import type { AccessWatch } from './access-watch.js';
import type { Checks } from './checks.js';

/** The element of an array that takes a copy's event, if no event is ever read out of that array but by a wait. */
function slotOf(copy: Call, reach: Reach): Expression | undefined {
  const { parent } = bracketed(copy);
  const slot = parent?.kind === 'assign' ? bare(parent.left) : undefined;
  const array = slot?.kind === 'index' ? variableOf(slot.base) : undefined;
  const isRead = ({ mode, address }: Access): boolean => mode === 'read' && reach.origins(address).roots.has(array!);
  return array?.type.kind === 'array' && !hasEffects(slot!, reach) && !reach.accesses.some(isRead) ? slot : undefined;
}

export function watchCopies(checks: Checks): AccessWatch[] {
  const { reach, rewriter } = checks;
  const rootsOf = ({ address }: Access) => [...reach.origins(address).roots];
  const isLocal = (side: Access): boolean => rootsOf(side).every((root) => spaceOfRoot(root) === 'local');
  /** Each is a stretch of memory that a copy reads or writes. Its end is 0 while no copy is under way. */
  const sides: { side: Access; site: number }[] = [];
  for (const { call, waits } of asyncCopies(reach)) {
    const count = call.operands[2];
    if (!count || call.operands.slice(0, 3).some((each) => hasEffects(each, reach))) continue;
    const site = checks.addSites(call, ['unfinished-copy'], { text: call.name });
    const slot = waits.some((wait) => wait.operands.some((each) => hasEffects(each, reach)))
      ? undefined
      : slotOf(call, reach);
    for (const side of builtinAccesses(call) ?? []) {
      if (call.name.includes('strided') && !isLocal(side)) continue;
      const [start, end] = ['start', 'end'].map((each) => `ks->copy_${each}[${sides.length}]`);
      const pointer = `(${reach.textOf(side.address)})`;
      const bytes = `(${reach.textOf(count)}) * sizeof(*${pointer})`;
      rewriter.wrap(call, `(${start} = (ulong)(size_t)${pointer}, ${end} = ${start} + ${bytes}, `, ')');
      if (slot) rewriter.wrap(call, `(ks->copy_event[${sides.length}] = (size_t)&(${reach.textOf(slot)}), `, ')');
      for (const wait of waits) {
        const [length, events] = wait.operands.map((each) => `(${reach.textOf(each)})`);
        const isAwaited = `ks->copy_event[${sides.length}] - (size_t)${events} < ${length} * sizeof(*${events})`;
        rewriter.wrap(wait, `(${end} = ${slot ? `${isAwaited} ? 0 : ${end}` : 0}, `, ')');
      }
      checks.opening.add(`${start} = ${end} = ks->copy_event[${sides.length}] = 0;`);
      sides.push({ side, site });
    }
  }
  const statement = (access: Access): string =>
    sides
      .map(({ side, site }, i) => {
        const isShared = rootsOf(side).some((root) => rootsOf(access).includes(root));
        if (!isShared || side.node === access.node || (side.mode === 'read' && access.mode === 'read')) return '';
        const element = `(address - base) / ${bytesOf(side.type) ?? 1}`;
        const where = `ks_pair((int2)(${reach.place(access.node).line}, ${Number(access.mode !== 'read')}))`;
        return `if (address < ks->copy_end[${i}] && address + bytes > ks->copy_start[${i}]) ks_report(ks, ${site}, ${element}, ${where}, region);`;
      })
      .join('');
  const members = ['start', 'end', 'event'].map((each) => `copy_${each}[${sides.length}]`);
  return sides.length ? [{ members: `ulong ${members.join(', ')};`, statement }] : [];
}
