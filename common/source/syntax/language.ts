/** The names that OpenCL C itself declares, other than functions. */
import type { AddressSpace, CType, SamplerSettings, ScalarName } from '../facts.js';
import { SIZE_TYPES } from './size-types.js';
import { FLOAT, INT, scalar, SCALAR_BYTES, UINT, VECTOR_LENGTHS } from './types.js';

const SCALARS = (Object.keys(SCALAR_BYTES) as ScalarName[]).filter((name) => name !== 'bool');
const IMAGES = ['1d', '1d_array', '1d_buffer', '2d', '2d_array', '2d_depth', '2d_array_depth', '3d'];
const ALIASES: Record<string, ScalarName> = {
  bool: 'bool',
  _Bool: 'bool',
  ...Object.fromEntries(SIZE_TYPES),
  cl_mem_fence_flags: 'uint',
  atomic_int: 'int',
  atomic_uint: 'uint',
  atomic_long: 'long',
  atomic_ulong: 'ulong',
  atomic_float: 'float',
  atomic_flag: 'int',
};

export const BUILTIN_TYPES = new Map<string, CType>([
  ['void', { kind: 'void' }],
  ['sampler_t', { kind: 'sampler' }],
]);
for (const name of SCALARS) {
  BUILTIN_TYPES.set(name, scalar(name));
  for (const length of VECTOR_LENGTHS) BUILTIN_TYPES.set(`${name}${length}`, { kind: 'vector', scalar: name, length });
}
for (const [name, meaning] of Object.entries(ALIASES)) BUILTIN_TYPES.set(name, scalar(meaning));
for (const name of IMAGES.map((shape) => `image${shape}_t`))
  BUILTIN_TYPES.set(name, { kind: 'image', name, access: 'read', accessStated: false });
for (const spelling of ['event_t', 'queue_t', 'clk_event_t', 'ndrange_t', 'reserve_id_t'])
  BUILTIN_TYPES.set(spelling, { kind: 'unknown', spelling });

const withUnderscores = <T>(meanings: Record<string, T>): Map<string, T> =>
  new Map(Object.entries(meanings).flatMap(([word, meaning]) => [word, `__${word}`].map((each) => [each, meaning])));

export const ADDRESS_SPACES = withUnderscores<AddressSpace>({
  global: 'global',
  constant: 'constant',
  local: 'local',
  private: 'private',
});
export const IMAGE_ACCESS = withUnderscores({
  read_only: 'read',
  write_only: 'write',
  read_write: 'read_write',
} as const);

const ADDRESSING = ['none', 'clamp_to_edge', 'clamp', 'repeat', 'mirrored_repeat'] as const;
const LINEAR_BIT = 0x20;

/** Decodes a folded `CLK_...` expression. */
export function samplerSettings(bits: number): SamplerSettings {
  return {
    filter: bits & LINEAR_BIT ? 'linear' : 'nearest',
    addressing: ADDRESSING[(bits >> 1) & 7] ?? 'none',
    normalized: (bits & 1) === 1,
  };
}

/**
 * The language's macros. They stay names in the token stream, because their values differ between drivers and
 * generated variants of a kernel must keep the driver's own.
 */
export const BUILTIN_CONSTANTS = new Map<string, { type: CType; value: bigint | number }>();

function declare(type: CType, values: Record<string, bigint | number>): void {
  for (const [name, value] of Object.entries(values)) BUILTIN_CONSTANTS.set(name, { type, value });
}

const FLOAT_MAX = 3.4028234663852886e38;
const MATH = {
  M_E: Math.E,
  M_LOG2E: Math.LOG2E,
  M_LOG10E: Math.LOG10E,
  M_LN2: Math.LN2,
  M_LN10: Math.LN10,
  M_PI: Math.PI,
  M_PI_2: Math.PI / 2,
  M_PI_4: Math.PI / 4,
  M_1_PI: 1 / Math.PI,
  M_2_PI: 2 / Math.PI,
  M_2_SQRTPI: 2 / Math.sqrt(Math.PI),
  M_SQRT2: Math.SQRT2,
  M_SQRT1_2: Math.SQRT1_2,
};

declare(
  INT,
  Object.fromEntries(ADDRESSING.map((mode, index) => [`CLK_ADDRESS_${mode.toUpperCase()}`, BigInt(index << 1)])),
);
declare(INT, {
  CLK_NORMALIZED_COORDS_FALSE: 0n,
  CLK_NORMALIZED_COORDS_TRUE: 1n,
  CLK_FILTER_NEAREST: 0x10n,
  CLK_FILTER_LINEAR: BigInt(LINEAR_BIT),
  CLK_LOCAL_MEM_FENCE: 1n,
  CLK_GLOBAL_MEM_FENCE: 2n,
  true: 1n,
  false: 0n,
  CL_VERSION_1_0: 100n,
  CL_VERSION_1_1: 110n,
  CL_VERSION_1_2: 120n,
  CL_VERSION_2_0: 200n,
  CL_VERSION_3_0: 300n,
  __OPENCL_VERSION__: 120n,
  __OPENCL_C_VERSION__: 120n,
  __ENDIAN_LITTLE__: 1n,
  __IMAGE_SUPPORT__: 1n,
  CHAR_BIT: 8n,
  CHAR_MIN: -128n,
  CHAR_MAX: 127n,
  SCHAR_MIN: -128n,
  SCHAR_MAX: 127n,
  UCHAR_MAX: 255n,
  SHRT_MIN: -32768n,
  SHRT_MAX: 32767n,
  USHRT_MAX: 65535n,
  INT_MIN: -(2n ** 31n),
  INT_MAX: 2n ** 31n - 1n,
  FLT_DIG: 6n,
  FLT_MANT_DIG: 24n,
  FLT_RADIX: 2n,
  FLT_MAX_EXP: 128n,
  FLT_MIN_EXP: -125n,
});
declare(UINT, { UINT_MAX: 2n ** 32n - 1n });
declare(scalar('long'), { LONG_MIN: -(2n ** 63n), LONG_MAX: 2n ** 63n - 1n });
declare(scalar('ulong'), { ULONG_MAX: 2n ** 64n - 1n });
declare(FLOAT, {
  FLT_MAX: FLOAT_MAX,
  MAXFLOAT: FLOAT_MAX,
  FLT_MIN: 2 ** -126,
  FLT_EPSILON: 2 ** -23,
  HUGE_VALF: Infinity,
  INFINITY: Infinity,
  NAN: NaN,
});
declare(FLOAT, Object.fromEntries(Object.entries(MATH).map(([name, value]) => [`${name}_F`, value])));
declare(scalar('double'), { ...MATH, DBL_MAX: Number.MAX_VALUE, DBL_MIN: 2 ** -1022, DBL_EPSILON: Number.EPSILON });

/** The reader knows what these mean, even where a compiler makes macros of them. */
export const isLanguageWord = (name: string): boolean =>
  [BUILTIN_TYPES, ADDRESS_SPACES, IMAGE_ACCESS].some((words) => words.has(name)) ||
  (BUILTIN_CONSTANTS.has(name) ? !name.startsWith('__') : /^(?:__)?(?:kernel|inline|restrict)$/.test(name));
