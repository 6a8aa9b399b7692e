// Builds the programs beside this file, and captures them.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PYTHON = '/usr/bin/python3';
export const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

export function compiled(name, folder, ...options) {
  const program = join(folder, name.replace(/\.\w+$/, ''));
  execFileSync(name.endsWith('.c') ? 'cc' : 'c++', [...options, beside(name), '-o', program, '-lOpenCL']);
  return program;
}

/** The findings that a program's comments announce, as in `// call-failed: words of the message or the fix`. */
export function announcedIn(name) {
  return readFileSync(beside(name), 'utf8')
    .split('\n')
    .flatMap((text, i) => {
      const [, code, words] = /\S {2}(?:\/\/|#) ([a-z-]+): (.*)$/.exec(text) ?? [];
      return code ? { line: i + 1, code, words } : [];
    });
}

export const faultsAmong = (findings) => findings.filter(({ severity }) => severity !== 'note');
