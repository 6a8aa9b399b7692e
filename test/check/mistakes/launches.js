// Mistakes in the sizes of a launch, and in the guards that go with them.
import { COPY, GROUPS, images, RGBA, unguarded, XY } from '../sources.js';

export const LAUNCHES = [
  [
    'local-size-too-large',
    'the picture as one work-group',
    COPY,
    { launch: { local: '«256, 256¦4, 4»' }, at: { launch: 'local' } },
  ],
  [
    'local-size-does-not-divide',
    'a local size that does not divide',
    COPY,
    { launch: { global: 'width, height', local: '«4, 4¦1, 1»' }, at: { launch: 'local' } },
  ],
  [
    'local-size-contradicts-kernel',
    'another local size than required',
    `__attribute__((reqd_work_group_size(4, 4, 1))) ${COPY}`,
    { launch: { local: '«2, 2¦4, 4»' }, at: { launch: 'local' } },
  ],
  [
    'launch-leaves-output',
    'the number of groups as the global size',
    COPY,
    { launch: { global: '«8, 4¦24, 16»', local: '4, 4' }, at: { launch: 'global' } },
  ],
  [
    'launch-leaves-output',
    'a global size rounded down',
    COPY,
    { launch: { global: '«width / 4 * 4, height / 4 * 4¦width, height»' }, at: { launch: 'global' } },
  ],
  [
    'launch-leaves-output',
    'width and height swapped in the launch',
    COPY,
    { launch: { global: '«height, width¦width, height»' }, at: { launch: 'global' } },
  ],
  [
    'launch-leaves-output',
    'a flat kernel launched over one row',
    unguarded('int i = get_global_id(0); dst[i] = 255 - src[i];'),
    { launch: { global: '«width¦width * height»' }, at: { launch: 'global' } },
  ],
  [
    'launch-leaves-output',
    'a flat kernel launched in two dimensions',
    unguarded('int i = get_global_id(0); dst[i] = 255 - src[i];'),
    { launch: { global: '«width, height¦width * height»' }, at: { launch: 'global' } },
  ],
  [
    'launch-dimensions',
    'a 2-D kernel launched flat',
    COPY,
    { launch: { global: '«width * height¦width, height»' }, at: { launch: 'global' } },
  ],
  ['stray-offset', 'an offset down the rows', COPY, { launch: { offset: '0, «1¦0»' }, at: { launch: 'offset' } }],
  [
    'image-write-out-of-range',
    'a rounded launch over an image without a guard',
    images(
      '«¦if (any(p >= get_image_dim(dst))) return;»\nwrite_imagef(dst, p, read_imagef(src, EDGE, p) / 2); // here',
    ),
    { ...RGBA, launch: { global: '24, 16' } },
  ],
  [
    'buffer-write-out-of-bounds',
    'a guard that is off by one',
    unguarded(`${XY} if (x «>¦>=» w || y «>¦>=» h) return;\ndst[y * w + x] = x; // here`),
    GROUPS,
  ],
  [
    'buffer-write-out-of-bounds',
    'a guard with && for ||',
    unguarded(`${XY} if (x >= w «&&¦||» y >= h) return;\ndst[y * w + x] = x; // here`),
    GROUPS,
  ],
];
