import { checkShape, type PictureWriter, type Reader } from '../../format.js';
import { damaged, Refusal, truncated } from '../../refusal.js';
import { loadWithVips } from '../../vips.js';
import { PNG_SIGNATURE } from './layout.js';
import { readPlain } from './plain.js';
import { pictureAsPng } from './write.js';

export const png: Reader & PictureWriter = {
  encodePicture: pictureAsPng,
  recognises: (head) => head.startsWith('\x89PNG'),
  async read(input) {
    // libpng gives no cause for a file that is too large, cut short or copied as text.
    const head = input.read(0, 24);
    if (!head.toString('latin1').startsWith(PNG_SIGNATURE))
      damaged('its line endings were changed, as if it were text');
    const [width, height] = [head.readUInt32BE(16), head.readUInt32BE(20)];
    checkShape({ width, height, channels: 1, type: 'u8' });
    try {
      return readPlain(input, width, height) ?? (await loadWithVips(input, 'pngloadSource'));
    } catch (thrown) {
      const isDamaged = thrown instanceof Refusal && thrown.code === 'picture-damaged';
      if (isDamaged && !input.read(input.size - 12).includes('IEND')) truncated();
      throw thrown;
    }
  },
};
