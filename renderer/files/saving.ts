/** Saves kernels and projects, and asks before anything unsaved is lost. */
import { movePaths } from '../../common/project/paths.js';
import { PROJECT_ENDING } from '../../common/project/schema.js';
import { settleStep } from '../../common/project/settle.js';
import { freeStepName } from '../../common/project/step-names.js';
import { printProject } from '../../common/project/text.js';
import { bridge } from '../bridge.js';
import { changeDocument, showDocument } from '../editor/documents.js';
import { showFindings, showNotice, valueOrShow } from '../notices.js';
import { renameStep } from '../passes/steps.js';
import { commitTypedField } from '../run/commands.js';
import { askedSteps, currentRequest, workFolder } from '../model/request.js';
import {
  activeDocument,
  documentWithId,
  isInSteps,
  isPipeline,
  useWorkbench,
  type KernelDocument,
  type Step,
} from '../store.js';
import { nameOf } from './input.js';
import { KERNEL_FILTERS } from './kernel.js';
import { noteRecent } from './recent.js';
import { askAboutUnsaved } from './UnsavedDialog.js';
import { isProjectUnsaved, projectName, projectOf } from './work.js';

export const PROJECT_FILTERS = [{ name: 'Kernelscope project', extensions: ['json'] }];

const { getState, setState } = useWorkbench;

function markSaved(id: number, path: string, savedText: string): void {
  changeDocument(id, { name: nameOf(path), path, savedText, library: undefined, disk: undefined });
}

async function writeTo(id: number, path: string): Promise<boolean> {
  const { model, name, disk, path: own } = documentWithId(getState(), id);
  if (disk === 'changed' && path === own) {
    showDocument(id);
    showNotice(`Not saved, since ${name} has changed on disk. Choose Reload or Keep Mine first.`);
    return false;
  }
  const text = model.getValue();
  const written = await bridge.writeText(path, text);
  if (written.ok) markSaved(id, path, text);
  else showFindings(written.findings);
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
  const { path, library, unsaved, model } = documentWithId(getState(), id);
  if ((path ?? library) && !unsaved) return true;
  if (path) return writeTo(id, path);
  const text = model.getValue();
  const beside = valueOrShow(await bridge.writeKernelBeside(project, name, text));
  if (beside) markSaved(id, beside, text);
  return beside !== undefined;
}

/** States what the preview made up, and makes relative paths hold in the project's folder. */
async function settleSteps(folder: string | undefined): Promise<void> {
  const { running, device } = getState();
  const planned = running || device === undefined ? undefined : askedSteps();
  const report = planned ? await bridge.plan(currentRequest()) : getState().report;
  const asked = planned ?? getState().reportSteps;
  const now = askedSteps();
  const passesOf = ({ id, source }: (typeof now)[number]) =>
    report?.passes.filter(({ step }) => asked[step]?.id === id && asked[step].source === source) ?? [];
  const rooted = (path: string) => (folder && !/^([\\/]|\w:)/.test(path) ? folder + path : path);
  const moved = movePaths(projectOf(getState()), rooted).steps;
  const steps = getState().steps.map((step, index) => {
    const { bindings, includeFolders } = moved[index]!;
    return settleStep({ ...step, bindings, includeFolders }, passesOf(now[index]!));
  });
  const [before, after] = [getState(), { ...getState(), steps }].map((state) => printProject(projectOf(state)));
  if (before !== after) setState({ steps });
}

async function writeProjectTo(path: string): Promise<boolean> {
  commitTypedField();
  const folder = path === getState().project?.path ? undefined : workFolder(getState());
  await settleSteps(folder);
  for (const step of getState().steps) if (!(await saveSource(step, path))) return false;
  const saved = projectOf(getState());
  const written = valueOrShow(await bridge.writeProject(path, saved));
  if (!written) return false;
  setState({ project: { path, saved, diskText: printProject(written) } });
  noteRecent(path);
  return true;
}

export async function saveProjectAs(): Promise<boolean> {
  const { project, steps } = getState();
  const name = project?.path ?? `${workFolder(getState()) ?? ''}${steps.at(-1)!.name}${PROJECT_ENDING}`;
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
  const state = getState();
  const hasProject = isPipeline(state);
  const { id, path, unsaved } = activeDocument(state);
  // A pipeline without a file asks for one only once the tab has nothing of its own to save.
  const isAlone = !hasProject || !isInSteps(state, id) || (!state.project?.path && path !== undefined && unsaved);
  if (isAlone) await saveKernel(id);
  else await saveProject();
}

export async function mayDiscard(documents: KernelDocument[], { withProject = false } = {}): Promise<boolean> {
  const isProjectToo = withProject && isProjectUnsaved(getState());
  const unsaved = () => documents.map(({ id }) => documentWithId(getState(), id)).filter((each) => each.unsaved);
  const names = [...(isProjectToo ? [projectName(getState())] : []), ...unsaved().map(({ name }) => name)];
  if (!names.length) return true;
  const answer = await askAboutUnsaved(names);
  if (answer !== 'save') return answer === 'discard';
  if ((isProjectToo || (withProject && getState().project?.path)) && !(await saveProject())) return false;
  for (const { id } of unsaved()) if (!(await saveKernel(id))) return false;
  return true;
}

export const mayDiscardAll = (): Promise<boolean> => mayDiscard(getState().documents, { withProject: true });
