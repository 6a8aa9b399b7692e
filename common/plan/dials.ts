/**
 * A dial is a floating parameter that is bound to a plain number, and that no other text of its pass mentions. Nothing
 * else in the plan follows from its value, so turning it keeps all the rest.
 */
import type { Directives } from '../bindings/directives.js';
import type { Scope } from '../bindings/evaluate.js';
import { parseExpression } from '../bindings/expression.js';
import { Failure } from '../findings/failure.js';
import type { KernelFacts } from '../source/facts.js';
import { planByValue } from './by-value.js';
import { isFloatSample } from './layout.js';
import type { PlannedPass } from './pass.js';
import { isLiteral, parameterRow } from './table.js';

type Bindings = Readonly<Record<string, string>>;
type Planned = PlannedPass & { directives: Directives };

/** A plain number asks nothing of its scope. */
const NO_SCOPE = {} as Scope;

function isMentioned(name: string, { plan, rows, launch, directives }: Planned): boolean {
  const named = [directives.arg, directives.let, directives.param].flatMap((each) => [...each.values()]);
  const lines = [
    launch.global,
    launch.local,
    launch.offset,
    launch.repeat,
    ...directives.require,
    ...[directives.halo ?? [], directives.spacing ?? [], directives.loop ?? []].flat(),
    ...plan!.definitions,
  ];
  const texts = [
    ...rows.map(({ binding }) => binding),
    ...[...lines, ...named].map(({ text }) => text),
    ...named.flatMap(({ bounds = [] }) => bounds),
  ];
  return texts.some((text) => text.includes(name) && text.split(/\W+/).includes(name));
}

/** Nothing if that parameter is no dial. */
export function findDial(planned: Planned, kernel: KernelFacts, name: string) {
  const index = kernel.parameters.findIndex((each) => each.name === name);
  const old = planned.plan?.arguments[index];
  if (old?.kind !== 'bytes' || old.origin !== 'stated' || !isLiteral(old.binding)) return undefined;
  const { layout } = old.listed;
  const isFree = layout.kind === 'scalar' && isFloatSample(layout.sample) && !isMentioned(name, planned);
  return isFree ? { index, old, layout } : undefined;
}

function turn<T extends Planned>(planned: T, kernel: KernelFacts, name: string, text = ''): T | undefined {
  const { plan, rows, directives } = planned;
  const dial = findDial(planned, kernel, name);
  if (!plan || !dial || !isLiteral(text)) return undefined;
  const { index, old, layout } = dial;
  const chosen = { text, origin: old.origin };
  const resolved = planByValue({ name, chosen, layout }, parseExpression(text), NO_SCOPE);
  const directive = directives.arg.get(name);
  const row = parameterRow({ parameter: kernel.parameters[index]!, chosen, directive, resolved, layout });
  return {
    ...planned,
    plan: { ...plan, arguments: plan.arguments.with(index, { ...old, ...resolved, binding: text }) },
    rows: rows.with(index, { ...rows[index]!, ...row }),
  };
}

/** What planning afresh would give for the bindings `after`, if they differ from `before` only in dials. */
export function turnDials<T extends Planned>(planned: T, kernel: KernelFacts, before: Bindings, after: Bindings) {
  const changed = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  try {
    return changed.reduce<T | undefined>((last, name) => last && turn(last, kernel, name, after[name]), planned);
  } catch (thrown) {
    // The planner meets the same failure, and explains it.
    if (thrown instanceof Failure) return undefined;
    throw thrown;
  }
}
