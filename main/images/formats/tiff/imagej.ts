/** ImageJ's description of a hyperstack, and the labels of its planes. */
import { planeCountOf } from '../../../../common/boxes.js';
import type { Shape, Spacing } from '../../../../common/picture.js';
import { spacingFrom, toSeconds } from '../../../../common/units.js';
import { unnamedStain, type Dimension } from '../../axes.js';
import type { Directory } from './directory.js';

export type ImageJ = Map<string, string>;

/** The version that other programs claim when they write such a description. */
const FOREIGN_VERSION = '1.11a';
const MAGIC = 0x494a494a;
const LABELS = 0x6c61626c;

export function parseImageJ(description: string): ImageJ | undefined {
  if (!description.startsWith('ImageJ=')) return undefined;
  const unescape = (text: string) =>
    text.replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return new Map(Array.from(description.matchAll(/^(\w+)=(.*)$/gm), ([, key, value]) => [key!, unescape(value!)]));
}

/** Like ImageJ, it takes the pages for slices where the stated sizes do not account for them. */
export function imageJDimensions(stated: ImageJ, pages: number): Dimension[] {
  const sizeOf = (key: string) => Number(stated.get(key) ?? 1);
  const sizes: Record<string, number> = { t: sizeOf('frames'), z: sizeOf('slices'), c: sizeOf('channels') };
  const order = stated.get('order')?.toLowerCase().replace('xy', '') ?? '';
  const letters = Array.from(order).sort().join('') === 'ctz' ? Array.from(order).reverse() : Array.from('tzc');
  const dimensions = letters.map((letter) => ({ letter, size: sizes[letter]! }));
  const count = dimensions.reduce((product, { size }) => (Number.isInteger(size) && size > 0 ? product * size : 0), 1);
  return count === pages ? dimensions : [{ letter: '?', size: pages }];
}

/** `across` and `down` are pixels for each unit. */
export function imageJSpacing(stated: ImageJ, across: number, down: number): Spacing | undefined {
  const unit = stated.get('unit') ?? '';
  // ImageJ itself leaves out a spacing of 1.
  const isOmitted = Number(stated.get('slices')) > 1 && stated.get('ImageJ') !== FOREIGN_VERSION;
  const z = Math.abs(Number(stated.get('spacing') ?? (isOmitted ? 1 : 0)));
  return spacingFrom([1 / across, unit], [1 / down, stated.get('yunit') ?? unit], [z, stated.get('zunit') ?? unit]);
}

export const imageJInterval = (stated: ImageJ): number | undefined =>
  toSeconds(Number(stated.get('finterval')), stated.get('tunit') ?? 's');

/** The extra tag opens with how many entries of each kind follow. */
function labelsOf(directory: Directory): string[] {
  const [headerBytes = 0, ...lengths] = directory.numbers('ImageJByteCounts');
  const { file } = directory;
  const bytes = directory.bytes('ImageJMetadata');
  if (headerBytes < 4 || bytes.length < headerBytes || file.integer(bytes, 0, 4) !== MAGIC) return [];
  const decoder = new TextDecoder(file.bigEndian ? 'utf-16be' : 'utf-16le');
  const labels = [];
  for (let at = 4, entry = 0, start = headerBytes; at + 8 <= headerBytes; at += 8) {
    const end = Math.min(entry + file.integer(bytes, at + 4, 4), lengths.length);
    for (; entry < end && start <= bytes.length; start += lengths[entry++]!) {
      if (file.integer(bytes, at, 4) !== LABELS) continue;
      labels.push(decoder.decode(bytes.subarray(start, start + lengths[entry]!)).split('\n')[0]!);
    }
  }
  return labels;
}

/** Labels name the stains where each has the same one in every slice and frame. */
export function imageJNames(directory: Directory, channels: number): string[] {
  const labels = labelsOf(directory);
  const names = labels.slice(0, channels);
  const isRepeated = labels.every((label, i) => label === names[i % channels]);
  return isRepeated && new Set(names).size === channels ? names : [];
}

export const imageJHolds = ({ type, channels, stains }: Shape): boolean =>
  stains || channels === 1 ? ['u8', 'u16', 'f32'].includes(type) : channels === 3 && type === 'u8';

export function describeForImageJ(shape: Shape): string {
  const { depth = 1, times = 1, stains, spacing, interval } = shape;
  const sizes = { channels: stains?.length ?? 1, slices: depth, frames: times };
  const axes = Object.entries(sizes).filter(([, size]) => size > 1);
  const escape = (text: string) =>
    text.replace(/[^ -~]|\\/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`);
  const entries = {
    ImageJ: FOREIGN_VERSION,
    images: planeCountOf(shape),
    ...Object.fromEntries(axes),
    hyperstack: axes.length > 1 || undefined,
    mode: sizes.channels > 1 ? 'composite' : undefined,
    unit: spacing && escape(spacing.unit.replace(/^µm$/, 'um')),
    spacing: spacing?.z,
    finterval: interval,
  };
  return Object.entries(entries)
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}=${value}\n`))
    .join('');
}

/** The values of the two extra tags that give each plane its stain's name, in a little-endian file. */
export function labelsForImageJ(shape: Shape): { lengths: Uint32Array; bytes: Uint8Array } | undefined {
  const { stains = [] } = shape;
  if (stains.every((name, i) => name === unnamedStain(i))) return undefined;
  const names = stains.map((name) => Buffer.from(name, 'utf16le'));
  const labels = Array.from({ length: planeCountOf(shape) }, (_, i) => names[i % names.length]!);
  const entries = [new Uint8Array(Uint32Array.of(MAGIC, LABELS, labels.length).buffer), ...labels];
  return { lengths: Uint32Array.from(entries, ({ length }) => length), bytes: Buffer.concat(entries) };
}
