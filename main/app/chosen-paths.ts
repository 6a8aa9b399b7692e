import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fail } from '../../common/findings/failure.js';

/** The files and folders that the user has picked, dropped or named. The page may write nowhere else. */
export class ChosenPaths {
  private readonly files = new Set<string>();
  private readonly folders = new Set<string>();

  add(file: string): void {
    this.files.add(resolve(file));
  }

  addFolder(folder: string): void {
    this.folders.add(resolve(folder));
  }

  /** Whether it was chosen, or lies directly in a chosen folder. */
  has(path: string): boolean {
    return this.files.has(resolve(path)) || this.folders.has(dirname(resolve(path)));
  }

  /** The dialog has asked before a chosen file is replaced. Nobody was asked about the files in a chosen folder. */
  admitExport(path: string): string {
    const file = this.admit(path);
    if (this.files.has(file) || !existsSync(file)) return file;
    fail('output-in-the-way', { message: `${file} is there already.`, fix: 'Choose another folder.' });
  }

  /** The absolute path, if the page may use it. */
  admit(path: string): string {
    const file = resolve(path);
    if (this.has(file)) return file;
    fail('path-not-chosen', { message: `The window may not use ${file}, which you have not chosen.` });
  }
}
