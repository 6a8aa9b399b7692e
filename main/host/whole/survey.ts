/** What a pipeline would do with a part of the input, found by planning it. Nothing is read or launched. */
import { isDeepStrictEqual } from 'node:util';
import { nameOfOutput } from '../../../common/ids.js';
import { keptIn } from '../../../common/maps.js';
import { perObject } from '../../../common/per-object.js';
import type { Part, Shape } from '../../../common/picture.js';
import { carriesOver, memoriesOf } from '../../../common/plan/plan.js';
import type { Finding } from '../../../common/findings/finding.js';
import type { ArgumentRow, PassReport } from '../../../common/run/report.js';
import type { RunRequest } from '../../../common/run/request.js';
import type { JobContext } from '../pipeline/job-context.js';
import { KeptPlans } from '../pipeline/kept-plans.js';
import { sourcesOf } from '../pipeline/outputs.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';

export interface SurveyedOutput {
  name: string;
  /** Missing for a table. */
  shape?: Shape;
  bytes: number;
}

export interface Survey {
  passes: ReadyPass[];
  outputs: SurveyedOutput[];
  result?: string;
  reports: PassReport[];
  /** With any, the rest is unfinished. */
  errors: Finding[];
  /** A run would meet them too: they rest on no stand-in for an earlier pass's result. */
  isSureToFail: boolean;
}

/** Each kind of survey keeps plans of its own, or it would push out those of the run, and the run its own. */
const keptPlansOf = perObject(() => new Map<string, KeptPlans>());

export const withPart = (request: RunRequest, part: Part): RunRequest => ({
  ...request,
  input: { ...request.input!, part: { ...request.input!.part, ...part } },
});

/** Its report, with its errors, stands as the job's until another request is taken through. */
export async function survey(context: JobContext, request: RunRequest, kind: string): Promise<Survey> {
  const plans = keptIn(keptPlansOf(context.host), kind, () => new KeptPlans());
  await context.takeThrough(request, undefined, { plans });
  const { planned: passes, reporter } = context;
  reporter.enter('preparing');
  const outputs = passes.flatMap((each) =>
    sourcesOf(each).map(({ ref, shape, made }) => ({
      name: nameOfOutput(ref),
      shape: made.dimensions === 2 ? shape : undefined,
      bytes: made.bytes,
    })),
  );
  const { passes: reports, findings } = reporter.report;
  const result = reports.findLast(({ stepResult }) => stepResult)?.stepResult;
  const errors = findings.filter(({ severity }) => severity === 'error');
  const isSureToFail = errors.length > 0 && !findings.some(({ code }) => code === 'value-not-run');
  return { passes, outputs, result, reports, errors, isSureToFail };
}

export const worksOnPlanes = ({ passes }: Survey): boolean => passes.every(({ plan }) => !plan.takesVolume);

export const carries = ({ passes }: Survey): boolean => passes.some(({ plan }) => carriesOver(plan));

/** Every pass names the stains that it reads, so a run for each stain would give the same. */
export function namesItsStains({ passes }: Survey): boolean {
  const sources = passes
    .flatMap(({ plan }) => memoriesOf(plan))
    .flatMap(({ initial }) => ('source' in initial && initial.source.channelCount ? initial.source : []));
  return sources.length > 0 && sources.every(({ channel, shape }) => channel !== undefined || shape.channels > 1);
}

const SIZE_WORDS = /^(\s*(width|height|depth|channels|\d+)(\([\w.]+\))?\s*\*?)+$/;

const isSetting = ({ role, origin, binding, control }: ArgumentRow): boolean =>
  origin === 'stated' && control.kind !== 'memory' && (role !== 'parameter' || !SIZE_WORDS.test(binding));

/** Names what the passes do differently with two parts of the input, such as a radius that follows the width. */
export function differenceBetween(a: Survey, b: Survey): string | undefined {
  for (const [index, pass] of a.reports.entries()) {
    const other = b.reports[index];
    if (pass.skipped !== other?.skipped) return `whether ${pass.name} runs`;
    const differs = (row: ArgumentRow, at: number) => !isDeepStrictEqual(row.resolved, other?.arguments[at]?.resolved);
    const row = pass.arguments.find((each, at) => isSetting(each) && differs(each, at));
    if (row) return row.name;
  }
  return undefined;
}
