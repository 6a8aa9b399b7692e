/** From one pass of a request to its built kernel and launch plan. */
import { dirname, resolve } from 'node:path';
import { parseBuildOptions } from '../../../common/bindings/build-options.js';
import { pictureIn } from '../../../common/bindings/binding.js';
import type { Directives } from '../../../common/bindings/directives.js';
import type { Subject } from '../../../common/checks/subject.js';
import { attempt, fail, Failure, type Outcome } from '../../../common/findings/failure.js';
import { hasErrors } from '../../../common/findings/finding.js';
import { chooseFeed } from '../../../common/pipeline/feed.js';
import { directivesOf, type PassLine } from '../../../common/pipeline/passes.js';
import type { Upstream } from '../../../common/pipeline/upstream.js';
import { checkBeforeBuild, isWanted, resolveDefinitions, withRanges } from '../../../common/plan/definitions.js';
import { chooseBindings, peekBinding, statedBindings, type ChosenBindings } from '../../../common/plan/infer.js';
import {
  checkNames,
  checkSwitches,
  findKernel,
  refuseHidden,
  refuseKernel,
} from '../../../common/plan/kernel-choice.js';
import { chooseLaunch } from '../../../common/plan/launch.js';
import type { Measurements } from '../../../common/plan/layout.js';
import { matrixDefinitions } from '../../../common/plan/matrix-definitions.js';
import { planPass } from '../../../common/plan/pass.js';
import type { PictureSource } from '../../../common/plan/plan.js';
import type { PassFacts } from '../../../common/plan/resolver.js';
import { definitionRow, derivedRow } from '../../../common/plan/table.js';
import type { PassReport } from '../../../common/run/report.js';
import type { PassRequest } from '../../../common/run/request.js';
import { explainBuildLog } from '../../../common/source/build-log/explain.js';
import type { KernelFacts } from '../../../common/source/facts.js';
import { isBeyond, type Source } from '../../../common/source/read.js';
import { BuildError, type Kernel } from '../../opencl/index.js';
import type { Build, BuildRequest } from '../build/programs.js';
import { sourceOf } from '../build/sources.js';
import { measureStructs } from '../build/structs.js';
import type { Bench } from './bench.js';
import { pairedRef } from './paired.js';
import type { Work } from './work.js';

export interface Pass {
  work: Work;
  bench: Bench;
  request: PassRequest;
  /** What the step is fed. */
  input?: PictureSource;
  original?: PictureSource;
  /** Where the source has several passes: this one's line, what their names start with, and the results before it. */
  line?: PassLine;
  prefix?: string;
  before?: string;
  lastPicture?: string;
  report: PassReport;
}

export interface PreparedPass extends Pass, Subject {
  compiled: Kernel;
  build: BuildRequest;
  directives: Directives;
  /** What the plan was made from. */
  facts: PassFacts;
}

const layouts = new WeakMap<KernelFacts, Map<string, Measurements>>();

function upstreamOf({ work, input, original, prefix, before, lastPicture }: Pass): Upstream {
  return {
    fed: input,
    original,
    before,
    lastPicture,
    output: (name) => work.made.output(name, prefix),
    element: (name, index, member) => work.made.element(name, index, member, prefix),
  };
}

function readerOf({ work, bench, request }: Pick<Pass, 'work' | 'bench' | 'request'>) {
  const { folder = '.' } = work.job.request;
  const options = parseBuildOptions(request.buildOptions ?? '');
  const includeFolders = [...(request.includeFolders ?? []), ...options.includeFolders].map((each) =>
    resolve(folder, each),
  );
  const read = (defines: Record<string, string>) =>
    sourceOf({ text: request.source, file: request.file, defines, includeFolders, device: bench.device });
  return { read, stated: { ...options.defines, ...request.defines }, options: options.others };
}

/** A step's source with only the definitions that the request states, which is enough to find its passes. */
export function readStep(step: Pick<Pass, 'work' | 'bench' | 'request'>): Source {
  const { read, stated } = readerOf(step);
  return read(stated);
}

/** The pass's definitions, and whether it is to run at all. */
async function define(pass: Pass) {
  const { work, request, line, prefix } = pass;
  const { read, stated, options } = readerOf(pass);
  const first = read(stated);
  const { bindings = {}, launch = {} } = request;
  const texts = [
    ...first.annotations.map(({ text }) => text),
    ...[bindings, launch, stated].flatMap((each) => Object.values(each)),
  ];
  await work.made.fetchValues(texts, prefix);
  const kernel = findKernel(first.kernels, request.kernel, work.job.request.preview ?? false);
  const directives = directivesOf(first, kernel, line);
  const given = statedBindings(bindings, directives);
  const files = await openFiles(pass, given);
  const known = { directives, given, files, upstream: upstreamOf(pass), device: pass.bench.device };
  const own = resolveDefinitions(stated, known);
  const derived = matrixDefinitions(first, kernel, own, known);
  const defines = { ...derived, ...own };
  return { read, stated, options, known, defines, derived, wanted: isWanted(defines, known) };
}

/** `// @param` lines can change what the preprocessor keeps, so a source that has any is read again with them. */
function readWithDefinitions({ read, stated, options, known, defines, derived }: Awaited<ReturnType<typeof define>>) {
  checkBeforeBuild(defines, known);
  const source = read(defines);
  const build = { text: source.driverText, defines, languageVersion: source.languageVersion, options };
  const rows = [...withRanges(defines, known).param].map(([name, directive]) =>
    definitionRow(name, directive, stated[name], defines[name] ?? ''),
  );
  const derivedRows = Object.keys(derived)
    .filter((name) => !known.directives.param.has(name))
    .map((name) => derivedRow(name, stated[name], defines[name]!));
  return { source, build, rows: [...rows, ...derivedRows] };
}

/** Builds under the build's deadline, and counts the time. */
export async function buildFor({ work, bench }: Pass, request: BuildRequest): Promise<Build> {
  let started: number | undefined;
  const build = await bench.programs.build(request, () => {
    started = performance.now();
    work.enter('building');
  });
  if (started !== undefined) {
    work.buildMs += performance.now() - started;
    work.enter('preparing');
  }
  return build;
}

async function buildSource(pass: Pass, source: Source, request: BuildRequest): Promise<Build> {
  pass.report.includes = source.includes.map(({ file }) => file);
  for (const path of pass.report.includes) pass.work.noteRead(path);
  if (hasErrors(source.findings)) throw new Failure(source.findings);
  const build = await buildFor(pass, request);
  pass.report.buildLog = build.log;
  const { outcome } = build;
  const findings = explainBuildLog(build.log, source, !(outcome instanceof BuildError));
  if (outcome instanceof BuildError) throw new Failure(findings);
  pass.work.tell([...source.findings, ...findings.filter((each) => !isBeyond(source, pass.report.kernel, each))]);
  return build;
}

function checkSignature(kernel: KernelFacts, compiled: Kernel): void {
  const [read, built] = [kernel.parameters, compiled.parameters].map((each) => each.map(({ name }) => name).join(', '));
  if (read === built) return;
  fail('source-not-understood', {
    message: `The driver builds ${kernel.name}(${built}), and Kernelscope reads ${kernel.name}(${read}).`,
    fix: 'If the signature depends on a macro that only this driver defines, define it with -D too.',
    line: kernel.place.line,
  });
}

/** A path in a source's comment starts from the source's folder. */
async function openFiles(
  { work, request }: Pass,
  bindings: ChosenBindings,
): Promise<Map<string, Outcome<PictureSource>>> {
  const { folder = '.', region } = work.job.request;
  const whole = work.report.input?.info;
  const files = new Map<string, Outcome<PictureSource>>();
  for (const [name, { text, origin }] of bindings) {
    const binding = text.includes('file') ? pictureIn(peekBinding(text)) : undefined;
    if (binding?.kind !== 'file') continue;
    const from = origin === 'source' && request.file ? dirname(request.file) : folder;
    const opened = await attempt(async (): Promise<PictureSource> => {
      const ref = await pairedRef(work, binding.path, from);
      if (ref.kind === 'file') work.noteRead(ref.path);
      const { width, height, channels, type } = (await work.store.picture(ref)).picture;
      // A second picture of the input's size is cut to the same region, so that their pixels still meet.
      const isCut = region && whole?.width === width && whole.height === height;
      return isCut
        ? { ref, region, shape: { width: region.width, height: region.height, channels, type } }
        : { ref, shape: { width, height, channels, type } };
    });
    files.set(name, opened);
  }
  return files;
}

/**
 * Fills in the pass's report as it goes, and rejects with a `Failure` where it cannot go on. It gives nothing for a
 * pass whose `// @when` is 0.
 */
export async function preparePass(pass: Pass): Promise<PreparedPass | undefined> {
  const { work, bench, request, report } = pass;
  const { preview = false } = work.job.request;
  const defined = await define(pass);
  if (!defined.wanted) return undefined;
  const { source, build, rows } = readWithDefinitions(defined);
  const found = findKernel(source.kernels, request.kernel, preview && !pass.line);
  report.kernels = source.kernels.map(({ name }) => name);
  report.kernel = found?.name ?? '';
  if (!found) refuseHidden(source, request.kernel, pass.line?.line);
  const built = await buildSource(pass, source, build);
  const kernel = found ?? refuseKernel(source.kernels, request.kernel, pass.line?.line);
  const compiled = built.kernel(kernel.name);
  checkSignature(kernel, compiled);
  const structs =
    layouts.get(kernel) ??
    (await measureStructs(bench.context, kernel, (text) => buildFor(pass, { ...build, text: build.text + text })));
  layouts.set(kernel, structs);

  const directives = directivesOf(source, kernel, pass.line);
  const given = statedBindings(request.bindings ?? {}, directives);
  const upstream = upstreamOf(pass);
  const feed = chooseFeed(kernel, given, upstream);
  const bindings = chooseBindings(kernel, given, feed, preview);
  const settings = new Map([...given].filter(([name]) => directives.let.has(name) && !bindings.has(name)));
  const launch = chooseLaunch(kernel, request.launch ?? {}, directives, bindings);
  const files = await openFiles(pass, bindings);
  const { device } = bench;
  const facts = {
    kernel,
    directives: withRanges(build.defines, { directives, given, files, upstream, device }),
    bindings,
    settings,
    launch,
    defines: build.defines,
    device,
    upstream,
    feed,
    files,
    structs,
  };
  const planned = planPass(facts);
  report.arguments = [...planned.rows, ...rows];
  report.launch = planned.launch;
  report.input = planned.input && work.describe(planned.input);
  const findings = [
    ...checkNames(given, kernel, source.kernels, directives, preview),
    ...checkSwitches(source, kernel),
    ...planned.findings,
  ];
  if (!planned.plan || hasErrors(findings)) throw new Failure(findings);
  work.tell(findings);
  return { ...pass, plan: planned.plan, kernel, source, device, compiled, build, directives, facts };
}
