// Correct kernels that come close to a mistake. None may draw a warning, nor a note with the code that comes first.
import {
  BARRIER,
  bytes,
  colours,
  floats,
  images,
  inRows,
  NEAR,
  OWN,
  RGBA,
  ROWS,
  SAMPLE,
  unguarded,
  WINDOW,
  XY,
} from './sources.js';

export const LOOK_ALIKES = [
  [
    'half-overflows',
    'a far distance kept as a half’s infinity',
    floats(
      'ushort b; float far = src[i] > 99 ? FLT_MAX : src[i] * 600; vstore_half(far, 0, (half *)&b); dst[i] = fmin(vload_half(0, (half *)&b), 6e4f);',
    ),
  ],
  [null, 'a 16-bit hash of a window', bytes(`ushort s = 7; ${WINDOW} s = s * 31 + ${NEAR}; dst[i] = s >> 8;`)],
  [null, 'a multiplicative hash of a pixel', bytes('ushort s = src[i] * 40503; dst[i] = s >> 8;')],
  [null, 'a signed hash that is mixed', bytes('short s = src[i] * 1000 + x; s ^= s >> 5; dst[i] = s >> 8 & 255;')],
  [
    null,
    'a checksum that is folded',
    bytes(`ushort s = 0; ${WINDOW} s += ${NEAR} * 256; dst[i] = (s >> 8) + (s & 255) & 255;`),
  ],
  [null, 'a phase that goes round', floats('ushort phase = src[i] * 1000; dst[i] = sinpi(phase / 32768.0f);')],
  [
    null,
    'a sample put together from bytes',
    floats('uchar high = src[i], low = x; short s = high * 256 + low; dst[i] = s / 32768.0f;'),
  ],
  [
    null,
    'a sum that wraps and comes back',
    bytes('short s = src[i] * 100; s += src[i] * 120; s -= src[i] * 156; dst[i] = s >> 6;'),
  ],
  [
    'factor-exceeds-24-bits',
    'a wide addend of mad24',
    bytes('dst[i] = mad24(x - 8388608, 1, 1 << 30) + mul24(0xffffffu, (uint)y) & 255;'),
  ],
  [
    'float-digits-cancel',
    'Kahan’s sum',
    floats(
      `float s = 0, c = 0; ${WINDOW} { float v = ${NEAR} * src[i] * 0.37f - c, t = s + v; c = (t - s) - v; s = t; } dst[i] = s;`,
    ),
  ],
  [
    'float-digits-cancel',
    'a slope on a high pedestal',
    floats('float a = src[i] + 9e6f, b = src[y * w] + 9e6f; dst[i] = a - b;'),
  ],
  [
    'negative-coordinate-truncated',
    'a coordinate that is clamped',
    bytes('dst[i] = src[y * w + clamp((int)(x * 0.9f - 3), 0, w - 1)];'),
  ],
  [
    'negative-coordinate-truncated',
    'a coordinate whose sign is tested',
    bytes('float u = x * 0.9f - 3; int c = u; dst[i] = u >= 0 ? src[y * w + c] : 0;'),
  ],
  [
    'negative-coordinate-truncated',
    'a floor by hand',
    bytes('float u = x * 0.9f - 3; int c = u; c -= u < c; dst[i] = c < 0 ? 0 : src[y * w + c];'),
  ],
  ['negative-coordinate-truncated', 'a negative grey value', floats('int v = src[i] * 0.3f - 40; dst[i] = v * 2;')],
  [
    'misleading-expression',
    'a count that is negated afterwards',
    colours(`char4 n = 0; ${WINDOW} n += ${NEAR} > src[i]; n = -n; dst[i] = as_uchar4(n);`),
    RGBA,
  ],
  [
    'misleading-expression',
    'a mean in which the signs cancel',
    colours(
      `float4 s = 0, n = 0; ${WINDOW} { float4 v = convert_float4(${NEAR}), m = convert_float4(v >= 0); s += m * v; n += m; } dst[i] = convert_uchar4_sat(s / n);`,
    ),
    RGBA,
  ],
  [
    'misleading-expression',
    'masks that step down, and are stored as 255',
    colours('int4 v = convert_int4(src[i]); v += v > 9; dst[i] = convert_uchar4(v > 99);'),
    RGBA,
  ],
  [
    'vector-offset-drops-remainder',
    'a component that the remainder picks',
    bytes('int at = i * 3 / 4; uchar4 v = vload4(at / 4, src); dst[i] = as_uint(v) >> 8 * (at % 4) & 255;'),
  ],
  [null, 'a vector that four work-items share', bytes('dst[i] = vload4(x / 4, src + y * w - (y ? 4 : 0)).y;')],
  [
    'samples-blend-with-border',
    'samples that keep to the pixels’ centres',
    images('write_imagef(dst, p, read_imagef(src, s, clamp(f * 0.7f, (float2)0.5f, size - 0.5f)));', 'sampler_t s'),
    { ...RGBA, bindings: { s: 'sampler(linear, clamp)' } },
  ],
  [
    'copy-not-awaited',
    'a row that is fetched while the last is used',
    inRows(
      `local uchar rows[2][21]; event_t e = async_work_group_copy(rows[0], src, w, 0); int sum = 0;
      for (int j = 0; j < 3; j++) { wait_group_events(1, &e); if (j < 2) e = async_work_group_copy(rows[~j & 1], src + (j + y / 2) * w, w, 0); sum += rows[j & 1][l]; ${BARRIER} }
      dst[y * w + l] = sum / 3;`,
    ),
    ROWS(21),
  ],
  [
    'barrier-wrong-fence',
    'a global fence beside local cells that nobody shares',
    inRows(
      `local uchar t[21]; t[l] = dst[y * w + l] = ${OWN}; barrier(CLK_GLOBAL_MEM_FENCE); uchar v = dst[y * w + 20 - l]; barrier(CLK_GLOBAL_MEM_FENCE); dst[y * w + l] = hadd(v, t[l]);`,
    ),
    ROWS(21),
  ],
  [
    'reduction-drops-values',
    'a tree of 16 whose first work-item adds the rest',
    inRows(
      `local int t[21]; t[l] = ${OWN}; ${BARRIER} for (int s = 8; s; s /= 2) { if (l < s) t[l] += t[l + s]; ${BARRIER} }
      if (!l) { int sum = t[0]; for (int j = 16; j < n; j++) sum += t[j]; dst[y * w] = sum / n; }`,
    ),
    ROWS(21),
  ],
  [
    'reduction-drops-values',
    'segments of 16 and of 5, with a result each',
    inRows(
      `local int t[21]; t[l] = ${OWN}; ${BARRIER} for (int s = 8; s; s /= 2) { if (l % 16 < s && l + s < n) t[l] += t[l + s]; ${BARRIER} }
      if (l % 16 == 0) dst[y * w + l] = t[l] / 16;`,
    ),
    ROWS(21),
  ],
  [
    'definition-misspelt',
    'the siblings of switches',
    bytes(
      '#if defined OP_AND || defined DEPTH_16 || defined REDUCE_MAX || defined UNSIGNED || defined DEBUG || defined HSV_TO_RGB\n#error\n#endif\ndst[i] = ~src[i];',
    ),
    { defines: { OP_ADD: '1', DEPTH_8: '1', REDUCE_MIN: '1', SIGNED: '1', NDEBUG: '1', RGB_TO_HSV: '1' } },
  ],

  [
    null,
    'the difference of two sums that have wrapped',
    bytes(
      'ushort a = 0, b = 0; for (int j = 0; j < 8; j++) { a += wide[i]; if (j == 6) b = a; } dst[i] = (ushort)(a - b) / 256;',
      'global const ushort *wide',
    ),
    { bindings: { wide: 'array(width * height, 40000)' } },
  ],
  [
    null,
    'a hue that is turned, and a sign that is flipped',
    bytes('ushort hue = src[i] * 257 + 40000; short s = hue + 32768; dst[i] = s / 512 + 64;'),
  ],
  [
    'misleading-expression',
    'a count that goes down to 0',
    colours(`char4 n = 4; ${WINDOW} n += ${NEAR} > (uchar)99; *(global char4 *)(dst + i) = n;`),
    RGBA,
  ],
  [
    'read-before-written',
    'a local variable that the first work-item sets',
    inRows(`local int first; if (!l) first = src[y * w]; ${BARRIER} dst[y * w + l] = abs_diff((int)${OWN}, first);`),
    ROWS(21),
  ],

  [
    null,
    'a signed hash that a helper rolls, by a factor that is passed',
    `short roll(short s, int by, uchar v) { return s * by + v; }\n${bytes(`short s = 1; ${WINDOW} s = roll(s, w * 10, ${NEAR}); dst[i] = s / 512 + 64;`)}`,
  ],
  [
    null,
    'a hash by a table of primes, and noise from the position',
    `constant ushort P[4] = {40503, 12289, 24593, 49157};\n${bytes(`ushort s = 0; short n = x * 12345 + y * 6789; ${WINDOW} s += ${NEAR} * P[j]; dst[i] = convert_uchar_sat((s >> 8) + (n >> 12));`)}`,
  ],
  [
    'misleading-expression',
    'a floor by adding a comparison',
    colours(
      'float4 f = convert_float4(src[i]) / 3 - 40; int4 n = convert_int4(f); n += f < convert_float4(n); dst[i] = convert_uchar4_sat(n + 50);',
    ),
    RGBA,
  ],
  [
    'misleading-expression',
    'a magnitude from a sign mask',
    colours('int4 d = convert_int4(src[i]) - 128, m = d < 0; dst[i] = convert_uchar4_sat((d + m) ^ m);'),
    RGBA,
  ],
  [
    'misleading-expression',
    'a comparison that takes a turn off',
    colours('int4 v = convert_int4(src[i]) + 200; v += 256 * (v > 255); dst[i] = convert_uchar4(v);'),
    RGBA,
  ],
  [
    'reduction-drops-values',
    'a tree that keeps its sums in a variable',
    inRows(
      `local int a[2][32]; int own = a[0][l] = ${OWN}; int c = 0; ${BARRIER} for (int s = 16; s; s /= 2) { if (l < s) { if (l + s < n) own += a[c][l + s]; a[!c][l] = own; } c = !c; ${BARRIER} } if (!l) dst[y * w] = own / n;`,
    ),
    ROWS(21),
  ],
  [
    'reduction-drops-values',
    'a sort of 16 among 21',
    inRows(
      `local int t[21]; t[l] = ${OWN}; ${BARRIER} for (int s = 0; s < 16; s++) { int a = 2 * l + (s & 1); if (a < 15) { int p = t[a], q = t[a + 1]; t[a] = min(p, q); t[a + 1] = max(p, q); } ${BARRIER} } dst[y * w + l] = t[l];`,
    ),
    ROWS(21),
  ],
  [
    'vector-offset-drops-remainder',
    'an aligned vector whose component the remainder picks',
    bytes(
      'int o = min(i, 271), r = o % 4; uchar4 v = vload4(0, src + (o - r)); dst[i] = ~(as_uint(v) >> 8 * r) & 255;',
    ),
  ],
  [
    null,
    'a triangle wave of the value',
    bytes(
      'short saw = src[i] * 1024, late = src[i] * 900 - 32768; dst[i] = min(abs(saw) >> 7, 255) / 2 + abs(late) / 512;',
    ),
  ],
  [
    null,
    'triangle waves of the position, and by a mirror',
    bytes(
      'short saw = (x - y) * 6000; ushort turn = src[i] * 600; dst[i] = hadd(min(abs(saw) >> 7, 255), (turn < 32768 ? turn : 65535 - turn) / 128);',
    ),
  ],
  [
    'samples-blend-with-border',
    'a helper whose black border is only sampled inside',
    SAMPLE + images('write_imagef(dst, p, at(src, BLACK, size / 2.1f) + at(src, SOFT, f * 0.7f));'),
    RGBA,
  ],
  [null, 'a sign that is extended', bytes('ushort raw = src[i] * 16; dst[i] = ((short)(raw << 4) >> 4) / 16 + 128;')],
  [
    null,
    'bytes that are swapped',
    bytes('ushort v = src[i] * 257, s = (v << 8) + (v >> 8); dst[i] = min(s / 200, 255);'),
  ],
  [
    null,
    'the fraction of a position in 16.16',
    bytes('uint at = x * 50000 + src[i] * 30; ushort part = at; dst[i] = src[y * w + (at >> 16)] * part >> 16;'),
  ],
  [
    null,
    'a carry that is tested for',
    colours(
      'ushort4 a = convert_ushort4(src[i]) * (ushort)257, s = a + a; s |= as_ushort4(s < a); dst[i] = convert_uchar4(s / (ushort)257);',
    ),
    RGBA,
  ],
  [
    null,
    'a copy that is held against its original, and a range in one test',
    bytes('int p = src[i] * 300; short s = p; dst[i] = s == p ? s / 128 : (ushort)(p - 40000) < 9000;'),
  ],
  [
    null,
    'a half whose infinity is tested for',
    floats(
      'ushort b; vstore_half(src[i] * 400, 0, (half *)&b); float v = vload_half(0, (half *)&b); dst[i] = isinf(v) ? 65504 : v;',
    ),
  ],
  [
    'misleading-expression',
    'a sign from a mask',
    colours('int4 v = convert_int4(src[i]) - 128; dst[i] = convert_uchar4_sat(v * ((v < 0) * 2 + 1));'),
    RGBA,
  ],
  [null, 'stripes from the sign of a phase', bytes('short t = src[i] * 2048; dst[i] = t < 0 ? 255 : 0;')],
  [
    null,
    'a difference that is added back',
    bytes('ushort a = src[i] * 257, b = src[y * w] * 257, d = a - b, back = b + d; dst[i] = back / 257;'),
  ],
  [null, 'a 16-bit sawtooth', bytes('ushort saw = src[i] * 1024; dst[i] = saw >> 8;')],
  [
    null,
    'a signed sawtooth over the picture',
    floats('short saw = x * 3000 + y * 500; dst[i] = src[i] * (saw / 32768.0f);'),
  ],
  [
    null,
    'a phase that picks from a table',
    'constant uchar WAVE[4] = {0, 128, 255, 128};\n' +
      bytes('ushort phase = 0; for (int j = 0; j <= x; j++) phase += src[y * w + j] * 64; dst[i] = WAVE[phase >> 14];'),
  ],
  [
    null,
    'a signed checksum that weighs by place',
    unguarded(
      `${XY} if (x || y >= h) return; short s = 0; for (int j = 0; j < w; j++) s += (j + 1) * 8 * src[y * w + j]; sums[y] = s; dst[y] = 1;`,
      'global short *sums',
    ),
    { bindings: { sums: 'output(height)' } },
  ],
  [
    'float-digits-cancel',
    'exact integers past 2^23',
    bytes(
      `float s = 0, q = 0; ${WINDOW} { float v = ${NEAR} / 128 + 900; s += v; q += v * v; } dst[i] = 4 * q - s * s;`,
    ),
  ],
];
