/** What a driver tells of a device, as plain data. */

export type DeviceType = 'gpu' | 'cpu' | 'accelerator' | 'other';

/** OpenCL's names without `CL_`: `R`, `RG`, `RGBA`, `BGRA`, ... and `UNORM_INT8`, `UNSIGNED_INT16`, `FLOAT`, ... */
export interface ImageFormat {
  order: string;
  type: string;
}

export const IMAGE_TYPES = [
  'image1d_t',
  'image1d_buffer_t',
  'image1d_array_t',
  'image2d_t',
  'image2d_array_t',
  'image3d_t',
] as const;
export type ImageType = (typeof IMAGE_TYPES)[number];

export interface DeviceLimits {
  computeUnits: number;
  clockMHz: number;
  globalMemoryBytes: number;
  allocationBytes: number;
  localMemoryBytes: number;
  constantMemoryBytes: number;
  constantArguments: number;
  parameterBytes: number;
  workGroupSize: number;
  workItemSizes: number[];
  /** Those of images are all 0 on a device without them. */
  imageWidth: number;
  imageHeight: number;
  image3dWidth: number;
  image3dHeight: number;
  image3dDepth: number;
  imageLayers: number;
  imageBufferPixels: number;
}

/** The sides of the largest image of a type. Layers count as its last side. */
export function largestImage(type: ImageType, limits: DeviceLimits): number[] {
  const { imageWidth, imageHeight, imageLayers } = limits;
  return {
    image1d_t: [imageWidth],
    image1d_buffer_t: [limits.imageBufferPixels],
    image1d_array_t: [imageWidth, imageLayers],
    image2d_t: [imageWidth, imageHeight],
    image2d_array_t: [imageWidth, imageHeight, imageLayers],
    image3d_t: [limits.image3dWidth, limits.image3dHeight, limits.image3dDepth],
  }[type];
}

export interface DeviceInfo {
  /** Position in the list of all devices of all platforms. */
  index: number;
  name: string;
  vendor: string;
  type: DeviceType;
  platform: { name: string; vendor: string; version: string };
  version: string;
  driverVersion: string;
  languageVersion: string;
  extensions: string[];
  /** The device works in the computer's own memory, as CPUs and integrated GPUs do. */
  unifiedMemory: boolean;
  limits: DeviceLimits;
  /** The 2-D image formats that a kernel can read, and write. */
  imageFormats: { read: ImageFormat[]; write: ImageFormat[] };
}

/** OpenCL's name for each kind of sample that an image can hold. */
export const CHANNEL_TYPES: Partial<Record<string, string>> = {
  u8: 'UNSIGNED_INT8',
  u16: 'UNSIGNED_INT16',
  u32: 'UNSIGNED_INT32',
  i8: 'SIGNED_INT8',
  i16: 'SIGNED_INT16',
  i32: 'SIGNED_INT32',
  f16: 'HALF_FLOAT',
  f32: 'FLOAT',
  unorm8: 'UNORM_INT8',
  unorm16: 'UNORM_INT16',
};

/** The stack that a CPU driver's threads are given. It is only addresses until a kernel uses it. */
export const CPU_STACK_BYTES = 1 << 30;

export interface DeviceList {
  devices: DeviceInfo[];
  /** The index of the device that runs when none is named. */
  preferred: number;
}
