/** A list whose rows are fetched as they come into view. */
import { useCallback, useState, type ReactNode } from 'react';
import type { Stretch } from '../../common/capture/views/protocol.js';
import { LongList } from '../ui/LongList.js';
import { pagesAround } from '../ui/use-rows.js';
import { useReply } from './use-reply.js';

interface Props<Row> extends Record<'label' | 'className' | 'empty', string> {
  /** Another function is another list. */
  load: (start: number, count: number) => Promise<Stretch<Row>>;
  current: number;
  onPick: (row: Row, isOpened: boolean, place: number) => void;
  children: (row: Row) => ReactNode;
}

export function FetchedList<Row>({ load, onPick, empty, children, ...rest }: Props<Row>) {
  const [first, setFirst] = useState(0);
  const { start, count } = pagesAround(first);
  const stretch = useReply(useCallback(() => load(start, count), [load, start, count]));
  const pick = (place: number, isOpened: boolean) =>
    void load(place, 1).then(({ rows: [row] }) => row && onPick(row, isOpened, place));
  return (
    <LongList {...rest} count={stretch?.total ?? 0} empty={stretch && empty} onPick={pick} onScroll={setFirst}>
      {(place) => {
        const row = stretch?.rows[place - stretch.start];
        return row && children(row);
      }}
    </LongList>
  );
}
