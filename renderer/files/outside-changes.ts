/** Follows what other programs do to the open kernels, their headers and the project. Unsaved edits are never replaced unasked. */
import { printProject } from '../../common/project/text.js';
import { bridge } from '../bridge.js';
import { asInModel, changeDocument, replaceText } from '../editor/documents.js';
import { follow } from '../follow.js';
import { valueOrShow } from '../notices.js';
import { noteChange } from '../run/controller.js';
import { isInSteps, useWorkbench, type Workbench } from '../store.js';
import { takeProject } from './project.js';
import { mayDiscard } from './saving.js';
import { isAnyUnsaved } from './work.js';

const { getState, setState } = useWorkbench;

const find = (id: number) => getState().documents.find((each) => each.id === id);

async function textOnDisk(id: number): Promise<string | undefined> {
  const path = find(id)?.path;
  const read = path === undefined ? undefined : await bridge.readKernel(path);
  return read?.ok ? asInModel(read.value) : undefined;
}

export async function reloadDocument(id: number, { force = false } = {}): Promise<void> {
  const text = await textOnDisk(id);
  const document = find(id);
  if (!document?.path) return;
  if (text === undefined) changeDocument(id, { disk: 'missing' });
  else if (text === document.savedText) changeDocument(id, { disk: undefined });
  else if (!force && ![text, document.savedText].includes(document.model.getValue()))
    changeDocument(id, { disk: 'changed' });
  else {
    replaceText(document, text);
    // What turns up in place of a missing file has not been seen, let alone run.
    const trusted = document.trusted && document.savedText !== '';
    changeDocument(id, { savedText: text, disk: undefined, trusted });
  }
  // The compiler reads a header from disk, so its change counts only now.
  if (!isInSteps(getState(), id)) noteChange();
}

export async function keepOwnText(id: number): Promise<void> {
  const savedText = await textOnDisk(id);
  if (find(id)) changeDocument(id, savedText === undefined ? { disk: 'missing' } : { savedText, disk: undefined });
}

export async function reloadProject({ force = false } = {}): Promise<void> {
  const path = getState().project?.path;
  if (path === undefined) return;
  const work = valueOrShow(await bridge.readProject(path));
  const { project, documents } = getState();
  if (!work || !project || project.path !== path) return;
  const text = printProject(work);
  if (!force && (text === project.diskText || text === printProject(project.saved))) return;
  if (!force && isAnyUnsaved(getState())) {
    setState({ project: { ...project, saved: work, diskText: text, changedOnDisk: true } });
  } else if (await mayDiscard(documents)) await takeProject(work, path);
}

const pathsOf = ({ documents, project }: Workbench) => [project, ...documents].flatMap((each) => each?.path ?? []);

export function followDisk(): void {
  const watch = () => void bridge.watchFiles(pathsOf(getState()));
  watch();
  follow(({ documents, project }) => [project?.path, ...documents.map(({ path }) => path)], watch);
  window.kernelscope.onEvent((event) => {
    if (event.kind !== 'file-changed') return;
    const { project, documents } = getState();
    if (event.path === project?.path) void reloadProject();
    for (const { id, path } of documents) if (path === event.path) void reloadDocument(id);
    // Any other file is a header without a tab.
    if (!pathsOf(getState()).includes(event.path)) noteChange();
  });
}
