/** A picture is shown and measured in the units of its rescale, such as a CT's Hounsfield units. */
import { perObject } from '../../../common/per-object.js';
import { isFloat, SAMPLE_ARRAYS, SAMPLE_RANGES } from '../../../common/picture.js';
import type { StoredPicture } from '../store.js';

export const rescaled = perObject((stored: StoredPicture): StoredPicture => {
  const { picture, rescale } = stored;
  if (!rescale || (rescale.slope === 1 && rescale.intercept === 0)) return stored;
  const { slope, intercept } = rescale;
  // Whole values stay integers, whose histogram has bins of equally many values.
  const fits = SAMPLE_RANGES[picture.type].every((end) => Math.abs(end * slope + intercept) < 2 ** 31);
  const type = !isFloat(picture.type) && fits && [slope, intercept].every(Number.isInteger) ? 'i32' : 'f64';
  const data = new SAMPLE_ARRAYS[type](picture.data);
  for (let i = 0; i < data.length; i++) data[i] = data[i]! * slope + intercept;
  return { ...stored, picture: { ...picture, type, data } };
});
