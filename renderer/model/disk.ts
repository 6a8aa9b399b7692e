/** The files behind the documents, the input and the results, as they are now. Unsaved edits are never replaced unasked. */
import { keepUnchanged } from '../../common/unchanged.js';
import { bridge } from './bridge.js';
import { changeDocument } from './documents.js';
import { reloadChangedInput } from './input.js';
import { getState, setState, type Workbench } from './store.js';

const find = (id: number) => getState().documents.find((each) => each.id === id);

async function textOnDisk(id: number): Promise<string | undefined> {
  const path = find(id)?.path;
  const read = path === undefined ? undefined : await bridge.readKernel(path);
  return read?.ok ? read.value : undefined;
}

export async function reloadDocument(id: number, { force = false } = {}): Promise<void> {
  const before = find(id)?.savedText;
  const text = await textOnDisk(id);
  const document = find(id);
  // What was read is older than a save that has ended meanwhile.
  if (!document?.path || document.savedText !== before) return;
  if (text === undefined) changeDocument(id, { disk: 'missing' });
  else if (text === before && !force) changeDocument(id, { disk: undefined });
  else if (!force && ![text, before].includes(document.text)) changeDocument(id, { disk: 'changed' });
  // What turns up in place of a missing file has not been seen, let alone run.
  else changeDocument(id, { text, savedText: text, disk: undefined, trusted: document.trusted && before !== '' });
}

export async function keepOwnText(id: number): Promise<void> {
  const savedText = await textOnDisk(id);
  changeDocument(id, savedText === undefined ? { disk: 'missing' } : { savedText, disk: undefined });
}

const pathsOf = (files: ({ path?: string } | undefined)[]) => [...new Set(files.flatMap((each) => each?.path ?? []))];

/** The files that are edited here, and those that are only read. */
export function watchedPaths({ documents, project, input, report, result }: Workbench): [string[], string[]] {
  const picture = input?.ref.kind === 'file' ? input.ref : undefined;
  return [pathsOf([project, ...documents]), pathsOf([picture, ...(report?.reads ?? []), ...(result?.reads ?? [])])];
}

/** Brings the stamps, and with them the input, up to date. */
export async function lookAtDisk(): Promise<void> {
  const files = await bridge.watchFiles(...watchedPaths(getState()));
  const stamps = Object.fromEntries(files.map(({ path, stamp }) => [path, stamp]));
  setState((state) => ({ stamps: keepUnchanged(state.stamps, stamps) }));
  await reloadChangedInput();
}
