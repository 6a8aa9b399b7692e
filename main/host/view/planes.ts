/** The plane that a question names, wherever its samples lie. */
import { LRUCache } from 'lru-cache';
import { fail } from '../../../common/findings/failure.js';
import { keptIn } from '../../../common/maps.js';
import { perObject } from '../../../common/per-object.js';
import { SAMPLE_ARRAYS, sampleCountOf, type Part, type Picture, type Rect } from '../../../common/picture.js';
import type { Plane, Section } from '../../../common/view/protocol.js';
import type { Dataset } from '../../images/index.js';
import type { StoredPicture } from '../store.js';
import { gather, slideAt } from './pyramid.js';
import { boundsOf } from './raster.js';
import type { Reading } from './reading.js';
import { rescaled } from './rescaled.js';
import { keepPeaks, sectionOf, stacked } from './sections.js';

/** A file's volume up to this size is held, so that the next section of it costs no reading. */
const MOST_VOLUME_BYTES = 1 << 28;
const MOST_MEASURED_PIXELS = 1 << 26;

const madeFrom = perObject(() => new LRUCache<string, StoredPicture>({ max: 8 }));

/** The same object comes back for as long as the picture holds, and with it what has been learnt of its range. */
export function derive(from: StoredPicture, key: string, make: (picture: Picture) => Picture): StoredPicture {
  return keptIn(madeFrom(from), key, () => ({ ...from, picture: make(from.picture) }));
}

const signOf = ({ rescale }: Pick<StoredPicture, 'rescale'>) => Math.sign(rescale?.slope ?? 1);

/** A slice at a time. */
export async function projectFile(dataset: Dataset, part: Part = {}): Promise<Picture> {
  const { depth = 1 } = dataset.shapeOf(part);
  const first = await dataset.read({ ...part, slice: 0 });
  const peaks = first.data.slice();
  for (let slice = 1; slice < depth; slice++) {
    keepPeaks(peaks, (await dataset.read({ ...part, slice })).data, signOf(dataset));
  }
  return stacked({ ...first, data: peaks });
}

async function sectionOfFile(dataset: Dataset, part: Part | undefined, section: Section) {
  if (section === 'max') return projectFile(dataset, part);
  const bounds = boundsOf(dataset.shapeOf(part));
  const rect = section.cut === 'xz' ? { ...bounds, y: section.at, height: 1 } : { ...bounds, x: section.at, width: 1 };
  return sectionOf(await dataset.read({ ...part, rect }), { ...section, at: 0 });
}

export async function readPlane(reading: Reading, { ref, section }: Plane): Promise<StoredPicture> {
  const key = JSON.stringify(section);
  if (section && ref.kind === 'file' && ref.page === undefined && !ref.part?.rect) {
    const info = await reading.store.open(ref);
    if (sampleCountOf(info) * SAMPLE_ARRAYS[info.type].BYTES_PER_ELEMENT > MOST_VOLUME_BYTES)
      return reading.store.viewOf(ref, key, (dataset) => sectionOfFile(dataset, ref.part, section));
  }
  const stored = await reading.picture(ref);
  if (section) return derive(stored, key, (volume) => sectionOf(volume, section, signOf(stored)));
  const { depth = 1, times = 1, stains = [] } = stored.picture;
  if (depth * times > 1) fail('view-refused', { message: 'A stack is no plane.', fix: 'Choose one of its planes.' });
  return stains.length > 1 ? derive(stored, 'stacked', stacked) : stored;
}

/** For a part of a slide. */
export function checkMeasurable(rect: Rect): void {
  if (rect.width * rect.height > MOST_MEASURED_PIXELS) {
    fail('view-refused', {
      message: `${rect.width}×${rect.height} pixels are too many to measure here.`,
      fix: `Select a region of up to ${Math.sqrt(MOST_MEASURED_PIXELS)} pixels square.`,
    });
  }
}

/** A picture, rescaled, that holds a rectangle of a plane, and where that lies in it. By default it is all of the plane. */
export async function readArea(
  reading: Reading,
  plane: Plane,
  wanted?: Rect,
): Promise<{ picture: Picture; rect: Rect }> {
  const slide = await slideAt(reading, plane.ref);
  if (!slide) {
    const { picture } = rescaled(await readPlane(reading, plane));
    return { picture, rect: wanted ?? boundsOf(picture) };
  }
  const rect = wanted ?? boundsOf(slide.info);
  checkMeasurable(rect);
  const { picture } = rescaled(await gather(reading, slide, { ...rect, rect }));
  return { picture, rect: boundsOf(picture) };
}
