/** The planner's two stages for a pass: the definitions that it is built with, and then its plan. Both are pure. */
import { isTrue } from '../bindings/arithmetic.js';
import type { Directives } from '../bindings/directives.js';
import type { Known } from '../bindings/formula.js';
import { checkBeforeLaunch } from '../checks/before-launch.js';
import type { PlannedLaunch } from '../checks/planned-launch.js';
import type { DeviceInfo } from '../device.js';
import type { Outcome } from '../findings/failure.js';
import { hasErrors } from '../findings/finding.js';
import { addedSizes, clijGeometry, reachesOtherSlices } from '../plan/clij/geometry.js';
import { asksForDepth, clijDefinitions } from '../plan/clij/macros.js';
import { checkBeforeBuild, conditionOf, knowsDepth, resolveDefinitions, withRanges } from '../plan/definitions.js';
import { accessesOf, geometryOf, indexingIn } from '../plan/geometry/geometry.js';
import { provedHalo } from '../plan/halo.js';
import { chooseBindings, statedBindings } from '../plan/infer.js';
import { checkNames, checkSwitches, findKernel } from '../plan/kernel-choice.js';
import { chooseLaunch } from '../plan/launch.js';
import type { Measurements } from '../plan/layout.js';
import { haloOverRounds } from '../plan/loop.js';
import { matrixDefinitions } from '../plan/matrix-definitions.js';
import { markOverwritten } from '../plan/overwritten.js';
import { planPass, type PlannedPass } from '../plan/pass.js';
import type { PassPlan, PictureSource } from '../plan/plan.js';
import type { PassFacts } from '../plan/resolver.js';
import { countSlices, sliceOf, sliceView } from '../plan/slices.js';
import { affineOfOutput, spacingOfOutput } from '../plan/spacing.js';
import { definitionRow, derivedRow } from '../plan/table.js';
import { sliceCounters, takesVolume } from '../plan/third-dimension.js';
import type { ArgumentRow } from '../run/report.js';
import type { PassRequest } from '../run/request.js';
import type { KernelFacts } from '../source/facts.js';
import type { Reach } from '../source/analysis/reach.js';
import type { Source } from '../source/read.js';
import { chooseFeed } from '../plan/feed.js';
import { directivesOf, type PassLine } from './passes.js';
import type { Upstream } from '../plan/upstream.js';

/** What is asked of a pass, as plain data. */
export interface PassOrder {
  request: PassRequest;
  line?: PassLine;
  preview: boolean;
  /** The request's definitions, with those among its build options. */
  stated: Record<string, string>;
  /** The picture of each parameter that is bound to `file(…)`. */
  files: Map<string, Outcome<PictureSource>>;
}

export interface Definitions {
  defines: Record<string, string>;
  /** Of those that are numbers. */
  formulas: ReadonlyMap<string, Known>;
  condition?: Known;
  rows: ArgumentRow[];
  /** Those of the volumes and tables whose values they rest on. */
  slices: number[];
  /** Set for a source in CLIJ's dialect, whose macros leave no trace of this in the built kernel. */
  clij?: { asksForDepth: boolean };
}

/** What the build has shown. */
export interface BuiltKernel extends Pick<PlannedLaunch, 'source' | 'kernel' | 'compiled' | 'device'> {
  structs: Map<string, Measurements>;
}

export function givenBindings(
  { request, line }: Pick<PassOrder, 'request' | 'line'>,
  source: Source,
  kernel?: KernelFacts,
) {
  const directives = directivesOf(source, kernel, line);
  return { directives, given: statedBindings(request.bindings ?? {}, directives) };
}

/** `source` is read with the stated definitions alone. It gives nothing for a pass whose `// @when` is 0. */
export function definePass(
  order: PassOrder,
  source: Source,
  device: DeviceInfo,
  whole: Upstream,
): Definitions | undefined {
  const upstream = sliceView(whole);
  const { request, preview, stated, files } = order;
  const kernel = findKernel(source.kernels, request.kernel, preview);
  const known = { ...givenBindings(order, source, kernel), kernel, files, upstream, device };
  const { texts: own, formulas } = resolveDefinitions(stated, known);
  const derived = matrixDefinitions(source, kernel, own, known);
  const macros = clijDefinitions(source, known);
  const clij = Object.keys(macros).length ? { asksForDepth: asksForDepth(source, kernel) } : undefined;
  const defines = { ...macros, ...derived, ...own };
  const condition = conditionOf(defines, known);
  if (condition && !isTrue(condition.value)) return undefined;
  checkBeforeBuild(defines, known);
  const rows = [...withRanges(defines, known).param].map(([name, directive]) =>
    definitionRow(name, directive, stated[name], defines[name] ?? ''),
  );
  const derivedRows = Object.keys(derived)
    .filter((name) => !known.directives.param.has(name))
    .map((name) => derivedRow(name, stated[name], defines[name]!));
  return { defines, formulas, condition, rows: [...rows, ...derivedRows], slices: [...upstream.counts], clij };
}

const slicesOfFiles = (files: PassOrder['files']): PassOrder['files'] =>
  new Map([...files].map(([name, file]) => [name, file.ok ? { ...file, value: sliceOf(file.value, 0) } : file]));

/** Adds what follows from a whole plan: the outputs' spacing, the halo, and the fills that can be spared. */
function completed(plan: PassPlan, { input, spacing }: PlannedPass, facts: PassFacts, reach: Reach): PassPlan {
  const { kernel, upstream, launch } = facts;
  const known = {
    kernel,
    input: input?.shape,
    fed: upstream.fed?.shape,
    stated: spacing,
    indexing: () => (launch.global.origin === 'source' ? undefined : indexingIn(reach)),
  };
  const outputs = plan.outputs.map((each) => {
    const spacing = spacingOfOutput(plan, each.name, known);
    return { ...each, spacing, affine: affineOfOutput(plan, each.name, spacing, known.fed) };
  });
  const halo = facts.directives.halo ? plan.halo : input && provedHalo(plan, reach, input.shape);
  return markOverwritten({ ...plan, outputs, halo: haloOverRounds(halo, plan.loop) }, kernel, reach);
}

/** The plan is missing if the bindings do not resolve. The checks before a launch may still find errors in one. */
export function planBuiltPass(
  order: PassOrder,
  { defines, formulas, condition, rows, slices: defined, clij }: Definitions,
  built: BuiltKernel,
  whole: Upstream,
): PlannedPass & { directives: Directives } {
  const { request, preview } = order;
  const { launch: asked = {} } = request;
  const { source, kernel, device, compiled, structs } = built;
  const { directives, given } = givenBindings(order, source, kernel);
  const feed = chooseFeed(kernel, given, whole);
  const reach = source.syntax.reaches.get(kernel.name)!;
  const counters = sliceCounters(kernel, reach, given);
  const isTaken = kernel.parameters.some(({ name }) => name === 'depth' && !counters.has(name) && !given.has(name));
  const hasWord = !isTaken && knowsDepth(given, defines);
  const deep = { counters, word: hasWord || !feed.parameter ? 'depth' : `depth(${feed.parameter})` };
  const added = [...addedSizes(kernel)].map(([name, { picture, side }]) => [name, `${side}(${picture})`] as const);
  const named = chooseBindings(kernel, given, feed, deep, preview, new Map(added));
  const settings = new Map([...given].filter(([name]) => directives.let.has(name) && !named.has(name)));
  const declared = { kernel, reach, directives, bindings: named, settings, launch: asked, knowsDepth: hasWord };
  const isVolume =
    clij && !directives.axes
      ? clij.asksForDepth || reachesOtherSlices(accessesOf(reach))
      : takesVolume({ ...declared, depth: whole.fed?.shape.depth ?? 1, channels: whole.fed?.shape.channels });
  const view = isVolume && !whole.planes ? undefined : sliceView(whole);
  const [upstream, files] = view ? [view, slicesOfFiles(order.files)] : [whole, order.files];
  const depth = isVolume ? deep.word : undefined;
  const question = {
    kernel,
    bindings: named,
    input: feed.parameter,
    picture: upstream.fed?.shape,
    launch: chooseLaunch(kernel, asked, directives, named, undefined, depth),
    depth,
  };
  const geometry = clij ? clijGeometry(question, accessesOf(reach)) : geometryOf(question, reach, defines);
  const bindings = geometry.bindings.size
    ? chooseBindings(kernel, given, feed, deep, preview, new Map([...added, ...geometry.bindings]))
    : named;
  const facts = {
    kernel,
    directives: withRanges(defines, { directives, given, kernel, files, upstream, device }),
    bindings,
    settings,
    formats: geometry.formats,
    sizes: geometry.sizes,
    covering: geometry.global,
    launch: chooseLaunch(kernel, asked, directives, bindings, geometry.global, depth),
    takesVolume: isVolume,
    defines,
    definitionFormulas: formulas,
    device,
    compiled,
    upstream,
    feed,
    files,
    structs,
  };
  const planned = planPass(facts);
  const findings = [
    ...checkNames(given, kernel, source, directives, preview),
    ...checkSwitches(source, kernel),
    ...geometry.findings,
    ...planned.findings,
  ];
  let plan = hasErrors(findings) ? undefined : planned.plan;
  if (plan) {
    const slices = view && countSlices(plan, planned.input, [...view.counts, ...defined]);
    plan = completed({ ...plan, condition, slices }, planned, facts, reach);
    findings.push(...checkBeforeLaunch({ ...built, plan, directives }));
  }
  return { ...planned, plan, findings, rows: [...planned.rows, ...rows], directives: facts.directives };
}
