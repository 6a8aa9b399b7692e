/** Finds the barrier that stands between two racing accesses, and fails to order them. */
import type { Place } from '../facts.js';
import { BARRIERS } from '../syntax/builtins.js';
import { BUILTIN_CONSTANTS } from '../syntax/language.js';
import { ancestors, type Call, type Node } from '../syntax/tree.js';
import { flowOf, isComputed, numberIn, type Carrier } from './flow.js';
import type { Reach } from './reach.js';

export type Fence = 'CLK_LOCAL_MEM_FENCE' | 'CLK_GLOBAL_MEM_FENCE';

/** The calls that lead from the kernel to a node, and then the node. */
type Route = Node[];
const MAX_ROUTES = 16;
const MAX_DEPTH = 8;

function routesTo(reach: Reach, node: Node, depth = 0): Route[] {
  const owner = reach.ownerOf(node);
  if (!owner || owner === reach.kernel || depth > MAX_DEPTH) return [[node]];
  const outer = reach.callsOf(owner.name).slice(0, MAX_ROUTES);
  const routes: Route[] = [];
  for (const call of outer) if (routes.length < MAX_ROUTES) routes.push(...routesTo(reach, call, depth + 1));
  return routes.map((route) => [...route, node]);
}

/** All that comes out of a macro has one place, so there the first and the last node count. */
function routesAt(reach: Reach, { file, line, column }: Place): Route[] {
  const onLine = flowOf(reach).expressions.filter((node) => {
    const place = reach.place(node);
    return place.line === line && place.file === file;
  });
  const distance = (node: Node): number => Math.abs(reach.place(node).column - column);
  const least = onLine.reduce((sofar, node) => Math.min(sofar, distance(node)), Infinity);
  const nearest = onLine.filter((node) => distance(node) === least);
  return [...nearest.slice(0, 1), ...nearest.slice(-1)].flatMap((node) => routesTo(reach, node));
}

function precedes(a: Route, b: Route): boolean {
  const at = a.findIndex((node, i) => node !== b[i]);
  return (a[at]?.last ?? Infinity) < (b[at]?.last ?? -Infinity);
}

const loopsAround = (route: Route): Node[] => route.flatMap(ancestors).filter(({ kind }) => kind === 'loop');

function lacks(reach: Reach, { operands: [flags] }: Call, fence: Fence): boolean {
  const flow = flowOf(reach);
  const bit = Number(BUILTIN_CONSTANTS.get(fence)?.value);
  const values = new Set<Carrier>(flags && [flags]);
  for (const each of values) {
    const number = isComputed(each) ? numberIn(each) : undefined;
    if (number !== undefined && !(number & bit)) return true;
    if (number === undefined && flow.isCopy(each)) for (const input of flow.inputsOf(each)) values.add(input);
  }
  return false;
}

export function barrierWithout(fence: Fence, reach: Reach, first: Place, second: Place): Call | undefined {
  const [ones, others] = [routesAt(reach, first), routesAt(reach, second)];
  const barriers = [...BARRIERS].flatMap((name) => reach.callsOf(name)).filter((call) => lacks(reach, call, fence));
  const find = (separates: (a: Route, barrier: Route, b: Route) => boolean): Call | undefined =>
    barriers.find((call) =>
      routesTo(reach, call).some((route) =>
        ones.some((a) => others.some((b) => separates(a, route, b) || separates(b, route, a))),
      ),
    );
  return (
    find((a, barrier, b) => precedes(a, barrier) && precedes(barrier, b)) ??
    find((a, barrier, b) =>
      loopsAround(barrier).some((loop) => [a, b].every((each) => loopsAround(each).includes(loop))),
    )
  );
}
