/** Breaks out of loops that run on and on. */
import { barrierCalls, changesWithin } from '../analysis/effects.js';
import type { Reach } from '../analysis/reach.js';
import { ancestors, bare, contains, descendants, variableOf, type NodeOf } from '../syntax/tree.js';
import { bytesOf, isInteger, isUnsigned } from '../syntax/types.js';
import type { Checks } from './checks.js';

/** A kernel may walk over all of its largest argument, so the limit grows with that. */
const LEAST_LIMIT = 1 << 22;
/** A whole work-group takes each turn of a loop with a barrier. */
const BARRIER_LIMIT_DIVISOR = 64;

/** `for (...; i < n; i++)` and its kin end by themselves. */
function isCounted(loop: NodeOf<'loop'>): boolean {
  const [condition, step] = [loop.condition, loop.step].map((part) => part && bare(part));
  if (condition?.kind !== 'binary' || step?.kind !== 'step') return false;
  const counter = variableOf(step.operand);
  if (
    !counter ||
    counter !== variableOf(condition.left) ||
    !isInteger(counter.type) ||
    (bytesOf(counter.type) ?? 0) < 4
  )
    return false;
  const isTowardsLimit = condition.operator.startsWith(step.operator === '++' ? '<' : '>');
  return (
    isTowardsLimit &&
    !isUnsigned(condition.left.type) &&
    !isUnsigned(condition.right.type) &&
    changesWithin(loop, condition).length === 1
  );
}

/** By a `goto`, or by a `switch` around it, either of which would pass over a declaration in front of the loop. */
function mayBeJumpedInto(loop: NodeOf<'loop'>): boolean {
  return descendants(loop).some((node) => {
    if (node.kind !== 'label') return false;
    const isNamed = node.names.some((name) => name !== 'default');
    return isNamed || !ancestors(node).some((outer) => outer.kind === 'switch' && contains(loop, outer));
  });
}

export function loopsWithBarrier(reach: Reach): NodeOf<'loop'>[] {
  const barriers = barrierCalls(reach);
  return reach.nodes
    .filter((node) => node.kind === 'loop')
    .filter((loop) => barriers.some((call) => contains(loop, call)));
}

/** The start of a call that is given whether a loop would go on, and says whether it may. */
function turnOf(checks: Checks, site: number, hasBarrier: boolean): string {
  // Once one work-item has met the limit the others give up early, but at a barrier all have to leave together.
  const name = checks.declare(
    ['again'],
    'KS_APART int',
    'uint site, int together, uint turns, int holds',
    () => `
  if (!holds) return 0;
  uint limit = together ? ks->loop_limit / ${BARRIER_LIMIT_DIVISOR} : ks->loop_limit;
  if (turns < limit && (together || (turns & 63) || !*ks_record(ks, site))) return 1;
  ks_report(ks, site, limit, 0, 0);
  return 0;`,
  );
  return `${name}(ks, ${site}, ${Number(hasBarrier)}, ++ks_turns_${site}, `;
}

/** A `goto` to an earlier label makes a loop too. Its turns are counted for each call of its function. */
function checkJumpsBack(checks: Checks): void {
  const { reach, rewriter } = checks;
  for (const { nodes, bodyAt } of reach.functions) {
    for (const jump of nodes) {
      if (jump.kind !== 'goto') continue;
      const label = nodes.find((node) => node.kind === 'label' && node.names.includes(jump.label));
      if (!label || label.first > jump.first) continue;
      const hasBarrier = barrierCalls(reach).some((call) => contains({ first: label.first, last: jump.last }, call));
      const site = checks.addSites(jump, ['loop'], { text: '' });
      rewriter.append(bodyAt!, `uint ks_turns_${site} = 0;`);
      rewriter.wrap(jump, `{ if (${turnOf(checks, site, hasBarrier)}1)) `, ' }');
    }
  }
}

export function checkLoops(checks: Checks): void {
  const { reach, rewriter } = checks;
  const synchronised = loopsWithBarrier(reach);
  checks.opening.add(`ulong ks_limit = ${LEAST_LIMIT};`);
  for (const { name: given, type, parameter } of reach.kernel.parameters) {
    const name = reach.nameInCopy(given);
    if (type.kind === 'pointer') checks.opening.add(`ks_limit = max(ks_limit, 2 * ks_bytes_${parameter?.index});`);
    if (type.kind === 'image' && type.name === 'image2d_t')
      checks.opening.add(`ks_limit = max(ks_limit, 2 * (ulong)get_image_width(${name}) * get_image_height(${name}));`);
  }
  checks.opening.add('ks->loop_limit = min(ks_limit, (ulong)INT_MAX);');

  for (const loop of reach.nodes) {
    if (loop.kind !== 'loop' || loop.condition?.value === 0n || isCounted(loop)) continue;
    const site = checks.addSites(loop, ['loop'], { text: loop.condition ? reach.quote(loop.condition) : '' });
    const again = turnOf(checks, site, synchronised.includes(loop));
    if (loop.condition) rewriter.wrap(loop.condition, `${again}!!(`, '))');
    else if (loop.start) rewriter.append(loop.start.last, `${again}1)`);
    const isJumpedInto = mayBeJumpedInto(loop);
    if (isJumpedInto) rewriter.append(reach.ownerOf(loop)!.bodyAt!, `uint ks_turns_${site} = 0;`);
    rewriter.wrap(loop, `{ ${isJumpedInto ? '' : 'uint '}ks_turns_${site} = 0; `, ' }');
  }
  checkJumpsBack(checks);
}
