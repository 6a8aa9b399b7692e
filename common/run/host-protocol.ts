/** What passes between the device manager and a host. */
import type { DeviceList } from '../device.js';
import type { Outcome } from '../findings/failure.js';
import type { Finding } from '../findings/finding.js';
import type { Picture, Shape, Rescale, Table } from '../picture.js';
import type { PictureInfo, PictureRef, Scaling } from '../references.js';
import type { Statistics, ViewRequest } from '../view/protocol.js';
import type { Destination } from './batch.js';
import type { PassReport, RunReport } from './report.js';
import type { CheckOptions, RunRequest } from './request.js';
import type { Packed } from './sent-rows.js';
import type { UnitProgress } from './whole.js';

export interface StoredPicture {
  kind: 'picture';
  picture: Picture;
  pages: number;
  scaling?: Scaling;
  rescale?: Rescale;
  minIsWhite?: boolean;
  /** Of the file that it was read from. */
  stamp?: string;
}

export type Stored = StoredPicture | { kind: 'table'; table: Table };

/** On its way between a host and a program. A large picture's samples lie in pages that the sender shares. */
export type Delivered =
  | Stored
  | (Omit<StoredPicture, 'kind' | 'picture'> & {
      kind: 'shared';
      picture: Shape;
      place: { id: number; pid: number; file: number; byteLength: number };
    });

export interface Job {
  /** `simulate` is for a host whose only driver is the simulator. */
  kind: 'plan' | 'run' | 'check' | 'simulate' | 'measure' | 'export' | 'trace' | 'build-ahead';
  /** Names the outputs. */
  run: number;
  request: RunRequest;
  options?: CheckOptions;
  /**
   * The reply is to bring the outputs that a program gets, and these too; the host then keeps none. `returned` names
   * the shared pages that it may use again, and is missing where none can be shared.
   */
  deliver?: { keep: string[]; returned?: number[] };
  /**
   * The outputs that will be saved, and no other picture is wanted. One that is made in units is written as it comes, to
   * `draft` or else `path`, and `save` with that path finishes it.
   */
  save?: (Destination & { draft?: string })[];
}

export interface JobReply<Report = Packed<RunReport>> {
  report: Report;
  /** The host has written the end mark to its standard output, after whatever the kernels printed. */
  printed: boolean;
  /** The driver is of no more use in this process. */
  ruined: boolean;
  delivered?: Map<string, Delivered>;
  repeatable?: Repeatable;
}

/** Of a run that was delivered, and that `rerun` can repeat with other values for these dials. */
export interface Repeatable {
  dials: string[];
  /** So many of its findings came before the launch. */
  plannedFindings: number;
}

/** The rest is as in the last report. */
export type RerunReport = Pick<RunReport, 'ok' | 'findings' | 'timing'> & {
  passes: Pick<PassReport, 'arguments' | 'kernelMs' | 'repeats'>[];
};

/** Only building and running have a deadline: reading a large picture takes as long as it takes. */
export type Stage = 'preparing' | 'building' | 'running';

/** Marks in a host's standard output, which a kernel's printf has no reason to print. */
export const PRINT_MARKS = { keep: '\u001c', drop: '\u001d', end: '\u001e' };

export interface HostApi {
  /** `preferred` is the one that a request for `wanted` gets. */
  devices(wanted?: string): Promise<Outcome<DeviceList>>;
  perform(job: Job): Promise<JobReply>;
  /** Does the last job again, and launches without a word. It gives nothing where that takes a whole job after all. */
  rerun(dials: Record<string, string>, returned?: number[]): Promise<JobReply<Packed<RerunReport>> | undefined>;
  open(ref: PictureRef): Promise<Outcome<PictureInfo>>;
  /** Like `open`, but reads a picture that will be run in one piece too. */
  prefetch(ref: PictureRef): Promise<Outcome<PictureInfo>>;
  take(ref: PictureRef): Promise<Outcome<Stored>>;
  statistics(plane: ViewRequest<'statistics'>): Promise<Outcome<Statistics>>;
  save(ref: PictureRef, path: string): Promise<Outcome<Finding[]>>;
  /** Gives the host a picture that has no file, and gets back the shared pages that are free again. */
  put(ref: PictureRef, delivered: Delivered): number[];
  release(id: number): void;
  /** Drops a decoded file that will not be needed again. */
  forget(ref: PictureRef): void;
  /** Everything that a run made, masks included, to hand to another host's `adopt`. */
  resultsOf(run: number): Map<string, Stored>;
  adopt(run: number, results: Map<string, Stored>): void;
}

export type ReportNews = Pick<RunReport, 'device' | 'input' | 'reads' | 'passes' | 'findings'>;

export interface SupervisorApi<News = Packed<ReportNews>> {
  /** What stands if the host dies in this stage: so many passes and findings of those told before, and then `news`. */
  enter: (stage: Stage, kept: { passes: number; findings: number }, news: News) => void;
  /** A unit of a split input is about to run. `place` says which. */
  progress(progress: UnitProgress, place: string): void;
  /** The driver is still compiling what was launched. */
  renewDeadline: () => void;
}

export const emptyReport = (findings: Finding[] = []): RunReport => ({
  ok: false,
  findings,
  reads: [],
  passes: [],
  outputs: [],
  printed: '',
});
