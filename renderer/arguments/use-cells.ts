import { useState } from 'react';
import type { ArgumentRow } from '../../common/run/report.js';
import { bind } from '../model/settings.js';

/**
 * The cells of a control that writes them all as one binding. What it last wrote wins over the report, which lags
 * behind a slow kernel, so that the next edit does not undo the one before.
 */
export function useCells<Cells>(row: ArgumentRow, reported: Cells, print: (cells: Cells) => string) {
  const [written, setWritten] = useState<Cells>();
  const write = (cells: Cells) => {
    setWritten(cells);
    bind(row, print(cells));
  };
  return [written !== undefined && print(written) === row.binding ? written : reported, write] as const;
}
