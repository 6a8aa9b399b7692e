/** Picks the reader by a file's content. */
import type { RawLayout } from '../../common/picture.js';
import { checkPage, type Page, type Reader } from './format.js';
import * as codecs from './formats/index.js';
import { readRaw } from './formats/raw.js';
import type { Input } from './input.js';
import { damaged, refuse, unsupported } from './refusal.js';

export interface ReadOptions {
  /** Counts from 0. */
  page?: number;
  /** Reads the file as a dump without a header. */
  raw?: RawLayout;
}

// DICOM comes first, since its preamble may look like any other format.
const READERS: Reader[] = [codecs.dicom, ...Object.values(codecs).filter((codec) => 'read' in codec)];
const HEAD_BYTES = 256;

const OTHER_KINDS = {
  'HEIF, AVIF or MP4': /^.{4}ftyp/s,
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

async function readWith(reader: Reader, input: Input, page: number): Promise<Page> {
  try {
    return await reader.read(input, page);
  } catch (thrown) {
    // Buffer checks every field that a reader takes from it.
    const { code } = thrown as NodeJS.ErrnoException;
    if (code === 'ERR_OUT_OF_RANGE' || code === 'ERR_BUFFER_OUT_OF_BOUNDS') damaged('a field lies outside its data');
    throw thrown;
  }
}

export async function decode(input: Input, { page = 0, raw }: ReadOptions = {}): Promise<Page> {
  if (input.size === 0) refuse('picture-damaged', 'it is empty');
  if (raw) return readRaw(input, raw, page);
  const head = input.readUpTo(0, HEAD_BYTES).toString('latin1');
  const reader = READERS.find((each) => each.recognises(head)) ?? refuseKind(head);
  const decoded = await readWith(reader, input, page);
  checkPage(page, decoded.pages);
  return decoded;
}
