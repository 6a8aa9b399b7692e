// Values that come out wrong.
import { bytes, colours, floats, images, RGBA } from '../sources.js';

export const VALUES = [
  ['stores-nan', 'a ratio of two zeros', floats('float r = src[i] / (src[i] * 2«¦ + 1e-6f»);\ndst[i] = r; // here')],
  ['stores-nan', 'the logarithm of black', floats('dst[i] = log(src[i]«¦ + 1»); // here')],
  [
    'stores-nan',
    'the root of a negative difference',
    bytes('dst[i] = convert_uchar_sat(sqrt(«¦fabs»(src[i] - 100.0f))); // here'),
  ],
  [
    'output-all-nan',
    'a Gaussian of sigma 0',
    floats('dst[i] = src[i] * exp(-0.0f / sigma);', 'float sigma'),
    { bindings: { sigma: '«0¦1»' }, at: { argument: 'dst' }, job: 'run' },
  ],
  ['division-by-zero', 'a division by a black pixel', bytes('dst[i] = 255 / «src[i]¦max((int)src[i], 1)»; // here')],
  [
    'value-wraps-around',
    'a difference below zero',
    bytes('dst[i] = «src[i] - 50¦sub_sat(src[i], (uchar)50)»; // here'),
    { note: true },
  ],
  [
    'value-wraps-around',
    'a conversion without saturation',
    colours('dst[i] = convert_uchar4«¦_sat»(convert_float4(src[i]) * 1.5f); // here'),
    { ...RGBA, note: true },
  ],
  [
    'value-wraps-around',
    'a sum kept in a byte',
    bytes(
      '«uchar¦int» sum = 0; for (int j = 0; j < 3; j++)\nsum += src[min(i + j, w * h - 1)]; // here\ndst[i] = sum / 3;',
    ),
    { note: true },
  ],
  [
    'value-wraps-around',
    'a mean of byte vectors',
    colours('dst[i] = «(src[i] + src[0]) / (uchar4)2¦hadd(src[i], src[0])»; // here'),
    { ...RGBA, note: true },
  ],
  [
    'value-wraps-around',
    'a product past int',
    floats('«int¦long» v = src[i] * 257;\ndst[i] = v * v; // here'),
    { note: true },
  ],
  ['integer-division', 'a box filter weighted by 1 / 9', floats('dst[i] = src[i] * (1 / «9¦9.0f»); // here')],
  [
    'comma-expression',
    'coordinates without their type',
    images('write_imagef(dst, p, read_imagef(src, EDGE, «(int2)((p.x + 1, p.y))¦(int2)(p.x + 1, p.y)»)); // here'),
    RGBA,
  ],
  [
    'comparison-always-same',
    'an unsigned coordinate tested for being negative',
    bytes(
      '«size_t¦int» left = get_global_id(0) - 1;\nif (left < 0) left = 0; // here\ndst[i] = src[y * w + left % w];',
    ),
  ],
  [
    'misleading-expression',
    'a vector comparison as a factor',
    images('write_imagei(dst, p, «(read_imagef(src, p) > 0.5f) * 255¦(read_imagef(src, p) > 0.5f) & 255»); // here'),
    RGBA,
  ],
  [
    'output-all-zero',
    'a value from 0 to 1 stored in a byte',
    bytes('dst[i] = src[i] / 256.0f«¦ * 200»; // here'),
    { note: true },
  ],
  ['output-nearly-black', 'a mask of 0 and 1', bytes('dst[i] = (src[i] > 99)«¦ * 255»; // here'), { note: true }],
  [
    'output-constant',
    'a threshold on the wrong scale',
    floats('dst[i] = src[i] < «0.5f * 999¦128» ? 1 : 0; // here'),
    { note: true },
  ],
  [
    'output-equals-input',
    'a result that is computed and dropped',
    bytes('uchar v = src[i], inverse = 255 - v;\ndst[i] = «v¦inverse»; // here'),
    { note: true },
  ],
  [
    'printf-format',
    'a float printed with %d',
    floats('dst[i] = src[i] + 1; if (!i) printf("%«d¦f»\\n", src[i]); // here'),
  ],
];
