import { Download, X } from 'lucide-react';
import { memo, useEffect, useState } from 'react';
import { CommandButton } from '../commands/CommandButton.js';
import { Menu, MenuItem } from '../ui/Menu.js';
import { clearMarksCommand } from '../viewer/commands.js';
import { useViewer } from '../viewer/state.js';
import { Histogram, LineProfile } from './Charts.js';
import { exportSheet, type SheetName } from './csv.js';
import { useMeasurement, type Measurement } from './measurements.js';
import { StatisticsTable } from './StatisticsTable.js';
import './measure.css';

const clearCommand = { ...clearMarksCommand, icon: X };

function Extent() {
  const selection = useViewer((viewer) => viewer.selection);
  if (!selection) return <span className="muted ellipsis">Whole picture. Shift-drag for a region.</span>;
  const { x, y, width, height } = selection;
  return <span className="ellipsis">{`Region ${width}×${height} at (${x}, ${y})`}</span>;
}

function ExportMenu({ sides, ready }: { sides: Measurement[]; ready: boolean }) {
  const measured = ready && sides.some((side) => side.statistics);
  const item = (sheet: SheetName, label: string, enabled: boolean) => (
    <MenuItem disabled={!enabled} onSelect={() => void exportSheet(sheet, sides)}>
      {label}
    </MenuItem>
  );
  return (
    <Menu
      label="Export measurements"
      face={
        <>
          <Download /> CSV
        </>
      }
    >
      {item('statistics', 'Statistics…', measured)}
      {item('histogram', 'Histogram…', measured)}
      {item(
        'profile',
        'Line profile…',
        sides.some((side) => side.profile),
      )}
    </Menu>
  );
}

const Figures = memo(function Figures({ before, after }: { before?: Measurement; after?: Measurement }) {
  const sides = [before, after].filter((side) => side !== undefined);
  const line = useViewer((viewer) => viewer.line);
  const marked = useViewer((viewer) => Boolean(viewer.selection ?? viewer.line));
  const [profiling, setProfiling] = useState(false);
  const [log, setLog] = useState(false);
  useEffect(() => setProfiling(line !== undefined), [line]);

  if (sides.length === 0) return <p className="empty">Open a picture to measure it.</p>;
  const ready = sides.every((side) => side.current || side.problem);
  function chooseProfile(): void {
    setProfiling(true);
    if (!line) useViewer.setState({ tool: 'line' });
  }
  return (
    <section className="measure" aria-label="Measure" aria-busy={!ready}>
      <div className="measure-bar">
        <Extent />
        {marked && <CommandButton command={clearCommand} />}
        <span className="spacer" />
        <button className="quiet" aria-pressed={!profiling} onClick={() => setProfiling(false)}>
          Histogram
        </button>
        <button className="quiet" aria-pressed={profiling} onClick={chooseProfile}>
          Line profile
        </button>
        <span className="divider" />
        <button
          className="quiet"
          title="Logarithmic counts"
          aria-pressed={log}
          disabled={profiling}
          onClick={() => setLog(!log)}
        >
          Log
        </button>
        <ExportMenu sides={sides} ready={ready} />
      </div>
      <div className="measure-body">
        <div className="statistics" tabIndex={0}>
          <StatisticsTable sides={sides} />
        </div>
        <div className="charts">
          {profiling && !line && (
            <p className="empty">Drag a line across the picture. Shift keeps it level or upright.</p>
          )}
          {sides.map((side) =>
            profiling ? (
              <LineProfile key={side.title} side={side} />
            ) : (
              <Histogram key={side.title} side={side} log={log} />
            ),
          )}
        </div>
      </div>
    </section>
  );
});

export function MeasurePane() {
  return <Figures before={useMeasurement('before')} after={useMeasurement('after')} />;
}
