/** OpenCL C 1.2's keywords, types and constants, each with what a hover says of it. */

type Entry = [string, string];

export const VECTOR_LENGTHS = [2, 3, 4, 8, 16];

export const SCALARS = {
  char: 'signed 8-bit integer',
  uchar: 'unsigned 8-bit integer',
  short: 'signed 16-bit integer',
  ushort: 'unsigned 16-bit integer',
  int: 'signed 32-bit integer',
  uint: 'unsigned 32-bit integer',
  long: 'signed 64-bit integer',
  ulong: 'unsigned 64-bit integer',
  half: '16-bit float',
  float: '32-bit float',
  double: '64-bit float',
};

const plain = (words: string): Entry[] => words.split(' ').map((word) => [word, '']);

const QUALIFIERS = {
  kernel: 'A function that the host launches, once for each work-item.',
  global: 'Device memory that every work-item can read and write.',
  local: 'Fast memory that one work-group shares. It starts with undefined contents.',
  constant: 'Read-only device memory, cached and small: often 64 KB.',
  private: "A work-item's own memory, and the default for variables.",
  read_only: 'An image that the kernel reads. This is the default.',
  write_only: 'An image that the kernel writes.',
  read_write: 'An image that the kernel reads and writes. Needs OpenCL 2.0.',
};

export const KEYWORDS = new Map<string, string>([
  ...plain('break case const continue default do else enum extern for goto if inline restrict return signed sizeof'),
  ...plain('static struct switch typedef union unsigned volatile while __attribute__'),
  ...Object.entries(QUALIFIERS).flatMap(([word, text]): Entry[] => [
    [word, text],
    [`__${word}`, text],
  ]),
]);

export const TYPES = new Map<string, string>([
  ...plain('void bool'),
  ...Object.entries(SCALARS).flatMap(([name, text]): Entry[] => [
    [name, `One ${text}.`],
    ...VECTOR_LENGTHS.map((n): Entry => [`${name}${n}`, `${n} ${text}s${n === 3 ? ', taking the room of 4' : ''}.`]),
  ]),
  ...Object.entries({
    size_t: "An unsigned integer as wide as the device's addresses. Subtracting past 0 wraps around.",
    ptrdiff_t: 'The signed difference of two pointers.',
    intptr_t: 'A signed integer that can hold a pointer.',
    uintptr_t: 'An unsigned integer that can hold a pointer.',
    image1d_t: 'A row of pixels.',
    image1d_buffer_t: "A row of pixels in a buffer's memory.",
    image1d_array_t: 'Several rows of pixels, each an image of its own.',
    image2d_t: 'A picture, reached through `read_image` and `write_image` calls.',
    image2d_array_t: 'Several pictures of one size.',
    image3d_t: 'A volume of pixels.',
    sampler_t: 'How an image is read: the kind of coordinates, what lies past the edge, and the filter.',
    event_t: 'Names an asynchronous copy, to wait for it.',
    cl_mem_fence_flags: '`CLK_LOCAL_MEM_FENCE`, `CLK_GLOBAL_MEM_FENCE`, or both.',
  }),
]);

const MATHS = {
  E: 'e',
  LOG2E: 'log2(e)',
  LOG10E: 'log10(e)',
  LN2: 'ln(2)',
  LN10: 'ln(10)',
  PI: 'π',
  PI_2: 'π / 2',
  PI_4: 'π / 4',
  '1_PI': '1 / π',
  '2_PI': '2 / π',
  '2_SQRTPI': '2 / √π',
  SQRT2: '√2',
  SQRT1_2: '1 / √2',
};

const FLOAT_LIMITS = {
  MAX: 'The greatest finite',
  MIN: 'The least positive normal',
  EPSILON: 'The step from 1 to the next',
  DIG: 'The decimal digits that survive in a',
  MANT_DIG: 'The bits in the significand of a',
  MAX_EXP: 'One more than the greatest binary exponent of a',
  MIN_EXP: 'One more than the least binary exponent of a normal',
  MAX_10_EXP: 'The greatest power of ten that fits a',
  MIN_10_EXP: 'The least power of ten that is a normal',
};

const INTEGER_BITS = { CHAR: 8n, SHRT: 16n, INT: 32n, LONG: 64n };

const prefixed = (words: string, text: string): Entry[] => words.split(' ').map((word) => [`CLK_${word}`, text]);

export const CONSTANTS = new Map<string, string>([
  ...plain('true false NULL'),
  ...Object.entries({
    CLK_NORMALIZED_COORDS_TRUE: 'Coordinates run from 0 to 1 across the image.',
    CLK_NORMALIZED_COORDS_FALSE: 'Coordinates count pixels.',
    CLK_ADDRESS_NONE: 'A read outside the image gives an undefined value.',
    CLK_ADDRESS_CLAMP_TO_EDGE: 'A read outside the image gives the nearest pixel inside.',
    CLK_ADDRESS_CLAMP: 'A read outside the image gives black.',
    CLK_ADDRESS_REPEAT: 'The image is tiled. Needs normalized coordinates.',
    CLK_ADDRESS_MIRRORED_REPEAT: 'The image is tiled, every other copy mirrored. Needs normalized coordinates.',
    CLK_FILTER_NEAREST: 'Reads the pixel that the coordinates fall in.',
    CLK_FILTER_LINEAR: 'Blends the four nearest pixels, whose centres lie at +0.5. For `read_imagef` only.',
    CLK_LOCAL_MEM_FENCE: 'Orders reads and writes of local memory.',
    CLK_GLOBAL_MEM_FENCE: 'Orders reads and writes of global memory, within one work-group.',
    MAXFLOAT: 'The greatest finite float.',
    HUGE_VALF: 'Positive infinity, as a float.',
    HUGE_VAL: 'Positive infinity, as a double.',
    INFINITY: 'Positive infinity, as a float.',
    NAN: 'Not a number. It is unequal to everything, itself included: test with `isnan`.',
    FLT_RADIX: '2',
    FP_ILOGB0: 'What `ilogb` gives for 0.',
    FP_ILOGBNAN: 'What `ilogb` gives for NaN.',
    CHAR_BIT: '8',
    SCHAR_MIN: '-128',
    SCHAR_MAX: '127',
    __OPENCL_VERSION__: "The device's OpenCL version: 120 for 1.2.",
    __OPENCL_C_VERSION__: 'The language version being compiled: 120 for 1.2.',
    __ENDIAN_LITTLE__: 'Defined on a little-endian device.',
    __IMAGE_SUPPORT__: 'Defined on a device that has images.',
    __FAST_RELAXED_MATH__: 'Defined under `-cl-fast-relaxed-math`.',
  }),
  ...prefixed('R A RG RA RGB RGBA BGRA ARGB Rx RGx RGBx INTENSITY LUMINANCE', 'A result of `get_image_channel_order`.'),
  ...prefixed(
    'SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 SIGNED_INT8 ' +
      'SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT',
    'A result of `get_image_channel_data_type`.',
  ),
  ...Object.entries(MATHS).flatMap(([name, value]): Entry[] => [
    [`M_${name}_F`, `${value}, as a float.`],
    [`M_${name}`, `${value}, as a double, which is slow or missing on many GPUs. \`M_${name}_F\` is the float.`],
  ]),
  ...Object.entries(FLOAT_LIMITS).flatMap(([name, text]): Entry[] => [
    [`FLT_${name}`, `${text} float.`],
    [`DBL_${name}`, `${text} double.`],
  ]),
  ...Object.entries(INTEGER_BITS).flatMap(([name, bits]): Entry[] => [
    [`${name}_MIN`, String(-(1n << (bits - 1n)))],
    [`${name}_MAX`, String((1n << (bits - 1n)) - 1n)],
    [`U${name}_MAX`, String((1n << bits) - 1n)],
  ]),
]);

/** What may follow `// @`. */
export const ANNOTATIONS = new Map(
  Object.entries({
    arg: "`@arg radius = 3 [1..15]` is a parameter's binding. A range makes a slider.",
    let: '`@let sigma = 2 [0.5..20]` is a setting that bindings and sizes can use.',
    param: '`@param TILE = 16 [8, 16, 32]` is a -D definition, with the values to choose from.',
    require: '`@require TILE > 2 * radius "why"` refuses the settings for which it does not hold.',
    global: '`@global width / 4, height` is the global size.',
    local: '`@local 16, 16` is the size of a work-group. `@local up to 16, 16` shrinks to fit the device.',
    shared: '`@shared` in a header gives its `@` lines to the source that includes it.',
    offset: '`@offset 1, 1` is the first global id.',
    round: '`@round local` rounds the global size up. The choices are exact, local and opencv.',
    meanwhile:
      '`@meanwhile RADIUS = 0` is a definition that stands in while a slider is dragged, so that nothing is built.',
    halo: '`@halo radius` is how far the pass reads around a pixel, which lets it run in tiles.',
    spacing: '`@spacing pixel_width * 2, pixel_height * 2` is how far apart the pixels of its outputs lie.',
    axes: '`@axes xyz` gives the pass a whole volume, and `@axes xy` each slice in turn.',
    pass: '`@pass rows blur_rows` starts a pass: its name, then its kernel. The lines below belong to it.',
    repeat: '`@repeat 10`, or `@repeat 1000 while changed`, launches the pass again and again.',
    loop: '`@loop 10`, or `@loop 1000 while changed`, repeats the passes down to `@endloop` as a group. `previous(last.dst)` is an output of the round before.',
    endloop: '`@endloop` ends the passes of a `@loop`.',
    reduces: '`@reduces time`, or `channel`, keeps only the last of what `previous(…)` carries along that axis.',
    when: '`@when radius > 0` leaves the pass out where this is 0.',
    result: '`@result dst` is the output that is shown and saved.',
  }),
);
