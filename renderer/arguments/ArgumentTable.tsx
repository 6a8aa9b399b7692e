import { ChevronDown, ChevronRight, RotateCcw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { ArgumentRow, Origin } from '../../common/run/report.js';
import { overviewOf } from '../model/overview.js';
import { currentFindings, selectedPass, selectedStep, tuningHere } from '../model/selectors.js';
import { bind, statedBinding } from '../model/settings.js';
import { SeverityIcon } from '../ui/SeverityIcon.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { markAttributes, useMark } from './marks.js';
import { RowControl } from './RowControl.js';

const ORIGINS: Record<Exclude<Origin, 'stated'>, string> = {
  source: 'From a // @ line in the source.',
  inferred: 'Worked out from the kernel. Type another binding to override it.',
  guessed: 'A guess, so that there is something to see. The command line would ask for a value.',
  unbound: 'Nothing in the kernel says what this should be.',
};

function OriginMark({ row }: { row: ArgumentRow }) {
  const isTuned = useWorkbench(
    (state) =>
      row.role === 'definition' && !statedBinding(state, row) && row.name in (tuningHere(state)?.defines ?? {}),
  );
  if (isTuned) {
    return (
      <span className="origin" title="The tuner chose it for this device. Run ▸ Forget the Tuning takes it back.">
        tuned
      </span>
    );
  }
  if (row.origin !== 'stated') {
    return (
      <span className={`origin ${row.origin}`} title={ORIGINS[row.origin]}>
        {row.origin}
      </span>
    );
  }
  return (
    <button
      className="quiet reset"
      aria-label={`Reset ${row.name}`}
      title="Back to the default"
      onClick={() => bind(row, '')}
    >
      <RotateCcw /> reset
    </button>
  );
}

function Row({ reported, children }: { reported: ArgumentRow; children?: ReactNode }) {
  const stated = useWorkbench((state) => statedBinding(state, reported));
  const row: ArgumentRow = stated === undefined ? reported : { ...reported, binding: stated, origin: 'stated' };
  const mark = useMark(({ argument }) => argument === row.name);
  return (
    <div role="row" aria-label={row.name} data-part={row.partOf} data-origin={row.origin} {...markAttributes(mark)}>
      <span role="rowheader" className="inline mono">
        <span className="ellipsis">{row.name}</span>
        {children}
        {mark && <SeverityIcon severity={mark.severity} />}
      </span>
      <span role="cell" className="muted ellipsis type" title={row.type}>
        {row.type.replace(/\s*\brestrict\b/, '')}
      </span>
      <span role="cell" className={`control ${row.control.kind}`}>
        <RowControl row={row} />
      </span>
      <span role="cell">
        <OriginMark row={row} />
      </span>
    </div>
  );
}

/** An OpenCV matrix is one row, which opens to show its step, offset, rows and cols. */
function RowGroup({ row, parts }: { row: ArgumentRow; parts: ArgumentRow[] }) {
  const [opened, setOpened] = useState(false);
  const troubled = useWorkbench((state) =>
    currentFindings(state).some(({ argument }) => parts.some(({ name }) => name === argument)),
  );
  const open = opened || troubled;
  const label = parts.map(({ name }) => name).join(', ');
  return (
    <>
      <Row reported={row}>
        {parts.length > 0 && (
          <button
            className="quiet parts"
            aria-label={label}
            title={label}
            aria-expanded={open}
            onClick={() => setOpened(!open)}
          >
            +{parts.length}
            {open ? <ChevronDown /> : <ChevronRight />}
          </button>
        )}
      </Row>
      {open && parts.map((part) => <Row key={part.name} reported={part} />)}
    </>
  );
}

export function ArgumentTable() {
  const rows = useWorkbench(useShallow((state) => overviewOf(state) ?? selectedPass(state)?.arguments));
  const isOff = useWorkbench((state) => selectedStep(state).enabled === false);
  if (!rows && isOff) return <p className="empty">This pass is off. Switch it on to see its parameters.</p>;
  if (!rows) return <p className="empty">The kernel’s parameters appear here once it builds.</p>;
  if (!rows.length) return <p className="empty">This kernel has no parameters. Give it an output to see a result.</p>;
  return (
    <div className="arguments" role="table" aria-label="Arguments">
      {rows
        .filter(({ partOf }) => !partOf)
        .toSorted((a, b) => Number(b.role === 'setting') - Number(a.role === 'setting'))
        .map((row) => (
          <RowGroup
            key={`${row.name} ${row.type}`}
            row={row}
            parts={rows.filter(({ partOf }) => partOf === row.name)}
          />
        ))}
    </div>
  );
}
