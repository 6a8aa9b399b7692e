import type { DeviceInfo } from '../../common/device.js';
import { fail } from '../../common/findings/failure.js';

/** `gpu`, `cpu`, an index in the list of devices, or part of a device's, vendor's or platform's name. */
export type DeviceSelector = string | number;

const POCL_PLATFORM = 'portable computing language';

export const isPocl = ({ platform }: DeviceInfo): boolean => platform.name.toLowerCase() === POCL_PLATFORM;

const fullName = (device: DeviceInfo): string =>
  `${device.name} ${device.vendor} ${device.platform.name}`.toLowerCase();

const isSimulator = (device: DeviceInfo): boolean => /oclgrind|simulator|emulation/.test(fullName(device));

/** Lower is better. */
function rank(device: DeviceInfo): number {
  if (device.type === 'gpu') return device.unifiedMemory ? 1 : 0;
  return device.type === 'cpu' ? 2 : 3;
}

const speed = ({ limits }: DeviceInfo): number => limits.computeUnits * limits.clockMHz;

function matching(devices: readonly DeviceInfo[], wanted: string): DeviceInfo[] {
  if (wanted === '' || wanted === 'gpu' || wanted === 'cpu') {
    return devices.filter((device) => !isSimulator(device) && (wanted === '' || device.type === wanted));
  }
  const named = devices.filter((device) => device.name.toLowerCase() === wanted);
  if (named.length > 0) return named;
  // A longer number is a model, as in "4090".
  if (/^\d{1,2}$/.test(wanted)) return devices.filter((device) => device.index === Number(wanted));
  // PoCL's platform spells its name out.
  const text = wanted === 'pocl' ? POCL_PLATFORM : wanted;
  return devices.filter((device) => fullName(device).includes(text));
}

/** The best device that matches: a discrete GPU, an integrated one, then a CPU. A simulator must be named. */
export function chooseDevice(devices: readonly DeviceInfo[], selector: DeviceSelector = ''): DeviceInfo {
  const wanted = String(selector).trim().toLowerCase();
  const [best] = matching(devices, wanted).sort((a, b) => rank(a) - rank(b) || speed(b) - speed(a));
  if (best) return best;
  const list = devices.map((device) => `${device.index}: ${device.name} (${device.type})`).join('; ') || 'none';
  fail('device-not-found', {
    message: `${wanted ? `No device matches "${selector}"` : 'There is no real device'}. The devices are ${list}.`,
  });
}
