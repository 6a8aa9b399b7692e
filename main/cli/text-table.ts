import type { TextTable } from '../../common/profile/tables.js';

/** Rows as lines with their columns aligned. */
export function columns(rows: string[][]): string {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const lineOf = (row: string[]) => row.map((cell, column) => cell.padEnd(width(column))).join('  ');
  return rows.map((row) => `${lineOf(row).trimEnd()}\n`).join('');
}

/** Figures stand to the right of their columns. */
export function showTable({ head, rows, words }: TextTable): string {
  const all = [head, ...rows];
  const widths = head.map((_, column) => Math.max(...all.map((row) => row[column]?.length ?? 0)));
  return columns(all.map((row) => row.map((cell, i) => (words.includes(i) ? cell : cell.padStart(widths[i]!)))));
}
