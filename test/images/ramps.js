// Pictures whose samples tell where they are, as datasets.py makes them too.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { SAMPLE_ARRAYS } from '../../common/picture.js';

export const python = (...args) =>
  JSON.parse(execFileSync(process.env.PYTHON ?? '/usr/bin/python3', [`${import.meta.dirname}/datasets.py`, ...args]));

export function ramp(shape, { channel, slice, time, rect } = {}) {
  const all = (size, span = { first: 0, count: size }) => Array.from({ length: span.count }, (_, i) => span.first + i);
  const [ts, zs, cs] = [all(shape.times ?? 1, time), all(shape.depth ?? 1, slice), all(shape.channels, channel)];
  const ys = all(shape.height, rect && { first: rect.y, count: rect.height });
  const xs = all(shape.width, rect && { first: rect.x, count: rect.width });
  const [outer, inner] = shape.stains ? [cs, [0]] : [[0], cs];
  const values = [];
  for (const plane of ts.flatMap((t) => zs.flatMap((z) => outer.map((c) => 101 * t + 53 * z + 31 * c))))
    for (const y of ys) for (const x of xs) for (const c of inner) values.push((plane + x + 7 * y + 31 * c) % 251);
  return SAMPLE_ARRAYS[shape.type].from(values);
}

const spans = (size = 1) =>
  fc.tuple(fc.nat(size - 1), fc.nat(size - 1)).map(([a, b]) => ({ first: Math.min(a, b), count: Math.abs(a - b) + 1 }));

export const parts = ({ width, height, depth, times, channels }) =>
  fc.record(
    {
      channel: spans(channels),
      slice: spans(depth),
      time: spans(times),
      rect: fc
        .tuple(spans(width), spans(height))
        .map(([x, y]) => ({ x: x.first, y: y.first, width: x.count, height: y.count })),
    },
    { requiredKeys: [] },
  );

/** The index of the first sample that differs, or -1. */
export const firstDifference = (got, wanted) =>
  got.length === wanted.length ? wanted.findIndex((value, i) => value !== got[i]) : Math.min(got.length, wanted.length);
