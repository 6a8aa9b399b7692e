// Arithmetic that quietly loses its value.
import { bytes, colours, floats, images, NEAR, RGBA, SAMPLE, unguarded, WINDOW, XY } from '../sources.js';

const QUARTERS = { launch: { global: '(width + 3) / 4, height' } };
const inFours = (body) => unguarded(`${XY} if (x == w / 4) { dst[y * w + 4 * x] = 0; return; }\n${body}`);

export const LOSSES = [
  [
    'half-overflows',
    'a vector of cubes stored as halves by a helper',
    `void keep(float4 v, half *to) {\nvstore_half4_rte(v, 0, to); // here\n}\n${colours('ushort4 bits; float4 c = convert_float4(src[i])«¦ / 8»; keep(c * c * c, (half *)&bits); dst[i] = convert_uchar4_sat(vload_half4(0, (half *)&bits));')}`,
    RGBA,
  ],
  [
    'half-overflows',
    'an image of halves',
    images('write_imagef(dst, p, read_imagef(src, p) * «1e5f¦6e4f»); // here'),
    { ...RGBA, bindings: { dst: 'output(f16)' } },
  ],
  [
    'value-wraps-around',
    'a blend of 16-bit vectors, through a macro',
    `#define WEIGH(v, k) (convert_short4(v) * (short)(k))\n${colours('short4 sum = WEIGH(src[i], «192¦96») + WEIGH(src[0], «64¦32»); // here\ndst[i] = convert_uchar4_sat(sum >> «8¦7»);')}`,
    RGBA,
  ],
  [
    'value-wraps-around',
    'a fixed-point product that a helper returns',
    `«ushort¦uint» times(ushort a, ushort b) {\nreturn a * b; // here\n}\n${bytes('dst[i] = min(times(src[i], 384) / 256, «255¦255u»);')}`,
  ],
  [
    'value-wraps-around',
    'a byte shifted into the sign of a short',
    floats('«short¦int» q = (int)src[i] << 8; // here\ndst[i] = q * 0.5f;'),
  ],
  [
    'factor-exceeds-24-bits',
    'a packed pixel in an unsigned mad24',
    colours(
      'uint2 c = (uint2)(as_uint(src[i])«¦ & 0xffffff», 1);\ndst[i] = as_uchar4(mad24(c, (uint2)3, (uint2)(1 << 30)).x); // here',
    ),
    RGBA,
  ],
  [
    'float-digits-cancel',
    'a variance of vectors, by mad in a helper',
    `float2 spread(float2 mean, float2 squares) {\nreturn mad(-mean, mean, squares); // here\n}\n${floats(`float2 s = 0, q = 0; ${WINDOW} { float2 v = ${NEAR} * (float2)(0.3f, 0.7f)« + 50000¦»; s += v; q += v * v; } dst[i] = spread(s / 4, q / 4).y;`)}`,
    { note: true },
  ],
  [
    'float-digits-cancel',
    'a covariance taken off in place',
    floats(
      `float a = 0, b = 0, ab = 0; ${WINDOW} { float u = ${NEAR}« + 9e4f¦», v = u * 0.9f; a += u; b += v; ab += u * v; }\nab -= a * b / 4; // here\ndst[i] = ab;`,
    ),
    { note: true },
  ],
  [
    'negative-coordinate-truncated',
    'a vector of coordinates converted in a helper',
    `int2 cell(float2 at) {\nreturn convert_int2«¦_rtn»(at); // here\n}\n${bytes('int2 q = cell((float2)(x, y) * 0.7f - 2.2f); dst[i] = all(q >= 0) ? src[q.y * w + q.x] : 0;')}`,
    { note: true },
  ],
  [
    'negative-coordinate-truncated',
    'the fraction of a clamped bilinear read',
    floats(
      'float u = x * 0.5f - 0.25f;\nint left = «u¦floor(u)»; // here\ndst[i] = mix(src[y * w + max(left, 0)], src[y * w + max(left + 1, 0)], u - left);',
    ),
    { note: true },
  ],
  [
    'misleading-expression',
    'votes of a helper that are held against a threshold',
    `int4 above(uchar4 a, uchar4 b) { return «¦-»isgreater(convert_float4(a), convert_float4(b)); }\n${colours(`int4 votes = (int4)(0); ${WINDOW}\nvotes = votes + above(${NEAR}, src[i]); // here\ndst[i] = convert_uchar4(votes > 1);`)}`,
    RGBA,
  ],
  [
    'misleading-expression',
    'a comparison as a weight',
    images(
      'float4 c = read_imagef(src, p), isBright = «¦-»convert_float4(c > 0.5f);\nwrite_imagef(dst, p, c * isBright); // here',
    ),
    RGBA,
  ],
  [
    'misleading-expression',
    'comparisons packed as bits',
    colours(
      `uchar4 code = 0; ${WINDOW}\ncode |= as_uchar4(«¦-»(${NEAR} > src[i])) << (uchar)j; // here\ndst[i] = code;`,
    ),
    RGBA,
  ],
  [
    'vector-offset-drops-remainder',
    'a store whose offset is shifted, in a helper',
    `void put(uchar4 v, global uchar *to, int at) {\nvstore4(v, «at >> 2, to¦0, to + at»); // here\n}\n${inFours('int i = y * w + 4 * x; put(~vload4(0, src + i), dst, i);')}`,
    QUARTERS,
  ],
  [
    'vector-offset-drops-remainder',
    'rows counted in vectors',
    inFours('int row = w / 4;\nvstore4(~«vload4(y * row + x, src)¦vload4(x, src + y * w)», x, dst + y * w); // here'),
    QUARTERS,
  ],
  [
    'vector-offset-drops-remainder',
    'an index into a cast pointer',
    inFours(
      'int i = y * w + 4 * x;\nvstore4(~«((global const uchar4 *)src)[i / 4]¦vload4(0, src + i)», 0, dst + i); // here',
    ),
    QUARTERS,
  ],
  [
    'samples-blend-with-border',
    'an enlargement through a bound, normalized sampler',
    images('write_imagef(dst, p, read_imagef(src, s, (f + 0.5f) / size / 2)); // here', 'sampler_t s'),
    { ...RGBA, note: true, bindings: { s: 'sampler(linear, «clamp¦clamp_to_edge», normalized)' } },
  ],

  [
    'value-wraps-around',
    'a running mean in fixed point',
    bytes(`«short¦int» s = 0; ${WINDOW}\ns = (s * 3 + (${NEAR} << 8)) / 4; // here\ndst[i] = s >> 8;`),
  ],
  [
    'value-wraps-around',
    'squares that are held against a threshold',
    bytes(`«ushort¦uint» e = 0; ${WINDOW}\ne += ${NEAR} * src[i]; // here\ndst[i] = e > 50000 ? 255 : 0;`),
  ],
  [
    'value-wraps-around',
    'a vector shifted in place',
    colours('short4 v = convert_short4(src[i]);\nv <<= «8¦7»; // here\ndst[i] = convert_uchar4_sat(v / (short)300);'),
    RGBA,
  ],
  [
    'value-wraps-around',
    'a sum in one component',
    colours(`«short4¦int4» a = 0; ${WINDOW}\na.w += ${NEAR}.x * 64; // here\ndst[i] = convert_uchar4_sat(a >> 8);`),
    RGBA,
  ],
  [
    'value-wraps-around',
    'a gain in 16.16',
    bytes('int gain = 3 << 16;\nint v = «¦(long)»(src[i] << 8) * gain >> 24; // here\ndst[i] = convert_uchar_sat(v);'),
  ],
  [
    'negative-coordinate-truncated',
    'a distance that is added before the clamp',
    bytes('int shift = «¦floor»((y - 6) * 0.4f); // here\ndst[i] = src[y * w + clamp(x + shift, 0, w - 1)];'),
    { note: true },
  ],
  [
    'negative-coordinate-truncated',
    'the whole part from modf',
    floats(
      'float left, t = «modf¦fract»(x * 0.5f - 1.25f, &left); // here\ndst[i] = t * src[y * w + max((int)left + 1, 0)];',
    ),
    { note: true },
  ],
  [
    'negative-coordinate-truncated',
    'a coordinate in fixed point that is divided',
    bytes('int u = x * 200 - 700, c = «u / 256¦u >> 8»; // here\ndst[i] = c >= 0 ? src[y * w + c] : 0;'),
    { note: true },
  ],
  [
    'misleading-expression',
    'the sign of a vector',
    colours(
      'int4 d = convert_int4(src[i]) - 128;\ndst[i] = convert_uchar4(1 + («(d > 0) - (d < 0)¦(d < 0) - (d > 0)»)); // here',
    ),
    RGBA,
  ],
  [
    'misleading-expression',
    'a count that divides a sum',
    colours(
      `int4 s = 0, n = 0; ${WINDOW} { int4 v = convert_int4(${NEAR}); s += v;\nn «+¦-»= v >= 0; } // here\ndst[i] = convert_uchar4_sat(s / n);`,
    ),
    RGBA,
  ],
  [
    'misleading-expression',
    'a rank that starts at 1',
    colours(`char4 rank = 1; ${WINDOW}\nrank «+¦-»= ${NEAR} < src[i]; // here\n*(global char4 *)(dst + i) = rank;`),
    RGBA,
  ],
  [
    'misleading-expression',
    'a 1 given to select',
    colours('int4 v = convert_int4(src[i]);\ndst[i] = convert_uchar4(select((int4)0, v, (v > 99)« & 1¦»)); // here'),
    RGBA,
  ],
  [
    'vector-offset-drops-remainder',
    'a window that slides by one',
    bytes(
      'int at = min(i, w * h - 2);\nuchar2 p = vload2(«at / 2, src¦0, src + at»); // here\ndst[i] = abs_diff(p.x, p.y);',
    ),
  ],
  [
    'vector-offset-drops-remainder',
    'an index that is divided in place',
    inFours(
      'size_t i = y * w + 4 * x; i /= sizeof(uchar4);\nvstore4(~vload4(«i, src¦x, src + y * w»), x, dst + y * w); // here',
    ),
    QUARTERS,
  ],
  [
    'samples-blend-with-border',
    'taps beyond the edge',
    images(
      'const sampler_t s = CLK_ADDRESS_«CLAMP¦CLAMP_TO_EDGE»; float4 sum = 0; for (int j = -1; j <= 1; j++)\nsum += read_imagef(src, s, p + (int2)(j, 0)); // here\nwrite_imagef(dst, p, sum / 3);',
    ),
    { ...RGBA, note: true },
  ],

  [
    'value-wraps-around',
    'weights of 16 bits, some of them odd',
    bytes('«ushort¦uint» sum = 19595 * src[i] + 38470 * src[0] + 7471 * src[1]; // here\ndst[i] = sum / 65535;'),
  ],
  [
    'float-digits-cancel',
    'a distance that is multiplied out',
    floats(
      'float a = src[i] / 64« + 1e3f¦», b = src[0] / 64« + 1e3f¦ + 9»;\ndst[i] = a * a - 2 * a * b + b * b; // here',
    ),
    { note: true },
  ],
  [
    'misleading-expression',
    'a comparison that is added to round a quotient',
    colours(
      'int4 v = convert_int4(src[i]) * 5, q = v >> 3, r = v & 7;\nq «+¦-»= r > 3; // here\ndst[i] = convert_uchar4_sat(q);',
    ),
    RGBA,
  ],
  [
    'misleading-expression',
    'a comparison that is added to round a float',
    `int4 nearest(float4 f) { int4 n = convert_int4(f);\nreturn n «+¦-» (f - convert_float4(n) >= 0.5f); // here\n}\n` +
      colours('dst[i] = convert_uchar4_sat(nearest(convert_float4(src[i]) * 0.37f));'),
    RGBA,
  ],
  [
    'misleading-expression',
    'a step towards the frame',
    colours(
      'short4 bg = convert_short4(src[0]), v = convert_short4(src[i]);\nbg «+¦-»= v > bg; // here\ndst[i] = convert_uchar4_sat(bg);',
    ),
    RGBA,
  ],
  [
    'misleading-expression',
    'a comparison that weighs a bonus',
    colours(
      'int4 v = convert_int4(src[i]), m = convert_int4(src[0]);\nv «+¦-»= 50 * (m > 100); // here\ndst[i] = convert_uchar4_sat(v);',
    ),
    RGBA,
  ],
  [
    'misleading-expression',
    'a count in a struct',
    'typedef struct { int4 hits; int n; } Tally;\nvoid add(Tally *t, int4 v) {\nt->hits «+¦-»= v > 100; // here\nt->n++; }\n' +
      colours(
        `Tally t = {0}; ${WINDOW} add(&t, convert_int4(${NEAR})); dst[i] = convert_uchar4_sat(t.hits * 255 / t.n);`,
      ),
    RGBA,
  ],
  [
    'vector-offset-drops-remainder',
    'an index that is masked',
    inFours('int o = y * w + 4 * x;\nvstore4(~vload4(0, src + («o & ~3¦o»)), 0, dst + o); // here'),
    QUARTERS,
  ],
  [
    'vector-offset-drops-remainder',
    'a pointer to whole vectors',
    inFours(
      'int o = y * w + 4 * x; global const uchar *p = src + «o / 4 * 4¦o»;\nvstore4(~vload4(0, p), 0, dst + o); // here',
    ),
    QUARTERS,
  ],
  [
    'float-digits-cancel',
    'squares between 2^23 and 2^24',
    floats(
      `float s = 0, q = 0; for (int j = 0; j < 3; j++) { float v = (int)${NEAR} / 64« + 3500¦ + j * 9»; s += v; q += v * v; } float m = s / 3;\ndst[i] = q / 3 - m * m; // here`,
    ),
    { note: true },
  ],
  [
    'value-wraps-around',
    'a sum that is scaled in place',
    bytes(`«ushort¦uint» s = 0; for (int j = 0; j < 9; j++) s += ${NEAR};\ns *= 57; // here\ndst[i] = s >> 9;`),
  ],
  [
    'value-wraps-around',
    'the magnitude of a gradient',
    bytes('«short¦int» g = (src[i] - src[0]) * 300; // here\ndst[i] = min((int)abs(g) >> 7, 255);'),
  ],
  [
    'value-wraps-around',
    'the magnitude of a sum that a table weighs',
    `constant short K[4] = {-300, -100, 100, 300};\n${bytes(`«short¦int» g = 0; ${WINDOW}\ng += K[j] * ${NEAR}; // here\ndst[i] = min((int)abs(g) >> 6, 255);`)}`,
  ],
  [
    'negative-coordinate-truncated',
    'a coordinate in the initialiser of a struct',
    `typedef struct { int y, x; } P;\n${bytes('P p = {.x = «¦floor»(x * 0.9f - y * 0.4f), .y = y}; // here\ndst[i] = p.x >= 0 ? src[p.y * w + p.x] : 0;')}`,
    { note: true },
  ],
  [
    'value-wraps-around',
    'a window of a running sum that is not cut to its width',
    bytes(
      `«ushort¦uint» run = 0, before = 0; ${WINDOW} { before = run;\nrun += ${NEAR} * 200; } // here\nint last = run - before; dst[i] = last / 200;`,
    ),
  ],
  [
    'samples-blend-with-border',
    'one of two samplers that a helper hands on',
    SAMPLE + images('write_imagef(dst, p, at(src, «BLACK¦SOFT», f * 0.7f) + at(src, «SOFT¦BLACK», size / 2.1f));'),
    { ...RGBA, note: true },
  ],
  [
    'samples-blend-with-border',
    'one of two samplers that a helper hands on, at the last slice of a volume',
    `${SAMPLE.replaceAll('image2d_t', 'image3d_t').replaceAll('float2', 'float4')}
kernel void k(read_only image3d_t src, global float *dst, int w, int h) {
${XY} int z = get_global_id(2); float4 f = (float4)(x, y, z, 0) + 0.5f, up = (float4)(0, 0, 0.4f, 0);
dst[(z * h + y) * w + x] = at(src, «BLACK¦SOFT», f + up).x + at(src, «SOFT¦BLACK», f).x;\n}`,
    { input: 'volume', note: true },
  ],
  [
    'misleading-expression',
    'a comparison that is added to other data',
    colours(
      'int4 v = convert_int4(src[i]), m = convert_int4(src[0]);\nv «+¦-»= m > 100; // here\ndst[i] = convert_uchar4_sat(v);',
    ),
    { ...RGBA, note: true },
  ],
];
