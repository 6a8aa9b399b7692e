/** What follows from the state of the work. */
import type { Finding } from '../../common/findings/finding.js';
import type { StepSettings, Tuning } from '../../common/project/schema.js';
import { isBlank } from '../../common/project/text.js';
import type { OutputReport, PassReport } from '../../common/run/report.js';
import { probesOf } from '../../common/run/terms.js';
import type { KernelDocument, Step, Workbench } from './store.js';

export const documentWithId = ({ documents }: Workbench, id: number): KernelDocument =>
  documents.find((each) => each.id === id)!;

export const activeDocument = (state: Workbench): KernelDocument => documentWithId(state, state.document);

export const fileOf = ({ path, library }: KernelDocument): string | undefined => path ?? library?.file;

/** Once its file is gone, the editor has the only copy. */
export const isUnsaved = ({ text, savedText, disk }: KernelDocument): boolean =>
  text !== (disk === 'missing' ? '' : savedText);

export const isHeader = (name: string): boolean => /\.(h|clh|inc)$/i.test(name);

export const selectedStep = ({ steps, selection }: Workbench): Step =>
  steps.find(({ id }) => id === selection.step) ?? steps[0]!;

/** The pass whose argument table shows. */
export function selectedPass(state: Workbench): PassReport | undefined {
  const passes = state.signatures[selectedStep(state).id];
  return passes?.find(({ inner }) => inner === state.selection.inner) ?? passes?.[0];
}

export function settingsOf(step: Step): StepSettings {
  const { id, document, ...settings } = step;
  return settings;
}

/** The user has stated something for it. */
export const isStated = (step?: Step): boolean => !isBlank(step && { ...settingsOf(step), name: undefined });

/** The steps that a project keeps, whether or not they are the ones that run just now. */
export const pipelineOf = ({ parked, steps }: Workbench): Step[] => parked?.steps ?? steps;

/** With one step and no project, that step runs whichever tab is in front. */
export const isPipeline = (state: Workbench): boolean => pipelineOf(state).length > 1 || state.project !== undefined;

export const isInPipeline = (state: Workbench, id: number): boolean =>
  pipelineOf(state).some(({ document }) => document === id);

/** The steps of the tabs outside the pipeline, where something is stated for them. */
export const otherTabSteps = (state: Workbench): Step[] =>
  state.documents
    .filter(({ id, open }) => open && !isInPipeline(state, id))
    .flatMap(({ id, parked }) => state.steps.find(({ document }) => document === id) ?? parked?.steps ?? [])
    .filter(isStated);

/** The passes of the result that the viewer is narrowed to: one, or all those of a step. */
export function focusedPasses({ focused, selection, result }: Workbench): PassReport[] {
  if (!focused || !result) return [];
  return result.passes.filter(
    ({ step, inner, result: output }) =>
      output !== undefined && result.steps[step]?.id === selection.step && (selection.inner ?? inner) === inner,
  );
}

/** The output that is shown and exported. */
export function shownOutput(state: Workbench): OutputReport | undefined {
  const { result, output } = state;
  const named = (name?: string) => result?.outputs.find((candidate) => candidate.name === name);
  const passes = state.probed === undefined ? focusedPasses(state) : [];
  const own = (state.selection.inner === undefined && passes.at(-1)?.stepResult) || passes.at(-1)?.result;
  const last = state.probed && result ? probesOf(result.request).length - 1 : -1;
  const probes = result?.passes.filter(({ probes }) => probes?.[last]) ?? [];
  const probed = probes.find(({ inner }) => inner === state.selection.inner) ?? probes[0];
  return named(output) ?? named(probed?.probes?.[last]) ?? named(own) ?? named(result?.result);
}

const NO_FINDINGS: Finding[] = [];

export const currentFindings = ({ report }: Workbench): Finding[] => report?.findings ?? NO_FINDINGS;

/** Whether the newest report's lines and columns hold for its text. A header is read from disk. */
export function isReported({ report }: Workbench, document: KernelDocument): boolean {
  const asked = report?.request.passes[report.steps.findIndex((step) => step.document === document.id)];
  return asked ? asked.source === document.text : !isUnsaved(document);
}

/** The report whose times are on show. */
export const timedReport = ({ streaming, sampled, report }: Workbench) =>
  streaming && report ? sampled?.report : report;

export const deviceNameOf = ({ devices, device }: Workbench): string =>
  devices.find(({ index }) => index === device)?.name ?? '';

export const tuningHere = (state: Workbench): Tuning | undefined => selectedStep(state).tuned?.[deviceNameOf(state)];
