/** Advice for a name that the compiler does not know. */
import { editDistance } from '../../spelling.js';
import { replace } from '../edits.js';
import { askForOneOf, namesHiding } from '../open-names.js';
import { BUILTIN_FUNCTIONS, COMPONENTWISE } from '../syntax/builtins.js';
import { BUILTIN_CONSTANTS, BUILTIN_TYPES } from '../syntax/language.js';
import type { Advice, Site } from './site.js';

const CUDA_INDICES = new Map([
  ['threadIdx', 'get_local_id'],
  ['blockIdx', 'get_group_id'],
  ['blockDim', 'get_local_size'],
  ['gridDim', 'get_num_groups'],
]);

/** Words of CUDA, host C, GLSL and HLSL, with what OpenCL C has in their place. */
const TRANSLATIONS = new Map(
  Object.entries({
    __global__: 'kernel',
    __device__: '',
    __host__: '',
    __forceinline__: 'inline',
    __shared__: 'local',
    __constant__: 'constant',
    constexpr: 'const',
    atomicAdd: 'atomic_add',
    atomicSub: 'atomic_sub',
    atomicMin: 'atomic_min',
    atomicMax: 'atomic_max',
    atomicExch: 'atomic_xchg',
    atomicCAS: 'atomic_cmpxchg',
    uint8_t: 'uchar',
    int8_t: 'char',
    uint16_t: 'ushort',
    int16_t: 'short',
    uint32_t: 'uint',
    int32_t: 'int',
    uint64_t: 'ulong',
    int64_t: 'long',
    byte: 'uchar',
    lerp: 'mix',
    frac: 'fract',
    inversesqrt: 'rsqrt',
    mod: 'fmod',
    nullptr: '0',
    NULL: '0',
    PI: 'M_PI_F',
  }),
);

const NO_HEAP = 'Kernels cannot allocate memory: use an array of fixed size, or a buffer or local parameter.';
const NO_RANDOM =
  'OpenCL C has no random numbers: hash the work-item’s id with a seed parameter, or pass a buffer of random values.';
const NO_CPP =
  'OpenCL C is C, not C++: use plain functions, structs and casts, and call the built-in functions without std::.';
const ABSENT = new Map([
  ...['malloc', 'calloc', 'free', 'new', 'delete'].map((name) => [name, NO_HEAP] as const),
  ...['rand', 'srand', 'random'].map((name) => [name, NO_RANDOM] as const),
  ...['std', 'template', 'class', 'namespace', 'using', 'static_cast', 'reinterpret_cast'].map(
    (name) => [name, NO_CPP] as const,
  ),
  ...['memcpy', 'memset'].map((name) => [name, 'Write a loop, or use vloadN and vstoreN.'] as const),
  ['saturate', 'Write clamp(value, 0.0f, 1.0f).'],
]);

function translation(name: string): string | undefined {
  const single = /^(?:__)?(\w+)f$/.exec(name)?.[1] ?? '';
  const [, family, length] = /^([iu]?)vec([234])$/.exec(name) ?? [];
  const type = /^(make|cl)_(\w+)$/.exec(name);
  if (COMPONENTWISE.has(single)) return single;
  if (length) return (family ? `${family === 'u' ? 'u' : ''}int` : 'float') + length;
  if (type?.[2] && BUILTIN_TYPES.has(type[2])) return type[1] === 'make' ? `(${type[2]})` : type[2];
  return TRANSLATIONS.get(name);
}

function nearestName(name: string, { unit, source, entry }: Site): string | undefined {
  const line = entry.place?.line ?? 0;
  const lineOf = (index: number): number => unit.tokens[index]?.line ?? 0;
  const variables = [...unit.variables, ...unit.declarations.flatMap(({ parameters }) => parameters)].filter(
    ({ owner, at }) => !owner || (lineOf(at) <= line && line <= lineOf(owner.last)),
  );
  const known = [
    ...variables.map((each) => each.name),
    ...unit.functions.keys(),
    ...source.syntax.macros.keys(),
    ...BUILTIN_FUNCTIONS,
    ...BUILTIN_CONSTANTS.keys(),
    ...BUILTIN_TYPES.keys(),
  ];
  // A name in capitals is more likely a missing definition than a slip for a variable.
  const isAlike = (other: string): boolean =>
    other !== name && /[a-z]/.test(other) === /[a-z]/.test(name) && Math.abs(other.length - name.length) <= 2;
  const allowed = Math.min(2, Math.floor(name.length / (/[a-z]/.test(name) ? 4 : 8)));
  const scored = known
    .filter(isAlike)
    .map((other) => ({ other, edits: editDistance(name.toLowerCase(), other.toLowerCase()) }));
  return scored.filter(({ edits }) => edits <= allowed).sort((a, b) => a.edits - b.edits)[0]?.other;
}

function foreignAdvice(name: string, site: Site): Advice | undefined {
  const tokens = site.source.syntax.files[0]?.tokens ?? [];
  const uses = [...tokens.keys()].filter((at) => tokens[at]?.text === name);
  const advise = (text: string, edit: (at: number) => string[]): Advice => ({
    code: 'not-opencl-c',
    message: `${name} is not part of OpenCL C.`,
    fix: text ? `Write ${text} in its place.` : 'Remove it.',
    repair: {
      label: text ? `Replace with ${text}` : `Remove ${name}`,
      edits: uses.flatMap((at) => edit(at).map((piece, offset) => replace(tokens[at + offset], piece))),
    },
  });
  const indexFunction = CUDA_INDICES.get(name);
  if (indexFunction)
    return advise(`${indexFunction}(dimension)`, (at) => {
      const dimension = ['x', 'y', 'z'].indexOf(tokens[at + 2]?.text ?? '');
      return dimension < 0 ? [] : [`${indexFunction}(${dimension})`, '', ''];
    });
  if (name === '__syncthreads')
    return advise('barrier(CLK_LOCAL_MEM_FENCE)', () => ['barrier', '(CLK_LOCAL_MEM_FENCE']);
  const text = translation(name);
  if (text !== undefined)
    return advise(text, (at) => [BUILTIN_TYPES.has(text) && tokens[at + 1]?.text === '(' ? `(${text})` : text]);
  const fix = ABSENT.get(name);
  return fix ? { code: 'not-opencl-c', message: `${name} is not part of OpenCL C.`, fix } : undefined;
}

export function adviseOnName(name: string, site: Site): Advice {
  const foreign = foreignAdvice(name, site);
  if (foreign) return foreign;
  const code = 'name-undeclared';
  if (site.unit.functions.has(name))
    return {
      code,
      message: `${name} is called before it is declared.`,
      fix: 'Move the function above its first call, or put a prototype there.',
    };
  const hiding = namesHiding(site.source, '#', 'define', name).filter((each) => each !== name);
  if (hiding.length)
    return {
      code: 'definition-missing',
      message: `${name} is defined only in branches of an #if that are left out.`,
      ...askForOneOf(hiding),
    };
  const message = `${name} is not declared.`;
  // OpenCV's srcT is a type that the host defines, and no slip for src.
  const meant = name.length < 100 && !/[a-z]T\d?$/.test(name) ? nearestName(name, site) : undefined;
  if (meant)
    return {
      code,
      message,
      fix: `Did you mean ${meant}?`,
      repair: { label: `Change to ${meant}`, edits: site.find(name).map((token) => replace(token, meant)) },
    };
  if (site.unit.variables.some((variable) => variable.name === name))
    return {
      code,
      message: `${name} is not declared at this point.`,
      fix: 'Declare it before this line, in a block that encloses it.',
    };
  // Names such as TILE, srcT, cn and convertToWT are what host programs pass with -D.
  if (!/^[^a-z]+$|[A-Z]T?\d?$|^\w?cn$|_t$|type/.test(name) && !site.entry.text.includes('type name'))
    return {
      code,
      message,
      fix: `Declare it, add it to the parameters, or define it with -D ${name}=VALUE.`,
      remedy: { kind: 'define', name, label: `Define ${name}` },
    };
  return {
    code: 'definition-missing',
    message: `${name} is not defined. The kernel’s host program probably passes it as a build option.`,
    fix: `Give it a value with -D ${name}=VALUE, or with #define in the source.`,
    remedy: { kind: 'define', name, label: `Define ${name}` },
  };
}
