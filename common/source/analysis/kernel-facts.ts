import type { CType, KernelFacts, LanguageVersion } from '../facts.js';
import { WORK_ITEM_FUNCTIONS } from '../syntax/builtins.js';
import { isExpression, tokenAt, type Expression, type Unit, type Variable } from '../syntax/tree.js';
import { isArithmetic, targetOf } from '../syntax/types.js';
import { definitionOf } from './accesses.js';
import { guardsOf } from './indexing.js';
import type { Reach } from './reach.js';
import { usageOf } from './usage.js';

const ID_FUNCTIONS = new Map(WORK_ITEM_FUNCTIONS)
  .set('get_global_linear_id', 'globalId')
  .set('get_local_linear_id', 'localId');

function spellingOf({ tokens }: Unit, { parameter, at, name }: Variable): string {
  const words = tokens
    .slice(parameter?.first, (parameter?.last ?? 0) + 1)
    .filter((token) => !name || token !== tokens[at]);
  return words
    .map(({ text }) => text.replace(/^__(?=global$|constant$|local$|private$|read_|write_)/, ''))
    .join(' ')
    .replace(/(?<=[[(]) | (?=[[\]()])|(?<=\*) (?=\*)/g, '');
}

function dimensionsOf(reach: Reach): KernelFacts['dimensions'] {
  const dimensions: KernelFacts['dimensions'] = {};
  for (const { name, operands } of reach.calls) {
    const key = ID_FUNCTIONS.get(name);
    if (!key) continue;
    const value = operands[0] && definitionOf(operands[0]).value;
    dimensions[key] = [
      ...new Set([...(dimensions[key] ?? []), ...(value === undefined ? [0, 1, 2] : [Number(value)])]),
    ].sort();
  }
  return dimensions;
}

function holdsDouble(type: CType): boolean {
  let inner = type;
  for (let target = targetOf(inner); target; target = targetOf(inner)) inner = target;
  return isArithmetic(inner) && inner.scalar === 'double';
}

/** Where the kernel, or else what it calls, first computes in double precision. The compiler folds constants away. */
function firstDouble({ functions }: Reach): number | undefined {
  const isComputed = (node: Expression) =>
    (holdsDouble(node.type) && node.value === undefined) ||
    (node.kind === 'assign' && node.operator !== '=' && holdsDouble(node.right.type));
  const [first] = functions.flatMap(({ nodes }) => nodes.filter(isExpression).filter(isComputed));
  return first?.first;
}

export function kernelFacts(reach: Reach): KernelFacts {
  const { kernel, unit } = reach;
  const builtins = reach.calls
    .filter(({ name }) => reach.callees(name).length === 0)
    .map((call) => [call.name, reach.place(call)] as const);
  const guards = guardsOf(reach);
  const facts: KernelFacts = {
    name: kernel.name,
    place: reach.place({ first: kernel.at }),
    endLine: tokenAt(unit, kernel.last).endLine,
    parameters: [...usageOf(reach)].map(([parameter, usage]) => {
      const { name, type, at } = parameter;
      const [place, spelling] = [reach.place({ first: at }), spellingOf(unit, parameter)];
      return { name, place, spelling, type, usage, boundsGlobalId: guards.bounds.has(parameter) };
    }),
    dimensions: reach.complete ? dimensionsOf(reach) : { globalId: [0, 1], ...dimensionsOf(reach) },
    guardedDimensions: [...guards.dimensions],
    builtins: Object.fromEntries(builtins.reverse()),
  };
  const requiredLocalSize =
    kernel.requiredLocalSize ?? unit.declarations.find((each) => each.name === kernel.name)?.requiredLocalSize;
  if (requiredLocalSize) facts.requiredLocalSize = requiredLocalSize;
  const first = firstDouble(reach);
  if (first !== undefined) facts.usesDouble = reach.place({ first });
  return facts;
}

const NEWER_NAME =
  /^(?:(?:__)?read_write$|__generic$|work_group_(?:barrier|reduce_|scan_|broadcast|all$|any$)|atomic_(?:fetch_|load|store|init|exchange|compare_exchange|work_item_fence|u?int$)|memory_(?:order|scope)_|get_(?:global|local)_linear_id$|get_enqueued_local_size$|to_(?:global|local|private)$|enqueue_kernel$|ctz$)/;

/** `CL2.0` stands for "2.0 or later": a device with OpenCL C 3.0 may need that stated instead. */
export function languageVersionOf({ tokens, functions, variables }: Unit): LanguageVersion {
  const parameters = [...functions.values()].flat().flatMap((each) => each.parameters);
  const own = new Set([...functions.keys(), ...[...parameters, ...variables].map(({ name }) => name)]);
  const needsMore =
    tokens.some(({ kind, text }) => kind === 'name' && NEWER_NAME.test(text) && !own.has(text)) ||
    variables.some(({ owner, space }) => !owner && space === 'global');
  return needsMore ? 'CL2.0' : 'CL1.2';
}
