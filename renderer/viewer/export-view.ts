import { bridge } from '../model/bridge.js';
import { commitDraft } from '../model/draft.js';
import { saveHeld } from '../model/export.js';
import { valueOrShow } from '../model/notices.js';
import { isStale } from '../model/request.js';
import { currentResult } from '../model/runs.js';
import { getState } from '../model/store.js';

const FILTERS = [
  { name: 'PNG', extensions: ['png'] },
  { name: 'JPEG', extensions: ['jpg', 'jpeg'] },
  { name: 'TIFF', extensions: ['tif', 'tiff'] },
];

const nextPaint = () => new Promise(requestAnimationFrame);

/** A photograph of the viewer's part of the window, so that it lacks no caption, mark or table. */
async function capture(body: Element) {
  document.body.classList.add('capturing');
  try {
    do await nextPaint();
    while (!getState().streaming && body.querySelector('[aria-busy=true]'));
    await nextPaint();
    const { left, top, right, bottom } = body.getBoundingClientRect();
    const [x, y] = [Math.round(left), Math.round(top)];
    return await bridge.holdCapture({ x, y, width: Math.round(right) - x, height: Math.round(bottom) - y });
  } finally {
    document.body.classList.remove('capturing');
  }
}

/** Saves what is on screen once a run that is due has ended, at the screen's resolution. */
export async function exportView(): Promise<void> {
  commitDraft();
  const work = getState();
  if (work.running || (work.live && isStale(work))) await currentResult();
  const body = document.querySelector('.viewer-body');
  const held = body && valueOrShow(await capture(body));
  if (held) await saveHeld(held, { title: 'Export view', name: 'view.png', filters: FILTERS });
}
