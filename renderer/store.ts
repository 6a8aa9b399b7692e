/** The open work, and what became of it. */
import { create } from 'zustand';
import type { DeviceInfo } from '../common/device.js';
import type { Finding } from '../common/findings/finding.js';
import type { Rect } from '../common/picture.js';
import type { Project, ProjectStep } from '../common/project/schema.js';
import type { PictureInfo, PictureRef } from '../common/references.js';
import type { OutputReport, PassReport, RunReport } from '../common/run/report.js';
import { DEFAULT_TIMEOUT_SECONDS, type RunRequest } from '../common/run/request.js';
import type { editor } from './editor/monaco.js';
import type { BottomPane } from './layout/bottom-panes.js';

export interface Input {
  ref: PictureRef;
  info: PictureInfo;
  name: string;
}

/** A kernel file or header. Its text lives in a Monaco model, outside React. */
export interface KernelDocument {
  id: number;
  model: editor.ITextModel;
  name: string;
  path?: string;
  /** The library entry that it is, until it is saved elsewhere. */
  library?: { name: string; file: string };
  /** What `path` or the library holds; for a new document, the text that it began with. */
  savedText: string;
  unsaved: boolean;
  /** It has a tab. One without stays for as long as a step, or an undo, needs it. */
  open: boolean;
  /** False for a source from disk until the user runs it: a kernel is a program. */
  trusted: boolean;
  /** The file has changed under unsaved edits, or cannot be read. */
  disk?: 'changed' | 'missing';
}

/** What the user has stated for a step, beside its source. */
export type StepSettings = Omit<ProjectStep, 'file' | 'library'>;

export interface Step extends StepSettings {
  /** Outlasts renaming and moving. */
  id: number;
  document: number;
}

/** A step as a report knew it. */
export interface AskedStep extends Step {
  source: string;
}

/** A report with what it answers. */
export interface Result extends RunReport {
  request: RunRequest;
  /** By their places in the request's `passes`. */
  steps: AskedStep[];
}

export interface OpenProject {
  /** Left out until it is first saved. */
  path?: string;
  /** As it was last read or written. */
  saved: Project;
  /** What its file then held, printed with absolute paths. */
  diskText?: string;
  /** The file has changed under unsaved edits. */
  changedOnDisk?: boolean;
}

export interface Workbench {
  project?: OpenProject;
  documents: KernelDocument[];
  /** The id of the document in the editor. */
  document: number;
  /** Empty only while the app starts. Change them through passes/steps.ts, which keeps the undo history. */
  steps: Step[];
  /** The id of the step whose arguments show, and the name of a `// @pass` in its source. */
  selection: { step: number; inner?: string };
  /** The viewer shows the selected pass's before and after, and not the whole pipeline's. */
  focused: boolean;

  input?: Input;
  /** Why the project's picture did not open. */
  missingInput?: string;
  /** The name of a picture that is being decoded. */
  opening?: string;
  /** The kernel runs on this part of the input alone. */
  region?: Rect;
  devices: DeviceInfo[];
  /** Why there is no device. */
  deviceFindings: Finding[];
  /** The index of the device that runs. */
  device?: number;
  /** The device that the project or the user has named, and whether this machine lacks it. */
  wantedDevice?: { name: string; missing?: boolean };
  timeoutSeconds: number;

  live: boolean;
  /** The documents of all the steps are trusted. */
  trusted: boolean;
  /** A camera or video drives the runs, through `runFrame`, so an edit waits for the next frame. */
  streaming: boolean;
  running: boolean;
  checking: boolean;
  /** What is at work beside the runs. */
  timing?: 'profile' | 'tune';

  /** The newest report, good or not. */
  report?: Result;
  reportSteps: AskedStep[];
  /** The newest report that has outputs. */
  result?: Result;
  resultSteps: AskedStep[];
  /** The source or the settings are no longer those that made `result`. */
  stale: boolean;
  /** By step id, its newest passes whose signatures could be read, so that tables stay while a source is broken. */
  signatures: Record<number, PassReport[] | undefined>;
  /** The output that the user chose to see; by default the report's `result`. */
  output?: string;

  /** The viewer paints its `pixels`. */
  selectedFinding?: Finding;
  /** The pixel last clicked in the viewer, in the result's coordinates. */
  pickedPixel?: { x: number; y: number };
  /** `printf` prints for `pickedPixel` alone. */
  printAtPixel: boolean;
  /** The expression whose value is shown in place of the result. */
  probed?: string;
  bottomPane: BottomPane;
  settingsPane: 'arguments' | 'build';
}

export const useWorkbench = create<Workbench>()(() => ({
  documents: [],
  document: 0,
  steps: [],
  selection: { step: 0 },
  focused: false,
  reportSteps: [],
  resultSteps: [],
  signatures: {},
  devices: [],
  deviceFindings: [],
  timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
  live: true,
  trusted: true,
  streaming: false,
  running: false,
  checking: false,
  stale: false,
  printAtPixel: false,
  bottomPane: 'problems',
  settingsPane: 'arguments',
}));

export const documentWithId = ({ documents }: Workbench, id: number): KernelDocument =>
  documents.find((each) => each.id === id)!;

export const activeDocument = (state: Workbench): KernelDocument => documentWithId(state, state.document);

export const fileOf = ({ path, library }: KernelDocument): string | undefined => path ?? library?.file;

export const selectedStep = ({ steps, selection }: Workbench): Step =>
  steps.find(({ id }) => id === selection.step) ?? steps[0]!;

/** The pass whose argument table shows. */
export function selectedPass(state: Workbench): PassReport | undefined {
  const passes = state.signatures[selectedStep(state).id];
  return passes?.find(({ inner }) => inner === state.selection.inner) ?? passes?.[0];
}

export const isInSteps = ({ steps }: Workbench, id: number): boolean => steps.some(({ document }) => document === id);

/** With one step and no project, that step runs whichever tab is in front. */
export const isPipeline = ({ steps, project }: Workbench): boolean => steps.length > 1 || project !== undefined;

/** The passes of the result that the viewer is narrowed to: one, or all those of a step. */
export function focusedPasses({ focused, selection, result, resultSteps }: Workbench): PassReport[] {
  if (!focused || !result) return [];
  return result.passes.filter(
    ({ step, inner, result: made }) =>
      made !== undefined && resultSteps[step]?.id === selection.step && (selection.inner ?? inner) === inner,
  );
}

/** The output that is shown and exported. */
export function shownOutput(state: Workbench): OutputReport | undefined {
  const { result, output } = state;
  const named = (name?: string) => result?.outputs.find((candidate) => candidate.name === name);
  const passes = state.probed === undefined ? focusedPasses(state) : [];
  const own = (state.selection.inner === undefined && passes.at(-1)?.stepResult) || passes.at(-1)?.result;
  const probes = state.probed === undefined ? [] : (result?.passes.filter(({ probe }) => probe) ?? []);
  const probed = probes.find(({ inner }) => inner === state.selection.inner) ?? probes[0];
  return named(output) ?? named(probed?.probe) ?? named(own) ?? named(result?.result);
}

const NO_FINDINGS: Finding[] = [];

export const currentFindings = ({ report }: Workbench): Finding[] => report?.findings ?? NO_FINDINGS;
