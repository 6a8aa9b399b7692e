/** Turns the bytes of a buffer or image into a picture or a table. */
import { SAMPLE_ARRAYS, type Picture, type Table } from '../../../common/picture.js';
import { columnNamesOf, columnsOf, laneOf, pixelBytes, pixelsIn, stepsOf } from '../../../common/plan/buffer-format.js';
import { sampleBytes } from '../../../common/plan/layout.js';
import type { Memory } from '../../../common/plan/plan.js';
import { asNumbers, carrierOf, viewOf } from './samples.js';

/** Without the padding, and in red, green, blue order. It shares the bytes where it can. */
export function pictureFrom(bytes: Uint8Array, memory: Memory): Picture {
  const { width, height, depth, format } = memory;
  const { sample, channels, stride, planar } = format;
  const shape = { width, height, ...(depth && { depth }), channels, type: carrierOf(sample) };
  const stored = asNumbers(viewOf(bytes.subarray(0, pixelsIn(memory) * pixelBytes(format)), sample));
  if (channels === stride && !planar && laneOf(format, 0) === 0) return { ...shape, data: stored };
  const data = new SAMPLE_ARRAYS[shape.type](pixelsIn(memory) * channels);
  const [steps, area] = [stepsOf(memory), width * height];
  for (let z = 0; z < (depth ?? 1); z++) {
    for (let channel = 0; channel < channels; channel++) {
      const [first, end] = [z * area * stride + laneOf(format, channel) * steps.lane, (z + 1) * area * channels];
      for (let i = z * area * channels + channel, at = first; i < end; i += channels, at += steps.pixel)
        data[i] = stored[at]!;
    }
  }
  return { ...shape, data };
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
  if (!memory.sliceRows) return { rows, columns };
  const data = new Uint32Array(rows);
  memory.sliceRows.reduce((start, count, slice) => (data.fill(slice, start, start + count), start + count), 0);
  return { rows, columns: [{ name: columnNamesOf(memory, name)[0]!, data }, ...columns] };
}
