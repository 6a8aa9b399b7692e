/** One table of those of all units, with a column for each axis that they lie along. */
import { fail } from '../../../common/findings/failure.js';
import type { Column, Table } from '../../../common/picture.js';
import type { Position } from '../../../common/run/request.js';
import { asBytes } from '../pixels/samples.js';
import type { LoopAxis } from './units.js';

type ArrayType = new (lengthOrBuffer: number | ArrayBufferLike) => Column['data'];

const namesOf = ({ columns }: Table): string => columns.map(({ name }) => name).join(', ');

export class JoinedTable {
  private readonly parts: { at: Position; rows: number; bytes: Uint8Array[] }[] = [];
  private first: { names: string; columns: { name: string; Type: ArrayType }[] } | undefined;

  constructor(
    private readonly name: string,
    private readonly axes: LoopAxis[],
  ) {}

  /** It takes a copy, since the unit's memory goes round. */
  add(at: Position, table: Table): void {
    const { rows, columns } = table;
    this.first ??= {
      names: namesOf(table),
      columns: columns.map(({ name, data }) => ({ name, Type: data.constructor as ArrayType })),
    };
    if (namesOf(table) !== this.first.names)
      fail('results-differ', { message: `${this.name} has other columns here than before.`, fix: 'Pick one part.' });
    this.parts.push({ at, rows, bytes: columns.map(({ data }) => Buffer.from(asBytes(data.subarray(0, rows)))) });
  }

  get table(): Table {
    const { axes, first } = this;
    const parts = this.parts.toSorted((a, b) => axes.reduce((order, axis) => order || a.at[axis]! - b.at[axis]!, 0));
    const rows = parts.reduce((sum, part) => sum + part.rows, 0);
    const own = first!.columns.map(({ name, Type }, index) => {
      const data = new Type(rows);
      const whole = asBytes(data);
      parts.reduce((at, { bytes }) => (whole.set(bytes[index]!, at), at + bytes[index]!.length), 0);
      return { name, data };
    });
    // A stain is channel 0 to the kernel, so a column that numbers the channels says nothing.
    const isVoid = ({ name, data }: Column) =>
      name === 'channel' && axes.includes(name) && !asBytes(data).some(Boolean);
    const columns = own.filter((column) => !isVoid(column));
    const numbering = axes.map((axis) => {
      const data = new Uint32Array(rows);
      parts.reduce((start, part) => (data.fill(part.at[axis]!, start, start + part.rows), start + part.rows), 0);
      return { name: columns.some(({ name }) => name === axis) ? `${axis}_number` : axis, data };
    });
    return { rows, columns: [...numbering, ...columns] };
  }
}
