/** Plain C99 on the OpenCL API. */
import { sampleBytes } from '../../../../common/plan/layout.js';
import { asNumber, block, cFamily, cFunction, includes, INDENT, numberType, recastLoop, stored } from '../c-family.js';
import { listed, type Declared, type Dialect, type KernelArgument, type Shape } from '../dialect.js';
import type { FormulaPrinter } from '../formula.js';
import { descrOf } from '../layouts.js';
import { cString, remark } from '../names.js';
import { cType } from '../notations.js';
import { C_SUPPORT } from '../runtime.js';

const call = (name: string, ...operands: string[]): string => `${name}(${['device', ...operands].join(', ')})`;

const declared = (each: Declared): string => `${'memory' in each ? 'Memory' : numberType(each.type)} ${each.name}`;

function shape({ memory: { format }, width, height, struct }: Shape): string {
  const count = struct || format.stride === 1 ? '' : `${format.stride} * `;
  return `${width}, ${height}, ${count}sizeof(${struct ?? cType(format.sample)})`;
}

function sizeAndValue(argument: KernelArgument, printer: FormulaPrinter): string {
  switch (argument.kind) {
    case 'scalar': {
      const type = cType(argument.sample);
      return `sizeof(${type}), &(${type}){${stored(argument.formula, argument.sample, printer)}}`;
    }
    case 'local':
      return `${argument.bytes}, NULL`;
    case 'memory':
      return `sizeof(cl_mem), &${argument.name}.handle`;
    default:
      return `sizeof ${argument.name}, &${argument.name}`;
  }
}

export const c: Dialect = {
  ...cFamily('c', call),
  files: { main: 'main.c', support: 'support.h' },
  commands: () => [
    'if [ "$(uname)" = Darwin ]; then opencl="-framework OpenCL"; else opencl=-lOpenCL; fi',
    '${CC:-cc} -std=c99 -O2 -ffp-contract=off $CFLAGS main.c -o program $LDFLAGS $opencl -lm',
    'exec ./program "$@"',
  ],
  support: () => C_SUPPORT,
  isOpenCv: false,
  call,
  shape,
  imageFormat: ({ order, type }) => `(cl_image_format){CL_${order}, CL_${type}}`,
  sizeOf: (name, side) => `${name}.${side === 'depth' ? 'slices' : side}`,
  declare: (each, text) => `${'memory' in each ? '' : 'const '}${declared(each)} = ${text};`,
  arrayOf: (name, of) => `copy_array(${name}, ${shape(of)})`,
  computed: (name, of, item, printer) => [
    `Array ${name} = create_array(${shape(of)});`,
    `for (int64_t i = 0; i < ${name}.width; i++) ((${cType(of.memory.format.sample)} *)${name}.data)[i] = ${stored(item, of.memory.format.sample, printer)};`,
  ],

  kernel({ file, name, definitions, options }) {
    const items = definitions.map(
      (each) =>
        `{${cString(each.name)}, ${'text' in each ? `.text = ${cString(each.text)}` : `.number = ${each.number}`}}`,
    );
    const operands = [cString(file), cString(name), items.length ? 'definitions' : 'NULL', cString(options)];
    return [
      ...(items.length ? listed('const Definition definitions[] = {', [...items, '{0}'], '};', INDENT) : []),
      `cl_kernel kernel = ${call('create_kernel', ...operands)};`,
    ];
  },

  launch(args, { global, local, offset }, printer) {
    const sizes = [global.length, offset ? 'global_offset' : 'NULL', 'global_size', local ? 'local_size' : 'NULL'];
    return [
      ...args.map((argument, index) => {
        const value = sizeAndValue(argument, printer);
        const isPlain = value.split(/\W+/).includes(argument.parameter);
        return `CHECK(clSetKernelArg(kernel, ${index}, ${value}));${isPlain ? '' : `  // ${remark(argument.parameter)}`}`;
      }),
      `CHECK(clEnqueueNDRangeKernel(device->queue, kernel, ${sizes.join(', ')}, 0, NULL, NULL));`,
    ];
  },

  nothing: () => '{0}',
  releaseLast: ({ name }) => [`if (repeat > 0) CHECK(clReleaseMemObject(${name}.handle));`],

  release: (memories, samplers) => [
    ...(samplers ? ['CHECK(clReleaseKernel(kernel));'] : []),
    ...(samplers ?? []).map((name) => `CHECK(clReleaseSampler(${name}));`),
    ...memories.map(({ name }) => `CHECK(clReleaseMemObject(${name}.handle));`),
  ],

  passFunction(name, parameters, outputs, body) {
    const [only] = outputs.length === 1 ? outputs : [];
    const several = only ? [] : outputs.map((each) => each.name);
    const ending = only ? [`return ${only.name};`] : several.map((each) => `*${each}_out = ${each};`);
    const all = ['Device *device', ...parameters.map(declared), ...several.map((each) => `Memory *${each}_out`)];
    return cFunction(`${only ? 'Memory' : 'void'} ${name}`, all, [...body, ...ending]);
  },

  passCall(name, operands, outputs) {
    if (outputs.length === 0) return [`${call(name, ...operands)};`];
    if (outputs.length === 1) return [`Memory ${outputs[0]!.name} = ${call(name, ...operands)};`];
    return [
      `Memory ${outputs.map((each) => each.name).join(', ')};`,
      `${call(name, ...operands, ...outputs.map((each) => `&${each.name}`))};`,
    ];
  },

  recast: (name, recast) =>
    cFunction(
      `Array ${name}`,
      ['Array from'],
      [
        `Array to = create_array(${shape({ memory: { format: recast.to }, width: 'from.width', height: 'from.height' })});`,
        `const ${cType(recast.from.sample)} *p = from.data;`,
        `${cType(recast.to.sample)} *q = to.data;`,
        ...recastLoop(recast, 'from.width * from.height'),
        'free(from.data);',
        'return to;',
      ],
    ),

  load: (path, { format }) => `load_npy(${cString(path)}, "${descrOf(format.sample)}", ${format.stride})`,

  loadVolume: (path, { format }) =>
    call('load_volume', cString(path), `"${descrOf(format.sample)}"`, `${format.stride}`),

  slices: {
    declare: ({ name }, from) => `Slices ${name} = ${'text' in from ? from.text : `create_slices(${from.count})`};`,
    count: (list) => `${list}.count`,
    at: (list, z) => `${list}.at[${z}]`,
    add: (list, z, item) => `${list}.at[${z}] = ${item};`,
    release: (lists) => lists.map((list) => `release_slices(${list});`),
  },

  readValue(name, offset, sample, type) {
    const bytes = call('read_bytes', name, offset, `${sampleBytes(sample)}`, `&(${cType(sample)}){0}`);
    return asNumber(`*(${cType(sample)} *)${bytes}`, sample, type);
  },

  program: ({ definitions, settings, body, deviceName }) => [
    ...includes('support.h', [...definitions.flat(), ...body]),
    ...definitions.flatMap((lines) => ['', ...lines]),
    '',
    ...block('int main(int argc, char **argv)', [
      ...(settings.length ? [...settings, ''] : []),
      `Device *device = open_device(argc > 1 ? argv[1] : NULL, ${cString(deviceName)});`,
      ...body,
      'close_device(device);',
      'return 0;',
    ]),
  ],
};
