/**
 * CLIJ's dialect, in which macros stand for each picture's type and for its reads and writes. All of it is done in
 * definitions, so whatever is found in it is found at the user's own lines.
 */
import { pictureIn } from '../../bindings/binding.js';
import { isOutputName } from '../../bindings/expression.js';
import type { KernelFacts, ScalarName } from '../../source/facts.js';
import { openNames } from '../../source/open-names.js';
import type { Source } from '../../source/read.js';
import type { BeforeBuild } from '../definitions.js';
import { peekBinding } from '../infer.js';
import { C_NAMES, type Sample } from '../layout.js';

export const SIDES = ['width', 'height', 'depth'] as const;

/** Each picture's type brings these parameters along, so that another size needs no other build. */
export const sizeParameter = (picture: string, side: string): string => `image_size_${picture}_${side}`;

const PICTURE_TYPE = /^IMAGE_(\w+?)_(?:PIXEL_)?TYPE$/;

/** CLIJ's host code gives this to every kernel. */
const MAX_ARRAY_SIZE = '1000';

/** The words of a kernel and of what it calls, with the source's own macros expanded. */
function wordsOf({ syntax: { reaches, unit } }: Source, kernel: KernelFacts | undefined): string {
  const parts = reaches.get(kernel?.name ?? '')?.functions ?? [{ first: 0, last: unit.tokens.length }];
  return parts.flatMap(({ first, last }) => unit.tokens.slice(first, last + 1).map(({ text }) => text)).join(' ');
}

export const asksForDepth = (source: Source, kernel: KernelFacts | undefined): boolean =>
  /\bget_global_id \( 2\b|\bGET_IMAGE_DEPTH\b/.test(wordsOf(source, kernel));

/** What a binding states comes first, then the type of what it names. An output has the input's. */
function sampleOf(name: string, { given, upstream, files }: BeforeBuild): Sample {
  const binding = peekBinding(given.get(name)?.text);
  const isOwn = binding?.kind === 'previous' && !isOutputName(binding.output);
  const other = binding?.kind === 'same' ? binding.parameter : isOwn ? binding.output : name;
  const own = other === name ? binding : peekBinding(given.get(other)?.text);
  const picture = pictureIn(own);
  const { sample } = picture?.format ?? (own?.kind === 'output' ? own.format : {});
  if (sample && sample !== 'unorm8' && sample !== 'unorm16') return sample;
  if (own?.kind === 'value' || picture?.range === 'unit' || picture?.rescaled) return 'f32';
  const file = files.get(other);
  if (picture?.kind === 'file') return file?.ok ? file.value.shape.type : 'f32';
  const named = picture?.kind === 'earlier' ? picture.output : picture ? undefined : upstream.lastPicture;
  const source = named ? upstream.output(named) : picture?.kind === 'original' ? upstream.original : upstream.fed;
  return source?.made?.format.sample ?? source?.shape.type ?? 'f32';
}

/** A position has two components or four, and the even ones of two are its x alone. */
const Z = '(vec_step(at) > 2 ? ((int2)((at).even)).y : 0)';

function bufferMacros(name: string, type: ScalarName): Record<string, string> {
  const [width, height, depth] = SIDES.map((side) => sizeParameter(name, side)) as [string, string, string];
  const index = (x: string, y: string, z: string) => `((long)${z} * ${height} + ${y}) * ${width} + ${x}`;
  const clamped = (place: string, side: string) => `clamp((int)${place}, 0, ${side} - 1)`;
  const isInside = `ks_x >= 0 && ks_x < ${width} && ks_y >= 0 && ks_y < ${height} && ks_z >= 0 && ks_z < ${depth}`;
  return {
    [`READ_${name}_IMAGE(picture, sampler, at)`]: `((${type}2)((picture)[${index(clamped('(at).x', width), clamped('(at).y', height), clamped(Z, depth))}], 0))`,
    [`WRITE_${name}_IMAGE(picture, at, value)`]: `do { const int ks_x = (at).x, ks_y = (at).y, ks_z = ${Z}; const ${type} ks_value = (value); if (${isInside}) (picture)[${index('ks_x', 'ks_y', 'ks_z')}] = ks_value; } while (0)`,
  };
}

/** Only an image interpolates, so a kernel that asks for that gets one for each picture that it does nothing but read. */
function isSampled(name: string, words: string, source: Source): boolean {
  const interpolates = source.syntax.unit.tokens.some(({ text }) =>
    /^CLK_(FILTER_LINEAR|NORMALIZED_COORDS_TRUE)$/.test(text),
  );
  const count = (pattern: string) => words.match(new RegExp(pattern, 'g'))?.length ?? 0;
  const reads = count(`\\bREAD_(${name}_)?IMAGE \\( ${name} ,`);
  return interpolates && reads > 0 && !count(`\\bWRITE_(${name}_)?IMAGE \\( ${name} ,|\\b${name} \\[`);
}

function pictureMacros(name: string, words: string, isDeep: boolean, source: Source, known: BeforeBuild) {
  const isImage = isSampled(name, words, source);
  const type = isImage ? 'float' : C_NAMES[sampleOf(name, known)];
  const sizes = SIDES.map((side) => `int ${sizeParameter(name, side)}, `).join('');
  const isPair = !isDeep && /\bint2\b/.test(words);
  const position = isPair ? 'int2' : 'int4';
  // Whole coordinates go in as floats, which leaves them in their pixel. A plane's one slice has its middle at 0.5.
  const lanes = 'convert_float4(shuffle(at, (uint4)(0, 1, 2, 3)))';
  const coordinate = isDeep ? `(float4)(${lanes}.xy, vec_step(at) > 2 ? ${lanes}.z : 0.5f, 0)` : `${lanes}.xy`;
  return {
    [`IMAGE_${name}_TYPE`]: `${sizes}${isImage ? `read_only image${isDeep ? 3 : 2}d_t` : `global ${type} *`}`,
    [`IMAGE_${name}_PIXEL_TYPE`]: type,
    [`CONVERT_${name}_PIXEL_TYPE`]: `convert_${type}${/float|double|half/.test(type) ? '' : '_sat'}`,
    [`POS_${name}_TYPE`]: position,
    [`POS_${name}_INSTANCE(ks_a, ks_b, ks_c, ks_d)`]: `((${position})(ks_a, ks_b${isPair ? '' : ', ks_c, 0'}))`,
    ...(isImage
      ? { [`READ_${name}_IMAGE(picture, sampler, at)`]: `read_imagef(picture, sampler, ${coordinate})` }
      : bufferMacros(name, type)),
  };
}

/** Empty unless the source leaves a picture's type open. It holds only what the source may use. */
export function clijDefinitions(source: Source, known: BeforeBuild): Record<string, string> {
  if (!source.syntax.files.some(({ text }) => /\bIMAGE_\w+_TYPE\b/.test(text))) return {};
  const open = openNames(source);
  const mentioned = [...open, ...source.syntax.unit.tokens.map(({ text }) => text)];
  const names = new Set(mentioned.flatMap((name) => PICTURE_TYPE.exec(name)?.[1] ?? []));
  const usesPictures = [...open].some((name) =>
    /^((READ|WRITE)_(\w+_)?IMAGE|GET_IMAGE_[A-Z]+|\w+_PIXEL_TYPE)$/.test(name),
  );
  if (!usesPictures) return {};
  const words = wordsOf(source, known.kernel);
  const isDeep = asksForDepth(source, known.kernel) || /\b(int|float)4\b/.test(words);
  const all: Record<string, string> = {
    'READ_IMAGE(picture, sampler, at)': 'READ_##picture##_IMAGE(picture, sampler, at)',
    'WRITE_IMAGE(picture, at, value)': 'WRITE_##picture##_IMAGE(picture, at, value)',
    MAX_ARRAY_SIZE,
  };
  for (const side of SIDES) all[`GET_IMAGE_${side.toUpperCase()}(picture)`] = sizeParameter('##picture##', side);
  for (const type of Object.values(C_NAMES))
    all[`clij_convert_${type}_sat`] = `convert_${type}${/float|double|half/.test(type) ? '' : '_sat'}`;
  for (const name of names) Object.assign(all, pictureMacros(name, words, isDeep, source, known));
  const used = new Set(mentioned);
  const isWanted = (name: string) => used.has(name) || used.has(name.replace(/^(READ|WRITE)_\w+_IMAGE$/, '$1_IMAGE'));
  const isOpen = (name: string) => isWanted(name) && !source.syntax.macros.has(name);
  return Object.fromEntries(Object.entries(all).filter(([head]) => isOpen(head.replace(/\(.*/, ''))));
}
