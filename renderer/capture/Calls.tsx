/** The searchable list of calls, which is also a memory object's history. */
import { X } from 'lucide-react';
import { useCallback } from 'react';
import type { CallQuery, ListedCall } from '../../common/capture/views/protocol.js';
import { showMs } from '../../common/profile/figures.js';
import { bridge } from '../model/bridge.js';
import { nameOf } from '../model/paths.js';
import { Select, choicesOf } from '../ui/Select.js';
import { SeverityIcon } from '../ui/SeverityIcon.js';
import { FetchedList } from './FetchedList.js';
import { openLaunch } from './launch.js';
import { changeQuery, selectCall, useCapture } from './state.js';
import { useReply } from './use-reply.js';

const KINDS: Record<CallQuery['kind'], string> = {
  all: 'All calls',
  commands: 'Commands',
  launches: 'Launches',
  builds: 'Builds',
  problems: 'With findings',
};

export const focusCalls = (): void => document.querySelector<HTMLElement>('.long-list.calls')?.focus();

function Row({ call, severity, activity, name, about, deed, outcome, ms, place }: ListedCall) {
  return (
    <>
      <span className="figure muted">{call + 1}</span>
      <span className="inline">{severity && <SeverityIcon severity={severity} />}</span>
      <span className="ellipsis">
        <i className="swatch" data-activity-kind={activity} /> {name}
      </span>
      <span className="ellipsis" title={about}>
        {outcome && <span className="error">{outcome} </span>}
        {deed && <b>{deed}: </b>}
        {about}
      </span>
      <span className="figure muted">{ms !== undefined && showMs(ms)}</span>
      <span className="ellipsis muted" title={place?.file}>
        {place && `${nameOf(place.file)}:${place.line}`}
      </span>
    </>
  );
}

function pick({ call, activity }: ListedCall, isOpened: boolean): void {
  void selectCall(call);
  if (isOpened && activity === 'kernel') void openLaunch(call);
}

export function Calls() {
  const query = useCapture((state) => state.query);
  const call = useCapture((state) => state.call);
  const historyOf = useCapture((state) => state.historyOf);
  const load = useCallback((start: number, count: number) => bridge.listCalls(query, start, count), [query]);
  const selected = useReply(
    useCallback(async () => (call === undefined ? -1 : bridge.findCall(query, call)), [query, call]),
  );
  const total = useReply(useCallback(() => load(0, 0), [load]))?.total;
  return (
    <section className="pane" aria-label="Calls">
      <div className="bar">
        <input
          id="capture-search"
          type="search"
          aria-label="Search the calls"
          placeholder="Search: a call, a kernel, a buffer, file.c:12"
          value={query.words}
          onChange={({ target }) => changeQuery({ words: target.value })}
          onKeyDown={({ key }) => (key === 'Enter' || key === 'ArrowDown') && focusCalls()}
        />
        <Select
          aria-label="Kind of calls"
          value={query.kind}
          choices={choicesOf(KINDS)}
          onChange={(kind) => changeQuery({ kind })}
        />
        {query.memory !== undefined && (
          <button aria-pressed title="List all calls again" onClick={() => changeQuery({ memory: undefined })}>
            History of {historyOf} <X />
          </button>
        )}
        <span className="spacer" />
        <span className="muted" role="status">
          {total?.toLocaleString('en')} listed
        </span>
      </div>
      <FetchedList
        label="Calls"
        className="calls"
        load={load}
        current={selected ?? -1}
        onPick={pick}
        empty="No call matches."
      >
        {(row) => <Row {...row} />}
      </FetchedList>
    </section>
  );
}
