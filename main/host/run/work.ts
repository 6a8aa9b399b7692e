import type { Finding } from '../../../common/findings/finding.js';
import type { PictureSource } from '../../../common/plan/plan.js';
import type { OutputRef } from '../../../common/references.js';
import { emptyReport, type Job, type Stage, type Stored } from '../../../common/run/host-protocol.js';
import type { RunReport } from '../../../common/run/report.js';
import { stateOf } from '../../images/stamp.js';
import { describeStored, type HostStore } from '../store.js';
import { Made } from './made.js';
import { Printing } from './printing.js';
import type { Position } from './sequence.js';

/** One job in progress, and its report so far. */
export class Work {
  readonly report = emptyReport();
  buildMs = 0;
  readonly made: Made = new Made(this);
  position: Position = { sequence: {}, index: 0 };
  /** Where the findings of the pass in hand belong. */
  place: Pick<Finding, 'file' | 'pass'> = {};

  constructor(
    readonly job: Job,
    readonly store: HostStore,
    private readonly onStage: (stage: Stage, work: Work) => void,
    readonly printing = new Printing(),
  ) {}

  /** A fresh start on the same job, or on a variation of it, whose outputs replace this one's. */
  again(changes: Partial<Job>): Work {
    this.store.resultsOf(this.job.run).clear();
    return new Work({ ...this.job, ...changes }, this.store, this.onStage, this.printing);
  }

  enter(stage: Stage): void {
    this.onStage(stage, this);
  }

  tell(findings: readonly Finding[]): void {
    const { file, pass } = this.place;
    for (const finding of findings) {
      this.report.findings.push({ ...(pass && { pass }), ...(file && finding.line && { file }), ...finding });
    }
  }

  noteRead(path: string, stamp = stateOf(path).stamp): void {
    if (!this.report.reads.some((each) => each.path === path)) this.report.reads.push({ path, stamp });
  }

  /** A picture that a pass works on, as a report gives it: whole, even where a region of it is used. */
  describe(source: PictureSource): RunReport['input'] {
    const info = this.made.residentOf(source)?.info;
    return info?.kind === 'picture' ? { ref: source.ref, info } : this.report.input;
  }

  /** An output's name in the report. */
  nameOf(name: string): string {
    return this.place.pass ? `${this.place.pass}.${name}` : name;
  }

  refOf(name: string): OutputRef {
    return { kind: 'output', run: this.job.run, name: this.nameOf(name) };
  }

  /** Stores something without listing it, such as a mask that only a finding points to. */
  keep(name: string, stored: Stored): OutputRef {
    const ref = this.refOf(name);
    this.store.put(ref, stored);
    return ref;
  }

  /** Stores an output and lists it in the report. */
  publish(name: string, stored: Stored): OutputRef {
    const ref = this.keep(name, stored);
    this.report.outputs.push({ name: ref.name, ref, info: describeStored(stored) });
    return ref;
  }
}
