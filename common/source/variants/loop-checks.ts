/** Breaks out of loops that run on and on. */
import { barrierCalls, changesWithin } from '../analysis/effects.js';
import type { Reach } from '../analysis/reach.js';
import { bare, contains, variableOf, type NodeOf } from '../syntax/tree.js';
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

export function loopsWithBarrier(reach: Reach): NodeOf<'loop'>[] {
  const barriers = barrierCalls(reach);
  return reach.nodes
    .filter((node) => node.kind === 'loop')
    .filter((loop) => barriers.some((call) => contains(loop, call)));
}

export function checkLoops(checks: Checks): void {
  const { reach, rewriter } = checks;
  const synchronised = loopsWithBarrier(reach);
  checks.opening.add(`ulong ks_limit = ${LEAST_LIMIT};`);
  for (const { name, type, parameter } of reach.kernel.parameters) {
    if (type.kind === 'pointer') checks.opening.add(`ks_limit = max(ks_limit, 2 * ks_bytes_${parameter?.index});`);
    if (type.kind === 'image' && type.name === 'image2d_t')
      checks.opening.add(`ks_limit = max(ks_limit, 2 * (ulong)get_image_width(${name}) * get_image_height(${name}));`);
  }
  checks.opening.add('ks->loop_limit = min(ks_limit, (ulong)INT_MAX);');

  for (const loop of reach.nodes) {
    if (loop.kind !== 'loop' || loop.condition?.value === 0n || isCounted(loop)) continue;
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
    const site = checks.addSites(loop, ['loop'], { text: loop.condition ? reach.quote(loop.condition) : '' });
    const again = `${name}(ks, ${site}, ${Number(synchronised.includes(loop))}, ++ks_turns_${site}, `;
    if (loop.condition) rewriter.wrap(loop.condition, `${again}!!(`, '))');
    else if (loop.start) rewriter.append(loop.start.last, `${again}1)`);
    rewriter.wrap(loop, `{ uint ks_turns_${site} = 0; `, ' }');
  }
}
