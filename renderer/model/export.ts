import { WRITABLE_FORMATS } from '../../common/file-formats.js';
import { bridge } from './bridge.js';
import { commitDraft } from './draft.js';
import { showFindings, showNotice, valueOrShow } from './notices.js';
import { nameOf } from './paths.js';
import { runs } from './runs.js';
import { shownOutput } from './selectors.js';
import { getState } from './store.js';

/** Saves the output on show. `ending` is the format that the dialog starts with; the chosen name has the last word. */
export async function exportOutput(ending?: string): Promise<void> {
  commitDraft();
  // Another tab or pass may come to the front during the wait.
  const asked = getState();
  const currentOutput = async () => {
    const result = await runs.resultOf(asked.epoch);
    const output = result && shownOutput({ ...asked, result });
    return output && { ...output, kernel: result.passes[0]?.kernel };
  };

  const output = await currentOutput();
  if (!output) return;
  const filters = WRITABLE_FORMATS[output.info.kind]
    .map(({ name, endings }) => ({ name, extensions: endings }))
    .sort((a, b) => Number(b.extensions[0] === ending) - Number(a.extensions[0] === ending));
  const stem = asked.input?.ref.kind === 'file' ? `${asked.input.name.replace(/\.\w+$/, '')}-` : '';
  const name = `${stem}${output.kernel ?? 'result'}.${filters[0]?.extensions[0] ?? ''}`;

  const path = await bridge.chooseSavePath({ title: `Export ${output.name}`, name, filters });
  // A camera goes on running behind the dialog, and files may change.
  const saved = path && (await currentOutput());
  const findings = saved && valueOrShow(await bridge.save(saved.ref, path));
  if (!findings) return;
  showNotice(`Exported ${saved.name} to ${nameOf(path)}.`);
  showFindings(findings);
}
