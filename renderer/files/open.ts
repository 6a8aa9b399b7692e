/** Sends a file, however it arrives, to the part that takes its kind. */
import { READABLE_ENDINGS } from '../../common/file-formats.js';
import { isProjectPath } from '../../common/project/schema.js';
import { bridge, pathOf } from '../model/bridge.js';
import { feed } from '../model/feed/feed.js';
import { isVideo } from '../model/feed/video.js';
import { pastePicture, tryInput } from '../model/input.js';
import { KERNEL_ENDINGS, openKernel } from '../model/kernels.js';
import { showFindings, showNotice } from '../model/notices.js';
import { nameOf } from '../model/paths.js';
import { openProject } from '../model/project-files.js';
import { captureOpener } from '../ui/layout.js';
import { askForAxes } from './AxesDialog.js';
import { openRawDump } from './RawDialog.js';

const RAW_ENDINGS = ['raw', 'bin', 'dat', 'gray', 'grey', 'rgb', 'rgba'];

const hasEnding = (path: string, endings: string[]) => endings.some((end) => path.toLowerCase().endsWith(`.${end}`));

/** A source may have any name, as `filter.cu`, and so may a picture. */
async function kindOf(path: string): Promise<'project' | 'kernel' | 'capture' | 'picture'> {
  if (await bridge.isCapture(path)) return 'capture';
  if (isProjectPath(path)) return 'project';
  if (hasEnding(path, KERNEL_ENDINGS)) return 'kernel';
  if (hasEnding(path, [...READABLE_ENDINGS, ...RAW_ENDINGS])) return 'picture';
  const isText = (await bridge.readKernel(path)).ok;
  return isText && !(await bridge.open({ kind: 'file', path })).ok ? 'kernel' : 'picture';
}

export async function openPicture(path: string): Promise<void> {
  const ref = { kind: 'file', path } as const;
  const refusals = await tryInput(ref, nameOf(path));
  if (refusals.some(({ code }) => code === 'axes-unclear')) await askForAxes(ref, '', refusals);
  else if (refusals.length && hasEnding(path, RAW_ENDINGS)) await openRawDump(path);
  else showFindings(refusals);
}

/** Opens the first project, every kernel, the first picture and the first capture. */
export async function openPaths(paths: string[]): Promise<void> {
  const kinds = await Promise.all(paths.map(kindOf));
  const all = (kind: (typeof kinds)[number]) => paths.filter((_, index) => kinds[index] === kind);
  const [[project], [picture, ...others]] = [all('project'), all('picture')];
  if (project) await openProject(project);
  for (const path of all('kernel')) await openKernel(path);
  if (picture) await openPicture(picture);
  const [capture] = all('capture');
  if (capture) await captureOpener.current?.(capture);
  if (picture && others.length) showNotice(`One picture is open at a time: took ${nameOf(picture)}.`);
}

async function openFiles(files: File[], otherwise: () => unknown): Promise<void> {
  const video = files.find(isVideo);
  const paths = (await Promise.all(files.filter((file) => !isVideo(file)).map(pathOf))).filter(Boolean);
  if (paths.length) await openPaths(paths);
  else if (!video) await otherwise();
  if (video) await feed.openVideo(video);
}

export function acceptDropsAndPastes(): void {
  /** Takes an event that carries files before the editor or a field sees it. */
  const claim = (event: Event, data: DataTransfer | null): File[] | undefined => {
    if (!data?.types.includes('Files')) return undefined;
    event.preventDefault();
    event.stopPropagation();
    return [...data.files];
  };
  const showTarget = (shown: boolean) => document.body.classList.toggle('dropping', shown);

  for (const type of ['dragenter', 'dragover'] as const)
    addEventListener(type, (event) => claim(event, event.dataTransfer) && showTarget(true), true);
  addEventListener('dragleave', (event) => event.relatedTarget ?? showTarget(false), true);
  // The pointer is silent during a drag, so this ends one whose own last event was lost.
  addEventListener('pointermove', () => showTarget(false), true);
  const onDrop = (event: DragEvent) => {
    showTarget(false);
    const files = claim(event, event.dataTransfer);
    if (files)
      void openFiles(files, () => showNotice('That is not a file on disk. Save it first, or copy and paste it.'));
  };
  const onPaste = (event: ClipboardEvent) => {
    // Office programs put a picture of copied text beside the text.
    const typing = document.activeElement?.closest('input, .monaco-editor');
    if (typing && event.clipboardData?.types.includes('text/plain')) return;
    const files = claim(event, event.clipboardData);
    if (files) void openFiles(files, pastePicture);
  };
  addEventListener('drop', onDrop, true);
  addEventListener('paste', onPaste, true);
}
