/** OpenCV's way of passing a picture: `ptr, step, offset[, rows, cols]`, with its type in `-D` definitions. */
import { perObject } from '../per-object.js';
import type { CType, KernelFacts, Parameter, ScalarName } from '../source/facts.js';
import { C_NAMES } from './layout.js';
import { namesInput, namesOutput, wordsOf } from './names.js';
import { isBytePointer, isIntegerScalar, isWritten, kindOf } from './signature.js';

export type MatrixPart = 'step' | 'offset' | 'rows' | 'cols';

type Parts = ReadonlyMap<string, { pointer: Parameter; part: MatrixPart }>;

const WORDS: Record<MatrixPart, RegExp> = { step: /(step|pitch)$/, offset: /offset$/, rows: /rows$/, cols: /cols$/ };

/** The longest first. A region's offset may come as x and y, and the two sizes in either order. */
const FORMS = ['step offset offset', 'step offset'].flatMap((head) =>
  [' rows cols', ' cols rows', ''].map((sizes) => `${head}${sizes}`.split(' ') as MatrixPart[]),
);

/** Gives each integer that describes a matrix its pointer and its part. */
export const matrixParts = perObject(({ parameters }: KernelFacts): Parts => {
  const plays = (part: MatrixPart, parameter?: Parameter) =>
    parameter && isIntegerScalar(parameter.type) && wordsOf(parameter.name).some((word) => WORDS[part].test(word));
  const groups = parameters.flatMap((pointer, at) => {
    // A bare `rows` that follows a mask or a table is still the picture's.
    const isAside = at > 0 && !isWritten(pointer) && !namesInput(pointer.name) && !namesOutput(pointer.name);
    const isOwn = (next?: Parameter) => !isAside || !/^(rows|cols)$/.test(next?.name ?? '');
    const fits = (form: MatrixPart[]) =>
      form.every((part, i) => plays(part, parameters[at + 1 + i]) && isOwn(parameters[at + 1 + i]));
    const form = kindOf(pointer) === 'buffer' ? FORMS.find(fits) : undefined;
    return form ? [{ pointer, form, at }] : [];
  });
  // Elsewhere the step of a pointer to floats counts floats. Only the whole form shows that it counts bytes.
  const isWhole = groups.some(({ form }) => form.includes('cols'));
  return new Map(
    groups
      .filter(({ pointer }) => isWhole || isBytePointer(pointer))
      .flatMap(({ pointer, form, at }) => form.map((part, i) => [parameters[at + 1 + i]!.name, { pointer, part }])),
  );
});

export const matricesOf = (kernel: KernelFacts): Parameter[] => [
  ...new Set([...matrixParts(kernel).values()].map(({ pointer }) => pointer)),
];

/** By OpenCV's depth codes, from `CV_8U` on. */
export const DEPTHS: ScalarName[] = ['uchar', 'char', 'ushort', 'short', 'int', 'float', 'double'];

export interface MatrixType {
  scalar?: ScalarName;
  channels?: number;
}

/** The definitions that tell of each side's type, the most telling first. */
const TYPE_NAMES = {
  source: { types: ['srcT', 'T'], depths: ['srcDepth', 'depth'], counts: ['scn', 'cn', 'CN'] },
  destination: { types: ['dstT', 'DT'], depths: ['dstDepth', 'ddepth'], counts: ['dcn'] },
};

/** What definitions say of one side's matrices. `length` is that of a vector type among them. */
export function definedType(defines: Record<string, string>, side: keyof typeof TYPE_NAMES) {
  const { types, depths, counts } = TYPE_NAMES[side];
  const first = (names: string[]) => names.map((name) => defines[name]).find((value) => value !== undefined) ?? '';
  const [, name, length] = /^([a-z]+)([234])?$/.exec(first([...types, ...types.map((type) => `${type}1`)])) ?? [];
  const depth = first(depths);
  return {
    scalar: Object.values(C_NAMES).find((each) => each === name) ?? (depth ? DEPTHS[Number(depth)] : undefined),
    channels: [1, 2, 3, 4].find((count) => count === Number(first(counts))),
    length: length ? Number(length) : undefined,
  };
}

/** What the kernel casts a pointer to, where that is one type of number. */
function castType({ type, usage }: Parameter): MatrixType {
  const casts = [...usage.accessedAs, ...(type.kind === 'pointer' && !usage.accessedAs.length ? [type.target] : [])];
  const scalars = new Set(casts.map((cast) => ('scalar' in cast ? cast.scalar : undefined)));
  const vector = casts.find((cast) => cast.kind === 'vector' && cast.length <= 4);
  return {
    scalar: scalars.size === 1 ? [...scalars][0] : undefined,
    channels: vector?.kind === 'vector' ? vector.length : undefined,
  };
}

export interface MatrixLayout {
  element: CType;
  /** For a binding that states none. */
  channels?: number;
}

/** How a matrix that is passed as bytes lies in memory; undefined for any other parameter. */
export function matrixLayout(
  kernel: KernelFacts,
  parameter: Parameter,
  defines: Record<string, string>,
  input: { parameter?: string; channels?: number },
): MatrixLayout | undefined {
  const matrices = matricesOf(kernel);
  if (!matrices.includes(parameter) || !isBytePointer(parameter)) return undefined;
  const [source, cast] = [definedType(defines, 'source'), castType(parameter)];
  const isSource = parameter.name === input.parameter || namesInput(parameter.name);
  const scalar = (parameter.name === input.parameter ? source.scalar : undefined) ?? cast.scalar ?? 'uchar';
  const element = { kind: 'scalar', scalar } as const;
  if (source.channels) {
    const own = namesOutput(parameter.name) ? (definedType(defines, 'destination').channels ?? source.channels) : 0;
    return { element, channels: isSource ? source.channels : own || (cast.channels ?? 1) };
  }
  // With no count of channels to go by, a kernel steps by the size of its type, which for a 3-vector is that of four.
  if (cast.channels === 3 && Object.values(defines).includes(`${scalar}3`))
    return { element: { kind: 'vector', scalar, length: 3 }, channels: 3 };
  // On a grey picture, four samples at once are four pixels.
  const isRun = cast.channels === 4 && input.channels === 1 && source.length !== 4;
  const hasVectors = matrices.some((each) => castType(each).channels);
  return { element, channels: hasVectors && !isRun ? (cast.channels ?? 1) : undefined };
}
