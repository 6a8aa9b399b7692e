/** Tune: tries configurations in a host of its own, and holds each one's output against that of the first. */
import { setTimeout } from 'node:timers/promises';
import { fail } from '../../common/findings/failure.js';
import { hasErrors, note } from '../../common/findings/finding.js';
import { changeOf } from '../../common/profile/baseline.js';
import type { MeasureOptions, Measurement, Times } from '../../common/profile/measurement.js';
import { sum, summarise } from '../../common/profile/statistics.js';
import type { RunReport } from '../../common/run/report.js';
import { DEFAULT_TIMEOUT_SECONDS, type RunRequest } from '../../common/run/request.js';
import type { Study } from '../../common/study.js';
import { withConfiguration } from '../../common/tune/configuration.js';
import { Search, type Point } from '../../common/tune/search.js';
import { spaceOf, type Block, type Space } from '../../common/tune/space.js';
import {
  DEFAULT_BUDGET_SECONDS,
  type Configuration,
  type Trial,
  type TuneOptions,
  type TuneResult,
} from '../../common/tune/tune.js';
import { verdictOf } from '../../common/tune/verdict.js';
import { Measurer, studyOf, type Supervision } from './measurer.js';

export type TuneProgress = (soFar: TuneResult) => void;

const TRIAL_SECONDS = 0.2;
/** A configuration whose quickest sample is this many times the best median gets no more samples. */
const HOPELESS = 1.5;
/** The fastest of many noisy times is likely a lucky one, so the leaders are timed again, in turn with the start. */
const [FINALISTS, FINAL_ROUNDS] = [3, 2];
/** The share of the budget that is kept for that. */
const FINAL_SHARE = 0.1;
/** A CPU driver compiles once more at the first launch, within the kernel's deadline. */
const LEAST_DEADLINE_SECONDS = 5;
/** Windows halts after five resets of a GPU within a minute. */
const PAUSE_AFTER_GPU_HANG_MS = 15_000;

const msOf = ({ kernelMs }: Trial): number => kernelMs?.median ?? Infinity;

const fastestOf = (trials: Trial[]): Trial => trials.reduce((a, b) => (msOf(b) < msOf(a) ? b : a));

/** The starting configuration's run. */
interface StartingRun {
  report: RunReport;
  measurement: Measurement;
  reference: MeasureOptions['reference'];
  /** By `performance.now()`. */
  at: number;
}

class Tuner {
  private readonly space: Space;
  private readonly searches: Search[];
  private readonly trials: Trial[] = [];
  private readonly times = new Map<Trial, Times>();
  private readonly budgetSeconds: number;
  /** A wrong configuration may have written outside its memory, and so crash a later one. */
  private isHostSuspect = false;

  constructor(
    private readonly measurer: Measurer,
    private readonly request: RunRequest,
    private readonly options: TuneOptions,
    private readonly start: StartingRun,
    private readonly onProgress?: TuneProgress,
  ) {
    this.budgetSeconds = options.budgetSeconds ?? DEFAULT_BUDGET_SECONDS;
    this.space = spaceOf(request, start.report.passes, start.measurement, options);
    this.searches = this.space.blocks.map(
      (block) =>
        new Search(
          block.axes.map(({ values }) => values.length),
          (point) => block.allows(placed(block, point, this.space.start)),
          options,
        ),
    );
  }

  async run(): Promise<TuneResult | undefined> {
    const { blocks, start } = this.space;
    if (!this.searches.some(({ size }) => size)) return undefined;
    let leader = await this.attempt(start);
    if (leader?.status !== 'ok') return this.refuseStart(leader);
    this.keep(leader);

    const unfinished = new Set(blocks);
    // First each gets a share of the time that goes with its own, and then whatever is left.
    for (const isShared of [true, false]) {
      for (const [i, block] of blocks.entries()) {
        if (!unfinished.has(block)) continue;
        const left = (1 - FINAL_SHARE) * this.budgetSeconds - this.seconds;
        const share = (isShared && block.ms / sum(blocks.slice(i).map(({ ms }) => ms))) || 1;
        const searched = await this.searchBlock(block, this.searches[i]!, leader, this.seconds + share * left);
        leader = searched.leader;
        if (!searched.isCut) unfinished.delete(block);
      }
    }
    const best = await this.playOff(leader);
    const ending = this.searches.every(({ isExhausted }) => isExhausted) ? 'exhausted' : 'searched';
    return this.result(this.measurer.isStopped ? 'stopped' : unfinished.size ? 'out of time' : ending, best);
  }

  private get seconds(): number {
    return (performance.now() - this.start.at) / 1000;
  }

  private refuseStart(trial: Trial | undefined): never {
    if (!trial) fail('run-stopped', { message: 'Tuning was stopped.', fix: 'Tune again when you are ready.' });
    fail('tune-output-unsteady', {
      message: `The starting configuration does not repeat its own result, so no other can be checked. ${trial.reason ?? ''}`,
      fix: 'Check looks for the race or the uninitialised read. If such differences are harmless, allow them with a tolerance (--tolerance on the command line).',
    });
  }

  /** Other passes stay as the leader has them, and only the times of the block's own are compared. */
  private async searchBlock(block: Block, search: Search, first: Trial, untilSeconds: number) {
    const costOf = (trial: Trial) => {
      const passes = this.times.get(trial)?.passes.filter(({ name }) => block.passes.includes(name));
      return passes ? sum(passes.map(({ kernelMs }) => kernelMs.median)) : Infinity;
    };
    let leader = first;
    const own = block.axes.map(({ name, values }) => values.indexOf(first.configuration[name] ?? ''));
    if (!own.includes(-1)) search.record(own, costOf(first));
    for (let point = search.next(); point; point = search.next()) {
      if (this.measurer.isStopped || this.seconds > untilSeconds) return { leader, isCut: true };
      const trial = await this.attempt(placed(block, point, first.configuration), HOPELESS * msOf(leader));
      if (!trial) {
        search.drop(point);
        continue;
      }
      search.record(point, costOf(trial));
      if (costOf(trial) < costOf(leader)) leader = trial;
      this.keep(trial);
    }
    return { leader, isCut: false };
  }

  private async playOff(leader: Trial): Promise<Trial> {
    const fastest = this.trials.filter(({ kernelMs }) => kernelMs).sort((a, b) => msOf(a) - msOf(b));
    const finalists = [...new Set([this.trials[0]!, leader, ...fastest.slice(0, FINALISTS)])];
    const samples = finalists.map((): number[] => []);
    for (let round = 0; round < FINAL_ROUNDS && finalists.length > 1 && this.seconds < this.budgetSeconds; round++) {
      for (const [i, trial] of finalists.entries()) {
        const again = trial.status === 'ok' ? await this.attempt(trial.configuration) : undefined;
        if (!again) continue;
        samples[i]!.push(...(this.times.get(again)?.samples ?? []));
        // One that is right only now and then has a race.
        if (again.status === 'ok') trial.kernelMs = summarise(samples[i]!);
        else if (i) Object.assign(trial, { status: again.status, reason: again.reason, kernelMs: undefined });
      }
    }
    return fastestOf(finalists);
  }

  /** Undefined if it was stopped, or breaks a constraint that only the host can work out. */
  private async attempt(configuration: Configuration, giveUpAboveMs?: number): Promise<Trial | undefined> {
    const { measurer, request, start } = this;
    const generous = Math.max(LEAST_DEADLINE_SECONDS, (10 * (start.report.timing?.totalMs ?? 0)) / 1000);
    const timeoutSeconds = request.timeoutSeconds ?? Math.min(generous, DEFAULT_TIMEOUT_SECONDS);
    const report = await measurer.measure(
      { ...withConfiguration(request, this.space.axes, configuration), timeoutSeconds },
      { seconds: TRIAL_SECONDS, giveUpAboveMs, reference: start.reference },
    );
    if (measurer.isStopped || report.findings.some(({ code }) => code === 'requirement-not-met')) return undefined;
    const verdict = verdictOf(report, start.report);
    const hasEnded = verdict.status === 'crashed' || verdict.status === 'hung';
    const isInDoubt = verdict.status === 'crashed' && this.isHostSuspect;
    this.isHostSuspect = !hasEnded && (this.isHostSuspect || verdict.status === 'wrong');
    if (isInDoubt) return this.attempt(configuration, giveUpAboveMs);
    if (hasEnded && start.measurement.device.type === 'gpu' && process.platform === 'win32')
      await setTimeout(PAUSE_AFTER_GPU_HANG_MS);

    const times = verdict.status === 'ok' ? report.measurement?.times : undefined;
    const trial = { configuration, ...verdict, kernelMs: times?.kernelMs, atSeconds: this.seconds };
    if (times) this.times.set(trial, times);
    return trial;
  }

  private keep(trial: Trial): void {
    this.trials.push(trial);
    this.onProgress?.(this.result('running', fastestOf(this.trials)));
  }

  private result(state: TuneResult['state'], best: Trial): TuneResult {
    const { trials, searches, seconds, budgetSeconds } = this;
    return {
      axes: this.space.axes,
      size: sum(searches.map(({ size }) => size)),
      planned: Math.max(trials.length, sum(searches.map(({ planned }) => planned))),
      trials: [...trials],
      best: trials.indexOf(best),
      change: changeOf(trials[0]!.kernelMs!, best.kernelMs!),
      seconds,
      budgetSeconds,
      tolerance: this.options.tolerance,
      state,
    };
  }
}

const placed = ({ axes }: Block, point: Point, others: Configuration): Configuration => ({
  ...others,
  ...Object.fromEntries(axes.map(({ name, values }, i) => [name, values[point[i]!]!])),
});

export async function tune(
  request: RunRequest,
  options: TuneOptions,
  supervision: Supervision,
  onProgress?: TuneProgress,
): Promise<Study> {
  const at = performance.now();
  using measurer = new Measurer(supervision);
  const report = await measurer.measure(request, { seconds: TRIAL_SECONDS / 4 });
  const { findings, measurement } = report;
  const study = studyOf(request, report);
  if (!measurement) return study;

  const finals = [...(await measurer.finalsOf(report))];
  const held = new Map(finals.map(([name, stored]) => [name, measurer.hold(stored)]));
  const start = { report, measurement, reference: { held, tolerance: options.tolerance }, at };
  const tuning = await new Tuner(measurer, request, options, start, onProgress).run();
  if (!tuning) {
    findings.push(
      note('nothing-to-tune', {
        message:
          'There is nothing to try: no definition lists values that meet the constraints, and no local size is free.',
        fix: 'List values in the source, as in // @param TILE = 16 [8, 16, 32], or loosen the constraints.',
      }),
    );
  }
  return { ...study, ok: !hasErrors(findings), device: measurement.device, tuning };
}
