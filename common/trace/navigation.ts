/** Moving through a trace, and how things stand at a step. Steps are named by their places. */
import { openStructs } from './text.js';
import type { Trace, TracedLoop, TracedVariable, TraceStep, Value } from './trace.js';

export type Direction = 1 | -1;

/** The next step that passes the test, if there is one. */
export function seek(
  { steps }: Trace,
  from: number,
  direction: Direction,
  test: (step: TraceStep, index: number) => unknown,
) {
  for (let index = from + direction; steps[index]; index += direction) if (test(steps[index]!, index)) return index;
  return undefined;
}

/** The next step of this function or of a caller. A statement's further calls are passed over too. */
export function stepOver(trace: Trace, from: number, direction: Direction): number | undefined {
  const { steps } = trace;
  const { depth } = steps[from]!;
  const isBetweenCalls = (index: number) =>
    steps[index]!.resumes && (steps[index + 1]?.depth ?? 0) > steps[index]!.depth;
  return seek(
    trace,
    from,
    direction,
    (step, index) => step.depth < depth || (step.depth === depth && !isBetweenCalls(index)),
  );
}

export const stepOut = (trace: Trace, from: number, direction: Direction): number | undefined =>
  seek(trace, from, direction, ({ depth }) => depth < trace.steps[from]!.depth);

/** The step itself, and then the one at which each caller waits. */
export function callStack(trace: Trace, index: number): number[] {
  const caller = stepOut(trace, index, -1);
  return [index, ...(caller === undefined ? [] : callStack(trace, caller))];
}

/** The steps of this call of the function, from the given one back to its start. */
export function* backInCall({ steps }: Trace, from: number): Generator<[TraceStep, number]> {
  const { depth } = steps[from]!;
  for (let index = from; index >= 0 && steps[index]!.depth >= depth; index--) {
    if (steps[index]!.depth === depth) yield [steps[index]!, index];
  }
}

export interface HeldValue extends TracedVariable {
  value: Value;
  /** The step that set it. */
  since?: number;
}

export function variablesAt(trace: Trace, index: number): HeldValue[] {
  const held = trace.scopes[trace.steps[index]!.scope]!.map((each): HeldValue => ({ ...each, value: null }));
  let open = held;
  for (const [{ scope, values }, at] of backInCall(trace, index)) {
    const visible = trace.scopes[scope]!;
    open = open.filter((variable) => {
      const namesake = visible.find(({ name }) => name === variable.name);
      // Out of scope altogether, it has not been declared yet. An inner namesake only hides it.
      if (!namesake || namesake.id < variable.id) return false;
      if (namesake.id !== variable.id || !Object.hasOwn(values, variable.name)) return true;
      Object.assign(variable, { value: values[variable.name], since: at });
      return false;
    });
    if (!open.length) break;
  }
  return held;
}

/** Undefined where its variables are not in scope, or a condition has just changed one. */
export function watchAt(trace: Trace, index: number, expression: string): Value | undefined {
  const words = new Set(expression.match(/(?<![\w.>])[A-Za-z_]\w*|(?<=[^-]>)[A-Za-z_]\w*/g));
  const named = ({ scope }: TraceStep) =>
    trace.scopes[scope]!.flatMap(({ name, id }) => (words.has(name) ? id : [])).join();
  for (const [step] of backInCall(trace, index)) {
    if (step.watches && Object.hasOwn(step.watches, expression))
      return named(step) === named(trace.steps[index]!) ? step.watches[expression] : undefined;
    if (Object.keys(step.values).some((name) => words.has(name))) break;
  }
  return undefined;
}

export const isTrue = (value: Value | undefined): boolean =>
  Array.isArray(value) ? value.some(isTrue) : typeof value === 'string' ? !value.includes(' ') : Boolean(value);

/** The loops that a step lies in, its callers' too, the outermost first. */
export const loopsAt = ({ loops }: Trace, index: number): TracedLoop[] =>
  loops.filter(({ first, last }) => first <= index && index <= last);

export interface RoundsTable {
  names: string[];
  /** A round has the counter that it ran with, and the last value that its body gave each variable. */
  rows: { step: number; first: number; last: number; values: Record<string, Value> }[];
}

export function roundsOf({ steps }: Trace, { first, depth, rounds }: TracedLoop): RoundsTable {
  const names = new Set<string>();
  let next = first;
  const rows = rounds.map((round) => {
    const values: Record<string, Value> = {};
    for (; next <= round.last; next++) {
      const step = steps[next]!;
      if (step.depth === depth) Object.assign(values, Object.fromEntries(openStructs(step.values, step.members)));
    }
    for (const name of Object.keys(values)) names.add(name);
    return { ...round, step: Math.min(Math.max(round.first, round.last), steps.length - 1), values };
  });
  return { names: [...names], rows };
}

/** The last step that two work-items have in common, if they go different ways after it. */
export function partingOf(a: Trace, b: Trace): number | undefined {
  const isAlike = (one: TraceStep, other?: TraceStep) =>
    (['line', 'column', 'file', 'depth', 'kind'] as const).every((key) => one[key] === other?.[key]);
  const shared = Math.min(a.steps.length, b.steps.length);
  const first = a.steps.findIndex(
    (step, index) => index < shared && (!isAlike(step, b.steps[index]) || step.outcome !== b.steps[index]!.outcome),
  );
  if (first < 0) return a.steps.length === b.steps.length || a.isCut || b.isCut ? undefined : shared - 1;
  return isAlike(a.steps[first]!, b.steps[first]) ? first : first - 1;
}
