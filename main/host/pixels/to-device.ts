/** Lays a picture out as a parameter wants it. Values are kept unless the binding scales them, and never wrapped. */
import { fail } from '../../../common/findings/failure.js';
import { isFloat, SAMPLE_ARRAYS, SAMPLE_RANGES, type Picture, type Samples } from '../../../common/picture.js';
import { pixelsIn } from '../../../common/plan/buffer-format.js';
import { C_NAMES, isFloatSample, type Sample } from '../../../common/plan/layout.js';
import { fullScale } from '../../../common/plan/memory.js';
import type { Conversion, PixelFormat } from '../../../common/plan/plan.js';
import { pixelLoops } from '../../opencl/pixel-loops.js';
import { deferredGrey } from './deferred.js';
import { asBytes, carrierOf, storedBytes } from './samples.js';
import { borrow, giveBack } from './spare.js';

/** Where a stored sample comes from: a channel of the picture, or one of these. */
type Origin = number | 'luma' | 'opaque' | 'zero';

export function originsOf({ order, channels, stride }: PixelFormat, from: number): Origin[] {
  if (!order) return Array.from({ length: channels }, (_, channel) => channel);
  const [r, g, b]: [number, number, number] = from < 3 ? [0, 0, 0] : [0, 1, 2];
  const alpha = from === 2 || from === 4 ? from - 1 : 'opaque';
  const grey = from < 3 ? 0 : 'luma';
  const origins = {
    grey: [grey, grey, grey, 'opaque'],
    rg: [0, from === 1 ? 0 : 1, 'zero', 'opaque'],
    rgb: [r, g, b, 'opaque'],
    bgr: [b, g, r, 'opaque'],
    rgba: [r, g, b, alpha],
    bgra: [b, g, r, alpha],
  } satisfies Record<string, Origin[]>;
  return origins[order].slice(0, stride);
}

export function rangeOf(sample: Sample): readonly [number, number] {
  if (sample === 'f16') return [-65504, 65504];
  if (sample === 'i64' || sample === 'u64') return [sample === 'u64' ? 0 : -(2 ** 63), 2 ** 63];
  return SAMPLE_RANGES[sample];
}

/** Of the channels that the parameter gets. */
function survey({ data, channels }: Picture, format: PixelFormat): { least: number; most: number; whole: boolean } {
  const origins = originsOf(format, channels);
  const taken = new Set(origins.includes('luma') ? [0, 1, 2] : origins.filter((each) => typeof each === 'number'));
  let [least, most, whole] = [Infinity, -Infinity, true];
  for (const channel of taken) {
    for (let i = channel; i < data.length; i += channels) {
      const value = data[i]!;
      if (!Number.isInteger(value)) whole = false;
      if (value < least && value > -Infinity) least = value;
      if (value > most && value < Infinity) most = value;
    }
  }
  return { least, most, whole };
}

function checkFit(picture: Picture, format: PixelFormat, { scale, offset, lossy }: Conversion, argument: string): void {
  const [{ type }, { sample, normalized }] = [picture, format];
  const [low, high] = rangeOf(sample)
    .map((bound) => bound * scale + offset)
    .sort((a, b) => a - b) as [number, number];
  const needsWhole = !isFloatSample(sample) && !normalized;
  const [typeLow, typeHigh] = SAMPLE_RANGES[type];
  if (lossy || (typeLow >= low && typeHigh <= high * (1 + 1e-12))) return;
  const { least, most, whole } = survey(picture, format);
  if (least >= low && most <= high * (1 + 1e-12) && (whole || !needsWhole)) return;
  if (offset !== 0 || scale < 0) {
    fail('picture-does-not-fit', {
      message: `The picture's rescaled values go from ${(least - offset) / scale} to ${(most - offset) / scale}, which ${argument} (${C_NAMES[sample]}) cannot hold.`,
      fix: `Declare ${argument} with float, or add range(low, high).`,
      argument,
    });
  }
  const [from, to] = [least, most].map((value) => Number(value.toPrecision(isFloat(type) ? 6 : 10))) as [
    number,
    number,
  ];
  // Whole bits read better than a picture's chance maximum, and suit the next picture from the same camera too.
  const top = isFloat(type) ? Math.max(to, 1) : 2 ** Math.ceil(Math.log2(Math.max(to, 1) + 1)) - 1;
  const binding = `input(range(${Math.min(from, 0)}, ${top}))`;
  const holds = normalized
    ? `${Number(low.toPrecision(6))} to ${Number(high.toPrecision(6))}`
    : `${needsWhole ? 'whole numbers from ' : ''}${low} to ${high}`;
  fail('picture-does-not-fit', {
    message: `The picture has ${type} values from ${from} to ${to}, and ${argument} (${normalized ? 'a unorm image' : C_NAMES[sample]}) holds ${holds}.`,
    fix: `Scale them with ${binding}, or declare ${argument} with ${C_NAMES[type]}.`,
    argument,
    remedy: { label: `Scale with ${binding}`, kind: 'bind', argument, binding },
  });
}

function copyLane(from: Samples, start: number, step: number, to: Samples, lane: number, stride: number): void {
  if (step === 1 && stride === 1) to.set(from.subarray(start, start + to.length));
  else for (let i = lane, at = start; i < to.length; i += stride, at += step) to[i] = from[at]!;
}

function fillLane(to: Samples, lane: number, stride: number, value: number): void {
  for (let i = lane; i < to.length; i += stride) to[i] = value;
}

/** The short cut from bytes to bytes, which every camera frame takes. */
function relayBytes(
  from: Uint8Array,
  channels: number,
  origins: Origin[],
  constants: Record<'zero' | 'opaque', number>,
  to: Uint8Array,
): void {
  const lanes = Int32Array.from(origins, (origin) =>
    origin === 'luma' ? 0 : typeof origin === 'number' ? origin : ~constants[origin],
  );
  if (!origins.includes('luma')) pixelLoops().relay(from, channels, lanes, to);
  else if (origins.length === 1) pixelLoops().luma(from, channels, to);
  else {
    const grey = new Uint8Array(borrow(from.length / channels));
    pixelLoops().luma(from, channels, grey);
    pixelLoops().relay(grey, 1, lanes, to);
    giveBack(grey);
  }
}

function converted(picture: Picture, format: PixelFormat, conversion: Conversion): Samples {
  const { data, channels } = picture;
  const { sample, stride } = format;
  const { scale, offset } = conversion;
  const Kind = SAMPLE_ARRAYS[carrierOf(sample)];
  const to = new Kind(borrow(pixelsIn(picture) * stride * Kind.BYTES_PER_ELEMENT));
  const [low, high] = rangeOf(sample);
  const isScaled = scale !== 1 || offset !== 0;
  const store = isFloatSample(sample)
    ? (value: number) => (value - offset) / scale
    : (value: number) => Math.min(high, Math.max(low, Math.round((value - offset) / scale) || 0));
  const origins = originsOf(format, channels);
  const constants = { zero: 0, opaque: isScaled ? fullScale(sample) : store(fullScale(picture.type)) };
  if (data instanceof Uint8Array && to instanceof Uint8Array && !isScaled && Math.max(channels, stride) <= 4) {
    relayBytes(data, channels, origins, constants, to);
    return to;
  }
  origins.forEach((origin, lane) => {
    if (origin === 'zero' || origin === 'opaque') fillLane(to, lane, stride, constants[origin]);
    else if (origin !== 'luma' && !isScaled && !conversion.lossy) copyLane(data, origin, channels, to, lane, stride);
    else if (origin !== 'luma')
      for (let i = lane, at = origin; i < to.length; i += stride, at += channels) to[i] = store(data[at]!);
    else {
      for (let i = lane, at = 0; i < to.length; i += stride, at += channels) {
        to[i] = store((299 * data[at]! + 587 * data[at + 1]! + 114 * data[at + 2]!) / 1000);
      }
    }
  });
  return to;
}

function inPlanes(interleaved: Samples, { sample, stride }: PixelFormat, pixels: number): Samples {
  const planes = new SAMPLE_ARRAYS[carrierOf(sample)](borrow(interleaved.byteLength));
  for (let plane = 0; plane < planes.length / pixels; plane++) {
    const lane = plane % stride;
    copyLane(
      interleaved,
      (plane - lane) * pixels + lane,
      stride,
      planes.subarray(plane * pixels, (plane + 1) * pixels),
      0,
      1,
    );
  }
  giveBack(interleaved);
  return planes;
}

const keepsValues = ({ type }: Picture, { sample }: PixelFormat, { scale, offset }: Conversion): boolean =>
  sample === type && scale === 1 && offset === 0;

/** Whether the picture's own bytes are right as they are. */
export function isReady(picture: Picture, format: PixelFormat, conversion: Conversion): boolean {
  const isInOrder = originsOf(format, picture.channels).every((origin, lane) => origin === lane);
  return !format.planar && format.stride === picture.channels && isInOrder && keepsValues(picture, format, conversion);
}

/** Shares the bytes of a picture that is ready. */
export function toDevice(picture: Picture, format: PixelFormat, conversion: Conversion, argument: string): Uint8Array {
  if (isReady(picture, format, conversion)) return asBytes(picture.data);
  const isPlainGrey = format.order === 'grey' && format.stride === 1 && keepsValues(picture, format, conversion);
  const grey = isPlainGrey && deferredGrey(picture);
  if (grey) return grey;
  checkFit(picture, format, conversion, argument);
  const samples = converted(picture, format, conversion);
  return storedBytes(
    format.planar ? inPlanes(samples, format, picture.width * picture.height) : samples,
    format.sample,
  );
}
