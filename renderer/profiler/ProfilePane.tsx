import { useState } from 'react';
import { samplesChart, sweepChart, timelineChart } from '../../common/charts/profile-charts.js';
import { tableMarkup } from '../../common/charts/table.js';
import type { Profile, ProfileTiming } from '../../common/profile/profile.js';
import {
  BYTES_METHOD,
  devicesTable,
  overheadsOf,
  resourcesTable,
  showComparison,
  showGrowth,
  showSampling,
  showVerdict,
  sweepTable,
  timesTable,
  type TextTable,
} from '../../common/profile/tables.js';
import type { Study } from '../../common/study.js';
import { CommandButton, KeysOf } from '../ui/CommandButton.js';
import { ProblemList } from '../ui/ProblemList.js';
import { Select } from '../ui/Select.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { Drawing, mounted } from './Drawing.js';
import { useIsProfileOutdated } from './profiling.js';
import { ReportMenu } from './ReportMenu.js';
import { useProfiler } from './state.js';
import './profiler.css';

const CHART_HEIGHT = 116;
const TONES = { faster: 'good', slower: 'error', 'within noise': 'muted' };

const Table = ({ table, name }: { table: TextTable; name: string }) => (
  <div className="wide" role="group" aria-label={name}>
    {mounted(tableMarkup(table))}
  </div>
);

const unlikenessOf = (study?: Study) => study?.findings.find(({ code }) => code === 'baseline-unlike');

/** In the tab, so that an edit's effect shows while another pane is in front. */
export function ProfileVerdict() {
  const study = useProfiler((state) => state.study);
  const comparison = study?.profile?.comparison;
  if (useIsProfileOutdated()) return undefined;
  if (unlikenessOf(study)) return <span className="chip warning">not comparable</span>;
  return (
    comparison && (
      <span className={`chip ${TONES[comparison.verdict]}`}>
        {showVerdict(comparison)}
        {comparison.outputChanged && ', output changed'}
      </span>
    )
  );
}

function Samples({ profile }: { profile: Profile }) {
  const [chosen, setChosen] = useState('');
  const { passes, comparison } = profile;
  const pass = passes.find(({ name }) => name === chosen);
  const { baselineMs } = (pass ? comparison?.passes.find(({ name }) => name === chosen) : comparison) ?? {};
  const choices = [['', 'All passes'] as const, ...passes.map(({ name }) => name)];
  const caption = (
    <>
      Samples, in order
      {passes.length > 1 && (
        <Select aria-label="Samples of" value={pass?.name} choices={choices} onChange={setChosen} />
      )}
    </>
  );
  return (
    <Drawing
      caption={caption}
      draw={(width) => samplesChart((pass ?? profile).samples, width, CHART_HEIGHT, baselineMs)}
    />
  );
}

function Figures({ timing, profile }: { timing: ProfileTiming; profile: Profile }) {
  const { comparison, devices, sweep, timeline } = profile;
  return (
    <>
      {comparison && <p className={TONES[comparison.verdict]}>{showComparison(profile)}</p>}
      <Table name="Times" table={timesTable(timing, profile)} />
      <dl>
        {overheadsOf(timing, profile).map(([name, value, remark]) => (
          <div key={name} title={remark}>
            <dt>{name}</dt> <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <div className="abreast">
        <Samples profile={profile} />
        <Drawing caption="One trip from upload to download" draw={(width) => timelineChart(timeline, width)} />
      </div>
      <Advice />
      {devices && <Table name="Devices" table={devicesTable(devices)} />}
      {sweep && (
        <div className="abreast">
          <Table name="Sizes" table={sweepTable(sweep)} />
          <Drawing caption={showGrowth(sweep)} draw={(width) => sweepChart(sweep, width, CHART_HEIGHT)} />
        </div>
      )}
      <Table name="Resources" table={resourcesTable(profile)} />
      <p className="muted">
        {showSampling(profile)}. {BYTES_METHOD}
      </p>
    </>
  );
}

function Advice() {
  const findings = useProfiler(({ study }) => study)?.findings.filter(({ code }) => code !== 'baseline-unlike');
  return !!findings?.length && <ProblemList name="Advice" findings={findings} />;
}

export function ProfilePane() {
  const { study, failure, baseline } = useProfiler();
  const outdated = useIsProfileOutdated();
  const unlikeness = unlikenessOf(study);
  const isBusy = useWorkbench(({ timing }) => timing === 'profile');
  const { timing, profile, device } = study ?? {};
  const status = isBusy ? 'Profiling…' : outdated ? 'The work has changed since this profile.' : device?.name;
  return (
    <section className="pane timings" aria-label="Profile" aria-busy={isBusy}>
      <div className="tools">
        <span className="muted ellipsis">{status}</span>
        <span className="spacer" />
        <CommandButton command="run.profile-lines" text="By line" />
        <CommandButton command="run.profile-devices" text="All devices" />
        <CommandButton command="run.profile-sizes" text="Sizes" />
        <span className="divider" />
        <CommandButton command="run.pin-baseline" text={baseline ? 'Pin again' : 'Pin as baseline'} />
        {baseline && <CommandButton command="run.unpin-baseline" />}
        <ReportMenu pane="profile" />
      </div>
      <div className="pane-body">
        {failure && <ProblemList name="Why it was not profiled" findings={failure.findings} />}
        {timing && profile ? (
          <div className="profile" data-faded={isBusy || outdated || failure !== undefined}>
            {unlikeness && <ProblemList name="Baseline" findings={[unlikeness]} />}
            {baseline && !profile.comparison && !unlikeness && (
              <p className="note">This is the baseline. Each edit that runs is timed against it.</p>
            )}
            <Figures timing={timing} profile={profile} />
          </div>
        ) : (
          !failure && (
            <p className="empty">
              Profile (<KeysOf id="run.profile" />) times each pass, shows how far it is from the device’s limit, and
              says what to change.
            </p>
          )
        )}
      </div>
    </section>
  );
}
