// The planner alone: no device, no host and no file.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cast, constant, operation } from '../../common/bindings/formula.ts';
import { definePass, planBuiltPass } from '../../common/pipeline/plan-pass.ts';
import { encode } from '../../common/plan/encode.ts';
import { memoryOf } from '../../common/plan/plan.ts';
import { readSource } from '../../common/source/read.ts';
import { SEED } from '../bindings/samples.js';

const MOST = 2 ** 30;
const DEVICE = {
  name: 'A device on paper',
  vendor: '',
  type: 'gpu',
  extensions: [],
  imageFormats: { read: [], write: [] },
  limits: {
    ...{ globalMemoryBytes: MOST, allocationBytes: MOST, localMemoryBytes: 65536, constantMemoryBytes: 65536 },
    ...{ constantArguments: 8, parameterBytes: 1024, workGroupSize: 1024, workItemSizes: [1024, 1024, 64] },
  },
};

const TEXT = `// @let sigma = 1.5
  // @let tile = 8
  // @param RADIUS = ceil(3 * sigma)
  // @require RADIUS < 20
  // @arg src = input(packed)
  // @arg weights = gaussian(sigma, RADIUS)
  // @arg scale = [1.0f / width, tile > 8 ? 1 : sigma]
  // @arg cache = local((local_width + 2 * RADIUS) * local_height)
  // @arg sums = output((width + tile - 1) / tile * height, fill=tile)
  // @arg bytes = step(dst) + count(src)
  // @local tile, 4
  kernel void blur(global const float *src, global float *dst, int width, int height, constant float *weights,
                   float2 scale, local float *cache, global uint *sums, uint bytes) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    cache[0] = src[y * width + x] * weights[RADIUS] * scale.x;
    dst[y * width + x] = cache[0];
    sums[0] = bytes;
  }`;
const FIRST = readSource({ text: TEXT });

function frozen(data) {
  if (data && typeof data === 'object') Object.values(Object.freeze(data)).forEach(frozen);
  return data;
}

function planOf({ sigma, tile, ...shape }) {
  const fed = { ref: { kind: 'input', role: 'original' }, shape };
  const upstream = frozen({ fed, original: fed });
  const request = { source: TEXT, bindings: { sigma: `${sigma}`, tile: `${tile}` } };
  const order = frozen({ request, preview: false, stated: {}, files: new Map() });
  const definitions = definePass(order, FIRST, frozen(DEVICE), upstream);
  const source = readSource({ text: TEXT, defines: definitions.defines });
  const compiled = { workGroupSize: 1024, localMemoryBytes: 0 };
  const built = { source, kernel: source.kernels[0], compiled, structs: new Map(), device: DEVICE };
  const { plan, findings } = planBuiltPass(order, definitions, built, upstream);
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  return plan;
}

const side = fc.integer({ min: 1, max: 3000 });
const changeable = fc.record({
  width: side,
  height: side,
  sigma: fc.integer({ min: 1, max: 60 }).map((tenths) => tenths / 10),
  tile: fc.integer({ min: 1, max: 64 }),
});
const format = fc.record({ channels: fc.integer({ min: 1, max: 4 }), type: fc.constantFrom('u8', 'u16', 'f32') });
const requests = fc.tuple(changeable, format).map(([numbers, kind]) => ({ ...numbers, ...kind }));

const holds = (...property) => fc.assert(fc.property(...property), { seed: SEED, numRuns: 40 });

test('the same request gives the same plan, which is plain data', () =>
  holds(requests, (request) => {
    expect(structuredClone(planOf(request))).toEqual(planOf(request));
  }));

test('the launch and the memory cover the picture, by less than a work-group', () =>
  holds(requests, (request) => {
    const { width, height, channels, tile } = request;
    const plan = planOf(request);
    expect(plan.launch.local).toEqual([tile, 4]);
    expect(plan.launch.global).toEqual([Math.ceil(width / tile) * tile, Math.ceil(height / 4) * 4]);
    expect(memoryOf(plan, 'src').memory.bytes).toBe(width * height * channels * 4);
    // The kernel writes one value for each pixel.
    expect(memoryOf(plan, 'dst').memory.bytes).toBe(width * height * 4);
  }));

/** Every number of a plan, from its trees alone, with `given` at their leaves. */
function fromTrees(plan, given) {
  function again(node) {
    if (node.kind === 'operation') return operation(node.operator, ...node.operands.map(again));
    if (node.kind === 'cast') return cast(again(node.operand), node.to);
    if (node.kind === 'source-size') return constant(BigInt(given[node.side]));
    if (node.kind === 'size') {
      const { size } = memoryOf(plan, node.parameter).initial;
      return size ? again(size[node.side === 'width' ? 0 : 1]) : constant(BigInt(given[node.side]));
    }
    if (node.kind !== 'variable') return node;
    return node.name in given ? cast(constant(given[node.name]), node.type) : again(node.formula);
  }
  const numbers = (...nodes) => nodes.map((node) => Number(again(node).value));
  const bytes = ({ leaves, layout }) => encode(leaves.map(again), layout);
  const ofArgument = ({ kind, listed, formula, initial }) => {
    if (kind !== 'memory') return kind === 'local' ? numbers(formula)[0] : bytes(listed);
    if (initial.kind === 'fill') return [numbers(...initial.size), bytes(initial.pixel)];
    return initial.generator && 2 * numbers(initial.generator.radius)[0] + 1;
  };
  const { global, local } = plan.launchFormulas;
  const definitions = plan.definitions.map(({ formula }) => formula);
  return [numbers(...global), numbers(...local), numbers(...definitions), plan.arguments.map(ofArgument)];
}

function fromValues({ launch, definitions, arguments: all }) {
  const ofArgument = ({ kind, bytes, memory, initial }) => {
    if (kind !== 'memory') return bytes;
    if (initial.kind === 'fill') return [[memory.width, memory.height].slice(0, memory.dimensions), initial.pattern];
    return initial.generator && memory.width;
  };
  return [launch.global, launch.local, definitions.map(({ text }) => Number(text)), all.map(ofArgument)];
}

test("a plan's trees give its own numbers, and with other sizes and settings those of the plan for them", () =>
  holds(requests, changeable, (request, change) => {
    const plan = planOf(request);
    expect(fromTrees(plan, request)).toEqual(fromValues(plan));
    expect(fromTrees(plan, change)).toEqual(fromValues(planOf({ ...request, ...change })));
  }));
