/** Opens kernels: new ones, files, and the library's. */
import type { LibraryEntry } from '../../common/library.js';
import { MOST_RECENT_FILES } from '../../common/session.js';
import { bridge } from './bridge.js';
import { createDocument } from './documents.js';
import { ALL_FILES } from './input.js';
import { valueOrShow } from './notices.js';
import { nameOf } from './paths.js';
import { selectDocument } from './selection.js';
import { isUnsaved, shownOutput } from './selectors.js';
import { addStep } from './steps.js';
import { getState, setState, type KernelDocument } from './store.js';

export const KERNEL_ENDINGS = ['cl', 'ocl', 'opencl', 'clh', 'h', 'inc', 'c', 'txt'];
export const KERNEL_FILTERS = [{ name: 'OpenCL C', extensions: KERNEL_ENDINGS }, ALL_FILES];

const documents = () => getState().documents;

export function noteRecent(path: string): void {
  setState(({ recent }) => ({ recent: [...new Set([path, ...recent])].slice(0, MOST_RECENT_FILES) }));
}

export const chooseKernel = (): Promise<string | undefined> =>
  bridge.chooseOpenPath({ title: 'Open kernel', filters: KERNEL_FILTERS });

/** A text of our own, which may run unasked. */
export function newDocument(text: string, wanted: string): KernelDocument {
  let name = wanted;
  const isTaken = () => documents().some((each) => each.name === name);
  for (let number = 2; isTaken(); number++) name = wanted.replace(/(?=\.\w+$)/, String(number));
  return createDocument(text, { name, trusted: true });
}

export async function fileDocument(path: string): Promise<KernelDocument | undefined> {
  const text = valueOrShow(await bridge.readKernel(path));
  const known = documents().find((each) => each.path === path);
  return known ?? (text === undefined ? undefined : createDocument(text, { name: nameOf(path), path, trusted: false }));
}

/** An entry that has been edited is no longer the library's, so the next pass gets a fresh copy. */
export function libraryDocument({ name, file, source }: LibraryEntry): KernelDocument {
  const known = documents().find((each) => each.library?.name === name && !isUnsaved(each));
  return known ?? createDocument(source, { name: nameOf(file), library: { name, file }, trusted: true });
}

export const newKernel = (text: string, name: string): void => selectDocument(newDocument(text, name).id);

export async function openKernel(path: string): Promise<void> {
  const document = await fileDocument(path);
  if (!document) return;
  selectDocument(document.id);
  noteRecent(path);
}

export const openLibraryEntry = (entry: LibraryEntry): void => selectDocument(libraryDocument(entry).id);

/** The intensity of a mask or of labels says nothing, so it is the original's where that still has their size. */
export function addLibraryPass(entry: LibraryEntry): void {
  const state = getState();
  const [shown, original] = [shownOutput(state)?.info, state.result?.input?.info];
  const fits =
    shown?.kind === 'picture' &&
    original &&
    (['width', 'height', 'depth'] as const).every((side) => (shown[side] ?? 1) === (original[side] ?? 1));
  addStep(libraryDocument(entry), fits && entry.measures ? { bindings: { [entry.measures]: 'original' } } : undefined);
}
