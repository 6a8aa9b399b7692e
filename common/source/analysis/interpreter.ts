/** Goes through a kernel's statements in the order in which a work-item runs them. What a value is, is left open. */
import type { Expression, Statement, Variable } from '../syntax/tree.js';
import { changesOf, modeOf } from './accesses.js';

export type Jump = 'return' | 'break' | 'continue' | undefined;

/** Another work-item, or a pointer, may change it unseen. */
export const isExposed = (variable: Variable): boolean =>
  variable.space === 'local' || changesOf(variable).some((use) => modeOf(use) === 'address');

export abstract class Interpreter<Value> {
  protected variables = new Map<Variable, Value | undefined>();
  /** Of the last `return`. */
  protected result: Value | undefined;

  /** Counts a step, and throws past the limit. */
  protected abstract spend(): void;
  protected abstract evaluate(expression: Expression): Value;
  protected abstract set(variable: Variable, value: Value | undefined): Value;
  /** Branches, loops, labels and `goto`. */
  protected abstract steer(node: Statement): Jump;

  protected execute(node: Statement | undefined): Jump {
    if (!node) return undefined;
    this.spend();
    switch (node.kind) {
      case 'block':
        for (const statement of node.statements) {
          const jump = this.execute(statement);
          if (jump) return jump;
        }
        return undefined;
      case 'declaration':
        for (const each of node.variables) this.set(each, each.initializer && this.evaluate(each.initializer));
        return undefined;
      case 'expression':
      case 'return':
        this.result = node.operand && this.evaluate(node.operand);
        return node.kind === 'return' ? 'return' : undefined;
      case 'break':
      case 'continue':
        return node.kind;
      default:
        return this.steer(node);
    }
  }
}
