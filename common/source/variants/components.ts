/** Device code that looks at a number, or at each component of a vector. */
import type { CType } from '../facts.js';
import type { Expression } from '../syntax/tree.js';
import { isArithmetic, lengthOf, spell, type Arithmetic } from '../syntax/types.js';
import type { Checks } from './checks.js';

/** Not every device can pass a half or a bool to a function. */
export const isWatched = (type: CType): type is Arithmetic =>
  isArithmetic(type) && type.scalar !== 'half' && type.scalar !== 'bool';

/** Declares `name`, whose `parts` are the components of `value`. */
export const inParts = (type: Arithmetic, name: string, value: string): string =>
  `union { ${spell(type)} whole; ${type.scalar} parts[${lengthOf(type)}]; } ${name};
  ${name}.whole = ${value};`;

/** A function's body that runs `statement` on each component `v` of `value`, and returns the value. */
export function eachComponent(type: Arithmetic, statement: string): string {
  return `  ${inParts(type, 'u', 'value')}
  for (int i = 0; i < ${lengthOf(type)}; i++) { ${type.scalar} v = u.parts[i]; ${statement} }
  return u.whole;`;
}

/** The start of a call that runs `statement` on each component and passes the value on. One `name` has one statement. */
export function watchCall(checks: Checks, name: string, type: Arithmetic, site: number, statement: string): string {
  const spelt = spell(type);
  const write = (): string => eachComponent(type, statement);
  return `${checks.declare([name, spelt], spelt, `uint site, ${spelt} value`, write)}(ks, ${site}, `;
}

export function watch(checks: Checks, value: Expression, name: string, site: number, statement: string): void {
  if (isWatched(value.type)) checks.rewriter.wrap(value, watchCall(checks, name, value.type, site, statement), ')');
}
