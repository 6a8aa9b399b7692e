/** The samples, the timeline and the sweep, as SVG. */
import { showMs } from '../profile/figures.js';
import type { Span, SweepRow } from '../profile/profile.js';
import { summarise } from '../profile/statistics.js';
import { showSizes } from '../sizes.js';
import { CHARACTER_WIDTH, chart, INK, label, linear, rule, shortened, ticks, tip } from './frame.js';
import { element, type Markup } from './markup.js';

const [LEFT, RIGHT, TOP, BOTTOM] = [54, 12, 10, 22];

/** The axis starts at 0, so that scatter looks as large as it is. Samples far above the rest stand on the top edge. */
export function samplesChart(samples: number[], width: number, height: number, baselineMs?: number): Markup {
  const { median, p25, p75, max } = summarise(samples);
  const high = 1.1 * Math.max(Math.min(max, Math.max(1.5 * median, p75 + 3 * (p75 - p25))), baselineMs ?? 0);
  const x = linear(0, samples.length - 1, LEFT + 4, width - RIGHT - 4);
  const y = linear(0, high, height - BOTTOM, TOP);
  const dots = (isAbove: boolean, stroke: string) =>
    element('path', {
      d: samples.map((ms, i) => (ms > high === isAbove ? `M${x(i)} ${y(Math.min(ms, high))}h0` : '')).join(''),
      stroke,
      'stroke-width': samples.length > 200 ? 2.5 : 4,
      'stroke-linecap': 'round',
      opacity: 0.7,
    });
  const level = (ms: number, more: Markup['attributes']) => rule(LEFT, y(ms), width - RIGHT, y(ms), more);
  const above = samples.filter((ms) => ms > high).length;
  const key = [`— median ${showMs(median)}`, baselineMs !== undefined && `┄ baseline ${showMs(baselineMs)}`];
  return chart(
    'The samples, in order',
    width,
    height,
    ticks(high, height / 26).map((ms) => [level(ms, {}), label(LEFT - 6, y(ms), showMs(ms), 'end')]),
    dots(false, INK.accent),
    dots(true, 'var(--warning)'),
    level(median, { stroke: INK.text }),
    baselineMs !== undefined && level(baselineMs, { stroke: INK.text, 'stroke-dasharray': '3 3' }),
    label(LEFT, height - 9, key.filter(Boolean).join('   '), 'start'),
    label(width - RIGHT, height - 9, above ? `${above} above, to ${showMs(max)}` : `${samples.length} samples`, 'end'),
  );
}

const ROW = 18;

export function timelineChart(spans: Span[], width: number): Markup {
  const names = spans.map(({ kind, name }) => shortened(kind === 'kernel' ? name : `${kind} ${name}`, 24));
  const left = Math.round(10 + CHARACTER_WIDTH * Math.max(...names.map(({ length }) => length)));
  const end = Math.max(...spans.map(({ ended }) => ended));
  const x = linear(0, end, left, width - 56);
  const bottom = ROW * spans.length + 4;
  const bar = (from: number, to: number, middle: number, thickness: number, fill: string) =>
    element('rect', {
      x: x(from),
      y: middle - thickness / 2,
      width: Math.max(1, x(to) - x(from)),
      height: thickness,
      fill,
    });
  const stages = [
    ['queued', 1, INK.muted],
    ['submitted', 4, 'var(--border-strong)'],
    ['started to ended', 10, INK.accent],
  ] as const;
  const rows = spans.map(({ kind, queued, submitted, started, ended }, i) => {
    const [middle, times] = [ROW * i + ROW / 2 + 2, [queued, submitted, started, ended]];
    return element(
      'g',
      {},
      tip(
        `queued ${showMs(queued)}, submitted ${showMs(submitted)}, started ${showMs(started)}, ended ${showMs(ended)}`,
      ),
      label(left - 8, middle, names[i]!, 'end', INK.text),
      stages.map(([, thickness, fill], at) =>
        bar(times[at]!, times[at + 1]!, middle, thickness, at === 2 && kind !== 'kernel' ? 'var(--good)' : fill),
      ),
      label(x(ended) + 5, middle, showMs(ended - started), 'start'),
    );
  });
  const key = stages.map(([name, height, fill], i) => {
    const [at, middle] = [8 + [0, 70, 156][i]!, bottom + 26];
    return [
      element('rect', { x: at, y: middle - height / 2, width: 14, height, fill }),
      label(at + 18, middle, name, 'start'),
    ];
  });
  const grid = ticks(end, (width - left) / 90).map((ms) => [
    rule(x(ms), 0, x(ms), bottom),
    label(x(ms), bottom + 8, showMs(ms)),
  ]);
  return chart('The timeline of one trip', width, bottom + 34, grid, rows, key);
}

/** Both axes are logarithmic. The dashes show a time that is in step with the number of pixels. */
export function sweepChart(rows: SweepRow[], width: number, height: number): Markup | undefined {
  const points = rows
    .flatMap((row) =>
      row.kernelMs?.median ? { row, ms: row.kernelMs.median, at: Math.log10(row.width * row.height) } : [],
    )
    .sort((a, b) => a.at - b.at);
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first.at === last.at) return undefined;
  const inStep = Math.log10(last.ms) - (last.at - first.at);
  const logs = [inStep, ...points.map(({ ms }) => Math.log10(ms))];
  const [low, high] = [Math.floor(Math.min(...logs)), Math.ceil(Math.max(...logs))];
  const x = linear(first.at, last.at, LEFT + 24, width - RIGHT - 24);
  const y = linear(low, high, height - BOTTOM, TOP);
  const placed = points.map((point) => ({ ...point, cx: x(point.at), cy: y(Math.log10(point.ms)) }));
  let labelled = -Infinity;
  return chart(
    "Time against the picture's size",
    width,
    height,
    Array.from({ length: high - low + 1 }, (_, i) => [
      rule(LEFT, y(low + i), width - RIGHT, y(low + i)),
      label(LEFT - 6, y(low + i), showMs(10 ** (low + i)), 'end'),
    ]),
    rule(x(first.at), y(inStep), x(last.at), y(Math.log10(last.ms)), { stroke: INK.muted, 'stroke-dasharray': '3 3' }),
    label(LEFT + 6, TOP + 10, '┄ in step with the pixels', 'start'),
    element('polyline', {
      points: placed.map(({ cx, cy }) => `${cx},${cy}`).join(' '),
      fill: 'none',
      stroke: INK.accent,
    }),
    placed.map(({ row, ms, cx, cy }) => {
      const size = showSizes([row.width, row.height]);
      const hasRoom = cx - labelled > 62;
      if (hasRoom) labelled = cx;
      return [
        element('circle', { cx, cy, r: 3, fill: INK.accent }, tip(`${size}: ${showMs(ms)}`)),
        hasRoom && label(cx, height - 9, size),
      ];
    }),
  );
}
