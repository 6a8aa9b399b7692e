/** A program's last run, for telling whether its next differs only in the dials that the host has named. */
import type { Job, Repeatable, RerunReport } from '../../common/run/host-protocol.js';
import type { RunReport } from '../../common/run/report.js';

type Members = Record<string, unknown>;

export class LastRun {
  private readonly dials: string[];
  /** Up to its launch. */
  private readonly report: RunReport;

  constructor(
    private readonly job: Job,
    report: RunReport,
    { dials, plannedFindings }: Repeatable,
  ) {
    this.dials = dials;
    this.report = { ...report, findings: report.findings.slice(0, plannedFindings), timing: undefined };
  }

  /** Nothing if it differs in more. */
  dialsOf(job: Job): Record<string, string> | undefined {
    if (!this.isSame(this.job, job)) return undefined;
    const dials: Record<string, string> = {};
    for (const name of this.dials) dials[name] = job.request.passes[0]!.bindings![name] ?? '';
    return dials;
  }

  /** What stands if the host dies in the launch. */
  get beforeLaunch(): RunReport {
    const { report } = this;
    return { ...report, passes: [...report.passes], findings: [...report.findings] };
  }

  with(news: RerunReport): RunReport {
    return { ...this.report, ...news, passes: [{ ...this.report.passes[0]!, ...news.passes[0] }] };
  }

  /** A job is plain data. Copying it without the dials, to compare it whole, would be a tenth of a quick run. */
  private isSame(last: unknown, next: unknown): boolean {
    if (last === next) return true;
    if (typeof last !== 'object' || typeof next !== 'object' || !last || !next) return false;
    const free = last === this.job ? ['run'] : last === this.job.request.passes[0]!.bindings ? this.dials : undefined;
    for (const key in next) if (!Object.hasOwn(last, key)) return false;
    for (const key in last)
      if (!free?.includes(key) && !this.isSame((last as Members)[key], (next as Members)[key])) return false;
    return true;
  }
}
