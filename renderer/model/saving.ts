/** Saves kernels and projects, and asks before anything unsaved is lost. */
import { PROJECT_ENDING } from '../../common/project/schema.js';
import { settleStep } from '../../common/project/settle.js';
import { freeStepName } from '../../common/project/step-names.js';
import { printProject } from '../../common/project/text.js';
import { bridge } from './bridge.js';
import { reloadDocument } from './disk.js';
import { changeDocument, dropDocuments } from './documents.js';
import { commitDraft } from './draft.js';
import { KERNEL_FILTERS, noteRecent } from './kernels.js';
import { showFindings, showNotice, valueOrShow } from './notices.js';
import { isProjectUnsaved, projectName, projectOf } from './open-project.js';
import { folderOf, nameOf, rootedIn } from './paths.js';
import { baseFolder, currentRequest } from './request.js';
import { selectDocument } from './selection.js';
import {
  activeDocument,
  documentWithId,
  isInPipeline,
  isPipeline,
  isUnsaved,
  otherTabSteps,
  pipelineOf,
  settingsOf,
} from './selectors.js';
import { renameStep } from './steps.js';
import { getState, setState, type KernelDocument, type Parked, type Step, type Workbench } from './store.js';

export const PROJECT_FILTERS = [{ name: 'Kernelscope project', extensions: ['json'] }];

function markSaved(id: number, path: string, savedText: string): void {
  changeDocument(id, { name: nameOf(path), path, savedText, library: undefined, disk: undefined });
}

/** Changes every step, wherever it is kept, and makes no entry in the history. */
function rewriteSteps(change: (step: Step) => Step, { inHistory = false } = {}): void {
  const rewritten = <Holder extends { steps: Step[] }>(holder: Holder) => ({
    ...holder,
    steps: holder.steps.map(change),
  });
  const all = ({ steps, history }: Parked): Parked => ({
    steps: steps.some((step) => change(step) !== step) ? steps.map(change) : steps,
    history:
      history && inHistory ? { past: history.past.map(rewritten), future: history.future.map(rewritten) } : history,
  });
  setState((state) => ({
    ...all(state),
    parked: state.parked && all(state.parked),
    documents: state.documents.map((each) => (each.parked ? { ...each, parked: all(each.parked) } : each)),
  }));
}

/** A file has one tab, so the document that was saved over another takes that one's place, in its passes too. */
function absorb(id: number, replaced: number): void {
  const isPass = isPipeline(getState()) && isInPipeline(getState(), replaced);
  selectDocument(id);
  rewriteSteps((step) => (step.document === replaced ? { ...step, document: id } : step), { inHistory: true });
  dropDocuments((each) => each.id === replaced);
  if (isPass) selectDocument(id);
}

async function writeTo(id: number, path: string): Promise<boolean> {
  const owner = () => getState().documents.find((each) => each.path === path);
  // The watch may not have seen the newest change yet.
  if (owner()?.id === id) await reloadDocument(id);
  const other = owner();
  if (other?.id === id ? other.disk === 'changed' : other && isUnsaved(other)) {
    const why =
      other!.id === id
        ? 'has changed on disk. Choose Reload or Keep Mine'
        : 'has unsaved edits in its own tab. Save or close that';
    if (other!.id === id) selectDocument(id);
    showNotice(`Not saved, since ${nameOf(path)} ${why} first.`);
    return false;
  }
  const { text } = documentWithId(getState(), id);
  const written = await bridge.writeText(path, text);
  if (!written.ok) showFindings(written.findings);
  else {
    markSaved(id, path, text);
    if (other && other.id !== id) absorb(id, other.id);
  }
  return written.ok;
}

export async function saveKernelAs(id: number): Promise<boolean> {
  const { name, path: own } = documentWithId(getState(), id);
  const path = await bridge.chooseSavePath({ title: 'Save kernel', name: own ?? name, filters: KERNEL_FILTERS });
  if (!path || !(await writeTo(id, path))) return false;
  noteRecent(path);
  const named = getState().steps.find((step) => step.document === id && step.name === freeStepName(name, []));
  const taken = getState().steps.flatMap((step) => (step === named ? [] : step.name));
  if (named && !getState().project) renameStep(named.id, freeStepName(nameOf(path), taken));
  return true;
}

function saveKernel(id: number): Promise<boolean> {
  const { path } = documentWithId(getState(), id);
  return path ? writeTo(id, path) : saveKernelAs(id);
}

/** A kernel that has no file gets one beside the project, named after its pass. */
async function saveSource({ name, document: id }: Step, project: string): Promise<boolean> {
  const document = documentWithId(getState(), id);
  const { path, library, text } = document;
  if ((path ?? library) && !isUnsaved(document)) return true;
  if (path) return writeTo(id, path);
  const beside = valueOrShow(await bridge.writeKernelBeside(project, name, text));
  if (beside) markSaved(id, beside, text);
  return beside !== undefined;
}

/** As if the pipeline were what runs. */
const withPipeline = (state: Workbench): Workbench => ({ ...state, steps: pipelineOf(state), parked: undefined });

/** States what the preview made up, and makes relative paths hold in the project's folder. */
async function settleSteps(path: string): Promise<void> {
  const asked = withPipeline(getState());
  const request = currentRequest(asked);
  // A plan would wait for the run, and saving must not wait for a kernel that hangs.
  const canPlan = !asked.running && asked.device !== undefined;
  const report = canPlan ? { ...(await bridge.plan(request)), request, steps: asked.steps } : asked.report;
  const state = getState();
  const settled = new Map<Step, Step>();
  for (const step of pipelineOf(state)) {
    const place = report?.steps.findIndex(({ id }) => id === step.id) ?? -1;
    const isRead = report?.request.passes[place]?.source === documentWithId(state, step.document).text;
    const passes = isRead ? report.passes.filter((pass) => pass.step === place) : [];
    settled.set(step, settleStep(rootedIn(path === state.project?.path ? undefined : request.folder, step), passes));
  }
  for (const step of otherTabSteps(state)) {
    settled.set(step, rootedIn(folderOf(documentWithId(state, step.document).path), step));
  }
  const printed = (step: Step) => printProject({ version: 2, steps: [{ ...settingsOf(step), file: '.' }] });
  for (const [step, to] of settled) if (printed(step) === printed(to)) settled.delete(step);
  rewriteSteps((step) => settled.get(step) ?? step);
}

async function writeProjectTo(path: string): Promise<boolean> {
  commitDraft();
  if (path === getState().project?.path && getState().project?.changedOnDisk) {
    showNotice('Not saved, since the project has changed on disk. Choose Reload or Keep Mine first.');
    return false;
  }
  await settleSteps(path);
  const steps = [...pipelineOf(getState()), ...otherTabSteps(getState())];
  for (const step of steps) if (!(await saveSource(step, path))) return false;
  const saved = projectOf(getState());
  const written = valueOrShow(await bridge.writeProject(path, saved));
  if (!written) return false;
  setState({ project: { path, saved, diskText: printProject(written) } });
  noteRecent(path);
  return true;
}

export async function saveProjectAs(): Promise<boolean> {
  const state = withPipeline(getState());
  const name = state.project?.path ?? `${baseFolder(state) ?? ''}${state.steps.at(-1)!.name}${PROJECT_ENDING}`;
  const path = await bridge.chooseSavePath({ title: 'Save project', name, filters: PROJECT_FILTERS });
  if (!path || !(await writeProjectTo(path))) return false;
  const unnamed = getState().input?.ref.kind === 'file' ? '' : ' The picture has no file, so it is not part of it.';
  showNotice(`Saved ${nameOf(path)}.${unnamed}`);
  return true;
}

/** Saves its kernels too. */
export function saveProject(): Promise<boolean> {
  const path = getState().project?.path;
  return path ? writeProjectTo(path) : saveProjectAs();
}

/** The tab in front and, with it, the pipeline. */
export async function save(): Promise<void> {
  commitDraft();
  const state = getState();
  const document = activeDocument(state);
  const { id, path } = document;
  const isKept = isPipeline(state) && (isInPipeline(state, id) || otherTabSteps(state).some((s) => s.document === id));
  // A pipeline without a file asks for one only once the tab has nothing of its own to save.
  if (!isKept || (!state.project?.path && path !== undefined && isUnsaved(document))) await saveKernel(id);
  else await saveProject();
}

export async function mayDiscard(documents: KernelDocument[], { withProject = false } = {}): Promise<boolean> {
  commitDraft();
  const isProjectToo = withProject && isProjectUnsaved(getState());
  const unsaved = () =>
    getState()
      .documents.filter((each) => documents.some(({ id }) => id === each.id))
      .filter(isUnsaved);
  const names = [...(isProjectToo ? [projectName(getState())] : []), ...unsaved().map(({ name }) => name)];
  if (!names.length) return true;
  const answer = await new Promise((resolve) => setState({ question: { unsaved: names, answer: resolve } }));
  setState({ question: undefined });
  if (answer !== 'save') return answer === 'discard';
  if ((isProjectToo || (withProject && getState().project?.path)) && !(await saveProject())) return false;
  for (const { id } of unsaved()) if (!(await saveKernel(id))) return false;
  return true;
}

export const mayDiscardAll = (): Promise<boolean> => mayDiscard(getState().documents, { withProject: true });
