/** The standard forbids `size_t` and its kin as a kernel's parameter, and much code has them since some drivers do not. */
import type { ScalarName } from '../facts.js';
import type { Unit } from './tree.js';

export const SIZE_TYPES = new Map<string, ScalarName>([
  ['size_t', 'ulong'],
  ['uintptr_t', 'ulong'],
  ['ptrdiff_t', 'long'],
  ['intptr_t', 'long'],
]);

/** The lines that let any driver build such a kernel, also where a typedef or a struct hides the name. */
export function sizeTypeMacros({ tokens, declarations }: Unit): string {
  const isWide = declarations.some(
    ({ kernelAt, parameters }) =>
      kernelAt !== undefined &&
      parameters.some(({ type }) => type.kind === 'struct' || (type.kind === 'scalar' && type.scalar.endsWith('long'))),
  );
  const isInBody = (at: number) => declarations.some(({ bodyAt = Infinity, last }) => bodyAt < at && at <= last);
  const named = isWide ? tokens.filter(({ text }, at) => SIZE_TYPES.has(text) && !isInBody(at)) : [];
  return [...new Set(named.map(({ text }) => `#define ${text} ${SIZE_TYPES.get(text)}\n`))].join('');
}
