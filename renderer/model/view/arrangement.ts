/** What goes where on the canvas: worked out from the work and the viewer's state, and stored nowhere else. */
import { createStore } from 'zustand/vanilla';
import type { OutputRef } from '../../../common/references.js';
import { aspectOf, fit, screenRect, type ScreenRect, type Size, type View } from '../../../common/view/viewport.js';
import { bridge } from '../bridge.js';
import { follow, getState, type Workbench } from '../store.js';
import { viewerStore, type Mode, type PickedRow, type Side, type ViewerState } from './state.js';
import { layersOf, type Layers } from './layers.js';
import { alignment, picturesOf, type Pictures } from './pictures.js';
import { paneWithin, stripsOf, thicknessOf, type Strips } from './strips.js';

/** In CSS pixels: the strip above a pane that names it, and the room around a fitted picture. */
export const CAPTION_HEIGHT = 24;
const MARGIN = 6;

/** One side, seen through all of a pane or, in a wipe, through part of it. */
export interface Panel {
  side: Side;
  view: View;
  /** Its view's pane and the strips together. */
  frame: ScreenRect;
  strips?: Strips;
  /** The part of the frame that it has. */
  clip: ScreenRect;
}

export interface Arrangement extends Pictures {
  /** The chosen mode, where the pictures allow it. */
  mode: Mode | 'single';
  panels: Panel[];
  /** The least zoom that is of use. */
  minZoom: number;
  /** Of the row that is picked in the table on show. */
  object?: PickedRow['object'];
  layers: Layers;
}

function modeOf(pictures: Pictures, chosen: Mode): Arrangement['mode'] {
  if (!pictures.before || pictures.table) return 'single';
  if (!pictures.after || (chosen === 'difference' && !alignment(pictures))) return 'side-by-side';
  return chosen;
}

function roomIn({ width, height }: Size, ratio: number): Size {
  return { width: Math.max(width - 2 * MARGIN * ratio, 1), height: Math.max(height - 2 * MARGIN * ratio, 1) };
}

/** Two panes stand one above the other where that shows the picture clearly larger. */
function framesOf({ width, height, ratio }: ViewerState['canvas'], world: Size, two: boolean): ScreenRect[] {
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

function panelsOf(
  mode: Arrangement['mode'],
  places: Omit<Panel, 'side' | 'clip'>[],
  pictures: Pictures,
  { wipe, flipped }: ViewerState,
): Panel[] {
  const first = places[0]!;
  const { view, frame } = first;
  const panel = (side: Side, place = first, clip = place.frame): Panel => ({ side, ...place, clip });
  const split = Math.round(view.pane.width * wipe);
  switch (mode) {
    case 'single':
      return [panel(pictures.before ? 'before' : 'after')];
    case 'side-by-side':
      return [panel('before'), panel('after', places[1])];
    case 'wipe':
      return [
        panel('before', first, { ...frame, width: split }),
        panel('after', first, { ...frame, x: split, width: frame.width - split }),
      ];
    case 'flip':
      return [panel(flipped ? 'before' : 'after')];
    case 'difference':
      return [panel('difference')];
  }
}

export const isOfTable = ({ table }: { table: OutputRef }, shown?: OutputRef): boolean =>
  table.run === shown?.run && table.name === shown.name;

/** Labels count anew in each stain and slice that was processed apart. */
function isInView(object: PickedRow['object'], { position }: Pictures): boolean {
  const { slice = position.slice, channel = position.channel } = object?.at ?? {};
  return slice === position.slice && channel === position.channel;
}

function arrange(work: Workbench, viewer: ViewerState): Arrangement {
  const pictures = picturesOf(work, viewer);
  const mode = modeOf(pictures, viewer.mode);
  const { world, input, table, position } = pictures;
  const { canvas, picked, charted } = viewer;
  if (!world || canvas.width < 4 || canvas.height < 4) return { ...pictures, mode, panels: [], minZoom: 1, layers: {} };
  const object =
    picked && isOfTable(picked, table?.ref) && isInView(picked.object, pictures) ? picked.object : undefined;
  const selected = charted && isOfTable(charted, table?.ref) ? charted.labels : undefined;
  const lit = object?.label === undefined ? selected : [object.label];

  const volume = pictures.hasSections ? input?.whole?.info : undefined;
  const thickness = volume ? thicknessOf(volume) : 0;
  const aspect = aspectOf(input?.info.spacing);
  const drawn = { ...world, height: world.height * aspect };
  const extent = { width: drawn.width + thickness, height: drawn.height + thickness };
  const frames = framesOf(canvas, extent, mode === 'side-by-side');
  const panes = frames.map((frame) => (volume ? paneWithin(frame, drawn, thickness, canvas.ratio) : frame));
  const fitted = fit(world, roomIn(panes[0]!, canvas.ratio), aspect);
  const places = frames.map((frame, i) => {
    const view = { ...(viewer.viewport ?? fitted), pane: panes[i]!, aspect };
    const strips = volume && stripsOf(frame, view, thickness, (position.slice + 0.5) / (volume.depth ?? 1));
    return { view, frame, strips };
  });
  return {
    ...pictures,
    mode,
    panels: panelsOf(mode, places, pictures, viewer),
    minZoom: Math.min(fitted.zoom / 4, 1),
    object,
    layers: layersOf(mode === 'difference', pictures, viewer, lit),
  };
}

const currentArrangement = () => arrange(getState(), viewerStore.getState());

export const arrangementStore = createStore<Arrangement>()(currentArrangement);

function refresh(): void {
  const arrangement = currentArrangement();
  const { world, input } = arrangementStore.getState();
  arrangementStore.setState(arrangement, true);
  const { pinned } = viewerStore.getState();
  if (pinned && arrangement.before?.title !== pinned.title) viewerStore.setState({ pinned: undefined });
  if (input && input.series !== arrangement.input?.series) viewerStore.setState({ stains: {} });
  // A picture of the same size keeps the view, so that pages and frames can be compared.
  if (world && (world.width !== arrangement.world?.width || world.height !== arrangement.world.height)) {
    viewerStore.setState({ viewport: undefined, selection: undefined, line: undefined });
  }
}

viewerStore.subscribe(({ pinned }, old) => {
  if (old.pinned?.ref.kind === 'held' && old.pinned !== pinned) void bridge.release(old.pinned.ref);
  refresh();
});
follow(
  (work) => [
    work.input,
    work.result,
    work.output,
    work.probed,
    work.selectedFinding,
    work.selection,
    work.focused,
    work.position,
    work.depthView,
    work.composite,
  ],
  refresh,
);
