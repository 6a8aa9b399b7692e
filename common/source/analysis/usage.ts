/** What a kernel does with each of its parameters. */
import type { Usage } from '../facts.js';
import { COMPONENTWISE, conversion, imageFunction, vectorTransfer } from '../syntax/builtins.js';
import {
  bare,
  bracketed,
  descendants,
  isExpression,
  receiverOf,
  variableOf,
  type Expression,
  type Node,
  type Variable,
} from '../syntax/tree.js';
import { isInteger, spell, swizzle, targetOf } from '../syntax/types.js';
import { builtinAccesses, modeOf, type Access } from './accesses.js';
import type { Reach } from './reach.js';

const SIZE_QUERIES = new Set(['get_image_width', 'get_image_height', 'get_image_dim']);

/** The pointers that a node hands to where they cannot be followed. */
function escapesAt(node: Node, reach: Reach): Expression[] {
  switch (node.kind) {
    case 'cast':
      return isInteger(node.type) ? [node.operand] : [];
    case 'assign':
      return variableOf(node.left) ? [] : [node.right];
    case 'list':
      return node.operands;
    case 'unary':
      return node.operator === '&' && node.operand.type.kind === 'pointer' ? [node.operand] : [];
    case 'call': {
      const callees = reach.callees(node.name);
      const isFollowed =
        callees.length > 0
          ? callees.every((callee) => callee.body)
          : builtinAccesses(node) || node.name.startsWith('get_image') || imageFunction(node.name);
      return isFollowed ? [] : node.operands;
    }
    default:
      return [];
  }
}

/** Follows a pixel's value through arithmetic, variables and calls, looking for a use of a component past the first. */
export function namesOtherComponents(pixel: Expression, reach: Reach): boolean {
  const values = new Set([pixel]);
  const isOfImage = pixel.kind === 'call' && imageFunction(pixel.name);
  const follow = (variable: Variable | undefined): void =>
    variable?.uses.forEach((use) => modeOf(use) === 'read' && values.add(use));
  for (const value of values) {
    const { parent } = value;
    follow(receiverOf(value));
    if (parent?.kind === 'return') {
      const owner = reach.ownerOf(parent);
      for (const call of reach.callsOf(owner?.name ?? '')) values.add(call);
    }
    if (!parent || !isExpression(parent)) continue;
    if (parent.kind === 'member') {
      if (swizzle(parent.name, 4)?.some((component) => component > 0)) return true;
    } else if (parent.kind === 'call' && reach.callees(parent.name).length > 0) {
      for (const callee of reach.callees(parent.name)) follow(callee.parameters[parent.operands.indexOf(value)]);
    } else if (parent.kind === 'call' && !COMPONENTWISE.has(parent.name) && !conversion(parent.name)) {
      if (!(isOfImage ? imageFunction : vectorTransfer)(parent.name)) return true;
    } else if (parent.kind === 'index') {
      if (parent.index.value !== 0n) return true;
    } else if (parent.kind === 'assign' && parent.right === value && !variableOf(parent.left)) {
      const target = bare(parent.left);
      if (target.kind !== 'index') continue;
      for (const access of reach.accesses)
        if (access.mode === 'read' && variableOf(access.address) === variableOf(target.base)) values.add(access.node);
    } else values.add(parent);
  }
  return false;
}

/** Whether a read is the `a[i]` on the right of `a[i] = a[i] + v`. */
function feedsItself({ node }: Access, reach: Reach): boolean {
  let sum: Expression = bracketed(node);
  while (sum.parent?.kind === 'binary' && sum.parent.operator === '+') sum = bracketed(sum.parent);
  const { parent } = sum;
  if (sum === bracketed(node) || parent?.kind !== 'assign' || parent.right !== sum) return false;
  return reach.textOf(parent.left) === reach.textOf(node) && !descendants(node).some((each) => each.kind === 'step');
}

export function usageOf(reach: Reach): Map<Variable, Usage> {
  const { kernel, unit } = reach;
  const named = new Set(
    kernel.body ? [] : unit.tokens.slice(kernel.bodyAt, kernel.last + 1).map((token) => token.text),
  );
  const usages = new Map<Variable, Usage>();
  for (const parameter of kernel.parameters) {
    const used = parameter.uses.length > 0 || named.has(parameter.name);
    usages.set(parameter, {
      used,
      reads: [],
      writes: [],
      accumulates: false,
      imageCalls: [],
      namesOtherComponents: false,
      sizeAsked: false,
      accessedAs: [],
    });
  }
  const behind = (expression: Expression): [Variable, Usage][] =>
    [...reach.origins(expression).roots].flatMap((root) => {
      const usage = usages.get(root);
      return usage && (root.type.kind === 'pointer' || root.type.kind === 'image') ? [[root, usage]] : [];
    });
  const plainlyRead = new Set<Usage>();

  for (const access of reach.accesses) {
    for (const [{ type }, usage] of behind(access.address)) {
      if (access.mode !== 'write') usage.reads.push(reach.place(access.node));
      if (access.mode !== 'read') usage.writes.push(reach.place(access.node));
      if (access.mode === 'read' && !feedsItself(access, reach)) plainlyRead.add(usage);
      const known = [targetOf(type) ?? type, ...usage.accessedAs].map(spell);
      if (access.type.kind !== 'unknown' && !known.includes(spell(access.type))) usage.accessedAs.push(access.type);
    }
  }
  for (const { call, image, facts } of reach.imageUses) {
    for (const [, usage] of behind(image)) {
      usage.imageCalls.push(facts);
      (facts.direction === 'read' ? usage.reads : usage.writes).push(facts.place);
      if (facts.direction === 'write') continue;
      plainlyRead.add(usage);
      usage.namesOtherComponents ||= namesOtherComponents(call, reach);
    }
  }
  for (const { name, operands } of reach.calls)
    if (SIZE_QUERIES.has(name) && operands[0]) for (const [, usage] of behind(operands[0])) usage.sizeAsked = true;

  const assumeTheWorst = ({ type }: Variable, usage: Usage, first: number): void => {
    if (type.kind !== 'pointer' && type.kind !== 'image') return;
    if (type.kind === 'pointer' || type.access !== 'write') usage.reads.push(reach.place({ first }));
    if (type.kind === 'pointer' ? !type.readOnly : type.access !== 'read') usage.writes.push(reach.place({ first }));
    usage.namesOtherComponents ||= type.kind === 'image';
    plainlyRead.add(usage);
  };
  for (const escaped of reach.nodes.flatMap((node) => escapesAt(node, reach)))
    if (targetOf(escaped.type) || escaped.type.kind === 'image')
      for (const [root, usage] of behind(escaped)) assumeTheWorst(root, usage, escaped.first);
  for (const [parameter, usage] of usages) {
    if (!kernel.body && usage.used) assumeTheWorst(parameter, usage, parameter.at);
    usage.accumulates = usage.reads.length > 0 && !plainlyRead.has(usage);
  }
  return usages;
}
