/** Radiance HDR: three mantissas and a shared exponent for each pixel. */
import { blankPicture, type Reader } from '../format.js';
import { orient } from '../rearrange.js';
import { damaged, truncated, unsupported } from '../refusal.js';

const HEADER_BYTES = 2 ** 20;
/** The axes of the size line, in the order of EXIF's orientations. */
const AXES = ['-Y+X', '-Y-X', '+Y-X', '+Y+X', '+X-Y', '-X-Y', '-X+Y', '+X+Y'];
const SCALES = Float64Array.from({ length: 256 }, (_, exponent) => exponent && 2 ** (exponent - 136));

class Rows {
  private position = 0;
  readonly rgbe: Uint8Array;

  constructor(
    private readonly bytes: Buffer,
    private readonly width: number,
  ) {
    this.rgbe = new Uint8Array(width * 4);
  }

  private byte(): number {
    return this.bytes[this.position++] ?? truncated();
  }

  private readChannelRuns(channel: number): void {
    for (let x = 0; x < this.width;) {
      const code = this.byte();
      const end = x + (code > 128 ? code - 128 : code);
      if (end === x || end > this.width) damaged('a run does not fit its row');
      const repeated = code > 128 ? this.byte() : undefined;
      for (; x < end; x++) this.rgbe[x * 4 + channel] = repeated ?? this.byte();
    }
  }

  /** In the older encoding, the pixel (1, 1, 1, n) repeats the one before; several in a row make a larger count. */
  private readPixels(): void {
    const { rgbe } = this;
    for (let at = 0, weight = 1; at < rgbe.length;) {
      for (let c = 0; c < 4; c++) rgbe[at + c] = this.byte();
      const repeats = at > 0 && rgbe[at] === 1 && rgbe[at + 1] === 1 && rgbe[at + 2] === 1;
      const end = at + 4 * (repeats ? rgbe[at + 3]! * weight : 1);
      if (!(end <= rgbe.length)) damaged('a run does not fit its row');
      if (repeats) for (; at < end; at++) rgbe[at] = rgbe[at - 4]!;
      at = end;
      weight = repeats ? weight * 256 : 1;
    }
  }

  next(): void {
    const [first, second, high = 0, low = 0] = this.bytes.subarray(this.position, this.position + 4);
    if (first !== 2 || second !== 2 || high >= 128 || this.width >= 0x8000) {
      this.readPixels();
      return;
    }
    if (high * 256 + low !== this.width) damaged('a row has the wrong length');
    this.position += 4;
    for (let channel = 0; channel < 4; channel++) this.readChannelRuns(channel);
  }
}

export const radiance: Reader = {
  recognises: (head) => /^#\?(RADIANCE|RGBE|AUTOPANO)/.test(head),
  read(input) {
    const text = input.readUpTo(0, HEADER_BYTES).toString('latin1');
    const size = /\n\r?\n([-+][XY]) +(\d+) +([-+][XY]) +(\d+) *\r?\n/.exec(text) ?? damaged('its header has no size');
    const format = /^FORMAT=\s*(\S+)/m.exec(text.slice(0, size.index))?.[1];
    if (format && format !== '32-bit_rle_rgbe') unsupported(`Radiance's ${format} format`);
    const orientation = AXES.indexOf(size[1]! + size[3]!) + 1 || damaged('its size names one axis twice');

    const picture = blankPicture({ width: Number(size[4]), height: Number(size[2]), channels: 3, type: 'f32' });
    const rows = new Rows(input.read(size.index + size[0].length), picture.width);
    const { rgbe } = rows;
    for (let to = 0; to < picture.data.length;) {
      rows.next();
      for (let at = 0; at < rgbe.length; at += 4) {
        for (let c = 0; c < 3; c++) picture.data[to++] = rgbe[at + c]! * SCALES[rgbe[at + 3]!]!;
      }
    }
    return orient({ ...picture, pages: 1 }, orientation);
  },
};
