// Accesses outside a buffer or array.
import { BARRIER, bytes, colours, floats, grouped, GROUPS, RGBA, unguarded } from '../sources.js';

export const BOUNDS = [
  [
    'buffer-read-out-of-bounds',
    'a clamp to the size, not one less',
    bytes('dst[i] = src[clamp(y + 1, 0, h«¦ - 1») * w + x]; // here'),
  ],
  [
    'buffer-read-out-of-bounds',
    'a read in a helper function',
    `uchar at(global const uchar *p, int w, int x, int y) {\nreturn p[«y¦max(y, 0)» * w + x]; // here\n}\n${bytes('dst[i] = at(src, w, x, y - 1);')}`,
  ],
  [
    'buffer-read-out-of-bounds',
    'a read in a macro',
    `#define AT(dx, dy) src[(y + dy) * w + x + dx]\n${bytes('dst[i] = 0; if (x && y«¦ && y < h - 1»)\ndst[i] = AT(-1, 1) / 2 + AT(-1, -1) / 2; // here')}`,
  ],
  [
    'buffer-read-out-of-bounds',
    'a mask shorter than its radius',
    floats(
      'float s = 0; for (int j = 0; j <= 2 * r; j++)\ns += mask[j] * src[i]; // here\ndst[i] = s;',
      'constant float *mask, int r',
    ),
    { bindings: { mask: '[1, 2, 1]', r: '«2¦1»' } },
  ],
  [
    'buffer-read-out-of-bounds',
    'a look-up table of 255',
    bytes('dst[i] = lut[src[i]]; // here', 'global const uchar *lut'),
    { bindings: { lut: 'array(«255¦256», 255 - i)' } },
  ],
  [
    'buffer-read-out-of-bounds',
    'a step in bytes taken as elements',
    floats('dst[i] = src[y * «pitch¦(pitch / 4)» + x] + 1; // here', 'int pitch'),
    { bindings: { pitch: 'width * 4' } },
  ],
  [
    'buffer-read-out-of-bounds',
    'a vector pointer indexed by the byte',
    colours('dst[i] = src[«4 * ¦»i].zyxw; // here'),
    RGBA,
  ],
  [
    'buffer-read-out-of-bounds',
    'vload4 with an offset in elements',
    unguarded('int i = 4 * get_global_id(0);\nvstore4(~vload4(«i, src¦0, src + i»), 0, dst + i); // here'),
    { launch: { global: 'width * height / 4' }, bindings: { dst: 'output(width * height / 4 * 4)' } },
  ],
  [
    'buffer-write-out-of-bounds',
    'a histogram with a bin too few',
    bytes('dst[i] = 1; atomic_inc(&bins[src[i] * 16 / «255¦256»]); // here', 'global int *bins'),
    { bindings: { bins: 'output(16)' } },
  ],
  ['buffer-write-out-of-bounds', 'a write far outside', bytes('dst[«i * 40000000L¦i»] = 255 - src[i]; // here')],
  [
    'buffer-write-out-of-bounds',
    'a private window too small',
    bytes(
      'uchar v[«8¦9»]; int n = 0; for (int j = 0; j < 3; j++) for (int m = 0; m < 3; m++)\nv[n++] = src[i] / (j + m + 1); // here\ndst[i] = v[x % 8];',
    ),
  ],
  [
    'buffer-write-out-of-bounds',
    'local memory sized in elements of another type',
    grouped(`tile[l] = own; // here\n${BARRIER} if (inside) dst[y * w + x] = tile[15 - l];`, 'local int *tile'),
    { ...GROUPS, bindings: { tile: 'local(«4¦16»)' } },
  ],
  [
    'array-index-out-of-bounds',
    'a tile smaller than the work-group',
    grouped(
      `local uchar tile[8][4];\ntile[ly][lx] = own; // here\n${BARRIER} if (inside) dst[y * w + x] = tile[ly][0];`,
    ),
    { launch: { local: '«8¦4», 4' } },
  ],
  [
    'access-misaligned',
    'a vector cast at any pixel',
    floats('float4 v = «*(global const float4 *)(¦vload4(0, »src + min(i, w * h - 4)); // here\ndst[i] = v.x + v.w;'),
  ],
  [
    'access-misaligned',
    'an int read from a row of odd length',
    bytes('dst[i] = «*(global const uint *)¦*»(src + y * w) >> 1 & 255; // here'),
  ],
  ['coordinates-mixed-up', 'the height as the row length', bytes('dst[i] = src[y * «h¦w» + x] / 2; // here')],
  [
    'buffer-read-out-of-bounds',
    'a pointer kept in a struct',
    `typedef struct { global const uchar *data; int step; } View;\n${bytes('View v = { src, w };\ndst[i] = v.data[«(y + 1)¦y» * v.step + x] / 2; // here')}`,
  ],
];
