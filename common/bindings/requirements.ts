/** `// @require CONDITION "why"`: what a source's settings must meet. */
import { showNumber } from '../digits.js';
import { fail } from '../findings/failure.js';
import { evaluate, type Scope } from './evaluate.js';
import { namesIn, parseExpression } from './expression.js';

export interface Requirement {
  text: string;
  reason?: string;
  line: number;
}

/** `isArgument` tells which names have a row in the argument table, so that the finding can point to one. */
export function checkRequirement(
  { text, reason, line }: Requirement,
  scope: Scope,
  isArgument: (name: string) => boolean,
): void {
  const used = new Map<string, string>();
  const watching: Scope = {
    value(name) {
      const value = scope.value(name);
      if (value !== undefined) used.set(name, showNumber(value));
      return value;
    },
    measure(measure, name) {
      const value = scope.measure(measure, name);
      used.set(`${measure}(${name})`, String(value));
      return value;
    },
    element: (output, index, member) => scope.element(output, index, member),
  };
  const condition = parseExpression(text);
  if (Number(evaluate(condition, watching)) !== 0) return;
  const values = [...used].map(([name, value]) => `${name} is ${value}`).join(', ');
  fail('requirement-not-met', {
    message: `${values ? `${values}, but` : 'This cannot run:'} ${reason?.replace(/\.$/, '') ?? `the source requires ${text}`}.`,
    fix: `Choose values for which ${text} holds.`,
    argument: [...used.keys()].findLast(isArgument) ?? namesIn(condition).find(isArgument),
    line,
  });
}
