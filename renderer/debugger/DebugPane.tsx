import { Tabs } from 'radix-ui';
import { useState } from 'react';
import { traceOptionsSchema, type Trace } from '../../common/trace/trace.js';
import { isCurrent } from '../model/request.js';
import { CommandButton, KeysOf } from '../ui/CommandButton.js';
import { Field } from '../ui/Field.js';
import { ProblemList } from '../ui/ProblemList.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { Group } from './Group.js';
import { LocalMemory } from './LocalMemory.js';
import { Rounds, Steps } from './Steps.js';
import { goTo, traceSubject, traceWorkItem, useDebugger, type Session } from './session.js';
import { shownTarget } from './subjects.js';
import { CallStack, Variables, Watches } from './Variables.js';
import './debugger.css';

const MOVES = ['reverse', 'back-over', 'over', 'into', 'out', 'continue'];
const VIEWS = { steps: 'Steps', rounds: 'Rounds', local: 'Local memory', group: 'Work-items' } as const;

interface IdsProps {
  label: string;
  id?: string;
  value: readonly number[] | undefined;
  onCommit: (ids: number[]) => void;
}

function Ids({ label, id, value, onCommit }: IdsProps) {
  const [isWrong, setWrong] = useState(false);
  function commit(text: string): void {
    const ids = traceOptionsSchema.shape.workItem.safeParse(text.match(/[^\s,()]+/g)?.map(Number) ?? []).data;
    setWrong(!ids);
    if (ids) onCommit(ids);
  }
  const shown = value?.join(', ') ?? '';
  return (
    <label>
      {label}
      <Field
        {...{ id, label, onCommit: commit, value: shown }}
        aria-invalid={isWrong}
        placeholder={value?.length === 1 ? '0' : 'x, y'}
        title="Whole numbers from 0, with commas between them"
        style={{ width: `${Math.max(shown.length, 5) + 3}ch` }}
      />
    </label>
  );
}

function placeOf({ at, output, memories, slice }: Trace): number[] | undefined {
  const memory = memories.find(({ name }) => name === output?.split('.').at(-1));
  return at && [at.x, at.y, at.z].slice(0, at.z || slice !== undefined ? 3 : memory?.height === 1 ? 1 : 2);
}

function Bar() {
  const { session, index } = useDebugger();
  const trace = session?.trace;
  const target = () => (session ? { output: session.subject.output, pass: session.subject.pass } : shownTarget());
  return (
    <div className="tools debug-bar">
      <Ids
        label="Pixel"
        id="debug-pixel"
        value={trace && placeOf(trace)}
        onCommit={([x = 0, y, z]) => void traceSubject({ ...target(), at: { x, y, z } })}
      />
      {trace && (
        <>
          <Ids label="Work-item" value={trace.workItem} onCommit={traceWorkItem} />
          {trace.round !== undefined && (
            <Ids
              label="Round"
              value={[trace.round]}
              onCommit={([inRound]) => void traceSubject({ ...session.subject, inRound })}
            />
          )}
          {trace.repeat !== undefined && (
            <Ids
              label="Repeat"
              value={[trace.repeat]}
              onCommit={([inRepeat]) => void traceSubject({ ...session.subject, inRepeat })}
            />
          )}
          <span className="divider" />
          {MOVES.map((id) => (
            <CommandButton key={id} command={`debug.${id}`} />
          ))}
          <input
            type="range"
            aria-label="Step"
            max={trace.steps.length - 1}
            value={index}
            onChange={({ target }) => goTo(target.valueAsNumber)}
          />
          <span className="muted step-count">
            {index + 1} / {trace.steps.length}
          </span>
          <CommandButton command="debug.end" />
        </>
      )}
    </div>
  );
}

function Body({ session }: { session: Session }) {
  const view = useDebugger((state) => state.view);
  const { trace } = session;
  const writers = trace.writers?.count ?? 0;
  return (
    <div className="debug-body">
      <div className="pane debug-values">
        <CallStack trace={trace} />
        <Variables trace={trace} />
        <Watches trace={trace} />
      </div>
      <Tabs.Root
        className="pane debug-views"
        value={view}
        onValueChange={(value) => useDebugger.setState({ view: value as typeof view })}
      >
        <Tabs.List aria-label="Views of the trace">
          {Object.entries(VIEWS).map(([id, title]) => (
            <Tabs.Trigger key={id} value={id}>
              {title}
              {id === 'group' && writers > 1 && (
                <span className="chip note">{writers.toLocaleString('en')} write it</span>
              )}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Tabs.Content value={view} className="pane" tabIndex={-1}>
          {view === 'steps' && <Steps session={session} />}
          {view === 'rounds' && <Rounds trace={trace} />}
          {view === 'local' && <LocalMemory trace={trace} />}
          {view === 'group' && <Group trace={trace} />}
        </Tabs.Content>
      </Tabs.Root>
    </div>
  );
}

export function DebugPane() {
  const session = useDebugger((state) => state.session);
  const findings = useDebugger((state) => state.findings);
  const isBusy = useDebugger((state) => state.isBusy);
  const isStale = useWorkbench((state) => !!session && !isCurrent(state, session));
  return (
    <div className="pane debugger" aria-busy={isBusy} data-stale={isStale || undefined}>
      <Bar />
      {findings.length > 0 && <ProblemList name="Problems of this work-item" findings={findings} />}
      {session ? (
        <Body session={session} />
      ) : (
        <p className="empty">
          {isBusy ? (
            'Recording the work-item…'
          ) : (
            <span>
              Click a pixel or a table’s row, or type its place, to step through the work-item that wrote it. From any
              pane, <KeysOf id="debug.start" /> does so for the picked pixel.
            </span>
          )}
        </p>
      )}
    </div>
  );
}
