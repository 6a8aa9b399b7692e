/** `// @require CONDITION "why"`: what a source's settings must meet. */
import { showNumber } from '../digits.js';
import { fail } from '../findings/failure.js';
import { isTrue } from './arithmetic.js';
import { evaluate, watching, type Scope } from './evaluate.js';
import { namesIn, parseExpression } from './expression.js';
import type { Known } from './formula.js';

export interface Requirement {
  text: string;
  reason?: string;
  line: number;
}

export const reasonOf = ({ text, reason }: Requirement): string =>
  reason?.replace(/\.$/, '') ?? `the source requires ${text}`;

/** `isArgument` tells which names have a row in the argument table, so that the finding can point to one. */
export function checkRequirement(requirement: Requirement, scope: Scope, isArgument: (name: string) => boolean): Known {
  const { text, line } = requirement;
  const condition = parseExpression(text);
  const formula = evaluate(condition, scope);
  if (isTrue(formula.value)) return formula;
  const used = new Map<string, Known>();
  evaluate(condition, { ...watching(scope, used), aside: () => undefined });
  const values = [...used].map(([name, { value }]) => `${name} is ${showNumber(value)}`).join(', ');
  return fail('requirement-not-met', {
    message: `${values ? `${values}, but` : 'This cannot run:'} ${reasonOf(requirement)}.`,
    fix: `Choose values for which ${text} holds.`,
    argument: [...used.keys()].findLast(isArgument) ?? namesIn(condition).find(isArgument),
    line,
  });
}
