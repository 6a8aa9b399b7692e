/** The page's calls for kernels, projects and its session. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { freeName } from '../../common/file-names.js';
import { attempt } from '../../common/findings/failure.js';
import { readProject, writeProject } from '../engine/project-file.js';
import { readSourceFile, stampOf, writeSourceFile } from '../engine/text-files.js';
import type { AppParts } from './app-parts.js';
import { fileWatch } from './file-watch.js';
import type { Handlers } from './gate.js';
import { readSession, writeSession } from './session-file.js';

export function workFileHandlers({ window, chosen, work }: AppParts) {
  const watch = fileWatch(window);

  async function openProject(path: string) {
    const project = await readProject(chosen.admit(path));
    for (const { file } of [...project.steps, ...(project.tabs ?? [])]) if (file) chosen.add(file);
    return project;
  }

  return {
    readKernel: (path) => attempt(() => readSourceFile(chosen.admit(path))),
    writeText: (path, text) =>
      attempt(() => work.doorForText(path).write(chosen.admit(path), (to) => writeSourceFile(to, text))),
    readProject: (path) => attempt(() => openProject(path)),
    writeProject: (path, project) =>
      attempt(async () => {
        for (const { file } of [...project.steps, ...(project.tabs ?? [])]) if (file) chosen.admit(file);
        await writeProject(chosen.admit(path), project);
        return openProject(path);
      }),
    writeKernelBeside: (project, stem, text) =>
      attempt(async () => {
        const path = freeName(join(dirname(chosen.admit(project)), stem), '.cl', existsSync);
        await writeSourceFile(path, text);
        chosen.add(path);
        return path;
      }),
    watchFiles(documents, reads) {
      work.documents = documents;
      watch([...documents, ...reads]);
      return reads.map(stampOf);
    },
    readSession: () => readSession(chosen),
    writeSession: (session) => attempt(() => writeSession(session, chosen)),
  } satisfies Partial<Handlers>;
}
