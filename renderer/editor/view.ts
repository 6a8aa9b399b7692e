/** The one editor widget. React only gives its element a place. */
import { MAX_WATCH_LENGTH } from '../../common/trace/trace.js';
import { activeDocument } from '../model/selectors.js';
import { follow } from '../model/store.js';
import { sourceEditor } from '../ui/layout.js';
import { modelOf } from './models.js';
import { editor, Range } from './monaco.js';
import { followColourScheme } from './themes.js';

export const editorElement = document.createElement('div');
editorElement.className = 'editor';

export const codeEditor = editor.create(editorElement, {
  model: null,
  ariaLabel: 'Kernel source',
  placeholder: 'Paste an OpenCL kernel here, or drop a .cl file.',
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--mono'),
  fontSize: 12,
  lineHeight: 18,
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 4,
  guides: { indentation: false },
  hideCursorInOverviewRuler: true,
  minimap: { enabled: false },
  overviewRulerBorder: false,
  padding: { top: 6, bottom: 6 },
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
});
followColourScheme();

/** Each document's cursor, selection and scroll position. */
const views = new WeakMap<editor.ITextModel, editor.ICodeEditorViewState | null>();

follow(
  ({ document }) => [document],
  (state) => {
    const left = codeEditor.getModel();
    if (left) views.set(left, codeEditor.saveViewState());
    const model = modelOf(activeDocument(state));
    // A new model brings a new text field, and the focus would be lost with the old one.
    const focused = codeEditor.hasTextFocus();
    codeEditor.setModel(model);
    if (focused) codeEditor.focus();
    codeEditor.restoreViewState(views.get(model) ?? null);
  },
);

sourceEditor.current = {
  selectAll() {
    codeEditor.setSelection(codeEditor.getModel()!.getFullModelRange());
    codeEditor.focus();
  },
  reveal(lineNumber, column = 1) {
    codeEditor.setPosition({ lineNumber, column });
    codeEditor.revealLineInCenterIfOutsideViewport(lineNumber);
  },
  cursor() {
    const [model, selection] = [codeEditor.getModel()!, codeEditor.getSelection()!];
    const word = codeEditor.hasTextFocus() ? model.getWordAtPosition(selection.getStartPosition())?.word : undefined;
    const selected = model.getValueInRange(selection).trim() || word;
    return { line: selection.positionLineNumber, selected: selected?.slice(0, MAX_WATCH_LENGTH) ?? '' };
  },
  edit(edits) {
    const changes = edits.map(({ line, column, endLine, endColumn, text }) => ({
      range: new Range(line, column, endLine, endColumn),
      text,
    }));
    codeEditor.pushUndoStop();
    codeEditor.executeEdits('remedy', changes);
    codeEditor.pushUndoStop();
    codeEditor.focus();
  },
};
