/** Which values are worked out from constants, scalar arguments and loop counters alone, and so could come from a table. */
import { WORK_ITEM_FUNCTIONS } from '../syntax/builtins.js';
import { bracketed, descendants, type Expression, type Variable } from '../syntax/tree.js';
import { changesOf, modeOf, wholePath } from './accesses.js';
import { readsMemory } from './effects.js';
import type { Reach } from './reach.js';

/** A `fixed` value is the same throughout a launch. One `by round` changes with a loop or a call, alike in all work-items. */
export function uniformityOf(expression: Expression, reach: Reach): 'fixed' | 'by round' | undefined {
  const sources = new Set([expression]);
  const seen = new Set<Variable>();
  for (const source of sources) {
    for (const node of descendants(source)) {
      if (readsMemory(node)) return undefined;
      if (node.kind === 'call') {
        const isId = WORK_ITEM_FUNCTIONS.get(node.name)?.endsWith('Id');
        if (isId || node.type.kind === 'unknown' || reach.callees(node.name).length) return undefined;
      }
      if (node.kind !== 'name' || !node.variable || seen.has(node.variable)) continue;
      const { variable } = node;
      seen.add(variable);
      for (const given of [variable.initializer ?? [], reach.operandsFor(variable)].flat()) sources.add(given);
      for (const use of changesOf(variable)) {
        const { parent } = bracketed(wholePath(use));
        if (modeOf(use) === 'address') return undefined;
        if (parent?.kind === 'assign') sources.add(parent.right);
      }
    }
  }
  return [...seen].some((each) => changesOf(each).length || reach.operandsFor(each).length > 1) ? 'by round' : 'fixed';
}
