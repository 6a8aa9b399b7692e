/** The projects of examples/projects. */
import type { Described } from './library.js';
import type { Project } from './project/schema.js';

export interface Example extends Described {
  /** Opening it starts the camera. */
  camera?: boolean;
  /** The output that its thumbnail shows, if not its result. */
  pictured?: string;
}

export interface ExampleCopy {
  /** A step's `file` is a bare name. */
  project: Project;
  /** The text of each step that has a `file`. */
  sources: (string | undefined)[];
}

const group = 'Example projects';

export const EXAMPLES: Example[] = [
  {
    name: 'coins',
    title: 'Count the coins',
    group,
    about: 'Counts and measures objects in five passes. Pick a row of the table to see its coin.',
    pictured: 'coins.label.labels',
  },
  {
    name: 'nuclei',
    title: 'Count nuclei',
    group,
    about: 'Labels touching nuclei in one stain of a real picture, and measures a second stain in them.',
    pictured: 'nuclei.label.labels',
  },
  {
    name: 'camera-edges',
    title: 'Camera edges',
    group,
    about: 'Starts the camera, and draws Canny edges over its frames.',
    camera: true,
  },
  {
    name: 'convolution',
    title: 'Tuned convolution',
    group,
    about: 'A naive convolution beside its tuned twin. Profile them to see what vectors and unrolled loops are worth.',
  },
];
