import { WRITABLE_FORMATS, type ResultKind } from '../../common/file-formats.js';
import type { SaveDialog } from '../../common/ipc.js';
import type { HeldRef, PictureRef } from '../../common/references.js';
import type { OutputReport } from '../../common/run/report.js';
import { isSlide } from '../../common/view/slide.js';
import { bridge } from './bridge.js';
import { commitDraft } from './draft.js';
import { saveAs, showFindings, showNotice, valueOrShow } from './notices.js';
import { nameOf } from './paths.js';
import { hasAxes } from './position.js';
import { wholeRequest } from './request.js';
import { runs } from './runs.js';
import { shownOutput } from './selectors.js';
import { getState, type Workbench } from './store.js';
import { runWhole } from './whole-run.js';

/** The result on show is only a part of the whole one. */
export const showsPart = (state: Workbench): boolean =>
  hasAxes(state) || (state.input !== undefined && isSlide(state.input.info));

/** A dialog starts with its first filter. */
export const saveFilters = (kind: ResultKind, firstEnding?: string) =>
  WRITABLE_FORMATS[kind]
    .map(({ name, endings }) => ({ name, extensions: endings }))
    .sort((a, b) => Number(b.extensions[0] === firstEnding) - Number(a.extensions[0] === firstEnding));

/**
 * Saves the output on show: all of it, or with `narrow` what that makes of the viewer's part. `ending` is the format
 * that the dialog starts with; the chosen name has the last word.
 */
export async function exportOutput(ending?: string, narrow?: (output: OutputReport) => PictureRef): Promise<void> {
  commitDraft();
  // Another tab or pass may come to the front during the wait.
  const asked = getState();
  const currentOutput = async () => {
    const result = await runs.resultOf(asked.epoch);
    const output = result && shownOutput({ ...asked, result });
    const whole = showsPart(getState()) && !narrow ? wholeRequest() : undefined;
    return output && { ...output, kernel: result.passes[0]?.kernel, whole };
  };

  const output = await currentOutput();
  if (!output) return;
  const filters = saveFilters(output.info.kind, ending ?? (output.whole ? 'tif' : undefined));
  const stem = asked.input?.ref.kind === 'file' ? `${asked.input.name.replace(/(\.ome|\.nii)?\.\w+$/, '')}-` : '';
  const name = `${stem}${output.kernel ?? 'result'}.${filters[0]?.extensions[0] ?? ''}`;

  const path = await bridge.chooseSavePath({ title: `Export ${output.name}`, name, filters });
  // A camera goes on running behind the dialog, and files may change.
  const saved = path && (await currentOutput());
  if (!saved) return;
  const findings = saved.whole
    ? (await runWhole(`The export of ${saved.name}`, saved.whole, [{ name: saved.name, path }])) && []
    : valueOrShow(await bridge.save(narrow?.(saved) ?? saved.ref, path));
  if (!findings) return;
  showNotice(`Exported ${saved.name} to ${nameOf(path)}.`);
  showFindings(findings);
}

/** Saves a picture that was held for that, and lets it go. */
export const saveHeld = (held: HeldRef, dialog: SaveDialog): Promise<void> =>
  saveAs(dialog, (path) => bridge.save(held, path)).finally(() => bridge.release(held));
