/** A scatter plot or a histogram of the table on show. The objects of the rows that are selected in it light up. */
import { useEffect, useMemo, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { OutputRef } from '../../common/references.js';
import { shortText } from '../../common/view/numbers.js';
import { placeOfRows } from '../model/view/pictures.js';
import { viewerStore } from '../model/view/state.js';
import { Field } from '../ui/Field.js';
import { Plot, type Spans } from '../ui/Plot.js';
import { useAnswer } from '../ui/use-answer.js';
import { useArrangement } from '../ui/use-view.js';
import { Choice } from './Choice.js';
import { histogramOf, rowsWithin, scatterOf } from './table-chart.js';

const NO_ROWS: number[] = [];

function Bounds({ name, span, onChange }: { name: string; span: Spans['x']; onChange: (span: Spans['x']) => void }) {
  const ends = span ?? [-Infinity, Infinity];
  function field(index: 0 | 1, label: string) {
    const text = Number.isFinite(ends[index]) ? shortText(ends[index]) : '';
    function commit(value: string): void {
      const typed = value ? Number(value) : index ? Infinity : -Infinity;
      if (!Number.isNaN(typed)) onChange(index ? [ends[0], typed] : [typed, ends[1]]);
    }
    return <Field className="" label={`${name} ${label}`} placeholder={label} value={text} onCommit={commit} />;
  }
  return (
    <span className="inline bounds">
      {field(0, 'from')}
      {field(1, 'to')}
    </span>
  );
}

export function TableChart({ table, columns }: { table: OutputRef; columns: string[] }) {
  const [chosen, setChosen] = useState({ x: '', y: '' });
  const [spans, setSpans] = useState<Spans>();
  const usual = columns.find((name) => /^(area|volume)/.test(name)) ?? columns[0] ?? '';
  const [xName, yName] = [columns.includes(chosen.x) ? chosen.x : usual, columns.includes(chosen.y) ? chosen.y : ''];
  const place = useArrangement(useShallow(placeOfRows));
  const names = [xName, yName, 'label', ...Object.keys(place)];
  const { value, current, problem } = useAnswer('columns', { ref: table, names });
  const data = useMemo(
    () =>
      new Map(value?.map(({ name, data }) => [name, Float64Array.from(data as ArrayLike<number | bigint>, Number)])),
    [value],
  );
  const [x, y] = [data.get(xName), data.get(yName)];
  const rows = useMemo(() => (spans && x ? rowsWithin(spans, x, y) : NO_ROWS), [spans, x, y]);
  const drawn = useMemo(
    () => x && (y ? scatterOf(x, y, yName, new Set(rows)) : histogramOf(x, new Set(rows))),
    [x, y, yName, rows],
  );

  useEffect(() => {
    const labels = data.get('label');
    if (!current || !labels || !rows.length) return;
    const isOnShow = (row: number) => Object.entries(place).every(([axis, index]) => data.get(axis)?.[row] === index);
    viewerStore.setState({
      charted: { table, labels: rows.filter(isOnShow).map((row) => labels[row]!), rows: new Set(rows) },
      picked: undefined,
    });
    return () => viewerStore.setState({ charted: undefined });
  }, [table, data, rows, place, current]);

  const choose = (axis: 'x' | 'y') => (name: string) => {
    setChosen({ ...chosen, [axis]: name });
    setSpans(undefined);
  };
  return (
    <>
      <div className="form chart-settings with-bounds">
        <Choice label="Across" value={xName} choices={columns} onChange={choose('x')} />
        <Bounds name={xName} span={spans?.x} onChange={(span) => setSpans({ ...spans, x: span })} />
        <Choice label="Up" value={yName} choices={columns} none="How many rows" onChange={choose('y')} />
        {yName && <Bounds name={yName} span={spans?.y} onChange={(span) => setSpans({ ...spans, y: span })} />}
        <p className="inline muted" role="status">
          {spans ? `${rows.length} of ${x?.length ?? 0} rows selected` : 'Drag across the chart to select.'}
          {spans && <button onClick={() => setSpans(undefined)}>Clear</button>}
        </p>
      </div>
      <div className="charts">
        {drawn ? (
          <Plot
            label="Chart of the table"
            xLabel={xName}
            {...drawn}
            bins={!y}
            dots={Boolean(y)}
            busy={!current}
            onSelect={setSpans}
          />
        ) : (
          <p className="empty">{problem}</p>
        )}
      </div>
    </>
  );
}
