/** Prints each pixel's values inside it, once they fit. */
import { shortText } from '../../common/view/numbers.js';
import type { ScreenRect } from '../../common/view/viewport.js';
import type { DrawnTile } from '../model/view/tiles.js';
import type { Brush } from '../ui/ink.js';

/** In CSS pixels. */
const FONT = { least: 8, most: 13 };
/** In font sizes. */
const LINE_HEIGHT = 1.15;
const DIGIT_WIDTH = 0.61;

function isLight(rgba: Uint8ClampedArray, pixel: number, dark: boolean): boolean {
  const [red = 0, green = 0, blue = 0, alpha = 0] = rgba.subarray(4 * pixel);
  return alpha < 128 ? !dark : 0.299 * red + 0.587 * green + 0.114 * blue > 135;
}

export function paintValues(
  { context, ink, ratio }: Brush,
  target: ScreenRect,
  { values, width, height }: DrawnTile,
): void {
  if (!values) return;
  const texts = Array.from(values.samples, (value) => shortText(value));
  const lines = texts.length / (width * height);
  const longest = texts.reduce((most, text) => Math.max(most, text.length), 3);
  const [cell, row] = [target.width / width, target.height / height];
  const size = Math.min(cell / (longest * DIGIT_WIDTH + 0.7), row / (lines * LINE_HEIGHT + 0.6), FONT.most * ratio);
  if (size < FONT.least * ratio) return;

  context.fillStyle = '#80808040';
  for (let x = 1; x < width; x++) context.fillRect(Math.round(target.x + x * cell), target.y, 1, target.height);
  for (let y = 1; y < height; y++) context.fillRect(target.x, Math.round(target.y + y * row), target.width, 1);

  Object.assign(context, { font: `${Math.floor(size)}px ${ink.mono}`, textAlign: 'center', textBaseline: 'middle' });
  for (let pixel = 0; pixel < width * height; pixel++) {
    const x = target.x + ((pixel % width) + 0.5) * cell;
    const y = target.y + (Math.floor(pixel / width) + 0.5) * row;
    context.fillStyle = isLight(values.rgba, pixel, ink.dark) ? '#000000d8' : '#ffffffe8';
    for (let line = 0; line < lines; line++) {
      context.fillText(texts[pixel * lines + line]!, x, y + (line - (lines - 1) / 2) * size * LINE_HEIGHT);
    }
  }
}
