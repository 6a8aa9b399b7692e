// Copies, fences and reductions that a whole work-group gets wrong.
import { BARRIER, inRows, OWN, ROWS } from '../sources.js';

const FETCH = 'async_work_group_copy(row, src + y * w, w, 0)';
const T24 = `local int t[24]; t[l] = ${OWN};`;
const tree = (start, loop, end = 'if (!l) dst[y * w] = t[0] / w;') =>
  inRows(`${start} ${BARRIER}\n${loop} // here\n${end}`);

export const WORK_GROUPS = [
  [
    'copy-not-awaited',
    'a row that is read before the wait',
    `event_t fetch(local uchar *row, global const uchar *src, int y, int w) {\nreturn ${FETCH}; // here\n}\n${inRows('local uchar row[21]; event_t e = fetch(row, src, y, w); «¦wait_group_events(1, &e);» uchar v = row[20 - l]; «wait_group_events(1, &e);¦» dst[y * w + l] = v;')}`,
    ROWS(21),
  ],
  [
    'copy-not-awaited',
    'a copy out that the wait’s count leaves out',
    inRows(
      `local uchar row[21], out[21]; out[l] = l; ${BARRIER} event_t e[2]; e[0] = ${FETCH};\ne[1] = async_work_group_copy(dst + y * w, out, w, 0); // here\nwait_group_events(«1¦2», e);`,
    ),
    ROWS(21),
  ],
  [
    'copy-not-awaited',
    'an event that is overwritten',
    inRows(
      `local uchar row[21], top[21];\nevent_t e = ${FETCH}; // here\ne = async_work_group_copy(top, src, w, «0¦e»); wait_group_events(1, &e); dst[y * w + l] = row[l] - top[l] & 255;`,
    ),
    ROWS(21),
  ],
  [
    'barrier-wrong-fence',
    'flags that a helper is given, in a loop',
    `void meet(cl_mem_fence_flags flags) {\nbarrier(flags); // here\n}\n${inRows(`local int t[21]; t[l] = ${OWN}; ${BARRIER}\nfor (int s = 16; s; s /= 2) { if (l < s && l + s < n) t[l] += t[l + s]; meet(«0¦CLK_LOCAL_MEM_FENCE»); }\n${BARRIER} dst[y * w + l] = t[0] / n;`)}`,
    ROWS(21),
  ],
  [
    'barrier-wrong-fence',
    'a buffer shared across a local fence',
    inRows(
      `dst[y * w + l] = ${OWN};\nbarrier(CLK_«LOCAL¦GLOBAL»_MEM_FENCE); // here\nuchar v = dst[y * w + 20 - l]; barrier(CLK_GLOBAL_MEM_FENCE); dst[y * w + l] = v;`,
    ),
    ROWS(21),
  ],
  [
    'reduction-drops-values',
    'a maximum that every work-item then uses',
    `float widest(local float *t, int l, int n) {\nwhile (n > 1) { int s = «n¦(n + 1)» >> 1; if (l < n / 2 && t[l + s] > t[l]) t[l] = t[l + s]; ${BARRIER} n = s; } // here\nreturn t[0]; }\n${inRows(`local float t[21]; t[l] = ${OWN}; ${BARRIER} dst[y * w + l] = ${OWN} * 200 / widest(t, l, n);`)}`,
    ROWS(21),
  ],
  [
    'reduction-drops-values',
    'a tree of vectors that a macro writes out for 16',
    `#define STEP(s) if (l < s && l + s < n) t[l] = own += t[l + s]; ${BARRIER}\n${inRows(`local int2 t[21]; int2 own = t[l] = (int2)(${OWN}, 1); ${BARRIER}\n«¦STEP(16)» STEP(8) STEP(4) STEP(2) STEP(1) // here\nif (!l) dst[y * w] = own.x / own.y;`)}`,
    ROWS(21),
  ],

  [
    'reduction-drops-values',
    'a group of 24 that is padded with zeros',
    inRows(
      `local int t[24]; t[l] = l < w ? src[y * w + l] : 0; ${BARRIER}\nfor (int s = «n / 2¦16»; s; s /= 2) { if (l < s && l + s < n) t[l] += t[l + s]; ${BARRIER} } // here\nif (!l) dst[y * w] = t[0] / w;`,
    ),
    ROWS(24),
  ],
  [
    'reduction-drops-values',
    'a tree in place, in global memory',
    inRows(
      'global int *t = data + y * w;\nfor (int s = «n / 2¦16»; s; s /= 2) { if (l < s && l + s < n) t[l] += t[l + s]; barrier(CLK_GLOBAL_MEM_FENCE); } // here\nif (!l) dst[y * w] = t[0] / n;',
      'global int *data',
    ),
    { ...ROWS(21), bindings: { data: 'input' } },
  ],
  [
    'reduction-drops-values',
    'a tree whose work-items do not own their cells',
    tree(
      T24,
      `for (int s = 1; «s <= n / 2¦s < n»; s *= 2) { int at = 2 * s * l; if (at + s < n) t[at] += t[at + s]; ${BARRIER} }`,
    ),
    ROWS(24),
  ],
  [
    'reduction-drops-values',
    'a tree that goes between two arrays',
    tree(
      `local int a[32], b[32]; local int *t = a, *u = b; t[l] = ${OWN};`,
      `for (int m = n; m > 1; m = «m¦(m + 1)» / 2) { if (l < «m¦(m + 1)» / 2) u[l] = t[2 * l] + (2 * l + 1 < m ? t[2 * l + 1] : 0); ${BARRIER} local int *o = t; t = u; u = o; }`,
    ),
    ROWS(24),
  ],
  [
    'reduction-drops-values',
    'a maximum with its place',
    tree(
      `local int t[32], at[32]; t[l] = ${OWN}; at[l] = l;`,
      `for (int s = «n / 2¦16»; s; s /= 2) { if (l < s && l + s < n && t[l + s] > t[l]) { t[l] = t[l + s]; at[l] = at[l + s]; } ${BARRIER} }`,
      'if (!l) dst[y * w] = at[0];',
    ),
    ROWS(24),
  ],
  [
    'copy-not-awaited',
    'the row that is read is the one still on its way',
    inRows(
      `local uchar t[2][21]; event_t e[2]; e[0] = async_work_group_copy(t[0], src, w, 0); int sum = 0; for (int j = 0; j < 3; j++) {\ne[~j & 1] = async_work_group_copy(t[~j & 1], src + (j + y / 2) * w, w, 0); // here\nwait_group_events(1, &e[j & 1]); sum += t[«~¦»j & 1][l]; ${BARRIER} } wait_group_events(1, &e[1]); dst[y * w + l] = sum / 3;`,
    ),
    ROWS(21),
  ],
];
