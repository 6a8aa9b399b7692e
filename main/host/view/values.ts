/** Exact samples of a small rectangle or along a line. */
import type { Rect } from '../../../common/picture.js';
import type { Profile, ViewRequest } from '../../../common/view/protocol.js';
import { readArea } from './planes.js';
import { requireInside, type Raster } from './raster.js';
import type { Reading } from './reading.js';

const MAX_PROFILE_POINTS = 1 << 17;

export function readValues(raster: Raster, rect: Rect): Float64Array {
  requireInside(rect, raster);
  const read = raster.reader(rect);
  const stride = rect.width * raster.channels;
  const values = new Float64Array(stride * rect.height);
  for (let y = 0; y < rect.height; y++) values.set(read(rect.y + y), y * stride);
  return values;
}

/** One pixel for each step along the line's longer axis, with no interpolation. */
export async function readProfile({ from, to, ...plane }: ViewRequest<'profile'>, reading: Reading): Promise<Profile> {
  const corner = { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y) };
  const box = { ...corner, width: Math.abs(to.x - from.x) + 1, height: Math.abs(to.y - from.y) + 1 };
  const { picture, rect } = await readArea(reading, plane, box);
  requireInside(rect, picture);
  const origin = (rect.y - box.y) * picture.width + rect.x - box.x;
  const steps = Math.min(Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)), MAX_PROFILE_POINTS);
  const along = (start: number, end: number) =>
    new Int32Array(steps + 1).map((_, step) => Math.round(start + ((end - start) * step) / (steps || 1)));
  const [x, y] = [along(from.x, to.x), along(from.y, to.y)];
  const channels = Array.from({ length: picture.channels }, (_, channel) =>
    new Float64Array(steps + 1).map(
      (_, i) => picture.data[(origin + y[i]! * picture.width + x[i]!) * picture.channels + channel]!,
    ),
  );
  return { x, y, channels };
}
