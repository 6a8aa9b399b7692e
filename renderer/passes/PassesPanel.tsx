import { ArrowLeft, Workflow } from 'lucide-react';
import { useSyncExternalStore, type KeyboardEvent } from 'react';
import { CommandButton } from '../commands/CommandButton.js';
import { UnsavedMark } from '../editor/DocumentTabs.js';
import { fileCommands } from '../files/commands.js';
import { isProjectUnsaved, onWorkChanged, projectName } from '../model/work.js';
import { arePassesShown, useLayout } from '../layout/remembered.js';
import { useWorkbench } from '../store.js';
import { passCommands } from './commands.js';
import './passes.css';
import { StepRows, Time } from './PassRows.js';
import { focusWhole, selectDocument } from './selection.js';
import { useTimes } from './times.js';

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
  const ms = useTimes(({ report }) => (report?.ok ? report.timing?.kernelMs.median : undefined));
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
      <Time ms={ms} />
    </div>
  );
}

function Heading() {
  const name = useWorkbench((state) => (state.project?.path ? projectName(state) : 'Passes'));
  const path = useWorkbench(({ project }) => project?.path);
  const unsaved = useSyncExternalStore(onWorkChanged, () => isProjectUnsaved(useWorkbench.getState()));
  return (
    <div className="bar">
      <h2 className="ellipsis" title={path}>
        {name}
      </h2>
      {unsaved && <UnsavedMark />}
      <span className="spacer" />
      <CommandButton command={fileCommands.saveProject} />
    </div>
  );
}

export function PassesPanel() {
  useLayout();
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
        <CommandButton command={passCommands.add} text="Add Pass" className="quiet add" />
      </div>
    </section>
  );
}
