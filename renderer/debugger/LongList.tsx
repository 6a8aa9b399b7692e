import { useEffect, useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import { clamp } from '../../common/view/viewport.js';
import { rowsMovedBy } from '../ui/row-keys.js';
import { useSize } from '../ui/use-size.js';

const ROW_HEIGHT = 20;

interface Props {
  label: string;
  count: number;
  current: number;
  onPick: (row: number) => void;
  /** Stays at the top, in the height of a row. */
  head?: ReactNode;
  children: (row: number) => ReactNode;
}

/** Only the rows on screen exist. The current one is kept in sight. */
export function LongList({ label, count, current, onPick, head, children }: Props) {
  const [scroller, { height }] = useSize<HTMLDivElement>();
  const id = useId();
  const [first, setFirst] = useState(0);
  const visible = Math.ceil(height / ROW_HEIGHT) + 1;
  const headRows = head ? 1 : 0;
  useEffect(() => {
    const element = scroller.current!;
    const [top, bottom] = [(current - 1) * ROW_HEIGHT, (current + 2 + headRows) * ROW_HEIGHT - element.clientHeight];
    element.scrollTop = clamp(element.scrollTop, bottom, top);
  }, [scroller, current, count, visible, headRows]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = rowsMovedBy(event.key, visible - 2);
    if (!step) return;
    event.preventDefault();
    onPick(clamp(current + step, 0, count - 1));
  }

  const rows = Array.from({ length: clamp(count - first, 0, visible) }, (_, i) => first + i);
  const active = rows.includes(current) ? `${id}-${current}` : undefined;
  return (
    <div
      ref={scroller}
      className="long-list mono"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={active}
      onScroll={({ currentTarget }) => setFirst(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: (count + headRows) * ROW_HEIGHT }}>
        {head && (
          <div className="head" aria-hidden>
            {head}
          </div>
        )}
        <div style={{ height: first * ROW_HEIGHT }} />
        {rows.map((row) => (
          <div key={row} id={`${id}-${row}`} role="option" aria-selected={row === current} onClick={() => onPick(row)}>
            {children(row)}
          </div>
        ))}
      </div>
    </div>
  );
}
