/** The host's two conversions of pixels, described so that a program can repeat them. */
import { laneOf, orderOf } from '../../../../common/plan/buffer-format.js';
import { isFloatSample } from '../../../../common/plan/layout.js';
import type { Conversion, Memory, PixelFormat } from '../../../../common/plan/plan.js';
import { SAMPLE_ARRAYS } from '../../../../common/picture.js';
import type { Recast } from '../../../../common/recording.js';
import { carrierOf, viewOf } from '../../pixels/samples.js';
import { originsOf, rangeOf, toDevice } from '../../pixels/to-device.js';

/** From an earlier output to what a later parameter wants, which may be `only` one of its channels. */
export function recastBetween(from: PixelFormat, to: PixelFormat, conversion: Conversion, only?: number): Recast {
  const channels = only === undefined ? from.channels : 1;
  const type = carrierOf(from.sample);
  const black = { width: 1, height: 1, channels, type, data: new SAMPLE_ARRAYS[type](channels) };
  const constants = viewOf(toDevice(black, to, { ...conversion, lossy: true }, ''), to.sample);
  const origins = originsOf(to, channels);
  const lanes = Array.from({ length: to.stride }, (_, lane) => {
    const origin = origins[lane];
    if (origin === 'luma') return { from: [0, 1, 2].map((channel) => laneOf(from, channel)) };
    return typeof origin === 'number'
      ? { from: [laneOf(from, only ?? origin)] }
      : { constant: Number(constants[lane]) };
  });
  const { scale, offset, lossy } = conversion;
  const isExact = scale === 1 && offset === 0 && !lossy && !origins.includes('luma');
  return {
    from,
    to,
    lanes,
    scale,
    offset,
    range: isExact || isFloatSample(to.sample) ? undefined : rangeOf(to.sample),
  };
}

/** From memory to the picture or table that a run gives, unless its bytes are that already. */
export function recastToResult({ format: from, dimensions, records }: Memory): Recast | undefined {
  const { channels, stride, order } = from;
  const isPicture = dimensions === 2;
  const sample = isPicture || from.sample === 'f16' ? carrierOf(from.sample) : from.sample;
  if (records || (sample === from.sample && channels === stride && !(isPicture && laneOf(from, 0)))) return undefined;
  const lanes = Array.from({ length: channels }, (_, i) => ({ from: [isPicture ? laneOf(from, i) : i] }));
  const to = { ...from, sample, stride: channels, order: order && orderOf(channels) };
  return { from, to, lanes, scale: 1, offset: 0 };
}
