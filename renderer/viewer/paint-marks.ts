/** What the user has marked: the region, the line, the picked pixel or object, and the wipe. */
import {
  areaOf,
  clamp,
  contains,
  rectOnScreen,
  screenPoint,
  toScreen,
  worldPoint,
  type ScreenPoint,
  type ScreenRect,
  type View,
} from '../../common/view/viewport.js';
import { getState } from '../model/store.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { viewerStore, type Side } from '../model/view/state.js';
import type { Strips } from '../model/view/strips.js';
import type { Brush } from '../ui/ink.js';

const MARK = '#ffd84a';
/** In CSS pixels: the lines of the crosshair leave what they point at free. */
const CROSSHAIR_GAP = 7;
const TOUCHED = '#38d0ff';

/** Light on dark, so that it shows on any picture. */
function outline({ context, ratio }: Brush, path: Path2D, colour: string): void {
  const width = Math.round(ratio);
  Object.assign(context, { strokeStyle: '#000000a0', lineWidth: 3 * width });
  context.stroke(path);
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.stroke(path);
}

function frame(brush: Brush, { x, y, width, height }: ScreenRect, gap: number, colour: string): void {
  const out = gap + Math.round(brush.ratio) / 2;
  const path = new Path2D();
  path.rect(x - out, y - out, width + 2 * out, height + 2 * out);
  outline(brush, path, colour);
}

export function paintHighlights(brush: Brush, view: View, side: Side): void {
  const { context, ratio } = brush;
  const slice = side === 'difference' ? undefined : arrangementStore.getState()[side]?.ref.part?.slice;
  const isOnShow = ({ z = slice }: { z?: typeof slice }) => z === (slice ?? z);
  const own = viewerStore.getState().highlights?.filter((each) => each.side === side && isOnShow(each)) ?? [];
  const earlier = new Path2D();
  for (const { x, y, width, height } of own.map(({ area }) => rectOnScreen(view, area)))
    earlier.rect(x, y, Math.max(width, ratio), Math.max(height, ratio));
  context.fillStyle = `${TOUCHED}55`;
  context.fill(earlier);
  for (const rect of own.filter(({ isCurrent }) => isCurrent).map(({ area }) => rectOnScreen(view, area)))
    frame(brush, rect, rect.width < 6 * ratio ? Math.round(5 * ratio) : -Math.round(2 * ratio), TOUCHED);
}

export function paintMarks(brush: Brush, view: View): void {
  const { selection, line } = viewerStore.getState();
  const { pickedPixel } = getState();
  const { after, input, labels, object } = arrangementStore.getState();
  if (selection) frame(brush, rectOnScreen(view, selection), 0, MARK);
  const home = labels ?? input;
  const { first = 0, count = Infinity } = object?.slices ?? {};
  const slice = home?.at?.slice ?? first;
  if (object && home && slice >= first && slice < first + count)
    frame(brush, rectOnScreen(view, areaOf(home.placement, object.box)), Math.round(2 * brush.ratio), MARK);
  const picked = after ?? input;
  if (pickedPixel && picked) {
    const rect = rectOnScreen(view, areaOf(picked.placement, { ...pickedPixel, width: 1, height: 1 }));
    frame(brush, rect, rect.width < 6 * brush.ratio ? Math.round(3 * brush.ratio) : 0, '#ffffff');
  }
  if (line) {
    const [from, to] = [toScreen(view, line.from), toScreen(view, line.to)];
    const path = new Path2D();
    path.arc(from.x, from.y, 2.5 * brush.ratio, 0, 2 * Math.PI);
    path.moveTo(from.x, from.y);
    path.lineTo(to.x, to.y);
    outline(brush, path, MARK);
  }
}

function cross({ context, ratio }: Brush, pane: ScreenRect, at: ScreenPoint): void {
  const [x, y, gap] = [Math.floor(at.x) + 0.5, Math.floor(at.y) + 0.5, CROSSHAIR_GAP * ratio];
  const [right, bottom] = [pane.x + pane.width, pane.y + pane.height];
  const level = contains(pane, { x: pane.x, y })
    ? `M ${pane.x} ${y} H ${clamp(x - gap, pane.x, right)} M ${clamp(x + gap, pane.x, right)} ${y} H ${right}`
    : '';
  const upright = contains(pane, { x, y: pane.y })
    ? `M ${x} ${pane.y} V ${clamp(y - gap, pane.y, bottom)} M ${x} ${clamp(y + gap, pane.y, bottom)} V ${bottom}`
    : '';
  Object.assign(context, { strokeStyle: `${MARK}90`, lineWidth: Math.round(ratio) });
  context.stroke(new Path2D(`${level} ${upright}`));
}

/** Shows in each of the three views where the other two cut it. */
export function paintCrosshair(brush: Brush, view: View, { xz, yz }: Strips): void {
  const { position, input } = arrangementStore.getState();
  const { x, y } = toScreen(view, worldPoint(position.x + 0.5, position.y + 0.5));
  const share = (position.slice + 0.5) / (input?.whole?.info.depth ?? 1);
  cross(brush, view.pane, screenPoint(x, y));
  cross(brush, xz.pane, screenPoint(x, xz.start + share * xz.length));
  cross(brush, yz.pane, screenPoint(yz.start + share * yz.length, y));
}

/** `right` is the part of the pane right of the wipe. */
export function paintWipe(brush: Brush, right: ScreenRect): void {
  const { context, ratio } = brush;
  const x = right.x + Math.round(ratio) / 2;
  const line = new Path2D(`M ${x} ${right.y} v ${right.height}`);
  outline(brush, line, '#ffffff');
  const grip = new Path2D();
  grip.roundRect(x - 4 * ratio, right.y + right.height / 2 - 14 * ratio, 8 * ratio, 28 * ratio, 4 * ratio);
  outline(brush, grip, '#ffffff');
  context.fillStyle = '#ffffff';
  context.fill(grip);
}
