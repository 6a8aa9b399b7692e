/** The frames that the page still has, whose plain view it draws itself: fetching that would double the traffic. */
import { drawFrame } from '../../../common/view/draw-frame.js';
import { yuvFormatOf, type Frame } from '../../../common/view/frame.js';
import type { TileRequest } from '../../../common/view/protocol.js';
import { isReduced } from '../../../common/view/viewport.js';
import type { Unpacked } from './bitmap.js';

/** The one on show, and the one that is running. */
const frames: Frame[] = [];
const scratch = { image: new ImageData(1, 1) };

/** Its bytes must stay as they are until a later frame is on show. */
export function keepAtHand(frame: Frame): void {
  if (frames.push(frame) > 2) frames.shift();
}

/** The draft that the host would give, if it is one that the page can draw. Its image is valid until the next call. */
export function draftAtHand(request: TileRequest): Unpacked | undefined {
  const { layer, width, height, values } = request;
  if (layer.kind !== 'picture' || values) return undefined;
  const { source, channel, look } = layer;
  const frame = frames.find(({ number }) => source.ref.kind === 'frame' && source.ref.number === number);
  const format = frame && yuvFormatOf(frame);
  const isPlain = channel === 'all' && look.range === 'auto' && look.colourMap === 'grey';
  if (!frame || format?.bits !== 8 || !isPlain) return undefined;
  if (scratch.image.width !== width || scratch.image.height !== height) scratch.image = new ImageData(width, height);
  const { image } = scratch;
  drawFrame(frame, format, request, new Uint32Array(image.data.buffer));
  return { image, translucent: false, range: { low: 0, high: 255 }, final: !isReduced(request) };
}
