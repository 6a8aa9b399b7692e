/** Opens projects. */
import type { LibraryEntry } from '../../common/library.js';
import { keptIn } from '../../common/maps.js';
import type { Project, ProjectStep } from '../../common/project/schema.js';
import { printProject } from '../../common/project/text.js';
import { bridge } from './bridge.js';
import { changeDocument, createDocument } from './documents.js';
import { noteRecent } from './kernels.js';
import { valueOrShow } from './notices.js';
import { replaceProject } from './open-project.js';
import { nameOf } from './paths.js';
import { mayDiscardAll } from './saving.js';
import { newStep } from './selection.js';
import type { KernelDocument } from './store.js';

type Origin = Pick<KernelDocument, 'name' | 'path' | 'library' | 'disk'>;

/** A source that cannot be had is an empty document, so that the rest of the project still opens. */
async function sourceOf(step: ProjectStep, entries: LibraryEntry[]): Promise<[string, Origin]> {
  const { file, library: name = '' } = step;
  if (file) {
    const read = await bridge.readKernel(file);
    return [read.ok ? read.value : '', { name: nameOf(file), path: file, disk: read.ok ? undefined : 'missing' }];
  }
  const entry = entries.find((each) => each.name === name);
  const library = { name, file: entry?.file ?? name };
  return [entry?.source ?? '', { name: `${name}.cl`, library, disk: entry ? undefined : 'missing' }];
}

/** Opens a project whose paths are absolute, without asking about what is open. */
export async function takeProject(contents: Project, path: string): Promise<void> {
  const { steps, tabs = [] } = contents;
  const all = [...steps, ...tabs];
  const entries = all.some(({ library }) => library) ? await bridge.library() : [];
  const read = await Promise.all(all.map((step) => sourceOf(step, entries)));
  const byOrigin = new Map<string | undefined, KernelDocument>();
  const documents = read.map(([text, origin]) => {
    const key = origin.path ?? origin.library?.name;
    return keptIn(byOrigin, key, () => createDocument(text, { ...origin, trusted: false }));
  });
  const [sources, others] = [documents.slice(0, steps.length), documents.slice(steps.length)];
  for (const [index, { file, library, ...settings }] of tabs.entries()) {
    changeDocument(others[index]!.id, { open: true, parked: { steps: [newStep(others[index]!, settings)] } });
  }
  await replaceProject({
    contents,
    sources,
    others,
    project: { path, saved: contents, diskText: printProject(contents) },
  });
}

export async function openProject(path: string): Promise<void> {
  // A refused file is no reason to give up the open work, but the answer may be to save to this very file.
  if (!valueOrShow(await bridge.readProject(path)) || !(await mayDiscardAll())) return;
  const contents = valueOrShow(await bridge.readProject(path));
  if (!contents) return;
  noteRecent(path);
  await takeProject(contents, path);
}
