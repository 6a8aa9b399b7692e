/** Findings as squiggles, and their remedies as quick fixes. */
import type { Finding } from '../../common/findings/finding.js';
import { documentOfFinding } from '../model/findings.js';
import { currentFindings, isReported } from '../model/selectors.js';
import { follow, getState, type Workbench } from '../model/store.js';
import { applyRemedy, canApply } from '../ui/remedies.js';
import { LANGUAGE, modelOf } from './models.js';
import { editor, languages, MarkerSeverity, type IRange } from './monaco.js';

const SEVERITIES = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning, note: MarkerSeverity.Info };
const REMEDY_COMMAND = 'kernelscope.remedy';

const findingsIn = (model: editor.ITextModel): Finding[] =>
  currentFindings(getState()).filter((finding) => {
    const document = finding.line === undefined ? undefined : documentOfFinding(finding);
    return document && modelOf(document) === model;
  });

/** The word at the column; else the parameter's name; else the whole line. */
function rangeOf({ line = 1, column, argument }: Finding, model: editor.ITextModel): IRange {
  const lineNumber = Math.min(Math.max(line, 1), model.getLineCount());
  const between = (startColumn: number, endColumn: number) => ({
    startLineNumber: lineNumber,
    endLineNumber: lineNumber,
    startColumn,
    endColumn,
  });
  const whole = between(model.getLineFirstNonWhitespaceColumn(lineNumber), model.getLineMaxColumn(lineNumber));
  if (column !== undefined) {
    const word = model.getWordAtPosition({ lineNumber, column });
    return word ? between(word.startColumn, word.endColumn) : between(column, column + 1);
  }
  const named = argument && model.findMatches(argument, whole, false, true, '()[],*;=', false, 1)[0];
  return named ? named.range : whole;
}

function markerOf(finding: Finding, model: editor.ITextModel): editor.IMarkerData {
  const { severity, code, message, fix } = finding;
  return { ...rangeOf(finding, model), severity: SEVERITIES[severity], code, message: `${message}\n${fix}` };
}

function quickFixes(model: editor.ITextModel, range: IRange): languages.CodeActionList {
  const actions = findingsIn(model).flatMap((finding) => {
    const { remedy, line = 0 } = finding;
    if (!remedy || !canApply(finding) || line < range.startLineNumber || line > range.endLineNumber) return [];
    const title = remedy.label;
    return [
      { title, kind: 'quickfix', isPreferred: true, command: { id: REMEDY_COMMAND, title, arguments: [finding] } },
    ];
  });
  return { actions, dispose: () => undefined };
}

const shown = new WeakMap<editor.ITextModel, string>();

function showMarkers(state: Workbench): void {
  // Old squiggles move with the text, so they are better placed than those of a report on an older text.
  for (const model of state.documents.filter((each) => !state.report || isReported(state, each)).map(modelOf)) {
    const markers = findingsIn(model).map((finding) => markerOf(finding, model));
    const wanted = JSON.stringify([model.getVersionId(), markers]);
    if (wanted !== shown.get(model)) editor.setModelMarkers(model, 'findings', markers);
    shown.set(model, wanted);
  }
}

export function markFindings(): void {
  editor.registerCommand(REMEDY_COMMAND, (_, finding: Finding) => void applyRemedy(finding));
  languages.registerCodeActionProvider(LANGUAGE, { provideCodeActions: quickFixes });
  // The same findings need placing again after an edit that was undone, so only a stream's reports are passed over.
  follow(
    (state) => [
      state.streaming || state.report,
      currentFindings(state),
      state.report?.request.passes,
      state.documents.length,
    ],
    showMarkers,
  );
}
