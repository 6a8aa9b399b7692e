/** Gathers the plans of passes that have run, with the pictures that go into them and pass between them. */
import { fail } from '../../../../common/findings/failure.js';
import { nameOfOutput, outputId } from '../../../../common/ids.js';
import { keptIn } from '../../../../common/maps.js';
import { carriesOver, memoriesOf, type MemoryArgument } from '../../../../common/plan/plan.js';
import { madeBy } from '../../../../common/plan/slices.js';
import { keyOfSource, type RecordedPass, type Recording, type Resource } from '../../../../common/recording.js';
import type { RunReport } from '../../../../common/run/report.js';
import { PREAMBLE } from '../../../../common/source/syntax/driver-text.js';
import { sizeTypeMacros } from '../../../../common/source/syntax/size-types.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { pixelsOf } from '../../pixels/crop.js';
import { toDevice } from '../../pixels/to-device.js';
import { recastBetween, recastToResult } from './recast.js';

/** A source without includes stays as the user wrote it. */
function sourceOf({ source, request, kernel }: ReadyPass): RecordedPass['source'] {
  const { label, text } = source.syntax.files[0]!;
  return {
    name: request.file ? label : kernel.name,
    text: source.includes.length ? source.driverText.slice(PREAMBLE.length) : sizeTypeMacros(source.syntax.unit) + text,
  };
}

function obstacleIn(pass: ReadyPass): string | undefined {
  const { plan } = pass;
  const memories = memoriesOf(plan).map(({ memory }) => memory);
  const odd = plan.arguments.find((each) => each.kind === 'null' || (each.kind === 'same' && each.part));
  if (odd) return `has ${odd.name} bound to ${odd.binding}`;
  if (plan.slices && carriesOver(plan)) return 'takes previous(…) from slice to slice';
  if (memories.some(({ imageType }) => imageType === 'image1d_buffer_t')) return 'takes an image1d_buffer_t';
  return memories.some(({ format, depth }) => format.planar && (depth ?? plan.slices))
    ? 'takes a volume whose channels lie in planes'
    : undefined;
}

function checkExportable(pass: ReadyPass): void {
  const obstacle = obstacleIn(pass);
  if (!obstacle) return;
  fail('export-unsupported', {
    message: `${pass.plan.kernel} ${obstacle}, which an exported program cannot do.`,
    fix: 'Give that parameter plain memory of its own, or export for one slice.',
  });
}

export async function record(report: RunReport, ran: ReadyPass[]): Promise<Recording> {
  const holders: Recording['holders'] = new Map();
  const pictures = new Map<string, Resource>();

  async function startOf(pass: ReadyPass, argument: MemoryArgument): Promise<Resource | undefined> {
    const { name, initial, previous, binding } = argument;
    const memory = 'source' in initial && initial.source.slices ? madeBy(pass, name) : argument.memory;
    const { plan, run } = pass;
    const inFile = (bytes: Uint8Array): Resource => ({ kind: 'file', name, memory, bytes, binding });
    // The program runs once, so what earlier frames or pages have left is one of its inputs.
    if (previous && !plan.launch.repeat && run.executor.options.position.index > 0) {
      return inFile((await run.executor.place(pass).of(name).read()).bytes);
    }
    if (!('source' in initial)) return undefined;
    const { source } = initial;
    const from = holders.get(keyOfSource(source));
    if (initial.kind === 'earlier') return from;
    const { conversion } = initial;
    const key = JSON.stringify([
      keyOfSource(source),
      source.channel,
      memory.format,
      memory.image,
      memory.imageType,
      conversion,
    ]);
    let resource = pictures.get(key);
    if (!resource && from?.kind === 'output') {
      const recast = recastBetween(from.memory.format, memory.format, conversion, source.channel);
      resource = { kind: 'converted', name: `${from.name}_${memory.format.sample}`, memory, from, recast };
    } else if (!resource) {
      const { picture } = await run.inputs.picture(source.ref);
      resource = inFile(toDevice(pixelsOf(picture, { ...source, slices: undefined }), memory.format, conversion, name));
    }
    pictures.set(key, resource);
    holders.set(keyOfSource(source), from ?? resource);
    return resource;
  }

  const passes: RecordedPass[] = [];
  const results: Recording['results'] = [];
  for (const pass of ran) {
    const { id, plan, build, reporter } = pass;
    checkExportable(pass);
    const [starts, outputs] = [new Map<string, Resource>(), new Map<string, Resource>()];
    for (const argument of memoriesOf(plan)) {
      const start = await startOf(pass, argument);
      if (start) starts.set(argument.name, start);
    }
    for (const output of plan.outputs) {
      const ref = outputId(id, output.name);
      const name = nameOfOutput(ref);
      const memory = madeBy(pass, output.argument);
      const resource = keptIn(outputs, output.argument, (): Resource => ({ kind: 'output', name, memory }));
      holders.set(keyOfSource({ ref }), resource);
      results.push({ name, resource, recast: recastToResult(memory) });
    }
    const name = reporter.label ? reporter.report.name : plan.kernel;
    const options = build.options.join(' ');
    const { step } = reporter.report;
    const loop = pass.loop?.passes[0]!.reporter.report.name;
    passes.push({ name, step, plan, source: sourceOf(pass), options, starts, outputs, loop, carried: new Map() });
  }
  for (const [index, { plan, loop }] of ran.entries()) {
    for (const { name, carried } of memoriesOf(plan))
      if (carried) passes[index]!.carried.set(name, holders.get(keyOfSource(loop!.carried.get(carried)!))!);
  }
  const skipped = report.passes.filter((each) => each.skipped).map(({ name }) => name);
  return { deviceName: report.device!.name, passes, holders, skipped, results };
}
