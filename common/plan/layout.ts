/** Where the numbers of a C type lie in memory. */
import { fail } from '../findings/failure.js';
import type { SampleType } from '../picture.js';
import type { CType, ScalarName } from '../source/facts.js';

export type Sample = SampleType | 'f16' | 'i64' | 'u64';

export const sampleBytes = (sample: Sample): number => Number(sample.slice(1)) / 8;
export const isFloatSample = (sample: Sample): boolean => sample.startsWith('f');

export const C_NAMES: Record<Sample, ScalarName> = {
  u8: 'uchar',
  i8: 'char',
  u16: 'ushort',
  i16: 'short',
  u32: 'uint',
  i32: 'int',
  u64: 'ulong',
  i64: 'long',
  f16: 'half',
  f32: 'float',
  f64: 'double',
};

export const sampleOf = (scalar: ScalarName): Sample =>
  (Object.keys(C_NAMES) as Sample[]).find((sample) => C_NAMES[sample] === scalar) ?? 'u8';

export type Layout = { size: number } & (
  | { kind: 'scalar'; sample: Sample }
  | { kind: 'vector' | 'array'; element: Layout; length: number }
  | { kind: 'struct'; name?: string; fields: { name: string; offset: number; layout: Layout }[] }
);

export type StructType = Extract<CType, { kind: 'struct' }>;

/** What a device's compiler says of a struct, by member path (`tone.rgb`, `stops[0].at`); '' is the struct itself. */
export type Measurements = Record<string, { offset: number; size: number }>;

const memberPath = (path: string, name: string): string => (path && name ? `${path}.${name}` : path + name);

/** The paths that `layoutOf` needs measured. */
export function memberPaths(type: CType, path = ''): string[] {
  if (type.kind === 'array') return type.length ? [path, ...memberPaths(type.element, `${path}[0]`)] : [];
  if (type.kind !== 'struct') return [path];
  return [...new Set([path, ...type.fields.flatMap((field) => memberPaths(field.type, memberPath(path, field.name)))])];
}

export function scalarLayout(sample: Sample): Layout {
  return { kind: 'scalar', sample, size: sampleBytes(sample) };
}

function structLayout(type: StructType, measured: Measurements, path: string): Layout {
  const own = measured[path]!;
  // As in a C initialiser, a union takes its first member's value.
  const fields = (type.union ? type.fields.slice(0, 1) : type.fields).flatMap((field) => {
    const inner = memberPath(path, field.name);
    const place = measured[inner];
    return place
      ? [{ name: field.name, offset: place.offset - own.offset, layout: layoutOf(field.type, measured, inner) }]
      : [];
  });
  return { kind: 'struct', name: type.spelling?.split(' ').at(-1), size: own.size, fields };
}

export function layoutOf(type: CType, measured: Measurements = {}, path = ''): Layout {
  if (type.kind === 'scalar') return scalarLayout(sampleOf(type.scalar));
  if (type.kind === 'enum') return scalarLayout('i32');
  if (type.kind === 'void') return scalarLayout('u8');
  if (type.kind === 'vector') {
    const element = scalarLayout(sampleOf(type.scalar));
    return { kind: 'vector', element, length: type.length, size: element.size * (type.length === 3 ? 4 : type.length) };
  }
  if (type.kind === 'array' && type.length) {
    const element = layoutOf(type.element, measured, `${path}[0]`);
    return { kind: 'array', element, length: type.length, size: element.size * type.length };
  }
  if (type.kind === 'struct' && measured[path]) return structLayout(type, measured, path);
  const what = type.kind === 'unknown' ? `the type ${type.spelling}` : `a ${type.kind} in this position`;
  return fail('argument-unsupported', {
    message: `Kernelscope cannot lay out ${what}.`,
    fix: 'Use scalars, vectors, and named structs and arrays of them.',
  });
}

export interface Leaf {
  name: string;
  offset: number;
  sample: Sample;
}

/** Every number in the type, in the order that a list gives them. */
export function leavesOf(layout: Layout, name = '', offset = 0): Leaf[] {
  if (layout.kind === 'scalar') return [{ name, offset, sample: layout.sample }];
  if (layout.kind === 'struct') {
    return layout.fields.flatMap((field) =>
      leavesOf(field.layout, memberPath(name, field.name), offset + field.offset),
    );
  }
  const { kind, element, length } = layout;
  const component = (i: number) => (length <= 4 ? 'xyzw'.charAt(i) : `s${i.toString(16)}`);
  return Array.from({ length }, (_, i) =>
    leavesOf(element, kind === 'array' ? `${name}[${i}]` : memberPath(name, component(i)), offset + i * element.size),
  ).flat();
}
