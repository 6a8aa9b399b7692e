/** The tabs under the calls: findings, memory objects, kernels and what the program printed. */
import { Tabs } from 'radix-ui';
import { useEffect, useRef, useState, type KeyboardEvent } from 'react';
import type { CaptureSummary } from '../../common/capture/views/protocol.js';
import type { Finding } from '../../common/findings/finding.js';
import { bridge } from '../model/bridge.js';
import { nameOf } from '../model/paths.js';
import { execute } from '../ui/commands.js';
import { FindingText } from '../ui/FindingText.js';
import { FetchedList } from './FetchedList.js';
import { goToCall, selectFinding, showHistory, useCapture, type CapturePane } from './state.js';

export function stepFinding(by: number): Promise<void> | undefined {
  const { summary, finding } = useCapture.getState();
  const all = summary?.findings ?? [];
  const next = all.at(((finding ? all.indexOf(finding) : Math.min(0, -by)) + by) % all.length);
  useCapture.setState({ pane: 'findings' });
  return next && selectFinding(next);
}

async function openLaunchOf(finding?: Finding): Promise<void> {
  if (finding) await selectFinding(finding);
  await execute('capture.open-launch');
}

function Findings({ findings }: CaptureSummary) {
  const selected = useCapture(({ finding }) => finding);
  const place = selected ? findings.indexOf(selected) : -1;
  useEffect(() => {
    document.getElementById(`capture-finding-${place}`)?.scrollIntoView({ block: 'nearest' });
  }, [place]);
  if (!findings.length) return <p className="empty">The host code draws no finding. Check looks inside the kernels.</p>;
  function onKeyDown(event: KeyboardEvent): void {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by) event.preventDefault();
    if (by) void stepFinding(by);
    else if (event.key === 'Enter') void openLaunchOf(selected);
  }
  return (
    <ul
      className="problems"
      role="listbox"
      aria-label="Findings of the capture"
      aria-activedescendant={place < 0 ? undefined : `capture-finding-${place}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {findings.map((finding, at) => {
        const { code, file, line } = finding;
        return (
          <li
            key={at}
            id={`capture-finding-${at}`}
            className="problem"
            role="option"
            data-code={code}
            aria-selected={at === place}
            onClick={() => void selectFinding(finding)}
            onDoubleClick={() => void openLaunchOf(finding)}
          >
            <FindingText finding={finding} />
            <span className="muted" title={code}>
              {file && line ? `${nameOf(file)}:${line}` : code}
            </span>
          </li>
        );
      })}
    </ul>
  );
}

const loadMemories = (start: number, count: number) => bridge.listMemories(start, count);

function Memories() {
  const listed = useCapture(({ query }) => query.memory);
  const [picked, pick] = useState<{ id: number; place: number }>();
  return (
    <FetchedList
      label="Memory objects"
      className="memories"
      load={loadMemories}
      current={picked && picked.id === listed ? picked.place : -1}
      onPick={(memory, _, place) => {
        pick({ id: memory.id, place });
        showHistory(memory);
        void goToCall(memory.made);
      }}
      empty="The program made no memory object."
    >
      {({ name, about, writes, reads }) => (
        <>
          <span className="ellipsis">{name}</span>
          <span className="ellipsis muted">{about}</span>
          <span className="figure">written {writes}×</span>
          <span className="figure">read {reads}×</span>
        </>
      )}
    </FetchedList>
  );
}

function Kernels({ kernels: { head, rows } }: CaptureSummary) {
  if (!rows.length) return <p className="empty">The program launched no kernel.</p>;
  return (
    <table className="figures">
      <thead>
        <tr>
          {head.slice(0, -1).map((title) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([kernel = '', ...cells]) => (
          <tr key={kernel}>
            <td>
              <button
                className="link"
                onClick={() => useCapture.setState({ query: { kind: 'launches', words: kernel } })}
              >
                {kernel}
              </button>
            </td>
            {cells.slice(0, -1).map((cell, at) => (
              <td key={at}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** It stays at its end until it is scrolled away from there. */
export function ProgramOutput({ otherwise }: { otherwise: string }) {
  const output = useCapture((state) => state.output);
  const log = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useEffect(() => {
    if (isAtEnd.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [output]);
  if (!output) return <p className="empty">{otherwise}</p>;
  return (
    <pre
      ref={log}
      className="program-output"
      role="log"
      aria-label="The program’s output"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
        void (isAtEnd.current = scrollHeight - scrollTop < clientHeight + 8)
      }
    >
      {output}
    </pre>
  );
}

export function Reports({ summary }: { summary: CaptureSummary }) {
  const pane = useCapture((state) => state.pane);
  const isOwn = useCapture((state) => state.isOwn);
  const silence = isOwn ? 'The program printed nothing.' : 'A capture does not keep what its program printed.';
  const panes = [
    ['findings', 'Findings', summary.findings.length, <Findings {...summary} />],
    ['memory', 'Memory', summary.memories, <Memories />],
    ['kernels', 'Kernels', summary.kernels.rows.length, <Kernels {...summary} />],
    ['output', 'Output', 0, <ProgramOutput otherwise={silence} />],
  ] as const;
  return (
    <Tabs.Root className="pane" value={pane} onValueChange={(id) => useCapture.setState({ pane: id as CapturePane })}>
      <div className="bar">
        <Tabs.List aria-label="Reports of the capture">
          {panes.map(([id, title, count]) => (
            <Tabs.Trigger key={id} value={id}>
              {title} {count > 0 && <span className="chip muted">{count.toLocaleString('en')}</span>}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </div>
      {panes.map(([id, , , body]) => (
        <Tabs.Content key={id} value={id} className="pane-body" tabIndex={-1}>
          {body}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
