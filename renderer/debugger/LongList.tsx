import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { clamp } from '../../common/view/viewport.js';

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
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  const [{ first, visible }, setWindow] = useState({ first: 0, visible: 1 });
  const headRows = head ? 1 : 0;
  function measure(): void {
    const { scrollTop, clientHeight } = scroller.current!;
    setWindow({ first: Math.floor(scrollTop / ROW_HEIGHT), visible: Math.ceil(clientHeight / ROW_HEIGHT) + 1 });
  }
  useEffect(() => {
    const resizes = new ResizeObserver(measure);
    resizes.observe(scroller.current!);
    return () => resizes.disconnect();
  }, []);
  useEffect(() => {
    const element = scroller.current!;
    const [top, bottom] = [(current - 1) * ROW_HEIGHT, (current + 2 + headRows) * ROW_HEIGHT - element.clientHeight];
    element.scrollTop = clamp(element.scrollTop, bottom, top);
  }, [current, count, visible, headRows]);

  function onKeyDown(event: KeyboardEvent): void {
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: 2 - visible, PageDown: visible - 2, Home: -count, End: count };
    const step = (steps as Partial<Record<string, number>>)[event.key];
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
      onScroll={measure}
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
