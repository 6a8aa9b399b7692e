import { WRITABLE_FORMATS } from '../../common/file-formats.js';
import { bridge } from '../bridge.js';
import { showFindings, showNotice, valueOrShow } from '../notices.js';
import { shownOutput, useWorkbench } from '../store.js';
import { currentResult } from '../model/runs.js';
import { nameOf } from './input.js';

/** Saves the output on show. `ending` is the format that the dialog starts with; the chosen name has the last word. */
export async function exportOutput(ending?: string): Promise<void> {
  if (!(await currentResult())) return;
  const state = useWorkbench.getState();
  const output = shownOutput(state);
  if (!output) return;
  const filters = WRITABLE_FORMATS[output.info.kind]
    .map(({ name, endings }) => ({ name, extensions: endings }))
    .sort((a, b) => Number(b.extensions[0] === ending) - Number(a.extensions[0] === ending));
  const stem = state.input?.ref.kind === 'file' ? `${state.input.name.replace(/\.\w+$/, '')}-` : '';
  const name = `${stem}${state.result?.passes[0]?.kernel ?? 'result'}.${filters[0]?.extensions[0] ?? ''}`;

  const path = await bridge.chooseSavePath({ title: `Export ${output.name}`, name, filters });
  // A camera goes on running behind the dialog, and files may change.
  const result = path && (await currentResult());
  const saved = result && result.outputs.find(({ name }) => name === shownOutput(useWorkbench.getState())?.name);
  const findings = saved && valueOrShow(await bridge.save(saved.ref, path));
  if (!findings) return;
  showNotice(`Exported ${saved.name} to ${nameOf(path)}.`);
  showFindings(findings);
}
