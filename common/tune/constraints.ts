/** Works out `// @require` lines for a configuration without a host, so that the search knows what there is to try. */
import { isTrue } from '../bindings/arithmetic.js';
import { evaluate, type Scope } from '../bindings/evaluate.js';
import { namesIn, parseExpression, type Expression } from '../bindings/expression.js';
import { constant, whole, type Known } from '../bindings/formula.js';
import { fail, Failure } from '../findings/failure.js';
import { keptIn } from '../maps.js';
import { INPUT_WORDS } from '../plan/definitions.js';
import { peekBinding } from '../plan/infer.js';
import { evaluateSizes, LOCAL_WORDS } from '../plan/launch.js';
import { Lazy } from '../plan/lazy.js';
import type { ArgumentRow, PassReport } from '../run/report.js';

/** A configuration's values, by the names that a source knows them by. */
export type Chosen = ReadonlyMap<string, string>;

function expressionIn(text: string | undefined): Expression | undefined {
  const binding = peekBinding(text);
  return binding?.kind === 'value' ? binding.expression : undefined;
}

const unknown = (what: string): never =>
  fail('binding-value', {
    message: `${what} is not known before a configuration runs.`,
    fix: 'Use definitions, settings, scalar arguments, width, height, local_width and local_height.',
  });

function resolvedValue({ resolved = '', control, type }: ArgumentRow): Known | undefined {
  const value = Number.parseFloat(resolved.replace(/^\(/, ''));
  if (Number.isNaN(value) || !/^\(?[-+\d.e]+f?\)?$/.test(resolved)) return undefined;
  const isFloating = control.kind === 'number' ? !control.integer : /float|double|half/.test(type);
  return isFloating || !Number.isInteger(value) ? constant(value) : whole(value);
}

export class Constraints {
  private readonly rows: Map<string, ArgumentRow>;
  private readonly expressions = new Map<string, Expression | undefined>();
  private readonly following = new Map<string, boolean>();

  /** `pass` is its report for the starting configuration, and `tuned` the names that will differ from that. */
  constructor(
    private readonly pass: PassReport,
    private readonly tuned: ReadonlySet<string>,
  ) {
    this.rows = new Map(pass.arguments.map((row) => [row.name, row]));
  }

  /** Throws a `Failure` where the condition needs what only a host can tell. */
  holds(condition: Expression, chosen: Chosen): boolean {
    const scope: Scope = {
      value: (name) => {
        if (LOCAL_WORDS.includes(name) && !chosen.has(name)) return this.localSide(LOCAL_WORDS.indexOf(name), scope);
        const text = chosen.get(name) ?? (this.follows(name) ? this.rows.get(name)?.binding : undefined);
        if (text === undefined) return this.startingValue(name);
        return evaluate(this.parsed(text) ?? unknown(name), scope);
      },
      measure: (measure, name) => unknown(`${measure}(${name})`),
      element: (output) => unknown(output),
      aside: (work) => new Lazy().aside(work),
    };
    return isTrue(evaluate(condition, scope).value);
  }

  /** A test for a line of the source. What cannot be told here passes, and is left to the host to refuse. */
  lenient(text: string): (chosen: Chosen) => boolean {
    const condition = parseExpression(text);
    return (chosen) => {
      try {
        return this.holds(condition, chosen);
      } catch (thrown) {
        if (thrown instanceof Failure) return true;
        throw thrown;
      }
    };
  }

  /** Whether its value changes with the configuration. */
  follows(name: string): boolean {
    if (this.tuned.has(name)) return true;
    if (INPUT_WORDS.some((word) => word === name)) return false;
    if (!this.following.has(name)) {
      this.following.set(name, false);
      const expression = this.parsed(this.rows.get(name)?.binding ?? '');
      this.following.set(name, expression !== undefined && namesIn(expression).some((each) => this.follows(each)));
    }
    return this.following.get(name)!;
  }

  private parsed(text: string): Expression | undefined {
    return keptIn<string, Expression | undefined>(this.expressions, text, () => expressionIn(text));
  }

  /** A local size that is written over definitions moves with them. */
  private localSide(dimension: number, scope: Scope): Known {
    const sides = evaluateSizes('local', this.pass.launch?.local.text ?? '', scope);
    const isSearched = LOCAL_WORDS.some((word) => this.tuned.has(word));
    return sides || isSearched ? (sides?.[dimension] ?? whole(1)) : unknown('The local size');
  }

  private startingValue(name: string): Known | undefined {
    const { input } = this.pass;
    const word = INPUT_WORDS.find((each) => each === name);
    const row = this.rows.get(name);
    if (word && !(word === 'depth' && row)) return input && whole(input.info[word] ?? 1);
    return row && resolvedValue(row);
  }
}
