import type { PictureWriter, Reader } from '../format.js';
import { reasonOf } from '../refusal.js';
import { loadWithVips, saveWithVips } from '../vips.js';

/** libjpeg only warns of lost data, and makes the pixels up. These warnings, which cameras cause, lose nothing. */
const HARMLESS = /extraneous bytes|unknown JFIF revision|invalid SOS parameters|unknown Adobe color transform/i;

export const jpeg: Reader & PictureWriter = {
  recognises: (head) => head.startsWith('\xff\xd8\xff'),
  async read(input) {
    try {
      return await loadWithVips(input, 'jpegloadSource', 'warning');
    } catch (thrown) {
      if (!HARMLESS.test(reasonOf(thrown))) throw thrown;
      return loadWithVips(input, 'jpegloadSource');
    }
  },
  encodePicture: (picture, quality = 95) =>
    saveWithVips(picture, (image, target) => image.jpegsaveTarget(target, { Q: quality, keep: 'none' })),
};
