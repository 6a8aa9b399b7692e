import { useEffect, useId, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { clamp } from '../../common/view/viewport.js';
import { rowsMovedBy, useRows } from './use-rows.js';

interface Props {
  label: string;
  className?: string;
  count: number;
  /** The selected row, or -1. */
  current: number;
  /** `isOpened` after Enter or a double click. */
  onPick: (row: number, isOpened: boolean) => void;
  /** Is told the first row on screen. */
  onScroll?: (first: number) => void;
  /** Stays at the top, in the height of a row. */
  head?: ReactNode;
  /** What it says if it has no rows. */
  empty?: string;
  /** Nothing for a row that is not at hand yet. */
  children: (row: number) => ReactNode;
}

export function LongList({
  label,
  className = 'mono',
  count,
  current,
  onPick,
  onScroll,
  head,
  empty,
  children,
}: Props) {
  const id = useId();
  const { scroller, first, visible, height, fullHeight } = useRows(count, current, head ? 1 : 0);
  useEffect(() => onScroll?.(first), [onScroll, first]);
  /** Keys may come faster than the selection that they make. */
  const heading = useRef(current);
  useEffect(() => void (heading.current = current), [current, count]);

  function onKeyDown(event: KeyboardEvent): void {
    const move = event.key === 'Enter' ? 0 : rowsMovedBy(event.key, visible);
    if (move === undefined || !count || event.altKey || event.ctrlKey) return;
    event.preventDefault();
    onPick((heading.current = clamp(heading.current + move, 0, count - 1)), !move);
  }

  const rows = Array.from({ length: Math.min(visible + 1, count - first) }, (_, i) => first + i);
  return (
    <div
      {...scroller}
      className={`pane-body long-list  ${className}`}
      role={count ? 'listbox' : 'group'}
      aria-label={label}
      aria-activedescendant={rows.includes(current) ? `${id}${current}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {!count && <p className="empty">{empty}</p>}
      <div style={{ height: count && fullHeight }}>
        <div className="rows" style={{ height: count && height }}>
          <div className="head muted" aria-hidden>
            {head}
          </div>
          {rows.map((row) => (
            <div
              key={row}
              id={`${id}${row}`}
              role="option"
              aria-selected={row === current}
              aria-posinset={row + 1}
              aria-setsize={count}
              onClick={({ detail: clicks }) => onPick(row, clicks === 2)}
            >
              {children(row)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
