/** Faults in how work-items wait for each other and share memory. */
import { modeOf, type Access } from '../analysis/accesses.js';
import { barrierCalls, callsAny, ingredientsOf, readsMemory } from '../analysis/effects.js';
import type { Reach } from '../analysis/reach.js';
import { ancestors, bare, contains, descendants, variableOf, type Expression, type Node } from '../syntax/tree.js';
import { isArithmetic, isInteger, spell, targetOf } from '../syntax/types.js';
import type { Complaint } from './complaint.js';

/** `surely` differs within a work-group. `at-edge` does where a launch overhangs. `maybe` may be the group's own place. */
function divergence(condition: Expression): 'surely' | 'at-edge' | 'maybe' | undefined {
  const parts = ingredientsOf(condition);
  if (!callsAny(parts, 'get_local_id', 'get_global_id')) return undefined;
  const isCoarsened = parts.some(
    (node) =>
      node.kind === 'binary' &&
      ['/', '>>'].includes(node.operator) &&
      callsAny(ingredientsOf(node.left), 'get_local_id', 'get_global_id'),
  );
  if (isCoarsened || (callsAny(parts, 'get_global_id') && callsAny(parts, 'get_local_id'))) return 'maybe';
  return callsAny(parts, 'get_global_id', 'get_group_id') ? 'at-edge' : 'surely';
}

/** The conditions that decide whether a node is reached: around it, and around the jumps that pass it by. */
function guardsOf(node: Node): { condition: Expression; jump?: Node }[] {
  const path = ancestors(node);
  const around = (inner: Node): Expression[] =>
    ancestors(inner).flatMap((each) =>
      (each.kind === 'if' || each.kind === 'switch') && !contains(each.condition, inner) ? each.condition : [],
    );
  const passesBy = (jump: Node): boolean => {
    if (jump.kind === 'return') return jump.last < node.first;
    if (jump.kind !== 'break' && jump.kind !== 'continue') return false;
    const target = ancestors(jump).find(({ kind }) => kind === 'loop' || (kind === 'switch' && jump.kind === 'break'));
    return target?.kind === 'loop' && path.includes(target) && (jump.kind === 'break' || jump.last < node.first);
  };
  const jumps = descendants(path.at(-1)).filter(passesBy);
  return [
    ...around(node).map((condition) => ({ condition })),
    ...jumps.flatMap((jump) => around(jump).map((condition) => ({ condition, jump }))),
  ];
}

export function divergentBarriers(reach: Reach, overshoots: boolean): Complaint[] {
  const reported = new Set<Expression>();
  return barrierCalls(reach)
    .slice(0, 200)
    .flatMap((call): Complaint | [] => {
      const guards = guardsOf(call).filter(({ condition }) => divergence(condition) && !reported.has(condition));
      const guard = guards.find(({ condition }) => divergence(condition) === 'surely') ?? guards[0];
      if (!guard) return [];
      const { condition, jump } = guard;
      reported.add(condition);
      const isSure = divergence(condition) === 'surely' || (overshoots && divergence(condition) === 'at-edge');
      const cause = jump
        ? `the ${jump.kind} on line ${reach.place(jump).line} takes those with ${reach.quote(condition)} past it`
        : `it depends on ${reach.quote(condition)} on line ${reach.place(condition).line}`;
      return {
        severity: isSure ? 'warning' : 'note',
        code: 'barrier-not-reached-by-all',
        at: call,
        message: `${isSure ? 'Only some' : 'Perhaps only some'} work-items of a group reach ${call.name}: ${cause}. A group that is split at a barrier hangs or computes garbage.`,
        fix: 'Let every work-item reach the barrier: put the condition around the loads and stores instead, and return only after the last barrier.',
      };
    });
}

/** Whether work-items come to the same element: its index is a constant, or a byte of the picture. */
function collides({ node }: Access): boolean {
  const index = node.kind === 'index' ? node.index : undefined;
  if (!index) return node.kind === 'unary' && bare(node.operand).kind === 'name';
  const parts = ingredientsOf(index, readsMemory);
  const isOpaque = (part: Node): boolean =>
    (part.kind === 'call' && !readsMemory(part)) ||
    (part.kind === 'name' && part.value === undefined && !parts.includes(part.variable?.initializer ?? node));
  return (
    !parts.some(isOpaque) &&
    parts.filter(readsMemory).every((load) => load.kind === 'call' || ('type' in load && spell(load.type) === 'uchar'))
  );
}

export function unguardedUpdates(reach: Reach): Complaint[] {
  if (reach.callsOf('get_global_id').length === 0) return [];
  return reach.accesses.flatMap((access): Complaint | [] => {
    const { mode, node, address } = access;
    const buffer = variableOf(address);
    if (
      mode !== 'update' ||
      node.kind === 'call' ||
      !buffer?.parameter ||
      buffer.owner !== reach.kernel ||
      buffer.type.kind !== 'pointer' ||
      buffer.type.space !== 'global'
    )
      return [];
    if (buffer.uses.some((use) => modeOf(use) !== 'read') || !collides(access)) return [];
    const picksOne = ({ condition }: { condition: Expression }): boolean =>
      callsAny(ingredientsOf(condition, readsMemory), 'get_global_id', 'get_local_id') &&
      descendants(condition).some(
        (part) =>
          (part.kind === 'binary' && (part.right.value !== undefined || /^[=!]=$/.test(part.operator))) ||
          part.kind === 'unary' ||
          (part === condition && part.kind !== 'binary'),
      );
    if (guardsOf(node).some(picksOne)) return [];
    return {
      code: 'update-not-atomic',
      at: node,
      message: `Many work-items update ${reach.quote(node)} at once, so they overwrite each other’s results.`,
      fix: isInteger(node.type)
        ? `Use an atomic function, as in atomic_add(&${reach.quote(node)}, value), on an int or uint buffer.`
        : 'Sum in local memory and write one value for each work-group, or use atomic_add on scaled integers.',
    };
  });
}

/** Variables and local memory that are read or added to, and never set. */
export function neverSet(reach: Reach): Complaint[] {
  const variables = reach.nodes.flatMap((node) => (node.kind === 'declaration' ? node.variables : []));
  const localParameters = reach.kernel.parameters.filter(
    ({ type }) => type.kind === 'pointer' && type.space === 'local',
  );
  return [...variables, ...localParameters].flatMap((variable): Complaint | [] => {
    const { name, type, initializer, uses } = variable;
    if (initializer || !isArithmetic(targetOf(type) ?? type) || (type.kind === 'pointer' && !variable.parameter))
      return [];
    const modes = uses.map((use) => {
      const object = type.kind === 'pointer' || type.kind === 'array' ? use.parent : use;
      if (object !== use && (object?.kind !== 'index' || object.base !== use)) return 'address';
      const call = object.parent?.parent;
      return modeOf(object) === 'address' &&
        call?.kind === 'call' &&
        /^atom(ic)?_(add|sub|inc|dec|min|max|or)$/.test(call.name)
        ? 'update'
        : modeOf(object);
    });
    const first = uses.find(({ parent }) => parent?.kind !== 'cast' || parent.type.kind !== 'void');
    if (!first || modes.some((mode) => mode === 'write' || mode === 'address')) return [];
    const isLocal = variable.space === 'local' || variable.parameter;
    return {
      code: 'read-before-written',
      at: first,
      message: `${name} is used, but never set, so it holds whatever that memory held before.`,
      fix: isLocal
        ? 'Local memory does not start as zeros: let the work-items fill it, then call barrier(CLK_LOCAL_MEM_FENCE).'
        : `Give ${name} a value where it is declared.`,
    };
  });
}
