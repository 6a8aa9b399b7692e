/** libvips, compiled to WebAssembly, which starts only when a format needs it. */
import type Vips from 'wasm-vips';
import type { Picture, Rect } from '../../common/picture.js';
import { blankPicture, type Page } from './format.js';
import type { Input } from './input.js';
import { orient } from './rearrange.js';
import { damaged, reasonOf, Refusal, refuse, truncated, unsupported } from './refusal.js';
import { bytesOf } from './samples.js';

type VipsImage = Vips.Image;
type Library = typeof Vips;

async function start(): Promise<Library> {
  const { default: load } = await import('wasm-vips');
  const vips = await load({
    // They are for HEIF, JPEG XL and SVG.
    dynamicLibraries: [],
    // This silences warnings, which would land on the command line's own streams.
    preRun: ({ ENV }: { ENV: Record<string, string> }) => (ENV.VIPS_WARNING = '1'),
  });
  // Codecs are sequential, and each further thread is a worker to start.
  vips.concurrency(1);
  vips.Cache.max(0);
  return vips;
}

let library: Promise<Library> | undefined;

export async function withVips<T>(work: (vips: Library) => T, failed: (reason: string) => never): Promise<T> {
  const vips = await (library ??= start());
  try {
    return work(vips);
  } catch (thrown) {
    if (thrown instanceof Refusal) throw thrown;
    // A C++ exception's message is the pair of its type and its text.
    const { message = reasonOf(thrown) } = thrown as { message?: string | string[] };
    const lines = [message].flat().at(-1)!.trim().split('\n');
    return failed((lines[1] ?? lines[0]!).replace(/^\w+: /, ''));
  }
}

function sourceOf(vips: Library, input: Input): Vips.Source {
  const source = new vips.SourceCustom();
  let position = 0;
  source.onRead = (length) => {
    const bytes = input.readUpTo(Math.min(position, input.size), length);
    position += bytes.length;
    return bytes;
  };
  source.onSeek = (offset, whence) => (position = offset + [0, position, input.size][whence]!);
  return source;
}

/** A chunk is valid only during the call. */
function targetOf(vips: Library, take: (chunk: Uint8Array) => void): Vips.Target {
  const target = new vips.TargetCustom();
  target.onWrite = (chunk) => {
    take(chunk);
    return chunk.length;
  };
  return target;
}

/** Streams the samples out, so that the WebAssembly heap never holds the whole picture. */
export function pictureOf(vips: Library, image: VipsImage): Picture {
  if (image.format !== 'uchar' && image.format !== 'ushort') unsupported(`this compression of ${image.format} samples`);
  const type = image.format === 'uchar' ? 'u8' : 'u16';
  const picture = blankPicture({ width: image.width, height: image.height, channels: image.bands, type });
  const bytes = bytesOf(picture.data);
  let position = 0;
  using target = targetOf(vips, (chunk) => {
    bytes.set(chunk, position);
    position += chunk.length;
  });
  image.rawsaveTarget(target);
  return picture;
}

export const integerField = (image: VipsImage, name: string): number =>
  image.getTypeof(name) ? image.getInt(name) : 1;

export type FailOn = 'error' | 'warning';
type Loader = 'pngloadSource' | 'jpegloadSource' | 'tiffloadSource';

export function refuseFor(reason: string): never {
  if (/premature end of (JPEG|input)|end of (stream|file)|truncated/i.test(reason)) truncated();
  if (/unsupported|not (configured|implemented|compiled)|memory/i.test(reason)) {
    refuse('picture-unsupported', `its decoder cannot read this kind (${reason})`);
  }
  damaged(reason);
}

/** Applies the file's orientation, except a TIFF's, which its own reader does. */
export function loadWithVips(input: Input, loader: Loader, failOn: FailOn = 'error', rect?: Rect): Promise<Page> {
  return withVips((vips) => {
    // A source owns its callbacks, so it has to outlive the images that read from it.
    using source = sourceOf(vips, input);
    using image = vips.Image[loader](source, { access: 'sequential', fail_on: failOn });
    const orientation = loader === 'tiffloadSource' ? 1 : integerField(image, 'orientation');
    using part = rect && image.crop(rect.x, rect.y, rect.width, rect.height);
    return orient({ ...pictureOf(vips, part ?? image), pages: 1 }, orientation);
  }, refuseFor);
}

/** Savers convert to what the interpretation implies, so it has to match the samples. */
function interpretationOf({ channels, type }: Picture): string {
  if (type === 'u16') return channels < 3 ? 'grey16' : 'rgb16';
  return channels < 3 ? 'b-w' : 'srgb';
}

/** Takes u8 or u16 samples. */
export function saveWithVips(
  picture: Picture,
  save: (image: VipsImage, target: Vips.Target) => void,
): Promise<Uint8Array[]> {
  const { data, width, height, channels, type } = picture;
  return withVips(
    (vips) => {
      const format = type === 'u8' ? vips.BandFormat.uchar : vips.BandFormat.ushort;
      using bare = vips.Image.newFromMemory(data, width, height, channels, format);
      using image = bare.copy({ interpretation: interpretationOf(picture) });
      const chunks: Uint8Array[] = [];
      using target = targetOf(vips, (chunk) => chunks.push(chunk.slice()));
      save(image, target);
      return [Buffer.concat(chunks)];
    },
    (reason) => refuse('format-unwritable', `the encoder gave up (${reason})`),
  );
}
