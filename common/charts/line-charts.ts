/** The source view, the compiler's output, the roofline and the cost map of a profile by line. */
import { isWasteful } from '../lines/memory-models.js';
import { keyOf } from '../lines/rows.js';
import { annotated, FIGURE_HEAD, figuresOf, showDetails } from '../lines/tables.js';
import { showRate, showShare } from '../profile/figures.js';
import type { CostMap, CountedPass, Counting, LineRow } from '../profile/lines.js';
import type { Preview } from '../profile/profile.js';
import { colourAt, LEVELS } from '../view/colour-maps.js';
import { chart, INK, label, linear, rule, shortened, tip } from './frame.js';
import { element, type Markup } from './markup.js';

/** A line and its instructions get the same attributes. `index` is the line's place in the pass's `source`. */
export type Linking = (index: number, side: 'source' | 'listing') => Markup['attributes'];

/** Fewer active lanes than this stand out. */
export const FEW_LANES = 0.6;

export function sourceView(pass: CountedPass, lines: LineRow[], linking: Linking): Markup {
  const rows = annotated(pass, lines).map(({ line, text, row, heading }, index) => {
    const [cost, executions, lanes, operations, memory] = figuresOf(row);
    const cell = (name: string, content: string | undefined, stands = false) =>
      element('td', { class: stands ? `${name} warning` : name }, content);
    return [
      heading && element('tr', {}, element('th', { colSpan: 7, class: 'words' }, heading)),
      element(
        'tr',
        { ...linking(index, 'source'), title: row && showDetails(row) },
        cell('number', `${line}`),
        cell('code', text),
        element('td', { class: 'cost' }, cost && element('meter', { value: row!.cost, 'aria-hidden': 'true' }), cost),
        cell('count', executions),
        cell('count', lanes, (row?.activeLanes ?? 1) < FEW_LANES),
        cell('count operations', operations),
        cell('memory', memory, row?.memory.some(isWasteful)),
      ),
    ];
  });
  const names = ['number', 'code', 'cost', 'count', 'count', 'count operations', 'memory'];
  const head = ['', 'Source', ...FIGURE_HEAD].map((title, i) => element('th', { class: names[i] }, title));
  return element(
    'table',
    { class: 'source-view' },
    element('thead', {}, element('tr', {}, head)),
    element('tbody', {}, rows),
  );
}

export function listingView({ source, listing }: CountedPass, linking: Linking): Markup {
  const indices = new Map(source.map((line, index) => [keyOf(line), index]));
  const rows = listing?.instructions.map((instruction) => {
    const index = indices.get(keyOf(instruction));
    return element(
      'tr',
      index === undefined ? {} : linking(index, 'listing'),
      element('td', { class: 'number' }, `${instruction.line ?? ''}`),
      element('td', { class: 'code' }, instruction.text),
    );
  });
  return element('table', { class: 'listing-view' }, element('tbody', {}, rows));
}

const [LEFT, RIGHT, TOP, BOTTOM] = [44, 12, 10, 34];

/** Both axes are logarithmic. A pass without operations or without bytes has no place on them. */
export function rooflineChart({ peaks, passes }: Counting, width: number, height: number, chosen?: string): Markup {
  const points = passes
    .filter(({ gigaOperationsPerSecond, bytes }) => gigaOperationsPerSecond && bytes)
    .map((pass) => ({
      pass,
      across: Math.log10(pass.operations / pass.bytes),
      up: Math.log10(pass.gigaOperationsPerSecond),
    }));
  const [peak, slope] = [Math.log10(peaks.gigaOperationsPerSecond), Math.log10(peaks.gigabytesPerSecond)];
  const ridge = peak - slope;
  const acrosses = [ridge, ...points.map(({ across }) => across)];
  const [left, right] = [Math.floor(Math.min(...acrosses) - 0.7), Math.ceil(Math.max(...acrosses) + 0.7)];
  const ups = [peak, slope + left, ...points.map(({ up }) => up)];
  const [low, high] = [Math.floor(Math.min(...ups) - 0.1), Math.max(...ups) + 0.6];
  const x = linear(left, right, LEFT, width - RIGHT);
  const y = linear(low, high, height - BOTTOM, TOP);
  const powers = (from: number, to: number) => Array.from({ length: Math.floor(to) - from + 1 }, (_, i) => from + i);
  const show = (power: number) => (power >= 3 ? `${10 ** (power - 3)}k` : (10 ** power).toFixed(Math.max(0, -power)));
  const isNamed = ({ name }: CountedPass) => passes.length <= 4 || name === chosen;
  return chart(
    'The roofline',
    width,
    height,
    powers(low, high).map((power) => [
      rule(LEFT, y(power), width - RIGHT, y(power)),
      label(LEFT - 6, y(power), show(power), 'end'),
    ]),
    powers(left, right).map((power) => [
      rule(x(power), TOP, x(power), height - BOTTOM),
      label(x(power), height - BOTTOM + 10, show(power)),
    ]),
    label((LEFT + width - RIGHT) / 2, height - 8, 'Gop/s against operations for each byte'),
    element('polyline', {
      points: `${x(left)},${y(slope + left)} ${x(ridge)},${y(peak)} ${x(right)},${y(peak)}`,
      fill: 'none',
      stroke: INK.text,
      'stroke-width': 1.5,
    }),
    label(width - RIGHT - 3, y(peak) - 9, `${showRate(peaks.gigaOperationsPerSecond)} Gop/s`, 'end', INK.text),
    label(
      x((left + ridge) / 2) + 6,
      y(slope + (left + ridge) / 2) + 8,
      `${showRate(peaks.gigabytesPerSecond)} GB/s`,
      'start',
      INK.text,
    ),
    points.map(({ pass, across, up }) => {
      const [name, isLeft] = [passes.length > 1 ? pass.name : pass.kernel, across < (left + right) / 2];
      return [
        rule(x(across), y(up), x(across), y(Math.min(peak, slope + across)), {
          stroke: INK.muted,
          'stroke-dasharray': '2 3',
        }),
        element(
          'circle',
          { cx: x(across), cy: y(up), r: 4, fill: (chosen ?? pass.name) === pass.name ? INK.accent : INK.muted },
          tip(`${name}: ${showShare(pass.shareOfRoof)} of the ${pass.bound} roof`),
        ),
        isNamed(pass) &&
          label(x(across) + (isLeft ? 8 : -8), y(up), shortened(name, 22), isLeft ? 'start' : 'end', INK.accent),
      ];
    }),
  );
}

const SHADES = 32;
const shadeOf = (share: number): string => `rgb(${colourAt('ember', share * (LEVELS - 1)).join()})`;
const mostOf = ({ values }: CostMap): number => values.reduce((a, b) => Math.max(a, b), 0);

/** SVG paths in units of cells. The shades start from no work at all, so that even work looks even. */
export function costPaths(map: CostMap): { d: string; fill: string }[] {
  const most = mostOf(map) || 1;
  const shades = map.values.map((value) => Math.round((value / most) * (SHADES - 1)));
  const paths = new Map<number, string>();
  for (let start = 0, end = 1; start < shades.length; start = end++) {
    while (end % map.width && shades[end] === shades[start]) end++;
    const run = `M${start % map.width} ${Math.floor(start / map.width)}h${end - start}v1h${start - end}z`;
    paths.set(shades[start]!, (paths.get(shades[start]!) ?? '') + run);
  }
  return [...paths].map(([shade, d]) => ({ d, fill: shadeOf(shade / (SHADES - 1)) }));
}

export const COST_OPACITY = 0.75;

export function costMapChart(map: CostMap, width: number, height: number, picture?: Preview): Markup {
  const over = map.over ?? { width: map.width, height: map.height, cellWidth: 1, cellHeight: 1 };
  const scale = Math.min(width / over.width, (height - 22) / over.height);
  const [across, down] = [Math.max(24, over.width * scale), Math.max(12, over.height * scale)];
  const isUnderlaid =
    map.over && picture && Math.abs(picture.width / picture.height / (over.width / over.height) - 1) < 0.02;
  const key = Array.from({ length: SHADES }, (_, i) =>
    element('rect', { x: 12 + 3 * i, y: down + 8, width: 3, height: 8, fill: shadeOf(i / (SHADES - 1)) }),
  );
  return chart(
    'The cost map',
    width,
    Math.ceil(down + 22),
    isUnderlaid && element('image', { width: across, height: down, href: `data:image/png;base64,${picture.png}` }),
    element(
      'svg',
      {
        width: across,
        height: down,
        viewBox: `0 0 ${over.width / over.cellWidth} ${over.height / over.cellHeight}`,
        preserveAspectRatio: 'none',
        'shape-rendering': 'crispEdges',
      },
      element(
        'g',
        { opacity: isUnderlaid ? COST_OPACITY : 1 },
        costPaths(map).map((path) => element('path', path)),
      ),
    ),
    label(0, down + 12, '0', 'start'),
    key,
    label(18 + 3 * SHADES, down + 12, `${showRate(mostOf(map))} for each work-item`, 'start'),
  );
}
