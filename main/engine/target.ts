/** Turns a TARGET, which is a .cl file, a project or the name of a library entry, into a request. */
import { statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { fail } from '../../common/findings/failure.js';
import type { RawLayout, Rect } from '../../common/picture.js';
import { overrideSteps, type StepOverrides } from '../../common/project/overrides.js';
import { isProjectPath, type Project, type ProjectStep } from '../../common/project/schema.js';
import type { PictureRef } from '../../common/references.js';
import type { PassRequest, RunRequest } from '../../common/run/request.js';
import { libraryEntry } from './library.js';
import { readProject } from './project-file.js';
import { readSourceFile } from './text-files.js';

/** What wins over the target's own settings. Paths start from the working folder. */
export interface Overrides extends StepOverrides {
  input?: string;
  page?: number;
  raw?: RawLayout;
  region?: Rect;
  device?: string;
  timeoutSeconds?: number;
}

type Source = Pick<PassRequest, 'source' | 'file'>;

export const fileSource = async (path: string): Promise<Source> => ({
  source: await readSourceFile(path),
  file: resolve(path),
});

export function librarySource(name: string): Required<Source> {
  const { source, file } =
    libraryEntry(name) ??
    fail('file-unreadable', {
      message: `There is no file or library entry named ${name}.`,
      fix: 'Check the name. kernelscope list shows the library.',
    });
  return { source, file };
}

const stepRequest = async ({ file, library = '', ...settings }: ProjectStep): Promise<PassRequest> => ({
  ...settings,
  ...(file ? await fileSource(file) : librarySource(library)),
});

async function readTarget(target: string | PassRequest[]): Promise<{ project?: Project; steps: PassRequest[] }> {
  if (typeof target !== 'string') return { steps: target };
  if (isProjectPath(target)) {
    const project = await readProject(target);
    return { project, steps: await Promise.all(project.steps.map(stepRequest)) };
  }
  // A file wins over the library, but a folder of results that is named after the entry does not.
  const isEntry = /^[\w-]+$/.test(target) && (statSync(target, { throwIfNoEntry: false })?.isDirectory() ?? true);
  return { steps: [isEntry ? librarySource(target) : await fileSource(target)] };
}

function inputOf(own: Project['input'], { input, page, raw }: Overrides): PictureRef | undefined {
  if (input === undefined) return own && { kind: 'file', path: own.file, page: page ?? own.page, raw: raw ?? own.raw };
  // Another dump from the same instrument has the project's layout.
  const isAlike = own && extname(own.file) === extname(input);
  return { kind: 'file', path: resolve(input), page, raw: raw ?? (isAlike ? own.raw : undefined) };
}

export async function targetRequest(target: string | PassRequest[], overrides: Overrides = {}): Promise<RunRequest> {
  const { project, steps } = await readTarget(target);
  return {
    passes: overrideSteps(steps, overrides),
    input: inputOf(project?.input, overrides),
    region: overrides.region,
    device: overrides.device ?? project?.device,
    timeoutSeconds: overrides.timeoutSeconds ?? project?.timeoutSeconds,
    folder: process.cwd(),
  };
}
