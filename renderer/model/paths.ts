import { movePaths } from '../../common/project/paths.js';
import type { Step } from './store.js';

export const nameOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

/** With its closing slash. */
export const folderOf = (path?: string): string | undefined => path?.replace(/(?<=[\\/])[^\\/]*$/, '');

/** The step, with paths that hold outside the folder that they start from. */
export function rootedIn(folder: string | undefined, step: Step): Step {
  const root = (path: string) => (folder && !/^([\\/]|\w:)/.test(path) ? folder + path : path);
  const { bindings, includeFolders } = movePaths({ version: 2, steps: [step] }, root).steps[0]!;
  return { ...step, bindings, includeFolders };
}
