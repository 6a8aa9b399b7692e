/** A 1-D output, as a plot above its exact values. Only the rows on screen are fetched. */
import { useMemo, useState, type KeyboardEvent } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { counted } from '../../common/digits.js';
import type { OutputRef, TableInfo } from '../../common/references.js';
import { cellText, shortText } from '../../common/view/numbers.js';
import { clamp } from '../../common/view/viewport.js';
import { CAPTION_HEIGHT, isOfTable } from '../model/view/arrangement.js';
import { placeOfResult } from '../model/view/pictures.js';
import { Plot, type Spans } from '../ui/Plot.js';
import { useAnswer } from '../ui/use-answer.js';
import { pagesAround, ROW_HEIGHT, rowsMovedBy, useRows } from '../ui/use-rows.js';
import { useArrangement, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { StaleMark } from './Captions.js';
import { listsObjects, pickRow, usePickedRow } from './objects.js';
import { placeText } from './titles.js';

const BUCKETS = 1024;

interface Props {
  output: OutputRef;
  info: TableInfo;
}

function TablePlot({ output, info }: Props) {
  const [zoomed, zoom] = useState<Spans>();
  const span = zoomed?.x;
  const start = Math.max(Math.floor(span?.[0] ?? 0), 0);
  const count = span ? Math.ceil(span[1]) - start + 1 : info.rows;
  const { value, current } = useAnswer('plot', { ref: output, start, count, buckets: BUCKETS });
  const curves = useMemo(
    () => value?.columns.map((values, i) => ({ label: info.columns[i] ?? '', values })),
    [value, info],
  );
  return (
    <Plot
      label="Plot of the output"
      busy={!current}
      xLabel="index"
      x={value?.rows ?? []}
      curves={curves ?? []}
      onSelect={zoom}
    />
  );
}

function TableRows({ output, info }: Props) {
  const numbered = !listsObjects(info);
  const picked = usePickedRow(output, !numbered);
  const charted = useViewer(({ charted }) => (charted && isOfTable(charted, output) ? charted.rows : undefined));
  const { scroller, first, visible: count, fullHeight } = useRows(info.rows, picked ?? -1, 1);
  const { value, request, current } = useAnswer('rows', { ref: output, ...pagesAround(first) });
  function cell(column: number, row: number, rounded = false): string {
    const fetched = value?.[column];
    const at = row - (request?.start ?? 0);
    if (!fetched || at < 0 || at >= fetched.data.length) return '';
    return rounded ? shortText(Number(fetched.data[at]), 5) : cellText(fetched, at);
  }

  const pick = (row?: number) => void pickRow(output, row);
  function onKeyDown(event: KeyboardEvent): void {
    const step = rowsMovedBy(event.key, count);
    if (event.key === 'Escape') pick();
    else if (step && info.rows) pick(clamp((picked ?? first - Math.sign(step)) + step, 0, info.rows - 1));
    else return;
    event.preventDefault();
  }

  return (
    <div
      {...scroller}
      className="pane-body table-rows"
      tabIndex={0}
      role="group"
      aria-label="Rows"
      aria-busy={!current}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: fullHeight }}>
        <table className="figures" aria-label="Values of the output" aria-rowcount={info.rows + 1}>
          <thead>
            <tr style={{ height: ROW_HEIGHT }}>
              {[...(numbered ? ['index'] : []), ...info.columns].map((name, i) => (
                <th key={i}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {Array.from({ length: count }, (_, i) => (
              <tr
                key={i}
                style={{ height: ROW_HEIGHT }}
                aria-current={first + i === picked}
                className={charted?.has(first + i) ? 'charted' : undefined}
                onClick={() => pick(first + i)}
              >
                {numbered && <th>{first + i}</th>}
                {info.columns.map((_, column) => (
                  <td key={column} title={numbered ? undefined : cell(column, first + i)}>
                    {cell(column, first + i, !numbered)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

export function TableView({ output, info }: Props) {
  const objects = listsObjects(info);
  const at = useWorkbench(useShallow(({ result }) => result && placeOfResult(result)));
  const place = useArrangement(({ input }) => placeText({ at }, input));
  const count = counted(info.rows, objects ? 'object' : 'row');
  return (
    <div className="pane table-view">
      <div className="caption" style={{ height: CAPTION_HEIGHT }}>
        <strong>After</strong>
        {place && <span className="place ellipsis">{place}</span>}
        <span className="ellipsis">
          {output.name} <span className="muted">{count}</span>
        </span>
        <StaleMark />
      </div>
      {info.rows > 1 && !objects && <TablePlot key={`${output.name} ${info.rows}`} output={output} info={info} />}
      <TableRows output={output} info={info} />
    </div>
  );
}
