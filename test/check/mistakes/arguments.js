// Mistakes in arguments and their memory.
import { BARRIER, bytes, floats, grouped, GROUPS } from '../sources.js';

export const ARGUMENTS = [
  [
    'argument-unbound',
    'a setting without a value',
    bytes('dst[i] = src[i] / levels;', 'int levels'),
    { bindings: { levels: '«¦3»' }, at: { argument: 'levels' } },
  ],
  [
    'argument-unbound',
    'local memory without a size',
    grouped(`tile[l] = own; ${BARRIER} if (inside) dst[y * w + x] = tile[15 - l];`, 'local uchar *tile'),
    { ...GROUPS, bindings: { tile: '«¦local(16)»' }, at: { argument: 'tile' } },
  ],
  [
    'value-does-not-fit',
    'a scalar past its type',
    bytes('dst[i] = min(src[i], top);', 'uchar top'),
    { bindings: { top: '«300¦200»' }, at: { argument: 'top' } },
  ],
  [
    'constant-memory-too-large',
    'a table too large for constant memory',
    bytes('dst[i] = lut[src[i]] >> 1;', 'constant int *lut'),
    { bindings: { lut: 'array(«1 << 20¦256», i % 256)' }, at: { argument: 'lut' } },
  ],
  [
    'local-memory-too-large',
    'a local array for the whole picture',
    grouped(
      `local uchar tile[«4096 * 4096¦16»]; tile[own % 1 + l * max(1, -w)] = own; ${BARRIER} if (inside) dst[y * w + x] = tile[15 - l];`,
    ),
    { ...GROUPS, at: { line: 1 } },
  ],
  [
    'buffer-type-mismatch',
    '16-bit samples under a float pointer',
    floats('dst[i] = src[i] + 1;'),
    { bindings: { src: 'input(«i32¦f32»)' }, at: { argument: 'src' } },
  ],
  [
    'memory-shared',
    'a flip in place',
    bytes('dst[i] = src[y * w + w - 1 - x];'),
    { bindings: { dst: '«same(src)¦output»' }, at: { argument: 'dst' } },
  ],
];
