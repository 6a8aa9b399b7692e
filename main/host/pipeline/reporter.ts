/** Writes a run's report, and keeps the supervisor told of what stands if the host dies. */
import { hasErrors, type Finding } from '../../../common/findings/finding.js';
import { isLone, nameOfOutput, nameOfPass, outputId, type PassId } from '../../../common/ids.js';
import type { OutputRef } from '../../../common/references.js';
import {
  emptyReport,
  type ReportNews,
  type Stage,
  type Stored,
  type SupervisorApi,
} from '../../../common/run/host-protocol.js';
import type { OutputReport, PassReport } from '../../../common/run/report.js';
import { describeStored, type HostStore } from '../store.js';

/** A message costs a tenth of a quick run on a GPU. */
const GRACE_MS = 5;

export class Reporter {
  readonly report = emptyReport();
  hasFailed = false;
  /** What is found from now on would be an echo of a failure. */
  isMuted = false;
  /** How many findings there were when the last pass was ready. */
  plannedFindings = 0;
  private isLaunchExpected = false;
  private told = { stage: 'preparing', passes: 0, findings: 0 };
  private untold: NodeJS.Timeout | undefined;

  constructor(
    readonly run: number,
    readonly store: HostStore,
    private readonly supervisor: SupervisorApi<ReportNews>['enter'],
  ) {}

  tell(findings: readonly Finding[], { file, pass }: Pick<Finding, 'file' | 'pass'> = {}): void {
    if (this.isMuted) return;
    this.hasFailed ||= hasErrors(findings);
    for (const finding of findings)
      this.report.findings.push({ ...(pass && { pass }), ...(file && finding.line && { file }), ...finding });
  }

  /** Only what is new goes along, or a pipeline's messages would grow with the square of its passes. */
  enter(stage: Stage): void {
    const { told } = this;
    const isKnown = stage === 'preparing' ? told.stage === stage : this.isLaunchExpected;
    this.rest();
    if (isKnown) return;
    const { passes, findings, device, input, reads } = this.report;
    const news = { device, input, reads, passes: passes.slice(told.passes), findings: findings.slice(told.findings) };
    this.supervisor(stage, { passes: told.passes, findings: told.findings }, news);
    this.told = { stage, passes: Math.max(0, passes.length - 1), findings: findings.length };
  }

  /** For a launch that cannot end this process: the supervisor hears of it only if it takes a while. */
  enterSoon(): void {
    if (this.told.stage === 'preparing') this.untold ??= setTimeout(() => this.enter('running'), GRACE_MS);
    else this.enter('running');
  }

  /** Goes back to when its only pass was ready. The supervisor knows that the launch comes next. */
  rewind(): void {
    this.report.findings.length = this.plannedFindings;
    this.report.outputs.length = 0;
    this.told = { stage: 'running', passes: 0, findings: 0 };
    this.isLaunchExpected = true;
  }

  /** No launch is under way. */
  rest(): void {
    this.isLaunchExpected = false;
    clearTimeout(this.untold);
    this.untold = undefined;
  }
}

/** The part of a report that is about one pass. */
export class PassReporter {
  readonly report: PassReport;
  /** What its findings call it. A lone pass needs no name. */
  readonly label: string | undefined;

  constructor(
    readonly whole: Reporter,
    private readonly id: PassId,
    private readonly file: string | undefined,
    known: Pick<PassReport, 'step' | 'kernel' | 'input' | 'loop'>,
  ) {
    this.report = { name: nameOfPass(id), inner: id.line, kernels: [], arguments: [], buildLog: '', ...known };
    this.label = isLone(id) ? undefined : this.report.name;
    whole.report.passes.push(this.report);
  }

  /** What has been said of this pass. */
  get findings(): Finding[] {
    return this.whole.report.findings.filter(({ pass }) => pass === this.label);
  }

  tell(findings: readonly Finding[]): void {
    this.whole.tell(findings, { file: this.file, pass: this.label });
  }

  /** Leaves out what has been said in the same words, of any pass. */
  tellOnce(findings: readonly Finding[]): void {
    this.tell(findings.filter(({ message }) => !this.whole.report.findings.some((each) => each.message === message)));
  }

  refOf(parameter: string): OutputRef {
    return { kind: 'output', run: this.whole.run, name: nameOfOutput(outputId(this.id, parameter)) };
  }

  /** Stores something without listing it, such as a mask that only a finding points to. */
  keep(name: string, stored: Stored): OutputRef {
    const ref = this.refOf(name);
    this.whole.store.put(ref, stored);
    return ref;
  }

  list(parameter: string, info: OutputReport['info']): OutputRef {
    const ref = this.refOf(parameter);
    this.whole.report.outputs.push({ name: ref.name, pass: this.report.name, parameter, ref, info });
    return ref;
  }

  /** Stores and lists an output that no parameter holds. */
  publish(name: string, stored: Stored): OutputRef {
    this.keep(name, stored);
    return this.list(name, describeStored(stored));
  }
}
