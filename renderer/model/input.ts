/** The picture that goes into the kernel. */
import pLimit from 'p-limit';
import { READABLE_ENDINGS } from '../../common/file-formats.js';
import type { Outcome } from '../../common/findings/failure.js';
import type { Finding } from '../../common/findings/finding.js';
import type { Picks } from '../../common/picks.js';
import type { Standpoint } from '../../common/project/schema.js';
import type { HeldRef, PictureInfo, PictureRef } from '../../common/references.js';
import type { Position } from '../../common/run/request.js';
import { bridge } from './bridge.js';
import { showFindings, valueOrShow } from './notices.js';
import { getState, setState, workbench, type Workbench } from './store.js';

export const PASTED_NAME = 'Pasted picture';
export const SAMPLE_NAME = 'Sample picture';
export const ALL_FILES = { name: 'All files', extensions: ['*'] };

export const choosePicture = (title: string): Promise<string | undefined> =>
  bridge.chooseOpenPath({ title, filters: [{ name: 'Pictures', extensions: READABLE_ENDINGS }, ALL_FILES] });

/** The next picture from the same instrument has the same stain processed, as a project's other inputs have. */
function picksFor({ input, project }: Workbench, { stains = [] }: PictureInfo): Position {
  const { channel = Infinity } = (input ? input.picks : project?.saved.input) ?? {};
  return channel < stains.length && (!input || input.info.stains?.join() === stains.join()) ? { channel } : {};
}

/**
 * Makes a picture the input, unless another has been asked for since. Returns why not, if it does not open.
 * `kept` is what a project says of it.
 */
export async function tryInput(
  ref: PictureRef,
  name: string,
  kept?: { picks: Position; position?: Standpoint },
): Promise<Finding[]> {
  const opening = { name };
  setState({ opening });
  const opened = await bridge.open(ref);
  const state = getState();
  if (opening !== state.opening) return opened.ok ? [] : opened.findings;
  if (!opened.ok) {
    setState({ opening: undefined });
    return opened.findings;
  }
  const picks = kept?.picks ?? picksFor(state, opened.value);
  const unmarked = { region: undefined, patch: undefined, pickedPixel: undefined };
  setState({
    ...unmarked,
    input: { ref, info: opened.value, name, picks },
    position: kept?.position ?? picks,
    opening: undefined,
    missingInput: undefined,
    streaming: false,
  });
  return [];
}

/** Opens the input's file in another way: another series, other axes, or whole where one page was taken. */
export function rereadInput(reading: Pick<Picks, 'axes' | 'series'>): Promise<Finding[]> {
  const { input } = getState();
  if (input?.ref.kind !== 'file') return Promise.resolve([]);
  return tryInput({ ...input.ref, page: undefined, ...reading }, input.name);
}

/** Makes a picture the input. One that does not open shows why, and leaves the work as it was. */
export async function openInput(ref: PictureRef, name: string): Promise<boolean> {
  const findings = await tryInput(ref, name);
  showFindings(findings);
  return findings.length === 0;
}

export async function openSample(): Promise<void> {
  const sample = valueOrShow(await bridge.holdSample());
  if (sample) await openInput(sample, SAMPLE_NAME);
}

export function releaseWhenUnused(held: HeldRef): void {
  const unsubscribe = workbench.subscribe(({ input, result }) => {
    if ([input?.ref, result?.input?.ref].some((ref) => ref?.kind === 'held' && ref.id === held.id)) return;
    unsubscribe();
    void bridge.release(held);
  });
}

export async function openPasted(held: Outcome<HeldRef>): Promise<void> {
  const pasted = valueOrShow(held);
  if (!pasted) return;
  await openInput(pasted, PASTED_NAME);
  releaseWhenUnused(pasted);
}

export const pastePicture = async (): Promise<void> => openPasted(await bridge.holdClipboard());

const decoder = pLimit(1);

/** Reads the input's file again, by default at the same page. What was marked on it stays if the size does. */
async function reopen(wanted?: number): Promise<void> {
  const { input } = getState();
  if (input?.ref.kind !== 'file') return;
  let ref = { ...input.ref, page: wanted ?? input.ref.page };
  let opened = await bridge.open(ref);
  // The stack may have become shorter. A file that is gone, or half written, is for the run to report.
  if (!opened.ok && wanted === undefined && ref.page) opened = await bridge.open((ref = { ...ref, page: 0 }));
  const info = opened.ok || wanted !== undefined ? valueOrShow(opened) : undefined;
  if (!info || getState().input !== input) return;
  const isResized = info.width !== input.info.width || info.height !== input.info.height;
  setState({
    input: { ...input, ref, info },
    ...(isResized && { region: undefined, patch: undefined, pickedPixel: undefined }),
  });
}

/** Shows a page of the open stack. Pages that a drag passes while one is being decoded are skipped. */
export function turnToPage(page: number): void {
  decoder.clearQueue();
  void decoder(reopen, page);
}

export async function reloadChangedInput(): Promise<void> {
  const { input, stamps } = getState();
  const stamp = input?.ref.kind === 'file' ? stamps[input.ref.path] : undefined;
  if (stamp !== undefined && stamp !== input?.info.stamp) await reopen();
}
