// Mistakes that stop a build.
import { bytes, COPY } from '../sources.js';

export const BUILDS = [
  [
    'definition-missing',
    'a definition that the host passed',
    bytes('dst[i] = src[i] / LEVELS; // here'),
    { defines: { LEVELS: '«¦2»' } },
  ],
  ['kernel-not-chosen', 'another kernel name', COPY, { kernel: '«invert¦k»', at: {} }],
];
