import { basename } from 'node:path';
import type { Command } from 'commander';
import { fail } from '../../common/findings/failure.js';
import { partingOf } from '../../common/trace/navigation.js';
import { effectsOf, showIds, showSubject, showValue } from '../../common/trace/text.js';
import {
  MAX_WATCHES,
  traceOptionsSchema,
  type Trace,
  type TraceOptions,
  type TraceStep,
} from '../../common/trace/trace.js';
import { detailsOf, type Respond } from './answer.js';
import { each, refuseOption, wholeNumber } from './option-values.js';
import { addTarget, requestOf, type TargetOptions } from './target.js';

const NAMED_WRITERS = 8;

type Options = TargetOptions & Omit<TraceOptions, 'at' | 'slice'> & { at?: number[]; beside?: number[] };

const parseIds = (text: string): number[] =>
  traceOptionsSchema.shape.workItem.safeParse(text.split(',').map((each) => (each.trim() ? Number(each) : NaN))).data ??
  refuseOption('one to three whole numbers, such as 12,40');

const placeOf = ({ file, line }: TraceStep): string => (file ? `${basename(file)}:${line}` : String(line));

function showSteps({ steps }: Trace): string[] {
  const width = steps.reduce((most, step) => Math.max(most, placeOf(step).length), 0);
  const watched: Record<string, string> = {};
  return steps.flatMap((step) => {
    const changed = Object.entries(step.watches ?? {})
      .filter(([expression, value]) => watched[expression] !== (watched[expression] = showValue(value)))
      .map(([expression]) => `watch ${expression}: ${watched[expression]}`);
    const title = step.kind === 'enter' ? [`${step.function}()`] : step.kind === 'barrier' ? ['barrier'] : [];
    const local = Object.entries(step.local ?? {}).map(([name, value]) => `${name} = ${showValue(value)}`);
    const words = [...title, ...effectsOf(step), ...local, ...changed].join('   ');
    return `${placeOf(step).padStart(width)}  ${'  '.repeat(step.depth)}${words}`.trimEnd();
  });
}

function showWriters({ writers, output, at }: Trace, isTable: boolean): string[] {
  if (!writers || writers.count < 2) return [];
  const named = writers.workItems.slice(0, NAMED_WRITERS).map(showIds).join(', ');
  const more = writers.count > NAMED_WRITERS ? ', …' : '';
  const place = isTable ? `row ${at!.x}` : showIds([at!.x, at!.y, at!.z].slice(0, at!.z ? 3 : 2));
  return [`${writers.count} work-items write ${output} at ${place}: ${named}${more}`];
}

function showParting(trace: Trace, other: Trace, index: number | undefined): string {
  const [own, others] = [trace, other].map(({ steps }) => steps[index ?? -1]);
  if (!own || !others) return `Work-item ${showIds(other.workItem)} takes the same way.`;
  const [here, there] = [own, others].map((step) => effectsOf(step).join(', '));
  return `Work-item ${showIds(other.workItem)} goes another way at line ${placeOf(own)}, step ${index}: ${here} here, and ${there} there.`;
}

export function addTrace(program: Command, respond: Respond): void {
  addTarget(program.command('trace').description('record the run of the work-item that writes a pixel'))
    .option('--at <x,y[,z]>', 'a pixel of the output, or a row of a table', parseIds)
    .option('--output <name>', 'the output that the pixel is of (default: the result)')
    .option('--pass <name>', 'the pass to trace (default: the one that makes the output)')
    .option('--work-item <x,y,z>', 'by its global ids (default: the first that writes the pixel)', parseIds)
    .option('--in-repeat <number>', 'which launch of a pass that repeats, from 0', wholeNumber)
    .option('--in-round <number>', "which round of the pass's loop, from 0", wholeNumber)
    .option('--watch <expression>', 'an expression to work out after each step', each(String))
    .option('--beside <x,y,z>', 'another work-item, to see where the two part ways', parseIds)
    .action((target: string, options: Options) =>
      respond(async (engine) => {
        const { at: [x, y, z] = [], output, pass, workItem, inRepeat, inRound, watch = [], beside } = options;
        if (x === undefined && !workItem)
          fail('usage', {
            message: 'Neither a pixel nor a work-item is given.',
            fix: 'Add --at X,Y or --work-item X,Y.',
          });
        if (watch.length > MAX_WATCHES)
          fail('usage', { message: `${watch.length} expressions are watched.`, fix: `Watch at most ${MAX_WATCHES}.` });
        const request = await requestOf(target, options);
        const asked = {
          at: x === undefined ? undefined : { x, y, z },
          output,
          pass,
          workItem,
          inRepeat,
          inRound,
          watch,
        };
        const report = await engine.trace(request, asked);
        const { trace, findings } = report;
        if (!trace) return { findings, text: '', details: detailsOf(report) };
        const second = beside && (await engine.trace(request, { ...asked, workItem: beside, inRepeat: trace.repeat }));
        const parting = second?.trace && partingOf(trace, second.trace);
        const lines = [
          showSubject(trace),
          ...showWriters(trace, y === undefined),
          ...trace.watches.flatMap(({ expression, problem }) =>
            problem ? `${expression} is not watched. ${problem}` : [],
          ),
          ...showSteps(trace),
          ...(second?.trace ? [showParting(trace, second.trace, parting)] : []),
        ];
        return {
          findings: [...findings, ...(second && !second.trace ? second.findings : [])],
          text: `${lines.join('\n')}\n`,
          details: { ...detailsOf(report), trace, beside: second?.trace, parting },
        };
      }),
    );
}
