/** Where a finding belongs. */
import type { Finding } from '../../common/findings/finding.js';
import { showDocument } from '../model/documents.js';
import { selectPass } from '../model/selection.js';
import { fileOf, selectedStep } from '../model/selectors.js';
import { getState, type KernelDocument, type Step, type Workbench } from '../model/store.js';
import { overviewOf, shownInner } from './overview.js';

/** A finding names its pass as `step`, `step.inner`, or with a single step as `inner` or not at all. */
function placeOf({ report }: Workbench, { pass }: Finding): { step?: Step; inner?: string } {
  if (report?.steps.length === 1) return { step: report.steps[0], inner: pass };
  const [name, inner] = pass?.split('.') ?? [];
  return { step: report?.steps.find((step) => step.name === name), inner };
}

/** The document that a finding's line is in, unless that is a header which is not open. */
export function documentOfFinding(finding: Finding): KernelDocument | undefined {
  const state = getState();
  const own = state.documents.find(({ id }) => id === placeOf(state, finding).step?.document);
  if (finding.file === undefined || (own && fileOf(own) === finding.file)) return own;
  return state.documents.find((document) => fileOf(document) === finding.file);
}

export const leadsToWorkItem = (finding?: Finding): boolean => !!(finding?.workItem ?? finding?.pixels);

export function isOfPass(state: Workbench, finding: Finding, id: number, inner?: string): boolean {
  const place = placeOf(state, finding);
  return place.step?.id === id && (inner === undefined || inner === (place.inner ?? inner));
}

export const isOfSelectedPass = (state: Workbench, finding: Finding): boolean =>
  isOfPass(state, finding, selectedStep(state).id, shownInner(state));

/** Brings up a finding's pass, and the tab that its line is in. */
export function selectPassOf(finding: Finding): void {
  const state = getState();
  const { step, inner } = placeOf(state, finding);
  const isHidden = overviewOf(state)?.every(({ name }) => name !== finding.argument) && inner !== undefined;
  const isShown = isOfSelectedPass(state, finding) && !isHidden;
  if (step && !isShown && state.steps.some(({ id }) => id === step.id)) selectPass(step.id, inner);
  const document = documentOfFinding(finding);
  if (document) showDocument(document.id);
}
