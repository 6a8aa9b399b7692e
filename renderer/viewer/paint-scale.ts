import type { Spacing } from '../../common/picture.js';
import { lengthText, roundLength } from '../../common/view/numbers.js';
import type { View } from '../../common/view/viewport.js';
import type { Brush } from '../ui/ink.js';

/** In CSS pixels. */
const BAR = { longest: 110, height: 3 };
const BOX = { height: 22, inset: 8, gap: 6 };

/** In the lower right corner, and above the legend unless that leaves it `room`, in screen pixels. */
export function paintScaleBar(
  { context, ink, ratio }: Brush,
  { pane, zoom }: View,
  spacing: Spacing,
  room: number,
): void {
  const perPixel = (spacing.x * ratio) / zoom;
  const length = roundLength(Math.min(BAR.longest, pane.width / ratio / 4) * perPixel);
  const [text, bar] = [lengthText(length, spacing.unit), length / perPixel];
  Object.assign(context, { font: `11px ${ink.font}`, textAlign: 'left', textBaseline: 'middle' });
  const width = bar + context.measureText(text).width + 3 * BOX.gap;
  const isRaised = (width + BOX.inset + BOX.gap) * ratio > room;
  const bottom = (pane.y + pane.height) / ratio - BOX.inset - (isRaised ? BOX.height + BOX.gap : 0);
  context.scale(ratio, ratio);
  context.translate(Math.round((pane.x + pane.width) / ratio - BOX.inset - width), Math.round(bottom - BOX.height / 2));
  context.fillStyle = `${ink.chrome}e8`;
  context.beginPath();
  context.roundRect(0, -BOX.height / 2, width, BOX.height, 4);
  context.fill();
  context.fillStyle = ink.text;
  context.fillRect(BOX.gap, -1, bar, BAR.height);
  context.fillText(text, bar + 2 * BOX.gap, 0.5);
  context.resetTransform();
}
