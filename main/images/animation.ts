/** GIF and WebP paint each frame over the ones before, so a decoder stays open for the frames that follow. */
import { LRUCache } from 'lru-cache';
import type Vips from 'wasm-vips';
import { checkPage, type Page } from './format.js';
import type { Input } from './input.js';
import { orient } from './rearrange.js';
import { integerField, pictureOf, refuseFor, withVips, type FailOn } from './vips.js';

type Loader = 'gifloadSource' | 'webploadSource';

/** libvips refuses a taller picture. */
const MAX_ROWS = 9_999_999;

/** The frames from `first` up to `end` as one tall picture, which can only be read downwards. */
interface Reel {
  image: Vips.Image;
  first: number;
  end: number;
  next: number;
  pages: number;
}

/** By the file's version: an input, and a picture that is paired with it. */
const reels = new LRUCache<string, Reel>({ max: 2, dispose: ({ image }) => image.delete() });

function openReel(vips: typeof Vips, input: Input, loader: Loader, first: number, failOn: FailOn): Reel {
  using source = vips.Source.newFromMemory(input.read());
  const open = (page: number, n: number) =>
    vips.Image[loader](source, { access: 'sequential', fail_on: failOn, page, n });
  using frame = open(0, 1);
  const pages = integerField(frame, 'n-pages');
  checkPage(first, pages);
  const end = Math.min(pages, first + Math.floor(MAX_ROWS / frame.height));
  return { image: open(first, end - first), first, end, next: first, pages };
}

export function loadFrame(input: Input, loader: Loader, page: number, failOn: FailOn): Promise<Page> {
  return withVips((vips) => {
    const { version = '' } = input;
    const kept = reels.get(version);
    const reaches = kept && Number.isInteger(page) && page >= kept.next && page < kept.end;
    const reel = reaches ? kept : openReel(vips, input, loader, page, failOn);
    const { image, first, end, pages } = reel;
    // A reel that fails is not used again.
    reel.next = end;
    reels.set(version, reel);
    const height = image.height / (end - first);
    using frame = image.crop(0, (page - first) * height, image.width, height);
    const picture = pictureOf(vips, frame);
    if (version) reel.next = page + 1;
    if (reel.next === end) reels.delete(version);
    return orient({ ...picture, pages }, integerField(frame, 'orientation'));
  }, refuseFor);
}
