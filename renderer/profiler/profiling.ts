/** Takes profiles: on request and, while a baseline is pinned, after each edit that runs. */
import { baselineSchema } from '../../common/profile/baseline.js';
import type { ProfileOptions } from '../../common/profile/profile.js';
import { REPORT_FORMATS, type ReportFormat } from '../../common/profile/study.js';
import { bridge } from '../bridge.js';
import { nameOf } from '../files/input.js';
import { follow } from '../follow.js';
import { showFindings, showNotice } from '../notices.js';
import { useWorkbench } from '../store.js';
import { currentSubject, timedRequest, useProfiler } from './state.js';

/** A dragged slider gives many runs, and only the last is worth timing. */
const PAUSE_MS = 400;

let timer: number | undefined;
/** What was last profiled, or tried in vain. */
let attempted: string | undefined;

export async function profile(options: ProfileOptions): Promise<void> {
  const subject = (attempted = currentSubject());
  const { baseline } = useProfiler.getState();
  useWorkbench.setState({ timing: 'profile' });
  try {
    const report = await bridge.profile(timedRequest(), { ...options, baseline });
    if (report.profile) useProfiler.setState({ profiled: { ...report, subject }, failure: undefined });
    else useProfiler.setState({ failure: report.findings });
  } finally {
    useWorkbench.setState({ timing: undefined });
  }
}

export function pinBaseline(): void {
  const { profiled } = useProfiler.getState();
  if (profiled) useProfiler.setState({ baseline: baselineSchema.parse(profiled) });
  forgetComparison();
}

export function unpinBaseline(): void {
  useProfiler.setState({ baseline: undefined });
  forgetComparison();
}

function forgetComparison(): void {
  const { profiled } = useProfiler.getState();
  if (!profiled?.profile) return;
  const findings = profiled.findings.filter(({ code }) => !code.startsWith('baseline-'));
  useProfiler.setState({
    profiled: { ...profiled, findings, profile: { ...profiled.profile, comparison: undefined } },
  });
}

function catchUp(): void {
  const { profiled, baseline } = useProfiler.getState();
  const { report, timing, running, streaming, trusted } = useWorkbench.getState();
  if (!profiled) return;
  const subject = currentSubject();
  useProfiler.setState({ outdated: subject !== profiled.subject });
  const hasRun =
    report?.ok && report.timing && timedRequest().passes.every((step, i) => step.source === report.request.passes[i]?.source);
  if (baseline && hasRun && trusted && !timing && !running && !streaming && subject !== attempted) void profile({});
}

export function followEdits(): void {
  follow(
    ({ streaming, report, timing }) => [streaming || report, timing],
    () => {
      clearTimeout(timer);
      timer = setTimeout(catchUp, PAUSE_MS);
    },
  );
  useProfiler.subscribe((state, before) => state.profiled !== before.profiled && catchUp());
}

/** `format` is the one that the dialog starts with; the chosen name has the last word. */
export async function exportReport(format: ReportFormat = 'html'): Promise<void> {
  const formats = REPORT_FORMATS.toSorted((a, b) => Number(b.id === format) - Number(a.id === format));
  const filters = formats.map(({ name, endings }) => ({ name, extensions: [endings[0].replace(/.*\./, '')] }));
  const name = `${useWorkbench.getState().steps[0]?.name ?? 'kernel'}-report.${formats[0]!.endings[0]}`;
  const path = await bridge.chooseSavePath({ title: 'Export Report', name, filters });
  if (!path) return;
  showNotice(`Writing ${nameOf(path)}…`);
  const outcome = await bridge.writeReport(path);
  if (outcome.ok) showNotice(`Exported the report to ${nameOf(path)}.`);
  else showFindings(outcome.findings);
}
