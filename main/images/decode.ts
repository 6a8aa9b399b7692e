/** Picks the reader by a file's content. */
import type { FormatId, FormatWith } from '../../common/file-formats.js';
import type { RawLayout } from '../../common/picture.js';
import { checkPage, type Opener, type Page, type Reader } from './format.js';
import * as codecs from './formats/index.js';
import { readRaw } from './formats/raw.js';
import type { Input } from './input.js';
import { refuse, unsupported } from './refusal.js';

export interface PageOptions {
  /** Counts from 0. */
  page?: number;
  /** Reads the file as a dump without a header. */
  raw?: RawLayout;
}

type ReadableFormat = Exclude<FormatId | keyof typeof codecs, FormatWith<'writeOnly'> | 'zarr'>;

export const codecOf = (format: ReadableFormat): Reader | Opener => codecs[format];

/** For a format that has pages. */
export const readerOf = (format: FormatId): Reader => codecOf(format as ReadableFormat) as Reader;

// DICOM comes first, since its preamble may look like any other format, and video has the least sure signatures.
const OTHERS = Object.entries(codecs).flatMap(([id, codec]) => ('recognises' in codec && id !== 'video' ? id : []));
const READABLE = ['dicom', ...OTHERS, 'video'] as ReadableFormat[];
const HEAD_BYTES = 256;

const OTHER_KINDS = {
  'HEIF or AVIF': /^.{4}ftyp/s,
  'JPEG 2000': /^(.{4}jP {2}|\xffO\xffQ)/s,
  'JPEG XL': /^(.{4}JXL |\xff\n)/s,
  FITS: /^SIMPLE {2}=/,
  Photoshop: /^8BPS/,
  PDF: /^%PDF/,
  SVG: /<svg/,
  'a ZIP or .npz archive': /^PK/,
  'a Git LFS pointer': /^version https:..git-lfs/,
};

function refuseKind(head: string): never {
  const [kind] = Object.entries(OTHER_KINDS).find(([, signature]) => signature.test(head)) ?? [];
  if (kind) unsupported(kind);
  refuse('picture-unsupported', 'its content is of no known picture format');
}

export function formatOf(input: Input): ReadableFormat {
  if (input.size === 0) refuse('picture-damaged', 'it is empty');
  const head = input.readUpTo(0, HEAD_BYTES).toString('latin1');
  return READABLE.find((id) => codecOf(id).recognises(head)) ?? refuseKind(head);
}

/** Nothing for a format without pages of its own. */
export async function decode(input: Input, { page = 0, raw }: PageOptions = {}): Promise<Page | undefined> {
  if (raw && input.size) return readRaw(input, raw, page);
  const codec = codecOf(formatOf(input));
  if (!('read' in codec)) return undefined;
  const decoded = await codec.read(input, page);
  checkPage(page, decoded.pages);
  return decoded;
}
