/** Draws the arrangement from the tiles at hand. A tile of an earlier view is stretched to where it now belongs. */
import type { Rect } from '../../common/picture.js';
import { areaOf, rectOnScreen, type ScreenRect, type View } from '../../common/view/viewport.js';
import { arrangementStore, type Panel } from '../model/view/arrangement.js';
import { viewerStore } from '../model/view/state.js';
import { tilesStore, type DrawnTile } from '../model/view/tiles.js';
import { currentInk, type Brush } from '../ui/ink.js';
import { paintLegend } from './paint-legend.js';
import { paintHighlights, paintMarks, paintWipe } from './paint-marks.js';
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
  context.imageSmoothingEnabled = target.width < drawn.width;
  context.drawImage(drawn.canvas, ...corners(target));
  context.globalAlpha = 1;
}

function paintPanel(brush: Brush, panel: Panel): void {
  const { context } = brush;
  const { side, view, clip } = panel;
  const { drawn } = tilesStore.getState();
  const own = drawn[side];
  context.save();
  context.beginPath();
  context.rect(...corners(clip));
  context.clip();
  if (side === 'after' && own?.wish.picture.partial) paintTile(brush, view, drawn.before, SURROUND_OPACITY);
  paintTile(brush, view, own);
  if (side === 'before') paintTile(brush, view, drawn.overlay, viewerStore.getState().overlay.opacity);
  paintTile(brush, view, drawn.object, OBJECT_OPACITY);
  paintTile(brush, view, drawn.finding, FINDING_OPACITY);
  paintHighlights(brush, view, side);
  if (own) paintValues(brush, targetOf(view, own), own);
  paintMarks(brush, view);
  if (own) paintLegend(brush, panel, own);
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
