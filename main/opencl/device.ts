import type { DeviceInfo, DeviceLimits, DeviceType } from '../../common/device.js';
import { fail, Failure } from '../../common/findings/failure.js';
import { groupBy } from '../../common/maps.js';
import { addon, type Handle } from './addon.js';
import { asNumber, asSizes, asText } from './answers.js';
import { installAdvice, withDrivers } from './drivers.js';
import { formatOfCodes } from '../../common/image-formats.js';

export class Device {
  #wasOpened = false;

  /** @internal */
  constructor(
    /** @internal */
    readonly handle: Handle,
    readonly info: DeviceInfo,
  ) {}

  /** @internal Makes a context. Only that can tell the image formats, which `info` lacks until then. */
  async open(): Promise<Handle> {
    const context = await addon().createContext(this.handle);
    if (this.info.limits.imageWidth && !this.#wasOpened) this.info.imageFormats = imageFormatsOf(context);
    this.#wasOpened = true;
    return context;
  }

  /** @internal */
  async complete(): Promise<this> {
    if (!this.#wasOpened) addon().release(await this.open());
    return this;
  }
}

/** What the objects in a context need of it. */
export interface DeviceContext {
  readonly device: Device;
  /** @internal */
  readonly handle: Handle;
}

const NONE_WORKS = 'No OpenCL driver offers a working device.';

let listing: Promise<Device[]> | undefined;
let loading: Promise<unknown> | undefined;

/** For a process that has begun to load the drivers ahead of this code. Two that do would undo each other's settings. */
export const listDevicesAfter = (ended: Promise<unknown>): void => void (loading = ended);

/** The devices that drivers name, none of them opened: a GPU's context can take a second. Drivers are asked once. */
export function namedDevices(): Promise<Device[]> {
  const list = () => withDrivers(findDevices);
  return (listing ??= (loading?.then(list) ?? list()).catch((error: unknown) => {
    listing = undefined;
    throw error;
  }));
}

/** Every device of every platform that works. */
export async function listDevices(): Promise<Device[]> {
  const opening = (await namedDevices()).map((device) => orNothing(async () => [await device.complete()]));
  const devices = (await Promise.all(opening)).flat();
  return devices.length ? devices : fail('no-device', { message: NONE_WORKS, fix: installAdvice });
}

export type Platform = DeviceInfo['platform'] & { devices: Device[] };

/** The platforms that have a working device. */
export async function listPlatforms(): Promise<Platform[]> {
  const groups = groupBy(await listDevices(), ({ info }) => JSON.stringify(info.platform));
  return [...groups.values()].map((devices) => ({ ...devices[0]!.info.platform, devices }));
}

async function findDevices(listed: Promise<Handle[]>): Promise<Device[]> {
  const platforms = await orNothing(() => listed);
  const devices: Device[] = [];
  for (const platform of platforms)
    for (const handle of await orNothing(() => addon().listDevices(platform)))
      devices.push(...(await orNothing(() => [new Device(handle, describe(platform, handle))])));
  if (devices.length === 0) {
    const message = platforms.length ? NONE_WORKS : 'No OpenCL driver is installed.';
    fail('no-device', { message, fix: installAdvice });
  }
  devices.forEach((device, index) => (device.info.index = index));
  return devices;
}

/** A driver whose hardware is absent answers with errors, which must not hide the other drivers' devices. */
async function orNothing<T>(list: () => T[] | Promise<T[]>): Promise<T[]> {
  try {
    return await list();
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

const PLATFORM = { version: 0x0901, name: 0x0902, vendor: 0x0903 };
const DEVICE = {
  type: 0x1000,
  workItemSizes: 0x1005,
  imageWidth: 0x1011,
  imageHeight: 0x1012,
  image3dWidth: 0x1013,
  image3dHeight: 0x1014,
  image3dDepth: 0x1015,
  imageBufferPixels: 0x1040,
  imageLayers: 0x1041,
  imageSupport: 0x1016,
  name: 0x102b,
  vendor: 0x102c,
  driverVersion: 0x102d,
  version: 0x102f,
  extensions: 0x1030,
  unifiedMemory: 0x1035,
  languageVersion: 0x103d,
  computeUnits: 0x1002,
  workGroupSize: 0x1004,
  clockMHz: 0x100c,
  allocationBytes: 0x1010,
  parameterBytes: 0x1017,
  globalMemoryBytes: 0x101f,
  constantMemoryBytes: 0x1020,
  constantArguments: 0x1021,
  localMemoryBytes: 0x1023,
};
type Ask = (query: keyof typeof DEVICE) => Uint8Array;

function describe(platform: Handle, device: Handle): DeviceInfo {
  const ask: Ask = (query) => addon().deviceInfo(device, DEVICE[query]);
  const ofPlatform = (query: keyof typeof PLATFORM) => asText(addon().platformInfo(platform, PLATFORM[query]));
  const hasImages = asNumber(ask('imageSupport')) !== 0;
  return {
    index: 0,
    name: asText(ask('name')),
    vendor: asText(ask('vendor')),
    type: typeOf(asNumber(ask('type'))),
    platform: { name: ofPlatform('name'), vendor: ofPlatform('vendor'), version: ofPlatform('version') },
    version: asText(ask('version')),
    driverVersion: asText(ask('driverVersion')),
    languageVersion: asText(ask('languageVersion')),
    extensions: asText(ask('extensions')).split(' ').filter(Boolean),
    unifiedMemory: asNumber(ask('unifiedMemory')) !== 0,
    limits: limitsOf(ask, hasImages),
    imageFormats: { read: [], write: [] },
  };
}

function typeOf(bits: number): DeviceType {
  // Oclgrind claims every type at once.
  return ({ 2: 'cpu', 4: 'gpu', 8: 'accelerator' } as const)[bits & 0b1110] ?? 'other';
}

function limitsOf(ask: Ask, hasImages: boolean): DeviceLimits {
  const number = (query: keyof typeof DEVICE) => asNumber(ask(query));
  const ofImages = (query: keyof typeof DEVICE) => (hasImages ? number(query) : 0);
  return {
    computeUnits: number('computeUnits'),
    clockMHz: number('clockMHz'),
    globalMemoryBytes: number('globalMemoryBytes'),
    allocationBytes: number('allocationBytes'),
    localMemoryBytes: number('localMemoryBytes'),
    constantMemoryBytes: number('constantMemoryBytes'),
    constantArguments: number('constantArguments'),
    parameterBytes: number('parameterBytes'),
    workGroupSize: number('workGroupSize'),
    workItemSizes: asSizes(ask('workItemSizes')),
    imageWidth: ofImages('imageWidth'),
    imageHeight: ofImages('imageHeight'),
    image3dWidth: ofImages('image3dWidth'),
    image3dHeight: ofImages('image3dHeight'),
    image3dDepth: ofImages('image3dDepth'),
    imageLayers: ofImages('imageLayers'),
    imageBufferPixels: ofImages('imageBufferPixels'),
  };
}

function imageFormatsOf(context: Handle): DeviceInfo['imageFormats'] {
  const words = new Uint32Array(addon().listImageFormats(context).buffer);
  const formats: DeviceInfo['imageFormats'] = { read: [], write: [] };
  for (let i = 0; i < words.length; i += 3) {
    const format = formatOfCodes(words[i + 1]!, words[i + 2]!);
    if (format) formats[words[i] ? 'write' : 'read'].push(format);
  }
  return formats;
}
