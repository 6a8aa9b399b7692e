/** Zoom and pan, which both sides share. */
import {
  clamp,
  confine,
  MAX_ZOOM,
  panBy,
  screenPoint,
  zoomAbout,
  type ScreenPoint,
  type View,
  type Viewport,
} from '../../common/view/viewport.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { viewerStore } from '../model/view/state.js';

export const firstView = (): View | undefined => arrangementStore.getState().panels[0]?.view;

function moveTo(viewport: Viewport): void {
  const { world } = arrangementStore.getState();
  if (world) viewerStore.setState({ viewport: confine(viewport, world) });
}

/** About a point of the given view, or else about the middle. */
export function zoomTo(zoom: number, view = firstView(), anchor?: ScreenPoint): void {
  if (!view) return;
  const { x, y, width, height } = view.pane;
  const allowed = clamp(zoom, arrangementStore.getState().minZoom, MAX_ZOOM);
  moveTo(zoomAbout(view, anchor ?? screenPoint(x + width / 2, y + height / 2), allowed));
}

/** In screen pixels. */
export function pan(right: number, down: number): void {
  const view = firstView();
  if (view) moveTo(panBy(view, right, down));
}

export const zoomToFit = (): void => viewerStore.setState({ viewport: undefined });
