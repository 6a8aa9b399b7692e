import { ArrowDownToDot, ArrowUpFromDot, Bug, FastForward, RedoDot, Rewind, UndoDot, X } from 'lucide-react';
import { seek, stepOut, stepOver, type Direction } from '../../common/trace/navigation.js';
import { MAX_WATCHES, type Trace } from '../../common/trace/trace.js';
import { bridge } from '../model/bridge.js';
import { debugMarks, toggleBreakpoint } from '../model/debug-marks.js';
import { canHoldStill } from '../model/feed/feed.js';
import { leadsToWorkItem } from '../model/findings.js';
import { currentRequest, isCurrent } from '../model/request.js';
import { hasDevice } from '../model/runs.js';
import { follow, getState } from '../model/store.js';
import { viewerStore } from '../model/view/state.js';
import { inMenu, type CommandEntry } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { panels, showBottomPane, sourceEditor, useLayout } from '../ui/layout.js';
import { DebugPane } from './DebugPane.js';
import { documentOfStep, followSteps } from './marks.js';
import { endSession, goTo, setWatches, traceAgain, traceSubject, useDebugger } from './session.js';
import { pickedSubject, shownTarget, traceFinding } from './subjects.js';

/** In percent of the height. */
const LEAST_PANEL = 42;

const isDebugging = () => useDebugger.getState().session !== undefined;
const canTrace = () => hasDevice() && canHoldStill();

function showPane(): void {
  showBottomPane('debug');
  const panel = panels.bottom.current;
  if (panel && panel.getSize().asPercentage < LEAST_PANEL) panel.resize(`${LEAST_PANEL}%`);
}

const moving = (
  entry: Omit<CommandEntry, 'run'>,
  next: (trace: Trace, index: number) => number | undefined,
): CommandEntry => ({
  ...entry,
  enabled: isDebugging,
  run() {
    const { session, index } = useDebugger.getState();
    goTo(next(session!.trace, index));
  },
});

/** A line is come to once for all of its statements, unless it is all of a loop. */
function nextVisit(direction: Direction, linesOf: (document: number) => number[] | undefined): number | undefined {
  const { session, index } = useDebugger.getState();
  const { trace } = session!;
  return seek(trace, index, direction, (step, at) => {
    const before = trace.steps[at - 1];
    const goesOn =
      step.resumes ?? (before?.line === step.line && before.depth === step.depth && before.column < step.column);
    const lines = goesOn ? undefined : linesOf(documentOfStep(getState(), session!, step)?.id ?? NaN);
    return lines?.some((line) => step.line <= line && line <= step.endLine);
  });
}

const toBreakpoint = (direction: Direction) => (trace: Trace) =>
  nextVisit(direction, (id) => debugMarks.getState().breakpoints[id]) ?? (direction > 0 ? trace.steps.length - 1 : 0);

function toCursor(): number | undefined {
  const linesOf = (id: number) => (id === getState().document ? [sourceEditor.current!.cursor().line] : undefined);
  return nextVisit(1, linesOf) ?? nextVisit(-1, linesOf);
}

const commands = [
  ...inMenu('Run', 2.5, {
    'debug.start': {
      label: 'Debug the Picked Pixel',
      icon: Bug,
      keys: 'Mod+F7',
      enabled: canTrace,
      async run() {
        const subject = pickedSubject();
        showPane();
        if (subject) await traceSubject(subject);
        else requestAnimationFrame(() => document.getElementById('debug-pixel')?.focus());
      },
    },
    'debug.finding': {
      label: 'Debug the Selected Problem',
      enabled: () => canTrace() && leadsToWorkItem(getState().selectedFinding),
      run() {
        const tracing = traceFinding(getState().selectedFinding!);
        showPane();
        return tracing;
      },
    },
  }),
  ...inMenu('Run', 2.5, {
    'debug.over': moving({ label: 'Step Over', icon: RedoDot, keys: 'F10' }, (trace, index) =>
      stepOver(trace, index, 1),
    ),
    'debug.into': moving({ label: 'Step Into', icon: ArrowDownToDot, keys: 'F11' }, (trace, index) =>
      seek(trace, index, 1, Boolean),
    ),
    'debug.out': moving({ label: 'Step Out', icon: ArrowUpFromDot, keys: 'Shift+F11' }, (trace, index) =>
      stepOut(trace, index, 1),
    ),
    'debug.continue': moving({ label: 'On to a Breakpoint', icon: FastForward, keys: 'F5' }, toBreakpoint(1)),
    'debug.back-over': moving({ label: 'Step Back', icon: UndoDot, keys: 'Mod+F10' }, (trace, index) =>
      stepOver(trace, index, -1),
    ),
    'debug.back-into': moving({ label: 'Step Back Into', keys: 'Mod+F11' }, (trace, index) =>
      seek(trace, index, -1, Boolean),
    ),
    'debug.back-out': moving({ label: 'Step Back Out', keys: 'Mod+Shift+F11' }, (trace, index) =>
      stepOut(trace, index, -1),
    ),
    'debug.reverse': moving({ label: 'Back to a Breakpoint', icon: Rewind, keys: 'Mod+F5' }, toBreakpoint(-1)),
    'debug.to-cursor': moving({ label: 'Go to the Cursor’s Line', keys: 'F4' }, toCursor),
    'debug.breakpoint': {
      label: 'Toggle Breakpoint',
      keys: 'Mod+F8',
      run: () => toggleBreakpoint(getState().document, sourceEditor.current!.cursor().line),
    },
    'debug.watch': {
      label: 'Watch the Selection',
      keys: 'Mod+Shift+D',
      enabled: () => isDebugging() && useDebugger.getState().watches.length < MAX_WATCHES,
      run() {
        const { selected } = sourceEditor.current!.cursor();
        showPane();
        if (selected) setWatches([...useDebugger.getState().watches, selected]);
        else requestAnimationFrame(() => document.getElementById('debug-watch')?.focus());
      },
    },
    'debug.end': { label: 'End Debugging', icon: X, keys: 'Mod+F2', enabled: isDebugging, run: endSession },
  }).map((command) => ({ ...command, menu: { ...command.menu!, submenu: 'Debugger' } })),
];

/** While the pane shows, a pick is traced at once. A source that has not been run yet waits to be asked for. */
function tracePick(): void {
  const subject = pickedSubject();
  if (subject && useLayout.getState().bottomPane === 'debug' && canTrace() && getState().trusted)
    void traceSubject(subject);
}

/** While the user looks for a pixel, the debugger's host starts, builds the traced copy and finds each pixel's writer. */
function getReady(): void {
  const { trusted, streaming, report } = getState();
  const { session, isBusy, watches } = useDebugger.getState();
  if (!session && !isBusy && trusted && !streaming && report?.ok && !pickedSubject())
    void bridge.trace(currentRequest(), { ...shownTarget(), at: { x: 0 }, watch: watches });
}

function start(): void {
  useLayout.subscribe(({ bottomPane }, old) => bottomPane === 'debug' && old.bottomPane !== 'debug' && getReady());
  followSteps();
  follow(({ pickedPixel }) => [pickedPixel], tracePick);
  viewerStore.subscribe(({ picked }, old) => picked?.row !== old.picked?.row && tracePick());
  follow(({ epoch }) => [epoch], endSession);
  follow(
    ({ report }) => [report],
    (state) => {
      const { session } = useDebugger.getState();
      const hasRun = state.report && state.report.job !== 'plan' && isCurrent(state, state.report);
      if (session && hasRun && !state.streaming && !isCurrent(state, session)) traceAgain();
    },
  );
}

declareFeature({ commands, stores: [useDebugger], panes: [{ id: 'debug', title: 'Debug', Body: DebugPane }], start });
