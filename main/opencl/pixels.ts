/** Describes an image or a matrix by its channels and sample type, as pictures and ICL do. */
import { CHANNEL_TYPES, type ImageFormat } from '../../common/device.js';
import { fail } from '../../common/findings/failure.js';
import { SAMPLE_ARRAYS, SAMPLE_TYPES, type SampleType } from '../../common/picture.js';
import { bytesOf } from './memory.js';
import { lookUp } from './resource.js';

/** `read_imageui` reads the `u` types, `read_imagei` the `i` types, and `read_imagef` the rest. */
export type PixelType = SampleType | 'f16' | 'unorm8' | 'unorm16';

/** A picture from `readImage` is one. */
export interface Pixels {
  width: number;
  height: number;
  /** 1 by default. */
  channels?: number;
  /** By default that of the data, or else `u8`. */
  type?: PixelType;
  /** ICL's numbers in place of a type: 0 to 4 are u8, i16, i32, f32 and f64. */
  depth?: number;
  /** Interleaved, top row first, without padding. */
  data?: ArrayBufferView;
}

const DEPTHS: Record<number, PixelType> = { 0: 'u8', 1: 'i16', 2: 'i32', 3: 'f32', 4: 'f64' };
const ARRAYS = { ...SAMPLE_ARRAYS, f16: Uint16Array, unorm8: Uint8Array, unorm16: Uint16Array };
const ORDERS: Record<number, string> = { 1: 'R', 2: 'RG', 4: 'RGBA' };

const typeOfData = (data: unknown) => SAMPLE_TYPES.find((type) => data instanceof SAMPLE_ARRAYS[type]);

export function typeOfPixels({ type, depth, data }: Pixels): PixelType {
  if (type !== undefined) return type;
  return depth === undefined ? (typeOfData(data) ?? 'u8') : lookUp('depth', DEPTHS, depth);
}

type SampleArray = (typeof ARRAYS)[PixelType];
export const arrayOfType = (type: PixelType) => lookUp<PixelType, SampleArray>('sample type', ARRAYS, type);

/** Data must be the right length, and either plain bytes or of the stated type. */
export function checkPixelData(pixels: Pixels): void {
  const { width, height, channels = 1, data } = pixels;
  const type = typeOfPixels(pixels);
  const Samples = arrayOfType(type);
  if (!data) return;
  const [wanted, given] = [width * height * channels * Samples.BYTES_PER_ELEMENT, bytesOf(data).length];
  const givenType = typeOfData(data) ?? 'u8';
  if (given === wanted && (givenType === 'u8' || data instanceof Samples)) return;
  fail('driver-refused-transfer', {
    message: `${width} × ${height} × ${channels} samples of ${type} take ${wanted} bytes, but the data is ${given} bytes of ${givenType}.`,
    fix: `Give a ${Samples.name} of ${width * height * channels}, or correct the size, channels or type.`,
  });
}

export function formatOfPixels(pixels: Pixels): ImageFormat {
  const { channels = 1 } = pixels;
  const sample = typeOfPixels(pixels);
  const [order, type] = [ORDERS[channels], CHANNEL_TYPES[sample]];
  if (order && type) return { order, type };
  fail('driver-refused-image', {
    message: `OpenCL has no images of ${order ? sample : `${channels} channels`}.`,
    fix: `Use ${order ? Object.keys(CHANNEL_TYPES).join(', ') : '1, 2 or 4 channels'}, or a buffer or a matrix.`,
  });
}
