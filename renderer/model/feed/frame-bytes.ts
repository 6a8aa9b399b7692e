/** Takes a frame's bytes as they are, since YUV is half the size of RGB on its way to the host. */
import { frameFormatSchema, type ColourCoding, type Frame } from '../../../common/view/frame.js';
import { upright } from '../../../common/view/upright.js';

/** For a camera whose layout only Chromium knows. */
function drawn(frame: VideoFrame, number: number): Frame {
  const { displayWidth: width, displayHeight: height } = frame;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(frame, 0, 0, width, height);
  const data = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  const planes = [{ offset: 0, stride: 4 * width }];
  return { number, width, height, format: 'RGBX', matrix: 'gbr', fullRange: true, planes, data };
}

/** Closes the frame. `spare` is a buffer that is no longer needed. */
export async function frameBytes(
  frame: VideoFrame,
  coding: ColourCoding,
  number: number,
  spare?: Frame['data'],
): Promise<Frame> {
  try {
    // A plane of alpha comes last, and is left unread.
    const format = frameFormatSchema.safeParse(frame.format?.replace(/(?<=\d)A/, '')).data;
    if (!format) return drawn(frame, number);
    const { width, height } = frame.visibleRect!;
    const size = frame.allocationSize();
    const data = spare?.length === size ? spare : new Uint8Array(size);
    const planes = await frame.copyTo(data);
    return upright({ number, width, height, format, ...coding, planes, data }, frame);
  } finally {
    frame.close();
  }
}
