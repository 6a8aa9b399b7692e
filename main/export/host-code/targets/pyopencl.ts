/** Python on PyOpenCL and NumPy. */
import type { PixelFormat } from '../../../../common/plan/plan.js';
import {
  indented,
  inLines,
  listed,
  recastLanes,
  type Dialect,
  type Elements,
  type FieldValue,
  type KernelArgument,
  type Shape,
} from '../dialect.js';
import type { FormulaPrinter } from '../formula.js';
import { numpyType, PYTHON_NOTATION } from '../notations.js';
import { PYOPENCL_SUPPORT, PYTHON_NAMES } from '../runtime.js';

const INDENT = '    ';

/** JSON's escapes mean the same in Python. */
const string = (text: string): string => JSON.stringify(text);

const tuple = (items: string[]): string => `(${items.join(', ')}${items.length === 1 ? ',' : ''})`;

const block = (head: string, body: string[]): string[] => [`${head}:`, ...indented(body, INDENT)];

const counting: Dialect['counting'] = (name, count, body) => block(`for ${name} in range(${count})`, body);

const call = (name: string, ...operands: string[]): string => `${name}(${['queue', ...operands].join(', ')})`;

const lanes = ({ stride }: PixelFormat): string[] => (stride > 1 ? [`${stride}`] : []);

const axesOf = ({ memory, width, height, struct }: Shape): string =>
  tuple([height, width, ...(struct ? [] : lanes(memory.format))]);

function elements(name: string, given: Elements, printer: FormulaPrinter) {
  const { struct, elements: all } = given;
  const numbersOf = ({ numbers }: FieldValue) => numbers.map((each) => printer.print(each));
  if (struct) {
    const fieldOf = (each: FieldValue) => (each.field.count > 1 ? tuple(numbersOf(each)) : numbersOf(each)[0]!);
    const records = all.map((fields) => tuple(fields.map(fieldOf)));
    return listed(`${name} = records(${struct}, [`, records, '])', INDENT);
  }
  const { sample } = all[0]![0]!.field;
  const { lines, isGrid } = inLines(all.flat().flatMap(numbersOf), given);
  const ending = `], ${numpyType(sample)})`;
  return listed(`${name} = np.array([`, isGrid ? lines.map((line) => `[${line}]`) : lines, ending, INDENT);
}

function valueOf(argument: KernelArgument, printer: FormulaPrinter): string {
  switch (argument.kind) {
    case 'scalar':
      return `${numpyType(argument.sample)}(${printer.print(argument.formula)})`;
    case 'local':
      return `cl.LocalMemory(${argument.bytes})`;
    case 'memory':
      return `${argument.name}.handle`;
    default:
      return argument.name;
  }
}

export const pyopencl: Dialect = {
  notation: PYTHON_NOTATION,
  string,
  files: { main: 'main.py', support: 'support.py' },
  commands: () => ['exec "${PYTHON:-python3}" main.py "$@"'],
  support: () => PYOPENCL_SUPPORT,
  isOpenCv: false,
  end: '',
  over: '//',
  comment: (text) => `# ${text}`,
  call,
  shape: (shape) => `${axesOf(shape)}, ${shape.struct ?? numpyType(shape.memory.format.sample)}`,
  imageFormat: ({ order, type }) => `format_of("${order}", "${type}")`,
  imageType: string,
  sizeOf: (name, side) => `${name}.${side === 'depth' ? 'slices' : side}`,
  declare: ({ name }, text) => `${name} = ${text}`,
  elements,
  arrayOf: (name, shape) => `${name}.reshape${axesOf(shape)}`,
  computed: (name, { memory, width }, item, printer) => [
    `${name} = np.array([[${printer.print(item)} for i in range(${width})]], ${numpyType(memory.format.sample)})`,
  ],
  sizes: (name, sizes, printer) => `${name} = ${tuple(sizes.map((size) => printer.print(size)))}`,
  release: () => [],

  struct(name, fields, size) {
    const formats = fields.map(({ sample, count }) =>
      count > 1 ? `(${numpyType(sample)}, ${count})` : numpyType(sample),
    );
    const names = fields.map((field) => string(field.name));
    const offsets = fields.map(({ offset }) => `${offset}`);
    const members = [
      ...listed('"names": [', names, '],', INDENT),
      ...listed('"formats": [', formats, '],', INDENT),
      ...listed('"offsets": [', offsets, '],', INDENT),
      `"itemsize": ${size},`,
    ];
    return [
      "# Laid out as the device's compiler lays it out.",
      `${name} = np.dtype({`,
      ...indented(members, INDENT),
      '})',
    ];
  },

  sampler(name, { normalized, addressing, filter }) {
    const modes = [`cl.addressing_mode.${addressing.toUpperCase()}`, `cl.filter_mode.${filter.toUpperCase()}`];
    return [`${name} = cl.Sampler(queue.context, ${normalized ? 'True' : 'False'}, ${modes.join(', ')})`];
  },

  kernel({ file, name, definitions, options }) {
    const items = definitions.map(
      (each) => `${string(each.name)}: ${'text' in each ? string(each.text) : each.number}`,
    );
    return [
      ...(items.length ? listed('definitions = {', items, '}', INDENT) : []),
      `kernel = ${call('create_kernel', string(file), string(name), items.length ? 'definitions' : '{}', string(options))}`,
    ];
  },

  launch(args, { local, offset }, printer) {
    const values = args.map((argument) => valueOf(argument, printer));
    const sizes = ['global_size', local ? 'local_size' : 'None', ...(offset ? ['global_offset'] : [])];
    return [
      ...(values.length ? listed('kernel.set_args(', values, ')', INDENT) : []),
      `cl.enqueue_nd_range_kernel(queue, kernel, ${sizes.join(', ')})`,
    ];
  },

  repeat: (count, swaps, body, goesOn) =>
    counting('repeat', count, [
      ...(swaps.length
        ? block(
            'if repeat > 0',
            swaps.map(([a, b]) => `${a}, ${b} = ${b}, ${a}`),
          )
        : []),
      ...body,
      ...(goesOn ? block(`if not ${goesOn}`, ['break']) : []),
    ]),

  counting,
  nothing: () => 'None',
  either: (inFirst, inLater) => `${inFirst} if repeat == 0 else ${inLater}`,
  releaseLast: () => [],
  or: 'or',

  passFunction(name, parameters, outputs, body) {
    const ending = outputs.length ? [`return ${outputs.map((each) => each.name).join(', ')}`] : [];
    const head = listed(`def ${name}(`, ['queue', ...parameters.map((each) => each.name)], '):', INDENT);
    return [...head, ...indented([...body, ...ending], INDENT)];
  },

  passCall(name, operands, outputs) {
    const target = outputs.length ? `${outputs.map((each) => each.name).join(', ')} = ` : '';
    return listed(`${target}${name}(`, ['queue', ...operands], ')', INDENT);
  },

  recast(name, recast) {
    const { from, to } = recast;
    const at = ({ stride }: PixelFormat, lane: number) => (stride > 1 ? `[..., ${lane}]` : '[...]');
    const read = (lane: number, isWide: boolean) =>
      `p${from.stride > 1 ? at(from, lane) : ''}${isWide ? '.astype(float)' : ''}`;
    return block(`def ${name}(p)`, [
      `q = np.empty(p.shape[:2]${to.stride > 1 ? ` + ${tuple(lanes(to))}` : ''}, ${numpyType(to.sample)})`,
      ...recastLanes(recast, read).map((value, lane) => `q${at(to, lane)} = ${value}`),
      'return q',
    ]);
  },

  load: (path, { format }) => `load_npy(${string(path)}, ${numpyType(format.sample)}, ${format.stride})`,

  loadVolume: (path, { format }) => call('load_volume', string(path), numpyType(format.sample), `${format.stride}`),

  slices: {
    declare: ({ name }, from) => `${name} = ${'text' in from ? from.text : '[]'}`,
    count: (list) => `len(${list})`,
    at: (list, z) => `${list}[${z}]`,
    add: (list, _, item) => `${list}.append(${item})`,
    release: () => [],
  },

  readValue: (name, offset, sample) => `value_at(${call('download', name)}, ${offset}, ${numpyType(sample)})`,

  save(path, array, { isTable, descr, columns, records }, slices) {
    if (slices) return [`save_volume(${string(path)}, ${array}, ${slices})`];
    if (!records) return [`save_npy(${string(path)}, ${array}${isTable ? '[0]' : ''})`];
    const spans = records.spans.map((span) => tuple(span.map(String)));
    const type = descr.startsWith('[') ? descr : columns > 1 ? tuple([string(descr), `${columns}`]) : string(descr);
    const packed = `pack_records(${array}, [${spans.join(', ')}], ${type})`;
    return listed('save_npy(', [string(path), packed], ')', INDENT);
  },

  program({ definitions, settings, body, deviceName }) {
    const main = block('def main()', [
      ...(settings.length ? [...settings, ''] : []),
      `queue = open_device(sys.argv[1] if len(sys.argv) > 1 else None, ${string(deviceName)})`,
      ...body,
      'queue.finish()',
    ]);
    const code = [...definitions, main, block('if __name__ == "__main__"', ['main()'])].flatMap((lines) => [
      '',
      '',
      ...lines,
    ]);
    const text = code.join('\n');
    const used = PYTHON_NAMES.filter((word) => new RegExp(`\\b${word}\\(`).test(text));
    return [
      ...(/\bmath\./.test(text) ? ['import math'] : []),
      'import sys',
      '',
      'import numpy as np',
      'import pyopencl as cl',
      '',
      ...listed('from support import (', used.sort(), ')', INDENT),
      ...code,
    ];
  },
};
