/** Finds where a function reads and writes memory, and what it does to its variables. */
import { perObject } from '../../per-object.js';
import type { CType } from '../facts.js';
import { isAtomic, vectorTransfer } from '../syntax/builtins.js';
import { bare, bracketed, type Call, type Expression, type FunctionNode, type Variable } from '../syntax/tree.js';
import { scalar, shaped, targetOf, UNKNOWN } from '../syntax/types.js';

export type Mode = 'read' | 'write' | 'update';

export interface Access {
  mode: Mode;
  /** The pointer or array that it goes through. */
  address: Expression;
  /** What the address is taken to point at. */
  type: CType;
  /** The object in memory, down to its struct member; or the built-in call that touches it. */
  node: Expression;
}

/** The outermost expression that names a part of the same object: `a[i]` gives `a[i].field.xy`. */
export function wholePath(object: Expression): Expression {
  const node = bracketed(object);
  const { parent } = node;
  const isPart =
    (parent?.kind === 'member' && !parent.arrow) ||
    (parent?.kind === 'index' && parent.base === node && (node.type.kind === 'array' || node.type.kind === 'vector'));
  return isPart ? wholePath(parent) : node;
}

/** `address` is for an object that is only pointed at: by `&`, or as an array that decays. */
export function modeOf(object: Expression): Mode | 'address' {
  const node = wholePath(object);
  const { parent } = node;
  if (parent?.kind === 'assign' && parent.left === node) return parent.operator === '=' ? 'write' : 'update';
  if (parent?.kind === 'step') return 'update';
  return node.type.kind === 'array' || (parent?.kind === 'unary' && parent.operator === '&') ? 'address' : 'read';
}

/** The pointer or array that an expression reaches through, if it is `a[i]`, `*p` or `p->field`. */
export function addressOf(node: Expression): Expression | undefined {
  if (node.kind === 'unary') return node.operator === '*' ? node.operand : undefined;
  if (node.kind === 'member') return node.arrow ? node.base : undefined;
  if (node.kind !== 'index' || node.base.type.kind === 'vector') return undefined;
  return targetOf(node.index.type) ? node.index : node.base;
}

/** The uses that may change a variable or a part of it. */
export const changesOf = perObject(({ uses }: Variable): Expression[] => uses.filter((use) => modeOf(use) !== 'read'));

/** The expression behind brackets and behind variables that keep their first value. */
export function definitionOf(expression: Expression): Expression {
  let node = bare(expression);
  while (
    node.kind === 'name' &&
    node.variable?.initializer &&
    node.variable.initializer.last < node.first &&
    changesOf(node.variable).length === 0
  )
    node = bare(node.variable.initializer);
  return node;
}

const RESULT_POINTERS = new Set(['fract', 'frexp', 'lgamma_r', 'modf', 'remquo', 'sincos']);

/** Undefined for a function that is not known to be built in and to take pointers. */
export function builtinAccesses(call: Call): Access[] | undefined {
  const { name, operands } = call;
  const through = (address: Expression | undefined, mode: Mode, type?: CType): Access[] =>
    address ? [{ mode, address, node: call, type: type ?? targetOf(address.type) ?? UNKNOWN }] : [];
  const transfer = vectorTransfer(name);
  if (transfer) {
    const address = operands.at(-1);
    const element = transfer.half ? scalar('half') : targetOf(address?.type ?? UNKNOWN);
    return through(
      address,
      transfer.store ? 'write' : 'read',
      element?.kind === 'scalar' ? shaped(element.scalar, transfer.length) : undefined,
    );
  }
  if (isAtomic(name))
    return through(
      operands[0],
      /^atomic_(store|init)/.test(name) ? 'write' : name.startsWith('atomic_load') ? 'read' : 'update',
    );
  if (name.startsWith('async_work_group_')) return [...through(operands[0], 'write'), ...through(operands[1], 'read')];
  if (RESULT_POINTERS.has(name)) return through(operands.at(-1), 'write');
  return name === 'prefetch' || name === 'printf' ? [] : undefined;
}

function objectAccess(node: Expression): Access[] {
  const address = addressOf(node);
  // The row of `a[i][j]` is part of the access that `a[i]` starts.
  if (!address || (address.type.kind === 'array' && node.kind === 'index' && isInMemory(address))) return [];
  const mode = modeOf(node);
  if (mode === 'address') return [];
  let object = node;
  while (object.type.kind !== 'vector' && bracketed(object) !== wholePath(object))
    object = bracketed(object).parent as Expression;
  return [{ mode, address, type: targetOf(address.type) ?? UNKNOWN, node: object }];
}

function isInMemory(object: Expression): boolean {
  const node = bare(object);
  return addressOf(node) !== undefined || (node.kind === 'member' && isInMemory(node.base));
}

export function accessesIn(owner: FunctionNode, isUsers: (name: string) => boolean): Access[] {
  return owner.nodes.flatMap((node) => {
    if (node.kind === 'call') return isUsers(node.name) ? [] : (builtinAccesses(node) ?? []);
    return node.kind === 'index' || node.kind === 'unary' || node.kind === 'member' ? objectAccess(node) : [];
  });
}
