/** Planes that are made from a volume. They have their channels interleaved, whether those are colour or stains. */
import { copySamples, sizesOf, stepsOf, stridedFrom } from '../../../common/boxes.js';
import { fail } from '../../../common/findings/failure.js';
import { SAMPLE_ARRAYS, type Picture } from '../../../common/picture.js';
import type { Section } from '../../../common/view/protocol.js';
import { requireInside } from './raster.js';

export const blankLike = (
  { channels, type }: Pick<Picture, 'channels' | 'type'>,
  width: number,
  height: number,
): Picture => ({
  width,
  height,
  channels,
  type,
  data: new SAMPLE_ARRAYS[type](width * height * channels),
});

/** All its planes, one below the other. */
export function stacked(picture: Picture): Picture {
  const { width, height, depth = 1, times = 1, channels, stains, type, data } = picture;
  if (!stains || channels === 1) return { width, height: height * depth * times, channels, type, data };
  const plane = blankLike(picture, width, height * depth * times);
  const steps = stepsOf({ ...picture, stains: undefined });
  copySamples(stridedFrom(picture), { data: plane.data, offset: 0, steps }, sizesOf(picture));
  return plane;
}

/** Keeps in `peaks` the greater of the two, or with a `sign` of -1 the lesser. NaN gives way to any number. */
export function keepPeaks(peaks: Picture['data'], samples: Picture['data'], sign: number): void {
  for (let start = 0; start < samples.length; start += peaks.length) {
    for (let i = 0; i < peaks.length; i++) {
      const value = samples[start + i]!;
      if (sign * value > sign * peaks[i]! || Number.isNaN(peaks[i])) peaks[i] = value;
    }
  }
}

/** `sign` is that of the slope from stored to shown values. */
export function sectionOf(volume: Picture, section: Section, sign = 1): Picture {
  const { width, height, depth = 1, times = 1, channels } = volume;
  if (times > 1) fail('view-refused', { message: 'A section is of one point in time.', fix: 'Choose one.' });
  if (section === 'max') {
    const peaks = volume.data.slice(0, width * height * channels);
    keepPeaks(peaks, volume.data.subarray(peaks.length), sign);
    return stacked({ ...volume, depth: 1, data: peaks });
  }
  const isRow = section.cut === 'xz';
  const line = isRow ? { x: 0, y: section.at, width, height: 1 } : { x: section.at, y: 0, width: 1, height };
  requireInside(line, volume);
  const plane = isRow ? blankLike(volume, width, depth) : blankLike(volume, depth, height);
  const { x: across, y: down } = stepsOf(plane);
  const steps = { t: 0, c: 1, x: across, y: down, z: isRow ? down : across };
  const sizes = { ...sizesOf(volume), x: line.width, y: line.height };
  copySamples(stridedFrom(volume, { x: line.x, y: line.y }), { data: plane.data, offset: 0, steps }, sizes);
  return plane;
}
