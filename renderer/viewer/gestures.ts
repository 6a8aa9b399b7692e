/** Mouse, wheel and arrow keys on the canvas. */
import {
  areaOf,
  clamp,
  contains,
  nearestCentre,
  pixelAt,
  screenPoint,
  spanned,
  toWorld,
  worldPoint,
  type Point,
  type ScreenPoint,
  type Size,
  type View,
  type WorldPoint,
} from '../../common/view/viewport.js';
import { countAlong, moveTo, stepAlong } from '../model/position.js';
import { getState, setState } from '../model/store.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { CUTS } from '../model/view/planes.js';
import { clearMarks, viewerStore, type Tool } from '../model/view/state.js';
import { useLayout } from '../ui/layout.js';
import { useCursor } from './Cursor.js';
import { firstView, pan, zoomTo, zoomToFit } from './navigation.js';

/** In CSS pixels. */
const CLICK_SLOP = 3;
const WIPE_REACH = 8;
const ARROW_STEP = 48;
/** One notch of a wheel is about 100, and three notches double the zoom. */
const WHEEL_PER_DOUBLING = 300;
const PINCH_PER_DOUBLING = 70;

const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

type DragKind = Tool | 'wipe';

interface Drag {
  action: DragKind;
  view: View;
  world: Size;
  start: ScreenPoint;
  last: ScreenPoint;
  moved: boolean;
}

const ratio = () => viewerStore.getState().canvas.ratio;
const viewAt = (point: ScreenPoint) =>
  arrangementStore.getState().panels.find(({ view }) => contains(view.pane, point))?.view;

function pointOf({ offsetX, offsetY }: MouseEvent): ScreenPoint {
  return screenPoint(Math.floor(offsetX * ratio()) + 0.5, Math.floor(offsetY * ratio()) + 0.5);
}

function actionAt(point: ScreenPoint, event: PointerEvent): DragKind {
  const { mode, panels } = arrangementStore.getState();
  if (event.button === 1) return 'pan';
  if (mode === 'wipe' && Math.abs(point.x - (panels[1]?.clip.x ?? NaN)) <= WIPE_REACH * ratio()) return 'wipe';
  const { tool } = viewerStore.getState();
  return tool === 'pan' && event.shiftKey ? 'region' : tool;
}

function straightened(from: WorldPoint, to: WorldPoint): WorldPoint {
  return Math.abs(to.x - from.x) > Math.abs(to.y - from.y) ? worldPoint(to.x, from.y) : worldPoint(from.x, to.y);
}

function dragTo({ action, view, world, start, last }: Drag, point: ScreenPoint, straight: boolean): void {
  const [from, to] = [toWorld(view, start), toWorld(view, point)];
  if (action === 'pan') pan(point.x - last.x, point.y - last.y);
  if (action === 'wipe') viewerStore.setState({ wipe: clamp(point.x / view.pane.width, 0, 1) });
  if (action === 'region') viewerStore.setState({ selection: spanned(from, to, world) });
  if (action === 'line') {
    const end = straight ? straightened(from, to) : to;
    viewerStore.setState({ line: { from: nearestCentre(from, world), to: nearestCentre(end, world) } });
  }
}

/** A pixel of the result, or without one of the input. The XZ and YZ views go through it. */
function pick(pixel?: Point): void {
  const { after, input } = arrangementStore.getState();
  const picture = after ?? input;
  const z = after?.ref.part?.slice;
  setState({ pickedPixel: pixel && { x: pixel.x, y: pixel.y, ...(typeof z === 'number' && { z }) } });
  if (!pixel || !picture) return;
  const { x, y } = areaOf(picture.placement, { x: pixel.x + 0.5, y: pixel.y + 0.5, width: 0, height: 0 });
  moveTo({ x, y });
}

/** What a drag does that starts in an XZ or YZ view: it moves the position within that view. */
function sectionDragAt(start: ScreenPoint): ((point: ScreenPoint) => void) | undefined {
  for (const { view, strips } of arrangementStore.getState().panels) {
    const cut = CUTS.find((each) => strips && contains(strips[each].pane, start));
    if (!cut || !strips) continue;
    return (point) => {
      const [shared, deep] = cut === 'xz' ? (['x', 'y'] as const) : (['y', 'x'] as const);
      const slice = ((point[deep] - strips[cut].start) / strips[cut].length) * countAlong(getState(), 'slice');
      moveTo({ [shared]: toWorld(view, point)[shared], slice });
    };
  }
  return undefined;
}

function endDrag({ action, view, start, moved }: Drag): void {
  if (moved) {
    if (action === 'region' || action === 'line') useLayout.setState({ bottomPane: 'measure' });
    if (action === 'region' && getState().region) {
      setState({ region: viewerStore.getState().selection });
    }
    return;
  }
  const { after, input } = arrangementStore.getState();
  const picture = after ?? input;
  pick(picture && pixelAt(picture.placement, toWorld(view, start)));
}

function trackCursor(point: ScreenPoint): void {
  const view = viewAt(point);
  useCursor.setState({ at: view && toWorld(view, point) });
}

function onWheel(event: WheelEvent): void {
  event.preventDefault();
  if (event.altKey) {
    stepAlong('slice', Math.sign(event.deltaY));
    return;
  }
  const point = pointOf(event);
  const view = viewAt(point);
  // Chromium reports a pinch as a wheel with Ctrl held.
  const doublings = -event.deltaY / (event.ctrlKey ? PINCH_PER_DOUBLING : WHEEL_PER_DOUBLING);
  if (view) zoomTo(view.zoom * 2 ** clamp(doublings, -1, 1), view, point);
  trackCursor(point);
}

/** Moves the picked pixel. Where there is none, it starts from the middle of the view. */
function pickByKey([left, up]: [number, number], step: number): void {
  const { after, input } = arrangementStore.getState();
  const [placement, view] = [(after ?? input)?.placement, firstView()];
  const from = getState().pickedPixel ?? (placement && view && pixelAt(placement, view.centre));
  if (!placement || !from) return;
  const [x, y] = [from.x - step * left, from.y - step * up];
  pick({ x: clamp(x, 0, placement.width - 1), y: clamp(y, 0, placement.height - 1) });
}

/** With Shift, an arrow moves by one pixel of the picture. With Ctrl or Cmd it moves the picked pixel. */
function onKey(event: KeyboardEvent): void {
  const arrow = ARROWS[event.key];
  if (event.key === 'Escape') clearMarks();
  if (event.key === 'Enter') pickByKey([0, 0], 0);
  if (!arrow) return;
  event.preventDefault();
  const { zoom = 1, aspect = 1 } = firstView() ?? {};
  const step = event.shiftKey ? zoom * (arrow[1] ? aspect : 1) : ARROW_STEP * ratio();
  if (event.ctrlKey || event.metaKey) pickByKey(arrow, event.shiftKey ? 10 : 1);
  else pan(arrow[0] * step, arrow[1] * step);
}

export function listenForGestures(canvas: HTMLCanvasElement, signal: AbortSignal): void {
  let drag: Drag | undefined;
  let moveInSection: ReturnType<typeof sectionDragAt>;
  const on = <K extends keyof HTMLElementEventMap>(type: K, listener: (event: HTMLElementEventMap[K]) => void) =>
    canvas.addEventListener(type, listener, { signal, passive: false });

  on('pointerdown', (event) => {
    const start = pointOf(event);
    const view = viewAt(start);
    const { world } = arrangementStore.getState();
    if (!world || event.button > 1) return;
    canvas.setPointerCapture(event.pointerId);
    moveInSection = sectionDragAt(start);
    moveInSection?.(start);
    if (view) drag = { action: actionAt(start, event), view, world, start, last: start, moved: false };
  });
  on('pointermove', (event) => {
    const point = pointOf(event);
    moveInSection?.(point);
    if (drag) drag.moved ||= Math.hypot(point.x - drag.start.x, point.y - drag.start.y) > CLICK_SLOP * ratio();
    if (drag?.moved) {
      dragTo(drag, point, event.shiftKey);
      drag.last = point;
    }
    canvas.dataset.action = drag?.moved && drag.action === 'pan' ? 'panning' : (drag?.action ?? actionAt(point, event));
    trackCursor(point);
  });
  on('pointerup', () => drag && endDrag(drag));
  on('lostpointercapture', () => (drag = moveInSection = undefined));
  on('pointerleave', () => useCursor.setState({ at: undefined }));
  on('dblclick', zoomToFit);
  on('wheel', onWheel);
  on('keydown', onKey);
}
