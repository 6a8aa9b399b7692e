/** The tuner's times over two axes, as SVG. A cell shows the fastest trial that has its two values. */
import { showMs } from '../profile/figures.js';
import { ranked, showChanges } from '../tune/tables.js';
import type { Axis, Trial, TuneResult } from '../tune/tune.js';
import { colourAt, LEVELS } from '../view/colour-maps.js';
import { CHARACTER_WIDTH, chart, INK, label, shortened, tip } from './frame.js';
import { element, type Markup } from './markup.js';

export type AxisPair = [across: Axis, down?: Axis];

const CELL = { width: 52, height: 20 };
const TOP = 32;
/** The colours span from the best time to this many times that, at most. */
const WIDEST_RATIO = 4;

/** The maps that show every axis once: definitions two by two, and each local size. */
function allPairs(all: readonly Axis[]): AxisPair[] {
  const axes = all.filter(({ kind }) => kind !== 'options');
  const definitions = axes.filter(({ kind }) => kind === 'definition');
  const isSide = (axis: Axis | undefined, dimension: number) => axis?.kind === 'local' && axis.dimension === dimension;
  return axes.flatMap((axis, i): AxisPair[] => {
    if (isSide(axis, 0)) return [[axis, isSide(axes[i + 1], 1) ? axes[i + 1] : definitions[0]]];
    const at = definitions.indexOf(axis);
    return at % 2 === 0 ? [[axis, definitions[at + 1] ?? axes.find((other) => other !== axis)]] : [];
  });
}

/** Those along which something has been tried, once there are any. */
export function usualPairs({ axes, trials }: TuneResult): AxisPair[] {
  const isVaried = (axis: Axis | undefined) =>
    axis && trials.some(({ configuration }) => configuration[axis.name] !== trials[0]!.configuration[axis.name]);
  const varied = allPairs(axes).filter((pair) => pair.some(isVaried));
  return varied.length ? varied : allPairs(axes);
}

export function heatMap(tuning: TuneResult, [across, down]: AxisPair, selected = tuning.best): Markup {
  const { trials } = tuning;
  const order = ranked(tuning);
  const times = order.flatMap(({ kernelMs }) => kernelMs?.median ?? []);
  const fastest = Math.min(...times);
  const span = Math.log(Math.max(1.1, Math.min(WIDEST_RATIO, Math.max(...times) / fastest)));
  const rows = down?.values ?? [undefined];
  const left = 10 + CHARACTER_WIDTH * Math.max(...[down?.name, ...rows].map((text = '') => shortened(text, 22).length));

  const cell = (trial: Trial | undefined, x: number, y: number): Markup => {
    const box = { x: x + 1, y: y + 1, width: CELL.width - 2, height: CELL.height - 2, rx: 2 };
    if (!trial) return element('rect', { ...box, fill: 'none', stroke: INK.grid });
    const { kernelMs, configuration, status, reason = '' } = trial;
    const heat = kernelMs ? 1 - Math.min(1, Math.log(kernelMs.median / fastest) / span || 0) : 0;
    const fill = kernelMs ? `rgb(${colourAt('ocean', heat * (LEVELS - 1)).join()})` : 'var(--hover)';
    const text = kernelMs ? showMs(kernelMs.median) : status.replace('build failed', 'build');
    const ink = kernelMs ? (heat > 0.55 ? '#000' : '#fff') : 'var(--error)';
    const isSelected = trial === trials[selected];
    return element(
      'g',
      { 'data-trial': trials.indexOf(trial) },
      tip(`${showChanges(tuning, configuration) || 'The start'}: ${kernelMs ? text : `${status}. ${reason}`}`),
      element('rect', { ...box, fill, stroke: isSelected ? INK.text : undefined, 'stroke-width': 2 }),
      label(x + CELL.width / 2, y + CELL.height / 2, text, 'middle', ink),
    );
  };
  const width = Math.ceil(left + CELL.width * across.values.length + 2);
  return chart(
    `Times by ${[across.name, down?.name].filter(Boolean).join(' and ')}`,
    Math.max(width, Math.ceil(left + CHARACTER_WIDTH * across.name.length)),
    TOP + CELL.height * rows.length + 2,
    label(left + 2, 7, across.name, 'start', INK.text),
    down && label(left - 6, TOP - 9, shortened(down.name, 22), 'end', INK.text),
    across.values.map((value, i) => label(left + CELL.width * (i + 0.5), TOP - 9, shortened(value, 8))),
    rows.map((row, j) => {
      const inRow = order.filter(({ configuration }) => !down || configuration[down.name] === row);
      const y = TOP + CELL.height * j;
      return [
        label(left - 6, y + CELL.height / 2, shortened(row ?? '', 22), 'end'),
        across.values.map((value, i) =>
          cell(
            inRow.find(({ configuration }) => configuration[across.name] === value),
            left + CELL.width * i,
            y,
          ),
        ),
      ];
    }),
  );
}
