// The simulator can be given any limits, and builds in no time. PoCL builds again for each local size.
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { unwrap } from '../../common/findings/failure.ts';
import { fitGroup } from '../../common/plan/group-size.ts';
import { product } from '../../common/sizes.ts';
import { DeviceManager } from '../../main/engine/device-manager.ts';
import { libraryEntry, listLibrary } from '../../main/engine/library.ts';
import { findOclgrind } from '../../main/engine/oclgrind.ts';
import { picture } from '../engine/engine.js';

afterEach(() => vi.unstubAllEnvs());

const valueAt = (x, y) => Math.max(0, 255 * Math.sin(x / 2) * Math.cos(y / 2));
const SMALL_DEVICE = { OCLGRIND_MAX_WGSIZE: '5', OCLGRIND_LOCAL_MEM_SIZE: '1024' };
const SMALL = { radius: '1', sigma: '0.3' };

/** Each entry's result, and its local sizes. */
async function runAll(environment, entries, input, device) {
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  const engine = new DeviceManager();
  const [outputs, groups] = [{}, {}];
  try {
    for (const { name, source, bindings: own, defines } of entries) {
      const bindings = Object.fromEntries(Object.entries(SMALL).filter(([key]) => source.includes(`@let ${key} `)));
      const request = {
        passes: [{ source, bindings: own ?? bindings, defines }],
        input: engine.holdPixels(input),
        device,
        timeoutSeconds: 60,
      };
      const report = await engine.run(request);
      expect(
        report.findings.filter(({ severity }) => severity !== 'note'),
        name,
      ).toEqual([]);
      const stored = unwrap(await engine.read(report.outputs.find((each) => each.name === report.result).ref));
      outputs[name] = (stored.table?.columns ?? [stored.picture]).flatMap(({ data }) => [...data]);
      groups[name] = report.passes.flatMap(({ launch }) => launch?.local.value?.join('×') ?? []);
    }
  } finally {
    await engine.dispose();
  }
  return { outputs, groups };
}

test('every entry gives the same with an odd, small limit on work-groups and the least local memory', async () => {
  const input = picture(70, 5, { valueAt });
  const simulator = { OCL_ICD_VENDORS: findOclgrind(), OCL_ICD_FILENAMES: findOclgrind() };
  const large = await runAll(simulator, listLibrary(), input, 'oclgrind');
  const small = await runAll(SMALL_DEVICE, listLibrary(), input, 'oclgrind');
  const { statistics, ...others } = large.outputs;
  expect(Object.keys(others).filter((name) => String(small.outputs[name]) !== String(others[name]))).toEqual([]);
  // With fewer shares in local memory, the sums are rounded in another order.
  expect(small.outputs.statistics).toEqual(statistics.map((value) => expect.closeTo(value, 9)));
  expect(large.groups).toMatchObject({ erode: ['32×4'], otsu: ['1', '256', '256'], statistics: ['64×1', '64×1'] });
  expect(small.groups).toMatchObject({ erode: ['4×1'], otsu: ['1', '4', '4'], statistics: ['4×1', '4×1'] });
}, 180_000);

test.each([
  ['gaussian', { sigma: '1', sigma_x: '5' }],
  ['dilate', { radius_x: '120' }],
  ['median', { radius_x: '3' }],
])('%s of a volume with %j gives the same on a small GPU', async (name, bindings) => {
  const input = picture(33, 2, { depth: 2, valueAt });
  const entries = [{ ...libraryEntry(name), bindings, defines: { GPU: '1' } }];
  const simulator = { OCL_ICD_VENDORS: findOclgrind(), OCL_ICD_FILENAMES: findOclgrind() };
  const large = await runAll(simulator, entries, input, 'oclgrind');
  const small = await runAll(SMALL_DEVICE, entries, input, 'oclgrind');
  expect(small.outputs).toEqual(large.outputs);
});

test('sums of floats are the same to the last bit in work-groups of 32', async () => {
  const input = picture(150, 70, { type: 'f32', valueAt });
  const entries = listLibrary().filter(({ name }) => name === 'statistics');
  const large = await runAll({}, entries, input, 'pocl');
  const small = await runAll({ POCL_MAX_WORK_GROUP_SIZE: '32' }, entries, input, 'pocl');
  expect(small).toEqual({ outputs: large.outputs, groups: { statistics: ['32×1', '32×1'] } });
});

test('a fitted group keeps every limit, divides the wanted one, and is that where it may be', () => {
  const sides = (max) => fc.array(fc.integer({ min: 1, max }), { minLength: 3, maxLength: 3 });
  const limit = fc.integer({ min: 1, max: 1024 });
  const property = fc.property(sides(16), sides(40), limit, limit, (wanted, workItemSizes, ofDevice, ofKernel) => {
    const device = { vendor: '', limits: { workGroupSize: ofDevice, workItemSizes } };
    const fits = (sizes) =>
      product(sizes) <= Math.min(ofDevice, ofKernel) && sizes.every((size, i) => size <= workItemSizes[i]);
    const fitted = fitGroup(wanted, { device, compiled: { workGroupSize: ofKernel } });
    expect(fitted).toSatisfy(fits);
    expect(fitted.map((size, i) => wanted[i] % size)).toEqual([0, 0, 0]);
    if (fits(wanted)) expect(fitted).toEqual(wanted);
  });
  fc.assert(property, { seed: 1 });
});
