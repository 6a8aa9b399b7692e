import { boxOf, cut, paste } from '../../../common/boxes.js';
import { SAMPLE_ARRAYS, type Picture, type Rect } from '../../../common/picture.js';
import type { PictureSource } from '../../../common/plan/plan.js';

export const crop = (picture: Picture, rect: Rect | undefined): Picture => cut(picture, boxOf(picture, { rect }));

/** It shares the volume's samples. */
function sliceAt({ depth = 1, ...volume }: Picture, slice: number): Picture {
  const length = volume.data.length / depth;
  return { ...volume, data: volume.data.subarray(slice * length, (slice + 1) * length) };
}

/** Stains lie in planes, and a kernel gets them as it does colours. */
function interleaved(picture: Picture): Picture {
  if (!picture.stains || picture.channels === 1) return picture;
  const pixels = { ...picture, stains: undefined, data: new SAMPLE_ARRAYS[picture.type](picture.data.length) };
  paste(pixels, picture, {});
  return pixels;
}

/** The pixels that a source stands for. `slice` counts only for one that is used slice by slice. */
export function pixelsOf(picture: Picture, { region: rect, channel, slices }: PictureSource, slice = 0): Picture {
  const whole = slices ? sliceAt(picture, slice) : picture;
  return interleaved(cut(whole, boxOf(whole, { rect, channel })));
}
