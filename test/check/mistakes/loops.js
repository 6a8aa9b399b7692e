// Loops that cannot end. Finding the last three takes millions of turns.
import { bytes, floats } from '../sources.js';

export const LOOPS = [
  [
    'loop-never-ends',
    'a byte counter to 256',
    bytes('int n = 0; for («uchar¦int» v = 0; v < 256; v++) n += v < src[i]; // here\ndst[i] = 255 - n;'),
    { endless: true, job: 'plan' },
  ],
  [
    'loop-never-ends',
    'a step of 0',
    bytes('int n = 0; for (int j = 0; j < w; j += w / parts) n++; // here\ndst[i] = n;', 'int parts'),
    { bindings: { parts: '«100¦2»' }, endless: true },
  ],
  [
    'loop-never-ends',
    'floats compared with !=',
    floats('float s = 0; for (float t = 0; t «!=¦<» 1.0f; t += 0.1f) s += t; // here\ndst[i] = s;'),
    { endless: true },
  ],
  [
    'loop-never-ends',
    'a halving that stops at 0',
    bytes('int v = src[i], n = 0; while (v «!=¦>» 1) { v /= 2; n++; } // here\ndst[i] = n;'),
    { endless: true },
  ],
];
