/** What each event on the tape stands for, and the calls that put one there. */
import type { ImageUse } from '../../analysis/reach.js';
import type { CType } from '../../facts.js';
import type { Call, Expression, FunctionNode, Node, Variable } from '../../syntax/tree.js';
import { INT, isArithmetic, lengthOf, SCALAR_BYTES, scalar, spell, type Arithmetic } from '../../syntax/types.js';
import type { Checks } from '../checks.js';
import type { Piece } from '../statements.js';

export type Mark = { owner: FunctionNode } & (
  | { kind: 'step'; piece: Piece; scope: Variable[]; isBarrier: boolean }
  | { kind: 'enter'; scope: Variable[] }
  | { kind: 'call'; call: Call }
  /** The step goes on after a call, or has come past its barrier. */
  | { kind: 'end' | 'barrier' }
  | { kind: 'round'; loop: Node & { kind: 'loop' } }
  /** Where it is not `isSet`, the step has only handed out its address. */
  | { kind: 'variable'; variable: Variable; isSet: boolean }
  /** The address of something that pointers may lead to. */
  | { kind: 'place'; variable: Variable }
  /** What was written through a pointer to the caller's variable. */
  | { kind: 'target'; text: string; type: Arithmetic }
  | { kind: 'outcome' | 'result'; type: Arithmetic }
  /** What an atomic function is given after its pointer, and what it finds there. */
  | { kind: 'operand' | 'found'; call: Call; type: Arithmetic }
  | { kind: 'coordinate' | 'pixel'; use: ImageUse; type: Arithmetic }
  /** It has no bytes where the expression reaches outside its memory. */
  | { kind: 'watch'; watch: number; operand: Expression }
);

export const ADDRESS = scalar('ulong');

/** The type that a value is recorded as, unless it is copied byte for byte. */
export function numericType(type: CType): Arithmetic | undefined {
  if (type.kind === 'enum') return INT;
  return isArithmetic(type) ? type : undefined;
}

export class Marks {
  readonly all: Mark[] = [];

  constructor(readonly checks: Checks) {}

  add(mark: Mark): number {
    return this.all.push(mark) - 1;
  }

  /** The name of a function of a mark and a value, which records the value and gives it back. */
  passing(type: Arithmetic): string {
    const stored = type.scalar === 'bool' ? 'uchar' : type.scalar;
    const length = lengthOf(type);
    const room = `(global ${stored} *)ks_reserve(tape, mark, ${length * SCALAR_BYTES[stored]})`;
    if (stored === 'half') this.checks.extensions.add('cl_khr_fp16');
    const parameters = `uint mark, ${spell(type)} value`;
    const keep = this.checks.declareStateless(
      ['keep', spell(type)],
      'KS_SELDOM void',
      `global uint *tape, ${parameters}`,
      () => (length === 1 ? `  *${room} = value;` : `  vstore${length}(value, 0, ${room});`),
    );
    const body = () => `  if (ks->tape) ${keep}(ks->tape, mark, value);\n  return value;`;
    return this.checks.declare(['pass', spell(type)], spell(type), parameters, body);
  }

  /** The start of a call that records its last argument. */
  opening(mark: Mark, type: Arithmetic): string {
    return `${this.passing(type)}(ks, ${this.add(mark)}, `;
  }

  record(mark: Mark, type: Arithmetic, value: string): string {
    return `${this.opening(mark, type)}${value})`;
  }

  /** Undefined for a variable that has no value to show, such as an image. */
  recordVariable(owner: FunctionNode, variable: Variable, isSet = true): string | undefined {
    const { type, space } = variable;
    const name = this.checks.reach.nameInCopy(variable.name);
    if (!hasValue(variable)) return undefined;
    const mark = { kind: 'variable', owner, variable, isSet } as const;
    if (type.kind === 'pointer') return this.record(mark, ADDRESS, `(size_t)${name}`);
    const numeric = numericType(type);
    if (numeric && space === 'private') return this.record(mark, numeric, name);
    return `ks_object_${space}(ks, ${this.add(mark)}, (const ${space === 'local' ? 'local ' : ''}char *)&${name}, sizeof(${name}))`;
  }

  recordPlace(owner: FunctionNode, variable: Variable): string {
    const address = `(size_t)${variable.type.kind === 'pointer' ? '' : '&'}${this.checks.reach.nameInCopy(variable.name)}`;
    return this.record({ kind: 'place', owner, variable }, ADDRESS, address);
  }
}

/** Local arrays are shown at barriers instead. */
export function hasValue({ name, type, space }: Variable): boolean {
  if (!name || (space !== 'private' && (space !== 'local' || type.kind === 'array'))) return false;
  let inner = type;
  while (inner.kind === 'array') inner = inner.element;
  return numericType(inner) !== undefined || inner.kind === 'pointer' || inner.kind === 'struct';
}
