import { isDeepStrictEqual } from 'node:util';
import type { Command } from 'commander';
import { splitDefinition } from '../../common/bindings/build-options.js';
import { attempt, fail } from '../../common/findings/failure.js';
import { isProjectPath } from '../../common/project/schema.js';
import { keepTuning } from '../../common/project/tuning.js';
import { haveSameOptions } from '../../common/tune/build-options.js';
import { tuningOf } from '../../common/tune/configuration.js';
import { ranked, showBest, showProgress, trialsTable } from '../../common/tune/tables.js';
import {
  DEFAULT_BUDGET_SECONDS,
  MAX_BUDGET_SECONDS,
  MAX_VALUES,
  tuneOptionsSchema,
  type Trial,
  type TuneOptions,
  type TuneResult,
} from '../../common/tune/tune.js';
import { readProject, writeProject } from '../engine/project-file.js';
import { hasChanged, tuneAndReport } from '../engine/reports.js';
import type { Respond } from './answer.js';
import { each, eachByName, fitting, numberIn, refuseOption, secondsUpTo, wholeNumber } from './option-values.js';
import { addReports, answerOf, type ReportOptions } from './reports.js';
import { addTarget, requestOf, type TargetOptions } from './target.js';
import { showTable } from './text-table.js';

interface Options
  extends TargetOptions, ReportOptions, Pick<TuneOptions, 'exhaustive' | 'require' | 'tolerance' | 'seed'> {
  budget?: number;
  try?: Record<string, string[]>;
  tryLocal?: number[][];
  tryOptions?: string[];
  apply?: boolean;
}

/** The report and `--json` have them all. */
const SHOWN = { fastest: 10, failures: 10 };

function parseValues(text: string): [string, string[]] {
  const [name, list] = splitDefinition(text);
  const values = list.split(',').map((value) => value.trim());
  return name && text.includes('=') && values.every(Boolean) && values.length <= MAX_VALUES
    ? [name, values]
    : refuseOption(`NAME=VALUE,VALUE,… with up to ${MAX_VALUES} values, such as TILE=8,16,32`);
}

function parseLocalSizes(text: string): number[][] {
  const sizes = text === 'none' ? [] : text.split(',').map((size) => size.split(/[x×]/i).map(Number));
  return fitting(tuneOptionsSchema.shape.localSizes, sizes, 'sizes such as 16x16,32x8, or none');
}

function parseOptions(text: string): string[] {
  const options = text === 'none' ? [] : text.split(',').map((each) => each.trim());
  return options.every((each) => each.startsWith('-')) && options.length <= MAX_VALUES
    ? options
    : refuseOption('options such as -cl-mad-enable,-cl-fast-relaxed-math, or none');
}

function showTuning(tuning: TuneResult, deviceName: string): string {
  const all = ranked(tuning);
  const start = tuning.trials[0]!;
  const isAlwaysShown = (trial: Trial) =>
    trial === start || !haveSameOptions(tuning.axes, trial.configuration, start.configuration);
  const timed = all.filter((trial, i) => trial.kernelMs && (i < SHOWN.fastest || isAlwaysShown(trial)));
  const failed = all.filter(({ kernelMs }) => !kernelMs);
  const shown = [...timed, ...failed.filter((trial, i) => i < SHOWN.failures || trial.rejectedMs)];
  const more = shown.length < all.length ? `… and ${all.length - shown.length} more, which --report lists\n` : '';
  return `On ${deviceName}. ${showProgress(tuning)}\n\n${showTable(trialsTable(tuning, shown))}${more}\n${showBest(tuning)}\n`;
}

/** The options that run the best configuration, where options can state it. */
function showOptions({ axes, trials, best }: TuneResult, steps: number): string {
  const tuning = tuningOf(axes, trials[best]!.configuration, 0);
  if (!best || steps > 1 || !tuning || tuning.locals) return '';
  const words = Object.entries(tuning.defines).map(([name, value]) => `-D ${name}=${value}`);
  if (tuning.local) words.push(`--local ${tuning.local.replaceAll(' ', '')}`);
  if (tuning.buildOptions) words.push(`--build-options "${tuning.buildOptions}"`);
  return `Run it with ${words.join(' ')}\n`;
}

/** Rewrites one line of a terminal, and says nothing to a log. */
function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r${text.slice(0, process.stderr.columns - 1)}\x1b[K`);
}

async function apply(path: string, { axes, trials, best }: TuneResult, deviceName: string): Promise<void> {
  const project = await readProject(path);
  const steps = project.steps.map((step, index) => {
    const tuning = tuningOf(axes, trials[best]!.configuration, index);
    return tuning ? keepTuning(step, deviceName, tuning) : step;
  });
  await writeProject(path, { ...project, steps });
}

export function addTune(program: Command, respond: Respond): void {
  const command = program
    .command('tune')
    .description('search local sizes, // @param values and build options for the fastest');
  addReports(addTarget(command))
    .option(
      '--budget <seconds>',
      `the longest to search (default: ${DEFAULT_BUDGET_SECONDS})`,
      secondsUpTo(MAX_BUDGET_SECONDS),
    )
    .option('--exhaustive', 'try every configuration that the budget allows')
    .option(
      '--try <name=values>',
      'the values to try for a definition, such as TILE=8,16,32',
      eachByName((text) => [parseValues(text)]),
    )
    .option('--try-local <sizes>', 'the local sizes to try, such as 16x16,32x8, or none', parseLocalSizes)
    .option('--try-options <options>', 'the build options to try, with commas between them, or none', parseOptions)
    .option('--require <condition>', 'a constraint, such as "TILE * local_width <= 256"', each(String))
    .option(
      '--tolerance <t>',
      'the largest difference from the starting output that passes',
      numberIn('a number from 0', (value) => value >= 0 && Number.isFinite(value)),
    )
    .option('--seed <number>', 'search in another order', wholeNumber)
    .option('--apply', 'store the best in the project, for this device')
    .action((target: string, options: Options) =>
      respond(async (engine) => {
        if (options.apply && !isProjectPath(target))
          fail('usage', {
            message: `--apply needs a project, and ${target} is none.`,
            fix: 'Leave it out, or tune a project.',
          });
        const request = await requestOf(target, options);
        const { budget: budgetSeconds, try: values, tryLocal: localSizes, tryOptions: optionSets } = options;
        // The first Ctrl+C ends the search and keeps what it has found.
        const stop = () => void engine.stop();
        process.once('SIGINT', stop);
        const reported = await tuneAndReport(
          engine,
          request,
          { ...options, budgetSeconds, values, localSizes, optionSets },
          options.report ?? [],
          (soFar) => showStatus(`${showProgress(soFar)} ${showBest(soFar)}`),
        );
        process.off('SIGINT', stop);
        showStatus('');
        const { tuning, device, reads } = reported.study;
        let text = tuning && device ? showTuning(tuning, device.name) : '';
        if (options.apply && tuning?.best && device) {
          const stored = await attempt(async () => {
            if (hasChanged(reads) || !isDeepStrictEqual(await requestOf(target, options), request))
              fail('tuning-outdated', {
                message: `${target} or a file that it uses changed during the search, so nothing was stored.`,
              });
            await apply(target, tuning, device.name);
          });
          if (stored.ok) text += `Stored in ${target} for ${device.name}.\n`;
          else reported.failures.push(...stored.findings);
        } else if (tuning) text += showOptions(tuning, request.passes.length);
        return answerOf(reported, text);
      }),
    );
}
