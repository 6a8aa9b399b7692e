/** Check on the real device: each pass's self-reporting copy is launched first, and every output is looked at. */
import type { Finding } from '../../../../common/findings/finding.js';
import type { Job } from '../../../../common/run/host-protocol.js';
import type { RunReport } from '../../../../common/run/report.js';
import { checkAllCoverage } from '../../inspect/coverage.js';
import { runWatched } from '../../inspect/watched-run.js';
import type { JobContext } from '../../pipeline/job-context.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { findFaults } from './faults.js';

const ABOUT_FILLS = /^output-(accumulates|depends-on-memory)$/;
const ABOUT_CONTENTS = /^(output-(never-written|all-zero|constant|equals-input|nearly-black)|stores-nan)$/;

/**
 * A source with `// @pass` lines states its own host code, fills included, and most of its outputs are only room to work
 * in. Notes about what those hold are kept where they may lead to the cause of an odd result.
 */
function withoutWorkingNotes({ findings, outputs, passes }: RunReport, ran: ReadyPass[], focus?: string): Finding[] {
  const stated = new Set(ran.flatMap(({ line, reporter }) => (line ? reporter.report.name : [])));
  const stepOf = (name?: string) => passes.find((pass) => pass.name === name);
  const isOfResult = ({ pass, argument }: Finding): boolean => {
    const result = outputs.find(({ name }) => name === stepOf(pass)?.stepResult);
    return !!result && result.pass === pass && result.name === `${pass}.${argument}`;
  };
  const isOdd = (each: Finding): boolean =>
    each.severity !== 'note' || (ABOUT_CONTENTS.test(each.code) && isOfResult(each));
  const oddSteps = new Set(findings.filter(isOdd).map(({ pass }) => stepOf(pass)?.step));
  return findings.filter(({ severity, code, pass }) => {
    if (severity !== 'note' || !pass || !stated.has(pass)) return true;
    const isWanted = pass === focus || oddSteps.has(stepOf(pass)?.step);
    return !ABOUT_FILLS.test(code) && (isWanted || !ABOUT_CONTENTS.test(code));
  });
}

export async function check(context: JobContext, { request, options }: Job): Promise<void> {
  const ran = await runWatched(context, request, { ...options, standIns: findFaults, coverage: checkAllCoverage });
  const { report } = context.reporter;
  if (ran) report.findings = withoutWorkingNotes(report, ran, request.focus);
}
