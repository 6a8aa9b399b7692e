/** Counts a batch's pictures as they end, and keeps what was found in them. */
import { hasErrors, type Finding } from '../../../common/findings/finding.js';
import { addTo } from '../../../common/maps.js';
import {
  settledOf,
  type BatchCounts,
  type BatchFailure,
  type BatchObserver,
  type BatchReport,
} from '../../../common/run/batch.js';
import type { Input, Task } from './inputs.js';

/** The time left goes by this many of the latest pictures, so that the build and a watch's pauses drop out. */
const PACE_PICTURES = 200;

function naming({ input, page, pages }: Task, finding: Finding): Finding {
  const message = finding.message.replaceAll(input.path, () => input.shown);
  const isNamed = message !== finding.message || message.includes(`${input.shown}:`);
  const label = pages > 1 ? `${input.shown}, page ${page}: ` : isNamed ? '' : `${input.shown}: `;
  // Masks and remedies belong to a run that is gone.
  return { ...finding, message: label + message, pixels: undefined, remedy: undefined };
}

export class Tally {
  device: BatchReport['device'];
  done = 0;
  private skipped = 0;
  private readonly started = performance.now();
  private known = 0;
  private unopened = 0;
  private pagesEach = 1;
  private finishTimes: number[] = [];
  private readonly failures = new Map<string, BatchFailure[]>();
  private failed = 0;
  private readonly remarks = new Map<string, Finding>();

  constructor(private readonly observer: BatchObserver) {}

  /** An input that comes again has been rewritten, and its failures no longer stand. */
  expect(inputs: Input[]): void {
    for (const { path } of inputs) {
      const { length } = this.failures.get(path) ?? [];
      this.failed -= length;
      this.known -= length;
      this.failures.delete(path);
    }
    this.unopened += inputs.length;
    this.finishTimes = [];
    this.tell();
  }

  open(pages: number): void {
    this.unopened--;
    this.known += this.pagesEach = pages;
  }

  hasFailed({ path }: Input): boolean {
    return this.failures.has(path);
  }

  skip(): void {
    this.skipped++;
    this.tell();
  }

  settle(task: Task, findings: Finding[]): void {
    const named = findings.map((finding) => naming(task, finding));
    this.finishTimes = [...this.finishTimes.slice(-PACE_PICTURES), performance.now()];
    if (hasErrors(findings)) {
      const { input, page, pages } = task;
      const failure = {
        input: input.shown,
        page: pages > 1 ? page : undefined,
        findings: named.filter(({ severity }) => severity !== 'note'),
      };
      addTo(this.failures, input.path, failure);
      this.failed++;
      this.observer.onFailure?.(failure);
    } else {
      this.done++;
      for (const finding of named) this.remark(finding);
    }
    this.tell();
  }

  report(findings: Finding[], cancelled: boolean): BatchReport {
    return {
      ok: !this.failed && !hasErrors(findings),
      cancelled,
      ...this.counts(),
      failures: [...this.failures.values()].flat(),
      findings: [...findings, ...this.remarks.values()],
      seconds: (performance.now() - this.started) / 1000,
      device: this.device,
    };
  }

  private remark(finding: Finding): void {
    const key = JSON.stringify([finding.code, finding.pass, finding.line, finding.argument]);
    const first = this.remarks.get(key) ?? { ...finding, count: 0 };
    this.remarks.set(key, { ...first, count: first.count! + 1 });
  }

  private counts(): BatchCounts {
    const { done, skipped, failed } = this;
    return { total: this.known + this.unopened * this.pagesEach, done, skipped, failed };
  }

  private tell(): void {
    const counts = this.counts();
    const times = this.finishTimes;
    const pace = times.length > 2 ? (times.at(-1)! - times[0]!) / 1000 / (times.length - 1) : undefined;
    this.observer.onProgress?.({ ...counts, secondsLeft: pace && pace * (counts.total - settledOf(counts)) });
  }
}
