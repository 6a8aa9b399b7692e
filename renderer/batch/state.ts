/** The window's batch, which goes on while its dialog is closed. */
import { create } from 'zustand';
import type { Finding } from '../../common/findings/finding.js';
import { picksOf } from '../../common/picks.js';
import {
  countsText,
  settledOf,
  type BatchFailure,
  type BatchProgress,
  type BatchReport,
  type BatchRequest,
} from '../../common/run/batch.js';
import { bridge, onEvent } from '../model/bridge.js';
import { trustSteps } from '../model/documents.js';
import { commitDraft } from '../model/draft.js';
import { wholeRequest } from '../model/request.js';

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
  /** The last one that was started. */
  request?: BatchRequest;
  /** The user is being asked whether to replace these. */
  inTheWay?: Finding[];
}

export const useBatch = create<BatchState>()(() => ({
  fields: {
    folder: '',
    only: '',
    destination: '',
    patterns: {},
    wanted: {},
    allPages: true,
    resume: false,
    watch: false,
  },
  refusals: [],
  failures: [],
}));

onEvent((event) => {
  if (event.kind !== 'batch-progress') return;
  useBatch.setState(({ failures }) => ({ progress: event.progress, failures: [...failures, ...event.failures] }));
});

export const changeFields = (changes: Partial<BatchFields>): void =>
  useBatch.setState(({ fields }) => ({ fields: { ...fields, ...changes }, refusals: [] }));

export const showForm = (refusals: Finding[] = []): void =>
  useBatch.setState({ progress: undefined, report: undefined, failures: [], refusals, inTheWay: undefined });

export const endingText = (report: BatchReport): string =>
  `${report.cancelled ? 'Cancelled: ' : ''}${countsText(report)}`;

/** It takes the passes as they now are, on whole pictures. Later edits do not reach it. */
export async function startBatch(outputs: BatchRequest['outputs']): Promise<void> {
  const { folder, only, allPages, resume, watch } = useBatch.getState().fields;
  commitDraft();
  trustSteps();
  const { input, region, probe, ...run } = wholeRequest();
  const inputs = [only.trim() ? `${folder}/${only.trim()}` : folder];
  const { raw, page: own } = input?.kind === 'file' ? input : {};
  const page = !allPages ? 0 : own === undefined ? undefined : 'all';
  // A page of a stack is one stain already.
  const picks = input && (allPages || own !== undefined) ? picksOf(input) : undefined;
  await carryOut({ run, inputs, raw, outputs, page, picks, resume, watch });
}

/** The same batch again. One that got under way goes on from where it was. */
export function replaceFiles(): Promise<void> {
  const { request, report } = useBatch.getState();
  return carryOut({ ...request!, overwrite: true, resume: report ? true : request!.resume });
}

async function carryOut(request: BatchRequest): Promise<void> {
  showForm();
  useBatch.setState({ request, progress: { total: 0, done: 0, skipped: 0, failed: 0 } });
  const outcome = await bridge.runBatch(request, useBatch.getState().fields.destination);
  if (!outcome.ok) {
    showForm(outcome.findings);
    return;
  }
  const report = outcome.value;
  const { findings, failures } = report;
  if (!report.ok && !report.cancelled && !settledOf(report)) showForm(findings);
  else {
    changeFields({ resume: false });
    useBatch.setState({ progress: report, report, failures });
  }
  const all = [...findings, ...failures.flatMap((failure) => failure.findings)];
  const inTheWay = all.filter(({ code }) => code === 'output-in-the-way');
  if (inTheWay.length && !request.overwrite && !report.cancelled) useBatch.setState({ inTheWay });
}
