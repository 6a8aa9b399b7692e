/** The open work as a project, and back. */
import { picksIn } from '../../common/picks.js';
import type { Project } from '../../common/project/schema.js';
import { printProject } from '../../common/project/text.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../../common/run/request.js';
import { bridge } from './bridge.js';
import { dropDocuments, showDocument } from './documents.js';
import { commitDraft } from './draft.js';
import { tryInput } from './input.js';
import { nameOf } from './paths.js';
import { hasAxes } from './position.js';
import { newStep, replaceSteps } from './selection.js';
import { documentWithId, isUnsaved, otherTabSteps, pipelineOf, settingsOf } from './selectors.js';
import {
  follow,
  getState,
  setState,
  type KernelDocument,
  type OpenProject,
  type Step,
  type Workbench,
} from './store.js';

/** A picture without a file, or one that did not open, leaves the project's own in place. */
function inputOf({ input, project }: Workbench): Project['input'] {
  if (input?.ref.kind !== 'file') return project?.saved.input;
  const { path, page, raw } = input.ref;
  return { file: path, page, raw, ...picksIn({ ...input.ref, ...input.picks }) };
}

/** Paths are absolute. A kernel that has no file yet goes by its tab's name. */
export function projectOf(state: Workbench): Project {
  const saved = state.project?.saved;
  const isUsual = state.timeoutSeconds === (saved?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
  const described = (step: Step) => {
    const { path, library, name } = documentWithId(state, step.document);
    return { ...settingsOf(step), ...(library ? { library: library.name } : { file: path ?? name }) };
  };
  return {
    $schema: saved?.$schema,
    version: 2,
    input: inputOf(state),
    // A project that is saved with a whole stack must run all of it elsewhere too.
    firstPage: hasAxes(state) ? undefined : saved?.firstPage,
    planes: state.planes || undefined,
    position: hasAxes(state) ? state.position : undefined,
    device: state.wantedDevice?.name,
    timeoutSeconds: isUsual ? saved?.timeoutSeconds : state.timeoutSeconds,
    steps: pipelineOf(state).map(described),
    tabs: otherTabSteps(state).map(described),
  };
}

const keptParts = (state: Workbench) => [
  state.project,
  state.documents,
  state.document,
  state.steps,
  state.input?.ref.kind !== 'frame' && state.input?.ref,
  state.input?.ref.kind !== 'frame' && state.input?.picks,
  state.region,
  state.planes,
  state.position,
  state.recent,
  state.wantedDevice,
  state.timeoutSeconds,
];

/** For all that a project or a session keeps. */
export const onProjectChanged = (listener: () => void): (() => void) => follow(keptParts, listener);

/** Looking around changes nothing that is worth a question. */
const printWork = (project: Project) =>
  printProject({ ...project, planes: project.planes || undefined, position: undefined });

/** The bindings of a lone kernel need no project: the session keeps them. */
export const isProjectUnsaved = (state: Workbench): boolean =>
  state.project ? printWork(projectOf(state)) !== printWork(state.project.saved) : pipelineOf(state).length > 1;

export const isAnyUnsaved = (state: Workbench): boolean => state.documents.some(isUnsaved) || isProjectUnsaved(state);

export const projectName = ({ project }: Workbench): string =>
  project?.path ? nameOf(project.path).replace(/(\.kernelscope)?\.json$/i, '') : 'Untitled project';

/** The engine says which device a name stands for, as it does for the command line. */
async function takeDevice(name: string | undefined): Promise<void> {
  if (name === undefined || !getState().devices.length) return;
  const { device } = await bridge.plan({ passes: [{ source: '', enabled: false }], device: name });
  if (getState().wantedDevice?.name !== name) return;
  setState(device ? { device: device.index } : { wantedDevice: { name, missing: true } });
}

async function takeInput({ input, position }: Project): Promise<void> {
  if (!input?.file) return;
  const { file, page, raw, axes, series, ...picks } = input;
  const ref = { kind: 'file', path: file, page, raw, axes, series } as const;
  const [refusal] = await tryInput(ref, nameOf(file), { picks, position });
  if (refusal && !getState().input) setState({ missingInput: refusal.message });
}

interface Replacement {
  contents: Project;
  /** Each step's document. */
  sources: KernelDocument[];
  /** Other documents that stay. */
  others?: KernelDocument[];
  project?: OpenProject;
}

/** Takes the place of all that is open. The picture stays unless the work names one. */
export async function replaceProject({ contents, sources, others = [], project }: Replacement): Promise<void> {
  commitDraft();
  const { input, device, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = contents;
  const steps = contents.steps.map(({ file, library, ...settings }, index) => newStep(sources[index]!, settings));
  setState({
    project,
    timeoutSeconds,
    planes: contents.planes ?? false,
    wantedDevice: device === undefined ? undefined : { name: device },
    missingInput: undefined,
    ...(input?.file && { input: undefined, region: undefined, streaming: false }),
  });
  replaceSteps({ steps });
  showDocument(sources[0]!.id);
  dropDocuments(({ id }) => ![...sources, ...others].some((kept) => kept.id === id));
  await Promise.all([takeDevice(device), takeInput(contents)]);
}
