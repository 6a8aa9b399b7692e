/** Says which values the colours stand for, unless they are the plain 0 to 255. */
import { colourAt, LEVELS, NON_FINITE, TINTS } from '../../common/view/colour-maps.js';
import { shortText } from '../../common/view/numbers.js';
import type { Look } from '../../common/view/protocol.js';
import type { Panel } from '../model/view/arrangement.js';
import type { DrawnTile } from '../model/view/tiles.js';
import { cssColour, type Brush } from '../ui/ink.js';

/** In CSS pixels. */
export const BOX = { height: 22, inset: 8, gap: 6 };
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

function ramp({ context }: Brush, { colourMap, tint }: Look, x: number): CanvasGradient {
  const gradient = context.createLinearGradient(x + 2, 0, x + BAR.width - 2, 0);
  for (const level of STOPS) gradient.addColorStop(level / (LEVELS - 1), cssColour(colourAt(colourMap, level, tint)));
  return gradient;
}

function itemsOf(brush: Brush, { wish: { layer, picture }, range, nonFinite }: DrawnTile): LegendItem[] {
  if (layer.kind === 'composite') {
    return layer.stains.flatMap(({ source, look: { tint = 'white' } }) => [
      swatch(brush, BAR.height, () => cssColour(TINTS[tint])),
      label(brush, picture.info.stains?.[Number(source.ref.part?.channel)] ?? ''),
    ]);
  }
  if (!range || !('look' in layer)) return [];
  if (layer.look.colourMap === 'grey' && range.low === 0 && range.high === 255 && !nonFinite) return [];
  return [
    label(brush, shortText(range.low)),
    swatch(brush, BAR.width, (x) => ramp(brush, layer.look, x)),
    label(brush, shortText(range.high)),
    ...(nonFinite ? Object.values(NON_FINITE) : []).flatMap((special) => [
      swatch(brush, BAR.height, () => cssColour(special.colour)),
      label(brush, special.label),
    ]),
  ];
}

/** In CSS pixels. It leaves the origin at the middle of the box's left edge. */
export function paintBox({ context, ink, ratio }: Brush, left: number, bottom: number, width: number): void {
  context.scale(ratio, ratio);
  context.translate(Math.round(left), Math.round(bottom - BOX.height / 2));
  context.fillStyle = `${ink.chrome}e8`;
  context.beginPath();
  context.roundRect(0, -BOX.height / 2, width, BOX.height, 4);
  context.fill();
}

/** Returns how wide it is, in screen pixels. */
export function paintLegend(brush: Brush, { clip, view: { pane } }: Panel, drawn: DrawnTile): number {
  const { context, ink, ratio } = brush;
  Object.assign(context, { font: `11px ${ink.font}`, textAlign: 'left', textBaseline: 'middle' });
  const items = itemsOf(brush, drawn);
  if (!items.length) return 0;
  const width = items.reduce((sum, item) => sum + item.width + BOX.gap, BOX.gap);
  const left = clip.x > pane.x ? (pane.x + pane.width) / ratio - width - BOX.inset : clip.x / ratio + BOX.inset;

  paintBox(brush, left, (pane.y + pane.height) / ratio - BOX.inset, width);
  let x = BOX.gap;
  for (const item of items) {
    item.paint(Math.round(x));
    x += item.width + BOX.gap;
  }
  context.resetTransform();
  return (width + BOX.inset) * ratio;
}
