/** Device code cannot tell one image or sampler from another, so a function that is given several is told their numbers. */
import { definitionOf } from '../analysis/accesses.js';
import { variableOf, type Expression, type Variable } from '../syntax/tree.js';
import type { Rewriter } from './rewriter.js';

export class Handles {
  /** By their numbers: the names of the kernel's parameters, and the values of constants. */
  readonly origins: Expression[] = [];
  private readonly told = new Set<string>();

  constructor(private readonly rewriter: Rewriter) {}

  /** The numbers of all that it may stand for. */
  candidatesFor(handle: Expression): number[] {
    const numbers = new Set<number>();
    const found = new Set([handle]);
    for (const each of found) {
      const parameter = this.parameterBehind(each);
      if (!parameter) numbers.add(this.numberOf(definitionOf(each)));
      else for (const operand of this.rewriter.reach.operandsFor(parameter)) found.add(operand);
    }
    return [...numbers];
  }

  /** Device code for its number, where it stands. */
  numberAt(handle: Expression): string {
    const [only = 0, other] = this.candidatesFor(handle);
    if (other === undefined) return String(only);
    const { owner, parameter } = this.parameterBehind(handle)!;
    const name = `ks_handle_${parameter!.index}`;
    if (!this.told.has(`${owner!.name} ${name}`)) {
      this.told.add(`${owner!.name} ${name}`);
      const { reach } = this.rewriter;
      const insert = (at: number, text: string) => this.rewriter.wrap({ first: at, last: at }, `, ${text}`, '');
      for (const declared of reach.unit.declarations)
        if (declared.name === owner!.name) insert(declared.parametersEnd, `uint ${name}`);
      for (const { operands, last } of reach.callsOf(owner!.name)) {
        const operand = operands[parameter!.index];
        insert(last, operand ? this.numberAt(operand) : '0');
      }
    }
    return name;
  }

  /** That of a called function. */
  private parameterBehind(handle: Expression): Variable | undefined {
    const variable = variableOf(definitionOf(handle));
    return variable?.parameter && variable.owner !== this.rewriter.reach.kernel ? variable : undefined;
  }

  private numberOf(origin: Expression): number {
    const known = this.origins.findIndex((each) => (variableOf(each) ?? each) === (variableOf(origin) ?? origin));
    return known < 0 ? this.origins.push(origin) - 1 : known;
  }
}
