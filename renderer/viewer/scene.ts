/** What goes where on the canvas: worked out from the work and the viewer's state, and stored nowhere else. */
import { create } from 'zustand';
import type { Layer } from '../../common/view/protocol.js';
import { fit, screenRect, type ScreenRect, type Size, type View } from '../../common/view/viewport.js';
import { useWorkbench, type Workbench } from '../store.js';
import { useViewer, type Mode, type Subject, type ViewerState } from './state.js';
import { alignment, subjectsOf, type Subjects } from './subjects.js';

/** In CSS pixels: the strip above a pane that names it, and the room around a fitted picture. */
export const CAPTION_HEIGHT = 24;
const MARGIN = 6;

export type Slot = 'before' | 'after' | 'difference' | 'overlay' | 'object' | 'finding';
export type Side = Extract<Slot, 'before' | 'after' | 'difference'>;

/** One side, seen through all of a pane or, in a wipe, through part of it. */
export interface Panel {
  side: Side;
  view: View;
  clip: ScreenRect;
}

export interface Scene extends Subjects {
  /** The chosen mode, where the pictures allow it. */
  mode: Mode | 'single';
  panels: Panel[];
  /** The least zoom that is of use. */
  minZoom: number;
  layers: Partial<Record<Slot, { layer: Layer; subject: Subject }>>;
}

function modeOf(subjects: Subjects, chosen: Mode): Scene['mode'] {
  if (!subjects.before || subjects.table) return 'single';
  if (!subjects.after || (chosen === 'difference' && !alignment(subjects))) return 'side-by-side';
  return chosen;
}

function roomIn({ width, height }: Size, ratio: number): Size {
  return { width: Math.max(width - 2 * MARGIN * ratio, 1), height: Math.max(height - 2 * MARGIN * ratio, 1) };
}

/** Two panes stand one above the other where that shows the picture clearly larger. */
function panesOf({ width, height, ratio }: ViewerState['canvas'], world: Size, two: boolean): ScreenRect[] {
  const caption = Math.round(CAPTION_HEIGHT * ratio);
  const pane = (x: number, y: number, across: number, down: number) =>
    screenRect({ x, y: y + caption, width: across, height: Math.max(down - caption, 1) });
  if (!two) return [pane(0, 0, width, height)];
  const [halfWidth, halfHeight] = [Math.floor((width - 1) / 2), Math.floor(height / 2)];
  const beside = [pane(0, 0, halfWidth, height), pane(width - halfWidth, 0, halfWidth, height)];
  const stacked = [pane(0, 0, width, halfHeight), pane(0, height - halfHeight, width, halfHeight)];
  const zoomOf = ([first]: ScreenRect[]) => Math.min(first!.width / world.width, first!.height / world.height);
  return zoomOf(stacked) > 1.15 * zoomOf(beside) ? stacked : beside;
}

function panelsOf(mode: Scene['mode'], views: View[], subjects: Subjects, { wipe, flipped }: ViewerState): Panel[] {
  const view = views[0]!;
  const panel = (side: Side, seen = view, clip = seen.pane): Panel => ({ side, view: seen, clip });
  const split = Math.round(view.pane.width * wipe);
  switch (mode) {
    case 'single':
      return [panel(subjects.before ? 'before' : 'after')];
    case 'side-by-side':
      return [panel('before'), panel('after', views[1])];
    case 'wipe':
      return [
        panel('before', view, { ...view.pane, width: split }),
        panel('after', view, { ...view.pane, x: split, width: view.pane.width - split }),
      ];
    case 'flip':
      return [panel(flipped ? 'before' : 'after')];
    case 'difference':
      return [panel('difference')];
  }
}

const sourceOf = ({ ref, info }: Subject) => ({ ref, scaling: info.scaling });

function layersOf(mode: Scene['mode'], subjects: Subjects, viewer: ViewerState): Scene['layers'] {
  const { input, before, after, overlay, labels, finding } = subjects;
  const { channel, looks } = viewer;
  const layers: Scene['layers'] = {};
  const add = (slot: Slot, subject: Subject, layer: Layer) => (layers[slot] = { layer, subject });
  function addPicture(side: Side, subject: Subject): void {
    const { scaling } = subject.info;
    const like = scaling && scaling.type !== 'u8' ? input?.ref : undefined;
    const isLikeInput = input?.info.type === (scaling ?? subject.info).type && subject.info.channels === 1;
    const isInverted = looks[side].colourMap === 'grey' && isLikeInput && input.info.minIsWhite;
    const look = isInverted ? { ...looks[side], colourMap: 'inverted' as const } : looks[side];
    add(side, subject, { kind: 'picture', source: sourceOf(subject), like, channel, look });
  }

  if (mode === 'difference' && before && after) {
    const [source, minus, at] = [sourceOf(after), sourceOf(before), alignment(subjects)!];
    add('difference', after, { kind: 'difference', source, minus, at, channel, look: looks.difference });
  } else {
    if (before) addPicture('before', before);
    if (after) addPicture('after', after);
    if (overlay) add('overlay', overlay, { kind: viewer.overlay.kind, source: sourceOf(overlay) });
  }
  if (labels && viewer.object)
    add('object', labels, { kind: 'mask', source: { ref: labels.ref }, only: viewer.object.label });
  if (finding) add('finding', finding, { kind: 'finding', source: { ref: finding.ref } });
  return layers;
}

function sceneOf(work: Workbench, viewer: ViewerState): Scene {
  const subjects = subjectsOf(work, viewer);
  const mode = modeOf(subjects, viewer.mode);
  const { world } = subjects;
  const { canvas } = viewer;
  if (!world || canvas.width < 4 || canvas.height < 4) return { ...subjects, mode, panels: [], minZoom: 1, layers: {} };
  const panes = panesOf(canvas, world, mode === 'side-by-side');
  const fitted = fit(world, roomIn(panes[0]!, canvas.ratio));
  const views = panes.map((pane) => ({ ...(viewer.viewport ?? fitted), pane }));
  return {
    ...subjects,
    mode,
    panels: panelsOf(mode, views, subjects, viewer),
    minZoom: Math.min(fitted.zoom / 4, 1),
    layers: layersOf(mode, subjects, viewer),
  };
}

const currentScene = () => sceneOf(useWorkbench.getState(), useViewer.getState());

export const useScene = create<Scene>()(currentScene);

function refresh(): void {
  const scene = currentScene();
  const { world } = useScene.getState();
  useScene.setState(scene, true);
  // A picture of the same size keeps the view, so that pages and frames can be compared.
  if (world && (world.width !== scene.world?.width || world.height !== scene.world.height)) {
    useViewer.setState({ viewport: undefined, selection: undefined, line: undefined });
  }
}

useViewer.subscribe(refresh);
useWorkbench.subscribe((work, old) => {
  const keys = ['input', 'result', 'output', 'probed', 'selectedFinding', 'selection', 'focused'] as const;
  if (keys.some((key) => work[key] !== old[key])) refresh();
});
