/** The whole run as a list, and a loop's rounds as a table. */
import { useMemo, useState } from 'react';
import { loopsAt, roundsOf } from '../../common/trace/navigation.js';
import { effectsOf, showValue } from '../../common/trace/text.js';
import type { Trace, TraceStep } from '../../common/trace/trace.js';
import { nameOf } from '../model/paths.js';
import { LongList } from '../ui/LongList.js';
import { goTo, traceSubject, useDebugger, type Session } from './session.js';

function codeOf(lines: string[], { kind, file, line, column, endLine, endColumn, function: name }: TraceStep): string {
  if (kind === 'enter') return `${name}(…)`;
  if (file) return `${name} in ${nameOf(file)}`;
  return lines[line - 1]?.slice(column - 1, line === endLine ? endColumn - 1 : undefined) ?? '';
}

/** What the step reads from an earlier pass leads to the work-item that wrote it there. */
function Sources({ trace, step }: { trace: Trace; step: TraceStep }) {
  const reads = (step.accesses ?? []).flatMap(({ mode, name, loadedFrom = name, element, pixel }) => {
    const output = trace.memories.find((each) => each.name === loadedFrom)?.from;
    return mode === 'read' && output && pixel ? [{ element, output, pixel }] : [];
  });
  return (
    reads.length > 0 && (
      <div className="tools debug-note">
        <span className="muted">Follow to its writer</span>
        {reads.map(({ element, output, pixel: [x, y, z] }, at) => (
          <button
            key={at}
            className="mono"
            title={`In ${output}`}
            onClick={() => void traceSubject({ output, at: { x, y, ...(z > 0 && { z }) } })}
          >
            {element}
          </button>
        ))}
      </div>
    )
  );
}

export function Steps({ session: { trace, request } }: { session: Session }) {
  const index = useDebugger((state) => state.index);
  const lines = useMemo(() => request.passes[trace.step]!.source.split(/\r\n?|\n/), [request, trace]);
  return (
    <>
      <LongList label="Steps" count={trace.steps.length} current={index} onPick={goTo}>
        {(row) => {
          const step = trace.steps[row]!;
          const [code, effects] = [codeOf(lines, step), effectsOf(step).join('  ')];
          return (
            <>
              <span className="line muted">{step.line}</span>
              <span className="code ellipsis muted" style={{ paddingLeft: `${2 * step.depth}ch` }} title={code}>
                {code}
              </span>
              <span
                className={`effects ellipsis ${step.accesses?.some(({ isStray }) => isStray) ? 'error' : ''}`}
                title={effects}
              >
                {effects}
              </span>
            </>
          );
        }}
      </LongList>
      <Sources trace={trace} step={trace.steps[index]!} />
    </>
  );
}

export function Rounds({ trace }: { trace: Trace }) {
  const index = useDebugger((state) => state.index);
  const [line, setLine] = useState<number>();
  const around = loopsAt(trace, index);
  // Outside all loops, the one that has just ended is the likeliest to matter.
  const nearest = loopsAt(
    trace,
    trace.loops.reduce((end, { last }) => (last < index ? Math.max(end, last) : end), -1),
  );
  const loops = around.length ? around : nearest.length ? nearest : trace.loops.slice(0, 1);
  const loop = loops.find((each) => each.line === line) ?? loops.at(-1);
  const table = useMemo(() => loop && roundsOf(trace, loop), [trace, loop]);
  if (!table) return <p className="empty">This work-item runs no loop.</p>;
  const { names, rows } = table;
  const cells = (first: string, texts: string[]) => (
    <>
      <span className="line muted">{first}</span>
      {texts.map((text, column) => (
        <span key={column} className="cell ellipsis" style={{ width: `${widths[column]}ch` }} title={text}>
          {text}
        </span>
      ))}
    </>
  );
  const textsOf = ({ values }: (typeof rows)[number]) =>
    names.map((name) => (name in values ? showValue(values[name]!) : ''));
  const sample = [names, ...[...rows.slice(0, 50), ...rows.slice(-50)].map(textsOf)];
  const widths = names.map((_, column) => Math.min(48, Math.max(...sample.map((texts) => texts[column]!.length))) + 3);
  return (
    <>
      <LongList
        label="Rounds"
        count={rows.length}
        current={rows.findLastIndex(({ first }) => first <= index)}
        onPick={(row) => goTo(rows[row]!.step)}
        head={cells('#', names)}
      >
        {(row) => cells(String(row + 1), textsOf(rows[row]!))}
      </LongList>
      <div className="tools debug-note">
        <span className="muted">The loop on line</span>
        {loops.map((each, at) => (
          <button key={at} className="quiet" aria-pressed={each === loop} onClick={() => setLine(each.line)}>
            {each.line}
          </button>
        ))}
      </div>
    </>
  );
}
