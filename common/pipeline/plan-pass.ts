/** The planner's two stages for a pass: the definitions that it is built with, and then its plan. Both are pure. */
import { isTrue } from '../bindings/arithmetic.js';
import type { Directives } from '../bindings/directives.js';
import type { Known } from '../bindings/formula.js';
import { checkBeforeLaunch } from '../checks/before-launch.js';
import type { KernelLimits } from '../checks/planned-launch.js';
import type { DeviceInfo } from '../device.js';
import type { Outcome } from '../findings/failure.js';
import { hasErrors } from '../findings/finding.js';
import { checkBeforeBuild, conditionOf, resolveDefinitions, withRanges } from '../plan/definitions.js';
import { geometryOf } from '../plan/geometry/geometry.js';
import { chooseBindings, statedBindings } from '../plan/infer.js';
import { checkNames, checkSwitches, findKernel } from '../plan/kernel-choice.js';
import { chooseLaunch } from '../plan/launch.js';
import type { Measurements } from '../plan/layout.js';
import { matrixDefinitions } from '../plan/matrix-definitions.js';
import { markOverwritten } from '../plan/overwritten.js';
import { planPass, type PlannedPass } from '../plan/pass.js';
import type { PictureSource } from '../plan/plan.js';
import { definitionRow, derivedRow } from '../plan/table.js';
import type { ArgumentRow } from '../run/report.js';
import type { PassRequest } from '../run/request.js';
import type { KernelFacts } from '../source/facts.js';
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
}

/** What the build has shown. */
export interface BuiltKernel {
  source: Source;
  kernel: KernelFacts;
  compiled: KernelLimits;
  structs: Map<string, Measurements>;
  device: DeviceInfo;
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
  upstream: Upstream,
): Definitions | undefined {
  const { request, preview, stated, files } = order;
  const kernel = findKernel(source.kernels, request.kernel, preview);
  const known = { ...givenBindings(order, source, kernel), kernel, files, upstream, device };
  const { texts: own, formulas } = resolveDefinitions(stated, known);
  const derived = matrixDefinitions(source, kernel, own, known);
  const defines = { ...derived, ...own };
  const condition = conditionOf(defines, known);
  if (condition && !isTrue(condition.value)) return undefined;
  checkBeforeBuild(defines, known);
  const rows = [...withRanges(defines, known).param].map(([name, directive]) =>
    definitionRow(name, directive, stated[name], defines[name] ?? ''),
  );
  const derivedRows = Object.keys(derived)
    .filter((name) => !known.directives.param.has(name))
    .map((name) => derivedRow(name, stated[name], defines[name]!));
  return { defines, formulas, condition, rows: [...rows, ...derivedRows] };
}

/** The plan is missing if the bindings do not resolve. The checks before a launch may still find errors in one. */
export function planBuiltPass(
  order: PassOrder,
  { defines, formulas, condition, rows }: Definitions,
  built: BuiltKernel,
  upstream: Upstream,
): PlannedPass & { directives: Directives } {
  const { request, preview, files } = order;
  const { source, kernel, device, compiled, structs } = built;
  const { directives, given } = givenBindings(order, source, kernel);
  const feed = chooseFeed(kernel, given, upstream);
  const reach = source.syntax.reaches.get(kernel.name)!;
  const named = chooseBindings(kernel, given, feed, preview);
  const launch = chooseLaunch(kernel, request.launch ?? {}, directives, named);
  const question = {
    kernel,
    bindings: named,
    input: feed.parameter,
    picture: upstream.fed?.shape,
    launch,
  };
  const geometry = geometryOf(question, reach, defines);
  const bindings = geometry.bindings.size ? chooseBindings(kernel, given, feed, preview, geometry.bindings) : named;
  const facts = {
    kernel,
    directives: withRanges(defines, { directives, given, kernel, files, upstream, device }),
    bindings,
    settings: new Map([...given].filter(([name]) => directives.let.has(name) && !bindings.has(name))),
    formats: geometry.formats,
    covering: geometry.global,
    launch: chooseLaunch(kernel, request.launch ?? {}, directives, bindings, geometry.global),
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
    ...checkNames(given, kernel, source.kernels, directives, preview),
    ...checkSwitches(source, kernel),
    ...geometry.findings,
    ...planned.findings,
  ];
  const plan =
    planned.plan && !hasErrors(findings) ? markOverwritten({ ...planned.plan, condition }, kernel, reach) : undefined;
  if (plan) findings.push(...checkBeforeLaunch({ ...built, plan, directives }));
  return { ...planned, plan, findings, rows: [...planned.rows, ...rows], directives: facts.directives };
}
