/** Shows the step in the editor, and what it touches in the viewer. */
import { keptIn } from '../../common/maps.js';
import { backInCall } from '../../common/trace/navigation.js';
import { effectsOf } from '../../common/trace/text.js';
import type { Trace, TraceStep } from '../../common/trace/trace.js';
import { areaOf, place } from '../../common/view/viewport.js';
import { debugMarks, type DebugMarks } from '../model/debug-marks.js';
import { showDocument } from '../model/documents.js';
import { fileDocument } from '../model/kernels.js';
import { isCurrent } from '../model/request.js';
import { fileOf } from '../model/selectors.js';
import { getState, workbench, type Workbench } from '../model/store.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { viewerStore, type Highlight } from '../model/view/state.js';
import { useDebugger, type Session } from './session.js';

const MAX_HIGHLIGHTS = 4096;

/** Undefined for a header that is not open. */
export const documentOfStep = ({ documents }: Workbench, { document }: Session, { file }: TraceStep) =>
  documents.find((each) => (file === undefined ? each.id === document : fileOf(each) === file));

/** Each statement's last run in this call. A loop's body shows the round that it is in, and nothing of the one before. */
function notesAt(trace: Trace, index: number): NonNullable<DebugMarks['shown']>['notes'] {
  const { file, depth } = trace.steps[index]!;
  const loops = trace.loops.filter((loop) => loop.depth === depth && loop.first <= index);
  const earlierRounds = loops.flatMap(({ rounds }) => {
    const last = rounds.findLastIndex(({ first }) => first <= index);
    return last > 0 ? [{ first: rounds[0]!.first, last: rounds[last - 1]!.last }] : [];
  });
  const lines = new Map<number, Map<number, TraceStep>>();
  for (const [step, at] of backInCall(trace, index)) {
    if (step.file !== file || earlierRounds.findLast(({ first, last }) => first <= at && at <= last)) continue;
    const own = keptIn(lines, step.endLine, () => new Map());
    const later = own.get(step.column);
    if (!later) own.set(step.column, step);
    // What a statement read before its call belongs to it too.
    else if (later.resumes)
      own.set(step.column, {
        ...later,
        resumes: step.resumes,
        accesses: [...(step.accesses ?? []), ...(later.accesses ?? [])],
      });
  }
  return [...lines].map(([line, own]) => {
    const steps = [...own.values()];
    // The step of a loop's head has overtaken its start.
    const fresh = steps.map((step, at) => {
      const isKept = ([name]: [string, unknown]) => !steps.slice(0, at).some(({ values }) => name in values);
      return { ...step, values: Object.fromEntries(Object.entries(step.values).filter(isKept)) };
    });
    const text = fresh.reverse().flatMap(effectsOf).join('  ');
    return { line, text, isStray: steps.some(({ accesses }) => accesses?.some(({ isStray }) => isStray)) };
  });
}

function highlightsAt({ trace, request }: Session, index: number): Highlight[] {
  const { world } = arrangementStore.getState();
  const covered = request.region ?? (world && { x: 0, y: 0, ...world });
  const found: Highlight[] = [];
  for (let at = index; covered && at >= 0 && found.length < MAX_HIGHLIGHTS; at--) {
    for (const { name, loadedFrom = name, mode, pixel } of trace.steps[at]!.accesses ?? []) {
      const memory = trace.memories.find((each) => each.name === loadedFrom);
      if (!pixel || !memory || (memory.role === 'other' && !memory.from)) continue;
      const [x, y, z] = pixel;
      found.push({
        side: mode === 'write' || memory.role === 'output' ? 'after' : 'before',
        area: areaOf(place(memory, covered), { x, y, width: 1, height: 1 }),
        z: memory.depth > 1 || trace.slice !== undefined ? z : undefined,
        isCurrent: at === index,
      });
    }
  }
  return found;
}

let shownFor: unknown[] = [];

async function showMarks(bringsUp: boolean): Promise<void> {
  const { session, index, frame } = useDebugger.getState();
  const fresh = session && isCurrent(getState(), session) ? session : undefined;
  const key = [session, fresh, index, frame];
  if (key.every((each, at) => each === shownFor[at])) return;
  shownFor = key;
  viewerStore.setState({ highlights: fresh && highlightsAt(fresh, index) });
  const step = fresh?.trace.steps[frame];
  const document =
    step && (documentOfStep(getState(), fresh, step) ?? (step.file ? await fileDocument(step.file) : undefined));
  if (shownFor !== key) return;
  if (document && bringsUp) showDocument(document.id);
  const shown = document && { document: document.id, range: step, notes: notesAt(fresh.trace, frame) };
  debugMarks.setState({ isDebugging: !!session, shown });
}

export function followSteps(): void {
  useDebugger.subscribe(
    ({ frame, session }, old) => void showMarks(frame !== old.frame || session?.subject !== old.session?.subject),
  );
  workbench.subscribe(() => useDebugger.getState().session && void showMarks(false));
}
