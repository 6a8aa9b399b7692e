// Kernels in the styles of tutorials and of other projects, each with what it needs for an RGB picture of 61×37.
// A row is a title, a source, the summary of its plan (see planner.js), and the options of that plan.

const XY = 'int x = get_global_id(0), y = get_global_id(1);';
const GUARDED = `${XY} if (x >= w || y >= h) return;`;
const I = 'int i = get_global_id(0);';
const GREY = { channels: 1 };

const kernel = (parameters, body) => `kernel void k(${parameters}) { ${body} }`;
const of =
  (from, to) =>
  (body, more = ', int w, int h') =>
    kernel(`global const ${from} *src, global ${to} *dst${more}`, body);
const [bytes, floats, words] = [of('uchar', 'uchar'), of('float', 'float'), of('uint', 'uint')];
const counting = (body, more = '') => kernel(`global const uchar *src, global uint *hist${more}`, body);
const images = (body) => kernel('read_only image2d_t src, write_only image2d_t dst', `${XY} ${body}`);
const cascade = (parameter) =>
  Array.from({ length: 8 }, (_, i) => `float f${i + 1}(${parameter}) { return ${`f${i}(v) + `.repeat(4)} 1; }`).join(
    ' ',
  );

export const ROWS = [
  ['the usual order', bytes(`${GUARDED} dst[y * w + x] = src[y * w + x];`), 'grey u8; grey u8; over 61×37'],
  [
    'the row in dimension 0',
    bytes(`${XY} dst[x * w + y] = src[x * w + max(y - 1, 0)];`),
    'grey u8; grey u8; over 37×61',
  ],
  [
    'the row in dimension 0, and no sizes',
    bytes(`${XY} int n = get_global_size(1); dst[x * n + y] = src[x * n + y] / 2;`, ''),
    'grey u8; grey u8; over 37×61',
  ],
  [
    'the row in dimension 0 of an image',
    images('write_imagef(dst, (int2)(y, x), read_imagef(src, (int2)(y, x)));'),
    'rgba unorm8; rgba f32; over 37×61',
  ],
  [
    'sizes with the names of a matrix',
    floats(`${XY} if (x < M && y < N) dst[x * N + y] = src[x * N + y];`, ', int M, int N'),
    'grey f32; grey f32; over 37×61',
  ],
  [
    'an index in a macro, and one in a function',
    `#define AT(r, c) ((r) * w + (c))\nint at(int r, int c, int w) { return mad24(r, w, c); }\n${bytes(`${XY} dst[AT(x, y)] = src[at(x, y, w)];`)}`,
    'grey u8; grey u8; over 37×61',
  ],
  [
    'a work-item for each row',
    floats(`${I} float sum = 0; for (int x = 0; x < w; x++) dst[i * w + x] = sum += src[i * w + x];`),
    'grey f32; grey f32; over 37',
  ],
  [
    'a work-item for each column, with moved pointers',
    floats(`${I} src += i; dst += i; for (int y = 0; y < h; y++, src += w, dst += w) *dst = *src;`),
    'grey f32; grey f32; over 61',
  ],
  [
    'one dimension, divided into two',
    bytes(`${I} int y = i / w, x = i - y * w; if (y < h) dst[i] = src[3 * (y * w + w - 1 - x) + 1];`),
    'rgb u8; grey u8; over 2257',
  ],
  [
    'pitches in floats and in bytes',
    floats(
      `${GUARDED} ((global float *)((global char *)dst + y * out_pitch))[x] = src[y * in_stride + x];`,
      ', int w, int h, int in_stride, int out_pitch',
    ),
    'grey f32; grey f32; in_stride = step(src) / 4; out_pitch = step(dst); over 61×37',
  ],
  [
    'a pointer named rows',
    kernel(
      'global const uchar *src, global uint *rows, int w, int h',
      `${I} if (i >= h) return; uint sum = 0; for (int x = 0; x < w; x++) sum += src[i * w + x]; rows[i] = sum;`,
    ),
    'grey u8; 37 × u32; over 37',
  ],
  [
    'tiles',
    bytes(
      'int x = get_group_id(0) * 16 + get_local_id(0), y = get_group_id(1) * 16 + get_local_id(1); if (x < w && y < h) dst[y * w + x] = src[(y * w + x) * 3];',
    ),
    'rgb u8; grey u8; over 61×37',
    { launch: { local: '16, 16' } },
  ],
  [
    'ids that a function hands back',
    `void place(int *x, int *y) { *y = get_global_id(0); *x = get_global_id(1); } ${bytes('int x, y; place(&x, &y); dst[y * w + x] = src[(y * w + x) * 3];')}`,
    'rgb u8; grey u8; over 37×61',
  ],
  [
    'a pointer and its steps in a struct',
    `typedef struct { global const uchar *at; int across, down; } View;
  View view(global const uchar *p, int across, int down) { View v = { p, across }; v.down = down; v.at += get_global_id(1) * across + get_global_id(0) * down; return v; }
  uchar green(const View *v, int dx) { return v->at[dx * v->across + 1]; }
  ${bytes(`${XY} View v = view(src, 3, 3 * w); dst[x * w + y] = green(&v, 0);`)}`,
    'rgb u8; grey u8; over 37×61',
  ],
  [
    'a pixel at a time, column by column',
    floats(`${XY} if (x < h && y < w) dst[y * h + x] = 2 * src[y * h + x];`),
    'grey f32; grey f32; over 37×61',
  ],
  ['a single work-item', bytes('for (int i = 0; i < w * h; i++) dst[i] = src[3 * i + 1];'), 'rgb u8; grey u8; over 1'],
  [
    "a row's length that is given as a number",
    bytes(`${XY} dst[x * line + y] = src[x * line + y];`, ', int line'),
    'grey u8; grey u8; over 37×61',
    { bindings: { line: '61' } },
  ],
  [
    'a turn that a parameter decides on',
    images(
      'write_imagef(dst, get_image_width(src) > 99 ? (int2)(y, x) : (int2)(60 - x, y), read_imagef(src, (int2)(x, y)));',
    ),
    'rgba unorm8; rgba f32; over 61×37',
  ],
];

export const PIXELS = [
  [
    'an array of rows',
    bytes(`${GUARDED} global const uchar *rows[3];
      for (int j = 0; j < 3; j++) rows[j] = src + clamp(y + j - 1, 0, h - 1) * w * 3;
      dst[y * w + x] = rows[0][3 * x] + rows[1][3 * x + 1] + rows[2][3 * x + 2];`),
    'rgb u8; grey u8; over 61×37',
  ],
  [
    'an array of indices',
    bytes(`${GUARDED} int at[] = {(y * w + x) * 4, (y * w + max(x - 1, 0)) * 4};
      dst[y * w + x] = abs_diff(src[at[0] + 3], src[at[1] + 3]);`),
    'rgba u8; grey u8; over 61×37',
  ],
  [
    'a macro with statements',
    `#define LEAST(a, b) ({ int p = (a), q = (b); p < q ? p : q; })
    ${bytes(`${GUARDED} dst[y * w + x] = src[3 * (y * w + LEAST(x + 1, w - 1)) + 1];`)}`,
    'rgb u8; grey u8; over 61×37',
  ],
  ['three bytes in, and one out', bytes(`${I} dst[i] = src[3 * i + 1];`, ''), 'rgb u8; grey u8; over 2257'],
  [
    'one byte in, and three out',
    bytes(`${I} dst[3 * i] = dst[3 * i + 1] = dst[3 * i + 2] = src[i];`, ''),
    'grey u8; rgb u8; over 2257',
  ],
  [
    'four bytes, through a variable',
    bytes(`${GUARDED} int at = (y * w + x) << 2; for (int c = 0; c < 4; c++) dst[at + c] = src[at + c];`),
    'rgba u8; rgba u8; over 61×37',
    GREY,
  ],
  [
    'a pointer that is stepped through the channels',
    bytes(
      `${GUARDED} global const uchar *p = src + 3 * w * y + 3 * x; int sum = *p++; sum += *p++; sum += *p; dst[y * w + x] = sum / 3;`,
    ),
    'rgb u8; grey u8; over 61×37',
  ],
  [
    'a clamped window',
    bytes(
      `${GUARDED} for (int c = 0; c < 3; c++) { int sum = 0; for (int j = -1; j <= 1; j++) for (int i = -1; i <= 1; i++) sum += src[(clamp(y + j, 0, h - 1) * w + clamp(x + i, 0, w - 1)) * 3 + c]; dst[(y * w + x) * 3 + c] = sum / 9; }`,
    ),
    'rgb u8; rgb u8; over 61×37',
  ],
  [
    'a place that is computed in floating point',
    bytes(
      `${GUARDED} int u = x * cos(0.3f) + y * sin(0.3f), v = y * cos(0.3f) - x * sin(0.3f); if (u >= 0 && v >= 0 && u < w && v < h) vstore3(vload3(v * w + u, src), y * w + x, dst);`,
    ),
    'rgb u8; rgb u8; over 61×37',
  ],
  ['vload4 on colour', bytes(`${I} vstore4(~vload4(i, src), i, dst);`, ''), 'rgba u8; rgba u8; over 2257'],
  ['vload4 on grey', bytes(`${I} vstore4(~vload4(i, src), i, dst);`, ''), 'grey u8; grey u8; over 565', GREY],
  [
    'vload4 along a row',
    bytes(`${XY} vstore4(~vload4(x, src + y * w), x, dst + y * w);`),
    'grey u8; grey u8; over 16×37',
  ],
  [
    'sixteen at a time',
    of('uchar16', 'uchar16')(`${I} if (i < n) dst[i] = ~src[i];`, ', int n'),
    'grey u8; grey u8; n = (width * height + 15) / 16; over 142',
  ],
  [
    'a count of bytes',
    bytes(
      'int i = 3 * get_global_id(0); if (i >= size) return; dst[i] = src[i + 2]; dst[i + 1] = src[i + 1]; dst[i + 2] = src[i];',
      ', int size',
    ),
    'rgb u8; rgb u8; size = width * height * 3; over 2257',
  ],
  [
    'a work-item for each sample',
    bytes(`${XY} if (x < 3 * w && y < h) dst[y * w * 3 + x] = src[y * w * 3 + min(x + 3, 3 * w - 1)];`),
    'rgb u8; rgb u8; over 183×37',
  ],
  [
    'a work-item for each sample of a stated layout',
    bytes(`${I} dst[i] = 255 - src[i];`, ''),
    'rgb u8; rgb u8; over 6771',
    { bindings: { src: 'input(rgb)' } },
  ],
  [
    'the channel in dimension 2',
    bytes(`${GUARDED} int at = (y * w + x) * 3 + get_global_id(2); dst[at] = src[at];`),
    'rgb u8; rgb u8; over 61×37×3',
  ],
  [
    'a number of channels',
    bytes(
      `${GUARDED} for (int c = 0; c < bpp; c++) dst[(y * w + x) * bpp + c] = src[(y * w + x) * bpp + c];`,
      ', int w, int h, int bpp',
    ),
    'rgb u8; rgb u8; bpp = channels(src); over 61×37',
  ],
  [
    'a number of channels, of which three are taken for granted',
    bytes(
      `${GUARDED} int at = (y * w + x) * channels; dst[y * w + x] = (src[at] + src[at + 1] + src[at + 2]) / 3;`,
      ', int w, int h, int channels',
    ),
    'rgb u8; grey u8; channels = channels(src); over 61×37',
    GREY,
  ],
  [
    'a pitch in bytes',
    bytes(
      `${GUARDED} for (int c = 0; c < 3; c++) dst[y * pitch + 3 * x + c] = src[y * pitch + 3 * x + c];`,
      ', int w, int h, int pitch',
    ),
    'rgb u8; rgb u8; pitch = step(src); over 61×37',
  ],
  [
    'blue first, by the names',
    bytes(
      `${I} uchar b = src[3 * i], g = src[3 * i + 1], r = src[3 * i + 2]; vstore3((uchar3)(b / 2, g, r), i, dst);`,
      '',
    ),
    'bgr u8; bgr u8; over 2257',
  ],
  [
    'blue first, by the weights',
    of('uchar4', 'uchar')(`${I} uchar4 p = src[i]; dst[i] = 0.114f * p.x + 0.587f * p.y + 0.299f * p.z;`, ''),
    'bgra u8; grey u8; over 2257',
  ],
  [
    'a pixel in a word',
    words(
      `${I} uint p = src[i], r = (p >> 16) & 255, g = (p >> 8) & 255, b = p & 255; dst[i] = 0xff000000 | r << 16 | (g / 2) << 8 | b;`,
      '',
    ),
    'bgra u8; bgra u8; over 2257',
  ],
  [
    'a pixel in a word, and a grey value out',
    words(`${I} uint p = src[i]; dst[i] = ((p & 255) + (p >> 8 & 255) + (p >> 16 & 255)) / 3;`, ''),
    'rgba u8; grey u32; over 2257',
  ],
  [
    'planes',
    floats(`${GUARDED} int i = y * w + x, plane = w * h; dst[i] = src[2 * plane + i] - src[i];`),
    'rgb planar f32; grey f32; over 61×37',
  ],
  [
    'planes out of pixels',
    of(
      'uchar',
      'float',
    )(`${GUARDED} for (int c = 0; c < 3; c++) dst[(c * h + y) * w + x] = src[(y * w + x) * 3 + c] / 255.0f;`),
    'rgb u8; rgb planar f32; over 61×37',
  ],
  [
    'planes in dimension 2',
    floats(`${GUARDED} int at = (get_global_id(2) * h + y) * w + x; dst[at] = src[at];`),
    'rgb planar f32; rgb planar f32; over 61×37×3',
  ],
  [
    'planes as long as the launch',
    floats(`${I} int n = get_global_size(0); dst[i] = src[i] + src[i + n] + src[i + 2 * n];`, ''),
    'rgb planar f32; grey f32; over 2257',
  ],
  [
    'a picture that is turned over has no planes',
    bytes(`${GUARDED} dst[y * w + x] = src[(h - 1 - y) * w + x];`),
    'grey u8; grey u8; over 61×37',
  ],
  [
    'nor has one that is reversed',
    bytes(`${I} if (i < n) dst[i] = src[3 * (n - 1 - i)];`, ', int n'),
    'rgb u8; grey u8; n = width * height; over 2257',
  ],
  [
    'a width that is written in',
    bytes(`${XY} dst[x * 61 + y] = src[(x * 61 + y) * 3];`, ''),
    'rgb u8; grey u8; over 37×61',
  ],
  [
    'a picture from nothing',
    kernel('global uchar *dst, int w, int h', `${GUARDED} vstore3((uchar3)(x, y, 0), y * w + x, dst);`),
    'rgb u8; over 61×37',
  ],
  [
    'one channel of an image',
    images('write_imagef(dst, (int2)(x, y), (float4)(read_imagef(src, (int2)(x, y)).y, 0, 0, 0));'),
    'rgba unorm8; grey f32; over 61×37',
  ],
  [
    'one value in all of its channels',
    images('write_imagef(dst, (int2)(x, y), read_imagef(src, (int2)(x, y)).y > 0.5f ? (float4)(1) : (float4)(0));'),
    'rgba unorm8; grey f32; over 61×37',
  ],
  [
    'its red alone',
    images('write_imagef(dst, (int2)(x, y), (float4)(read_imagef(src, (int2)(x, y)).x, 0, 0, 1));'),
    'rgba unorm8; rgba f32; over 61×37',
  ],
  [
    'a jump past the store',
    bytes(`${I} if (!src[3 * i]) goto end; dst[i] = src[3 * i + 1]; end:;`, ''),
    'rgb u8; grey u8; over 2257',
  ],
  [
    'the channel as a remainder',
    bytes(`${I} dst[i] = i % 4 == 3 ? src[i] : 255 - src[i];`, ''),
    'rgba u8; rgba u8; over 9028',
  ],
  ['stripes on grey', bytes(`${I} dst[i] = i % 4 == 3 ? src[i] : 0;`, ''), 'grey u8; grey u8; over 2257', GREY],
  [
    'planes that are thirds of the launch',
    bytes(`${I} int n = get_global_size(0) / 3, p = i % n; dst[i] = (src[p] + src[p + n] + src[p + 2 * n]) / 3;`, ''),
    'rgb planar u8; rgb planar u8; over 6771',
  ],
  [
    'the plane in dimension 0',
    floats(`${XY} int at = (x * h + y) * w + get_global_id(2); dst[at] = src[at];`),
    'rgb planar f32; rgb planar f32; over 3×37×61',
  ],
  [
    "a launch in an array's shape",
    bytes(
      `${XY} int at = (x * get_global_size(1) + y) * get_global_size(2) + get_global_id(2); dst[at] = ~src[at];`,
      '',
    ),
    'rgb u8; rgb u8; over 37×61×3',
  ],
  [
    'a clamped shear',
    bytes(`${GUARDED} vstore3(vload3(y * w + min(x + y, w - 1), src), y * w + x, dst);`),
    'rgb u8; rgb u8; over 61×37',
  ],
  [
    'a struct with blue first',
    `typedef struct { uchar blue, green, red; } Triple; ${of('Triple', 'Triple')(`${I} dst[i] = src[i]; dst[i].red = 0;`, '')}`,
    'bgr u8; bgr u8; over 2257',
  ],
  [
    'a mirrored edge is no second plane',
    floats(
      `${GUARDED} if (y + 2 < h) dst[y * w + x] = src[(y + 2) * w + x]; else dst[y * w + x] = src[(2 * h - 4 - y) * w + x];`,
    ),
    'grey f32; grey f32; over 61×37',
  ],
];

export const SIZES = [
  [
    'helpers that call each other thousands of times',
    `float f0(float v) { return sin(v); } ${cascade('float v')}
    ${floats(`${GUARDED} dst[y * w + x] = f8(src[3 * (y * w + x) + 1]);`)}`,
    'rgb f32; grey f32; over 61×37',
  ],
  ['a histogram', counting('atomic_inc(hist + src[get_global_id(0)]);'), 'grey u8; 256 × u32; over 2257'],
  ['a coarse one', counting('atomic_inc(&hist[src[get_global_id(0)] >> 4]);'), 'grey u8; 16 × u32; over 2257'],
  [
    'one of each colour',
    counting(`${I} for (int c = 0; c < 3; c++) atomic_inc(&hist[c * 256 + src[3 * i + c]]);`),
    'rgb u8; 768 × u32; over 2257',
  ],
  [
    'one in rows',
    kernel(
      'global const uchar *src, global uint hist[3][256]',
      `${I} for (int c = 0; c < 3; c++) atomic_inc(&hist[c][src[3 * i + c]]);`,
    ),
    'rgb u8; 3 × 256 × u32; over 2257',
  ],
  [
    'one with a number of bins',
    counting('atomic_inc(&hist[min(src[get_global_id(0)] * bins / 256, bins - 1)]);', ', int bins'),
    'grey u8; 32 × u32; over 2257',
    { bindings: { bins: '32' } },
  ],
  [
    'one that is gathered in local memory',
    counting(
      `local uint own[256]; int l = get_local_id(0), size = get_local_size(0);
      for (int j = l; j < 256; j += size) own[j] = 0; barrier(CLK_LOCAL_MEM_FENCE);
      for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&own[src[i]]); barrier(CLK_LOCAL_MEM_FENCE);
      for (int j = l; j < 256; j += size) atomic_add(&hist[j], own[j]);`,
      ', int n',
    ),
    'grey u8; 256 × u32; n = width * height; over 2257',
  ],
  [
    'one of floats, which says nothing of its size',
    of('float', 'uint')(`${I} atomic_inc(&dst[(int)(src[i] * 10)]);`, ''),
    'argument-unbound dst',
  ],
  ['a sum', counting('atomic_add(hist, src[get_global_id(0)]);'), 'grey u8; 1 × u32; over 2257'],
  [
    'a sum for each work-group',
    kernel(
      'global const float *src, global float *partial, int n',
      `${I} if (get_local_id(0) == 0 && i < n) partial[get_group_id(0)] = src[i];`,
    ),
    'grey f32; 36 × f32; n = width * height; over 2257',
    { launch: { local: '64' } },
  ],
  [
    'sums of columns',
    counting(`${GUARDED} atomic_add(&hist[x], src[y * w + x]);`, ', int w, int h'),
    'grey u8; 61 × u32; over 61×37',
  ],
  ['a transpose', bytes(`${GUARDED} dst[x * h + y] = src[y * w + x];`), 'grey u8; 37×61 grey u8; over 61×37'],
  [
    'a quarter turn',
    bytes(`${GUARDED} vstore3(vload3(y * w + x, src), x * h + h - 1 - y, dst);`),
    'rgb u8; 37×61 rgb u8; over 61×37',
  ],
  [
    'half the size',
    bytes(
      `${XY} if (x < w / 2 && y < h / 2) dst[y * (w / 2) + x] = (src[2 * y * w + 2 * x] + src[(2 * y + 1) * w + 2 * x + 1]) / 2;`,
    ),
    'grey u8; 30×18 grey u8; over 30×18',
  ],
  [
    'a quarter, whose step is that of RGBA',
    bytes(`${XY} dst[y * (w / 4) + x] = src[4 * y * w + 4 * x];`),
    'grey u8; 15×9 grey u8; over 15×9',
  ],
  [
    'half the size in colour, told of both sizes',
    bytes(
      `${XY} if (x < dst_w && y < dst_h) vstore3(vload3(2 * y * src_w + 2 * x, src), y * dst_w + x, dst);`,
      ', int src_w, int dst_w, int dst_h',
    ),
    'rgb u8; 30×18 rgb u8; dst_w = width(dst); dst_h = height(dst); over 30×18',
  ],
  [
    'half the size of an image',
    images('write_imagef(dst, (int2)(x, y), read_imagef(src, 2 * (int2)(x, y)));'),
    'rgba unorm8; 30×18 rgba f32; over 30×18',
  ],
  [
    'twice the size, gathered',
    bytes(`${XY} dst[y * 2 * w + x] = src[y / 2 * w + x / 2];`),
    'grey u8; 122×74 grey u8; over 122×74',
  ],
  [
    'twice the size, scattered',
    bytes(
      `${GUARDED} for (int j = 0; j < 2; j++) for (int i = 0; i < 2; i++) dst[(2 * y + j) * 2 * w + 2 * x + i] = src[y * w + x];`,
    ),
    'grey u8; 122×74 grey u8; over 61×37',
  ],
  [
    'a zoom, which keeps the size',
    bytes(`${XY} dst[y * w + x] = src[y / 2 * w + x / 2];`),
    'grey u8; grey u8; over 61×37',
  ],
  [
    'blocks, which keep it too',
    bytes(`${XY} dst[y * w + x] = src[y / 8 * 8 * w + (x & ~7)];`),
    'grey u8; grey u8; over 61×37',
  ],
  [
    'a size that the user gives',
    bytes(
      `${XY} if (x < out_w && y < out_h) dst[y * out_w + x] = src[y * h / out_h * w + x * w / out_w];`,
      ', int w, int h, int out_w, int out_h',
    ),
    'grey u8; 100×20 grey u8; over 100×20',
    { bindings: { out_w: '100', out_h: '20' } },
  ],
  [
    'an output whose size is stated',
    images('write_imagef(dst, (int2)(x, y), read_imagef(src, (int2)((int)(x * 0.3f), (int)(y * 0.3f))));'),
    'rgba unorm8; 200×100 rgba f32; over 200×100',
    { bindings: { dst: 'output(200, 100)' } },
  ],
  [
    'a filter without its border',
    floats(`${XY} if (x < w - 2 && y < h - 2) dst[y * (w - 2) + x] = src[y * w + x] + src[(y + 2) * w + x + 2];`),
    'grey f32; 59×35 grey f32; over 59×35',
  ],
  [
    'a mirror in place, which stops half way',
    kernel(
      'global uchar *img, int w, int h',
      `${XY} if (x >= w / 2 || y >= h) return; uchar t = img[y * w + x]; img[y * w + x] = img[y * w + w - 1 - x]; img[y * w + w - 1 - x] = t;`,
    ),
    'grey u8; over 61×37',
  ],
  [
    'a frame',
    floats(`${GUARDED} dst[(y + 1) * (w + 2) + x + 1] = src[y * w + x];`),
    'grey f32; 63×39 grey f32; over 61×37',
  ],
  [
    'sums of blocks',
    floats(
      `${I} float sum = 0; for (int j = 64 * i; j < 64 * i + 64; j++) if (j < n) sum += src[j]; dst[i] = sum;`,
      ', int n',
    ),
    'grey f32; 36 × f32; n = width * height; over 36',
  ],
  [
    'a sum for each tile',
    kernel(
      'global const float *src, global float *partial, int w, int h',
      `${GUARDED} if (!get_local_id(0) && !get_local_id(1)) partial[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = src[y * w + x];`,
    ),
    'grey f32; 12 × f32; over 61×37',
    { launch: { local: '16, 16', round: 'local' } },
  ],
  [
    'bins of a given size',
    floats(`${XY} int w = get_global_size(0); dst[y * w + x] = src[bin * y * bin * w + bin * x];`, ', int bin'),
    'grey f32; 20×12 grey f32; over 20×12',
    { bindings: { bin: '3' } },
  ],
  [
    'half the size, told of no size',
    bytes(`${XY} int w = get_global_size(0); dst[y * w + x] = src[2 * y * 2 * w + 2 * x];`, ''),
    'grey u8; 30×18 grey u8; over 30×18',
  ],
];

/** A title, a source, a part of the message, and the parameter if it is not `src`. */
export const UNCLEAR = [
  [
    'helpers that go thousands of ways to the picture',
    `float f0(global const float *p) { return *p; } ${cascade('global const float *v')}
    ${floats(`${GUARDED} dst[y * w + x] = f8(src + 3 * (y * w + x));`)}`,
    'intricate',
  ],
  [
    'an index in floating point',
    bytes(`${GUARDED} int at = 3.0f * (y * w + x); dst[y * w + x] = (src[at] + src[at + 1] + src[at + 2]) / 3;`),
    'as of a colour',
  ],
  [
    'two values a pixel',
    bytes(`${GUARDED} dst[y * w + x] = src[2 * (y * w + x)] + src[2 * (y * w + x) + 1];`),
    '2 values',
  ],
  ['NV12', bytes(`${GUARDED} dst[y * w + x] = src[y * w + x] + src[w * h + y / 2 * w + x / 2 * 2];`), 'YUV'],
  ['columns', floats(`${GUARDED} dst[x * h + y] = src[x * h + y] - src[x * h + max(y - 1, 0)];`), 'column by column'],
  ['another width', bytes(`${XY} dst[y * 512 + x] = src[y * 512 + x];`, ''), '512 pixels long, and they have 61'],
  ['a margin', floats(`${GUARDED} dst[y * w + x] = src[(y + 1) * (w + 2) + x + 1];`), 'width + 2'],
  ["the output's sizes", bytes(`${GUARDED} dst[y * w + x] = src[2 * y * 2 * w + 2 * x];`), 'larger than'],
  ['alpha first', bytes(`${I} uchar r = src[4 * i + 1], b = src[4 * i + 3]; dst[i] = r - b;`, ''), 'alpha'],
  [
    'a stack',
    floats(
      `${GUARDED} float sum = 0; for (int t = 0; t < 8; t++) sum += src[(t * h + y) * w + x]; dst[y * w + x] = sum;`,
    ),
    'stack',
  ],
  ['YUYV', bytes(`${XY} dst[y * w + x] = src[2 * (y * w + x)];`), 'larger than'],
  ['five values a pixel, in one dimension', floats(`${I} dst[i] = src[5 * i] + src[5 * i + 4];`, ''), '5 values'],
  ["a bitmap's rows", bytes(`${XY} dst[y * w + x] = src[y * ((3 * w + 3) & ~3) + 3 * x + 1];`), 'margin'],
  ['NV12 out', bytes(`${XY} dst[y * w + x] = src[y * w + x]; dst[w * h + y / 2 * w + x] = 128;`), 'YUV', 'dst'],
  [
    'complex numbers',
    floats(`${XY} int at = 2 * (y * get_global_size(0) + x); dst[at] = src[at]; dst[at + 1] = -src[at + 1];`, ''),
    '2 values',
  ],
];
