import { wholePath, type Access } from '../../analysis/accesses.js';
import { flowOf } from '../../analysis/flow.js';
import type { Reach } from '../../analysis/reach.js';
import type { SamplerSettings } from '../../facts.js';
import { parsedKernel, type Source } from '../../read.js';
import { isExpression, type Expression, type FunctionNode, type Variable } from '../../syntax/tree.js';
import { Checks } from '../checks.js';
import { checkImages } from '../image-checks.js';
import type { InstrumentedKernel } from '../instrument.js';
import { restrictPrintf } from '../limit-printf.js';
import { FIRST_RECORD, OPENING, RECORD, runtime, SPARE_BYTES } from '../log.js';
import { checkLoops } from '../loop-checks.js';
import { MemoryChecks } from '../memory-checks.js';
import { keepLoopsRolled } from '../statements.js';
import { mayTileImages, recordImages } from './images.js';
import { hasValue, Marks, type Mark } from './marks.js';
import { depthsOf, StepRecorder } from './steps.js';
import { GATE, MEMBERS, observeAccess, SITE, tapeFunctions, tapeOpening } from './tape.js';
import { addWatches, recordWatches, watchedTargets } from './watches.js';

/**
 * A variant of a kernel that can find the writers of an output, and record the run of one work-item. Its accesses and
 * loops are held as in Check. It has the same name, and after its own parameters it takes:
 *
 * 1. two logs of faults in one buffer, filled with 0, each of `logBytes`: the second is that of the work-item;
 * 2. the tape;
 * 3. the map of writers: a `uint` for each cell, where the tape asks for it;
 * 4. for each of `sizedParameters`, the size in bytes of what is bound to it, as a `ulong`.
 */
export interface TracedKernel extends InstrumentedKernel {
  reach: Reach;
  marks: Mark[];
  /** By their sites. */
  accesses: Map<number, Access>;
  /** By the numbers of their regions. */
  roots: Variable[];
  /** The images and samplers, by their numbers. */
  handles: Expression[];
  /** Why each watch is left out, if it is. */
  watchProblems: (string | undefined)[];
}

export interface TracingOptions {
  samplers?: Record<string, SamplerSettings>;
  watches?: readonly string[];
  /** The local size that it must be able to run with, though it needs more registers than the kernel. */
  local?: readonly number[];
}

/** What a pointer variable may lead to. */
export function targetsOf(reach: Reach, variable: Variable): Variable[] {
  if (variable.parameter && variable.owner === reach.kernel && !variable.uses.length) return [variable];
  const named = variable.uses[0] ?? variable.initializer;
  return named ? [...reach.origins(named).roots] : [];
}

/** Gives the statements that open the kernel. */
function recordEntries(marks: Marks): string[] {
  const { reach, rewriter } = marks.checks;
  const { kernel, functions, unit } = reach;
  const variables = [...functions.flatMap(({ parameters }) => parameters), ...unit.variables];
  const pointers = variables.filter(({ type, owner }) => type.kind === 'pointer' && owner && functions.includes(owner));
  const targets = new Set([...pointers.flatMap((each) => targetsOf(reach, each)), ...watchedTargets(reach)]);
  const placesOf = (owner: FunctionNode, all: Variable[]) =>
    all.filter((each) => each.name && targets.has(each)).map((each) => `${marks.recordPlace(owner, each)};`);
  const entryOf = (owner: FunctionNode): string[] => [
    `ks_step(ks, ${marks.add({ kind: 'enter', owner, scope: owner.parameters.filter(hasValue) })});`,
    ...placesOf(owner, owner.parameters),
    ...owner.parameters.flatMap((each) => marks.recordVariable(owner, each) ?? []).map((each) => `${each};`),
  ];
  for (const node of reach.nodes)
    if (node.kind === 'declaration' && node.parent?.kind === 'block')
      rewriter.append(node.last, placesOf(reach.ownerOf(node)!, node.variables).join(' '));
  for (const owner of functions.slice(1)) rewriter.append(owner.bodyAt!, entryOf(owner).join(' '));
  const constants = unit.variables.filter(({ owner, at }) => !owner && at < kernel.first);
  return [...entryOf(kernel), ...placesOf(kernel, constants)];
}

/**
 * With its hooks, a function that is forced into every caller takes seconds to build. And where NVIDIA's compiler inlines
 * one whose struct parameters are recorded, it may put two of them in one place.
 */
function keepFunctionsApart({ reach, rewriter }: Checks): void {
  for (const [at, { text }] of reach.unit.tokens.entries())
    if (/^(__)?always_inline(__)?$/.test(text)) rewriter.replace(at, 'unused');
  for (const { first, parameters } of reach.functions.slice(1))
    if (parameters.some(({ type }) => type.kind === 'struct'))
      rewriter.wrap({ first, last: first }, '\n#ifdef cl_nv_pragma_unroll\n__attribute__((noinline))\n#endif\n', '');
}

function siteTable(
  { sites, reach }: Checks,
  guarded: Map<number, Access>,
  depths: Map<FunctionNode, number>,
): number[] {
  return sites.map((_, site) => {
    const access = guarded.get(site);
    if (!access) return 0;
    const { mode, node } = access;
    const isCopy = node.kind === 'call' && node.name.startsWith('async_');
    const bits = (mode === 'write' ? 0 : SITE.reads) | (mode === 'read' ? 0 : SITE.writes) | (isCopy ? SITE.copies : 0);
    const stored = node.kind === 'call' ? node.operands[0] : wholePath(node).parent;
    const carriesData =
      mode === 'write' && !isCopy && !!stored && isExpression(stored) && flowOf(reach).fromData.has(stored);
    return bits | (carriesData ? SITE.carriesData : 0) | (depths.get(reach.ownerOf(node)!)! << SITE.depthShift);
  });
}

/** Throws a Failure if a function that the kernel reaches could not be parsed. */
export function traceKernel(source: Source, kernelName: string, options: TracingOptions = {}): TracedKernel {
  const { reach, problems } = addWatches(source, parsedKernel(source, kernelName), options.watches ?? []);
  const checks = new Checks(reach);
  const { rewriter, sites } = checks;
  const [marks, depths] = [new Marks(checks), depthsOf(reach)];
  const tilesImages = mayTileImages(reach);
  const memory = new MemoryChecks(checks, (space) => observeAccess(space, tilesImages));
  checkImages(checks, options.samplers ?? {});
  recordImages(marks, tilesImages);
  recordWatches(marks);
  restrictPrintf(rewriter);
  keepLoopsRolled(rewriter);
  keepFunctionsApart(checks);
  const entry = recordEntries(marks);
  const { sharedVariables } = new StepRecorder(marks, memory, depths);
  checkLoops(checks);

  const { kernel } = reach;
  const sized = kernel.parameters.filter(({ type }) => type.kind === 'pointer');
  const aiming = sized
    .filter(({ name, type }) => name && type.kind === 'pointer' && type.space === 'global')
    .map(
      ({ name, parameter }) => `if (ks->image == ${parameter?.index}) ks->target = (size_t)${reach.nameInCopy(name)};`,
    );
  const logBytes = Math.ceil((4 * (FIRST_RECORD + sites.length * RECORD.words)) / SPARE_BYTES) * SPARE_BYTES;
  rewriter.threadState(
    [
      ...['log', 'tape', 'map'].map((name) => `global uint *ks_${name}`),
      ...sized.map(({ parameter }) => `ulong ks_bytes_${parameter?.index}`),
    ],
    [
      GATE,
      OPENING,
      tapeOpening(logBytes / 4),
      ...(tilesImages ? ['ks->loaded_z = 0;'] : []),
      ...aiming,
      ...checks.opening,
      ...entry,
    ].join('\n'),
  );
  for (const call of reach.calls) {
    if (!reach.unit.functions.has(call.name)) continue;
    const mark = marks.add({ kind: 'call', owner: reach.ownerOf(call)!, call });
    rewriter.replace(call.last, `${call.operands.length ? ', ' : ''}ks_event(ks, ${mark}))`);
  }
  if (options.local && !kernel.requiredLocalSize && kernel.kernelAt !== undefined)
    rewriter.append(
      kernel.kernelAt,
      `__attribute__((reqd_work_group_size(${[...options.local, 1, 1].slice(0, 3).join(', ')})))`,
    );

  const { regions, roots, guarded } = memory;
  const prelude = [
    runtime(regions.length, tilesImages ? `${MEMBERS} uint loaded_z;` : MEMBERS),
    tapeFunctions(siteTable(checks, guarded, depths), rewriter.linkage),
    checks.deviceFunctions,
  ];
  return {
    text: prelude.join('') + rewriter.toString() + memory.startFunction,
    logBytes,
    sizedParameters: sized.map(({ name }) => name),
    sites,
    regions,
    reach,
    marks: marks.all,
    accesses: guarded,
    roots: [...roots, ...sharedVariables],
    handles: checks.handles.origins,
    watchProblems: problems,
  };
}
