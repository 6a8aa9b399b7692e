/** Puts a program into a folder. It replaces what an earlier export wrote there, and nothing of the user's. */
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fail } from '../../../common/findings/failure.js';
import type { Exported } from '../../../common/recording.js';
import { RUN_SCRIPT, type HostProgram } from '../../export/host-code/index.js';
import type { RunRequest } from '../../../common/run/request.js';
import { naming } from '../../images/refusal.js';
import { replaceFile } from '../../images/replace-file.js';
import type { Door } from './door.js';

/** The digest of each exported file, in the format of `sha256sum`. */
const DIGESTS = '.kernelscope.sha256';

const lineOf = (file: string, contents: string | Uint8Array): string => `${hash('sha256', contents)}  ${file}`;

/** What cannot be read counts as the user's. */
const contentsOf = (path: string): Promise<Buffer | ''> => readFile(path).catch(() => '');

const linesIn = async (folder: string): Promise<string[]> =>
  (await contentsOf(join(folder, DIGESTS))).toString().split('\n').filter(Boolean);

/** A comment that tells one pipeline from another, whatever their settings. */
const markOf = ({ project, passes }: RunRequest, kernels: string[]): string =>
  `# ${lineOf('pipeline', JSON.stringify([project, passes.map(({ name, file }) => [name, file]), kernels]))}`;

/** `wanted`, or else `wanted-2` and so on: the first that is free or holds this pipeline. */
async function ownFolder(wanted: string, mark: string): Promise<string> {
  for (let number = 1; ; number++) {
    const folder = number > 1 ? `${wanted}-${number}` : wanted;
    if (!existsSync(folder) || (await linesIn(folder)).includes(mark)) return folder;
  }
}

/** The folder itself, or one inside `within` that is named after the pipeline and ends in `suffix`. */
export type ExportPlace = string | { within: string; suffix: string };

export async function writeExport(
  door: Door,
  place: ExportPlace,
  { files, outputs }: HostProgram,
  request: RunRequest,
  kernels: string[],
): Promise<Exported> {
  const mark = markOf(request, kernels);
  const stem = request.project ? basename(request.project).split('.')[0]! : [...new Set(kernels)].slice(0, 3).join('-');
  const folder = typeof place === 'string' ? place : await ownFolder(join(place.within, stem + place.suffix), mark);
  door.admit([...files.keys(), ...outputs.map(({ file }) => file)].map((file) => join(folder, file)));
  const earlier = (await linesIn(folder)).filter((line) => !line.startsWith('#'));
  const lines = [...files].map(([file, contents]) => lineOf(file, contents));
  const known = new Set([...earlier, ...lines]);
  const isOurs = async (file: string) => known.has(lineOf(file, await contentsOf(join(folder, file))));
  // The program would overwrite these when it runs.
  const inTheWay = earlier.length
    ? []
    : ['program', ...outputs.map(({ file }) => file)].filter((file) => existsSync(join(folder, file)));
  for (const file of files.keys()) if (existsSync(join(folder, file)) && !(await isOurs(file))) inTheWay.push(file);
  if (inTheWay.length) {
    fail('export-would-overwrite', {
      message: `${folder} has its own ${inTheWay.join(', ')}, which no export wrote or which changed since.`,
      fix: 'Export to another folder, or move these away.',
    });
  }
  const write = (file: string, contents: string | Uint8Array) =>
    naming('write', join(folder, file), () => replaceFile(join(folder, file), [Buffer.from(contents)]));
  // First, so that an export that is cut short can be repeated.
  await write(DIGESTS, `${[mark, ...known].join('\n')}\n`);
  for (const [file, contents] of files) await write(file, contents);
  await chmod(join(folder, RUN_SCRIPT), 0o755);
  const others = earlier.filter((line) => !files.has(line.slice(line.indexOf('  ') + 2)));
  await write(DIGESTS, `${[mark, ...others, ...lines].join('\n')}\n`);
  return { folder, files: [...files.keys()].sort(), outputs };
}
