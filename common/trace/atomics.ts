/** What an atomic function leaves in memory. */
import type { ScalarName } from '../source/facts.js';
import { SCALAR_BYTES } from '../source/syntax/types.js';
import type { Value } from './trace.js';
import { integerValue } from './values.js';

const OPERATIONS: Record<string, (found: bigint, operand: bigint) => bigint> = {
  inc: (found) => found + 1n,
  dec: (found) => found - 1n,
  add: (found, operand) => found + operand,
  sub: (found, operand) => found - operand,
  min: (found, operand) => (operand < found ? operand : found),
  max: (found, operand) => (operand > found ? operand : found),
  and: (found, operand) => found & operand,
  or: (found, operand) => found | operand,
  xor: (found, operand) => found ^ operand,
};

/** `operands` are those after the pointer. Undefined for a function that OpenCL 1.2 does not have. */
export function leftByAtomic(name: string, scalar: ScalarName, found: Value, operands: Value[]): Value | undefined {
  const operation = name.replace(/^atom(ic)?_/, '');
  if (operation === 'xchg') return operands[0];
  if (operation === 'cmpxchg') return found === operands[0] ? operands[1] : found;
  if (!/^u?(int|long)$/.test(scalar)) return undefined;
  const left = OPERATIONS[operation]?.(BigInt(found as number | string), BigInt((operands[0] ?? 0) as number | string));
  if (left === undefined) return undefined;
  return integerValue(BigInt[scalar.startsWith('u') ? 'asUintN' : 'asIntN'](8 * SCALAR_BYTES[scalar], left));
}
