// Correct kernels that look as if they might not be. None may draw a warning.
import { BARRIER, bytes, colours, floats, grouped, GROUPS, images, RGBA, unguarded, XY } from './sources.js';

const FLAG = { bindings: { flag: 'output(1)' } };

export const UNUSUAL = [
  ['a pointer that starts before its buffer', bytes('global const uchar *one = src - 1; dst[i] = ~one[i + 1];')],
  [
    'a pointer that walks to the end',
    bytes('int n = 0; for (global const uchar *p = src + y * w, *end = p + w; p != end;) n += *p++; dst[i] = n / w;'),
  ],
  [
    'a pointer chosen among buffers',
    bytes('global const uchar *p = x & 1 ? src : dst; dst[i] = 3; dst[i] = p[i] / 2;'),
  ],
  [
    'a read that a condition holds back',
    bytes('dst[i] = y > 0 && src[i - w] ? src[i - w] : y + 1 < h ? src[i + w] : 0;'),
  ],
  ['an unsigned comparison for both edges', bytes('dst[i] = (uint)(x - 2) < (uint)w ? src[i - 2] : 0;')],
  [
    'a hash that overflows on purpose',
    bytes('uint s = i * 747796405u + 2891336453u; s = (s >> 16 ^ s) * 0x45d9f3b; dst[i] = s >> 24;'),
  ],
  ['a signed hash', bytes('int s = i * 1103515245 + 12345; dst[i] = s >> 16 & 255;')],
  [
    'a countdown with an unsigned counter',
    bytes('int n = 0; for (uint j = x; j-- > 0;) n++; for (uint j = y; j < h; j--) n++; dst[i] = n;'),
  ],
  [
    'goto, switch and do',
    bytes(
      'int n = src[i]; again: switch (n & 3) { case 0: n++; goto again; case 1: n--; default: break; } do n /= 2; while (n > 99); dst[i] = n;',
    ),
  ],
  [
    'an escape-time loop',
    floats(
      'float2 z = 0, c = (float2)(x, y) / 9 - 1; int n = 0; while (true) { z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c; if (dot(z, z) > 4 || ++n == 20) break; } dst[i] = n;',
    ),
  ],
  [
    'NaN that is tested for',
    floats('float r = src[i] / src[i]; dst[i] = isnan(r) ? 0 : r + fmax(sqrt(-src[i]), 0.0f);'),
  ],
  ['NaN as a mark for no data', floats('dst[i] = src[i] > 9 ? src[i] : NAN;')],
  ['infinity as a distance', floats('dst[i] = src[i] > 99 ? 0 : INFINITY;')],
  [
    'a stride loop over any launch',
    unguarded('for (int i = get_global_id(0); i < w * h; i += get_global_size(0)) dst[i] = ~src[i];'),
    { launch: { global: '32' } },
  ],
  [
    'one work-item for each row',
    unguarded(
      'int y = get_global_id(0), sum = 0; for (int x = 0; x < w; x++) dst[y * w + x] = (sum += src[y * w + x]) / w;',
    ),
    { launch: { global: 'height' } },
  ],
  [
    'one work-item for everything',
    unguarded('for (int i = 0; i < w * h; i++) { dst[i] = 1; bins[src[i]]++; }', 'global int *bins'),
    { launch: { global: '1' }, bindings: { bins: 'output(256)' } },
  ],
  [
    'four pixels for each work-item',
    unguarded(`${XY} for (int j = 4 * x; j < min(4 * x + 4, w); j++) dst[y * w + j] = ~src[y * w + j];`),
    { launch: { global: '(width + 3) / 4, height' } },
  ],
  [
    'an offset that skips the border',
    unguarded(`${XY} dst[y * w + x] = src[(y - 1) * w + x - 1] / 2 + src[(y + 1) * w + x + 1] / 2;`),
    { launch: { global: 'width - 2, height - 2', offset: '1, 1' } },
  ],
  [
    'a launch over the inside alone',
    unguarded('int x = get_global_id(0) + 1, y = get_global_id(1) + 1; dst[y * w + x] = src[(y + 1) * w + x + 1];'),
    { launch: { global: 'width - 2, height - 2' } },
  ],
  [
    'coordinates limited as a vector',
    bytes('int2 q = clamp((int2)(x, y), 0, 999); dst[q.y * w + q.x] = src[min(q, 999).y * w + x];'),
    { native: true },
  ],
  [
    'a function that stops the simulator',
    floats('int power; dst[i] = frexp(src[i], &power) + power;'),
    { isSkipped: true },
  ],
  ['a transposition', bytes('dst[x * h + y] = src[i];'), { bindings: { dst: 'output(height, width)' } }],
  [
    'rows along dimension 0',
    unguarded(
      'int row = get_global_id(0), column = get_global_id(1); if (row < h && column < w) dst[row * w + column] = ~src[row * w + column];',
    ),
    { launch: { global: 'height, width' } },
  ],
  [
    'a channel for each work-item',
    unguarded('int i = (get_global_id(1) * w + get_global_id(0)) * 4 + get_global_id(2); dst[i] = src[i] / 2;'),
    { ...RGBA, launch: { global: 'width, height, 4' }, bindings: { src: 'input(rgba)' } },
  ],
  ['a point operation in place', bytes('dst[i] = ~src[i];'), { bindings: { dst: 'same(src)' } }],
  ['a flag that many set to the same value', bytes('dst[i] = 1; if (src[i] > 9) *flag = 1;', 'global int *flag'), FLAG],
  [
    'a look before an atomic',
    bytes('dst[i] = 1; if (src[i] > *flag) atomic_max(flag, src[i]);', 'global int *flag'),
    FLAG,
  ],
  [
    'a float sum by compare-and-swap',
    floats(
      'dst[i] = 1; volatile global int *sum = (volatile global int *)flag; int old;\ndo old = *sum; while (atomic_cmpxchg(sum, old, as_int(as_float(old) + src[i] / 7)) != old);',
      'global float *flag',
    ),
    FLAG,
  ],
  [
    'slots handed out by a counter',
    bytes('if (src[i] > 99) dst[atomic_inc(flag)] = src[i];', 'global int *flag'),
    FLAG,
  ],
  [
    'a whole group that returns before a barrier',
    grouped(
      `local uchar tile[16]; if (get_group_id(0) * 4 >= w) return; tile[l] = own; ${BARRIER} if (inside) dst[y * w + x] = tile[15 - l];`,
    ),
    { launch: { global: '32, 16', local: '4, 4' } },
  ],
  [
    'a group that returns by its corner',
    grouped(
      `local uchar tile[16]; if (x - lx >= w) return; tile[l] = own; ${BARRIER} if (inside) dst[y * w + x] = tile[15 - l];`,
    ),
    { launch: { global: '32, 16', local: '4, 4' } },
  ],
  [
    'a barrier under a value that the group shares',
    grouped(
      `local int any; if (!l) any = 0; ${BARRIER} if (own > 200) atomic_or(&any, 1); ${BARRIER} if (any) { ${BARRIER} own /= 2; } if (inside) dst[y * w + x] = own;`,
    ),
    GROUPS,
  ],
  [
    'a scan with a barrier in a function',
    `int scan(local int *s, int l, int v) { for (int d = 1; d < 16; d *= 2) { s[l] = v; ${BARRIER} if (l >= d) v += s[l - d]; ${BARRIER} } return v; }\n${grouped('local int s[16]; int sum = scan(s, l, own); if (inside) dst[y * w + x] = sum / 16;')}`,
    GROUPS,
  ],
  [
    'a tile walked as one row',
    grouped(`local uchar tile[4][4]; (&tile[0][0])[l] = own; ${BARRIER} if (inside) dst[y * w + x] = tile[0][15 - l];`),
    GROUPS,
  ],
  [
    'a tile whose unused cells stay unset',
    grouped(
      `local uchar tile[4][5]; if (inside) tile[ly][lx] = own; ${BARRIER} if (inside) dst[y * w + x] = tile[ly][0];`,
    ),
    GROUPS,
  ],
  [
    'a struct with padding, filled member by member',
    `typedef struct { uchar a; float b; float3 c; } S;\n${floats('S s, t; s.a = 1; s.b = src[i]; s.c = 2; t = s; dst[i] = t.a + t.b + t.c.z;')}`,
  ],
  [
    'a 3-vector set lane by lane',
    unguarded(`${XY} float3 c; c.x = src[y * w + x].z; c.y = 1; c.z = 2; dst[y * w + x] = c;`, '', 'float3'),
    RGBA,
  ],
  ['a vector set lane by lane', colours('uchar4 c; c.xy = src[i].yx; c.z = 1; c.w = 255; dst[i] = c;'), RGBA],
  [
    'a union for the bits of a float',
    floats('union { float f; uint u; uchar b[4]; } v; v.f = src[i]; dst[i] = v.b[3] + (v.u >> 23);'),
  ],
  [
    'results through pointers',
    `void split(float v, float *a, float *b) { *b = modf(v / 7, a); }\n${floats('float a, b, c; split(src[i], &a, &b); dst[i] = a + b + sincos(b, &c) + c;')}`,
  ],
  [
    'pixels packed in an integer',
    unguarded(
      `${XY} uint c = src[y * w + x]; uchar r = c, g = c >> 8; dst[y * w + x] = r << 8 | g | 0xffu << 24;`,
      '',
      'uint',
    ),
    { ...RGBA, bindings: { src: 'input(rgba, u8)' } },
  ],
  [
    'a kernel that calls a kernel',
    `kernel void halve(global uchar *p, int i) { p[i] /= 2; }\n${bytes('dst[i] = src[i]; halve(dst, i);')}`,
    { kernel: 'k' },
  ],
  [
    'overloads and macros that paste',
    `#define DEFINE(T) __attribute__((overloadable)) T twice(T v) { return v + (T)v; } T half_##T(T v) { return v / 2; }\nDEFINE(int) DEFINE(float)\n${floats('dst[i] = twice(x) + half_float(twice(src[i]));')}`,
  ],
  [
    'halves through vstore_half',
    floats('ushort bits; vstore_half(src[i] / 3, 0, (half *)&bits); dst[i] = vload_half(0, (half *)&bits);'),
  ],
  [
    'sizeof and designated initialisers',
    bytes(
      'const int t[] = { [2] = 5, 7 }; struct { int a, b; } s = { .b = 1 }; dst[i] = t[src[i] % (sizeof t / sizeof *t)] + s.b + sizeof(src[-1]);',
    ),
  ],
  [
    'reads far outside through a clamping sampler',
    images('write_imagef(dst, p, read_imagef(src, EDGE, p * 9 - 99));'),
    RGBA,
  ],
  [
    'tiling through a repeating sampler',
    images('write_imagef(dst, p, read_imagef(src, s, (f + 0.5f) / size * 8));', 'sampler_t s'),
    { ...RGBA, bindings: { s: 'sampler(linear, repeat, normalized)' } },
  ],
  [
    'halving by sampling where four pixels meet',
    images('write_imagef(dst, p, read_imagef(src, s, 2 * f + 1));', 'sampler_t s'),
    {
      ...RGBA,
      bindings: { s: 'sampler(linear)', dst: 'output(width / 2, height / 2)' },
      launch: { global: 'width / 2, height / 2' },
    },
  ],
  [
    'brightening that saturates',
    images('write_imagef(dst, p, read_imagef(src, p) * 3 - 0.2f);'),
    { ...RGBA, bindings: { dst: 'output(unorm8)' } },
  ],
  [
    'components of an image that are set one by one',
    images(
      'float4 c, s = read_imagef(src, p); int2 q; q.x = p.x; q.y = get_image_height(src) - 1 - p.y; c.x = s.y; c.yzw = s.xzw;\nif (c.x > 0.5f || q.y >= get_image_dim(dst).y) c.y = 0; write_imagef(dst, q, c);',
    ),
    RGBA,
  ],
  [
    'components of a 3-vector that are set one by one',
    colours(
      'float3 c; c.x = src[i].z; c.y = src[i].y; c.z = 1; uchar4 o; o.xyz = convert_uchar3(normalize(c) * 99); o.w = 255; dst[i] = o;',
    ),
    RGBA,
  ],
  [
    'strided copies to local memory and back',
    unguarded(
      `local uchar column[13]; int x = get_group_id(0), y = get_local_id(1);
      event_t copied = async_work_group_strided_copy(column, src + x, h, w, 0); wait_group_events(1, &copied);
      ${BARRIER} column[y] /= 2; ${BARRIER}
      copied = async_work_group_strided_copy(dst + x, column, h, w, 0); wait_group_events(1, &copied);`,
    ),
    { launch: { global: 'width, height', local: '1, 13' } },
  ],
  ['sizes of the type size_t', bytes('dst[i] = ~src[i];').replace('int w, int h', 'size_t w, const ptrdiff_t h')],
  ['values to 255 in a float image', images('write_imagef(dst, p, read_imagef(src, p) * 255);'), RGBA],
];
