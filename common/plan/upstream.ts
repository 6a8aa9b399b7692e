/** What a pass can take from before it: the pictures that went in, and the outputs of the passes so far. */
import type { Value } from '../bindings/arithmetic.js';
import { counted } from '../digits.js';
import { fail } from '../findings/failure.js';
import { isFloat, type Table } from '../picture.js';
import type { Memory, PictureSource } from './plan.js';
import type { Stored } from '../run/host-protocol.js';

export interface Upstream {
  /** What the step is fed, which its bindings call `input`. */
  fed?: PictureSource;
  /** The request's picture. */
  original?: PictureSource;
  /** The name of the result of the pass before, if that is a pass of the same source. */
  before?: string;
  /** Likewise, of the last result that is no table. */
  lastPicture?: string;
  /** The one that is planned for, if the pass runs on each slice of a volume. By default 0. */
  slice?: number;
  /** Every pass does so, and takes the slice for a picture of its own. */
  planes?: boolean;
  /** Fails, listing the outputs that there are. */
  output(name: string): PictureSource;
  /** With `slice`, the index counts within that slice's rows or pixels. */
  element(output: string, index: number, member?: string, slice?: number): Value;
}

/** The picture that a pass works on. */
export interface Feed {
  /** The parameter that takes it. */
  parameter?: string;
  /** The binding that inference gives that parameter. */
  text: string;
}

function outOfRange(name: string, index: number, count: number): never {
  return fail('binding-value', {
    message: `${name}[${index}] is past the end: it has ${counted(count, 'element')}.`,
    fix: 'Use a smaller index. They count from 0.',
  });
}

function cellOf({ rows, columns }: Table, name: string, index: number, member: string | undefined): Value {
  const column = member ? columns.find((each) => each.name === member) : columns[1] ? undefined : columns[0];
  if (!column) {
    fail('binding-unknown-name', {
      message: `${name}[${index}] ${member ? `has no member ${member}` : 'is more than one number'}.`,
      fix: columns[1]
        ? `Name one of ${columns.map((each) => each.name).join(', ')}, as in ${name}[${index}].${columns[1].name}.`
        : `Write ${name}[${index}] alone.`,
    });
  }
  const { data } = column;
  const value = data[index] ?? outOfRange(name, index, rows);
  return data instanceof Float32Array || data instanceof Float64Array ? value : BigInt(value);
}

function rowsOf({ rows, columns }: Table, { sliceRows }: Memory, slice: number | undefined): Table {
  if (!sliceRows) return { rows, columns };
  const start = sliceRows.slice(0, slice ?? 0).reduce((a, b) => a + b, 0);
  const count = slice === undefined ? rows : sliceRows[slice]!;
  // The first column only numbers the slices.
  return {
    rows: count,
    columns: columns.slice(1).map(({ name, data }) => ({ name, data: data.subarray(start, start + count) })),
  };
}

/** A picture counts its samples row by row. `made` is how the output lay on the device. */
export function elementOf(
  stored: Stored,
  made: Memory,
  ...[name, index, member, slice]: Parameters<Upstream['element']>
): Value {
  if (stored.kind === 'table') return cellOf(rowsOf(stored.table, made, slice), name, index, member);
  const { data: all, type, depth = 1 } = stored.picture;
  const data =
    slice === undefined ? all : all.subarray((slice * all.length) / depth, ((slice + 1) * all.length) / depth);
  const value = data[index] ?? outOfRange(name, index, data.length);
  return isFloat(type) ? value : BigInt(value);
}
