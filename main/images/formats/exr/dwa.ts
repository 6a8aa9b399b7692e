/** DWA sorts channels by their names: colour is coded with loss, alpha in runs, and the rest is deflated. */
import { fromHalf } from '../../../../common/half.js';
import { inflateInto } from '../../compression.js';
import { damaged, unsupported } from '../../refusal.js';
import { bytesOf, storedBytes } from '../../samples.js';
import { decodeRuns, undoByteDifferences } from './bytes.js';
import { Coefficients, toLinear } from './dct.js';
import { layerOf, PIXEL_TYPES, type Block, type Channel, type Part } from './header.js';
import { decodeHuffman } from './huffman.js';

const SIZES = [
  'version',
  'plain',
  'plainPacked',
  'detailsPacked',
  'meansPacked',
  'runsPacked',
  'runs',
  'runsUndone',
  'details',
  'means',
  'detailsAreDeflated',
] as const;
const Scheme = { plain: 0, lossy: 1, runs: 2 };

/** `colour` is 0, 1 or 2 for one of a layer's red, green and blue. */
function classify(rules: Buffer, channel: Channel) {
  const { name, type } = channel;
  const layer = layerOf(channel);
  let found = { layer, scheme: Scheme.plain, colour: -1 };
  for (const [, suffix = '', flagByte = '', typeByte = ''] of rules.toString('latin1').matchAll(/([^\0]*)\0(.)(.)/gs)) {
    const flags = flagByte.charCodeAt(0);
    const fits = flags & 1 ? name.toLowerCase() === (layer + suffix).toLowerCase() : name === layer + suffix;
    if (fits && PIXEL_TYPES[typeByte.charCodeAt(0)] === type)
      found = { layer, scheme: (flags >> 2) & 3, colour: (flags >> 4) - 1 };
  }
  return found;
}

function readSections(bytes: Buffer, limit: number) {
  const size = (name: (typeof SIZES)[number]) => Number(bytes.readBigUInt64LE(8 * SIZES.indexOf(name)));
  if (size('version') !== 2) unsupported(`version ${size('version')} of OpenEXR's DWA compression`);
  let at = 8 * SIZES.length;
  const take = (length: number) => bytes.subarray(at, (at += length));
  const unpacked = (source: Buffer, length: number, unpack: (source: Buffer, target: Buffer) => void) => {
    if (length > limit) damaged(`a block holds ${length} bytes`);
    const target = Buffer.alloc(length);
    if (length) unpack(source, target);
    return target;
  };
  const rules = take(bytes.readUInt16LE(at)).subarray(2);
  const plain = unpacked(take(size('plainPacked')), size('plain'), inflateInto);
  const details = unpacked(take(size('detailsPacked')), 2 * size('details'), (source, target) =>
    size('detailsAreDeflated') ? inflateInto(source, target) : decodeHuffman(source, new Uint16Array(target.buffer)),
  );
  const means = unpacked(take(size('meansPacked')), 2 * size('means'), (source, target) =>
    undoByteDifferences(source, target, inflateInto),
  );
  const runs = unpacked(unpacked(take(size('runsPacked')), size('runs'), inflateInto), size('runsUndone'), decodeRuns);
  const coefficients = new Coefficients(new Uint16Array(means.buffer), new Uint16Array(details.buffer));
  return { rules, plain, runs, coefficients };
}

export function decodeDwa({ bytes, columns, rows }: Block, part: Part, target: Buffer): void {
  // Squares are padded to whole ones, which at worst makes 64 values of one.
  const { rules, plain, runs, coefficients } = readSections(bytes, 64 * target.length);
  const channels = part.channels.map((channel) => ({ ...channel, ...classify(rules, channel) }));
  const halves = new Map<Channel, Uint16Array>();
  for (const layer of new Set(channels.map((channel) => channel.layer))) {
    const rgb = [0, 1, 2].flatMap(
      (colour) => channels.find((each) => each.layer === layer && each.colour === colour) ?? [],
    );
    if (rgb.length === 3)
      coefficients.decode(3, columns, rows).forEach((plane, i) => halves.set(rgb[i]!, plane.map(toLinear)));
  }

  const count = columns * rows;
  let [start, plainAt, runsAt] = [0, 0, 0];
  for (const channel of channels) {
    const size = storedBytes(channel.type);
    let plane: Uint8Array;
    if (channel.scheme === Scheme.lossy) {
      const values =
        halves.get(channel) ??
        coefficients.decode(1, columns, rows)[0]!.map((half) => (channel.isLinear ? half : toLinear(half)));
      plane = bytesOf(size === 2 ? values : Float32Array.from(values, fromHalf));
    } else if (channel.scheme === Scheme.runs) {
      // The first bytes of all values come first.
      plane = runs.subarray(runsAt, (runsAt += count * size));
      plane = new Uint8Array(plane).map((_, i) => plane[(i % size) * count + Math.floor(i / size)]!);
    } else plane = plain.subarray(plainAt, (plainAt += count * size));
    if (plane.length < count * size) damaged(`a block lacks some of channel ${channel.name}`);
    const length = columns * size;
    for (let y = 0; y < rows; y++)
      target.set(plane.subarray(y * length, (y + 1) * length), (y * target.length) / rows + start);
    start += length;
  }
}
