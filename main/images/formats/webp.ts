import { loadFrame } from '../animation.js';
import type { Reader } from '../format.js';

export const webp: Reader = {
  recognises: (head) => /^RIFF.{4}WEBP/s.test(head),
  read(input, page) {
    input.require(8, input.read(4, 4).readUInt32LE());
    return loadFrame(input, 'webploadSource', page, 'error');
  },
};
