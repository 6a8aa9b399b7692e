/** An image's format, from the calls made on it, the picture, and what the device offers. */
import { CHANNEL_COUNTS, type SampleWord, type StatedFormat } from '../bindings/binding.js';
import { CHANNEL_TYPES, type DeviceInfo } from '../device.js';
import { counted } from '../digits.js';
import { fail } from '../findings/failure.js';
import type { SampleType } from '../picture.js';
import type { ImageCall, Parameter } from '../source/facts.js';
import { bytesFor, extentOf, orderOf, refusePlanes } from './buffer-format.js';
import { imageTypeOf } from './image-types.js';
import type { Sample } from './layout.js';
import type { Memory, PixelFormat } from './plan.js';

export type CallFamily = 'f' | 'ui' | 'i';

export const familyOfCall = ({ suffix }: ImageCall): CallFamily => (suffix === 'h' ? 'f' : suffix);

export function familyOfFormat({ sample, normalized }: PixelFormat): CallFamily {
  if (normalized || sample.startsWith('f')) return 'f';
  return sample.startsWith('u') ? 'ui' : 'i';
}

/** The narrowest format of the calls' family that holds every value of a type. */
const HOLDING: Record<CallFamily, Partial<Record<Sample, SampleWord>> & { other: SampleWord }> = {
  f: { u8: 'unorm8', u16: 'unorm16', other: 'f32' },
  ui: { u8: 'u8', i8: 'u8', u16: 'u16', i16: 'u16', other: 'u32' },
  i: { i8: 'i8', u8: 'i16', i16: 'i16', other: 'i32' },
};

function familyOf({ usage }: Parameter): CallFamily {
  return usage.imageCalls[0] ? familyOfCall(usage.imageCalls[0]) : 'f';
}

export function holdingSample(family: CallFamily, type: Sample): SampleWord {
  return HOLDING[family][type] ?? HOLDING[family].other;
}

export interface ImageWish {
  parameter: Parameter;
  device: DeviceInfo;
  size: readonly number[];
  stated: StatedFormat;
}

function offered({ parameter: { type }, device }: ImageWish, order: string, channelType: string | undefined): boolean {
  const access = type.kind === 'image' ? type.access : 'read';
  const { read, write } = device.imageFormats;
  return (access === 'read_write' ? [read, write] : [access === 'read' ? read : write]).every((formats) =>
    formats.some((format) => format.order === order && format.type === channelType),
  );
}

/** Takes the wanted channel order if the device has it, and pads to RGBA if not. */
function imageOf(wish: ImageWish, word: SampleWord, inferredChannels: number): Memory {
  const { device, size, stated } = wish;
  if (stated.planar) refusePlanes('an image');
  const channels = stated.channels ? CHANNEL_COUNTS[stated.channels] : inferredChannels;
  const type = CHANNEL_TYPES[word];
  const wanted = stated.channels?.startsWith('bgr') ? 'BGRA' : ['R', 'RG'][channels - 1];
  const order = [wanted, 'RGBA'].find((each) => each && channels <= 4 && offered(wish, each, type));
  if (!order || !type) {
    return fail('image-format-unsupported', {
      message: `${device.name} has no image format for ${counted(channels, 'channel')} of ${word}.`,
      fix:
        word === 'f64'
          ? 'No OpenCL image holds doubles: use f32, or a buffer.'
          : 'Choose another format, or use a buffer.',
    });
  }
  const normalized = word === 'unorm8' || word === 'unorm16';
  const sample = normalized ? (word === 'unorm8' ? 'u8' : 'u16') : word;
  const format = {
    sample,
    order: order === 'BGRA' ? 'bgra' : orderOf(channels),
    channels,
    stride: order.length,
    normalized,
  } as const;
  const { parameter } = wish;
  const memory = { ...extentOf(size), format, image: { order, type }, imageType: imageTypeOf(parameter) };
  if (memory.depth && memory.imageType === 'image2d_t') {
    fail('binding-mismatch', {
      message: `${parameter.name} is an image2d_t, and cannot hold the ${memory.depth} slices of a volume in a pass that uses its depth.`,
      fix: `Declare ${parameter.name} as an image3d_t, or run on each plane (--planes on the command line).`,
    });
  }
  return { ...memory, bytes: bytesFor(memory) };
}

export function inputImage(
  wish: ImageWish,
  picture: { channels: number; type: SampleType },
  isScaled: boolean,
): Memory {
  const family = familyOf(wish.parameter);
  const word = wish.stated.sample ?? (isScaled && family === 'f' ? 'f32' : holdingSample(family, picture.type));
  const widens = picture.channels === 3 || (picture.channels === 1 && wish.parameter.usage.namesOtherComponents);
  return imageOf(wish, word, widens ? 4 : picture.channels);
}

export function listImage(wish: ImageWish): Memory {
  return imageOf(wish, HOLDING[familyOf(wish.parameter)].other, wish.parameter.usage.namesOtherComponents ? 4 : 1);
}

/** Floating results get f32, so that a gradient keeps its sign; integer results follow the input's depth. */
export function outputImage(wish: ImageWish, input: Memory | undefined): Memory {
  const family = familyOf(wish.parameter);
  const word = wish.stated.sample ?? (family === 'f' ? 'f32' : holdingSample(family, input?.format.sample ?? 'u8'));
  const channels = input?.format.channels ?? 4;
  return imageOf(wish, word, channels === 3 ? 4 : channels);
}
