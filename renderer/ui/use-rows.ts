/** Scrolling through any number of rows, of which only those on screen exist. */
import { useEffect, useEffectEvent, useState, type UIEvent } from 'react';
import { clamp } from '../../common/view/viewport.js';
import { useSize } from './use-size.js';

export const ROW_HEIGHT = 20;
/** Past this height a pixel of scrolling passes more rows, since Chromium lays out no box that is much taller. */
const MAX_HEIGHT = 8_000_000;
const PAGE = 128;

/** The rows to fetch for a view that starts at `first`. Most scrolling leaves them the same. */
export const pagesAround = (first: number) => ({
  start: Math.max(Math.floor(first / PAGE) - 1, 0) * PAGE,
  count: 4 * PAGE,
});

/** How many rows a key moves the selection of a list by. */
export const rowsMovedBy = (key: string, page: number): number | undefined =>
  ({ ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity })[key];

/** `scroller` are the properties of the element that scrolls. The selected row, unless it is -1, is kept in sight. */
export function useRows(total: number, selected: number, headRows: number) {
  const [ref, { height }] = useSize<HTMLDivElement>();
  const [top, setTop] = useState(0);
  const visible = clamp(Math.floor(height / ROW_HEIGHT) - headRows, 0, total);
  const hidden = total - visible;
  const travel = Math.min(hidden * ROW_HEIGHT, MAX_HEIGHT);
  const first = Math.min(top, hidden);

  const reveal = useEffectEvent(() => {
    if (selected < 0 || !hidden || !visible || (selected >= first && selected < first + visible)) return;
    const isNext = selected === first - 1 || selected === first + visible;
    const wanted = clamp(isNext ? first + Math.sign(selected - first) : selected - Math.floor(visible / 2), 0, hidden);
    ref.current!.scrollTop = (wanted / hidden) * travel;
    setTop(wanted);
  });
  useEffect(() => reveal(), [selected, total, visible]);

  const onScroll = (event: UIEvent) => setTop(Math.round((event.currentTarget.scrollTop / (travel || 1)) * hidden));
  return { scroller: { ref, onScroll }, first, visible, height, fullHeight: height + travel };
}
