/** One plane that stands for a stack or a slide, so that all their parts show with one range. */
import { SAMPLE_ARRAYS, type Picture } from '../../../common/picture.js';
import type { PictureRef } from '../../../common/references.js';
import { spread } from '../../../common/view/viewport.js';
import type { Dataset } from '../../images/index.js';
import type { FileRef, StoredPicture } from '../store.js';
import { derive } from './planes.js';
import { gather, slideAt, type Slide } from './pyramid.js';
import { boundsOf } from './raster.js';
import { Reading } from './reading.js';
import { blankLike, stacked } from './sections.js';

const MOST_BYTES = 1 << 25;
const MOST_PLANES = 32;
const SLIDE_SIDE = 1024;

/** All of a small stack, and of any other some planes that are spread over z and t. */
async function samplePlanes(dataset: Dataset, { part }: FileRef): Promise<Picture> {
  const shape = dataset.shapeOf(part);
  const { width, height, depth = 1, times = 1, channels, type } = shape;
  const samples = width * height * channels;
  const affordable = Math.ceil(MOST_BYTES / samples / SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT);
  if (depth * times <= affordable) return stacked(await dataset.read(part));
  const count = Math.min(affordable, MOST_PLANES);
  const [moments, slices] = [spread(0, times, count), spread(0, depth, count)];
  const sample = blankLike(shape, width, height * count);
  for (let i = 0; i < count; i++) {
    const place = { ...(times > 1 && { time: moments[i] }), ...(depth > 1 && { slice: slices[i] }) };
    sample.data.set(stacked(await dataset.read({ ...part, ...place })).data, i * samples);
  }
  return sample;
}

/** Of its middle slice, at the first point in time. */
async function reduceSlide(reading: Reading, slide: Slide): Promise<Picture> {
  const { ref, info } = slide;
  const scale = Math.min(SLIDE_SIDE / Math.max(info.width, info.height), 1);
  const size = { width: Math.ceil(info.width * scale), height: Math.ceil(info.height * scale) };
  const plane = { ...ref, part: { time: 0, slice: (info.depth ?? 1) >> 1, ...ref.part } };
  return (await gather(reading, { ...slide, ref: plane }, { ...size, rect: boundsOf(info) })).picture;
}

export async function overviewOf(reading: Reading, ref: PictureRef): Promise<StoredPicture> {
  if (ref.kind === 'file' && ref.page === undefined) {
    const slide = await slideAt(reading, ref);
    // Others may wait for it too, so it does not end with the question that asked first.
    if (slide) return reading.store.viewOf(ref, 'overview', () => reduceSlide(new Reading(reading.store), slide));
    const { depth, times } = await reading.store.open(ref);
    if (depth ?? times) return reading.store.viewOf(ref, 'overview', (dataset) => samplePlanes(dataset, ref));
  }
  const stored = await reading.picture(ref);
  return stored.picture.depth ? derive(stored, 'stacked', stacked) : stored;
}
