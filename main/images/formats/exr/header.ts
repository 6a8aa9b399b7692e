/** The headers of an OpenEXR file, one for each part. */
import type { Input } from '../../input.js';
import { damaged, truncated, unsupported } from '../../refusal.js';

export const EXR_MAGIC = 'v/1\x01';
export const PIXEL_TYPES = ['u32', 'f16', 'f32'] as const;
const COMPRESSIONS = ['none', 'RLE', 'ZIPS', 'ZIP', 'PIZ', 'PXR24', 'B44', 'B44A', 'DWAA', 'DWAB'] as const;

export interface Channel {
  name: string;
  type: (typeof PIXEL_TYPES)[number];
  /** Set where lossy compression treated the values as perceptually linear. */
  isLinear: boolean;
}

/** With its dot, as in `diffuse.` of `diffuse.R`. */
export const layerOf = ({ name }: Channel): string => name.slice(0, name.lastIndexOf('.') + 1);

export interface Part {
  /** In the order that they are stored in. */
  channels: Channel[];
  compression: (typeof COMPRESSIONS)[number];
  width: number;
  height: number;
  /** The y of the first row. */
  top: number;
  tile?: { width: number; height: number };
  /** Where the offsets of its blocks are listed. */
  table: number;
  /** In a file of several parts, each block starts with the number of its part. */
  blockPrefix: number;
}

/** Some rows of a part, or one of its tiles, still compressed. */
export interface Block {
  bytes: Buffer;
  columns: number;
  rows: number;
}

const MAX_NAME_BYTES = 256;
const TILED = 0x200;
const DEEP = 0x800;
const MULTIPART = 0x1000;

type Attributes = Map<string, { offset: number; length: number }>;

function readHeaders(input: Input, isMultipart: boolean): { headers: Attributes[]; end: number } {
  let at = 8;
  const readName = () => {
    const bytes = input.readUpTo(at, MAX_NAME_BYTES);
    const length = bytes.indexOf(0);
    if (length < 0) return bytes.length < MAX_NAME_BYTES ? truncated() : damaged('a name in its header has no end');
    at += length + 1;
    return bytes.toString('latin1', 0, length);
  };
  const headers: Attributes[] = [];
  do {
    const attributes: Attributes = new Map();
    for (let name = readName(); name; name = readName()) {
      readName();
      const length = input.read(at, 4).readUInt32LE();
      attributes.set(name, { offset: at + 4, length });
      at += 4 + length;
    }
    if (!attributes.size) break;
    headers.push(attributes);
  } while (isMultipart);
  return headers.length ? { headers, end: at } : damaged('its header is empty');
}

function parseChannels(bytes: Buffer): Channel[] {
  const channels = [];
  for (let at = 0; bytes[at];) {
    const end = bytes.indexOf(0, at);
    if (end < 0) damaged("a channel's name has no end");
    const name = bytes.toString('utf8', at, end);
    const type = PIXEL_TYPES[bytes.readInt32LE(end + 1)] ?? damaged('a channel has an unknown type');
    if (bytes.readInt32LE(end + 9) !== 1 || bytes.readInt32LE(end + 13) !== 1) {
      unsupported('OpenEXR with subsampled channels (luminance and chroma)');
    }
    channels.push({ name, type, isLinear: bytes[end + 5] !== 0 });
    at = end + 17;
  }
  return channels;
}

/** Gives the number of parts, and a way to describe one of them. */
export function readParts(input: Input): { count: number; describe: (index: number) => Part } {
  const flags = input.read(4, 4).readUInt32LE();
  if (flags & DEEP) unsupported('deep OpenEXR');
  const isMultipart = (flags & MULTIPART) !== 0;
  const value = (header: Attributes, name: string) => {
    const { offset, length } = header.get(name) ?? damaged(`its header has no ${name}`);
    return input.read(offset, length);
  };
  const { headers, tables } = input.index('parts', () => {
    const { headers, end } = readHeaders(input, isMultipart);
    const tables = [end];
    for (const header of headers.slice(0, -1))
      tables.push(tables.at(-1)! + 8 * value(header, 'chunkCount').readUInt32LE());
    return { headers, tables };
  });

  function describe(index: number): Part {
    const header = headers[index]!;
    const window = value(header, 'dataWindow');
    const code = value(header, 'compression').readUInt8();
    const isTiled = isMultipart ? value(header, 'type').toString() === 'tiledimage' : (flags & TILED) !== 0;
    const tiles = isTiled ? value(header, 'tiles') : undefined;
    return {
      channels: parseChannels(value(header, 'channels')),
      compression: COMPRESSIONS[code] ?? unsupported(`OpenEXR compression ${code}`),
      width: window.readInt32LE(8) - window.readInt32LE(0) + 1,
      height: window.readInt32LE(12) - window.readInt32LE(4) + 1,
      top: window.readInt32LE(4),
      tile: tiles && { width: tiles.readUInt32LE(0), height: tiles.readUInt32LE(4) },
      table: tables[index]!,
      blockPrefix: isMultipart ? 4 : 0,
    };
  }
  return { count: headers.length, describe };
}
