/** Reads the files of `bytes(…)` bindings. */
import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { attempt, fail, type Outcome } from '../../../common/findings/failure.js';
import { peekBinding, type ChosenBindings } from '../../../common/plan/infer.js';
import type { PictureSource } from '../../../common/plan/plan.js';
import { systemCause } from '../../images/refusal.js';
import type { Inputs } from './inputs.js';

async function read(path: string): Promise<PictureSource> {
  const refuse = (cause: string) => fail('file-unreadable', { message: `Cannot read ${path}: ${cause}.` });
  const unreadable = (thrown: unknown) => refuse(systemCause(thrown));
  if (!(await stat(path).catch(unreadable)).isFile()) refuse('it is no file');
  const bytes = await readFile(path).catch(unreadable);
  return {
    ref: { kind: 'input', role: path },
    shape: { width: bytes.length, height: 1, channels: 1, type: 'u8' },
    bytes,
  };
}

/** By parameter, and by `PARAMETER after` for what it should hold afterwards. */
export async function openByteFiles(bindings: ChosenBindings, inputs: Inputs, folder = '.', sourceFile?: string) {
  const files = new Map<string, Outcome<PictureSource>>();
  for (const [name, { text, origin }] of bindings) {
    const binding = text.includes('bytes') ? peekBinding(text) : undefined;
    if (binding?.kind !== 'bytes') continue;
    for (const [key, named] of [[name, binding.path] as const, [`${name} after`, binding.after] as const]) {
      if (named === undefined) continue;
      const path = resolve(origin === 'source' && sourceFile ? dirname(sourceFile) : folder, named);
      inputs.noteRead(path);
      files.set(key, await attempt(() => read(path)));
    }
  }
  return files;
}
