/** Everything that passes between the page and the main process. The schemas guard what the page sends. */
import * as z from 'zod';
import { CAPTURE_SCHEMAS, type CaptureApi } from './capture/views/protocol.js';
import { EXAMPLES, type ExampleCopy } from './examples.js';
import type { Outcome } from './findings/failure.js';
import type { LibraryEntry } from './library.js';
import type { Rect } from './picture.js';
import { profileOptionsSchema } from './profile/profile.js';
import { projectSchema, type Project } from './project/schema.js';
import { pictureRefSchema, rectSchema, type HeldRef } from './references.js';
import {
  batchRequestSchema,
  type BatchFailure,
  type BatchProgress,
  type BatchReport,
  type BatchRequest,
  type Destination,
} from './run/batch.js';
import type { EngineApi } from './engine-api.js';
import { hostCodeTargetSchema, type ExportReport, type HostCodeTarget } from './recording.js';
import type { FileRead } from './run/report.js';
import { checkOptionsSchema, runRequestSchema, stepNameSchema, type RunRequest } from './run/request.js';
import { MAX_SOURCE_LENGTH } from './run/terms.js';
import type { CourseOrder, ResultCourse, UnitProgress, WholeRun } from './run/whole.js';
import { sessionSchema, type Session } from './session.js';
import type { Study } from './study.js';
import { traceRequestSchema } from './trace/trace.js';
import { tuneOptionsSchema, type TuneResult } from './tune/tune.js';
import { viewRequestSchemas } from './view/protocol.js';

export const MENUS = ['File', 'Edit', 'View', 'Passes', 'Camera', 'Run', 'Help'] as const;
export type MenuName = (typeof MENUS)[number];

const path = z.string().min(1);
const filters = z.array(z.strictObject({ name: z.string(), extensions: z.array(z.string()) }));

const openDialogSchema = z.strictObject({
  title: z.string(),
  filters: filters.optional(),
  folder: z.boolean().optional(),
});
const saveDialogSchema = z.strictObject({ title: z.string(), name: z.string(), filters });

// zod's own numbers leave out NaN and the infinities.
const anyNumber = z.custom<number>((value) => typeof value === 'number');
const csvRowSchema = z.record(z.string(), z.union([z.string(), anyNumber, z.undefined()]));

const menuItemSchema = z.strictObject({
  id: z.string(),
  label: z.string(),
  menu: z.enum(MENUS),
  group: z.number(),
  submenu: z.string().optional(),
  keys: z.string().optional(),
  enabled: z.boolean(),
  checked: z.boolean().optional(),
});

/** It is only printed, and to a file that the page may fill with any text. */
const studySchema = z.custom<Study>((study) => z.object({ request: runRequestSchema }).safeParse(study).success);

const themeSchema = z.enum(['system', 'light', 'dark']);

export type OpenDialog = z.infer<typeof openDialogSchema>;
export type SaveDialog = z.infer<typeof saveDialogSchema>;
export type CsvRow = z.infer<typeof csvRowSchema>;
export type MenuItem = z.infer<typeof menuItemSchema>;
export type Theme = z.infer<typeof themeSchema>;

/** What the page can ask. It can write only where the user chose in a dialog, or to a kernel that the user opened. */
export interface WindowApi extends EngineApi, CaptureApi {
  /** Shortens the deadline of the run that is under way, since nobody waits for it any more. */
  hurry(seconds: number): Promise<void>;
  /** The files named on the command line. The page calls it once it listens for events. */
  ready(): Promise<string[]>;
  /** Undefined if the user cancels. Choosing a folder lets the page write files directly inside it. */
  chooseOpenPath(dialog: OpenDialog): Promise<string | undefined>;
  chooseSavePath(dialog: SaveDialog): Promise<string | undefined>;
  library(): Promise<LibraryEntry[]>;
  example(name: string): Promise<Outcome<ExampleCopy>>;
  /** A data URL, for a library entry or an example project. Unless it `mayBeMade`, there is one only if it has been kept. */
  thumbnail(name: string, mayBeMade: boolean): Promise<Outcome<string | undefined>>;
  readKernel(path: string): Promise<Outcome<string>>;
  writeText(path: string, text: string): Promise<Outcome<void>>;
  /** Its paths are absolute, and its kernels count as chosen. */
  readProject(path: string): Promise<Outcome<Project>>;
  /** Gives it as it now reads. */
  writeProject(path: string, project: Project): Promise<Outcome<Project>>;
  /** Writes a new `STEM.cl`, or `STEM-2.cl` and so on, in a project's folder, and gives its path. */
  writeKernelBeside(project: string, stem: string, text: string): Promise<Outcome<string>>;
  /** From now on `file-changed` is sent for these alone: the open documents, and what runs read. Gives the latter's stamps. */
  watchFiles(documents: string[], reads: string[]): Promise<FileRead[]>;
  readSession(): Promise<Session>;
  writeSession(session: Session): Promise<Outcome<void>>;
  /** The first row's keys are the header. */
  writeCsv(path: string, rows: CsvRow[]): Promise<Outcome<void>>;
  /** What the window shows in a rectangle of CSS pixels, at the screen's resolution. */
  holdCapture(rect: Rect): Promise<Outcome<HeldRef>>;
  /** Into a folder of the pipeline's own. Fails only if `within` was not chosen: other faults are in the report. */
  exportHostCode(request: RunRequest, to: HostCodeTarget, within: string): Promise<Outcome<ExportReport>>;
  /** Writes within a chosen folder, and sends `batch-progress` on the way. */
  runBatch(request: BatchRequest, within: string): Promise<Outcome<BatchReport>>;
  cancelBatch(): Promise<void>;
  /** Runs all of the input beside the open work, saves to chosen paths, and sends `whole-progress` on the way. */
  runWhole(request: RunRequest, outputs: Destination[]): Promise<Outcome<WholeRun>>;
  /** Likewise, for what is in view at each point in time. */
  runCourse(request: RunRequest, order: CourseOrder): Promise<Outcome<ResultCourse>>;
  cancelWhole(): Promise<void>;
  /** Writes in the format of the path's ending. */
  writeReport(study: Study, path: string): Promise<Outcome<void>>;
  holdSample(): Promise<Outcome<HeldRef>>;
  holdClipboard(): Promise<Outcome<HeldRef>>;
  /** Even if that was before this start. */
  holdLastPaste(): Promise<Outcome<HeldRef>>;
  setMenu(items: MenuItem[]): Promise<void>;
  setTheme(theme: Theme): Promise<void>;
  /** From now on, closing the window sends `close-asked` instead, so that the page can ask about unsaved work. */
  guardClosing(): Promise<void>;
  close(): Promise<void>;
}

export const CALL_SCHEMAS: { [M in keyof WindowApi]: z.ZodType<Parameters<WindowApi[M]>> } = {
  ...CAPTURE_SCHEMAS,
  devices: z.tuple([]),
  plan: z.tuple([runRequestSchema]),
  run: z.tuple([runRequestSchema]),
  check: z.tuple([runRequestSchema, checkOptionsSchema.optional()]),
  trace: z.tuple([runRequestSchema, traceRequestSchema]),
  profile: z.tuple([runRequestSchema, profileOptionsSchema.optional()]),
  tune: z.tuple([runRequestSchema, tuneOptionsSchema.optional()]),
  stop: z.tuple([]),
  hurry: z.tuple([z.number().positive()]),
  open: z.tuple([pictureRefSchema]),
  hold: z.tuple([pictureRefSchema]),
  release: z.tuple([z.strictObject({ kind: z.literal('held'), id: z.int().nonnegative() })]),
  save: z.tuple([pictureRefSchema, path]),
  ready: z.tuple([]),
  chooseOpenPath: z.tuple([openDialogSchema]),
  chooseSavePath: z.tuple([saveDialogSchema]),
  library: z.tuple([]),
  example: z.tuple([z.enum(EXAMPLES.map(({ name }) => name))]),
  thumbnail: z.tuple([z.string(), z.boolean()]),
  readKernel: z.tuple([path]),
  writeText: z.tuple([path, z.string().max(8 * MAX_SOURCE_LENGTH)]),
  readProject: z.tuple([path]),
  writeProject: z.tuple([path, projectSchema]),
  writeKernelBeside: z.tuple([path, stepNameSchema, z.string().max(MAX_SOURCE_LENGTH)]),
  watchFiles: z.tuple([z.array(path), z.array(path)]),
  readSession: z.tuple([]),
  writeSession: z.tuple([sessionSchema]),
  writeCsv: z.tuple([path, z.array(csvRowSchema)]),
  holdCapture: z.tuple([rectSchema]),
  exportHostCode: z.tuple([runRequestSchema, hostCodeTargetSchema, path]),
  runBatch: z.tuple([batchRequestSchema, path]),
  cancelBatch: z.tuple([]),
  runWhole: z.tuple([runRequestSchema, batchRequestSchema.shape.outputs]),
  runCourse: z.tuple([runRequestSchema, z.strictObject({ plane: viewRequestSchemas.statistics, times: z.int() })]),
  cancelWhole: z.tuple([]),
  writeReport: z.tuple([studySchema, path]),
  holdSample: z.tuple([]),
  holdClipboard: z.tuple([]),
  holdLastPaste: z.tuple([]),
  setMenu: z.tuple([z.array(menuItemSchema)]),
  setTheme: z.tuple([themeSchema]),
  guardClosing: z.tuple([]),
  close: z.tuple([]),
};

export type WindowEvent =
  | { kind: 'command'; id: string }
  | { kind: 'close-asked' }
  /** `failures` are the new ones. */
  | { kind: 'batch-progress'; progress: BatchProgress; failures: BatchFailure[] }
  | { kind: 'whole-progress'; progress: UnitProgress }
  | { kind: 'tune-progress'; tuning: TuneResult }
  | { kind: 'capture-output'; text: string }
  | { kind: 'file-changed'; path: string }
  | { kind: 'open-asked'; paths: string[] };

/** What the preload script puts on `window.kernelscope`. `Dropped` is the DOM's `File`. */
export interface Preloaded<Dropped> {
  /** Fails only where the message is refused. */
  call(method: string, parameters: unknown[]): Promise<Outcome<unknown>>;
  onEvent(listener: (event: WindowEvent) => void): void;
  /** Empty for a file that is not on disk. */
  pathOf(file: Dropped): Promise<string>;
}
