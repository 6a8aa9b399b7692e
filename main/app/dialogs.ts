import { existsSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { dialog, type BrowserWindow } from 'electron';
import type { OpenDialog, SaveDialog } from '../../common/ipc.js';
import { PROJECT_ENDING } from '../../common/project/schema.js';
import type { ChosenPaths } from './chosen-paths.js';

/** The system's file dialogs. Each starts in the folder where the last one ended. */
export function dialogHandlers(parent: BrowserWindow, chosen: ChosenPaths) {
  let lastFolder = process.cwd();

  function remember(path: string): string {
    lastFolder = dirname(path);
    chosen.add(path);
    return path;
  }

  async function chooseOpenPath({ title, filters, folder }: OpenDialog): Promise<string | undefined> {
    const { filePaths } = await dialog.showOpenDialog(parent, {
      title,
      filters,
      defaultPath: lastFolder,
      properties: folder ? ['openDirectory', 'createDirectory'] : ['openFile'],
    });
    const [path] = filePaths;
    if (path && folder) chosen.addFolder(path);
    return path && remember(path);
  }

  async function chooseSavePath({ title, name, filters }: SaveDialog): Promise<string | undefined> {
    const defaultPath = resolve(lastFolder, name);
    const { canceled, filePath } = await dialog.showSaveDialog(parent, { title, filters, defaultPath });
    if (canceled) return undefined;
    if (extname(filePath) || !extname(name)) return remember(filePath);
    // GTK adds no ending to a name typed without one, and so has not asked about replacing that file.
    const completed = filePath + (name.endsWith(PROJECT_ENDING) ? PROJECT_ENDING : extname(name));
    return existsSync(completed) ? chooseSavePath({ title, filters, name: completed }) : remember(completed);
  }

  return { chooseOpenPath, chooseSavePath };
}
