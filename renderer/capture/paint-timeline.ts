import type { CallDetails } from '../../common/capture/views/protocol.js';
import type { Span } from '../../common/capture/views/timeline.js';
import { showMs } from '../../common/profile/figures.js';
import type { Ink } from '../ui/ink.js';

/** In CSS pixels. */
export const [RULER, LANE] = [18, 20];
const TICK_SPACING = 110;

/** Milliseconds since the first call. */
export type Stretch = readonly [from: number, to: number];

interface TimelineView {
  stretch: Stretch;
  lanes: Span[][];
  selected: CallDetails['spans'];
  ink: Ink;
}

export function paintTimeline(
  canvas: HTMLCanvasElement,
  { stretch: [from, to], lanes, selected, ink }: TimelineView,
): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext('2d')!;
  const style = getComputedStyle(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { font: `11px ${ink.font}`, textBaseline: 'middle' });
  const xOf = (ms: number) => Math.min(width + 2, Math.max(-2, ((ms - from) / (to - from)) * width));
  const boxOf = (span: Span, lane: number) =>
    [xOf(span.from), RULER + lane * LANE + 2, Math.max(1, xOf(span.to) - xOf(span.from)), LANE - 4] as const;

  const rough = ((to - from) * TICK_SPACING) / (width || 1);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((each) => each * decade >= rough) ?? 10);
  const places = Math.max(0, -Math.floor(Math.log10(step)));
  for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
    context.fillStyle = ink.border;
    context.fillRect(Math.round(xOf(tick * step)), 0, 1, height);
    context.fillStyle = ink.muted;
    context.fillText(`${(tick * step).toFixed(places)} ms`, xOf(tick * step) + 4, RULER / 2);
  }

  lanes.forEach((spans, lane) => {
    for (const span of spans) {
      const [x, y, across, down] = boxOf(span, lane);
      context.fillStyle = style.getPropertyValue(`--${span.activity}`);
      context.fillRect(x, y, across > 3 ? across - 1 : across, down);
      const fits = (text: string) => across > 30 && context.measureText(text).width < across - 8;
      context.fillStyle = ink.text;
      context.fillText(
        [`${span.name}  ${showMs(span.to - span.from)}`, span.name].find(fits) ?? '',
        x + 4,
        y + down / 2,
      );
    }
  });
  Object.assign(context, { strokeStyle: ink.text, lineWidth: 1.5 });
  for (const span of selected) {
    const [x, y, across, down] = boxOf(span, span.lane);
    if (span.to >= from && span.from <= to) context.strokeRect(x - 1, y - 1, across + 2, down + 2);
  }
}
