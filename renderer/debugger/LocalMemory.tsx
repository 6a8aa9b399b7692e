/** The group's local memory at a barrier, with who wrote each cell. */
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { memo, useMemo, useState } from 'react';
import { product } from '../../common/sizes.js';
import { showIds, showValue } from '../../common/trace/text.js';
import type { GroupCopy, Trace, Value } from '../../common/trace/trace.js';
import { shortText } from '../../common/view/numbers.js';
import { IconButton } from '../ui/IconButton.js';
import { globalIdsOf } from './Group.js';
import { goTo, traceWorkItem, useDebugger, type Opening } from './session.js';

const MAX_CELLS = 8192;
/** For an array of one dimension, in a group that gives it no better width. */
const COLUMNS = 16;

interface Cell {
  element: string;
  value: Value;
  writer: number | GroupCopy | null;
}

/** The writers have the array's shape, which tells rows from vectors. */
function cellsOf(element: string, value: Value, writers: Value): Cell[] {
  if (!Array.isArray(writers)) return [{ element, value, writer: writers as Cell['writer'] }];
  return writers.flatMap((each, at) => cellsOf(`${element}[${at}]`, (value as Value[])[at]!, each));
}

function rowLength(writers: Value, { localSize: [across = 1, down = 1] }: Trace): number {
  if (!Array.isArray(writers)) return 1;
  let row = writers;
  while (Array.isArray(row[0])) row = row[0];
  return row === writers ? (down > 1 && across <= 64 ? across : COLUMNS) : row.length;
}

/** The key and the label of each component or member of a cell. A grid shows one at a time. */
function partsOf(value: Value | undefined): [string, string][] {
  if (typeof value !== 'object' || !value) return [];
  const labelOf = (key: string, at: number) =>
    Array.isArray(value) ? (value.length <= 4 ? 'xyzw'.charAt(at) : `s${at.toString(16)}`) : key;
  return Object.keys(value).map((key, at) => [key, labelOf(key, at)]);
}

const localIdsOf = ({ localSize }: Trace, writer: number): number[] =>
  localSize.map((size, d) => Math.floor(writer / product(localSize.slice(0, d))) % size);

interface GridProps {
  trace: Trace;
  name: string;
  /** How many barriers come before the one on show. */
  passed: number;
  value: Value;
  writers: Value;
  showsWriters: boolean;
}

const Grid = memo(function Grid({ trace, name, passed, value, writers, showsWriters }: GridProps) {
  const all = cellsOf(name, value, writers);
  const length = rowLength(writers, trace);
  const isFlat = !Array.isArray(writers) || !Array.isArray(writers[0]);
  const rows = Array.from({ length: Math.ceil(Math.min(all.length, MAX_CELLS) / length) }, (_, row) =>
    all.slice(row * length, (row + 1) * length),
  );
  const [chosen, choose] = useState<string>();
  const parts = partsOf(all.find((cell) => cell.writer !== null)?.value);
  const part = parts.find(([key]) => key === chosen)?.[0] ?? parts[0]?.[0];
  const shownOf = (whole: Value): Value =>
    part === undefined ? whole : ((whole as Record<string, Value>)[part] ?? null);
  const numbers = all.map((cell) => shownOf(cell.value)).filter((each) => typeof each === 'number');
  const [low, high] = [Math.min, Math.max].map((pick) => numbers.reduce((a, b) => pick(a, b), numbers[0] ?? 0)) as [
    number,
    number,
  ];
  const atItsWrite =
    (element: string): Opening =>
    ({ steps }) => {
      const end = steps.flatMap(({ kind }, at) => (kind === 'barrier' ? at : []))[passed] ?? steps.length;
      const found = steps.findLastIndex(
        ({ accesses, values }, at) =>
          at < end &&
          (element in values ||
            accesses?.some((each) => each.mode === 'write' && (each.cell ?? each.element) === element)),
      );
      return found < 0 ? undefined : found;
    };
  function describe(writer: number | GroupCopy, element: string) {
    if (typeof writer !== 'number') {
      const { line, step } = writer;
      return { label: 'copy', text: `the group’s copy on line ${line}`, isOwn: false, open: () => goTo(step) };
    }
    const local = localIdsOf(trace, writer);
    return {
      label: local.join(','),
      text: `local ${showIds(local)}`,
      isOwn: String(local) === String(trace.localId),
      open: () => traceWorkItem(globalIdsOf(trace, local), atItsWrite(element)),
    };
  }
  function show({ element, value, writer }: Cell) {
    if (writer === null)
      return (
        <td key={element} className="unset" title={`${element} has not been written`}>
          ·
        </td>
      );
    const { label, text, isOwn, open } = describe(writer, element);
    const shown = shownOf(value);
    const share = typeof shown === 'number' ? (shown - low) / (high - low || 1) : 0;
    return (
      <td
        key={element}
        className={isOwn ? 'own' : undefined}
        style={{ background: `color-mix(in srgb, var(--accent) ${Math.round(4 + 30 * share)}%, transparent)` }}
        title={`${element} = ${showValue(value)}, written by ${text}`}
        onClick={open}
      >
        {showsWriters ? label : typeof shown === 'number' ? shortText(shown, 4) : showValue(shown)}
      </td>
    );
  }
  return (
    <table className="local-grid mono">
      <caption>
        {name}{' '}
        {parts.map(([key, label]) => (
          <button key={key} className="quiet" aria-pressed={key === part} onClick={() => choose(key)}>
            .{label}
          </button>
        ))}
        {all.length > MAX_CELLS && (
          <span className="muted">
            {' '}
            (the first {MAX_CELLS} of {all.length})
          </span>
        )}
      </caption>
      <tbody>
        {all.length > 1 && (
          <tr>
            <th />
            {rows[0]!.map((_, column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        )}
        {rows.map((cells, row) => (
          <tr key={row}>
            {rows.length > 1 ? <th>{isFlat ? row * length : row}</th> : <th />}
            {cells.map(show)}
          </tr>
        ))}
      </tbody>
    </table>
  );
});

export function LocalMemory({ trace }: { trace: Trace }) {
  const index = useDebugger((state) => state.index);
  const [showsWriters, setShowsWriters] = useState(false);
  const barriers = useMemo(() => trace.steps.flatMap(({ kind }, at) => (kind === 'barrier' ? at : [])), [trace]);
  if (!barriers.length)
    return <p className="empty">This work-item meets no barrier, which is where local memory is shown.</p>;
  const passed = Math.max(
    0,
    barriers.findLastIndex((at) => at <= index),
  );
  const [previous, next] = [barriers[passed - 1], barriers.find((at) => at > index)];
  const { line, local, localWriters } = trace.steps[barriers[passed]!]!;
  return (
    <>
      <div className="pane-body debug-page" tabIndex={0} role="group" aria-label="Local memory">
        {!local && <p className="muted">The group has written more by now than a trace holds.</p>}
        {Object.entries(local ?? {}).map(([name, value]) => (
          <Grid key={name} {...{ trace, name, passed, value, showsWriters }} writers={localWriters![name]!} />
        ))}
      </div>
      <div className="tools debug-note">
        <IconButton icon={ChevronLeft} label="Previous barrier" disabled={!passed} onClick={() => goTo(previous)} />
        <IconButton icon={ChevronRight} label="Next barrier" disabled={next === undefined} onClick={() => goTo(next)} />
        <span className="muted">
          At barrier {passed + 1} of {barriers.length}, on line {line}
        </span>
        <span className="spacer" />
        <button className="quiet" aria-pressed={showsWriters} onClick={() => setShowsWriters(!showsWriters)}>
          Writers
        </button>
      </div>
    </>
  );
}
