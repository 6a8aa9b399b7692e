/** A list of any length, whose rows are fetched as they come into view. */
import { useCallback, useEffect, useEffectEvent, useId, useRef, useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Stretch } from '../../common/capture/views/protocol.js';
import { clamp } from '../../common/view/viewport.js';
import { rowsMovedBy } from '../ui/row-keys.js';
import { useSize } from '../ui/use-size.js';
import { useReply } from './use-reply.js';

const ROW_HEIGHT = 20;
/** Past this height a pixel of scrolling passes more rows, since Chromium lays out no box that is much taller. */
const MAX_HEIGHT = 8_000_000;
const PAGE = 128;

interface Props<Row> {
  label: string;
  className: string;
  /** Another function is another list. */
  load: (start: number, count: number) => Promise<Stretch<Row>>;
  /** The place of the selected row, or -1. */
  selected: number;
  onSelect: (row: Row, place: number) => void;
  onOpen?: (row: Row) => void;
  empty: string;
  children: (row: Row) => ReactNode;
}

export function LongList<Row>({ label, className, load, selected, onSelect, onOpen, empty, children }: Props<Row>) {
  const id = useId();
  const [scroller, { height }] = useSize<HTMLDivElement>();
  const [top, setTop] = useState(0);
  const start = Math.max(Math.floor(top / PAGE) - 1, 0) * PAGE;
  const stretch = useReply(useCallback(() => load(start, 4 * PAGE), [load, start]));
  const total = stretch?.total ?? 0;
  const visible = Math.min(total, Math.floor(height / ROW_HEIGHT));
  const hidden = total - visible;
  const travel = Math.min(hidden * ROW_HEIGHT, MAX_HEIGHT);
  const first = Math.min(top, hidden);

  /** Keys may come faster than the selection that they make. */
  const heading = useRef(selected);
  const reveal = useEffectEvent(() => {
    heading.current = selected;
    if (selected < 0 || !hidden || (selected >= first && selected < first + visible)) return;
    const isNext = selected === first - 1 || selected === first + visible;
    const wanted = isNext ? first + Math.sign(selected - first) : selected - Math.floor(visible / 2);
    scroller.current!.scrollTop = (wanted / hidden) * travel;
  });
  useEffect(() => reveal(), [selected, total, visible]);

  async function onKeyDown(event: KeyboardEvent): Promise<void> {
    const move = event.key === 'Enter' ? 0 : rowsMovedBy(event.key, visible);
    if (move === undefined || !total || event.altKey || event.ctrlKey) return;
    event.preventDefault();
    const place = (heading.current = clamp(heading.current + move, 0, total - 1));
    const [row] = (await load(place, 1)).rows;
    if (!row || heading.current !== place) return;
    onSelect(row, place);
    if (!move) onOpen?.(row);
  }

  const shown = stretch?.rows.slice(
    Math.max(first - stretch.start, 0),
    Math.max(first - stretch.start + visible + 1, 0),
  );
  const from = Math.max(first, stretch?.start ?? 0);
  return (
    <div
      ref={scroller}
      className={`long-list ${className}`}
      role={total ? 'listbox' : 'group'}
      aria-label={label}
      aria-activedescendant={
        selected >= from && selected < from + (shown?.length ?? 0) ? `${id}${selected}` : undefined
      }
      tabIndex={0}
      onScroll={({ currentTarget }) => setTop(Math.round((currentTarget.scrollTop / (travel || 1)) * hidden))}
      onKeyDown={(event) => void onKeyDown(event)}
    >
      {stretch && !total && <p className="empty">{empty}</p>}
      <div style={{ height: total && height + travel }}>
        <div className="rows" style={{ height: total && height }}>
          {shown?.map((row, at) => (
            <div
              key={from + at}
              id={`${id}${from + at}`}
              role="option"
              aria-selected={from + at === selected}
              aria-posinset={from + at + 1}
              aria-setsize={total}
              onClick={() => onSelect(row, from + at)}
              onDoubleClick={() => onOpen?.(row)}
            >
              {children(row)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
