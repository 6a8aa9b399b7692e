/** A captured launch in the workbench: its buffers as pictures, beside the result. */
import { create } from 'zustand';
import { peekBinding } from '../../common/plan/infer.js';
import type { RawLayout } from '../../common/picture.js';
import type { PictureRef } from '../../common/references.js';
import type { ArgumentRow } from '../../common/run/report.js';
import { place } from '../../common/view/viewport.js';
import { bridge } from '../model/bridge.js';
import { openSample } from '../model/input.js';
import { valueOrShow } from '../model/notices.js';
import { openProject } from '../model/project-files.js';
import { runs } from '../model/runs.js';
import { documentWithId, selectedPass, shownOutput } from '../model/selectors.js';
import { bind } from '../model/settings.js';
import { follow, getState, setState, type Workbench } from '../model/store.js';
import { viewerStore } from '../model/view/state.js';
import { sourceEditor } from '../ui/layout.js';
import { useCapture } from './state.js';

export interface StoredPicture {
  /** `src at the launch`, `dst as the program got it`. */
  label: string;
  row: ArgumentRow;
  path: string;
  raw: RawLayout;
}

/** The label of the picture that the result is compared with. */
export const useComparison = create<{ label?: string }>()(() => ({}));

/** Its memory comes from stored bytes, and not from a picture. */
export const isLaunchOpen = ({ project }: Workbench): boolean =>
  !project?.saved.input &&
  Object.values(project?.saved.steps[0]?.bindings ?? {}).some((text) => peekBinding(text)?.kind === 'bytes');

export const bufferRows = (state: Workbench): ArgumentRow[] =>
  selectedPass(state)?.arguments.filter(({ binding }) => peekBinding(binding)?.kind === 'bytes') ?? [];

/** What is only read comes first, since it is what the result is made from. */
export function picturesIn(rows: ArgumentRow[]): StoredPicture[] {
  const stored = rows.flatMap((row) => {
    const binding = peekBinding(row.binding);
    const raw = row.control.kind === 'memory' && row.control.raw;
    return binding?.kind === 'bytes' && raw ? { row, raw, ...binding } : [];
  });
  const before = ({ row, raw, path }: (typeof stored)[number]) => ({
    label: `${row.name} at the launch`,
    row,
    raw,
    path,
  });
  const written = stored.filter(({ after }) => after);
  return [
    ...stored.filter(({ after }) => !after).map(before),
    ...written.map(({ row, raw, after }) => ({ label: `${row.name} as the program got it`, row, raw, path: after! })),
    ...written.map(before),
  ];
}

export const comparedIn = (pictures: StoredPicture[], wanted?: string): StoredPicture | undefined =>
  pictures.find(({ label }) => label === wanted) ?? pictures[0];

/** The height is left to follow. */
export const withWidth = (binding: string, width: number): string =>
  binding.replace(/^(\s*bytes\(\s*"(?:[^"]|"")*")(\s*,\s*\d+\b)*/, `$1, ${width}`);

export const isImage = ({ type }: ArgumentRow): boolean => /\bimage\w+_t\b/.test(type);

/** Buffers that were shown as wide as this one stay so. */
export function correctWidth(row: ArgumentRow, width: number): void {
  const widthOf = ({ control }: ArgumentRow) => (control.kind === 'memory' ? control.raw?.width : undefined);
  for (const each of bufferRows(getState()))
    if (each.name === row.name || (!isImage(each) && widthOf(row) && widthOf(each) === widthOf(row)))
      bind(each, withWidth(each.binding, width));
}

let pinning = 0;

async function pinCompared(): Promise<void> {
  const [state, turn] = [getState(), ++pinning];
  const compared = isLaunchOpen(state) && comparedIn(picturesIn(bufferRows(state)), useComparison.getState().label);
  const ref: PictureRef | undefined = compared
    ? { kind: 'file', path: compared.path, raw: compared.raw, page: 0 }
    : undefined;
  const opened = ref && (await bridge.open(ref));
  const { pinned } = viewerStore.getState();
  if (turn !== pinning || pinned?.title === 'Pinned') return;
  if (!compared || !opened?.ok) {
    if (pinned) viewerStore.setState({ pinned: undefined });
    return;
  }
  const [info, shown] = [opened.value, shownOutput(getState())?.info];
  const { width, height } = shown?.kind === 'picture' ? shown : info;
  const placement = place(info, { x: 0, y: 0, width, height });
  const series = JSON.stringify(ref);
  viewerStore.setState({ pinned: { title: 'Before', name: compared.label, ref: ref!, info, placement, series } });
}

export function compareWith(label: string): void {
  useComparison.setState({ label });
  if (viewerStore.getState().pinned?.title === 'Pinned') viewerStore.setState({ pinned: undefined });
  else void pinCompared();
}

/** The picture that was open has nothing to do with a launch, and comes back after it. */
export function followLaunches(): void {
  let aside: { input: Workbench['input'] } | undefined;
  follow(
    (state) => [state.project?.path, isLaunchOpen(state)],
    (state) => {
      if (isLaunchOpen(state)) {
        aside ??= { input: state.input };
        setState({ input: undefined, region: undefined, streaming: false });
      } else if (aside) {
        const { input } = aside;
        aside = undefined;
        if (state.input ?? state.project?.saved.input?.file) return;
        if (input?.ref.kind === 'file') setState({ input });
        else void openSample();
      }
    },
  );
  follow(
    (state) => (isLaunchOpen(state) ? [selectedPass(state)?.arguments, shownOutput(state)?.info] : []),
    () => void pinCompared(),
  );
  viewerStore.subscribe(({ pinned }, old) => {
    if (!pinned && old.pinned?.title === 'Pinned') void pinCompared();
  });
}

/** The selected call if it is a launch, or else the launch that the selected finding is about. */
export function launchInView(): number | undefined {
  const { details, finding } = useCapture.getState();
  return details?.launch?.call ?? finding?.calls?.find(({ name }) => /NDRangeKernel|EnqueueTask/.test(name))?.call;
}

/** A library's program may have dozens of kernels, below pages of macros. */
function kernelLine(): number {
  const state = getState();
  const { document, kernel } = state.steps[0]!;
  const heading = new RegExp(`\\bvoid\\s+${kernel?.replace(/\W/g, '')}\\s*\\(`);
  const { text } = documentWithId(state, document);
  return text.slice(0, Math.max(text.search(heading), 0)).split('\n').length;
}

export async function openLaunch(call: number): Promise<void> {
  const { finding, isOwn, summary } = useCapture.getState();
  const path = valueOrShow(await bridge.launchProject(call));
  if (!path) return;
  const isOpen = () => getState().project?.path === path;
  if (!isOpen()) await openProject(path);
  if (!isOpen()) return;
  useCapture.setState({ isShown: false });
  const line = getState().documents.some((each) => each.path === finding?.file) ? finding?.line : undefined;
  // The editor takes no focus until it shows.
  requestAnimationFrame(() => sourceEditor.current?.reveal(line ?? kernelLine(), line && finding?.column));
  // A kernel that hung or crashed its program waits for Run, as does a stranger's.
  if (isOwn && summary?.ending.startsWith('ended')) await runs.run();
}
