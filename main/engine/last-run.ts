/** A program's last run, for telling whether its next differs only in the dials that the host has named. */
import type { Job, Repeatable, RerunReport } from '../../common/run/host-protocol.js';
import type { RunReport } from '../../common/run/report.js';

type Bindings = Record<string, string>;

function split({ kind, request, options, deliver }: Job, names: string[]): { dials: Bindings; rest: string } {
  const [dials, bindings]: [Bindings, Bindings] = [{}, { ...request.passes[0]?.bindings }];
  for (const name of names) [dials[name], bindings[name]] = [bindings[name] ?? '', ''];
  const passes = request.passes.map((pass, index) => (index ? pass : { ...pass, bindings }));
  return { dials, rest: JSON.stringify([kind, { ...request, passes }, options, deliver]) };
}

export class LastRun {
  private readonly rest: string;
  private readonly dials: string[];
  /** Up to its launch. */
  private readonly report: RunReport;

  constructor(job: Job, report: RunReport, { dials, plannedFindings }: Repeatable) {
    this.rest = split(job, dials).rest;
    this.dials = dials;
    this.report = { ...report, findings: report.findings.slice(0, plannedFindings), timing: undefined };
  }

  /** Nothing if it differs in more. */
  dialsOf(job: Job): Bindings | undefined {
    const { dials, rest } = split(job, this.dials);
    return rest === this.rest ? dials : undefined;
  }

  /** What stands if the host dies in the launch. */
  get beforeLaunch(): RunReport {
    const { report } = this;
    return { ...report, passes: [...report.passes], findings: [...report.findings] };
  }

  with(news: RerunReport): RunReport {
    return { ...this.report, ...news, passes: [{ ...this.report.passes[0]!, ...news.passes[0] }] };
  }
}
