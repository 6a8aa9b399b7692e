/** What the C program and the C++ program say alike. */
import type { NumberType } from '../../../common/bindings/arithmetic.js';
import type { Formula } from '../../../common/bindings/formula.js';
import { isFloatSample, sampleBytes, sampleOf, type Sample } from '../../../common/plan/layout.js';
import type { Recast } from '../../../common/recording.js';
import { indented, inLines, listed, recastLanes, type Dialect, type Elements, type FieldValue } from './dialect.js';
import { isLiteral, RANK, type FormulaPrinter } from './formula.js';
import type { Field } from './layouts.js';
import { cString } from './names.js';
import { C_NOTATION, cHalf, cType } from './notations.js';

export const INDENT = '  ';

export const numberType = (type: NumberType): string => cType(type === 'int' ? 'i64' : sampleOf(type));

/** `text` reads a sample. */
export const asNumber = (text: string, sample: Sample, type: NumberType): string =>
  `(${numberType(type)})${sample === 'f16' ? `cl_half_to_float(${text})` : text}`;

export const block = (head: string, body: string[]): string[] => [`${head} {`, ...indented(body, INDENT), '}'];

const counting: Dialect['counting'] = (name, count, body) =>
  block(`for (int64_t ${name} = 0; ${name} < ${count}; ${name}++)`, body);

/** A function whose head may take several lines. */
export function cFunction(head: string, parameters: string[], body: string[]): string[] {
  return [...listed(`static ${head}(`, parameters, ') {', INDENT, false), ...indented(body, INDENT), '}'];
}

export const stored = (formula: Formula, sample: Sample, printer: FormulaPrinter): string =>
  sample === 'f16' ? cHalf(printer.print(formula)) : printer.print(formula);

/** C++ wants to be told of each narrowing in braces. */
function narrowed(formula: Formula, sample: Sample, printer: FormulaPrinter, type = cType(sample)): string {
  const { value } = formula;
  const fits =
    typeof value === 'bigint' ? !isFloatSample(sample) || Math.abs(Number(value)) <= 2 ** 24 : isFloatSample(sample);
  if (sample === 'f16' || (isLiteral(formula) && fits)) return stored(formula, sample, printer);
  return `(${type})${printer.print(formula, RANK.prefix)}`;
}

function struct(name: string, fields: Field[], size: number, paddingStart: string): string[] {
  let end = 0;
  const padding = (to: number) => (to > end ? [`uint8_t padding_${end}[${to - end}]${paddingStart};`] : []);
  const members = fields.flatMap(({ name: member, offset, sample, count }) => {
    const before = padding(offset);
    end = offset + count * sampleBytes(sample);
    return [...before, `${cType(sample)} ${member}${count > 1 ? `[${count}]` : ''};`];
  });
  return [
    "// Laid out as the device's compiler lays it out.",
    '#pragma pack(push, 1)',
    `typedef struct ${name} {`,
    ...indented([...members, ...padding(size)], INDENT),
    `} ${name};`,
    '#pragma pack(pop)',
  ];
}

function elements(name: string, given: Elements, printer: FormulaPrinter) {
  const { struct: type, elements: all, perRow } = given;
  const numbersOf = ({ field, numbers }: FieldValue) => numbers.map((each) => narrowed(each, field.sample, printer));
  const member = (each: FieldValue) => {
    const numbers = numbersOf(each).join(', ');
    return `.${each.field.name} = ${each.field.count > 1 ? `{${numbers}}` : numbers}`;
  };
  if (type && !perRow) return listed(`const ${type} ${name} = {`, all[0]!.map(member), '};', INDENT);
  if (type) {
    const items = all.map((fields) => `{${fields.map(member).join(', ')}}`);
    return listed(`const ${type} ${name}[] = {`, items, '};', INDENT);
  }
  const { sample } = all[0]![0]!.field;
  const numbers = all.flat().flatMap(numbersOf);
  const head = `const ${cType(sample)} ${name}[] = {`;
  const { lines, isGrid } = inLines(numbers, given);
  return isGrid
    ? [head, ...indented(lines, INDENT).map((line) => `${line},`), '};']
    : listed(head, lines, '};', INDENT);
}

/** The loop of a conversion, from `p` to `q`. */
export function recastLoop(recast: Recast, pixels: string): string[] {
  const { from, to } = recast;
  const read = (lane: number, isWide: boolean) =>
    `${isWide ? '(double)' : ''}${from.sample === 'f16' ? `cl_half_to_float(p[${lane}])` : `p[${lane}]`}`;
  const lines = recastLanes(recast, read).map(
    (value, lane) => `q[${lane}] = ${to.sample === 'f16' ? `cl_half_from_float(${value}, CL_HALF_RTE)` : value};`,
  );
  return block(`for (int64_t i = 0; i < ${pixels}; i++, p += ${from.stride}, q += ${to.stride})`, lines);
}

function save(isC: boolean, ...[path, array, saved, slices]: Parameters<Dialect['save']>): string[] {
  const { isTable, descr, columns, records } = saved;
  const isPadded = records && records.spans[0]![1] !== records.size;
  const spans = records?.spans.map((span) => `{${span.join(', ')}}`) ?? [];
  const operands = [
    cString(path),
    cString(descr),
    `${columns}`,
    isPadded ? `pack_records(${array}, ${isC ? `${spans.length}, (Span[])` : ''}{${spans.join(', ')}})` : array,
    ...(slices ? [slices] : []),
  ];
  return listed(`save_${isTable ? 'table' : slices ? 'volume' : 'picture'}(`, operands, ');', INDENT, false);
}

export function cFamily(language: 'c' | 'c++', call: Dialect['call']) {
  const swap = ([a, b]: [string, string]) =>
    `if (repeat > 0) ${language === 'c' ? `swap_memory(&${a}, &${b})` : `std::swap(${a}, ${b})`};`;
  return {
    notation: C_NOTATION,
    string: cString,
    imageType: (name) => `CL_MEM_OBJECT_${name}`,
    end: ';',
    over: '/',
    comment: (text) => `// ${text}`,
    struct: (name, fields, size) => struct(name, fields, size, language === 'c' ? '' : ' = {}'),
    elements,
    sizes: (name, sizes, printer) =>
      `size_t ${name}[] = {${sizes.map((size) => (language === 'c' ? printer.print(size) : narrowed(size, 'u64', printer, 'size_t'))).join(', ')}};`,
    sampler(name, { normalized, addressing, filter }) {
      const words = [String(normalized), `address_${addressing}`, `filter_${filter}`];
      const operands = words.map((word) => `CL_${word.toUpperCase()}`);
      return [`${language === 'c' ? 'cl_sampler' : 'const auto'} ${name} = ${call('create_sampler', ...operands)};`];
    },
    counting,
    repeat: (count, swaps, body, goesOn) =>
      counting('repeat', count, [...swaps.map(swap), ...body, ...(goesOn ? [`if (!${goesOn}) break;`] : [])]),
    either: (inFirst, inLater) => `repeat == 0 ? ${inFirst} : ${inLater}`,
    or: '||',
    save: (...order) => save(language === 'c', ...order),
  } satisfies Partial<Dialect>;
}

/** Not every system has the header for halves, so only a program with some asks for it. */
export const includes = (support: string, lines: string[]): string[] => [
  `#include "${support}"`,
  ...(lines.some((line) => line.includes('cl_half_')) ? ['#include <CL/cl_half.h>'] : []),
];
