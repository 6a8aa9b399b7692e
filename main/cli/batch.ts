/** `run` with more than one picture: its options, its progress bar and its summary. */
import type { Command } from 'commander';
import { countsText, durationText, progressText, settledOf, type BatchRequest } from '../../common/run/batch.js';
import { needsBatch } from '../engine/batch/inputs.js';
import type { DeviceManager } from '../engine/device-manager.js';
import { batchRequestOf, readTarget } from '../engine/target.js';
import { failed, printAnswer, type Answer } from './answer.js';
import { each, refuseOption, wholeNumber } from './option-values.js';
import { expectationOf, type OutputOptions } from './outputs.js';
import { withProbe, type ProbeOptions } from './probe.js';
import { ProgressBar } from './progress-bar.js';
import { overridesOf, type TargetOptions } from './target.js';

export interface BatchOptions
  extends
    Omit<TargetOptions, 'input' | 'page'>,
    OutputOptions,
    ProbeOptions,
    Pick<BatchRequest, 'page' | 'resume' | 'overwrite' | 'watch' | 'shard'> {
  input?: string[];
  json?: boolean;
}

const BATCH_HELP = `
Batches:
  -i scans -o 'out/{name}.png'     also {ext}, {folder}, {dir}, {page} and {shard}
  -o counts=all.csv                gathers a table into one file, with a file column
  --arg 'mask=file("{name}_mask.tif")'   a paired file beside each input`;

function parseShard(text: string): BatchRequest['shard'] {
  const [index = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.slice(1).map(Number) ?? [];
  return index >= 1 && index <= count ? { index, count } : refuseOption('I/N with I from 1 to N, such as 1/4');
}

/** Further inputs are arguments, so that `-i` takes a shell's wildcard and yet does not swallow a target after it. */
export const addInputs = (command: Command): Command =>
  command
    .argument('[inputs...]', 'further inputs, as in -i *.png')
    .option('-i, --input <path>', 'an input: a picture, a folder, or a name with * and ?', each(String))
    .option('--page <number|all>', 'one stored page, from 0, or each in turn', (text) =>
      text === 'all' ? text : wholeNumber(text),
    )
    .option('--resume', 'skip the inputs whose outputs were made from the same contents and settings')
    .option('--overwrite', 'let a batch replace files that no batch wrote, or that have changed since')
    .option('--watch', 'go on with files as they are written, until Ctrl+C')
    .option('--shard <i/n>', 'take part I, from 1, of N equal parts of the inputs', parseShard)
    .addHelpText('after', BATCH_HELP);

export async function isBatch(
  inputs: string[],
  { page, raw, series, resume, watch, shard, output = [], expect }: BatchOptions,
): Promise<boolean> {
  if (page === 'all' || resume || watch || shard) return true;
  return needsBatch(
    inputs,
    [...output, ...(expect ? [expect] : [])].map(({ path }) => path),
    { page, raw, picks: { series } },
  );
}

async function batchOf(target: string, inputs: string[], options: BatchOptions): Promise<BatchRequest> {
  const { output: outputs = [], page, resume, overwrite, watch, shard } = options;
  const overrides = { ...overridesOf({ ...options, input: undefined, page: undefined }), page };
  const { run, ...reading } = batchRequestOf(await readTarget(target, process.cwd()), inputs, overrides, process.cwd());
  return {
    run: withProbe(run, options),
    ...reading,
    outputs,
    options: expectationOf(options),
    resume,
    overwrite,
    watch,
    shard,
  };
}

export async function answerBatch(
  engine: DeviceManager,
  target: string,
  inputs: string[],
  options: BatchOptions,
): Promise<Answer> {
  const request = await batchOf(target, inputs, options);
  const cancel = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => cancel.abort());
  const bar = new ProgressBar();
  const show = (answer: Answer) => {
    bar.clear();
    if (!options.json) printAnswer(answer, false);
  };
  const { runBatch } = await import('../engine/batch/batch.js');
  const report = await runBatch(engine, request, {
    signal: cancel.signal,
    onProgress(progress) {
      const isIdle = options.watch && settledOf(progress) === progress.total;
      bar.update(
        settledOf(progress),
        progress.total,
        `${progressText(progress)}${isIdle ? '; watching (Ctrl+C ends)' : ''}`,
      );
    },
    onFailure: ({ findings }) => show(failed(findings)),
    onPrinted: (text) => show({ ...failed([]), text }),
  });
  bar.close();
  const { total, done, skipped, failures, cancelled, seconds, device } = report;
  const own = failures.flatMap(({ findings }) => findings);
  const failedInputs = failures.map(({ input, page }) => ({ input, page }));
  const summary = `${countsText(report)} in ${durationText(seconds)}${device ? ` on ${device.name}` : ''}\n`;
  return {
    findings: [...own, ...report.findings],
    shown: new Set(own),
    text: report.ok || settledOf(report) ? summary : '',
    details: { device, batch: { total, done, skipped, failed: failedInputs, cancelled, seconds } },
  };
}
