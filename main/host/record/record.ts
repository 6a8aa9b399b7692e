/** Makes the recording of a job whose passes have all run. */
import { parseExpression } from '../../../common/bindings/expression.js';
import type { LaunchField } from '../../../common/findings/finding.js';
import { OPENCV_MULTIPLES, parseSizes, splitRepeat } from '../../../common/plan/launch.js';
import { memoryOf } from '../../../common/plan/plan.js';
import type { RecordedLaunch, RecordedPass, Recording } from '../../../common/run/recording.js';
import type { RunReport } from '../../../common/run/report.js';
import { PREAMBLE } from '../../../common/source/syntax/driver-text.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import { Arguments } from './arguments.js';
import { agreeing, Formulas, ifPossible, whole } from './formulas.js';
import { recastToResult } from './recast.js';
import { Resources } from './resources.js';

/** A source without includes stays as the user wrote it. */
function sourceOf({ source, request, kernel }: ReadyPass): RecordedPass['source'] {
  const { label, text } = source.syntax.files[0]!;
  return {
    name: request.file ? label : kernel.name,
    text: source.includes.length ? source.driverText.slice(PREAMBLE.length) : text,
  };
}

/** Numbers keep their formulas; the rest are the compiler's to read. */
function definitionsOf({ build }: ReadyPass, formulas: Formulas): RecordedPass['definitions'] {
  return Object.entries(build.defines).map(([name, text]) => {
    const isNumber = /^\(?-?(0|[1-9]\d{0,14}|\d(\.\d+)?e[-+]\d+f)\)?$/.test(text);
    const value = isNumber ? ifPossible(() => formulas.resolver.value(name)) : undefined;
    const isSame = value !== undefined && Number(value) === parseFloat(text.replace('(', ''));
    const keepsType = typeof value === 'bigint' || !Number.isInteger(value);
    return { name, value: isSame && keepsType ? formulas.name(name, value) : text };
  });
}

function launchOf({ plan }: ReadyPass, formulas: Formulas): RecordedLaunch {
  const { asked, offset, repeat, written } = plan.launch;
  const sizes = (field: LaunchField, values: number[]) => {
    const expressions = parseSizes(written[field].text);
    return values.map((value, i) => agreeing(formulas.of(expressions[i]), BigInt(value)));
  };
  const local = formulas.localSize();
  const byOpenCv = OPENCV_MULTIPLES[asked.length - 1]!.map((multiple, i) => whole(asked[i] === 1 ? 1 : multiple));
  const { times } = splitRepeat(written.repeat.text);
  return {
    global: sizes('global', asked),
    multiples: { exact: undefined, local, opencv: local ?? byOpenCv }[written.round],
    roundsAsOpenCv: written.round === 'opencv' || (written.round === 'local' && local !== undefined),
    local,
    offset: offset?.some(Boolean) ? sizes('offset', offset) : undefined,
    repeat: repeat && {
      count: agreeing(times ? formulas.of(parseExpression(times)) : undefined, BigInt(repeat.count)),
      flag: repeat.flag && memoryOf(plan, repeat.flag)!.name,
    },
  };
}

export async function record(all: RunReport, ran: ReadyPass[]): Promise<Recording> {
  const resources = new Resources(ran[0]?.run.inputs);
  const recording: Recording = {
    deviceName: all.device!.name,
    passes: [],
    skipped: all.passes.filter(({ skipped }) => skipped).map(({ name }) => name),
    results: [],
  };
  for (const pass of ran) {
    const { plan, run, build } = pass;
    const { report, label } = pass.reporter;
    const prefix = label ? `${label}.` : '';
    const formulas = new Formulas(pass, resources);
    const recorder = new Arguments(pass, formulas, resources);
    const recorded: RecordedPass = {
      name: prefix ? report.name : plan.kernel,
      kernel: plan.kernel,
      source: sourceOf(pass),
      definitions: definitionsOf(pass, formulas),
      options: build.options.join(' '),
      arguments: [],
      launch: launchOf(pass, formulas),
      outputs: [],
    };
    for (const argument of plan.arguments) recorded.arguments.push(await recorder.record(argument));
    for (const { name, argument } of plan.outputs) {
      const { memory } = memoryOf(plan, argument)!;
      const known = recorded.outputs.find((each) => each.argument === argument)?.resource;
      const resource = resources.addOutput(prefix + name, memory, known);
      if (!known) recorded.outputs.push({ argument, resource });
      recording.results.push({ name: prefix + name, resource, recast: recastToResult(memory) });
    }
    recording.passes.push(recorded);
  }
  return recording;
}
