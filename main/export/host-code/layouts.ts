/** How structs and .npy files are laid out, in terms that each language can print. */
import { columnNamesOf, columnsOf, lanesOf, pixelBytes } from '../../../common/plan/buffer-format.js';
import { leavesOf, sampleBytes, type Layout, type Leaf, type Sample } from '../../../common/plan/layout.js';
import type { Memory, PixelFormat } from '../../../common/plan/plan.js';
import { npyHeader, pythonString } from '../../images/formats/npy.js';
import { Names } from './names.js';

/** A number, or several of one type in a row. */
export interface Field {
  name: string;
  offset: number;
  sample: Sample;
  count: number;
}

function runsOf(layout: Layout, name: string, offset: number): Field[] {
  if (layout.kind === 'scalar') return [{ name, offset, sample: layout.sample, count: 1 }];
  if (layout.kind === 'struct') {
    return layout.fields.flatMap((field) => runsOf(field.layout, `${name}_${field.name}`, offset + field.offset));
  }
  const { element, length } = layout;
  const lanes = lanesOf(layout);
  if (lanes && element.kind !== 'struct') return [{ name, offset, sample: lanes.sample, count: lanes.count }];
  return Array.from({ length }, (_, i) => runsOf(element, `${name}_${i}`, offset + i * element.size)).flat();
}

/** Nested structs are flattened: `light.colour` becomes `light_colour`. */
export function fieldsOf(layout: Layout): Field[] {
  const names = new Names((name) => name.startsWith('padding_'));
  return runsOf(layout, '', 0).map((field) => ({ ...field, name: names.claim(field.name) }));
}

export const descrOf = (sample: Sample): string =>
  `${sampleBytes(sample) === 1 ? '|' : '<'}${sample.charAt(0)}${sampleBytes(sample)}`;

/** An input with the samples that the device holds, shaped ([depth, ]height, width[, samples]). */
export function inputFile({ width, height, depth, format }: Memory, bytes: Uint8Array): Uint8Array {
  const axes = [...(depth ? [depth] : []), height, width, ...(format.stride === 1 ? [] : [format.stride])];
  const header = npyHeader(`'${descrOf(format.sample)}'`, axes);
  const [size, pixel] = [sampleBytes(format.sample), pixelBytes(format)];
  const stored = bytes.subarray(0, width * height * (depth ?? 1) * pixel);
  const inPlane = (at: number) => Math.floor((at % pixel) / size) * width * height + Math.floor(at / pixel);
  return Buffer.concat([
    header,
    format.planar ? stored.map((_, at) => stored[inPlane(at) * size + (at % size)]!) : stored,
  ]);
}

/** An output as `kernelscope run` saves it. */
export interface Saved {
  isTable: boolean;
  /** NumPy's name of the type, or a list of fields in Python's notation. */
  descr: string;
  /** The length of the last axis, which is left out where it is 1. */
  columns: number;
  /** For structs: their size, and the runs of bytes that are no padding. */
  records?: { size: number; spans: [offset: number, length: number][] };
}

const SLICE_BYTES = 4;

/** `format` is what the memory's samples have been converted to. A gathered table has been `numbered`. */
export function savedAs(memory: Memory, format: PixelFormat, name: string): Saved {
  const { dimensions, records, element, sliceRows } = memory;
  const { sample, channels } = format;
  if (!sliceRows) {
    if (records && element) return savedRecords(leavesOf(element), element.size);
    return { isTable: dimensions === 1, descr: descrOf(sample), columns: channels };
  }
  const own = columnsOf(memory, name).map((leaf, i) =>
    records ? leaf : { ...leaf, sample, offset: i * sampleBytes(sample) },
  );
  const leaves = own.map((leaf) => ({ ...leaf, offset: SLICE_BYTES + leaf.offset }));
  return savedRecords(
    [{ name: columnNamesOf(memory, name)[0]!, offset: 0, sample: 'u32' }, ...leaves],
    SLICE_BYTES + pixelBytes(format),
  );
}

function savedRecords(leaves: Leaf[], size: number): Saved {
  const spans: [number, number][] = [];
  for (const leaf of leaves) {
    const last = spans.at(-1);
    if (last && last[0] + last[1] === leaf.offset) last[1] += sampleBytes(leaf.sample);
    else spans.push([leaf.offset, sampleBytes(leaf.sample)]);
  }
  const isMixed = leaves.some((leaf) => leaf.sample !== leaves[0]!.sample);
  const fields = leaves.map((leaf) => `(${pythonString(leaf.name)}, '${descrOf(leaf.sample)}')`);
  return {
    isTable: true,
    descr: isMixed ? `[${fields.join(', ')}]` : descrOf(leaves[0]!.sample),
    columns: isMixed ? 1 : leaves.length,
    records: { size, spans },
  };
}
