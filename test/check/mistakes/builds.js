// Mistakes that stop a build, or build something else.
import { bytes, COPY } from '../sources.js';

export const BUILDS = [
  [
    'definition-missing',
    'a definition that the host passed',
    bytes('dst[i] = src[i] / LEVELS; // here'),
    { defines: { LEVELS: '«¦2»' } },
  ],
  [
    'definition-misspelt',
    'a size that has a default',
    bytes('#ifndef GREY_LEVELS // here\n#define GREY_LEVELS 2\n#endif\ndst[i] = src[i] / GREY_LEVELS;'),
    { defines: { GREY_LEVLES: '«4¦»', GREY_LEVELS: '«¦4»' } },
  ],
  [
    'definition-misspelt',
    'a switch in small letters',
    bytes('#if 0\n#elif defined(INVERT) // here\ndst[i] = ~src[i];\n#else\ndst[i] = src[i] / 2;\n#endif'),
    { defines: { invert: '«1¦»', INVERT: '«¦1»' } },
  ],
  [
    'definition-misspelt',
    'words in another order',
    bytes('#ifdef USE_BORDER_REFLECT // here\n#endif\ndst[i] = ~src[i];'),
    { defines: { REFLECT_BORDER: '«1¦»', USE_BORDER_REFLECT: '«¦1»' } },
  ],
  [
    'definition-misspelt',
    'a value',
    bytes('#define MEDIAN 2\n#if MODE == MEDIAN // here\n#endif\ndst[i] = ~src[i];'),
    { defines: { MODE: '«MEDAIN¦MEDIAN»' } },
  ],
  ['kernel-not-chosen', 'another kernel name', COPY, { kernel: '«invert¦k»', at: {} }],
];
