/** Has an access to global, constant or local memory tell its address, and otherwise leaves it as it is. */
import { perObject } from '../../../per-object.js';
import type { Access } from '../../analysis/accesses.js';
import type { Reach } from '../../analysis/reach.js';
import type { AddressSpace } from '../../facts.js';
import { vectorTransfer } from '../../syntax/builtins.js';
import { spaceOfRoot } from '../../syntax/tree.js';
import { bytesOf, isArithmetic, SCALAR_BYTES, spell } from '../../syntax/types.js';
import type { Checks } from '../checks.js';
import { isPacked } from '../memory-checks.js';

export type SharedSpace = Exclude<AddressSpace, 'private'>;

/** Undefined for private memory, and for a generic pointer that may lead into several spaces. */
export function sharedSpaceOf({ address }: Access, reach: Reach): SharedSpace | undefined {
  if (address.type.kind === 'pointer' && address.type.space !== 'private') return address.type.space;
  const { roots, open } = reach.origins(address);
  const [space, other] = new Set([...roots].map(spaceOfRoot));
  return open || other || space === 'private' ? undefined : space;
}

const hasVolatile = perObject((reach: Reach) => reach.unit.tokens.some(({ text }) => text === 'volatile'));

/** Gives false for what has no address of its own: a member of a packed struct, or a copy by the whole group. */
export function recordAddress(checks: Checks, access: Access, space: SharedSpace, event: number): boolean {
  const { rewriter } = checks;
  const { node, address, type } = access;
  const pointer = `${space} char *`;
  const body = () => '  ks_note(ks, event, bytes, (uint)(size_t)p);\n  return p;';
  const noting = (target: string, bytes: string | number): string =>
    `(${space} ${target} *)${checks.declare(['at', space], pointer, `uint event, uint bytes, ${pointer}p`, body)}(ks, ${event}, ${bytes}, `;

  if (node.kind !== 'call') {
    if (!(isArithmetic(node.type) || (node.type.kind === 'struct' && node.type.spelling)) || isPacked(node))
      return false;
    // Work-items may talk through volatile memory, whose accesses the compiler must then neither merge nor drop.
    const object = `${hasVolatile(checks.reach) ? 'volatile ' : ''}${spell(node.type)}`;
    rewriter.wrap(node, `(*${noting(object, `sizeof(${spell(node.type)})`)}(${pointer})&(`, ')))');
    return true;
  }
  if (!isArithmetic(type) || /^(async_|atomic_(fetch|load|store|init|exchange|compare|flag))/.test(node.name))
    return false;
  const [transfer, offset] = [vectorTransfer(node.name), node.operands.at(-2)];
  if (!transfer || !offset) {
    rewriter.wrap(address, `${noting(spell(type), bytesOf(type)!)}(${pointer})(`, '))');
    return true;
  }
  const element = SCALAR_BYTES[type.scalar];
  const both = { first: offset.first, last: address.last };
  rewriter.wrap(both, `0, ${noting(type.scalar, element * transfer.length)}(size_t)(`, '))');
  rewriter.replace(offset.last + 1, `) * ${element * transfer.stride} + (${pointer})(`);
  return true;
}
