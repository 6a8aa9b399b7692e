/** Undo and redo for the steps and all that is stated for them. Each source's text has the editor's own. */
import { selectPass } from './selection.js';
import { selectedStep } from './selectors.js';
import { getState, setState, type Step } from './store.js';

const MOST_ENTRIES = 500;

/** Changes to one `setting` in one drag, or under one held key, are one entry. */
export function changeSteps(changed: Step[], setting?: string): void {
  const { steps, selection, history } = getState();
  const isGoingOn = setting !== undefined && setting === history.changing;
  const past = isGoingOn ? history.past : [...history.past, { steps, selection }].slice(-MOST_ENTRIES);
  setState({ steps: changed, history: { past, future: [], changing: setting } });
}

/** A new press of the mouse or of a key. */
export function endGesture(): void {
  const { changing, ...history } = getState().history;
  if (changing !== undefined) setState({ history });
}

/** Takes the newest entry of one side, and leaves the present on the other. */
export function undoOrRedo(from: 'past' | 'future'): void {
  const { history, steps } = getState();
  const entry = history[from].at(-1);
  if (!entry) return;
  const { selection } = entry;
  const to = from === 'past' ? 'future' : 'past';
  const sides = { [from]: history[from].slice(0, -1), [to]: [...history[to], { steps, selection }] };
  setState({ steps: entry.steps, history: { ...history, ...sides, changing: undefined } });
  selectPass(selectedStep({ ...getState(), selection }).id, selection.inner);
}
