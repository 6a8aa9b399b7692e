/** NumPy's array files. */
import { SAMPLE_ARRAYS, sampleCountOf, type Column, type Shape, type Table } from '../../../common/picture.js';
import { arrayDimensions, lettersOf, nameAxes, shapeFrom } from '../axes.js';
import type { Contents, OpenOptions } from '../contents.js';
import { checkPage, checkShape, type Reader, type TableWriter } from '../format.js';
import type { Input } from '../input.js';
import { afterHeader, planeNumber, type Placement } from '../placement.js';
import { gather } from '../rearrange.js';
import { damaged, refuse, unsupported } from '../refusal.js';
import { bytesOf, isStoredType, readsAs, storedBytes, toSamples } from '../samples.js';
import { denseSteps } from '../strided.js';

const MAGIC = '\x93NUMPY';
const ALIGNMENT = 64;

function readHeader(input: Input) {
  const version = input.read(MAGIC.length, 1)[0];
  const sizeBytes = version === 1 ? 2 : 4;
  const length = input.read(8, sizeBytes).readUIntLE(0, sizeBytes);
  const text = input.read(8 + sizeBytes, length).toString('latin1');
  const field = (name: string, value: string) =>
    new RegExp(`['"]${name}['"]\\s*:\\s*${value}`).exec(text)?.[1] ?? damaged(`its header has no valid ${name}`);

  const dtype = field('descr', `(\\[|['"][^'"]*)`).slice(1);
  const [, order, kind = '', size] = /^([<>|=]?)([buif])(\d+)$/.exec(dtype) ?? [];
  const type = `${kind === 'b' ? 'u' : kind}${Number(size) * 8}`;
  if (!isStoredType(type)) unsupported(dtype ? `an array of dtype ${dtype}` : 'a structured array');
  return {
    type,
    bigEndian: order === '>',
    fortran: field('fortran_order', '(True|False)') === 'True',
    axes: field('shape', '\\(([\\d\\s,L]*)\\)').match(/\d+/g)?.map(Number) ?? [],
    start: 8 + sizeBytes + length,
  };
}

function openNpy(input: Input, options: OpenOptions): Contents {
  const { type, bigEndian, fortran, axes: sizes, start } = readHeader(input);
  if (sizes.includes(0)) refuse('picture-unsupported', 'its array has no elements');
  const { dimensions, otherAxes } = nameAxes(arrayDimensions(sizes), options.axes);
  const shape = shapeFrom(dimensions, { type: readsAs(type) });
  input.require(start, sampleCountOf(shape) * storedBytes(type));
  const steps = denseSteps(fortran ? dimensions.toReversed() : dimensions);
  const storage = { kind: 'array', start, steps, stored: type, bigEndian } as const;
  const pages = sizes.length === 4 ? sizes[0]! : 1;
  return { format: 'npy', shape, axes: lettersOf(dimensions), otherAxes, pages, storage };
}

export const npy: Reader & TableWriter = {
  open: openNpy,
  encodeTable: tableAsNpy,
  recognises: (head) => head.startsWith(MAGIC),
  read(input, page) {
    const { type, bigEndian, fortran, axes, start } = readHeader(input);
    if (axes.length > 4) unsupported(`an array of ${axes.length} dimensions`);
    if (axes.includes(0)) refuse('picture-unsupported', 'its array has no elements');
    const leading = axes.length < 2 ? [1, 1] : axes.length < 4 ? [1] : [];
    const [pages = 1, height = 1, width = 1, channels = 1] = [...leading, ...axes];
    const shape = { width, height, channels, type: readsAs(type) };
    checkShape(shape);
    const length = width * height * channels * storedBytes(type);
    input.require(start, pages * length);
    checkPage(page, pages);
    if (fortran && pages > 1) unsupported('a stack in Fortran order');

    const stored = { ...shape, data: toSamples(input.read(start + page * length, length), type, bigEndian) };
    return { ...(fortran ? gather(stored, { start: 0, x: height, y: 1, channel: width * height }) : stored), pages };
  },
};

function dtypeOf(data: Column['data']): string {
  const kind = /Float|Uint|Int/.exec(data[Symbol.toStringTag])![0].charAt(0).toLowerCase();
  return `'${data.BYTES_PER_ELEMENT === 1 ? '|' : '<'}${kind}${data.BYTES_PER_ELEMENT}'`;
}

/** A Python string literal in ASCII, the only text that every version of the header allows. */
export function pythonString(text: string): string {
  const escape = (character: string) => `\\U${character.codePointAt(0)!.toString(16).padStart(8, '0')}`;
  return `'${text.replace(/[^ -~]|['\\]/gu, escape)}'`;
}

export function npyHeader(descr: string, axes: number[]): Buffer {
  const shape = axes.length === 1 ? `${axes[0]},` : axes.join(', ');
  const text = `{'descr': ${descr}, 'fortran_order': False, 'shape': (${shape}), }`;
  const [version, sizeBytes] = text.length + ALIGNMENT <= 0xffff ? [1, 2] : [2, 4];
  const start = 8 + sizeBytes;
  const bytes = Buffer.alloc(Math.ceil((start + text.length + 1) / ALIGNMENT) * ALIGNMENT, ' ');
  bytes.write(MAGIC + String.fromCharCode(version, 0), 'latin1');
  bytes.writeUIntLE(bytes.length - start, 8, sizeBytes);
  bytes.write(text, start);
  bytes.write('\n', bytes.length - 1);
  return bytes;
}

export function placeNpy(shape: Shape): Placement {
  const { width, height, depth = 1, times = 1, channels, stains, type } = shape;
  const ifMany = (...sizes: number[]) => sizes.filter((size) => size > 1);
  const sizes = [...ifMany(times, depth, stains ? channels : 1), height, width, ...ifMany(stains ? 1 : channels)];
  const header = npyHeader(dtypeOf(new SAMPLE_ARRAYS[type](0)), sizes);
  return afterHeader(shape, header, stains ? 1 : channels, (plane) => planeNumber(shape, plane));
}

function packRecords({ rows, columns }: Table): Uint8Array {
  const stride = columns.reduce((sum, { data }) => sum + data.BYTES_PER_ELEMENT, 0);
  const records = new Uint8Array(rows * stride);
  let offset = 0;
  for (const { data } of columns) {
    const size = data.BYTES_PER_ELEMENT;
    const bytes = bytesOf(data);
    for (let row = 0; row < rows; row++) {
      for (let i = 0; i < size; i++) records[row * stride + offset + i] = bytes[row * size + i]!;
    }
    offset += size;
  }
  return records;
}

function tableAsNpy(table: Table): Uint8Array[] {
  const { rows, columns } = table;
  const [dtype, ...others] = new Set(columns.map(({ data }) => dtypeOf(data)));
  if (dtype && !others.length) {
    return [npyHeader(dtype, columns.length === 1 ? [rows] : [rows, columns.length]), packRecords(table)];
  }
  const fields = columns.map(({ name, data }) => `(${pythonString(name)}, ${dtypeOf(data)})`);
  return [npyHeader(`[${fields.join(', ')}]`, [rows]), packRecords(table)];
}
