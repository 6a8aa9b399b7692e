/** Paths are relative and have forward slashes in a project's file, and are absolute once it is read. */
import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { attempt, fail } from '../../common/findings/failure.js';
import { movePaths } from '../../common/project/paths.js';
import type { Project } from '../../common/project/schema.js';
import { parseProject, printProject } from '../../common/project/text.js';
import { readText, writeText } from './text-files.js';

export async function readProject(path: string): Promise<Project> {
  const project = parseProject(await readText(path), path);
  return movePaths(project, (inner) => resolve(dirname(path), inner.replaceAll('\\', '/')));
}

async function refuseToReplaceOthers(path: string): Promise<void> {
  const text = existsSync(path) ? await readText(path) : '';
  const read = text.trim() ? await attempt(() => parseProject(text, path)) : undefined;
  const [reason] = read?.ok === false ? read.findings : [];
  if (!reason) return;
  fail(reason.code, {
    message: `The project was not saved, since that would replace a file that could not be read. ${reason.message}`,
    fix: 'Save it under another name.',
  });
}

/** A file that `readProject` would refuse is left as it is. */
export async function writeProject(path: string, project: Project): Promise<void> {
  await refuseToReplaceOthers(path);
  const near = (inner: string) => relative(dirname(path), resolve(dirname(path), inner)).replaceAll(sep, '/') || '.';
  await writeText(path, printProject(movePaths(project, near)));
}
