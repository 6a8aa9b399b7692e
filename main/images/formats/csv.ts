/** Tables and pictures as text for spreadsheets. */
import { stringify } from 'csv-stringify/sync';
import { shortestFloat } from '../../../common/digits.js';
import type { Column, Picture, Table } from '../../../common/picture.js';
import type { PictureWriter, TableWriter } from '../format.js';

/** A whole file may be longer than a string can be. */
const CHUNK_CHARACTERS = 2 ** 20;

function cell(data: Column['data'], index: number): string {
  if (Object.is(data[index], -0)) return '-0';
  return String(data instanceof Float32Array ? shortestFloat(data[index]!) : data[index]);
}

/** Numbers need no quoting, and escaping them as formulas would turn the negative ones into text. */
function grid(rows: number, columns: number, cellAt: (row: number, column: number) => string): Uint8Array[] {
  const chunks = [];
  let text = '';
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      text += cellAt(row, column) + (column === columns - 1 ? '\n' : ',');
      if (text.length < CHUNK_CHARACTERS) continue;
      chunks.push(Buffer.from(text));
      text = '';
    }
  }
  return [...chunks, Buffer.from(text)];
}

/** One line for each row, with a pixel's channels side by side. */
function pictureAsCsv({ width, height, channels, data }: Picture): Uint8Array[] {
  const columns = width * channels;
  return grid(height, columns, (row, column) => cell(data, row * columns + column));
}

/** A cell that a spreadsheet would take for a formula gets an apostrophe in front. */
export const csvLine = (texts: string[]): string => stringify([texts], { escape_formulas: true });

export const tableRows = ({ rows, columns }: Table): string[] =>
  Array.from({ length: rows }, (_, row) => columns.map(({ data }) => cell(data, row)).join());

function tableAsCsv({ rows, columns }: Table): Uint8Array[] {
  const names = csvLine(columns.map(({ name }) => name));
  return [Buffer.from(names), ...grid(rows, columns.length, (row, column) => cell(columns[column]!.data, row))];
}

export const csv: PictureWriter & TableWriter = { encodePicture: pictureAsCsv, encodeTable: tableAsCsv };
