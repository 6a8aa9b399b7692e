/** How things stand at the step: its calls, its variables, and the watched expressions. */
import { ChevronDown, ChevronRight, History, StepBack, StepForward, X } from 'lucide-react';
import { useMemo, useState, type ComponentProps, type ReactNode } from 'react';
import { callStack, isTrue, seek, variablesAt, watchAt, type Direction } from '../../common/trace/navigation.js';
import { showValue } from '../../common/trace/text.js';
import { MAX_WATCH_LENGTH, MAX_WATCHES, type Trace, type Value } from '../../common/trace/trace.js';
import { showNotice } from '../model/notices.js';
import { Field } from '../ui/Field.js';
import { IconButton } from '../ui/IconButton.js';
import { goTo, setWatches, useDebugger } from './session.js';

export function CallStack({ trace }: { trace: Trace }) {
  const { index, frame } = useDebugger();
  const calls = useMemo(() => callStack(trace, index).reverse(), [trace, index]);
  return (
    <nav className="call-stack" aria-label="Call stack">
      {calls.map((at, depth) => (
        <button
          key={depth}
          className="quiet mono"
          aria-pressed={at === frame}
          onClick={() => useDebugger.setState({ frame: at })}
        >
          {depth > 0 && <ChevronRight />}
          {trace.steps[at]!.function}:{trace.steps[at]!.line}
        </button>
      ))}
    </nav>
  );
}

function partsOf(value: Value | undefined, type = ''): [string, Value][] {
  if (typeof value !== 'object' || !value) return [];
  if (!Array.isArray(value)) return Object.entries(value);
  const isVector = /^[a-z]+\d+$/.test(type);
  const nameOf = (at: number) => (!isVector ? `[${at}]` : value.length > 4 ? `s${at.toString(16)}` : 'xyzw'.charAt(at));
  return value.map((part, at) => [nameOf(at), part]);
}

interface RowProps {
  name: string;
  /** Undefined out of scope. */
  value: Value | undefined;
  type?: string;
  isFresh?: boolean;
  problem?: string;
  children?: ReactNode;
}

function Row({ name, value, type, isFresh, problem, children }: RowProps) {
  const [isOpen, setOpen] = useState(false);
  const parts = partsOf(value, type);
  const text = problem ?? (value === undefined ? 'no value here' : value === null ? 'not set' : showValue(value));
  return (
    <li data-name={name}>
      <div className="value-row">
        {parts.length ? (
          <IconButton
            icon={isOpen ? ChevronDown : ChevronRight}
            label={`Parts of ${name}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        ) : (
          <span className="indent" />
        )}
        <code className="name ellipsis" title={type ?? name}>
          {name}
        </code>
        <code
          className={`value ellipsis ${problem ? 'error' : (value ?? null) === null ? 'muted' : isFresh ? 'note' : ''}`}
          title={text}
        >
          {text}
        </code>
        {children}
      </div>
      {isOpen && parts.length > 0 && (
        <ul>
          {parts.map(([part, held]) => (
            <Row key={part} name={part} value={held} />
          ))}
        </ul>
      )}
    </li>
  );
}

const Action = (props: ComponentProps<typeof IconButton>) => <IconButton className="quiet icon action" {...props} />;

export function Variables({ trace }: { trace: Trace }) {
  const frame = useDebugger((state) => state.frame);
  const variables = useMemo(() => variablesAt(trace, frame).reverse(), [trace, frame]);
  const earlier = useMemo(() => (frame ? variablesAt(trace, frame - 1) : []), [trace, frame]);
  return (
    <ul className="pane-body values" aria-label="Variables">
      {variables.map(({ id, name, type, value, since }) => {
        const setAt = since === frame ? earlier.find((each) => each.id === id)?.since : since;
        return (
          <Row key={id} {...{ name, type, value }} isFresh={since === frame}>
            {setAt !== undefined && (
              <Action icon={History} label={`Back to where ${name} was set`} onClick={() => goTo(setAt)} />
            )}
          </Row>
        );
      })}
    </ul>
  );
}

/** To the next step that makes it true, or for what is no comparison that changes it. */
function runUntil(trace: Trace, expression: string, direction: Direction): void {
  const changes = new Set<number>();
  const values = trace.steps.map(({ watches }) => watches?.[expression]);
  const isCondition = values.every((value) => value === undefined || value === 0 || value === 1);
  let last: string | undefined;
  for (const [at, value] of values.entries()) {
    if (value === undefined) continue;
    if (last !== (last = JSON.stringify(value)) && (!isCondition || isTrue(value))) changes.add(at);
  }
  const found = seek(trace, useDebugger.getState().index, direction, (_, at) => changes.has(at));
  if (found === undefined)
    showNotice(
      `${expression} ${isCondition ? 'becomes true' : 'changes'} at no ${direction > 0 ? 'later' : 'earlier'} step.`,
    );
  goTo(found);
}

export function Watches({ trace }: { trace: Trace }) {
  const { watches, frame } = useDebugger();
  const drop = (expression: string) => setWatches(watches.filter((each) => each !== expression));
  return (
    <div className="watches">
      <ul className="values" aria-label="Watches">
        {watches.map((expression) => {
          const where = `where ${expression} becomes true, or changes`;
          const known = trace.watches.find((each) => each.expression === expression);
          return (
            <Row
              key={expression}
              name={expression}
              value={known ? watchAt(trace, frame, expression) : '…'}
              problem={known?.problem}
            >
              <Action icon={StepBack} label={`Back to ${where}`} onClick={() => runUntil(trace, expression, -1)} />
              <Action icon={StepForward} label={`On to ${where}`} onClick={() => runUntil(trace, expression, 1)} />
              <Action icon={X} label={`Stop watching ${expression}`} onClick={() => drop(expression)} />
            </Row>
          );
        })}
      </ul>
      {watches.length < MAX_WATCHES && (
        <Field
          id="debug-watch"
          label="Watch an expression"
          placeholder="Watch an expression or a condition"
          maxLength={MAX_WATCH_LENGTH}
          value=""
          onCommit={(text) => setWatches([...watches, text])}
        />
      )}
    </div>
  );
}
