import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** By the files that versions 3 and 2 have at a hierarchy's root. */
export const isZarr = (folder: string): boolean =>
  ['zarr.json', '.zgroup', '.zarray'].some((name) => existsSync(join(folder, name)));

/** A picture whose channels have exactly these names, or the first three, is colour. */
export const COLOUR_NAMES = ['red', 'green', 'blue', 'alpha'];
