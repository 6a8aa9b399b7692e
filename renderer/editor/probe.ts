/** The expressions whose values are shown for every work-item. Their ranges follow edits. */
import { MAX_PROBE_LENGTH, MAX_PROBES, type Probe } from '../../common/run/request.js';
import { showNotice } from '../model/notices.js';
import { follow, getState, setState, workbench } from '../model/store.js';
import { modelOf } from './models.js';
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

const MARK = { className: 'probed', stickiness: editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges };

function probeAt(model: editor.ITextModel | null, range: Range | null): Probe | undefined {
  const expression = range && model?.getValueInRange(range).slice(0, MAX_PROBE_LENGTH);
  return expression ? { line: range.startLineNumber, column: range.startColumn, expression } : undefined;
}

const takeMarked = (): void => setState({ probed: probeAt(codeEditor.getModel(), marked.getRange(0)) });

function takeKept(): void {
  const [{ keptProbes, document }, model] = [getState(), codeEditor.getModel()!];
  const moved = keptProbes?.flatMap((each) => {
    const probe = each.document === document ? probeAt(model, model.getDecorationRange(each.mark)) : each.probe;
    return probe ? { ...each, probe } : [];
  });
  if (moved?.length !== keptProbes?.length || moved?.length) setState({ keptProbes: moved });
}

function rangeToProbe(): Range | undefined {
  const range = selectedExpression();
  const { steps, document } = getState();
  if (range && steps.some((step) => step.document === document)) return range;
  showNotice('Select a variable or an expression in a kernel that runs first.');
  return undefined;
}

/** False where nothing is selected. */
export function startProbe(): boolean {
  const range = rangeToProbe();
  if (!range) return false;
  marked.set([{ range, options: MARK }]);
  setState({ output: undefined });
  takeMarked();
  return true;
}

/** One place is left for the probe that is shown in place of the result. The oldest gives way. */
export function keepProbe(): boolean {
  const [range, model] = [rangeToProbe(), codeEditor.getModel()!];
  if (!range) return false;
  const { keptProbes = [], document } = getState();
  const others = keptProbes.filter(
    (each) => each.document !== document || !range.equalsRange(model.getDecorationRange(each.mark)),
  );
  const [mark] = model.deltaDecorations([], [{ range, options: MARK }]);
  setState({ keptProbes: [...others, { document, probe: probeAt(model, range)!, mark: mark! }].slice(1 - MAX_PROBES) });
  return true;
}

codeEditor.onDidChangeModelContent(() => {
  if (getState().probed) takeMarked();
  takeKept();
});
follow(
  ({ probed }) => [probed],
  ({ probed }) => probed ?? marked.clear(),
);
workbench.subscribe(({ keptProbes = [], documents }, old) => {
  for (const { document, mark } of old.keptProbes ?? []) {
    const home = keptProbes.some((each) => each.mark === mark)
      ? undefined
      : documents.find(({ id }) => id === document);
    if (home) modelOf(home).deltaDecorations([mark], []);
  }
});
