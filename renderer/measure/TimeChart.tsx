/** The input's or the result's mean in the region, or a column of the result's table, at every point in time. */
import { useCallback, useMemo, useState } from 'react';
import { create, useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { Table } from '../../common/picture.js';
import { channelNames } from '../../common/view/channels.js';
import { commitDraft } from '../model/draft.js';
import { trustSteps } from '../model/documents.js';
import { moveTo } from '../model/position.js';
import { isSameWork, readsChangedFile, wholeRequest, type Provenance } from '../model/request.js';
import { narrowed } from '../model/view/planes.js';
import { runWhole, wholeRunStore } from '../model/whole-run.js';
import { Plot, type Curve } from '../ui/Plot.js';
import { useAnswer } from '../ui/use-answer.js';
import { useArrangement, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { Choice } from './Choice.js';
import { saveRows } from './csv.js';
import { coursesOf, SUMMARIES, type Summary } from './over-time.js';
import { measureAllTimes, useResultMeans } from './result-means.js';

const RESULT = 'The result’s mean';

/** Dragging a region would otherwise start on the whole file at every move. */
const COURSE_PAUSE_MS = 300;

/** The last run over all times. It outlasts the pane, since it may have taken long. */
const useWholeTables = create<{ run?: Provenance & { tables: Partial<Record<string, Table>> } }>()(() => ({}));

async function runAllTimes(): Promise<void> {
  commitDraft();
  trustSteps();
  const request = wholeRequest();
  const run = await runWhole('The run over all times', request, []);
  if (run) useWholeTables.setState({ run: { request, reads: run.report.reads, tables: run.tables } });
}

interface Courses {
  curves: Curve[];
  /** Why there are none. */
  lack?: string;
  busy?: boolean;
}

function useRegionMeans(isWanted: boolean): Courses {
  const rect = useViewer(({ selection }) => selection);
  const input = useArrangement((shown) => shown.input);
  const names = useArrangement(useShallow((shown) => (shown.input ? channelNames(shown.input.info) : [])));
  const request = input && { ref: narrowed(input.ref, { time: undefined }), section: input.section, rect };
  const { value, current, problem } = useAnswer('course', isWanted ? request : undefined, COURSE_PAUSE_MS);
  const curves = useMemo(
    () => (value?.length === names.length ? value.map((values, i) => ({ label: names[i]!, values })) : []),
    [value, names],
  );
  return { curves, busy: !current, lack: problem ?? 'Reading every point in time…' };
}

function useColumn(column: string, summary: Summary): Courses {
  const { run } = useWholeTables();
  const isCurrent = useWorkbench(
    (work) => run && isSameWork(run.request, wholeRequest(work)) && !readsChangedFile(work, run),
  );
  const name = useArrangement(({ table }) => table?.name);
  const { times = 1, stains } = useWorkbench(({ input }) => input?.info) ?? {};
  // To the kernel a picked stain is channel 0.
  const picked = useWorkbench(({ input }) => input?.picks?.channel);
  const table = isCurrent && name ? run?.tables[name] : undefined;
  const curves = useMemo(
    () =>
      (table ? coursesOf(table, column, summary, times) : []).map(({ channel, values }) => ({
        label: channel === undefined ? column : (stains?.[picked ?? channel] ?? `channel ${picked ?? channel}`),
        values,
      })),
    [table, column, summary, times, stains, picked],
  );
  return { curves, lack: table ? 'The table has no rows for points in time.' : 'Run All Times fills this in.' };
}

export function TimeChart() {
  const [wanted, setColumn] = useState('');
  const [summary, setSummary] = useState<Summary>('mean');
  const columns = useArrangement(useShallow(({ table }) => (table?.info.kind === 'table' ? table.info.columns : [])));
  const column = columns.includes(wanted) ? wanted : '';
  const hasPicture = useArrangement(({ after }) => after !== undefined);
  const isOfResult = hasPicture && wanted === RESULT;
  const [ofInput, ofResult] = [useRegionMeans(!column && !isOfResult), useResultMeans()];
  const ofTable = useColumn(column, summary);
  const { curves, lack, busy }: Courses = column ? ofTable : isOfResult ? ofResult : ofInput;
  const { times = 1, interval } = useWorkbench(({ input }) => input?.info) ?? {};
  const now = useArrangement(({ position }) => position.time);
  const isRunning = useStore(wholeRunStore, ({ doing }) => doing !== undefined);
  const step = interval ?? 1;
  const x = useMemo(() => Array.from({ length: times }, (_, time) => time * step), [times, step]);
  const goTo = useCallback((at: number) => moveTo({ time: Math.round(at / step) }), [step]);
  const rows = () =>
    curves.flatMap(({ label, values }) =>
      x.map((seconds, time) => ({
        time,
        ...(interval && { seconds }),
        curve: label,
        [column ? `${summary}_of_${column}` : isOfResult ? 'mean_of_result' : 'mean']: values[time],
      })),
    );
  return (
    <>
      <div className="form chart-settings">
        <Choice
          label="Plot"
          value={isOfResult ? RESULT : column}
          choices={hasPicture ? [RESULT] : columns}
          none="The input’s mean"
          onChange={setColumn}
        />
        {column && (
          <Choice
            label="Of the rows"
            value={summary}
            choices={Object.keys(SUMMARIES) as Summary[]}
            onChange={setSummary}
          />
        )}
        <p className="inline">
          {(column || isOfResult) && (
            <button disabled={isRunning} onClick={() => void (column ? runAllTimes() : measureAllTimes())}>
              Run All Times
            </button>
          )}
          <button disabled={!curves.length || busy} onClick={() => void saveRows('course', rows())}>
            Save as CSV…
          </button>
        </p>
      </div>
      <div className="charts">
        {curves.length ? (
          <Plot
            label="Over time"
            xLabel={interval ? 'seconds' : 'time'}
            {...{ x, curves, busy }}
            mark={now * step}
            onPick={goTo}
          />
        ) : (
          <p className="empty">{lack}</p>
        )}
      </div>
    </>
  );
}
