/** Says which values the colours stand for, unless they are the plain 0 to 255. */
import { colourAt, LEVELS, NON_FINITE, type ColourMapName } from '../../common/view/colour-maps.js';
import { shortText } from '../../common/view/numbers.js';
import type { Panel } from '../model/view/arrangement.js';
import type { DrawnTile } from '../model/view/tiles.js';
import { cssColour, type Brush } from '../ui/ink.js';

/** In CSS pixels. */
const BOX = { height: 22, inset: 8, gap: 6 };
const BAR = { width: 96, height: 8 };
const STOPS = [0, 1, ...Array.from({ length: 15 }, (_, i) => 16 * (i + 1)), LEVELS - 2, LEVELS - 1];

interface LegendItem {
  width: number;
  paint(x: number): void;
}

function label({ context, ink }: Brush, text: string): LegendItem {
  return {
    width: context.measureText(text).width,
    paint(x) {
      context.fillStyle = ink.text;
      context.fillText(text, x, 0.5);
    },
  };
}

function swatch({ context }: Brush, width: number, fill: (x: number) => string | CanvasGradient): LegendItem {
  return {
    width,
    paint(x) {
      context.fillStyle = '#80808080';
      context.fillRect(x - 1, -BAR.height / 2 - 1, width + 2, BAR.height + 2);
      context.fillStyle = fill(x);
      context.fillRect(x, -BAR.height / 2, width, BAR.height);
    },
  };
}

function ramp({ context }: Brush, map: ColourMapName, x: number): CanvasGradient {
  const gradient = context.createLinearGradient(x + 2, 0, x + BAR.width - 2, 0);
  for (const level of STOPS) gradient.addColorStop(level / (LEVELS - 1), cssColour(colourAt(map, level)));
  return gradient;
}

export function paintLegend(
  brush: Brush,
  { clip, view }: Panel,
  { wish: { layer }, range, nonFinite }: DrawnTile,
): void {
  if (!range || !('look' in layer)) return;
  const { colourMap } = layer.look;
  if (colourMap === 'grey' && range.low === 0 && range.high === 255 && !nonFinite) return;
  const { context, ink, ratio } = brush;
  Object.assign(context, { font: `11px ${ink.font}`, textAlign: 'left', textBaseline: 'middle' });
  const items = [
    label(brush, shortText(range.low)),
    swatch(brush, BAR.width, (x) => ramp(brush, colourMap, x)),
    label(brush, shortText(range.high)),
    ...(nonFinite ? Object.values(NON_FINITE) : []).flatMap((special) => [
      swatch(brush, BAR.height, () => cssColour(special.colour)),
      label(brush, special.label),
    ]),
  ];
  const width = items.reduce((sum, item) => sum + item.width + BOX.gap, BOX.gap);
  const left = clip.x > view.pane.x ? (clip.x + clip.width) / ratio - width - BOX.inset : clip.x / ratio + BOX.inset;

  context.scale(ratio, ratio);
  context.translate(Math.round(left), Math.round((clip.y + clip.height) / ratio - BOX.inset - BOX.height / 2));
  context.fillStyle = `${ink.chrome}e8`;
  context.beginPath();
  context.roundRect(0, -BOX.height / 2, width, BOX.height, 4);
  context.fill();
  let x = BOX.gap;
  for (const item of items) {
    item.paint(Math.round(x));
    x += item.width + BOX.gap;
  }
  context.resetTransform();
}
