/** The input at another size, for a sweep. It is cut or repeated, never resampled, so that its content stays alike. */
import { SAMPLE_ARRAYS, type Picture } from '../../../../common/picture.js';
import type { Size } from '../../../../common/profile/profile.js';
import type { RunRequest } from '../../../../common/run/request.js';
import { crop } from '../../pixels/crop.js';
import type { HostStore } from '../../store.js';

function tiled(picture: Picture, { width, height }: Size): Picture {
  const { depth = 1, channels, type } = picture;
  const data = new SAMPLE_ARRAYS[type](width * height * depth * channels);
  for (let y = 0; y < height * depth; y++) {
    const start =
      (Math.floor(y / height) * picture.height + ((y % height) % picture.height)) * picture.width * channels;
    for (let x = 0; x < width; x += picture.width) {
      const row = picture.data.subarray(start, start + Math.min(picture.width, width - x) * channels);
      data.set(row, (y * width + x) * channels);
    }
  }
  return { ...picture, width, height, data };
}

/** The device manager numbers held pictures from 1. */
const RESIZED = { kind: 'held', id: 0 } as const;

export async function withResizedInput(request: RunRequest, size: Size, store: HostStore): Promise<RunRequest> {
  if (!request.input) return request;
  const stored = await store.picture(request.input);
  store.put(RESIZED, { ...stored, pages: 1, picture: tiled(crop(stored.picture, request.region), size) });
  return { ...request, input: RESIZED, region: undefined };
}
