/** PBM, PGM, PPM and PAM, plain or binary, and PFM, which has the same header. Values are never rescaled. */
import type { Picture, Shape } from '../../../common/picture.js';
import { blankPicture, checkShape, type Reader } from '../format.js';
import type { Input } from '../input.js';
import { orient } from '../rearrange.js';
import { damaged, truncated } from '../refusal.js';
import { storedBytes, toSamples, unpackFields } from '../samples.js';

const HEADER_BYTES = 2 ** 20;
const [LF, CR, SPACE, HASH] = [0x0a, 0x0d, 0x20, 0x23];

/** Words between white space and comments. */
class Words {
  constructor(
    private readonly bytes: Buffer,
    // An editor may have put a byte-order mark before the first word.
    public position = bytes.indexOf('P'),
  ) {}

  private skipComment(): void {
    if (this.bytes[this.position] !== HASH) return;
    while (![LF, CR, undefined].includes(this.bytes[this.position])) this.position++;
  }

  /** Moves to the next word, if there is one. */
  more(): boolean {
    for (; this.position < this.bytes.length; this.position++) {
      this.skipComment();
      if (this.bytes[this.position]! > SPACE) return true;
    }
    return false;
  }

  word(longest = 64): string {
    if (!this.more()) truncated();
    const { bytes, position: start } = this;
    while (this.position < start + longest && bytes[this.position]! > SPACE && bytes[this.position] !== HASH) {
      this.position++;
    }
    return bytes.toString('latin1', start, this.position);
  }

  whole(what: string, longest?: number): number {
    const word = this.word(longest);
    return /^\d+$/.test(word) ? Number(word) : damaged(`${what} is ${JSON.stringify(word)}, not a whole number`);
  }

  /** One white-space byte ends a header, or CR LF where the file's size shows it. */
  raster(input: Input, length: number): Buffer {
    this.skipComment();
    const crLf = this.bytes[this.position] === CR && this.bytes[this.position + 1] === LF;
    const start = this.position + 1;
    return input.read(crLf && input.size - start > length ? start + 1 : start, length);
  }
}

function readPamFields(words: Words) {
  const fields: Record<string, number> = {};
  for (let word = words.word(); word !== 'ENDHDR'; word = words.word()) {
    if (/^(WIDTH|HEIGHT|DEPTH|MAXVAL)$/.test(word)) fields[word] = words.whole(word);
  }
  const { WIDTH: width = 0, HEIGHT: height = 0, DEPTH: channels = 0, MAXVAL: maximum = 0 } = fields;
  return { width, height, channels, maximum };
}

const readSize = (words: Words) => ({ width: words.whole('the width'), height: words.whole('the height') });

function readFields(words: Words, kind: string) {
  if (kind === 'P7') return readPamFields(words);
  return {
    ...readSize(words),
    channels: kind === 'P3' || kind === 'P6' ? 3 : 1,
    maximum: kind === 'P1' || kind === 'P4' ? 1 : words.whole('the maximum value'),
  };
}

/** The digits of a bitmap need no space between them. */
function readPlain(words: Words, shape: Shape, maximum: number, isBitmap: boolean): Picture {
  const picture = blankPicture(shape);
  const { data } = picture;
  for (let i = 0; i < data.length; i++) {
    const value = words.whole('a sample', isBitmap ? 1 : undefined);
    if (value > maximum) damaged(`a sample is ${value}, above the stated maximum of ${maximum}`);
    data[i] = value;
  }
  if (words.more() && /^\d/.test(words.word())) damaged(`it has more than the ${data.length} samples that it states`);
  return picture;
}

function readPackedBits(words: Words, input: Input, shape: Shape): Picture {
  const { width, height } = shape;
  const pitch = Math.ceil(width / 8);
  const bytes = words.raster(input, pitch * height);
  const data = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) unpackFields(bytes, y * pitch, 1, data.subarray(y * width, (y + 1) * width));
  return { ...shape, data };
}

function readBinary(words: Words, input: Input, shape: Shape, bigEndian: boolean): Picture {
  const { width, height, channels, type } = shape;
  const bytes = words.raster(input, width * height * channels * storedBytes(type));
  return { ...shape, data: toSamples(bytes, type, bigEndian) };
}

export const netpbm: Reader = {
  recognises: (head) => /^(\xef\xbb\xbf)?\s*P[1-7][\s#]/.test(head),
  read(input) {
    const words = new Words(input.readUpTo(0, HEADER_BYTES));
    const kind = words.word();
    const { maximum, ...size } = readFields(words, kind);
    if (maximum < 1 || maximum > 0xffff) damaged(`its maximum value is ${maximum}, not from 1 to 65535`);
    const shape = { ...size, type: maximum > 0xff ? 'u16' : 'u8' } as const;
    checkShape(shape);

    let picture;
    if (kind <= 'P3') picture = readPlain(new Words(input.read(), words.position), shape, maximum, kind === 'P1');
    else if (kind === 'P4') picture = readPackedBits(words, input, shape);
    else picture = readBinary(words, input, shape, true);
    // In a bitmap, 1 is black.
    if (kind === 'P1' || kind === 'P4') picture.data = picture.data.map((bit) => (bit ? 0 : 0xff));
    return { ...picture, pages: 1 };
  },
};

const BOTTOM_ROW_FIRST = 4;

export const pfm: Reader = {
  recognises: (head) => /^P[Ff]\s/.test(head),
  read(input) {
    const words = new Words(input.readUpTo(0, HEADER_BYTES));
    const channels = words.word() === 'PF' ? 3 : 1;
    const shape = { ...readSize(words), channels, type: 'f32' } as const;
    checkShape(shape);
    const scale = Number(words.word());
    if (!scale) damaged('its scale, whose sign gives the byte order, is zero or no number');
    return orient({ ...readBinary(words, input, shape, scale > 0), pages: 1 }, BOTTOM_ROW_FIRST);
  },
};
