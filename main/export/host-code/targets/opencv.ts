/** C++ on `cv::ocl::Kernel` and `cv::UMat`. Images, samplers and offsets, which OpenCV lacks, use its OpenCL context. */
import { fail } from '../../../../common/findings/failure.js';
import type { PixelFormat } from '../../../../common/plan/plan.js';
import { asNumber, block, cFamily, cFunction, includes, INDENT, numberType, recastLoop, stored } from '../c-family.js';
import {
  indented,
  listed,
  type Declared,
  type Dialect,
  type Held,
  type KernelArgument,
  type Shape,
} from '../dialect.js';
import { RANK, type FormulaPrinter } from '../formula.js';
import { descrOf } from '../layouts.js';
import { cString } from '../names.js';
import { cType } from '../notations.js';
import { OPENCV_SUPPORT, OPENCV_SUPPORT_WITH_IMAGES } from '../runtime.js';

const MOST_CHANNELS = 512;
const DEPTHS = { u8: '8U', i8: '8S', u16: '16U', i16: '16S', i32: '32S', f32: '32F', f64: '64F' };
/** OpenCV has no such depth, and one of the same size carries the bits. */
const CARRIERS = { u32: '32S', u64: '64F', i64: '64F', f16: '16U' };

function matType({ sample, stride }: PixelFormat, struct?: string): string {
  if (stride > MOST_CHANNELS) {
    fail('export-unsupported', {
      message: `An element has ${stride} ${struct ? 'bytes' : 'channels'}, and one of an OpenCV matrix at most ${MOST_CHANNELS}.`,
      fix: 'Export it for C or PyOpenCL.',
    });
  }
  const channels = struct ? `(sizeof(${struct}))` : stride > 4 ? `(${stride})` : stride;
  return `CV_${{ ...DEPTHS, ...CARRIERS }[sample]}C${channels}`;
}

const shape = ({ memory, width, height, struct }: Shape): string =>
  `${height}, ${width}, ${matType(memory.format, struct)}`;

const call = (name: string, ...operands: string[]): string => `${name}(${operands.join(', ')})`;

const memoryType = ({ memory }: Held): string => (memory.image ? 'Image' : memory.depth ? 'Volume' : 'cv::UMat');

const parameterOf = (each: Declared): string =>
  `${'memory' in each ? `const ${memoryType(each)} &` : `${numberType(each.type)} `}${each.name}`;

function valueOf(argument: KernelArgument, printer: FormulaPrinter): string {
  switch (argument.kind) {
    case 'scalar':
      if (argument.sample === 'f16') return stored(argument.formula, 'f16', printer);
      return `(${cType(argument.sample)})${printer.print(argument.formula, RANK.prefix)}`;
    case 'local':
      return `KernelArg::Local(${argument.bytes})`;
    case 'composite':
      return argument.name;
    case 'sampler':
      return `${argument.name}.get()`;
    case 'memory': {
      const { name, memory, matrix, access } = argument;
      if (memory.image) return `${name}.handle.get()`;
      const word = { read: 'ReadOnly', write: 'WriteOnly', read_write: 'ReadWrite' }[access];
      if (!matrix) return `KernelArg::Ptr${word}(${name})`;
      return `KernelArg::${word}${matrix.hasSize ? '' : 'NoSize'}(${name}${matrix.wscale > 1 ? `, ${matrix.wscale}` : ''})`;
    }
  }
}

export const opencv: Dialect = {
  ...cFamily('c++', call),
  files: { main: 'main.cpp', support: 'support.hpp' },
  commands: (support) => [
    'opencv=$(pkg-config --cflags --libs-only-L opencv4 2>/dev/null || echo -I/usr/include/opencv4)',
    `\${CXX:-c++} -std=c++17 -O2 -ffp-contract=off $CXXFLAGS main.cpp -o program $opencv $LDFLAGS -lopencv_core${support.includes('<CL/cl.h>') ? ' -lOpenCL' : ''}`,
    'exec ./program "$@"',
  ],
  support: (main) =>
    /\b(Image|create_sampler|run_with_offset)\b/.test(main) ? OPENCV_SUPPORT_WITH_IMAGES : OPENCV_SUPPORT,
  isOpenCv: true,
  call,
  shape,
  imageFormat: ({ order, type }) => `{CL_${order}, CL_${type}}`,
  sizeOf: (name, side) => `${name}.${{ width: 'cols', height: 'rows', depth: 'slices' }[side]}`,
  declare: (each, text) =>
    `${'memory' in each ? memoryType(each) : `const ${numberType(each.type)}`} ${each.name} = ${text};`,
  arrayOf: (name, of) => `cv::Mat(${shape(of)}, (void *)${name})`,
  computed: (name, of, item, printer) => [
    `cv::Mat ${name}(${shape(of)});`,
    `for (int64_t i = 0; i < ${name}.cols; i++) ${name}.ptr<${cType(of.memory.format.sample)}>()[i] = ${stored(item, of.memory.format.sample, printer)};`,
  ],

  kernel({ file, name, definitions, options }) {
    const items = definitions.map((each) =>
      call('define', cString(each.name), 'text' in each ? cString(each.text) : each.number),
    );
    const sum = items.map((item, i) => `${item}${i < items.length - 1 ? ' +' : ';'}`);
    const operands = [cString(file), cString(name), items.length ? 'definitions' : '""', cString(options)];
    return [
      ...(items.length ? ['const std::string definitions =', ...indented(sum, INDENT)] : []),
      `cv::ocl::Kernel kernel = ${call('create_kernel', ...operands)};`,
    ];
  },

  launch(args, { global, local, offset, roundsAsOpenCv }, printer) {
    const sizes = `global_size, ${local ? 'local_size' : 'nullptr'}`;
    const values = args.map((argument) => valueOf(argument, printer));
    return [
      ...(values.length ? listed('set_arguments(', ['kernel', ...values], ');', INDENT, false) : []),
      offset
        ? `run_with_offset(kernel, ${global.length}, global_offset, ${sizes});`
        : `CV_Assert(kernel.${roundsAsOpenCv ? 'run' : 'run_'}(${global.length}, ${sizes}, true));`,
    ];
  },

  nothing: ({ memory }) => (memory.image ? '{}' : 'cv::UMat()'),
  releaseLast: () => [],
  release: () => [],

  passFunction(name, parameters, outputs, body) {
    const [types, names] = [outputs.map(memoryType).join(', '), outputs.map((each) => each.name).join(', ')];
    const [type, value] = outputs.length > 1 ? [`std::tuple<${types}>`, `{${names}}`] : [types, names];
    return cFunction(
      `${type || 'void'} ${name}`,
      parameters.map(parameterOf),
      value ? [...body, `return ${value};`] : body,
    );
  },

  passCall(name, operands, outputs) {
    const [first, second] = outputs;
    const names = outputs.map((each) => each.name).join(', ');
    const target = second ? `auto [${names}] = ` : first ? `${memoryType(first)} ${names} = ` : '';
    return listed(`${target}${name}(`, operands, ');', INDENT, false);
  },

  recast(name, recast) {
    const [from, to] = [cType(recast.from.sample), cType(recast.to.sample)];
    return cFunction(
      `cv::Mat ${name}`,
      ['const cv::Mat &from'],
      [
        `cv::Mat to(from.size(), ${matType(recast.to)});`,
        `const ${from} *p = (const ${from} *)from.data;`,
        `${to} *q = (${to} *)to.data;`,
        ...recastLoop(recast, '(int64_t)from.total()'),
        'return to;',
      ],
    );
  },

  load: (path, { format }) => `load_npy(${cString(path)}, "${descrOf(format.sample)}", ${matType(format)})`,

  loadVolume: (path, { format }) => call('load_volume', cString(path), `"${descrOf(format.sample)}"`, matType(format)),

  slices: {
    declare: (list, from) => `std::vector<${memoryType(list)}> ${list.name}${'text' in from ? ` = ${from.text}` : ''};`,
    count: (list) => `(int64_t)${list}.size()`,
    at: (list, z) => `${list}[${z}]`,
    add: (list, _, item) => `${list}.push_back(${item});`,
    release: () => [],
  },

  readValue: (name, offset, sample, type) =>
    asNumber(`value_at<${cType(sample)}>(download(${name}), ${offset})`, sample, type),

  program: ({ definitions, settings, body, deviceName }) => [
    ...includes('support.hpp', [...definitions.flat(), ...body]),
    '',
    'using cv::ocl::KernelArg;',
    ...definitions.flatMap((lines) => ['', ...lines]),
    '',
    ...block('int main(int argc, char **argv) try', [
      ...(settings.length ? [...settings, ''] : []),
      `use_device(argc > 1 ? argv[1] : nullptr, ${cString(deviceName)});`,
      ...body,
    ]).slice(0, -1),
    ...block('} catch (const std::exception &failure)', [
      'std::fprintf(stderr, "%s\\n", failure.what());',
      'return 1;',
    ]),
  ],
};
