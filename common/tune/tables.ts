/** A tuning in words and tables, which the terminal, the window and the report all show. */
import { showChange, showMs, showShare } from '../profile/figures.js';
import type { TextTable } from '../profile/tables.js';
import { shortText } from '../view/numbers.js';
import type { Axis, Configuration, Trial, TuneResult } from './tune.js';

/** One column for each definition, each local size and each step's build options. */
function columnsOf(axes: readonly Axis[]): { title: string; show: (configuration: Configuration) => string }[] {
  return axes.flatMap((axis, i) => {
    if (axis.kind !== 'local') return { title: axis.name, show: (chosen) => chosen[axis.name] ?? 'default' };
    if (axis.dimension) return [];
    const own = axes.slice(i, i + 3).filter((each, at) => each.kind === 'local' && each.dimension === at);
    return {
      title: axis.name.replace(/_width$/, ''),
      show: (chosen) => (axis.name in chosen ? own.map(({ name }) => chosen[name]).join('×') : 'driver'),
    };
  });
}

/** With more columns than this, a table names only what each trial has changed. */
const MOST_COLUMNS = 5;

/** What differs from the start. */
export const showChanges = ({ axes, trials }: TuneResult, configuration: Configuration): string =>
  columnsOf(axes)
    .filter(({ show }) => show(configuration) !== show(trials[0]!.configuration))
    .map(({ title, show }) => `${title} ${show(configuration)}`)
    .join(', ');

/** The best first, then by time, and failures last. */
export function ranked({ trials, best }: TuneResult): Trial[] {
  const rank = (trial: Trial) => (trial === trials[best] ? -1 : (trial.kernelMs?.median ?? Number.MAX_VALUE));
  return trials.toSorted((a, b) => rank(a) - rank(b));
}

export function trialsTable(tuning: TuneResult, shown = ranked(tuning)): TextTable {
  const columns = columnsOf(tuning.axes);
  const [start, best] = [tuning.trials[0]!, tuning.trials[tuning.best]];
  const speedOf = (ms: number) => `${(start.kernelMs!.median / ms).toFixed(2)}×`;
  const remarkOf = (trial: Trial) => {
    const { status, reason, rejectedMs, passedOver } = trial;
    if (reason) return `${status}: ${reason}${rejectedMs ? ` It would run at ${speedOf(rejectedMs)}.` : ''}`;
    return [trial === best && 'best', trial === start && 'start', passedOver && `not the best: ${passedOver}`]
      .filter(Boolean)
      .join(', ');
  };
  const tellsDifference =
    tuning.axes.some(({ kind }) => kind === 'options') ||
    tuning.trials.some(({ kernelMs, difference }) => kernelMs && difference);
  const differenceOf = ({ difference }: Trial) =>
    difference === undefined ? '' : difference ? shortText(difference, 2) : 'none';
  const isWide = columns.length > MOST_COLUMNS;
  const titles = isWide ? [] : columns.map(({ title }) => title);
  return {
    head: [
      ...titles,
      'Median',
      'Spread',
      'Speed',
      ...(tellsDifference ? ['Difference'] : []),
      isWide ? 'Changed from the start' : '',
    ],
    rows: shown.map((trial) => {
      const { configuration, kernelMs } = trial;
      const times = kernelMs
        ? [showMs(kernelMs.median), kernelMs.count > 1 ? showShare(kernelMs.spread) : '', speedOf(kernelMs.median)]
        : ['', '', ''];
      const figures = tellsDifference ? [...times, differenceOf(trial)] : times;
      if (isWide)
        return [...figures, [showChanges(tuning, configuration), remarkOf(trial)].filter(Boolean).join(' · ')];
      return [...columns.map(({ show }) => show(configuration)), ...figures, remarkOf(trial)];
    }),
    words: [titles.length + (tellsDifference ? 4 : 3)],
  };
}

const ENDINGS: Record<TuneResult['state'], string> = {
  running: ' so far',
  exhausted: '',
  searched: ', chosen by the search',
  'out of time': ', until the budget ran out',
  stopped: ', until it was stopped',
};

export function showProgress({ trials, size, seconds, state }: TuneResult): string {
  const failed = trials.filter(({ status }) => status !== 'ok').length;
  const count = state === 'exhausted' ? `all ${trials.length}` : `${trials.length} of ${Math.max(size, trials.length)}`;
  return `Tried ${count} configurations in ${seconds.toFixed(0)} s${ENDINGS[state]}${failed ? `; ${failed} failed` : ''}.`;
}

export function showBest(tuning: TuneResult): string {
  const { trials, best, change } = tuning;
  const { configuration, kernelMs, difference } = trials[best]!;
  const time = showMs(kernelMs!.median);
  if (trials.length === 1) return `The start takes ${time}.`;
  const isPassedOver = trials.some(({ passedOver }) => passedOver);
  if (!best) return `None is ${isPassedOver ? 'shown to be ' : ''}faster than the start, at ${time}.`;
  const moved = difference ? ` Its output differs by up to ${shortText(difference, 2)}.` : '';
  const doubt =
    Math.min(kernelMs!.count, trials[0]!.kernelMs!.count) < 2
      ? ' That rests on a single launch: give it a larger budget.'
      : '';
  const gain = change.verdict === 'faster' ? `${showChange(change.ratio)} than` : 'within noise of';
  return `Best: ${showChanges(tuning, configuration)}, at ${time}, ${gain} the start's ${showMs(change.baselineMs)}.${doubt}${moved}`;
}
