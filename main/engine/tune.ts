/** Tune: tries configurations in a host of its own, and holds each one's output against that of the first. */
import { setTimeout as pause } from 'node:timers/promises';
import { fail } from '../../common/findings/failure.js';
import { hasErrors, note } from '../../common/findings/finding.js';
import { changeOf } from '../../common/profile/baseline.js';
import type { MeasureOptions, Measurement, Times } from '../../common/profile/measurement.js';
import { sum, summarise } from '../../common/profile/statistics.js';
import type { RunReport } from '../../common/run/report.js';
import { DEFAULT_TIMEOUT_SECONDS, type RunRequest } from '../../common/run/request.js';
import type { Study } from '../../common/study.js';
import { haveSameOptions } from '../../common/tune/build-options.js';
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
import { fastestOf, msOf, winnerOf, withReasons } from '../../common/tune/winner.js';
import { Measurer, studyOf, type Supervision } from './measurer.js';

export type TuneProgress = (soFar: TuneResult) => void;

const TRIAL_SECONDS = 0.2;
/** Of the budget, for sampling one configuration, however slow. */
const TRIAL_SHARE = 1 / 12;
/** A configuration whose quickest sample is this many times the best median gets no more samples. */
const HOPELESS = 1.5;
/** The fastest of many noisy times is likely a lucky one, so the leaders are timed again, in turn with the start. */
const [FINALISTS, FINAL_ROUNDS] = [3, 2];
/** Where the load has changed meanwhile, others may then seem faster, and get a heat of their own. */
const MOST_HEATS = 3;
/** The share of the budget that is kept for that, by how long a trial takes. */
const FINAL_SHARE = { least: 0.1, most: 0.3 };
/** The most of the search's time that is kept for build options. */
const OPTIONS_SHARE = 0.4;
/** A trial on a busy machine is not to be taken for a hang. */
const LEAST_DEADLINE_SECONDS = 5;
/** Windows halts after five resets of a GPU within a minute. */
const PAUSE_AFTER_GPU_HANG_MS = 15_000;

/** The starting configuration's run. */
interface StartingRun {
  report: RunReport;
  measurement: Measurement;
  reference: NonNullable<MeasureOptions['reference']>;
  /** By `performance.now()`. */
  at: number;
}

const isOfOptions = ({ axes }: Block): boolean => axes[0]!.kind === 'options';

class Tuner {
  private readonly space: Space;
  private readonly searches: Search[];
  private readonly trials: Trial[] = [];
  private readonly times = new Map<Trial, Times>();
  private readonly budgetSeconds: number;
  /** A wrong configuration may have written outside its memory, and so crash a later one. */
  private isHostSuspect = false;
  /** The budget has run out. */
  private isSpent = false;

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
    const before = this.seconds;
    let leader = await this.tryStart(start);
    if (leader?.status !== 'ok') return this.refuseStart(leader);
    this.keep(leader);
    const finalShare = ((FINALISTS + 2) * FINAL_ROUNDS * (this.seconds - before)) / this.budgetSeconds;
    const searchSeconds =
      (1 - Math.min(Math.max(finalShare, FINAL_SHARE.least), FINAL_SHARE.most)) * this.budgetSeconds;

    // Build options come last, and are few, but on arithmetic they gain most. The first run tells what a trial takes.
    const optionTrials = sum(blocks.filter(isOfOptions).map(({ axes }) => axes[0]!.values.length - 1));
    const forOptions = Math.min(optionTrials * before, (searchSeconds - this.seconds) * OPTIONS_SHARE);

    const unfinished = new Set(blocks);
    // First each gets a share of the time that goes with its own, and then whatever is left.
    for (const isShared of [true, false]) {
      for (const [i, block] of blocks.entries()) {
        if (!unfinished.has(block)) continue;
        const alike = blocks.slice(i).filter((each) => isOfOptions(each) === isOfOptions(block));
        const left = searchSeconds - this.seconds - (isShared && !isOfOptions(block) ? forOptions : 0);
        const share = (isShared && block.ms / sum(alike.map(({ ms }) => ms))) || 1;
        const searched = await this.searchBlock(block, this.searches[i]!, leader, this.seconds + share * left);
        leader = searched.leader;
        if (!searched.isCut) unfinished.delete(block);
      }
    }
    const rivals = await this.playOff(leader);
    const ending = this.searches.every(({ isExhausted }) => isExhausted) ? 'exhausted' : 'searched';
    return this.result(this.measurer.isStopped ? 'stopped' : unfinished.size ? 'out of time' : ending, rivals);
  }

  private get seconds(): number {
    return (performance.now() - this.start.at) / 1000;
  }

  /** It runs again to show that it repeats its result, unless that would break the budget. */
  private async tryStart(configuration: Configuration): Promise<Trial | undefined> {
    const times = this.start.measurement.times!;
    const launches = 1 + times.sampling.warmUps + times.samples.length;
    if (this.seconds + (launches * times.kernelMs.median) / 1000 <= this.budgetSeconds)
      return this.attempt(configuration, { untilSeconds: Infinity });
    const trial: Trial = {
      configuration,
      status: 'ok',
      kernelMs: times.kernelMs,
      difference: 0,
      atSeconds: this.seconds,
    };
    this.times.set(trial, times);
    this.isSpent = true;
    return trial;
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
      const trial = await this.attempt(placed(block, point, first.configuration), {
        giveUpAboveMs: HOPELESS * msOf(leader),
      });
      if (!trial && this.isSpent) return { leader, isCut: true };
      if (!trial) {
        search.drop(point);
        continue;
      }
      search.record(point, costOf(trial));
      const isAhead = isOfOptions(block)
        ? trial.kernelMs && winnerOf(this.space.axes, [leader, trial]) === trial
        : costOf(trial) < costOf(leader);
      if (isAhead) leader = trial;
      this.keep(trial);
    }
    return { leader, isCut: false };
  }

  /** Gives the trials that were last timed in turn, of which the start is the first; or all, if there was no time for that. */
  private async playOff(leader: Trial): Promise<Trial[]> {
    const { trials, space } = this;
    const start = trials[0]!;
    const fastestFirst = (some: Trial[]) => some.filter(({ kernelMs }) => kernelMs).sort((a, b) => msOf(a) - msOf(b));
    const plain = fastestOf(
      trials.filter(({ configuration }) => haveSameOptions(space.axes, configuration, start.configuration)),
    );
    const raced = new Set<Trial>();
    let [rivals, seeded, challengers] = [trials, [leader, plain], fastestFirst(trials)];
    for (let heat = 0; heat < MOST_HEATS && challengers.length; heat++) {
      const finalists = [...new Set([start, ...seeded, ...challengers.slice(0, FINALISTS)])];
      if (finalists.length < 2 || !(await this.race(finalists))) break;
      for (const trial of finalists) raced.add(trial);
      const best = winnerOf(space.axes, (rivals = finalists));
      seeded = [best, plain];
      challengers = fastestFirst(trials).filter((trial) => !raced.has(trial) && msOf(trial) < msOf(best));
    }
    return rivals;
  }

  /** Only whole rounds count, so that all are timed under the same load. Gives whether there was one. */
  private async race(finalists: Trial[]): Promise<boolean> {
    const samples = finalists.map((): number[] => []);
    for (let round = 0; round < FINAL_ROUNDS; round++) {
      for (const [i, trial] of finalists.entries()) {
        if (trial.status !== 'ok') continue;
        const again = await this.attempt(trial.configuration);
        if (!again) return round > 0;
        samples[i]!.push(...(this.times.get(again)?.samples ?? []));
        // One that is right only now and then has a race.
        if (again.status !== 'ok' && i) Object.assign(trial, again, { atSeconds: trial.atSeconds });
      }
      for (const [i, trial] of finalists.entries())
        if (trial.kernelMs && samples[i]!.length) trial.kernelMs = summarise(samples[i]!);
    }
    return true;
  }

  /** Undefined if it was stopped, outlasted the budget, or breaks a constraint that only the host can work out. */
  private async attempt(
    configuration: Configuration,
    limits: { giveUpAboveMs?: number; untilSeconds?: number } = {},
  ): Promise<Trial | undefined> {
    const { giveUpAboveMs, untilSeconds = this.budgetSeconds } = limits;
    this.isSpent ||= this.seconds >= untilSeconds;
    const { measurer, request, start, isSpent } = this;
    if (isSpent) return undefined;
    const generous = Math.max(LEAST_DEADLINE_SECONDS, (10 * (start.report.timing?.totalMs ?? 0)) / 1000);
    const timeoutSeconds = request.timeoutSeconds ?? Math.min(generous, DEFAULT_TIMEOUT_SECONDS);
    const timesAnyway = !haveSameOptions(this.space.axes, configuration, this.space.start);
    const measuring = measurer.measure(
      { ...withConfiguration(request, this.space.axes, configuration), timeoutSeconds },
      {
        seconds: TRIAL_SECONDS,
        mostSeconds: TRIAL_SHARE * this.budgetSeconds,
        giveUpAboveMs,
        reference: { ...start.reference, timesAnyway },
      },
    );
    const giveUp = () => {
      this.isSpent = true;
      measurer.retire();
    };
    const cut = untilSeconds < Infinity ? setTimeout(giveUp, 1000 * (untilSeconds - this.seconds)) : undefined;
    const report = await measuring.finally(() => clearTimeout(cut));
    if (measurer.isStopped || this.isSpent || report.findings.some(({ code }) => code === 'requirement-not-met'))
      return undefined;
    const verdict = verdictOf(report, start.report);
    const hasEnded = verdict.status === 'crashed' || verdict.status === 'hung';
    const isInDoubt = verdict.status === 'crashed' && this.isHostSuspect;
    this.isHostSuspect = !hasEnded && (this.isHostSuspect || verdict.status === 'wrong');
    if (isInDoubt) return this.attempt(configuration, limits);
    if (hasEnded && start.measurement.device.type === 'gpu' && process.platform === 'win32')
      await pause(PAUSE_AFTER_GPU_HANG_MS);

    const { measurement } = report;
    const times = verdict.status === 'ok' ? measurement?.times : undefined;
    const trial = {
      configuration,
      ...verdict,
      kernelMs: times?.kernelMs,
      difference: measurement && (measurement.difference?.size ?? 0),
      rejectedMs: measurement?.mismatch && measurement.times?.kernelMs.median,
      atSeconds: this.seconds,
    };
    if (times) this.times.set(trial, times);
    return trial;
  }

  private keep(trial: Trial): void {
    this.trials.push(trial);
    this.onProgress?.(this.result('running', this.trials));
  }

  private result(state: TuneResult['state'], rivals: Trial[]): TuneResult {
    const { trials, searches, seconds, budgetSeconds } = this;
    const best = winnerOf(this.space.axes, rivals);
    return {
      axes: this.space.axes,
      size: sum(searches.map(({ size }) => size)),
      planned: Math.max(trials.length, sum(searches.map(({ planned }) => planned))),
      trials: withReasons(trials, rivals, best),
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
  const mostSeconds = TRIAL_SHARE * (options.budgetSeconds ?? DEFAULT_BUDGET_SECONDS);
  const report = await measurer.measure(request, { seconds: TRIAL_SECONDS / 4, mostSeconds });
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
      }),
    );
  }
  return { ...study, ok: !hasErrors(findings), device: measurement.device, tuning };
}
