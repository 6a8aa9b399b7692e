import type { Finding } from '../../common/findings/finding.js';
import { documentOfFinding, selectPassOf } from '../model/findings.js';
import { fileDocument } from '../model/kernels.js';
import { showNotice } from '../model/notices.js';
import { isReported, selectedPass } from '../model/selectors.js';
import { addIncludeFolder, bind, stateLaunch } from '../model/settings.js';
import { getState } from '../model/store.js';
import { DialogForm, showDialog } from './Dialog.js';
import { sourceEditor } from './layout.js';

/** An edit's lines and columns hold only for the text that it was worked out on. */
export function canApply(finding: Finding): boolean {
  const document = documentOfFinding(finding);
  return finding.remedy?.kind !== 'edit' || (document !== undefined && isReported(getState(), document));
}

async function askForDefinition(name: string): Promise<void> {
  let typed = '';
  const value = await showDialog<string>('Add a -D definition', (close) => (
    <DialogForm action="Define" onSubmit={() => close(typed.trim())}>
      <label>
        <code>{name} =</code>
        <input className="mono" required onChange={({ target }) => (typed = target.value)} />
      </label>
    </DialogForm>
  ));
  if (value) bind({ name, role: 'definition' }, value);
}

/** Brings up a finding's pass and the text that its line is in, which may be a header that is not open yet. */
export async function showPlaceOf(finding: Finding): Promise<void> {
  const { file, line } = finding;
  if (file && line !== undefined && !documentOfFinding(finding)) await fileDocument(file);
  selectPassOf(finding);
}

export async function applyRemedy(finding: Finding): Promise<void> {
  const { remedy } = finding;
  if (!remedy) return;
  await showPlaceOf(finding);
  if (!canApply(finding)) showNotice('The source has changed since this was found. Run or check it again first.');
  else if (remedy.kind === 'edit') sourceEditor.current?.edit(remedy.edits);
  else if (remedy.kind === 'launch') stateLaunch(remedy.field, remedy.value);
  else if (remedy.kind === 'define') void askForDefinition(remedy.name);
  else if (remedy.kind === 'include-folder') void addIncludeFolder();
  else {
    const row = selectedPass(getState())?.arguments.find(({ name }) => name === remedy.argument);
    bind(row ?? { name: remedy.argument, role: 'parameter' }, remedy.binding);
  }
}
