/** What evaluating a piece of code can do, and what its value depends on. */
import { BARRIERS, imageFunction, isAtomic, vectorTransfer } from '../syntax/builtins.js';
import {
  ancestors,
  childrenOf,
  contains,
  descendants,
  isExpression,
  type Expression,
  type Node,
  type NodeOf,
} from '../syntax/tree.js';
import { addressOf, builtinAccesses, changesOf, definitionOf, modeOf } from './accesses.js';
import type { Reach } from './reach.js';

export function hasEffects(root: Node, reach: Reach): boolean {
  return descendants(root).some((node) => {
    if (node.kind !== 'call') return node.kind === 'assign' || node.kind === 'step' || node.kind === 'statements';
    const writes = builtinAccesses(node)?.some(({ mode }) => mode !== 'read');
    return (
      writes ||
      node.type.kind === 'void' ||
      node.type.kind === 'unknown' ||
      node.name === 'printf' ||
      reach.callees(node.name).length > 0
    );
  });
}

export function readsMemory(node: Node): boolean {
  if (node.kind === 'call')
    return Boolean(imageFunction(node.name) ?? vectorTransfer(node.name)) || isAtomic(node.name);
  return isExpression(node) && addressOf(node) !== undefined;
}

/** Every node that an expression is computed from, through variables that keep their first value. */
export function ingredientsOf(expression: Expression, stopsAt: (node: Node) => boolean = () => false): Node[] {
  const found = new Set<Node>([expression]);
  for (const node of found) {
    if (stopsAt(node)) continue;
    if (node.kind === 'name') found.add(definitionOf(node));
    for (const child of childrenOf(node)) if (child) found.add(child);
  }
  return [...found];
}

export const callsAny = (nodes: Node[], ...names: string[]): boolean =>
  nodes.some((node) => node.kind === 'call' && names.includes(node.name));

/** The calls that wait for the whole work-group: barriers, and the functions that lead to one. */
export function barrierCalls(reach: Reach): NodeOf<'call'>[] {
  const waits = (name: string): boolean =>
    BARRIERS.has(name) || /^(async_work_group_|work_group_|wait_group_events)/.test(name);
  const calls = new Set(reach.calls.filter(({ name }) => waits(name)));
  for (const call of calls) {
    const owner = reach.ownerOf(call);
    for (const outer of reach.callsOf(owner?.name ?? '')) calls.add(outer);
  }
  return [...calls];
}

export const isInLoop = (node: Node): boolean => ancestors(node).some(({ kind }) => kind === 'loop');

/** Whether a loop has a way out other than its condition. */
export function hasExit(loop: NodeOf<'loop'>): boolean {
  return descendants(loop.body).some((node) => {
    if (node.kind !== 'break') return node.kind === 'return' || node.kind === 'goto';
    return ancestors(node).find(({ kind }) => kind === 'loop' || kind === 'switch') === loop;
  });
}

/** The places in a loop, after its start, that may change a variable which the expression names. */
export function changesWithin(loop: NodeOf<'loop'>, expression: Expression): Expression[] {
  const variables = descendants(expression).flatMap((node) => (node.kind === 'name' && node.variable) || []);
  const isInTurn = (use: Expression): boolean => contains(loop, use) && !(loop.start && contains(loop.start, use));
  return variables.flatMap((variable) =>
    changesOf(variable).filter((use) => isInTurn(use) || modeOf(use) === 'address'),
  );
}
