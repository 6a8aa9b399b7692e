/** `capture`, and `explain`, which says the same of a capture that exists. */
import { constants } from 'node:os';
import { relative, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type { Capture } from '../../common/capture/format/schema.js';
import { kernelsTable, sharesTable, showEnding } from '../../common/capture/views/tables.js';
import { counted } from '../../common/digits.js';
import { attempt } from '../../common/findings/failure.js';
import { examine, type Examined } from '../engine/capture/examine.js';
import { folderOf, readCapture } from '../engine/capture/folder.js';
import { checkLaunches } from '../engine/capture/launches.js';
import { DEFAULT_FILTERS, record } from '../engine/capture/record.js';
import { checkCaptureReports, writeCaptureReport } from '../engine/capture/reports.js';
import type { DeviceManager } from '../engine/device-manager.js';
import type { Answer, Respond } from './answer.js';
import { addSelection, type SelectionOptions } from './launch-selection.js';
import { each, refuseOption, seconds } from './option-values.js';
import { showTable } from './text-table.js';

interface ExplainOptions {
  check?: boolean;
  report?: string[];
  json?: boolean;
}

interface CaptureOptions extends ExplainOptions, SelectionOptions {
  output: string;
  overwrite?: boolean;
  contents: boolean;
  maxLaunchSize?: number;
  maxSize?: number;
  timeout?: number;
}

function parseBytes(text: string): number {
  const [, number, unit = ''] =
    /^(\d+(?:\.\d+)?)\s*([kmgt]?)(?:i?b)?$/i.exec(text.trim()) ?? refuseOption('a size, such as 500M or 2G');
  return Math.min(
    Number.MAX_SAFE_INTEGER,
    Math.round(Number(number) * 1024 ** ' kmgt'.indexOf(unit.toLowerCase() || ' ')),
  );
}

const addExplaining = (command: Command): Command =>
  command
    .option('--check', 'also run every kernel detector on each distinct launch; a warning then fails the command')
    .option('--report <file>', 'write a report: .html or .trace.json', each(String));

async function answerOf(
  engine: DeviceManager,
  { folder, capture, launches, timeline, findings }: Examined,
  { check, report = [] }: ExplainOptions,
): Promise<Answer> {
  if (check) findings.push(...(await checkLaunches(engine, folder, capture)));
  const outcomes = await Promise.all(
    report.map((path) => attempt(() => writeCaptureReport(path, folder, capture, findings))),
  );
  const written = report.filter((_, i) => outcomes[i]!.ok);
  const { command, ending, calls } = capture;
  const tables = launches.length ? [kernelsTable(capture), sharesTable(timeline)].map(showTable) : [];
  const launched = `${launches.length} launch${launches.length === 1 ? '' : 'es'}`;
  const head = `${command[0]} ${showEnding(capture)}. ${relative('.', folder) || '.'} holds ${counted(calls.length, 'call')} and ${launched}.\n`;
  return {
    findings: [...findings, ...outcomes.flatMap((outcome) => (outcome.ok ? [] : outcome.findings))],
    text: [head, ...tables].join('\n') + written.map((path) => `Wrote ${path}\n`).join(''),
    details: { folder, ending, calls: calls.length, launches, time: { ms: timeline.ms, ...timeline.shares }, written },
    isCheck: check,
  };
}

/** As a shell would give it. */
function statusOf({ ending }: Capture): number {
  if ('status' in ending) return ending.status;
  if ('signal' in ending) return 128 + constants.signals[ending.signal as NodeJS.Signals];
  return ending.stopped === 'timeout' ? 124 : 130;
}

/** Ctrl+C reaches the program too, which may end well by itself. A second one kills it. */
async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stopping = new AbortController();
  let interrupts = 0;
  const stop = (signal: string) => {
    if (signal !== 'SIGINT' || interrupts++) stopping.abort();
  };
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  for (const signal of signals) process.on(signal, stop);
  try {
    return await work(stopping.signal);
  } finally {
    for (const signal of signals) process.off(signal, stop);
  }
}

export function addCapture(program: Command, respond: Respond): void {
  const capture = program
    .command('capture')
    .description('record any OpenCL program, explain its host code, and make each launch a project')
    .usage('-o <folder> [options] -- <program> [arguments...]')
    .argument('<program...>', 'the program and its arguments')
    .requiredOption('-o, --output <folder>', 'the folder for the capture')
    .option('--overwrite', 'replace a capture that is in that folder');
  addSelection(addExplaining(capture), 'keep the contents of')
    .option('--max-launch-size <bytes>', 'keep no contents of a launch that has more memory (default: 1G)', parseBytes)
    .option('--max-size <bytes>', 'keep no more contents than this in all (default: 4G)', parseBytes)
    .addOption(
      new Option('--no-contents', 'record calls alone, which leaves the timing as it is').conflicts('maxLaunchSize'),
    )
    .option('--timeout <seconds>', 'kill the program after so long', seconds)
    .action((command: string[], options: CaptureOptions) =>
      respond(async (engine) => {
        const { kernel: kernels, launches, maxLaunchSize, maxSize, overwrite, check, json } = options;
        const launchBytes = options.contents ? (maxLaunchSize ?? DEFAULT_FILTERS.launchBytes) : 0;
        const filters = { kernels, launches, launchBytes, totalBytes: maxSize ?? DEFAULT_FILTERS.totalBytes };
        const folder = resolve(options.output);
        checkCaptureReports(options.report ?? []);
        const settings = {
          filters,
          overwrite,
          guardsReads: check,
          timeoutSeconds: options.timeout,
          output: json ? 'stderr' : 'stdout',
        } as const;
        const recorded = await untilInterrupted((signal) => record(command, folder, { ...settings, signal }));
        const examined = examine(folder, recorded);
        const answer = await answerOf(engine, examined, options);
        const advisory = check ? [] : examined.findings;
        return { ...answer, wrapped: { status: statusOf(recorded), advisory } };
      }),
    );

  const explain = program
    .command('explain')
    .description('say again what capture has said, without the program')
    .argument('<capture>', 'its folder');
  addExplaining(explain).action((path: string, options: ExplainOptions) =>
    respond(async (engine) => {
      checkCaptureReports(options.report ?? []);
      return answerOf(engine, examine(folderOf(path), await readCapture(folderOf(path))), options);
    }),
  );
}
