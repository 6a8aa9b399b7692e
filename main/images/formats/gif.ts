import { loadFrame } from '../animation.js';
import type { Reader } from '../format.js';
import { firstChannels } from '../rearrange.js';

export const gif: Reader = {
  recognises: (head) => /^GIF8[79]a/.test(head),
  async read(input, page) {
    const frame = await loadFrame(input, 'gifloadSource', page, 'warning');
    if (frame.channels === 3) return frame;
    // libvips adds alpha if any frame declares a transparent colour, used or not.
    let opaque = true;
    for (let i = 0; i < frame.data.length; i += 4) {
      if (frame.data[i + 3]) continue;
      frame.data.fill(0, i, i + 3);
      opaque = false;
    }
    return opaque ? { ...frame, ...firstChannels(frame, 3) } : frame;
  },
};
