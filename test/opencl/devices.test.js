import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { chooseDevice, Context, DriverError, listDevices, listPlatforms } from '../../main/opencl/index.ts';
import { expectRefusal, runScript } from './fixtures.js';

describe('listing', () => {
  it('describes PoCL with its limits and image formats', async () => {
    const devices = await listDevices();
    const info = chooseDevice(
      devices.map((device) => device.info),
      'pocl',
    );
    expect(devices[info.index].info).toBe(info);
    expect(info).toMatchObject({ type: 'cpu', unifiedMemory: true, platform: { name: 'Portable Computing Language' } });
    expect(info.extensions).toContain('cl_khr_fp64');
    expect(info.limits.workItemSizes).toHaveLength(3);
    for (const limit of Object.values(info.limits).flat()) expect(limit).toBeGreaterThan(0);
    for (const formats of Object.values(info.imageFormats)) {
      expect(formats).toContainEqual({ order: 'BGRA', type: 'UNORM_INT8' });
      expect(formats).toContainEqual({ order: 'R', type: 'FLOAT' });
    }
    expect((await listPlatforms()).flatMap((platform) => platform.devices)).toEqual(devices);
  });

  it('shares one context for each device, and opens another after its disposal', async () => {
    const [first, second] = await Promise.all([Context.shared('pocl'), Context.shared('pocl')]);
    expect(second).toBe(first);
    first.dispose();
    expect((await Context.shared('pocl')).disposed).toBe(false);
  });

  const LIST = `console.log(JSON.stringify(await library.listDevices().then(
    (devices) => devices.map(({ info }) => info.platform.name), (error) => error.findings)))`;
  const listWith = (env) => JSON.parse(runScript(LIST, { env }).stdout);

  function vendors(drivers) {
    const folder = mkdtempSync(join(tmpdir(), 'kernelscope-vendors-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    drivers.forEach((driver, index) => writeFileSync(join(folder, `${index}.icd`), `${driver}\n`));
    return { OCL_ICD_VENDORS: folder };
  }

  it.each([
    ['libNoSuchLoader.so', /libNoSuchLoader\.so/],
    ['libm.so.6', /lacks clGetPlatformIDs/],
  ])('says what to install when the loader is %s', (library, words) => {
    const [finding] = listWith({ KERNELSCOPE_OPENCL_LIBRARY: library });
    expect(finding).toMatchObject({ code: 'opencl-missing', message: expect.stringMatching(words) });
    expect(finding.fix).toContain('ocl-icd-libopencl1');
  });

  it('says what to install when there is no platform', () => {
    expect(listWith(vendors([]))).toMatchObject([
      { code: 'no-device', fix: expect.stringMatching(/pocl.*RUSTICL_ENABLE=/) },
    ]);
  });

  it('lists the working platform beside a missing driver and one without devices', () => {
    const drivers = ['libNoSuchDriver.so', 'libpocl.so.2', '/usr/lib/oclgrind/liboclgrind-rt-icd.so'];
    expect(listWith({ ...vendors(drivers), POCL_DEVICES: 'none' })).toEqual(['Oclgrind']);
  });
});

describe('chooseDevice', () => {
  const devices = [
    ['Oclgrind Simulator', 'gpu', false, 1],
    ['Ryzen 9', 'cpu', true, 32],
    ['Intel UHD 770', 'gpu', true, 200],
    ['GeForce RTX 4090 Laptop', 'gpu', false, 76],
    ['GeForce RTX 4090', 'gpu', false, 128],
  ].map(([name, type, unifiedMemory, computeUnits], index) => ({
    index,
    name,
    type,
    unifiedMemory,
    vendor: name.startsWith('GeForce') ? 'NVIDIA' : 'Other',
    platform: { name: 'Platform' },
    limits: { computeUnits, clockMHz: 1000 },
  }));

  it.each([
    [undefined, 4],
    ['GPU', 4],
    ['cpu', 1],
    [0, 0],
    [' 2 ', 2],
    ['nvidia', 4],
    ['4090', 4],
    ['laptop', 3],
    ['oclgrind', 0],
  ])('takes %j for device %i', (selector, index) => {
    expect(chooseDevice(devices, selector).index).toBe(index);
  });

  it('falls back to an integrated GPU, then to a CPU, but never to a simulator', async () => {
    expect(chooseDevice(devices.slice(0, 3)).index).toBe(2);
    expect(chooseDevice(devices.slice(0, 2)).index).toBe(1);
    await expectRefusal(() => chooseDevice(devices.slice(0, 1)), 'device-not-found', /no real device/);
  });

  it.each(['gpu', 9, 'radeon'])('lists the devices when none matches %j', async (selector) => {
    await expectRefusal(() => chooseDevice(devices.slice(0, 2), selector), 'device-not-found', /1: Ryzen 9 \(cpu\)/);
  });
});

describe('DriverError', () => {
  it.each([
    ['clFinish', -36, 'device-fault'],
    ['clFinish', -5, 'device-fault'],
    ['clEnqueueReadBuffer', -5, 'device-fault'],
    ['clCreateBuffer', -9999, 'device-fault'],
    ['clEnqueueNDRangeKernel', -5, 'driver-refused-launch'],
    ['clEnqueueNDRangeKernel', -4, 'device-out-of-memory'],
    ['clSetKernelArg', -51, 'driver-refused-argument'],
    ['clCreateKernel', -1234, 'driver-error'],
  ])('takes %s with %i for %s', (routine, status, code) => {
    const error = new DriverError(routine, status);
    expect(error).toMatchObject({ routine, status, contextLost: code === 'device-fault', findings: [{ code }] });
  });
});
