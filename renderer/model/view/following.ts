/** What moves the work on by itself: playing along time, and a slide's patch keeping up with the view. */
import { isSlide } from '../../../common/view/slide.js';
import { encloses, visibleTile } from '../../../common/view/viewport.js';
import { countAlong, isHeld, stepAlong } from '../position.js';
import { runs } from '../runs.js';
import { patchFor } from '../slide-patch.js';
import { getState, setState } from '../store.js';
import { arrangementStore } from './arrangement.js';
import { viewerStore } from './state.js';
import { tilesCaughtUp } from './tiles.js';

const FRAME_MS = 100;
const VIEW_REST_MS = 200;

export const canPlay = (): boolean => countAlong(getState(), 'time') > 1 && !isHeld(getState(), 'time');

/** Each point in time is shown with its result, so a slow kernel slows the film and skips nothing. */
export async function togglePlaying(): Promise<void> {
  const playing = viewerStore.getState().playing ? undefined : Symbol('playing');
  viewerStore.setState({ playing });
  const { ref } = getState().input ?? {};
  const goesOn = () => playing && viewerStore.getState().playing === playing;
  while (goesOn() && canPlay() && getState().input?.ref === ref) {
    const due = new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    stepAlong('time', 1, { wrap: true });
    await runs.caughtUp();
    await Promise.all([tilesCaughtUp(), due]);
    // A kernel that fails, or crashes, would do so at every step.
    if (getState().live && getState().report?.ok === false && getState().report?.job === 'run') break;
  }
  if (goesOn()) viewerStore.setState({ playing: undefined });
}

function movePatch(): void {
  const { panels, input } = arrangementStore.getState();
  const seen = input && isSlide(input.info) && panels[0] && visibleTile(panels[0].view, input.placement)?.rect;
  if (!seen) return;
  const [patch = patchFor(input.info), wanted] = [getState().patch, patchFor(input.info, seen)];
  if (!encloses(patch, seen) && !encloses(patch, wanted)) setState({ patch: wanted });
}

export function followViewWithPatch(): void {
  let timer: number | undefined;
  arrangementStore.subscribe(({ input }) => {
    clearTimeout(timer);
    if (input && isSlide(input.info)) timer = window.setTimeout(movePatch, VIEW_REST_MS);
  });
}
