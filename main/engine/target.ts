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

/** What wins over the target's own settings. */
export interface Overrides extends StepOverrides {
  input?: string;
  page?: number;
  raw?: RawLayout;
  region?: Rect;
  device?: string;
  timeoutSeconds?: number;
}

type Source = Pick<PassRequest, 'source' | 'file'>;

export const fileSource = async (path: string, folder = process.cwd()): Promise<Source> => ({
  source: await readSourceFile(resolve(folder, path)),
  file: resolve(folder, path),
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

async function readTarget(
  target: string | PassRequest[],
  folder: string,
): Promise<{ project?: Project & { path: string }; steps: PassRequest[] }> {
  if (typeof target !== 'string') return { steps: target };
  const path = resolve(folder, target);
  if (isProjectPath(path)) {
    const project = await readProject(path);
    return { project: { ...project, path }, steps: await Promise.all(project.steps.map(stepRequest)) };
  }
  // A file wins over the library, but a folder of results that is named after the entry does not.
  const isEntry = /^[\w-]+$/.test(target) && (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true);
  return { steps: [isEntry ? librarySource(target) : await fileSource(path)] };
}

function inputOf(own: Project['input'], { input, page, raw }: Overrides, folder: string): PictureRef | undefined {
  if (input === undefined && !own && (page || raw)) {
    fail('usage', {
      message: `${raw ? 'A raw layout' : 'A page'} is given, and the input is no file.`,
      fix: 'Name the input file, or leave that option out.',
    });
  }
  if (input === undefined) return own && { kind: 'file', path: own.file, page: page ?? own.page, raw: raw ?? own.raw };
  // Another dump from the same instrument has the project's layout.
  const isAlike = own && extname(own.file) === extname(input);
  return { kind: 'file', path: resolve(folder, input), page, raw: raw ?? (isAlike ? own.raw : undefined) };
}

/** Relative paths start from `folder`. */
export async function targetRequest(
  target: string | PassRequest[],
  overrides: Overrides = {},
  folder = process.cwd(),
): Promise<RunRequest> {
  const { project, steps } = await readTarget(target, folder);
  return {
    passes: overrideSteps(steps, overrides),
    input: inputOf(project?.input, overrides, folder),
    region: overrides.region,
    device: overrides.device ?? project?.device,
    timeoutSeconds: overrides.timeoutSeconds ?? project?.timeoutSeconds,
    folder,
    project: project?.path,
  };
}
