import { useEffect, useRef, useState, useSyncExternalStore, type KeyboardEvent, type MouseEvent } from 'react';
import { heatMap, usualPairs } from '../../common/charts/heat-map.js';
import { tableMarkup } from '../../common/charts/table.js';
import { ranked, showBest, showProgress, trialsTable } from '../../common/tune/tables.js';
import { MAX_BUDGET_SECONDS, type TuneResult } from '../../common/tune/tune.js';
import { showNotice } from '../model/notices.js';
import { getState } from '../model/store.js';
import { CommandButton, KeysOf } from '../ui/CommandButton.js';
import { onCommandsChanged } from '../ui/commands.js';
import { Field } from '../ui/Field.js';
import { ProblemList } from '../ui/ProblemList.js';
import { Select } from '../ui/Select.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { mounted } from './Drawing.js';
import { ReportMenu } from './ReportMenu.js';
import { useTuner } from './state.js';
import { isTuned, isTuningOutdated } from './tuning.js';

/** A report lists them all. */
const MOST_ROWS = 500;

function selectClicked({ target }: MouseEvent): void {
  const place = (target as Element).closest('[data-trial]')?.getAttribute('data-trial');
  if (place) useTuner.setState({ selected: Number(place) });
}

function setBudget(text: string): void {
  const budgetSeconds = Number(text);
  if (budgetSeconds > 0 && budgetSeconds <= MAX_BUDGET_SECONDS) useTuner.setState({ budgetSeconds });
  else showNotice(`The budget is a number of seconds above 0, up to ${MAX_BUDGET_SECONDS}.`);
}

function setTolerance(text: string): void {
  const tolerance = text ? Number(text) : undefined;
  if (tolerance === undefined || (tolerance >= 0 && tolerance < Infinity)) useTuner.setState({ tolerance });
  else showNotice('The tolerance is a number from 0.');
}

function Settings() {
  const { budgetSeconds, constraint, tolerance, exhaustive } = useTuner();
  return (
    <>
      <label title="The longest to search">
        Budget <Field label="Budget in seconds" size={3} value={`${budgetSeconds}`} onCommit={setBudget} /> s
      </label>
      <label title="The largest difference from the starting output that passes. By default none, but for rounding.">
        Tolerance{' '}
        <Field label="Tolerance" size={4} placeholder="auto" value={`${tolerance ?? ''}`} onCommit={setTolerance} />
      </label>
      <label className="grows" title="Beside the source’s // @require lines">
        Require
        <Field
          label="Constraint"
          placeholder="such as local_width >= 16"
          value={constraint}
          onCommit={(text) => useTuner.setState({ constraint: text })}
        />
      </label>
      <button
        className="quiet"
        title="Try every configuration that the budget allows"
        aria-pressed={exhaustive}
        onClick={() => useTuner.setState({ exhaustive: !exhaustive })}
      >
        Try all
      </button>
    </>
  );
}

function HeatMap({ tuning, selected }: { tuning: TuneResult; selected: number }) {
  const [names, setNames] = useState<string[]>([]);
  const axes = tuning.axes.filter(({ kind }) => kind !== 'options');
  const choices = axes.map(({ name }) => name);
  const [usual = []] = usualPairs(tuning);
  const [across, down] = [0, 1].map((side) => axes.find(({ name }) => name === names[side]) ?? usual[side]);
  const figure = useRef<HTMLElement>(null);
  // The map can be wider than its place.
  useEffect(() => {
    figure.current
      ?.querySelector(`[data-trial="${selected}"]`)
      ?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [selected, across?.name, down?.name]);
  const pick = (side: number, name: string) => {
    const now = [across!.name, down!.name];
    setNames(name === now[1 - side] ? now.toReversed() : now.with(side, name));
  };
  return (
    <figure ref={figure} onClick={selectClicked}>
      {axes.length > 2 && (
        <figcaption>
          {['Across', 'Down'].map((title, side) => (
            <label key={title}>
              {title}{' '}
              <Select value={[across, down][side]?.name} choices={choices} onChange={(name) => pick(side, name)} />
            </label>
          ))}
        </figcaption>
      )}
      {across && mounted(heatMap(tuning, [across, down], selected))}
    </figure>
  );
}

function Trials({ tuning, selected }: { tuning: TuneResult; selected: number }) {
  const shown = ranked(tuning).slice(0, MOST_ROWS);
  const places = shown.map((trial) => tuning.trials.indexOf(trial));
  const table = tableMarkup(trialsTable(tuning, shown), (row) => ({
    'data-trial': places[row],
    'data-status': shown[row]!.status,
    'aria-selected': `${places[row] === selected}`,
    title: shown[row]!.reason ?? shown[row]!.passedOver,
  }));
  function step(event: KeyboardEvent): void {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const place = places[places.indexOf(selected) + by] ?? selected;
    useTuner.setState({ selected: place });
    event.currentTarget.querySelector(`[data-trial="${place}"]`)?.scrollIntoView({ block: 'nearest' });
  }
  return mounted(table, {
    role: 'grid',
    'aria-label': 'Configurations',
    tabIndex: 0,
    onClick: selectClicked,
    onKeyDown: step,
  });
}

function Results({ tuning }: { tuning: TuneResult }) {
  const selected = useTuner((state) => state.selected ?? tuning.best);
  const outdated = useSyncExternalStore(onCommandsChanged, () => isTuningOutdated(getState()));
  const { trials, planned, seconds, budgetSeconds, state } = tuning;
  return (
    <>
      <div className="tools outcome">
        <p role="status">
          {outdated ? 'The work has changed since this tuning. Tune again to apply one.' : showBest(tuning)}{' '}
          <span className="muted">{showProgress(tuning)}</span>
        </p>
        {state === 'running' ? (
          <progress aria-label="Tuning" value={Math.max(trials.length / planned, seconds / budgetSeconds)} />
        ) : (
          <CommandButton
            command="run.apply-tuning"
            text={selected === tuning.best ? 'Apply best' : 'Apply selected'}
            className="primary"
          />
        )}
      </div>
      <div className="pane-body tuning" data-faded={outdated}>
        <HeatMap tuning={tuning} selected={selected} />
        <div>
          <Trials tuning={tuning} selected={selected} />
        </div>
      </div>
    </>
  );
}

export function TunePane() {
  const { progress, study } = useTuner();
  const tuning = study?.tuning ?? progress;
  const isBusy = useWorkbench(({ timing }) => timing === 'tune');
  const hasTuning = useWorkbench(isTuned);
  return (
    <section className="pane timings" aria-label="Tune" aria-busy={isBusy}>
      <div className="tools">
        <Settings />
        <span className="divider" />
        {isBusy && <CommandButton command="run.stop" text="Cancel" />}
        {hasTuning && !isBusy && <CommandButton command="run.forget-tuning" />}
        <ReportMenu pane="tune" />
      </div>
      {tuning ? (
        <Results tuning={tuning} />
      ) : study ? (
        <div className="pane-body">
          <ProblemList name="Why it was not tuned" findings={study.findings} />
        </div>
      ) : (
        <p className="empty">
          {isBusy ? (
            'Timing the starting configuration…'
          ) : (
            <span>
              Tune (<KeysOf id="run.tune" />) searches local sizes, build options and the values on lines such as{' '}
              <code>{'// @param TILE = 16 [8, 16, 32]'}</code>, for the fastest that gives the same result.
            </span>
          )}
        </p>
      )}
    </section>
  );
}
