/** A source of several passes is first shown by what there is to adjust in it, without the buffers between them. */
import { perObject } from '../../common/per-object.js';
import type { ArgumentRow, PassReport } from '../../common/run/report.js';
import { selectedPass, selectedStep } from './selectors.js';
import type { Workbench } from './store.js';

function isAdjustable({ role, origin, control, binding }: ArgumentRow, place: number): boolean {
  if (role !== 'parameter') return role === 'setting';
  // A pass's first picture is what it is fed. A further one is the user's to choose, as is a lone 0 that stands in for one.
  if (
    origin === 'stated' ||
    (place > 0 && control.kind === 'memory' && /^(input|original|array\(1, 0\))$/.test(binding))
  )
    return true;
  const hasRange = control.kind === 'number' && control.range !== undefined;
  return hasRange || ['choice', 'grid'].includes(control.kind) || ['guessed', 'unbound'].includes(origin);
}

/** Empty for a source of one pass. */
export const adjustableRows = perObject((passes: PassReport[]): ArgumentRow[] => {
  const rows = passes.length > 1 ? passes.flatMap((pass) => pass.arguments.filter(isAdjustable)) : [];
  return rows.filter((row) => row === rows.find(({ name }) => name === row.name));
});

/** The rows that stand for the selected step, unless one of its passes is selected. */
export function overviewOf(state: Workbench): ArgumentRow[] | undefined {
  const passes = state.signatures[selectedStep(state).id];
  const rows = passes && state.selection.inner === undefined ? adjustableRows(passes) : [];
  return rows.length ? rows : undefined;
}

/** The `// @pass` that the table's bindings are for. */
export const shownInner = (state: Workbench): string | undefined =>
  overviewOf(state) ? undefined : selectedPass(state)?.inner;
