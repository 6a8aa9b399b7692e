import { useEffect, useRef, type KeyboardEvent, type MouseEvent } from 'react';
import { costMapChart, listingView, rooflineChart, sourceView, type Linking } from '../../common/charts/line-charts.js';
import { speedCodes } from '../../common/findings/codes/speed.js';
import { MEMORY_MODELS } from '../../common/lines/memory-models.js';
import { NO_LISTING, showCounting, showRoofline } from '../../common/lines/tables.js';
import {
  MEMORY_MODEL_NAMES,
  type CountedPass,
  type LineProfile,
  type MemoryModelName,
} from '../../common/profile/lines.js';
import type { Study } from '../../common/study.js';
import { CommandButton, KeysOf } from '../ui/CommandButton.js';
import { execute } from '../ui/commands.js';
import { ProblemList } from '../ui/ProblemList.js';
import { Select } from '../ui/Select.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { Drawing, mounted } from './Drawing.js';
import { revealLine, shownPass } from './lines.js';
import { useIsProfileOutdated } from './profiling.js';
import { ReportMenu } from './ReportMenu.js';
import { useLines, useProfiler } from './state.js';
import './lines.css';

const CHART_HEIGHT = 170;

interface Props {
  study: Study & LineProfile;
  pass: CountedPass;
}

const hasLines = (study: Study | undefined): study is Study & LineProfile => !!study?.counting;

function SourceAndListing({ study, pass }: Props) {
  const { selected, showsListing } = useLines();
  const both = useRef<HTMLDivElement>(null);
  useEffect(() => {
    for (const side of both.current!.children) {
      const rows = [...side.querySelectorAll('[aria-selected="true"]')];
      for (const row of [rows.at(-1), rows[0]]) row?.scrollIntoView({ block: 'nearest' });
    }
  }, [selected, showsListing]);
  const linking: Linking = (index) => ({ 'data-line': index, 'aria-selected': `${index === selected}` });
  function pick({ target }: MouseEvent): void {
    const index = (target as Element).closest('[data-line]')?.getAttribute('data-line');
    if (index) revealLine(study, pass, Number(index));
  }
  function step(event: KeyboardEvent): void {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    revealLine(study, pass, Math.min(Math.max((selected ?? -1) + by, 0), pass.source.length - 1));
  }
  const { listing } = pass;
  return (
    <div className="source-and-listing" ref={both} onClick={pick}>
      <div role="group" aria-label="Source by line" tabIndex={0} onKeyDown={step}>
        {mounted(sourceView(pass, study.lines, linking))}
      </div>
      {showsListing && (
        <div role="group" aria-label="The compiler’s output" tabIndex={0}>
          <p className="muted">{listing ? `${listing.language} by ${listing.origin}` : NO_LISTING}</p>
          {mounted(listingView(pass, linking))}
        </div>
      )}
    </div>
  );
}

function Figures({ study, pass }: Props) {
  const { counting, findings, previews } = study;
  const { costMap, name } = pass;
  const own = findings.filter(
    (finding) => finding.code in speedCodes && finding.line !== undefined && (finding.pass ?? name) === name,
  );
  return (
    <>
      <SourceAndListing study={study} pass={pass} />
      {own.length > 0 && <ProblemList name="Advice by line" findings={own} />}
      <p>{showRoofline(pass, counting)}</p>
      <div className="abreast">
        <Drawing caption="Roofline" draw={(width) => rooflineChart(counting, width, CHART_HEIGHT, name)} />
        {costMap && (
          <Drawing
            caption="Operations and accesses across the picture"
            draw={(width) => costMapChart(costMap, width, CHART_HEIGHT, previews?.before)}
          />
        )}
      </div>
      <p className="muted">{showCounting(counting)}</p>
    </>
  );
}

const MODELS = MEMORY_MODEL_NAMES.map((name) => [name, MEMORY_MODELS[name].vendor] as const);

function chooseModel(model?: MemoryModelName): void {
  useLines.setState({ model });
  void execute('run.profile-lines');
}

export function LinesPane() {
  const { study, failure } = useProfiler();
  const { pass: chosen, model } = useLines();
  const outdated = useIsProfileOutdated();
  const isBusy = useWorkbench(({ timing }) => timing === 'profile');
  const pass = study && shownPass(study, chosen);
  const used = model ?? study?.counting?.model;
  const models = used ? MODELS : [[undefined, 'Model'] as const, ...MODELS];
  const errors = (failure ?? study)?.findings.filter(({ severity }) => severity === 'error') ?? [];
  const status = isBusy
    ? 'Counting…'
    : pass && (outdated ? 'The work has changed since this profile.' : 'Counted, not hardware counters');
  return (
    <section className="pane timings" aria-label="Lines" aria-busy={isBusy}>
      <div className="tools">
        {hasLines(study) && study.counting.passes.length > 1 && (
          <Select
            aria-label="Lines of"
            value={pass?.name}
            choices={study.counting.passes.map(({ name }) => name)}
            onChange={(name) => useLines.setState({ pass: name, selected: undefined })}
          />
        )}
        <Select aria-label="Memory model" disabled={isBusy} value={used} choices={models} onChange={chooseModel} />
        <span className="muted ellipsis status">{status}</span>
        <span className="spacer" />
        <CommandButton command="view.line-margin" text="Margin" />
        <CommandButton command="view.cost-map" text="Cost map" />
        <CommandButton command="view.listing" text={pass?.listing?.language ?? 'Compiled'} />
        <span className="divider" />
        <CommandButton command="run.profile-lines" />
        <ReportMenu pane="profile" />
      </div>
      <div className="pane-body">
        {errors.length > 0 && <ProblemList name="Why the lines were not counted" findings={errors} />}
        {hasLines(study) && pass ? (
          <div className="profile" data-faded={isBusy || outdated || failure !== undefined}>
            <Figures study={study} pass={pass} />
          </div>
        ) : (
          !errors.length && (
            <p className="empty">
              Profile by Line (<KeysOf id="run.profile-lines" />) shows how often each line runs, with how many lanes,
              what its accesses cost on a GPU, and what to change in it.
            </p>
          )
        )}
      </div>
    </section>
  );
}
