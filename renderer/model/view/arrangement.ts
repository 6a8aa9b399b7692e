/** What goes where on the canvas: worked out from the work and the viewer's state, and stored nowhere else. */
import { createStore } from 'zustand/vanilla';
import type { OutputRef } from '../../../common/references.js';
import type { Layer, Look } from '../../../common/view/protocol.js';
import { fit, screenRect, type ScreenRect, type Size, type View } from '../../../common/view/viewport.js';
import { bridge } from '../bridge.js';
import { follow, getState, type Workbench } from '../store.js';
import {
  viewerStore,
  type ChosenLook,
  type Mode,
  type PickedRow,
  type PlacedPicture,
  type Side,
  type ViewerState,
} from './state.js';
import { alignment, picturesOf, type Pictures } from './pictures.js';

/** In CSS pixels: the strip above a pane that names it, and the room around a fitted picture. */
export const CAPTION_HEIGHT = 24;
const MARGIN = 6;

export type Slot = Side | 'overlay' | 'object' | 'finding';

/** One side, seen through all of a pane or, in a wipe, through part of it. */
export interface Panel {
  side: Side;
  view: View;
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
  layers: Partial<Record<Slot, { layer: Layer; picture: PlacedPicture }>>;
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

function panelsOf(
  mode: Arrangement['mode'],
  views: View[],
  pictures: Pictures,
  { wipe, flipped }: ViewerState,
): Panel[] {
  const view = views[0]!;
  const panel = (side: Side, seen = view, clip = seen.pane): Panel => ({ side, view: seen, clip });
  const split = Math.round(view.pane.width * wipe);
  switch (mode) {
    case 'single':
      return [panel(pictures.before ? 'before' : 'after')];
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

const sourceOf = ({ ref, info }: PlacedPicture) => ({ ref, scaling: info.scaling });

const lookFor = (picture: PlacedPicture, { range, colourMap, series }: ChosenLook): Look => ({
  range: typeof range === 'object' && series !== picture.series ? 'auto' : range,
  colourMap,
});

export const isOfTable = ({ table }: PickedRow, shown?: OutputRef): boolean =>
  table.run === shown?.run && table.name === shown.name;

function layersOf(
  mode: Arrangement['mode'],
  pictures: Pictures,
  viewer: ViewerState,
  label?: number,
): Arrangement['layers'] {
  const { input, before, after, overlay, labels, finding } = pictures;
  const { channel, looks } = viewer;
  const layers: Arrangement['layers'] = {};
  const add = (slot: Slot, picture: PlacedPicture, layer: Layer) => (layers[slot] = { layer, picture });
  function addPicture(side: Side, picture: PlacedPicture): void {
    const { scaling } = picture.info;
    const like = scaling && scaling.type !== 'u8' ? input?.ref : undefined;
    const isLikeInput = input?.info.type === (scaling ?? picture.info).type && picture.info.channels === 1;
    const look = lookFor(picture, looks[side]);
    if (look.colourMap === 'grey' && isLikeInput && input.info.minIsWhite) look.colourMap = 'inverted';
    add(side, picture, { kind: 'picture', source: sourceOf(picture), like, channel, look });
  }

  if (mode === 'difference' && before && after) {
    const [source, minus, at] = [sourceOf(after), sourceOf(before), alignment(pictures)!];
    add('difference', after, {
      kind: 'difference',
      source,
      minus,
      at,
      channel,
      look: lookFor(after, looks.difference),
    });
  } else {
    if (before) addPicture('before', before);
    if (after) addPicture('after', after);
    if (overlay) add('overlay', overlay, { kind: viewer.overlay.kind, source: sourceOf(overlay) });
  }
  if (labels && label !== undefined) add('object', labels, { kind: 'mask', source: { ref: labels.ref }, only: label });
  if (finding) add('finding', finding, { kind: 'finding', source: { ref: finding.ref } });
  return layers;
}

function arrange(work: Workbench, viewer: ViewerState): Arrangement {
  const pictures = picturesOf(work, viewer);
  const mode = modeOf(pictures, viewer.mode);
  const { world } = pictures;
  const { canvas, picked } = viewer;
  const object = picked && isOfTable(picked, pictures.table?.ref) ? picked.object : undefined;
  if (!world || canvas.width < 4 || canvas.height < 4) return { ...pictures, mode, panels: [], minZoom: 1, layers: {} };
  const panes = panesOf(canvas, world, mode === 'side-by-side');
  const fitted = fit(world, roomIn(panes[0]!, canvas.ratio));
  const views = panes.map((pane) => ({ ...(viewer.viewport ?? fitted), pane }));
  return {
    ...pictures,
    mode,
    panels: panelsOf(mode, views, pictures, viewer),
    minZoom: Math.min(fitted.zoom / 4, 1),
    object,
    layers: layersOf(mode, pictures, viewer, object?.label),
  };
}

const currentArrangement = () => arrange(getState(), viewerStore.getState());

export const arrangementStore = createStore<Arrangement>()(currentArrangement);

function refresh(): void {
  const arrangement = currentArrangement();
  const { world } = arrangementStore.getState();
  arrangementStore.setState(arrangement, true);
  const { pinned } = viewerStore.getState();
  if (pinned && pinned !== arrangement.before) viewerStore.setState({ pinned: undefined });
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
  (work) => [work.input, work.result, work.output, work.probed, work.selectedFinding, work.selection, work.focused],
  refresh,
);
