/** What became of a configuration, from the report of its job. */
import { buildCodes } from '../findings/codes/build.js';
import { launchCodes } from '../findings/codes/launch.js';
import { resultCodes } from '../findings/codes/results.js';
import type { Finding } from '../findings/finding.js';
import type { MeasuredReport } from '../profile/measurement.js';
import type { RunReport } from '../run/report.js';
import type { Trial, TrialStatus } from './tune.js';

function statusOf({ code }: Finding): TrialStatus {
  if (code === 'kernel-timeout') return 'hung';
  if (code === 'kernel-crashed' || code === 'device-fault' || code === 'host-failed') return 'crashed';
  if (code in buildCodes || code === 'build-timeout' || code === 'driver-build-failed') return 'build failed';
  return code in resultCodes ? 'wrong' : 'refused';
}

const reasonOf = ({ line, message }: Finding): string => `${line ? `Line ${line}: ` : ''}${message}`;

/** A right output is not enough where it comes with a new warning, such as a write past the end. */
export function verdictOf(
  { findings, measurement }: MeasuredReport,
  start: RunReport,
): Pick<Trial, 'status' | 'reason'> {
  const failure = findings.find(({ severity }) => severity === 'error');
  if (failure) return { status: statusOf(failure), reason: reasonOf(failure) };
  const mismatch = measurement?.mismatch;
  if (mismatch) return { status: 'wrong', reason: `${mismatch.output} ${mismatch.detail}.` };
  const fresh = findings.find(
    ({ severity, code }) =>
      severity === 'warning' &&
      (code in resultCodes || code in launchCodes) &&
      !start.findings.some((each) => each.code === code),
  );
  return fresh ? { status: 'wrong', reason: reasonOf(fresh) } : { status: 'ok' };
}
