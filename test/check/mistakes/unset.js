// Uses of memory that nothing has written.
import { BARRIER, bytes, colours, floats, grouped, GROUPS, RGBA } from '../sources.js';

export const UNSET = [
  [
    'read-before-written',
    'a sum without a first value',
    floats('float sum«¦ = 0»; for (int j = 0; j < 3; j++)\nsum += src[i]; // here\ndst[i] = sum;'),
  ],
  [
    'read-before-written',
    'a local histogram that is never cleared',
    grouped(
      `local int bins[16]; «¦bins[l] = 0; ${BARRIER}»\natomic_inc(&bins[own / 16]); // here\n${BARRIER} if (inside) dst[y * w + x] = bins[l];`,
    ),
    GROUPS,
  ],
  [
    'read-before-written',
    'a value set on some paths',
    bytes('uchar v«¦ = 0»; if (src[i] > 128) v = 255; else if (src[i] > 64) v = 9; // here\ndst[i] = v;'),
  ],
  [
    'uninitialised-read',
    'a search that may find nothing',
    bytes('int found«¦ = 0»; for (int j = 0; j < x; j++) if (src[i - j] > 99) found = j;\ndst[i] = found; // here'),
  ],
  [
    'uninitialised-read',
    'a halo that is never loaded',
    grouped(
      `local uchar row[4][5]; row[ly][lx] = own; «¦if (lx == 3) row[ly][4] = own;» ${BARRIER}\nif (inside) dst[y * w + x] = row[ly][lx + 1]; // here`,
    ),
    GROUPS,
  ],
  [
    'uninitialised-read',
    'an alpha that is never set',
    colours('uchar4 c; c.xyz = src[i].zyx; «¦c.w = 255;»\ndst[i] = c; // here'),
    RGBA,
  ],
  [
    'uninitialised-read',
    'a private array cleared in part',
    bytes('int count[4]; for (int j = 0; j < «3¦4»; j++) count[j] = 0;\ndst[i] = count[src[i] / 64] + 1; // here'),
  ],
  [
    'output-never-written',
    'a border that is left out',
    bytes('if (x && y && x < w - 1 && y < h - 1) dst[i] = src[i + 1]; // here\n«¦else dst[i] = 0;»'),
    { note: true },
  ],
  [
    'output-never-written',
    'a result that is never stored',
    bytes('uchar v = 255 - src[i]; «¦dst[i] = v;»'),
    { at: { argument: 'dst' } },
  ],
  [
    'output-depends-on-memory',
    'a blend with what the output held',
    floats('dst[i] = «0.5f * dst[i] + ¦»0.5f * src[i]; // here'),
    { note: true },
  ],
];
