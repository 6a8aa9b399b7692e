/** The mean of the result on show, in the region, at every point in time. It takes a run of each. */
import { useMemo } from 'react';
import { create } from 'zustand';
import type { RunRequest } from '../../common/run/request.js';
import type { ResultCourse } from '../../common/run/whole.js';
import { channelNames } from '../../common/view/channels.js';
import { commitDraft } from '../model/draft.js';
import { showNotice } from '../model/notices.js';
import { countAlong } from '../model/position.js';
import { currentRequest, isSameWork, readsChangedFile } from '../model/request.js';
import { currentResult } from '../model/runs.js';
import { getState } from '../model/store.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { viewerStore } from '../model/view/state.js';
import { runCourse } from '../model/whole-run.js';
import type { Curve } from '../ui/Plot.js';
import { useArrangement } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { requestsFor } from './measurements.js';

interface Measured extends ResultCourse {
  request: RunRequest;
  subject: string;
  names: string[];
}

/** It outlasts the pane, since it may have taken long. */
const useMeasured = create<{ measured?: Measured }>()(() => ({}));

function planeOnShow() {
  const [{ after }, { selection }] = [arrangementStore.getState(), viewerStore.getState()];
  return after && requestsFor(after, { selection }).statistics;
}

/** What is measured, whatever the run and the point in time. */
function subjectOnShow(): string {
  const plane = planeOnShow();
  const { at, probe } = currentRequest();
  return JSON.stringify([plane && { ...plane, ref: { ...plane.ref, run: 0 } }, { ...at, time: 0 }, probe]);
}

export async function measureAllTimes(): Promise<void> {
  commitDraft();
  if (!(await currentResult())) return;
  const [plane, { after }, request] = [planeOnShow(), arrangementStore.getState(), currentRequest()];
  if (!plane || !after || request.at?.time === undefined) {
    showNotice(plane ? 'Only one point in time is being processed.' : 'The region lies outside the result.');
    return;
  }
  const [subject, names] = [subjectOnShow(), channelNames(after.info)];
  const order = { plane, times: countAlong(getState(), 'time') };
  const course = await runCourse('The run over all times', { ...request, printAt: undefined }, order);
  if (course) useMeasured.setState({ measured: { ...course, request, subject, names } });
}

export function useResultMeans(): { curves: Curve[]; lack: string } {
  const { measured } = useMeasured();
  const isOfWork = useWorkbench(
    (work) => measured && isSameWork(measured.request, currentRequest(work)) && !readsChangedFile(work, measured),
  );
  const subject = useArrangement(subjectOnShow);
  const shown = isOfWork && measured?.subject === subject ? measured : undefined;
  const curves = useMemo(() => shown?.means.map((values, i) => ({ label: shown.names[i]!, values })) ?? [], [shown]);
  return { curves, lack: 'Run All Times fills this in.' };
}
