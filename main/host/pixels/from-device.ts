/** Turns the bytes of a buffer or image into a picture or a table. */
import { SAMPLE_ARRAYS, type Picture, type Table } from '../../../common/picture.js';
import { columnsOf, laneOf, pixelBytes, stepsOf } from '../../../common/plan/buffer-format.js';
import { sampleBytes } from '../../../common/plan/layout.js';
import type { Memory } from '../../../common/plan/plan.js';
import { asNumbers, carrierOf, viewOf } from './samples.js';

/** Without the padding, and in red, green, blue order. It shares the bytes where it can. */
export function pictureFrom(bytes: Uint8Array, { width, height, format }: Memory): Picture {
  const { sample, channels, stride, planar } = format;
  const type = carrierOf(sample);
  const stored = asNumbers(viewOf(bytes.subarray(0, width * height * pixelBytes(format)), sample));
  if (channels === stride && !planar && laneOf(format, 0) === 0) return { width, height, channels, type, data: stored };
  const data = new SAMPLE_ARRAYS[type](width * height * channels);
  const steps = stepsOf({ width, height, format });
  for (let channel = 0; channel < channels; channel++) {
    const first = laneOf(format, channel) * steps.lane;
    for (let i = channel, at = first; i < data.length; i += channels, at += steps.pixel) data[i] = stored[at]!;
  }
  return { width, height, channels, type, data };
}

export function tableFrom(bytes: Uint8Array, memory: Memory, name: string): Table {
  const rows = memory.width;
  const step = pixelBytes(memory.format);
  const columns = columnsOf(memory, name).map((leaf) => {
    const size = sampleBytes(leaf.sample);
    // Byte by byte, since a packed struct's members need not be aligned.
    const gathered = size === step ? bytes.subarray(0, rows * size) : new Uint8Array(rows * size);
    if (size !== step)
      for (let i = 0; i < gathered.length; i++)
        gathered[i] = bytes[Math.floor(i / size) * step + leaf.offset + (i % size)]!;
    return { name: leaf.name, data: viewOf(gathered, leaf.sample) };
  });
  return { rows, columns };
}
