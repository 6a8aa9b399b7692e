/** Which values are worked out from constants, scalar arguments and loop counters alone, and so could come from a table. */
import { WORK_ITEM_FUNCTIONS } from '../syntax/builtins.js';
import { bracketed, descendants, type Expression, type Variable } from '../syntax/tree.js';
import { changesOf, modeOf, wholePath } from './accesses.js';
import { readsMemory } from './effects.js';
import type { Reach } from './reach.js';

export function isUniform(expression: Expression, reach: Reach): boolean {
  const sources = new Set([expression]);
  const seen = new Set<Variable>();
  for (const source of sources) {
    for (const node of descendants(source)) {
      if (readsMemory(node)) return false;
      if (node.kind === 'call') {
        const isId = WORK_ITEM_FUNCTIONS.get(node.name)?.endsWith('Id');
        if (isId || node.type.kind === 'unknown' || reach.callees(node.name).length) return false;
      }
      if (node.kind !== 'name' || !node.variable || seen.has(node.variable)) continue;
      const { variable } = node;
      seen.add(variable);
      for (const given of [variable.initializer ?? [], reach.operandsFor(variable)].flat()) sources.add(given);
      for (const use of changesOf(variable)) {
        const { parent } = bracketed(wholePath(use));
        if (modeOf(use) === 'address') return false;
        if (parent?.kind === 'assign') sources.add(parent.right);
      }
    }
  }
  return true;
}
