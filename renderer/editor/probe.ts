/** The expression whose value is shown for every work-item. Its range follows edits. */
import { MAX_PROBE_LENGTH } from '../../common/run/request.js';
import { showNotice } from '../model/notices.js';
import { follow, getState, setState } from '../model/store.js';
import { editor, Range } from './monaco.js';
import { codeEditor } from './view.js';

const marked = codeEditor.createDecorationsCollection();

function selectedExpression(): Range | undefined {
  const selection = codeEditor.getSelection();
  if (!selection?.isEmpty()) return selection ?? undefined;
  const word = codeEditor.getModel()?.getWordAtPosition(selection.getStartPosition());
  const line = selection.startLineNumber;
  return word ? new Range(line, word.startColumn, line, word.endColumn) : undefined;
}

function takeMarked(): void {
  const range = marked.getRange(0);
  const expression = range && codeEditor.getModel()?.getValueInRange(range).slice(0, MAX_PROBE_LENGTH);
  setState({ probed: expression ? { line: range.startLineNumber, column: range.startColumn, expression } : undefined });
}

/** False where nothing is selected. */
export function startProbe(): boolean {
  const range = selectedExpression();
  const { steps, document } = getState();
  if (!range || !steps.some((step) => step.document === document)) {
    showNotice('Select a variable or an expression in a kernel that runs first.');
    return false;
  }
  const stickiness = editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
  marked.set([{ range, options: { className: 'probed', stickiness } }]);
  setState({ output: undefined });
  takeMarked();
  return true;
}

codeEditor.onDidChangeModelContent(() => getState().probed && takeMarked());
follow(
  ({ probed }) => [probed],
  ({ probed }) => probed ?? marked.clear(),
);
