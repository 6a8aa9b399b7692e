/** Plans a parameter that is passed by value. */
import { evaluateContents } from '../bindings/contents.js';
import type { Scope } from '../bindings/evaluate.js';
import type { Expression } from '../bindings/expression.js';
import type { Known } from '../bindings/formula.js';
import { encode, spread } from './encode.js';
import type { ChosenBinding } from './infer.js';
import type { Layout } from './layout.js';
import type { PlannedValue } from './plan.js';
import { parameterTerm } from './terms.js';

export function planByValue(
  { name, chosen, layout }: { name: string; chosen: ChosenBinding; layout: Layout },
  expression: Expression,
  scope: Scope,
): PlannedValue {
  const values = spread<Known>(evaluateContents(expression, scope), layout);
  const bytes = encode(values, layout);
  const leaves = layout.kind === 'scalar' ? [parameterTerm(name, values[0]!, chosen, layout.sample)] : values;
  return { kind: 'bytes', bytes, listed: { layout, leaves } };
}
