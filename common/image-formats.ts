/** OpenCL's image formats by name. */
import type { ImageFormat } from './device.js';
import { fail } from './findings/failure.js';

const FIRST_ORDER = 0x10b0;
/** The channels of each order, listed as OpenCL numbers them. */
const ORDERS: Record<string, number> = {
  R: 1,
  A: 1,
  RG: 2,
  RA: 2,
  RGB: 3,
  RGBA: 4,
  BGRA: 4,
  ARGB: 4,
  INTENSITY: 1,
  LUMINANCE: 1,
  Rx: 2,
  RGx: 3,
  RGBx: 4,
  DEPTH: 1,
  DEPTH_STENCIL: 1,
  sRGB: 3,
  sRGBx: 4,
  sRGBA: 4,
  sBGRA: 4,
  ABGR: 4,
};

const FIRST_TYPE = 0x10d0;
/** The array that holds each type, likewise. An element of a packed type is a whole pixel. */
const TYPES = {
  SNORM_INT8: Int8Array,
  SNORM_INT16: Int16Array,
  UNORM_INT8: Uint8Array,
  UNORM_INT16: Uint16Array,
  UNORM_SHORT_565: Uint16Array,
  UNORM_SHORT_555: Uint16Array,
  UNORM_INT_101010: Uint32Array,
  SIGNED_INT8: Int8Array,
  SIGNED_INT16: Int16Array,
  SIGNED_INT32: Int32Array,
  UNSIGNED_INT8: Uint8Array,
  UNSIGNED_INT16: Uint16Array,
  UNSIGNED_INT32: Uint32Array,
  HALF_FLOAT: Uint16Array,
  FLOAT: Float32Array,
  UNORM_INT24: Uint32Array,
  UNORM_INT_101010_2: Uint32Array,
};

const isPacked = (type: string): boolean => /^UNORM_(SHORT|INT)_/.test(type);

export const describeFormat = ({ order, type }: ImageFormat): string => `${order} ${type}`;

/** Undefined for a vendor's own format. */
export function formatOfCodes(orderCode: number, typeCode: number): ImageFormat | undefined {
  const order = Object.keys(ORDERS)[orderCode - FIRST_ORDER];
  const type = Object.keys(TYPES)[typeCode - FIRST_TYPE];
  return order && type ? { order, type } : undefined;
}

export function codesOfFormat(format: ImageFormat): [order: number, type: number] {
  const order = Object.keys(ORDERS).indexOf(format.order);
  const type = Object.keys(TYPES).indexOf(format.type);
  if (order < 0 || type < 0) {
    fail('driver-refused-image', {
      message: `OpenCL has no image format ${describeFormat(format)}.`,
      fix: 'Name an order such as R or RGBA, and a type such as UNORM_INT8 or FLOAT.',
    });
  }
  return [FIRST_ORDER + order, FIRST_TYPE + type];
}

export const arrayOfFormat = ({ type }: ImageFormat) => TYPES[type as keyof typeof TYPES];

export function pixelBytes(format: ImageFormat): number {
  return arrayOfFormat(format).BYTES_PER_ELEMENT * (isPacked(format.type) ? 1 : ORDERS[format.order]!);
}
