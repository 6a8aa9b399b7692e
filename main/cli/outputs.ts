/** What becomes of a run's outputs: the files of `-o`, and the comparison of `--expect`. */
import type { Command } from 'commander';
import { showExtent } from '../../common/boxes.js';
import { fail } from '../../common/findings/failure.js';
import { outputsToKeep, type OutputReport } from '../../common/run/report.js';
import type { Destination } from '../../common/run/batch.js';
import type { CheckOptions, RunRequest } from '../../common/run/request.js';
import type { UnitProgress } from '../../common/run/whole.js';
import type { DeviceManager } from '../engine/device-manager.js';
import { runAndSave, type Runner } from '../engine/run-and-save.js';
import { detailsOf, type Answer } from './answer.js';
import { each, fromZero, wholeNumber } from './option-values.js';
import { ProgressBar } from './progress-bar.js';
import { columns } from './text-table.js';

/** A longer pipeline's kernels are counted, and the tables between its passes too. */
const MOST_LISTED = 8;

export interface OutputOptions {
  output?: Destination[];
  expect?: Destination;
  tolerance?: number;
  border?: number;
}

function parseDestination(text: string): Destination {
  const [, name, path] = /^([A-Za-z_][\w.]*)=(.+)$/s.exec(text) ?? [];
  return path ? { name, path } : { path: text };
}

export function addOutputs(command: Command): Command {
  return command
    .option('-o, --output <[arg=]file>', "save an output, in the format of the file's ending", each(parseDestination))
    .option('--expect <[arg=]file>', 'compare an output with this reference', parseDestination)
    .option('--tolerance <t>', 'the largest difference from the reference that passes', fromZero)
    .option('--border <pixels>', 'leave a border out of the comparison', wholeNumber);
}

export function expectationOf({ expect, tolerance, border }: OutputOptions): CheckOptions {
  if (!expect && (tolerance ?? border) !== undefined) {
    const flag = tolerance === undefined ? '--border' : '--tolerance';
    fail('usage', { message: `${flag} has nothing to compare with.`, fix: 'Add --expect FILE.' });
  }
  return {
    expect: expect && { picture: { kind: 'file', path: expect.path }, output: expect.name, tolerance, border },
  };
}

function describe({ info }: OutputReport): string {
  if (info.kind === 'table')
    return `${info.rows} row${info.rows === 1 ? '' : 's'} of ${info.columns.slice(0, 8).join(', ')}${info.columns.length > 8 ? ', …' : ''}`;
  return `${showExtent(info).replace(' × ', '×')}, ${info.stains ? 1 : info.channels} × ${info.type}`;
}

/** Runs, saves what was asked for, and words it. */
export async function answerRun(
  engine: DeviceManager,
  job: 'run' | 'check',
  request: RunRequest,
  options: OutputOptions,
): Promise<Answer> {
  let bar: ProgressBar | undefined;
  const onProgress = ({ done, total }: UnitProgress) => {
    // What has been written of a long run is cleared away before the command ends.
    if (!bar) for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void engine.stop());
    (bar ??= new ProgressBar()).update(done, total, `${done} of ${total} done`);
  };
  const runner: Runner = {
    perform: (checks, save) => engine[job](request, checks, save, onProgress).finally(() => bar?.close()),
    save: (picture, path) => engine.save(picture, path),
  };
  const { report, findings, written } = await runAndSave(
    runner,
    { request, options: expectationOf(options) },
    options.output,
  );
  const { timing, device, printed, passes } = report;
  const ran = passes.flatMap(({ kernel, kernelMs }) => (kernelMs === undefined ? [] : kernel));
  const headline = timing
    ? `${ran.length > MOST_LISTED ? `${ran.length} passes` : ran.join(', ')} ran in ${timing.kernelMs.median.toFixed(3)} ms on ${device?.name ?? ''}\n`
    : '';
  const chief = new Set([...passes.map(({ stepResult }) => stepResult), ...written.map(({ name }) => name)]);
  const kept = outputsToKeep(report, []);
  const listed = report.outputs.filter(
    (each, _, { length }) => length <= MOST_LISTED || chief.has(each.name) || kept.includes(each),
  );
  const others = report.outputs.length - listed.length;
  const rows = listed.map((output) => {
    const paths = written.filter(({ name }) => name === output.name).map(({ path }) => path);
    return ['', output.name, describe(output), paths.length ? `→ ${paths.join(', ')}` : ''];
  });
  const text = `${printed}${printed && !printed.endsWith('\n') ? '\n' : ''}${headline}${columns(rows)}${others ? `  and ${others} more, which --json lists\n` : ''}`;
  return { findings, text, details: { ...detailsOf(report), written } };
}
