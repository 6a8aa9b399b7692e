/** The window's batch, which goes on while its dialog is closed. */
import { create } from 'zustand';
import type { Finding } from '../../common/findings/finding.js';
import {
  countsText,
  settledOf,
  type BatchFailure,
  type BatchProgress,
  type BatchReport,
  type BatchRequest,
} from '../../common/run/batch.js';
import { bridge } from '../bridge.js';
import { trustSteps } from '../editor/documents.js';
import { currentRequest } from '../model/request.js';

interface BatchFields {
  folder: string;
  /** A name with `*` and `?`, or empty for every picture. */
  only: string;
  destination: string;
  /** By output, where the user has changed them. */
  patterns: Record<string, string>;
  wanted: Record<string, boolean>;
  allPages: boolean;
  resume: boolean;
  watch: boolean;
}

interface BatchState {
  fields: BatchFields;
  /** Why the last one did not begin. */
  refusals: Finding[];
  /** Left out while the form shows. */
  progress?: BatchProgress;
  failures: BatchFailure[];
  report?: BatchReport;
}

export const useBatch = create<BatchState>()(() => ({
  fields: {
    folder: '',
    only: '',
    destination: '',
    patterns: {},
    wanted: {},
    allPages: false,
    resume: false,
    watch: false,
  },
  refusals: [],
  failures: [],
}));

window.kernelscope.onEvent((event) => {
  if (event.kind !== 'batch-progress') return;
  useBatch.setState(({ failures }) => ({ progress: event.progress, failures: [...failures, ...event.failures] }));
});

export const changeFields = (changes: Partial<BatchFields>): void =>
  useBatch.setState(({ fields }) => ({ fields: { ...fields, ...changes }, refusals: [] }));

export const showForm = (refusals: Finding[] = []): void =>
  useBatch.setState({ progress: undefined, report: undefined, failures: [], refusals });

export const endingText = (report: BatchReport): string =>
  `${report.cancelled ? 'Cancelled: ' : ''}${countsText(report)}`;

/** It takes the passes as they now are, on whole pictures. Later edits do not reach it. */
export async function startBatch(outputs: BatchRequest['outputs']): Promise<void> {
  const { folder, only, destination, allPages, resume, watch } = useBatch.getState().fields;
  trustSteps();
  const { input, region, focus, probe, printAt, ...run } = currentRequest();
  const inputs = [only.trim() ? `${folder}/${only.trim()}` : folder];
  const raw = input?.kind === 'file' ? input.raw : undefined;
  useBatch.setState({ progress: { total: 0, done: 0, skipped: 0, failed: 0 }, failures: [], report: undefined });
  const outcome = await bridge.runBatch(
    { run, inputs, raw, outputs, page: allPages ? 'all' : undefined, resume, watch },
    destination,
  );
  if (!outcome.ok) showForm(outcome.findings);
  else if (!outcome.value.ok && !outcome.value.cancelled && !settledOf(outcome.value)) showForm(outcome.value.findings);
  else useBatch.setState({ progress: outcome.value, report: outcome.value, failures: outcome.value.failures });
}
