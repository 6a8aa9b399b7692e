/** The chain of directories in a TIFF or BigTIFF, one for each page. */
import { Input } from '../../input.js';
import { damaged } from '../../refusal.js';
import { swapBytes, viewAs, type StoredType, storedBytes } from '../../samples.js';
import { Tag, type TagName } from './tags.js';

/** By field type. A rational is two of its integers. */
const FIELD_TYPES: Record<number, StoredType> = {
  1: 'u8',
  2: 'u8',
  3: 'u16',
  4: 'u32',
  5: 'u32',
  6: 'i8',
  7: 'u8',
  8: 'i16',
  9: 'i32',
  10: 'i32',
  11: 'f32',
  12: 'f64',
  13: 'u32',
  16: 'u64',
  17: 'i64',
  18: 'u64',
};
const RATIONALS = [5, 10];

export class TiffFile {
  readonly bigEndian: boolean;
  /** The bytes of an offset, and of the count that opens a directory. */
  readonly wordBytes: number;
  readonly countBytes: number;

  constructor(readonly input: Input) {
    const head = input.read(0, 4);
    this.bigEndian = head.toString('latin1', 0, 2) === 'MM';
    [this.wordBytes, this.countBytes] = this.integer(head, 2, 2) === 43 ? [8, 8] : [4, 2];
  }

  get entryBytes(): number {
    return 4 + 2 * this.wordBytes;
  }

  integer(bytes: Buffer, at: number, size: number): number {
    if (size === 8) return Number(this.bigEndian ? bytes.readBigUInt64BE(at) : bytes.readBigUInt64LE(at));
    return this.bigEndian ? bytes.readUIntBE(at, size) : bytes.readUIntLE(at, size);
  }

  integerAt(offset: number, size: number): number {
    return this.integer(this.input.read(offset, size), 0, size);
  }

  get first(): number {
    return this.integerAt(this.wordBytes, this.wordBytes);
  }

  /** Where a directory holds the offset of the next. */
  private linkOf(directory: number): number {
    return directory + this.countBytes + this.integerAt(directory, this.countBytes) * this.entryBytes;
  }

  /** The file as if this directory were its only one. */
  withOnly(directory: number): Input {
    const { wordBytes, bigEndian, input } = this;
    const first = Buffer.from(BigUint64Array.of(BigInt(directory)).buffer, 0, wordBytes);
    const patches = [
      { offset: wordBytes, bytes: bigEndian ? first.reverse() : first },
      { offset: this.linkOf(directory), bytes: Buffer.alloc(wordBytes) },
    ];
    return new Input(input.size, (target, start) => {
      input.readInto(target, start);
      // A typed array drops what is stored outside it.
      for (const { offset, bytes } of patches) bytes.forEach((byte, i) => (target[offset + i - start] = byte));
    });
  }

  /** The offset of every directory. A link back to an earlier one ends the chain. */
  chain(): number[] {
    const { wordBytes } = this;
    const offsets = new Set<number>();
    for (let offset = this.first; offset && !offsets.has(offset);) {
      offsets.add(offset);
      offset = this.integerAt(this.linkOf(offset), wordBytes);
    }
    return offsets.size ? [...offsets] : damaged('it has no directory');
  }
}

export class Directory {
  private readonly entries = new Map<number, Buffer>();

  constructor(
    readonly file: TiffFile,
    readonly offset: number,
  ) {
    const { input, countBytes, entryBytes } = file;
    const count = file.integerAt(offset, countBytes);
    if (count > 0xffff) damaged(`a directory has ${count} entries`);
    const bytes = input.read(offset + countBytes, count * entryBytes);
    // Backwards, so that the first of two entries with one tag wins.
    for (let at = bytes.length - entryBytes; at >= 0; at -= entryBytes) {
      this.entries.set(file.integer(bytes, at, 2), bytes.subarray(at, at + entryBytes));
    }
  }

  has(name: TagName): boolean {
    return this.entries.has(Tag[name]);
  }

  private field(name: TagName, limit = Infinity) {
    const entry = this.entries.get(Tag[name]);
    if (!entry) return undefined;
    const { file } = this;
    const code = file.integer(entry, 2, 2);
    const type = FIELD_TYPES[code] ?? damaged(`its ${name} has the unknown field type ${code}`);
    const isRational = RATIONALS.includes(code);
    const length = file.integer(entry, 4, file.wordBytes) * storedBytes(type) * (isRational ? 2 : 1);
    const value = entry.subarray(4 + file.wordBytes);
    const bytes =
      length <= value.length
        ? Buffer.alloc(length, value)
        : file.input.read(file.integer(value, 0, value.length), Math.min(length, limit));
    if (file.bigEndian) swapBytes(bytes, storedBytes(type));
    return { type, bytes, isRational };
  }

  /** Empty where the tag is absent. */
  numbers(name: TagName): Float64Array {
    const field = this.field(name);
    if (!field) return new Float64Array();
    const stored = viewAs(field.type, field.bytes);
    const values =
      stored instanceof BigInt64Array || stored instanceof BigUint64Array
        ? Float64Array.from(stored, Number)
        : new Float64Array(stored);
    if (!field.isRational) return values;
    return values.subarray(0, values.length / 2).map((_, i) => values[2 * i]! / values[2 * i + 1]!);
  }

  /** A whole number. Without a fallback, the tag is required. */
  integer(name: TagName, fallback?: number): number {
    const value = this.numbers(name)[0] ?? fallback ?? damaged(`it has no ${name}`);
    return Number.isInteger(value) && value >= 0 ? value : damaged(`its ${name} is ${value}`);
  }

  bytes(name: TagName, limit?: number): Buffer {
    return this.field(name, limit)?.bytes ?? Buffer.alloc(0);
  }

  text(name: TagName, limit?: number): string {
    return this.bytes(name, limit).toString().replaceAll('\0', '');
  }
}
