/** Puts a box together from the chunks of a Zarr array that hold it. */
import { LRUCache } from 'lru-cache';
import { copySamples, ORIGIN, stretches, stridedFrom, type Box } from '../../../../common/boxes.js';
import type { Samples, Shape } from '../../../../common/picture.js';
import { stateOf } from '../../../files/stamp.js';
import { axisOf } from '../../axes.js';
import type { Reading, ZarrStorage } from '../../contents.js';
import { blankPicture } from '../../format.js';
import { damaged, refuse } from '../../refusal.js';
import { bytesOf, readsAs, toSamples } from '../../samples.js';
import { openArray, storedTypeOf, withZarr } from './store.js';

interface Chunk {
  data: Samples;
  stride: number[];
  /** Of the files that it came from, by path. */
  stamps: [string, string][];
}

/** A chunk may hold many slices, which are asked for one after another. */
const KEPT_BYTES = 2 ** 27;
const kept = new LRUCache<string, Chunk>({
  maxSize: KEPT_BYTES,
  sizeCalculation: ({ data }) => data.byteLength + 1024,
});

type Stretch = [first: number, count: number];

function* product([first, ...others]: Stretch[][]): Generator<Stretch[]> {
  if (!first) yield [];
  else for (const stretch of first) for (const rest of product(others)) yield [stretch, ...rest];
}

/** `shape` is that of the box. */
export function readZarr(
  folder: string,
  storage: ZarrStorage,
  level: number,
  box: Box,
  shape: Shape,
): Promise<Reading> {
  return withZarr(async () => {
    const path = storage.paths[level]!;
    const touched: string[] = [];
    const array = await openArray(folder, path, (file) => touched.push(file));
    const others = new Set(touched.splice(0));
    const axes = Array.from(storage.letters).map((letter) => (letter === '?' ? undefined : axisOf(letter)));
    const spans = axes.map((axis): Stretch => (axis ? [box.start[axis], box.sizes[axis]] : [0, 1]));
    const stored = storedTypeOf(array);
    if (readsAs(stored) !== shape.type || spans.some(([first, count], i) => !(first + count <= array.shape[i]!))) {
      refuse('file-unreadable', 'it changed while it was read');
    }

    async function chunkAt(place: number[], isWantedWhole: boolean): Promise<Chunk> {
      const key = JSON.stringify([folder, path, place]);
      const known = kept.get(key);
      if (known?.stamps.every(([file, stamp]) => stateOf(file).stamp === stamp)) return known;
      const { data, stride } = await array.getChunk(place);
      if (data.length !== array.chunks.reduce((count, size) => count * size))
        damaged(`chunk ${place.join()} is cut short`);
      const states = touched.splice(0).map((file) => ({ file, ...stateOf(file) }));
      const stamps = states.map(({ file, stamp }): [string, string] => [file, stamp]);
      const chunk = { data: toSamples(bytesOf(data as Samples), stored), stride, stamps };
      if (!isWantedWhole && states.length && states.every(({ isSettled }) => isSettled)) kept.set(key, chunk);
      return chunk;
    }

    const picture = blankPicture(shape);
    for (const part of product(spans.map((span, i) => [...stretches(...span, array.chunks[i]!)]))) {
      const { data, stride, stamps } = await chunkAt(
        part.map(([first], i) => Math.floor(first / array.chunks[i]!)),
        part.every(([, count], i) => count === array.chunks[i]),
      );
      const [from, to, sizes] = [
        { data, offset: 0, steps: { ...ORIGIN } },
        { ...ORIGIN },
        { x: 1, y: 1, z: 1, c: 1, t: 1 },
      ];
      part.forEach(([first, count], i) => {
        const axis = axes[i];
        if (!axis) return;
        from.offset += (first % array.chunks[i]!) * stride[i]!;
        [from.steps[axis], to[axis], sizes[axis]] = [stride[i]!, first - box.start[axis], count];
      });
      copySamples(from, stridedFrom(picture, to), sizes);
      for (const [file] of stamps) others.add(file);
    }
    return { picture, others: [...others] };
  });
}
