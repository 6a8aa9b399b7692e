/** The open work, and what became of it. */
import { createStore } from 'zustand/vanilla';
import { shallow } from 'zustand/vanilla/shallow';
import type { DeviceInfo } from '../../common/device.js';
import type { Finding } from '../../common/findings/finding.js';
import type { Rect } from '../../common/picture.js';
import type { Project, Standpoint, StepSettings } from '../../common/project/schema.js';
import type { PictureInfo, PictureRef } from '../../common/references.js';
import type { PassReport, RunReport } from '../../common/run/report.js';
import { DEFAULT_TIMEOUT_SECONDS, type Position, type Probe, type RunRequest } from '../../common/run/request.js';

export interface Input {
  /** All of it. */
  ref: PictureRef;
  info: PictureInfo;
  name: string;
  /** The stain, slice or point in time that alone is processed. */
  picks?: Position;
  /** Of a camera or video: which one, and where a paused video stands. */
  frame?: { feed: number; seconds?: number };
}

/** A kernel file or header. */
export interface KernelDocument {
  id: number;
  name: string;
  path?: string;
  /** The library entry that it is, until it is saved elsewhere. */
  library?: { name: string; file: string };
  text: string;
  /** What `path` or the library holds; for a new document, the text that it began with. */
  savedText: string;
  /** It has a tab. One without stays for as long as a step, or an undo, needs it. */
  open: boolean;
  /** False for a source from disk until the user runs it: a kernel is a program. */
  trusted: boolean;
  /** The file has changed under unsaved edits, or cannot be read. */
  disk?: 'changed' | 'missing';
  /** The one step that it had, while other steps run. */
  parked?: Parked;
}

export interface Step extends StepSettings {
  /** Outlasts renaming and moving. */
  id: number;
  document: number;
}

/** The id of the step whose arguments show, and the name of a `// @pass` in its source. */
export interface Selection {
  step: number;
  inner?: string;
}

export interface History {
  /** Each has the selection that the change was made with. */
  past: { steps: Step[]; selection: Selection }[];
  future: History['past'];
  /** What the press of the mouse or key that is going on has changed. */
  changing?: string;
}

export interface Parked {
  steps: Step[];
  history?: History;
}

/** A report with what it answers. */
export interface Result extends RunReport {
  request: RunRequest;
  /** By their places in the request's `passes`. */
  steps: Step[];
  job: 'plan' | 'run' | 'check';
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

export interface KeptProbe {
  document: number;
  probe: Probe;
  /** The id of the editor's mark that follows it through edits. */
  mark: string;
}

export interface Workbench {
  project?: OpenProject;
  documents: KernelDocument[];
  /** The id of the document in the editor. */
  document: number;
  /** What runs. Empty only while the app starts. Change them through steps.ts, which keeps the history. */
  steps: Step[];
  history: History;
  /** The pipeline, while a tab that is not part of it runs alone. */
  parked?: Parked;
  /** Changes when other steps take the place of all these, so that a late answer is not taken for theirs. */
  epoch: number;
  selection: Selection;
  /** The viewer shows the selected pass's before and after, and not the whole pipeline's. */
  focused: boolean;
  /** The paths of kernels and projects, the newest first. */
  recent: string[];
  /** Waits for the user to say what becomes of unsaved work. */
  question?: { unsaved: string[]; answer: (choice?: 'save' | 'discard') => void };

  input?: Input;
  /** Why the project's picture did not open. */
  missingInput?: string;
  /** A picture that is being decoded. */
  opening?: { name: string };
  /** The kernel runs on this part of the input alone. */
  region?: Rect;
  /** Of a slide: the part around what is in view, which runs unless there is a region. */
  patch?: Rect;
  /** As the user left it. Read it through `positionOf`, and change it through position.ts. */
  position: Standpoint;
  /** What is seen of a volume: a slice, that and the XZ and YZ views, or the maximum along z. */
  depthView: 'slice' | 'sections' | 'max';
  /** The stains show together. */
  composite: boolean;
  /** Each slice is processed as a picture of its own. */
  planes: boolean;
  /** By path, the newest known stamps of the files that runs read. */
  stamps: Record<string, string | undefined>;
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
  /** The newest report that has outputs. */
  result?: Result;
  /** A camera's reports come faster than their times can be read, so this is one of a moment ago. */
  sampled?: { report: Result; at: number };
  /** Of a Check that ended after the work had changed. */
  lateVerdict?: Result;
  /** By step id, its newest passes whose signatures could be read, so that tables stay while a source is broken. */
  signatures: Record<number, PassReport[] | undefined>;
  /** The output that the user chose to see; by default the report's `result`. */
  output?: string;

  /** The viewer paints its `pixels`. */
  selectedFinding?: Finding;
  /** The pixel last clicked in the viewer, in the result's coordinates. */
  pickedPixel?: { x: number; y: number; z?: number };
  /** `printf` prints for `pickedPixel` alone. */
  printAtPixel: boolean;
  /** The expression, of the document in the editor, whose value is shown in place of the result. */
  probed?: Probe;
  /** Those that are shown side by side. */
  keptProbes?: KeptProbe[];
}

export const NO_HISTORY: History = { past: [], future: [] };

export const workbench = createStore<Workbench>()(() => ({
  documents: [],
  document: 0,
  steps: [],
  history: NO_HISTORY,
  epoch: 0,
  selection: { step: 0 },
  focused: false,
  recent: [],
  position: {},
  depthView: 'slice',
  composite: false,
  planes: false,
  stamps: {},
  signatures: {},
  devices: [],
  deviceFindings: [],
  timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
  live: true,
  trusted: true,
  streaming: false,
  running: false,
  checking: false,
  printAtPixel: false,
}));

export const { getState, setState } = workbench;

let lastId = 0;

export const newId = (): number => ++lastId;

/**
 * Calls `listener` when one of these parts of the work changes, and returns the function that stops it.
 * A camera changes the store for every frame, so name the narrowest parts.
 */
export function follow(partsOf: (state: Workbench) => unknown[], listener: (state: Workbench) => void): () => void {
  let seen = partsOf(getState());
  return workbench.subscribe((state) => {
    const parts = partsOf(state);
    if (shallow(parts, seen)) return;
    seen = parts;
    listener(state);
  });
}
