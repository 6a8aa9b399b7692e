// Mistakes that people make. `«broken¦fixed»` marks what differs between the twins, in a source or in an option, and
// `// here` marks the line that the finding has to name. `at` is a place other than a line.
import { ARGUMENTS } from './arguments.js';
import { BOUNDS } from './bounds.js';
import { BUILDS } from './builds.js';
import { IMAGES } from './images.js';
import { LAUNCHES } from './launches.js';
import { LOOPS } from './loops.js';
import { LOSSES } from './losses.js';
import { SHARING } from './sharing.js';
import { UNSET } from './unset.js';
import { VALUES } from './values.js';
import { WORK_GROUPS } from './work-groups.js';

/** The code of the finding, what the mistake is, the source, and options. `note` allows a mere note. */
export const MISTAKES = [
  ARGUMENTS,
  LAUNCHES,
  IMAGES,
  BOUNDS,
  SHARING,
  WORK_GROUPS,
  UNSET,
  VALUES,
  LOSSES,
  LOOPS,
  BUILDS,
].flat();
