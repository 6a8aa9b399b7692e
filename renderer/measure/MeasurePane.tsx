import { Download, X } from 'lucide-react';
import { memo, useEffect, useState } from 'react';
import { findingsOf } from '../../common/findings/failure.js';
import type { Rect, Spacing } from '../../common/picture.js';
import { lengthText, shortText } from '../../common/view/numbers.js';
import { canHoldStill } from '../model/feed/feed.js';
import { showFindings } from '../model/notices.js';
import { countAlong } from '../model/position.js';
import { clearMarks, viewerStore, type ViewerState } from '../model/view/state.js';
import { IconButton } from '../ui/IconButton.js';
import { Menu, MenuItem } from '../ui/Menu.js';
import { useArrangement, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { Histogram, LineProfile } from './Charts.js';
import { exportSheet, type SheetName } from './csv.js';
import { useMeasurement, type Measurement } from './measurements.js';
import { StatisticsTable } from './StatisticsTable.js';
import { TableChart } from './TableChart.js';
import { TimeChart } from './TimeChart.js';
import './measure.css';

const CHARTS = { histogram: 'Histogram', profile: 'Line profile', time: 'Over time', table: 'Table' };
type Chart = keyof typeof CHARTS;

const CLEAR = 'Clear the Region and Line';

function regionText({ x, y, width, height }: Rect, spacing?: Spacing): string {
  const size = spacing ? `, ${shortText(width * spacing.x)}×${shortText(height * spacing.y)} ${spacing.unit}` : '';
  return `Region ${width}×${height} at (${x}, ${y})${size}`;
}

function lineText({ from, to }: NonNullable<ViewerState['line']>, spacing?: Spacing): string {
  const { x, y, unit } = spacing ?? { x: 1, y: 1, unit: 'pixels' };
  return `Line ${lengthText(Math.hypot((to.x - from.x) * x, (to.y - from.y) * y), unit)}`;
}

function Extent() {
  const selection = useViewer((viewer) => viewer.selection);
  const line = useViewer((viewer) => viewer.line);
  const spacing = useWorkbench(({ input }) => input?.info.spacing);
  const texts = [selection && regionText(selection, spacing), line && lineText(line, spacing)].filter(Boolean);
  if (!texts.length) return <span className="muted ellipsis">Whole plane. Shift-drag for a region.</span>;
  return <span className="ellipsis">{texts.join(' · ')}</span>;
}

function ExportMenu({ hasLine }: { hasLine: boolean }) {
  const canExport = useWorkbench(canHoldStill);
  const save = (sheet: SheetName) => exportSheet(sheet).catch((thrown: unknown) => showFindings(findingsOf(thrown)));
  const item = (sheet: SheetName, label: string, enabled = true) => (
    <MenuItem disabled={!enabled || !canExport} onSelect={() => void save(sheet)}>
      {label}
    </MenuItem>
  );
  return (
    <Menu label="Export measurements" emblem={Download} face="CSV">
      {item('statistics', 'Statistics…')}
      {item('histogram', 'Histogram…')}
      {item('profile', 'Line profile…', hasLine)}
    </Menu>
  );
}

const Figures = memo(function Figures({ before, after }: { before?: Measurement; after?: Measurement }) {
  const sides = [before, after].filter((side) => side !== undefined);
  const line = useViewer((viewer) => viewer.line);
  const marked = useViewer((viewer) => Boolean(viewer.selection ?? viewer.line));
  const table = useArrangement((shown) => shown.table);
  const hasTimes = useWorkbench((work) => countAlong(work, 'time') > 1);
  const [wanted, setChart] = useState<Chart>('histogram');
  const [log, setLog] = useState(false);
  useEffect(() => setChart((old) => (line ? 'profile' : old === 'profile' ? 'histogram' : old)), [line]);
  const isOffered = (each: Chart) => (each === 'time' ? hasTimes : each !== 'table' || table !== undefined);
  const chart = isOffered(wanted) ? wanted : 'histogram';

  if (sides.length === 0) return <p className="empty">Open a picture to measure it.</p>;
  const ready = sides.every((side) => side.current || side.problem);
  function choose(chosen: Chart): void {
    setChart(chosen);
    if (chosen === 'profile' && !line) viewerStore.setState({ tool: 'line' });
  }
  return (
    <section className="pane measure" aria-label="Measure" aria-busy={!ready}>
      <div className="tools">
        <Extent />
        {marked && <IconButton icon={X} label={CLEAR} onClick={clearMarks} />}
        {sides.some((side) => side.stale) && <span className="chip warning stale">After is stale</span>}
        <span className="spacer" />
        {(Object.keys(CHARTS) as Chart[]).filter(isOffered).map((each) => (
          <button key={each} className="quiet" aria-pressed={chart === each} onClick={() => choose(each)}>
            {CHARTS[each]}
          </button>
        ))}
        <span className="divider" />
        <button
          className="quiet"
          title="Logarithmic counts"
          aria-pressed={log}
          disabled={chart !== 'histogram'}
          onClick={() => setLog(!log)}
        >
          Log
        </button>
        <ExportMenu hasLine={line !== undefined} />
      </div>
      <div className="pane-row measure-body">
        {chart === 'time' && <TimeChart />}
        {chart === 'table' && table?.info.kind === 'table' && (
          <TableChart table={table.ref} columns={table.info.columns} />
        )}
        {(chart === 'histogram' || chart === 'profile') && (
          <>
            <div className="statistics" tabIndex={0}>
              <StatisticsTable sides={sides} />
            </div>
            <div className="charts">
              {chart === 'profile' && !line && (
                <p className="empty">Drag a line across the picture. Shift keeps it level or upright.</p>
              )}
              {sides.map((side) =>
                chart === 'profile' ? (
                  <LineProfile key={side.title} side={side} />
                ) : (
                  <Histogram key={side.title} side={side} log={log} />
                ),
              )}
            </div>
          </>
        )}
      </div>
    </section>
  );
});

export function MeasurePane() {
  return <Figures before={useMeasurement('before')} after={useMeasurement('after')} />;
}
