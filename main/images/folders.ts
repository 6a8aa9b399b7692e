/** Tells a folder that is one picture from a folder of pictures. */
import { readdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasEnding, hasPictureEnding } from '../../common/file-formats.js';
import { isZarr } from './formats/zarr/folder.js';
import { inThread } from './pool.js';

const mayBeDicom = (name: string): boolean => hasEnding(name, 'dcm') || !hasPictureEnding(name);

/** OME-Zarr, or the slices of one DICOM series with no other picture beside them. */
export async function isOnePicture(folder: string, isSeriesChosen = false): Promise<boolean> {
  if (isZarr(folder)) return true;
  const names = await readdir(folder).catch(() => []);
  if (!names.length || !names.every(mayBeDicom)) return false;
  const stacks = await inThread('dicomStacks', folder);
  return isSeriesChosen ? stacks.length > 0 : stacks.length === 1 && stacks[0]!.length > 1;
}

/** Any slice of a DICOM series stands for all of it, so only the first that is listed stays. Paths are absolute. */
export async function oneOfEachSeries<T extends { path: string }>(inputs: T[]): Promise<(T & { slices?: string[] })[]> {
  const stackOf = new Map<string, string[]>();
  for (const folder of new Set(inputs.filter(({ path }) => mayBeDicom(path)).map(({ path }) => dirname(path)))) {
    // An input in a folder that cannot be listed is refused when its turn comes.
    const stacks = await inThread('dicomStacks', folder).catch(() => []);
    for (const stack of stacks) for (const path of stack) stackOf.set(path, stack);
  }
  const seen = new Set<string[]>();
  return inputs.flatMap((input) => {
    const slices = stackOf.get(input.path);
    if (!slices) return input;
    if (seen.has(slices)) return [];
    seen.add(slices);
    return { ...input, slices };
  });
}
