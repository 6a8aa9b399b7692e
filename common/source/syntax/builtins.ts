/** What the built-in functions return, and what they do with their pointers. */
import type { CType, ImageCall, KernelFacts } from '../facts.js';
import { BUILTIN_TYPES } from './language.js';
import {
  FLOAT,
  INT,
  isArithmetic,
  isFloating,
  isUnsigned,
  scalar,
  shaped,
  spell,
  targetOf,
  truthType,
  UINT,
  UNKNOWN,
} from './types.js';

const words = (text: string): string[] => text.split(/\s+/);

export const WORK_ITEM_FUNCTIONS = new Map<string, keyof KernelFacts['dimensions']>([
  ['get_global_id', 'globalId'],
  ['get_global_size', 'globalSize'],
  ['get_global_offset', 'globalOffset'],
  ['get_local_id', 'localId'],
  ['get_local_size', 'localSize'],
  ['get_enqueued_local_size', 'localSize'],
  ['get_group_id', 'groupId'],
  ['get_num_groups', 'groups'],
]);

/** These work on each component alone, and return the type of their widest operand. */
export const COMPONENTWISE = new Set(
  words(`acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erfc erf exp
  exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ldexp lgamma lgamma_r log log2 log10 log1p logb
  mad maxmag minmag modf nextafter pow pown powr remainder remquo rint rootn round rsqrt sin sincos sinh sinpi sqrt tan
  tanh tanpi tgamma trunc add_sat hadd rhadd clamp clz mad_hi mad_sat max min mul_hi rotate sub_sat popcount mad24 mul24
  degrees mix radians step smoothstep sign bitselect select`).concat(
    words('cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan').flatMap((name) => [
      `native_${name}`,
      `half_${name}`,
    ]),
  ),
);
const REDUCING = new Set(words('dot length distance fast_length fast_distance'));
const GEOMETRIC = new Set(words('cross normalize fast_normalize'));
const TESTS = new Set(
  words(`isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf isnan isnormal
  isordered isunordered signbit`),
);
const INTEGER_RESULTS = new Set(
  words(
    'any all printf get_image_width get_image_height get_image_depth get_image_channel_order get_image_channel_data_type',
  ),
);
export const BARRIERS = new Set(['barrier', 'work_group_barrier']);
const PIXEL_SCALARS = { f: 'float', i: 'int', ui: 'uint', h: 'half' } as const;

export function imageFunction(name: string): Pick<ImageCall, 'direction' | 'suffix'> | undefined {
  const match = /^(read|write)_image(f|i|ui|h)$/.exec(name);
  return match ? { direction: match[1] as ImageCall['direction'], suffix: match[2] as ImageCall['suffix'] } : undefined;
}

export const pixelType = (suffix: ImageCall['suffix']): CType => shaped(PIXEL_SCALARS[suffix], 4);

/** `vloadN`, `vstoreN` and their `_half` kin. `stride` is what their offset counts in. */
export function vectorTransfer(
  name: string,
): { store: boolean; half: boolean; length: number; stride: number } | undefined {
  const match = /^v(load|store)(a?)(_half)?(\d*)(?:_rt[eznp])?$/.exec(name);
  if (!match) return undefined;
  const length = Number(match[4] || 1);
  return {
    store: match[1] === 'store',
    half: Boolean(match[3]),
    length,
    stride: match[2] && length === 3 ? 4 : length,
  };
}

export function conversion(name: string): { type: CType; saturates: boolean; reinterprets: boolean } | undefined {
  const match = /^(convert|as)_([a-z]+\d*)(_sat)?(?:_rt[eznp])?$/.exec(name);
  const type = BUILTIN_TYPES.get(match?.[2] ?? '');
  return match && type ? { type, saturates: Boolean(match[3]), reinterprets: match[1] === 'as' } : undefined;
}

export const isAtomic = (name: string): boolean => name.startsWith('atomic_') || name.startsWith('atom_');

export function builtinResult(name: string, operands: CType[]): CType {
  const [first = UNKNOWN, second = UNKNOWN] = operands;
  if (WORK_ITEM_FUNCTIONS.has(name)) return scalar('ulong');
  if (COMPONENTWISE.has(name) || GEOMETRIC.has(name)) {
    if (!operands.every((type) => isArithmetic(type) || type.kind === 'pointer')) return UNKNOWN;
    const values = name === 'select' ? [first, second] : operands;
    return values.find((type) => type.kind === 'vector') ?? values.find(isFloating) ?? first;
  }
  if (REDUCING.has(name)) return isArithmetic(first) ? scalar(first.scalar) : UNKNOWN;
  if (TESTS.has(name)) return truthType(first);
  if (INTEGER_RESULTS.has(name)) return INT;
  if (name === 'get_work_dim') return UINT;
  if (name === 'get_image_dim') return shaped('int', first.kind === 'image' && first.name === 'image3d_t' ? 4 : 2);
  if (name === 'abs' || name === 'abs_diff')
    return isUnsigned(first) ? first : (BUILTIN_TYPES.get(isArithmetic(first) ? `u${spell(first)}` : '') ?? UNKNOWN);
  if (isAtomic(name)) return targetOf(first) ?? UNKNOWN;
  const image = imageFunction(name);
  if (image?.direction === 'read')
    return first.kind === 'image' && first.name.includes('depth') ? FLOAT : pixelType(image.suffix);
  const transfer = vectorTransfer(name);
  if (image || transfer?.store || BARRIERS.has(name)) return { kind: 'void' };
  if (!transfer) return conversion(name)?.type ?? UNKNOWN;
  const element = transfer.half ? FLOAT : (targetOf(second) ?? UNKNOWN);
  return element.kind === 'scalar' ? shaped(element.scalar, transfer.length) : UNKNOWN;
}

/** The functions with fixed names, for suggesting one in place of a misspelling. */
export const BUILTIN_FUNCTIONS = [
  ...WORK_ITEM_FUNCTIONS.keys(),
  ...COMPONENTWISE,
  ...REDUCING,
  ...GEOMETRIC,
  ...TESTS,
  ...INTEGER_RESULTS,
  ...BARRIERS,
  ...words(
    'abs abs_diff get_work_dim get_image_dim mem_fence shuffle shuffle2 async_work_group_copy wait_group_events',
  ),
  ...words('add sub inc dec min max and or xor xchg cmpxchg').map((name) => `atomic_${name}`),
  ...words('f i ui').flatMap((suffix) => [`read_image${suffix}`, `write_image${suffix}`]),
];

/** The name of the call that stands for inline assembly. */
export const ASSEMBLY = '__asm__';
