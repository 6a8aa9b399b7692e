// Mistakes among work-items that share memory.
import { BARRIER, bytes, grouped, GROUPS } from '../sources.js';

export const SHARING = [
  [
    'data-race',
    'a reduction without a barrier in its loop',
    grouped(
      `local int sum[16]; sum[l] = own; ${BARRIER}\nfor (int s = 8; s; s >>= 1) { if (l < s) sum[l] += sum[l + s]; «¦${BARRIER}» } // here\n${BARRIER} if (inside) dst[y * w + x] = sum[0] / 16;`,
    ),
    GROUPS,
  ],
  [
    'data-race',
    'a tile used again without a second barrier',
    grouped(
      `local uchar tile[16]; tile[l] = own; ${BARRIER} own = tile[15 - l]; «¦${BARRIER}»\ntile[l] = own / 2; // here\n${BARRIER} if (inside) dst[y * w + x] = tile[l ^ 1];`,
    ),
    GROUPS,
  ],
  [
    'barrier-wrong-fence',
    'the wrong fence for local memory',
    grouped(
      `local uchar tile[16]; tile[l] = own; barrier(«CLK_GLOBAL_MEM_FENCE¦CLK_LOCAL_MEM_FENCE»); // here\nif (inside) dst[y * w + x] = tile[15 - l];`,
    ),
    GROUPS,
  ],
  [
    'data-race',
    'a fence for a barrier',
    grouped(
      `local uchar tile[16]; tile[l] = own; «mem_fence¦barrier»(CLK_LOCAL_MEM_FENCE);\nif (inside) dst[y * w + x] = tile[15 - l]; // here`,
    ),
    GROUPS,
  ],
  [
    'data-race',
    'a barrier between work-groups',
    grouped(
      `if (inside) tmp[y * w + x] = own; barrier(CLK_GLOBAL_MEM_FENCE);\nif (inside) dst[y * w + x] = tmp[y * w + «w - 1 - x¦x»] / 2; // here`,
      'global uchar *tmp',
    ),
    { ...GROUPS, bindings: { tmp: 'output' } },
  ],
  [
    'data-race',
    'a maximum without an atomic',
    bytes('dst[i] = 1; «if (src[i] > *top) *top = src[i]¦atomic_max(top, src[i])»; // here', 'global int *top'),
    { bindings: { top: 'output(1)' } },
  ],
  ['data-race', 'a scatter that collides', bytes('«¦if (x % 2 == 0)» dst[y * w + x / 2] = src[i]; // here')],
  [
    'data-race',
    'a maximum used in the kernel that finds it',
    bytes('atomic_max(top, src[i]);\ndst[i] = src[i] * 255 / max(«*top¦255», 1); // here', 'global int *top'),
    { bindings: { top: 'output(1)' } },
  ],
  [
    'update-not-atomic',
    'a sum in one element',
    bytes('dst[i] = 1; «*total += src[i]¦atomic_add(total, src[i])»; // here', 'global int *total'),
    { bindings: { total: 'output(1)' } },
  ],
  [
    'barrier-not-reached-by-all',
    'a return before a barrier',
    grouped(
      `local uchar tile[16]; «if (!inside) return;¦» tile[l] = own;\n${BARRIER} // here\nif (inside) dst[y * w + x] = tile[0];`,
    ),
    { ...GROUPS, risky: true },
  ],
  [
    'barrier-not-reached-by-all',
    'a barrier under a test of the pixel',
    grouped(
      `local uchar tile[16]; tile[l] = own; if («own > 100¦w > 1»)\n${BARRIER} // here\nif (inside) dst[y * w + x] = tile[l] / 2;`,
    ),
    { ...GROUPS, risky: true },
  ],
  [
    'barrier-not-reached-by-all',
    'a barrier in a loop of unequal length',
    grouped(
      `local uchar tile[16]; tile[l] = own; for (int j = «l¦0»; j < 20; j += 16)\n${BARRIER} // here\nif (inside) dst[y * w + x] = tile[l] / 2;`,
    ),
    { ...GROUPS, risky: true },
  ],
];
