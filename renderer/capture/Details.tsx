/** All that is known of the selected call. */
import { useCallback, useState } from 'react';
import type { CallRow } from '../../common/capture/views/calls.js';
import type { CallDetails, MemoryUse } from '../../common/capture/views/protocol.js';
import type { Finding } from '../../common/findings/finding.js';
import { showMs } from '../../common/profile/figures.js';
import { bridge } from '../model/bridge.js';
import { nameOf } from '../model/paths.js';
import { CommandButton } from '../ui/CommandButton.js';
import { Facts } from '../ui/Facts.js';
import { FindingText } from '../ui/FindingText.js';
import { goToCall, showHistory, useCapture } from './state.js';
import { useReply } from './use-reply.js';

function Explanation({ finding }: { finding: Finding }) {
  const own = finding.calls?.filter(({ call }, at, all) => all.findIndex((each) => each.call === call) === at);
  return (
    <div className="problem">
      <FindingText finding={finding}>
        {own?.map(({ call, role, file, line }) => (
          <button key={call} className="link" onClick={() => void goToCall(call, finding)}>
            #{call + 1} {role}
            {file && `, ${nameOf(file)}:${line}`}
          </button>
        ))}{' '}
      </FindingText>{' '}
    </div>
  );
}

function HostSource({ call, stack }: CallDetails) {
  const [chosen, choose] = useState({ call, depth: 0 });
  const depth = chosen.call === call ? chosen.depth : 0;
  const line = stack[depth]?.line;
  const excerpt = useReply(
    useCallback(() => bridge.hostSource(call, depth).then((found) => found && { ...found, line }), [call, depth, line]),
  );
  if (!stack.length)
    return <p className="muted">Its line is not known. A C or C++ program needs to be built with -g.</p>;
  return (
    <>
      <div className="frames">
        {stack.map((frame, at) => (
          <button
            key={at}
            className="quiet"
            title={frame.file}
            aria-pressed={at === depth}
            onClick={() => choose({ call, depth: at })}
          >
            {nameOf(frame.file)}:{frame.line} {frame.function}
          </button>
        ))}
        {excerpt?.hasChanged && <span className="chip warning">Changed since the capture</span>}
      </div>
      {excerpt && (
        <pre className="excerpt" role="group" aria-label="Host source" tabIndex={0}>
          {excerpt.lines.map((text, at) => (
            <div key={at} aria-current={excerpt.firstLine + at === excerpt.line}>
              <span className="muted">{String(excerpt.firstLine + at).padStart(4)} </span> {text}
            </div>
          ))}
        </pre>
      )}
    </>
  );
}

function Neighbour({ row, words, otherwise }: { row?: CallRow; words: string; otherwise: string }) {
  if (!row) return <div className="muted">{otherwise}</div>;
  return (
    <button className="link" title={row.about} onClick={() => void goToCall(row.call)}>
      {words} #{row.call + 1} {row.name}
    </button>
  );
}

function Memory({ use }: { use: MemoryUse }) {
  return (
    <>
      <dt>
        <button className="link" title="List its history" onClick={() => showHistory(use)}>
          {use.name}
        </button>
      </dt>
      <dd>
        {use.about}; this call {use.deed}
        <Neighbour row={use.writtenBy} words="Last written by" otherwise="Not written before" />
        <Neighbour row={use.readBy} words="Next read by" otherwise="Not read afterwards" />
      </dd>
    </>
  );
}

export function Details() {
  const details = useCapture((state) => state.details);
  const all = useCapture(({ summary }) => summary?.findings);
  if (!details) return <p className="empty">Select a call to see its line, its memory and its findings.</p>;
  const { call, name, about, outcome, atMs, ms, launch, findings, memories, facts, log } = details;
  return (
    <section className="pane" aria-label="Selected call">
      <div className="bar">
        <h2 className="ellipsis spacer">
          #{call + 1} {name}
        </h2>
        <CommandButton command="capture.open-launch" text="Open Launch" className="primary" />
      </div>
      <div className="pane-body details" tabIndex={0}>
        <p>
          {launch && `Launch ${launch.number}: `}
          {about} <span className="error">{outcome}</span>{' '}
          <span className="muted">
            at {showMs(atMs)}
            {ms !== undefined && `, for ${showMs(ms)}`}
          </span>
        </p>
        {launch?.leftOut && <p className="muted">It has no project: {launch.leftOut}.</p>}
        {findings.map((place) => all?.[place] && <Explanation key={place} finding={all[place]} />)}
        <HostSource {...details} />
        {log && <pre className="excerpt">{log}</pre>}
        {memories.length > 0 && <h3>Memory</h3>}
        <dl>
          {memories.map((use) => (
            <Memory key={use.id} use={use} />
          ))}
        </dl>
        {facts.length > 0 && <h3>Parameters</h3>}
        <Facts className="mono" facts={facts} />
      </div>
    </section>
  );
}
