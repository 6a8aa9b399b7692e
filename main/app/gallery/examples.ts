import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { writeFile } from 'atomically';
import { app } from 'electron';
import type { ExampleCopy } from '../../../common/examples.js';
import { PROJECT_ENDING } from '../../../common/project/schema.js';
import type { PictureRef } from '../../../common/references.js';
import { readProject } from '../../engine/project-file.js';
import { readSourceFile } from '../../engine/text-files.js';

const folder = join(createRequire(import.meta.url).resolve('kernelscope/package.json'), '../examples');

export const examplePath = (name: string): string => join(folder, 'projects', name + PROJECT_ENDING);

export const examplePicture = (name: string): PictureRef => ({
  kind: 'file',
  path: join(folder, 'pictures', `${name}.png`),
});

/** A project that is saved from the example names its picture, which other programs cannot read inside the app. */
async function copyOut(picture: string): Promise<string> {
  const copy = join(app.getPath('userData'), 'examples', basename(picture));
  await writeFile(copy, await readFile(picture));
  return copy;
}

export async function copyExample(name: string): Promise<ExampleCopy> {
  const project = await readProject(examplePath(name));
  return {
    project: {
      ...project,
      input: project.input?.file ? { ...project.input, file: await copyOut(project.input.file) } : undefined,
      steps: project.steps.map((step) => ({ ...step, file: step.file && basename(step.file) })),
    },
    sources: await Promise.all(project.steps.map(async ({ file }) => file && readSourceFile(file))),
  };
}
