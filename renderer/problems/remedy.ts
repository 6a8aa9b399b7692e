import type { Finding, TextEdit } from '../../common/findings/finding.js';
import { addIncludeFolder } from '../arguments/BuildSettings.js';
import { askForDefinition } from '../arguments/DefinitionDialog.js';
import { bind, stateLaunch } from '../arguments/settings.js';
import { Range } from '../editor/monaco.js';
import { codeEditor } from '../editor/view.js';
import { fileDocument } from '../model/kernels.js';
import { showNotice } from '../notices.js';
import { documentOfFinding, selectPassOf } from '../passes/selection.js';
import { isReported, selectedPass, useWorkbench } from '../store.js';

/** An edit's lines and columns hold only for the text that it was worked out on. */
export function canApply(finding: Finding): boolean {
  const document = documentOfFinding(finding);
  return finding.remedy?.kind !== 'edit' || (document !== undefined && isReported(useWorkbench.getState(), document));
}

function edit(edits: TextEdit[]): void {
  const changes = edits.map(({ line, column, endLine, endColumn, text }) => ({
    range: new Range(line, column, endLine, endColumn),
    text,
  }));
  codeEditor.pushUndoStop();
  codeEditor.executeEdits('remedy', changes);
  codeEditor.pushUndoStop();
  codeEditor.focus();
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
  else if (remedy.kind === 'edit') edit(remedy.edits);
  else if (remedy.kind === 'launch') stateLaunch(remedy.field, remedy.value);
  else if (remedy.kind === 'define') void askForDefinition(remedy.name);
  else if (remedy.kind === 'include-folder') void addIncludeFolder();
  else {
    const row = selectedPass(useWorkbench.getState())?.arguments.find(({ name }) => name === remedy.argument);
    bind(row ?? { name: remedy.argument, role: 'parameter' }, remedy.binding);
  }
}
