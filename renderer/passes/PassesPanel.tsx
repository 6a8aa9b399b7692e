import { ArrowLeft, Workflow } from 'lucide-react';
import { useSyncExternalStore, type KeyboardEvent } from 'react';
import { isProjectUnsaved, onProjectChanged, projectName } from '../model/open-project.js';
import { focusWhole, selectDocument } from '../model/selection.js';
import { isPipeline, timedReport } from '../model/selectors.js';
import { getState, type Workbench } from '../model/store.js';
import { CommandButton } from '../ui/CommandButton.js';
import { useLayout } from '../ui/layout.js';
import { UnsavedMark } from '../ui/UnsavedMark.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { StepRows, Time } from './PassRows.js';
import './passes.css';

const hasPasses = (state: Workbench) =>
  isPipeline(state) || state.steps.some(({ id }) => (state.signatures[id]?.length ?? 0) > 1);

export const arePassesShown = (state: Workbench): boolean => useLayout.getState().passesShown ?? hasPasses(state);

export const showPasses = (shown: boolean) =>
  useLayout.setState({ passesShown: shown === hasPasses(getState()) ? undefined : shown });

/** The arrow keys go from row to row, and the selection follows. */
function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[role=treeitem]')];
  const at = rows.indexOf(event.target as HTMLElement);
  const next = rows[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1, Enter: at }[event.key] ?? -1];
  if (at < 0 || !next || event.altKey) return;
  event.preventDefault();
  next.focus();
  next.click();
}

function WholeRow() {
  const focused = useWorkbench((state) => state.focused);
  const report = useWorkbench(timedReport);
  return (
    <div
      role="treeitem"
      className="pass whole"
      aria-label="Whole pipeline"
      aria-selected={!focused}
      tabIndex={focused ? -1 : 0}
      title="Compare the input with the last result"
      onClick={focusWhole}
    >
      <Workflow />
      <span className="ellipsis spacer">Whole pipeline</span>
      {report?.ok && <Time ms={report.timing?.kernelMs.median} />}
    </div>
  );
}

function Heading() {
  const name = useWorkbench((state) => (state.project?.path ? projectName(state) : 'Passes'));
  const path = useWorkbench(({ project }) => project?.path);
  const unsaved = useSyncExternalStore(onProjectChanged, () => isProjectUnsaved(getState()));
  return (
    <div className="bar">
      <h2 className="ellipsis" title={path}>
        {name}
      </h2>
      {unsaved && <UnsavedMark />}
      <span className="spacer" />
      <CommandButton command="file.save-project" />
    </div>
  );
}

export function PassesPanel() {
  useLayout(({ passesShown }) => passesShown);
  const steps = useWorkbench((state) => state.steps);
  const parked = useWorkbench((state) => state.parked?.steps[0]);
  if (!useWorkbench(arePassesShown)) return null;
  return (
    <section className="pane passes" aria-label="Passes">
      <Heading />
      <div className="pane-body">
        {parked && (
          <button className="quiet add" onClick={() => selectDocument(parked.document)}>
            <ArrowLeft /> Back to the Pipeline
          </button>
        )}
        <div role="tree" aria-label="Passes" onKeyDown={onKeyDown}>
          <WholeRow />
          {steps.map((step, index) => (
            <StepRows key={step.id} step={step} index={index} />
          ))}
        </div>
        <CommandButton command="passes.add" text="Add Pass" className="quiet add" />
      </div>
    </section>
  );
}
