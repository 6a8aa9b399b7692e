/** The other writers of the pixel, the neighbours in the group, and where the last two work-items part ways. */
import { useMemo, type KeyboardEvent } from 'react';
import { partingOf } from '../../common/trace/navigation.js';
import { effectsOf, showIds, showSubject } from '../../common/trace/text.js';
import type { Trace } from '../../common/trace/trace.js';
import { clamp } from '../../common/view/viewport.js';
import { goTo, traceWorkItem, useDebugger } from './session.js';

/** Of a larger group, so many around the work-item. */
const SHOWN = [32, 16];
const ARROWS: Partial<Record<string, number[]>> = {
  ArrowLeft: [-1],
  ArrowRight: [1],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  PageUp: [0, 0, -1],
  PageDown: [0, 0, 1],
};

export const globalIdsOf = ({ workItem, localId }: Trace, local: number[]): number[] =>
  workItem.map((id, dimension) => id - localId[dimension]! + (local[dimension] ?? localId[dimension]!));

function Parting({ trace, other }: { trace: Trace; other: Trace }) {
  const index = useMemo(() => partingOf(trace, other), [trace, other]);
  if (index === undefined) return <p role="status">It takes the same way as {showIds(other.workItem)}.</p>;
  const [here, there] = [trace, other].map(({ steps }) => effectsOf(steps[index]!).join(', '));
  return (
    <p role="status">
      It parts from {showIds(other.workItem)} on line {trace.steps[index]!.line}: <code>{here}</code> here, and{' '}
      <code>{there}</code> there. <button onClick={() => goTo(index)}>Go There</button>
    </p>
  );
}

function Neighbours({ trace, other }: { trace: Trace; other?: Trace }) {
  const { localId, localSize, workItem } = trace;
  const [columns, rows] = SHOWN.map((most, dimension) => {
    const [size, own] = [localSize[dimension] ?? 1, localId[dimension] ?? 0];
    const length = Math.min(size, most);
    const first = clamp(own - (own % most), 0, size - length);
    return Array.from({ length }, (_, i) => first + i);
  }) as [number[], number[]];
  function onKeyDown(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    traceWorkItem(
      globalIdsOf(
        trace,
        localId.map((id, d) => clamp(id + (arrow[d] ?? 0), 0, localSize[d]! - 1)),
      ),
    );
  }
  return (
    <div
      className="neighbours"
      role="listbox"
      tabIndex={0}
      aria-label="Work-items of the group"
      style={{ gridTemplateColumns: `repeat(${columns.length}, 12px)` }}
      onKeyDown={onKeyDown}
    >
      {rows.flatMap((y) =>
        columns.map((x) => {
          const ids = globalIdsOf(trace, [x, y]);
          const [name, is] = [showIds(ids), (each?: number[]) => String(each) === String(ids)];
          return (
            <span
              key={name}
              role="option"
              aria-label={name}
              title={name}
              aria-selected={is(workItem)}
              data-other={is(other?.workItem) || undefined}
              onClick={() => traceWorkItem(ids)}
            />
          );
        }),
      )}
    </div>
  );
}

export function Group({ trace }: { trace: Trace }) {
  const other = useDebugger((state) => state.other);
  const { writers, workItem, localSize } = trace;
  return (
    <div className="pane-body debug-page">
      {writers && writers.count > 1 && (
        <label className="inline">
          {writers.count.toLocaleString('en')} work-items write it
          <select
            aria-label="Writer"
            value={String(workItem)}
            onChange={({ target }) => traceWorkItem(target.value.split(',').map(Number))}
          >
            <option hidden />
            {writers.workItems.map((ids) => (
              <option key={String(ids)} value={String(ids)}>
                {showIds(ids)}
              </option>
            ))}
          </select>
        </label>
      )}
      <p className="muted">
        {showSubject(trace)}. A group has {localSize.join(' × ')}.
      </p>
      {other ? (
        <Parting trace={trace} other={other} />
      ) : (
        <p className="muted">Choose another, to see where the two part ways.</p>
      )}
      <Neighbours trace={trace} other={other} />
    </div>
  );
}
