import { fail } from '../../../common/findings/failure.js';
import { SAMPLE_ARRAYS, type Picture, type Shape, type Rect } from '../../../common/picture.js';

export function checkRegion({ width, height }: Shape, region: Rect): void {
  if (region.x + region.width <= width && region.y + region.height <= height) return;
  fail('region-outside-picture', {
    message: `The region of ${region.width}×${region.height} at (${region.x}, ${region.y}) does not lie within the picture of ${width}×${height}.`,
    fix: 'Choose the region again, or run on the whole picture.',
  });
}

export function crop(picture: Picture, region: Rect | undefined): Picture {
  if (!region) return picture;
  checkRegion(picture, region);
  const { channels, type } = picture;
  const { width, height } = region;
  const data = new SAMPLE_ARRAYS[type](width * height * channels);
  for (let y = 0; y < height; y++) {
    const start = ((region.y + y) * picture.width + region.x) * channels;
    data.set(picture.data.subarray(start, start + width * channels), y * width * channels);
  }
  return { width, height, channels, type, data };
}
