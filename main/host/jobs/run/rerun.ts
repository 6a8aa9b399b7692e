/** A program's call that differs from its last only in dials. Nothing is opened, built or planned for it. */
import { isLone } from '../../../../common/ids.js';
import { findDial, turnDials } from '../../../../common/plan/dials.js';
import { carriesOver } from '../../../../common/plan/plan.js';
import type { Job, JobReply, Repeatable } from '../../../../common/run/host-protocol.js';
import type { RunReport } from '../../../../common/run/report.js';
import { runPasses } from '../../inspect/watched-run.js';
import type { JobContext } from '../../pipeline/job-context.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';

export class Rerun {
  readonly repeatable: Repeatable;

  private constructor(
    readonly context: JobContext,
    private pass: ReadyPass,
    private readonly areFilesUnchanged: () => boolean,
  ) {
    const { bindings = {}, defines, buildOptions, tuned } = pass.request;
    // These are worked out before the plan, which has only their values.
    const texts = JSON.stringify([defines, buildOptions, tuned, pass.directives.when?.text]);
    const dials = Object.keys(bindings).filter(
      (name) => !texts.includes(name) && findDial(pass.planned, pass.kernel, name),
    );
    this.repeatable = { dials, plannedFindings: context.reporter.plannedFindings };
  }

  /** For a job that has ended well, and was one plain launch of one pass on all of its input. */
  static after(context: JobContext, { request, options }: Job, areFilesUnchanged: () => boolean): Rerun | undefined {
    const [pass] = context.planned;
    const isPlain = !options?.expect && !request.probe && !request.printAt && context.reporter.report.ok;
    if (!isPlain || pass?.run.request !== request || !isLone(pass.id)) return undefined;
    return pass.slices || pass.loop || carriesOver(pass.plan) ? undefined : new Rerun(context, pass, areFilesUnchanged);
  }

  /** False where it takes a whole job after all. */
  turn(dials: Record<string, string>): boolean {
    const { request, kernel } = this.pass;
    const bindings = { ...request.bindings, ...dials };
    const planned = this.areFilesUnchanged() && turnDials(this.pass.planned, kernel, request.bindings ?? {}, bindings);
    if (!planned) return false;
    this.pass = { ...this.pass, request: { ...request, bindings }, planned, plan: planned.plan! };
    return true;
  }

  perform(): Promise<JobReply<RunReport>> {
    const { context, pass } = this;
    return context.performAgain(async () => {
      pass.reporter.report.arguments = pass.planned.rows;
      await runPasses([pass], true, { reuses: true });
      context.reporter.tell(context.reporter.report.input?.info.file?.findings ?? []);
    });
  }
}
