import type { Spacing } from '../../common/picture.js';
import { lengthText, roundLength } from '../../common/view/numbers.js';
import type { View } from '../../common/view/viewport.js';
import type { Brush } from '../ui/ink.js';
import { BOX, paintBox } from './paint-legend.js';

/** In CSS pixels. */
const BAR = { longest: 110, height: 3 };

/** In the lower right corner, and above the legend unless that leaves it `room`, in screen pixels. */
export function paintScaleBar(brush: Brush, { pane, zoom }: View, spacing: Spacing, room: number): void {
  const { context, ink, ratio } = brush;
  const perPixel = (spacing.x * ratio) / zoom;
  const length = roundLength(Math.min(BAR.longest, pane.width / ratio / 4) * perPixel);
  const [text, bar] = [lengthText(length, spacing.unit), length / perPixel];
  Object.assign(context, { font: `11px ${ink.font}`, textAlign: 'left', textBaseline: 'middle' });
  const width = bar + context.measureText(text).width + 3 * BOX.gap;
  const isRaised = (width + BOX.inset + BOX.gap) * ratio > room;
  const bottom = (pane.y + pane.height) / ratio - BOX.inset - (isRaised ? BOX.height + BOX.gap : 0);
  paintBox(brush, (pane.x + pane.width) / ratio - BOX.inset - width, bottom, width);
  context.fillStyle = ink.text;
  context.fillRect(BOX.gap, -1, bar, BAR.height);
  context.fillText(text, bar + 2 * BOX.gap, 0.5);
  context.resetTransform();
}
