// Plans a kernel for a picture of which only the shape is known, without a device.
import { CHANNEL_TYPES } from '../../common/device.ts';
import { definePass, planBuiltPass } from '../../common/pipeline/plan-pass.ts';
import { memoriesOf } from '../../common/plan/plan.ts';
import { describeMemory } from '../../common/plan/table.ts';
import { readSource } from '../../common/source/read.ts';

const formats = ['R', 'RGBA'].flatMap((order) => Object.values(CHANNEL_TYPES).map((type) => ({ order, type })));
const limits = {
  allocationBytes: 2 ** 30,
  localMemoryBytes: 2 ** 16,
  constantMemoryBytes: 2 ** 16,
  constantArguments: 8,
};
const device = {
  name: 'A device',
  vendor: '',
  type: 'cpu',
  extensions: [],
  limits: { ...limits, workGroupSize: 1024, workItemSizes: [1024, 1024, 1024], imageWidth: 8192, imageHeight: 8192 },
  imageFormats: { read: formats, write: formats },
};

const byte = (offset) => ({ offset, size: 1 });
const TRIPLE = { '': { offset: 0, size: 3 }, blue: byte(0), green: byte(1), red: byte(2) };

/** `options` are the members of the picture's shape, and `bindings` and `launch`. */
export function plan(text, { bindings, launch, ...shape } = {}) {
  const fed = {
    ref: { kind: 'input', role: 'original' },
    shape: { width: 61, height: 37, channels: 3, type: 'u8', ...shape },
  };
  const upstream = { fed, original: fed };
  const order = { request: { source: text, bindings, launch }, preview: false, stated: {}, files: new Map() };
  const definitions = definePass(order, readSource({ text }), device, upstream);
  const source = readSource({ text, defines: definitions.defines });
  const compiled = { workGroupSize: 1024, localMemoryBytes: 0 };
  const built = { source, kernel: source.kernels[0], compiled, structs: new Map([['Triple', TRIPLE]]), device };
  return planBuiltPass(order, definitions, built, upstream);
}

/** Each buffer and image, each inferred value that is no plain side, the global size, and then the alarms. */
export function summary({ plan, rows, findings }) {
  const alarms = findings.filter(({ severity }) => severity !== 'note').map(({ code }) => code);
  if (!plan) return findings.map(({ code, argument }) => `${code} ${argument}`).join('; ');
  const values = rows.filter(({ name, origin, binding }) => {
    const { kind } = plan.arguments.find((each) => each.name === name) ?? {};
    return kind === 'bytes' && origin === 'inferred' && !/^(width|height)$/.test(binding);
  });
  return [
    ...memoriesOf(plan).map(({ memory }) => describeMemory(memory).replace('61×37 ', '')),
    ...values.map(({ name, binding }) => `${name} = ${binding}`),
    `over ${plan.launch.asked.join('×')}`,
    ...alarms,
  ].join('; ');
}
