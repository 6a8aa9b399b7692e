/** An expression whose names are resolved: a tree with C's type at each node, and the value that the node came to. */
import type { InputId, OutputId } from '../ids.js';
import type { Rect } from '../picture.js';
import {
  castValue,
  isFloating,
  promoted,
  resultType,
  resultValue,
  type CastType,
  type NumberType,
  type Value,
} from './arithmetic.js';

export type Side = 'width' | 'height' | 'depth';

/** A picture that goes into the run, or an earlier pass's output. */
export interface SourceId {
  readonly ref: InputId | OutputId;
  readonly region?: Rect;
}

/** A node has no value if it depends on the index of an `array`, or fails in a branch that is not taken. */
export type Formula = Readonly<
  { type: NumberType; value?: Value } & (
    | { kind: 'number'; value: Value }
    | { kind: 'index' }
    /** One of C's operators, `?` for the conditional, or the name of a function. */
    | { kind: 'operation'; operator: string; operands: readonly Formula[] }
    | { kind: 'cast'; to: CastType; operand: Formula }
    /** Of one of the pass's own buffers or images. */
    | { kind: 'size'; side: Side; parameter: string }
    | { kind: 'source-size'; name: string; side: Side; source: SourceId }
    | { kind: 'element'; name: string; source: SourceId; index: Formula; member?: string }
    /** Something that is named and that no setting or size changes: `channels`, `white`. */
    | { kind: 'word'; name: string; value: Value }
    /** `written` is the binding of one that the user chooses. */
    | { kind: 'variable'; name: string; formula: Formula; written?: string }
  )
>;

export type Known = Formula & { readonly value: Value };

const typeOfValue = (value: Value): NumberType =>
  typeof value === 'number' ? 'double' : value === BigInt.asIntN(32, value) ? 'int' : 'long';

export const constant = (value: Value, type = typeOfValue(value)): Known => ({ kind: 'number', type, value });
export const whole = (value: number): Known => constant(BigInt(value));
export const word = (name: string, value: Value): Known => ({ kind: 'word', name, type: typeOfValue(value), value });

export function variable(name: string, formula: Known, written?: string): Known {
  return { kind: 'variable', name, formula, written, type: formula.type, value: formula.value };
}

export function operation<F extends Formula>(operator: string, ...operands: F[]): Formula & Pick<F, 'value'> {
  const type = resultType(operator, operands);
  return { kind: 'operation', operator, operands, type, value: resultValue(operator, operands, type) };
}

export function cast<F extends Formula>(operand: F, to: CastType): Formula & Pick<F, 'value'> {
  const value = operand.value === undefined ? undefined : castValue(operand.value, to);
  if (operand.kind === 'number') return constant(value!, promoted(to));
  return { kind: 'cast', to, operand, type: promoted(to), value };
}

export const asInteger = <F extends Formula>(formula: F) =>
  isFloating(formula.type) ? cast(formula, 'long') : formula;
export const asFloating = (formula: Known): Known => (isFloating(formula.type) ? formula : cast(formula, 'double'));

export const isNumber = (formula: Formula, value: Value): boolean =>
  formula.kind === 'number' && Object.is(formula.value, value);

export const times = <F extends Formula>(a: F, b: F) =>
  isNumber(a, 1n) ? b : isNumber(b, 1n) ? a : operation('*', a, b);

export function operandsOf(formula: Formula): readonly Formula[] {
  return formula.kind === 'operation' ? formula.operands : formula.kind === 'cast' ? [formula.operand] : [];
}
