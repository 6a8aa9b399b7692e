/** Decides when to plan and when to run. */
import pLimit from 'p-limit';
import { shallow } from 'zustand/vanilla/shallow';
import type { FindingCode } from '../../common/findings/catalogue.js';
import type { PictureRef } from '../../common/references.js';
import type { RunReport } from '../../common/run/report.js';
import type { CheckOptions } from '../../common/run/request.js';
import { bridge } from './bridge.js';
import { lookAtDisk } from './disk.js';
import { trustSteps } from './documents.js';
import { commitDraft } from './draft.js';
import { showNotice } from './notices.js';
import { placeInView } from './position.js';
import {
  coversPosition,
  isUpToDate,
  currentRequest,
  isCurrent,
  printedPixel,
  readsChangedFile,
  baseFolder,
} from './request.js';
import { publish, publishVerdict } from './results.js';
import { documentWithId, fileOf } from './selectors.js';
import { follow, getState, setState, workbench, type Result, type Workbench } from './store.js';

type Job = 'plan' | 'run';
type Asked = Pick<Result, 'request' | 'steps' | 'unit'>;

const TYPING_PAUSE_MS = 250;
/** A kernel that nobody waits for any more gets this long, or several times what it last took. */
const PATIENCE = { seconds: 2, times: 3 };
const HANGS: FindingCode[] = ['kernel-timeout', 'run-stopped'];
const HOST_LOSSES: FindingCode[] = [...HANGS, 'kernel-crashed', 'build-timeout', 'host-failed'];

const has = (report: RunReport, codes: FindingCode[]) => report.findings.some(({ code }) => codes.includes(code));
const ask = (): Asked => ({ request: currentRequest(), steps: getState().steps });
const textsOf = (state: Workbench) => state.steps.map(({ document }) => documentWithId(state, document).text);

/** What a request is made of, beside the texts and the probe that lives in one. */
const settingsIn = (state: Workbench): unknown[] => [
  state.steps,
  state.streaming || state.input?.ref,
  state.streaming || state.input?.picks,
  state.region ?? state.patch,
  state.planes,
  state.device,
  printedPixel(state),
  state.keptProbes?.length,
  baseFolder(state),
  ...state.steps.map(({ document }) => fileOf(documentWithId(state, document))),
];

/** Some systems stop altogether after several GPU resets in a minute. */
function pauseAfterGpuHang(report: RunReport): void {
  const { devices, device, live } = getState();
  if (!live || !has(report, HANGS) || devices.find(({ index }) => index === device)?.type !== 'gpu') return;
  setState({ live: false });
  showNotice('Live is paused, because the kernel did not finish on the GPU.');
}

/** One job is in flight, and only the newest waits behind it. Check has hosts of its own, and goes on beside them. */
class Runs {
  private readonly turns = pLimit(1);
  private waiting?: Job;
  private inFlight?: Asked;
  /** A change that has not led to a job yet. */
  private isDue = false;
  private typingTimer?: ReturnType<typeof setTimeout>;
  /** What camera frames are run with: the last request that was allowed to run, unless it cost a host. */
  private forFrames?: Asked;

  followChanges(): void {
    workbench.subscribe((state, before) => {
      if (state.epoch !== before.epoch) this.waiting = this.forFrames = undefined;
      if (!shallow(settingsIn(state), settingsIn(before)) || state.live > before.live) this.noteChange();
      else if (!shallow(textsOf(state), textsOf(before))) this.noteChange(TYPING_PAUSE_MS);
    });
    follow(
      ({ stamps }) => [stamps],
      () => this.noteChangedFiles(),
    );
    follow(
      (state) => [JSON.stringify(placeInView(state))],
      () => this.noteMove(),
    );
    this.noteChange();
  }

  /** Resolves once the jobs that are due have ended. */
  async caughtUp(): Promise<void> {
    // A change leads to its job in a microtask.
    await Promise.resolve();
    await this.turns(() => undefined);
  }

  run(): Promise<void> {
    commitDraft();
    trustSteps();
    return this.enqueue('run');
  }

  /** Runs even when Live is off, but never a file that the user has not run. */
  refresh(): Promise<void> {
    return this.enqueue('run');
  }

  async check(options?: CheckOptions): Promise<void> {
    commitDraft();
    trustSteps();
    this.forgetChanges();
    const [asked, { epoch }] = [ask(), getState()];
    setState({ checking: true, lateVerdict: undefined });
    try {
      const report = await bridge.check(asked.request, options);
      pauseAfterGpuHang(report);
      await lookAtDisk();
      publishVerdict({ ...report, ...asked, job: 'check' }, epoch);
    } finally {
      setState({ checking: false });
    }
  }

  stop(): Promise<void> {
    this.forgetChanges();
    this.forFrames = undefined;
    return bridge.stop();
  }

  /**
   * Runs the current kernel and bindings on a camera or video frame, and puts the report in the store.
   * A source that the user has not yet run, or that was stopped, is only planned. Set `streaming` while frames come.
   * With `like`, the frame is run as that was, whatever has changed since.
   */
  async runFrame(input: PictureRef, like?: Asked): Promise<Result> {
    const [allowed, { epoch, region }] = [like ?? this.forFrames, getState()];
    const { request, steps } = allowed ?? ask();
    const asked = { request: { ...request, input, ...(!like && { region }) }, steps };
    if (!allowed) return { ...(await bridge.plan(asked.request)), ...asked, job: 'plan' };
    this.inFlight = like ? undefined : asked;
    const result: Result = { ...(await bridge.run(asked.request)), ...asked, job: 'run' };
    this.inFlight = undefined;
    if (has(result, HOST_LOSSES) && this.forFrames === allowed) this.forFrames = undefined;
    pauseAfterGpuHang(result);
    if (epoch === getState().epoch) publish(result);
    return result;
  }

  /** The result of the work as it stands, which is run if need be. Nothing, after saying why, if there is none. */
  currentResult(): Promise<Result | undefined> {
    commitDraft();
    return this.resultOf(getState().epoch);
  }

  /** As `currentResult`, for as long as the same steps are in front, and without entering what is being typed. */
  async resultOf(epoch: number): Promise<Result | undefined> {
    const found = await this.resultOrWhyNot(epoch);
    if (typeof found !== 'string') return found;
    showNotice(found);
    return undefined;
  }

  private async resultOrWhyNot(epoch: number): Promise<Result | string> {
    // A file that is being written may outdate each run, so this gives up in the end.
    for (let tries = 0; tries < 4; tries++) {
      await lookAtDisk();
      const state = getState();
      const { report, result } = state;
      if (state.epoch !== epoch) return 'Nothing was saved, since another kernel has come to the front.';
      if (!state.trusted) return 'There is no result yet. Run the kernel first.';
      if (report && report.job !== 'plan' && isUpToDate(state, report)) {
        if (report === result) return result;
        break;
      }
      const isUnderWay = !state.streaming && this.inFlight && isUpToDate(state, this.inFlight);
      await (isUnderWay ? this.turns(() => undefined) : this.enqueue('run'));
      if (state.streaming) await this.nextFrame();
      // It was stopped.
      if (getState().report?.findings.some(({ code }) => code === 'run-stopped')) break;
    }
    return 'The source and settings as they stand give no result. See Problems.';
  }

  private nextFrame(): Promise<void> {
    return new Promise((resolve) => {
      const unfollow = follow(
        ({ report, streaming }) => [report, streaming],
        () => {
          unfollow();
          resolve();
        },
      );
    });
  }

  private forgetChanges(): void {
    clearTimeout(this.typingTimer);
    this.isDue = false;
    this.waiting = undefined;
  }

  /** Runs if Live is on, and otherwise only fills in the tables. One action may change the store several times. */
  private noteChange(pauseMs?: number): void {
    const act = () => this.isDue && void this.enqueue(getState().live ? 'run' : 'plan');
    this.isDue = true;
    clearTimeout(this.typingTimer);
    if (pauseMs) this.typingTimer = setTimeout(act, pauseMs);
    else queueMicrotask(act);
  }

  private noteMove(): void {
    const state = getState();
    const latest = this.inFlight ?? state.report;
    if (!latest || !coversPosition(state, latest)) this.noteChange();
  }

  private noteChangedFiles(): void {
    const state = getState();
    if (readsChangedFile(state, state.report) || readsChangedFile(state, state.result)) this.noteChange();
  }

  private async enqueue(wanted: Job): Promise<void> {
    const [state, { waiting }] = [getState(), this];
    const job = state.trusted ? wanted : 'plan';
    this.forgetChanges();
    if (state.device === undefined) return;
    if (job === 'run') {
      this.forFrames = ask();
      const lastSeconds = (state.result?.timing?.kernelMs.median ?? 0) / 1000;
      const isOvertaken = this.inFlight && waiting !== 'run' && !isCurrent(state, this.inFlight);
      if (isOvertaken) void bridge.hurry(Math.max(PATIENCE.seconds, PATIENCE.times * lastSeconds));
      if (state.streaming) return;
    }
    // Each job takes the newest text and settings, so a plan adds nothing to a run that waits.
    this.waiting = waiting === 'run' ? waiting : job;
    await this.turns(() => this.perform());
  }

  private async perform(): Promise<void> {
    const { epoch, trusted, stamps, report: shown } = getState();
    // A file from disk may have joined the steps while the job waited.
    const job = this.waiting && (trusted ? this.waiting : 'plan');
    if (!job) {
      setState({ running: false });
      return;
    }
    const asked = ask();
    this.waiting = undefined;
    // Until it says otherwise it may be of a volume, which a move along z must not end.
    const unit = { ...asked.request.at, slice: shown?.unit?.slice };
    if (job === 'run') this.inFlight = { ...asked, unit };
    setState({ running: job === 'run' });
    try {
      const report = await bridge[job](asked.request);
      pauseAfterGpuHang(report);
      const state = getState();
      const isChecked = state.report !== shown && state.report?.job === 'check';
      // An overtaken result is still shown, or a dragged slider would show none. An overtaken error is not.
      if (epoch !== state.epoch || isChecked || (this.isWaiting() && report.outputs.length === 0)) return;
      const result = publish({ ...report, ...asked, job });
      const isLeftBehind = !this.isWaiting() && !has(report, ['run-stopped']) && !coversPosition(state, result);
      if (isLeftBehind || (state.stamps !== stamps && readsChangedFile(state, result))) this.noteChange();
    } finally {
      this.inFlight = undefined;
      if (!this.isWaiting()) setState({ running: false });
    }
  }

  private isWaiting(): boolean {
    return this.waiting !== undefined;
  }
}

export const runs = new Runs();

export const currentResult = (): Promise<Result | undefined> => runs.currentResult();

export const hasDevice = (): boolean => getState().device !== undefined;
