/** The options that look inside a kernel. */
import type { Command } from 'commander';
import { fail } from '../../common/findings/failure.js';
import { nameOfStep } from '../../common/project/step-names.js';
import { MAX_PROBES, probeSchema, runRequestSchema, type Probe, type RunRequest } from '../../common/run/request.js';
import { each, fitting, refuseOption } from './option-values.js';

type GivenProbe = Probe & { stepName?: string };

export interface ProbeOptions extends Pick<RunRequest, 'printAt'> {
  probe?: GivenProbe[];
}

function parseProbe(text: string): GivenProbe {
  const [, stepName, line, expression, visit] = /^(?:(\D[^:]*):)?(\d+):(.+?)(?:@(\d+))?$/s.exec(text) ?? [];
  const probe = probeSchema.safeParse({ line: Number(line), expression, visit: visit && Number(visit) }).data;
  return probe ? { ...probe, stepName } : refuseOption('[STEP:]LINE:EXPRESSION[@TIME], such as 12:sum');
}

function parsePixel(text: string): RunRequest['printAt'] {
  const [, x, y = 0, z] = /^\s*(\d+)\s*(?:,\s*(\d+)\s*(?:,\s*(\d+)\s*)?)?$/.exec(text) ?? [];
  const pixel = { x: Number(x), y: Number(y), ...(z && { z: Number(z) }) };
  return fitting(runRequestSchema.shape.printAt, pixel, 'X,Y or X,Y,Z in whole pixels');
}

export function addProbe(command: Command): Command {
  return command
    .option(
      '--probe <line:expression>',
      'record a value of every work-item, as the output probe, then probe2, …',
      each(parseProbe),
    )
    .option('--print-at <x,y[,z]>', 'let only the work-item of this pixel print', parsePixel);
}

function probeIn(request: RunRequest, { stepName, ...probe }: GivenProbe): Probe {
  const names = request.passes.map(nameOfStep);
  const step = stepName === undefined ? undefined : names.indexOf(stepName);
  if (step === -1)
    fail('usage', { message: `--probe names ${stepName}, which is no step.`, fix: `Name one of ${names.join(', ')}.` });
  return { ...probe, step };
}

export function withProbe(request: RunRequest, { probe: given, printAt }: ProbeOptions): RunRequest {
  if (!given) return { ...request, printAt };
  if (given.length > MAX_PROBES)
    fail('usage', { message: `--probe is given ${given.length} times.`, fix: `Give at most ${MAX_PROBES}.` });
  return { ...request, printAt, probe: given.map((each) => probeIn(request, each)) };
}
