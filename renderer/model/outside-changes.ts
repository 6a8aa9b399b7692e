/** Follows what other programs do to the project and to every file that it uses. */
import { printProject } from '../../common/project/text.js';
import { bridge, onEvent } from './bridge.js';
import { lookAtDisk, reloadDocument, watchedPaths } from './disk.js';
import { valueOrShow } from './notices.js';
import { isAnyUnsaved } from './open-project.js';
import { takeProject } from './project-files.js';
import { mayDiscard } from './saving.js';
import { follow, getState, setState } from './store.js';

export async function reloadProject({ force = false } = {}): Promise<void> {
  const path = getState().project?.path;
  if (path === undefined) return;
  const contents = valueOrShow(await bridge.readProject(path));
  const { project, documents } = getState();
  if (!contents || !project || project.path !== path) return;
  const text = printProject(contents);
  if (!force && (text === project.diskText || text === printProject(project.saved))) return;
  if (!force && isAnyUnsaved(getState())) {
    setState({ project: { ...project, saved: contents, diskText: text, changedOnDisk: true } });
  } else if (await mayDiscard(documents)) await takeProject(contents, path);
}

export function followDisk(): void {
  void lookAtDisk();
  follow(
    (state) => [...watchedPaths(state).flat(), state.report?.reads, state.input?.info.stamp],
    () => void lookAtDisk(),
  );
  onEvent((event) => {
    if (event.kind !== 'file-changed') return;
    const { project, documents } = getState();
    if (event.path === project?.path) void reloadProject();
    for (const { id, path } of documents) if (path === event.path) void reloadDocument(id);
    void lookAtDisk();
  });
}
