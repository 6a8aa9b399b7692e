/** Draws the arrangement from the tiles at hand. A tile of an earlier view is stretched to where it now belongs. */
import type { Rect } from '../../common/picture.js';
import { areaOf, rectOnScreen, type ScreenRect, type View } from '../../common/view/viewport.js';
import { arrangementStore, type Panel } from '../model/view/arrangement.js';
import { CUTS, type Cut } from '../model/view/planes.js';
import { viewerStore } from '../model/view/state.js';
import type { Strip } from '../model/view/strips.js';
import { tilesStore, type DrawnTile } from '../model/view/tiles.js';
import { currentInk, type Brush } from '../ui/ink.js';
import { paintLegend } from './paint-legend.js';
import { paintCrosshair, paintHighlights, paintMarks, paintWipe } from './paint-marks.js';
import { paintScaleBar } from './paint-scale.js';
import { paintValues } from './paint-values.js';

const CHECKER = { size: 8, light: ['#ffffff', '#cccccc'], dark: ['#5a5a5a', '#3c3c3c'] };
const SURROUND_OPACITY = 0.3;
const OBJECT_OPACITY = 0.5;
const FINDING_OPACITY = 0.7;

const corners = ({ x, y, width, height }: Rect) => [x, y, width, height] as const;
const targetOf = (view: View, { wish, rect }: DrawnTile) => rectOnScreen(view, areaOf(wish.picture.placement, rect));

function paintChecker({ context, ink, ratio }: Brush, target: ScreenRect): void {
  const size = Math.round(CHECKER.size * ratio);
  const squares = new OffscreenCanvas(2 * size, 2 * size).getContext('2d')!;
  for (let i = 0; i < 4; i++) {
    squares.fillStyle = CHECKER[ink.dark ? 'dark' : 'light'][i % 3 ? 1 : 0]!;
    squares.fillRect((i & 1) * size, (i >> 1) * size, size, size);
  }
  context.fillStyle = context.createPattern(squares.canvas, 'repeat')!;
  context.fillRect(...corners(target));
}

function paintTile(brush: Brush, view: View, drawn: DrawnTile | undefined, opacity = 1): void {
  if (!drawn) return;
  const { context } = brush;
  const target = targetOf(view, drawn);
  if (drawn.backdrop) {
    const outside = new Path2D();
    for (const rect of [view.pane, target]) outside.rect(...corners(rect));
    context.save();
    context.clip(outside, 'evenodd');
    paintTile(brush, view, drawn.backdrop, opacity);
    context.restore();
  }
  context.globalAlpha = opacity;
  if (drawn.translucent) paintChecker(brush, target);
  context.imageSmoothingEnabled = target.width < drawn.width || target.height < drawn.height;
  context.drawImage(drawn.canvas, ...corners(target));
  context.globalAlpha = 1;
}

function clipTo(context: CanvasRenderingContext2D, ...rects: Rect[]): void {
  for (const rect of rects) {
    context.beginPath();
    context.rect(...corners(rect));
    context.clip();
  }
}

function paintStrip(brush: Brush, { side, view, clip }: Panel, cut: Cut, { pane, start, length }: Strip): void {
  const { context, ink } = brush;
  const { drawn } = tilesStore.getState();
  const { opacity } = viewerStore.getState().overlay;
  const opacities = { overlay: side === 'before' ? opacity : 0, object: OBJECT_OPACITY, finding: FINDING_OPACITY };
  context.save();
  clipTo(context, clip);
  context.fillStyle = ink.border;
  context.fillRect(
    ...corners(cut === 'xz' ? { ...pane, y: pane.y - 1, height: 1 } : { ...pane, x: pane.x - 1, width: 1 }),
  );
  clipTo(context, pane);
  for (const slot of [side, 'overlay', 'object', 'finding'] as const) {
    const tile = drawn[`${slot} ${cut}`];
    if (!tile) continue;
    const target = {
      ...targetOf(view, tile),
      ...(cut === 'xz' ? { y: start, height: length } : { x: start, width: length }),
    };
    context.globalAlpha = (opacities as Partial<Record<typeof slot, number>>)[slot] ?? 1;
    context.imageSmoothingEnabled = slot === side && target.width < tile.width && target.height < tile.height;
    context.drawImage(tile.canvas, ...corners(target));
  }
  context.restore();
}

function paintWash({ context }: Brush, view: View): void {
  const { wash } = viewerStore.getState();
  if (!wash) return;
  Object.assign(context, { globalAlpha: wash.opacity, imageSmoothingEnabled: false });
  context.drawImage(wash.canvas, 0, 0, wash.used.width, wash.used.height, ...corners(rectOnScreen(view, wash.area)));
  context.globalAlpha = 1;
}

function paintPanel(brush: Brush, panel: Panel): void {
  const { context } = brush;
  const { side, view, clip, strips } = panel;
  const { input, mode } = arrangementStore.getState();
  const { drawn } = tilesStore.getState();
  const own = drawn[side];
  context.save();
  clipTo(context, clip, view.pane);
  if (side === 'after' && own?.wish.picture.partial) paintTile(brush, view, drawn.before, SURROUND_OPACITY);
  paintTile(brush, view, own);
  if (side === 'before') paintTile(brush, view, drawn.overlay, viewerStore.getState().overlay.opacity);
  paintTile(brush, view, drawn.object, OBJECT_OPACITY);
  paintTile(brush, view, drawn.finding, FINDING_OPACITY);
  if (side !== 'before' || !drawn.after) paintWash(brush, view);
  paintHighlights(brush, view, side);
  if (own) paintValues(brush, targetOf(view, own), own);
  paintMarks(brush, view);
  const taken = own ? paintLegend(brush, panel, own) : 0;
  const spacing = viewerStore.getState().scaleBar && input?.info.spacing;
  const isWipe = mode === 'wipe';
  if (own && spacing && !(isWipe && side === 'before'))
    paintScaleBar(brush, view, spacing, isWipe && taken ? 0 : view.pane.width - taken);
  context.restore();
  if (!strips) return;
  for (const cut of CUTS) paintStrip(brush, panel, cut, strips[cut]);
  context.save();
  clipTo(context, clip);
  paintCrosshair(brush, view, strips);
  context.restore();
}

export function paintArrangement(context: CanvasRenderingContext2D): void {
  const { width, height, ratio } = viewerStore.getState().canvas;
  const { canvas } = context;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const brush = { context, ink: currentInk(), ratio };
  const { mode, panels } = arrangementStore.getState();
  context.fillStyle = brush.ink.canvas;
  context.fillRect(0, 0, width, height);
  for (const panel of panels) paintPanel(brush, panel);

  const second = panels[1]?.clip;
  if (second && mode === 'wipe') paintWipe(brush, second);
  else if (second?.x) {
    context.fillStyle = brush.ink.border;
    context.fillRect(second.x - 1, 0, 1, height);
  }
}
