/** A device in words, for the terminal and the window. */
import type { DeviceInfo } from './device.js';
import { showBytes, showSizes } from './sizes.js';

export function factsOf({ limits, platform, ...device }: DeviceInfo): [name: string, value: string][] {
  const { imageWidth, imageHeight, image3dWidth, image3dHeight, image3dDepth } = limits;
  return Object.entries({
    Kind: `${device.type.toUpperCase()}, by ${device.vendor}`,
    Platform: `${platform.name}, ${platform.version}`,
    Version: device.version,
    Driver: device.driverVersion,
    Language: `${device.languageVersion}, ${device.extensions.includes('cl_khr_fp64') ? 'with' : 'without'} double`,
    'Compute units': `${limits.computeUnits} at ${limits.clockMHz} MHz`,
    'Global memory': `${showBytes(limits.globalMemoryBytes)}${device.unifiedMemory ? ', shared with the computer' : ''}`,
    'Largest buffer': showBytes(limits.allocationBytes),
    'Local memory': showBytes(limits.localMemoryBytes),
    'Constant memory': `${showBytes(limits.constantMemoryBytes)}, in up to ${limits.constantArguments} arguments`,
    'Arguments by value': showBytes(limits.parameterBytes),
    'Work-group': `${limits.workGroupSize} work-items, within ${showSizes(limits.workItemSizes)}`,
    'Largest images': imageWidth
      ? `${showSizes([imageWidth, imageHeight])} and ${showSizes([image3dWidth, image3dHeight, image3dDepth])}`
      : 'It has no images.',
  });
}
