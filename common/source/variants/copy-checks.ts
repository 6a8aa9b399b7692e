/** Watches for memory that is used while an asynchronous copy may still be at work on it. */
import { builtinAccesses, type Access } from '../analysis/accesses.js';
import { asyncCopies } from '../analysis/async-copies.js';
import { hasEffects } from '../analysis/effects.js';
import { bytesOf } from '../syntax/types.js';
import type { AccessWatch } from './access-watch.js';
import type { Checks } from './checks.js';

export function watchCopies(checks: Checks): AccessWatch[] {
  const { reach, rewriter } = checks;
  const rootsOf = ({ address }: Access) => [...reach.origins(address).roots];
  const isLocal = (side: Access): boolean =>
    rootsOf(side).every(({ type, space }) => (type.kind === 'pointer' ? type.space : space) === 'local');
  /** Each is a stretch of memory that a copy reads or writes. Its end is 0 while no copy is under way. */
  const sides: { side: Access; site: number }[] = [];
  for (const { call, waits } of asyncCopies(reach)) {
    const count = call.operands[2];
    if (!count || call.operands.slice(0, 3).some((each) => hasEffects(each, reach))) continue;
    const site = checks.addSites(call, ['unfinished-copy'], { text: call.name });
    for (const side of builtinAccesses(call) ?? []) {
      if (call.name.includes('strided') && !isLocal(side)) continue;
      const [start, end] = ['start', 'end'].map((each) => `ks->copy_${each}[${sides.length}]`);
      const pointer = `(${rewriter.original(side.address)})`;
      const bytes = `(${rewriter.original(count)}) * sizeof(*${pointer})`;
      rewriter.wrap(call, `(${start} = (ulong)(size_t)${pointer}, ${end} = ${start} + ${bytes}, `, ')');
      for (const wait of waits) rewriter.wrap(wait, `(${end} = 0, `, ')');
      checks.opening.add(`${start} = ${end} = 0;`);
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
  return sides.length ? [{ members: `ulong copy_start[${sides.length}], copy_end[${sides.length}];`, statement }] : [];
}
