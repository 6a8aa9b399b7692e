/** A uPlot chart in the window's theme, which fills its box. */
import { useEffect, useRef, useState } from 'react';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { shortText } from '../../common/view/numbers.js';
import { useInk, type Ink } from './ink.js';

export interface Curve {
  label: string;
  values: ArrayLike<number>;
}

export type Spans = Partial<Record<'x' | 'y', [low: number, high: number]>>;

interface Props {
  label: string;
  xLabel: string;
  x: ArrayLike<number>;
  curves: Curve[];
  /** Each value holds for a bin, as in a histogram. */
  bins?: boolean;
  /** No line joins the values. */
  dots?: boolean;
  log?: boolean;
  /** An upright line stands at this x. */
  mark?: number;
  /** Newer data is on its way. */
  busy?: boolean;
  /** Takes over dragging: the spans of the drag, or nothing after a double click. */
  onSelect?: (spans?: Spans) => void;
  /** The x of a click. */
  onPick?: (x: number) => void;
}

const CHANNEL_COLOURS: Partial<Record<string, string>> = { R: '#e5484d', G: '#30a46c', B: '#3e8bff', A: '#8b8f98' };
const FURTHER_COLOURS = ['#e8912d', '#30a46c', '#b56ae0', '#e5484d', '#12a5b8', '#a5a020'];

const colourOf = (label: string, index: number, ink: Ink) =>
  CHANNEL_COLOURS[label] ?? (index === 0 ? ink.accent : FURTHER_COLOURS[(index - 1) % FURTHER_COLOURS.length]!);

const tickText = (value: number | null) =>
  value === null
    ? ''
    : Math.abs(value) >= 1e4 && Math.abs(value) < 1e9 && value % 1000 === 0
      ? `${value / 1000}k`
      : shortText(value, 5);

function optionsOf(
  labels: string[],
  xLabel: string,
  { bins, dots, log }: Pick<Props, 'bins' | 'dots' | 'log'>,
  ink: Ink,
) {
  const axis: uPlot.Axis = {
    stroke: ink.muted,
    font: `10px ${ink.font}`,
    grid: { stroke: ink.border, width: 1 },
    ticks: { show: false },
    gap: 3,
    values: (_, ticks) => ticks.map(tickText),
  };
  const value = (_: uPlot, shown: number | null) => (shown === null ? '' : shortText(shown, 7));
  const curve = (label: string, index: number): uPlot.Series => {
    const stroke = colourOf(label, index, ink);
    const steps = { fill: `${stroke}30`, paths: uPlot.paths.stepped!({ align: 1 }), points: { show: false } };
    const apart = { paths: () => null, points: { show: true, size: 5, width: 0, fill: `${stroke}c0` } };
    return { label, stroke, value, ...(bins && steps), ...(dots && apart) };
  };
  const fromZero: uPlot.Range.Function = (_, __, max) => [0, max || 1];
  const padded: uPlot.Range.Function = (_, min, max) => uPlot.rangeNum(min, max, 0.05, true);
  return {
    padding: [8, 12, 0, 0] as uPlot.Padding,
    scales: {
      x: { time: false, ...(dots && { range: padded }) },
      y: { distr: log ? 4 : 1, ...(bins && { range: fromZero }) },
    },
    axes: [
      { ...axis, size: 18 },
      { ...axis, size: 48, space: 22 },
    ],
    series: [{ label: xLabel, value }, ...labels.map(curve)],
  };
}

function paintMark(plot: uPlot, at: number, ink: Ink): void {
  const { ctx, bbox } = plot;
  ctx.fillStyle = ink.muted;
  ctx.fillRect(Math.round(plot.valToPos(at, 'x', true)), bbox.top, Math.round(devicePixelRatio), bbox.height);
}

export function Plot({ label, xLabel, x, curves, bins, dots, log, mark, busy, onSelect, onPick }: Props) {
  const marked = useRef(mark);
  const box = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<uPlot>();
  const ink = useInk();
  const labels = JSON.stringify(curves.map((curve) => curve.label));

  useEffect(() => {
    const element = box.current!;
    const select = ({ select: { left, top, width, height } }: uPlot) => {
      const across: Spans['x'] = [plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x')];
      const up: Spans['y'] = [plot.posToVal(top + height, 'y'), plot.posToVal(top, 'y')];
      if (width > 0) onSelect?.({ x: across, y: dots ? up : undefined });
      plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    };
    const options = optionsOf(JSON.parse(labels) as string[], xLabel, { bins, dots, log }, ink);
    const cursor = { y: false, drag: { setScale: !onSelect, y: dots } };
    const draw = () => marked.current !== undefined && paintMark(plot, marked.current, ink);
    const plot = new uPlot(
      { ...options, width: 100, height: 100, cursor, hooks: { setSelect: [select], draw: [draw] } },
      [],
      element,
    );
    plot.over.addEventListener('click', ({ offsetX }) => onPick?.(plot.posToVal(offsetX, 'x')));
    const legend = element.querySelector('.u-legend')!;
    const resizes = new ResizeObserver(() =>
      plot.setSize({ width: element.clientWidth, height: Math.max(element.clientHeight - legend.clientHeight, 40) }),
    );
    resizes.observe(element);
    setChart(plot);
    return () => {
      resizes.disconnect();
      plot.destroy();
    };
  }, [labels, xLabel, bins, dots, log, ink, onSelect, onPick]);

  useEffect(() => {
    if (chart?.series.length !== curves.length + 1) return;
    const gapped = ({ values }: Curve) => Array.from(values, (value) => (Number.isFinite(value) ? value : null));
    chart.setData([Array.from(x), ...curves.map(gapped)]);
  }, [chart, x, curves]);

  useEffect(() => {
    if (marked.current === mark) return;
    marked.current = mark;
    chart?.redraw(false);
  }, [chart, mark]);

  return (
    <div ref={box} className="plot" role="img" aria-label={label} aria-busy={busy} onDoubleClick={() => onSelect?.()} />
  );
}
