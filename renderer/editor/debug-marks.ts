/** Breakpoints in the margin, the step on show, and values beside their lines. */
import { debugMarks, setBreakpoints, toggleBreakpoint, type DebugMarks } from '../model/debug-marks.js';
import { getState } from '../model/store.js';
import { editor, Range } from './monaco.js';
import { codeEditor } from './view.js';

const LONGEST_NOTE = 200;

const [stops, values] = [codeEditor.createDecorationsCollection(), codeEditor.createDecorationsCollection()];

function decorationsOf({ range, notes }: NonNullable<DebugMarks['shown']>): editor.IModelDeltaDecoration[] {
  const model = codeEditor.getModel()!;
  const step = new Range(range.line, range.column, range.endLine, range.endColumn);
  const beside = notes
    .filter(({ line }) => line <= model.getLineCount())
    .map(({ line, text, isStray }) => {
      const end = model.getLineMaxColumn(line);
      const content = `  ${text.length > LONGEST_NOTE ? `${text.slice(0, LONGEST_NOTE)}…` : text}`;
      const inlineClassName = `step-note${isStray ? ' stray' : line === range.endLine ? ' current' : ''}`;
      return {
        range: new Range(line, end, line, end),
        options: { after: { content, inlineClassName }, showIfCollapsed: true },
      };
    });
  return [
    { range: step, options: { isWholeLine: true, className: 'step-line' } },
    { range: step, options: { className: 'step-range' } },
    { range: step.collapseToStart(), options: { glyphMarginClassName: 'step-arrow' } },
    ...beside,
  ];
}

function showMarks(): void {
  const { isDebugging, breakpoints, shown } = debugMarks.getState();
  const { document } = getState();
  const lines = breakpoints[document] ?? [];
  const stickiness = editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
  codeEditor.updateOptions({ glyphMargin: isDebugging || lines.length > 0 });
  stops.set(
    lines.map((line) => ({
      range: new Range(line, 1, line, 1),
      options: { glyphMarginClassName: 'breakpoint', stickiness },
    })),
  );
  values.set(shown?.document === document && codeEditor.getModel() ? decorationsOf(shown) : []);
}

export function markDebugging(): void {
  debugMarks.subscribe(({ shown }, old) => {
    showMarks();
    if (shown && shown !== old.shown && shown.document === getState().document)
      codeEditor.revealLineInCenterIfOutsideViewport(shown.range.line, editor.ScrollType.Immediate);
  });
  codeEditor.onDidChangeModel(showMarks);
  codeEditor.onDidChangeModelContent(() => {
    const lines = stops.getRanges().map(({ startLineNumber }) => startLineNumber);
    if (lines.length) setBreakpoints(getState().document, lines);
  });
  codeEditor.onMouseDown(({ target }) => {
    if (target.type === editor.MouseTargetType.GUTTER_GLYPH_MARGIN)
      toggleBreakpoint(getState().document, target.position.lineNumber);
  });
}
