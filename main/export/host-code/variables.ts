/** The named numbers of one pass's function. Each is declared when it is first needed, which puts them in order. */
import { constant, operandsOf, operation, times, whole } from '../../../common/bindings/formula.js';
import type { Formula, Known, Side, SourceId } from '../../../common/bindings/formula.js';
import { showNumber } from '../../../common/digits.js';
import { keptIn } from '../../../common/maps.js';
import { columnOf, pixelBytes } from '../../../common/plan/buffer-format.js';
import { sampleBytes, type Sample } from '../../../common/plan/layout.js';
import type { Memory } from '../../../common/plan/plan.js';
import type { Resource } from '../../../common/recording.js';
import type { Dialect } from './dialect.js';
import { asTruth, FormulaPrinter, isLiteral, isSigned, type Context, type Literal, type Named } from './formula.js';
import type { Names } from './names.js';

/** A number that the user chose, which stands at the top of `main`. `written` is its binding. */
export interface Setting extends Literal {
  name: string;
  written?: string;
}

/** What the function around the variables gives them. */
export interface Holdings {
  /** These name a parameter of the function. */
  setting(setting: Setting): string;
  resource(resource: Resource): string;
  /** Undefined where that is not its memory's size: before the build, a list's size counts numbers. */
  ownSize(parameter: string, side: Side, value: Formula['value']): string | undefined;
  holderOf(source: SourceId): Resource | undefined;
  /** Undefined for a picture that no kernel takes. */
  sizeOf(source: SourceId, side: Side): string | undefined;
}

const isFixed = (formula: Formula): boolean =>
  formula.kind === 'number' ||
  formula.kind === 'word' ||
  (!!operandsOf(formula)[0] && operandsOf(formula).every(isFixed));

/** What the user chose, and depends on nothing that could change, is a setting of the whole program. */
export const isSetting = (formula: Formula): boolean =>
  formula.kind === 'variable' && formula.written !== undefined && isFixed(formula.formula);

/** All that a program works out to come to these, each once. */
export function nodesOf(...formulas: Formula[]): Formula[] {
  const nodes = new Set(formulas);
  for (const node of nodes) {
    if (node.kind === 'element') nodes.add(node.index);
    for (const part of node.kind === 'variable' && !isSetting(node) ? [node.formula] : operandsOf(node))
      nodes.add(part);
  }
  return [...nodes];
}

/** What the program's user can change: by editing a number, or by giving another picture. */
const isOpen = (node: Formula): boolean =>
  node.kind === 'variable'
    ? isSetting(node) || isLiteral(node.formula)
    : ['size', 'source-size', 'element'].includes(node.kind);

/** Libraries differ in the last bit of these functions, which shows in a double though not in a float. */
export const isInexact = (formula: Formula, sample: Sample): boolean =>
  sample === 'f64' &&
  nodesOf(formula).some((node) => node.kind === 'operation' && /^(exp|log|sin|cos|pow)$/.test(node.operator));

/** In bytes. A table's index counts rows, and a picture's counts samples, red before blue. */
function offsetOf(index: Formula, member: string | undefined, memory: Memory, pixels: () => Formula): Formula {
  const { channels, stride, planar, order, sample } = memory.format;
  const plus = (a: Formula, b: Formula) => (b.value === 0n && isFixed(b) ? a : operation('+', a, b));
  if (memory.dimensions === 1) {
    return plus(times(index, whole(pixelBytes(memory.format))), whole(columnOf(memory, member).offset));
  }
  const isBlueFirst = order?.startsWith('bgr');
  if (channels === stride && !planar && !isBlueFirst) return times(index, whole(sampleBytes(sample)));
  const [pixel, channel] = [operation('/', index, whole(channels)), operation('%', index, whole(channels))];
  const lane = isBlueFirst ? operation('%', operation('-', whole(6), channel), whole(4)) : channel;
  const at = planar ? plus(times(lane, pixels()), pixel) : plus(times(pixel, whole(stride)), lane);
  return times(at, whole(sampleBytes(sample)));
}

export class Variables implements Context {
  readonly printer: FormulaPrinter;
  private readonly known = new Map<Formula, string>();
  /** The trees from before the build and after it have a node each for one name. */
  private readonly declared = new Map<string, string>();
  private readonly required = new Set<string>();

  constructor(
    private readonly dialect: Dialect,
    private readonly names: Names,
    private readonly lines: string[],
    private readonly holdings: Holdings,
  ) {
    this.printer = new FormulaPrinter(dialect.notation, this);
  }

  nameOf(named: Named): string {
    return keptIn(this.known, named, () => this.define(named));
  }

  /** A plain number that nothing else has used needs no variable. */
  inline(formula: Known): Formula {
    const isPlain = formula.kind === 'variable' && formula.written === undefined && isLiteral(formula.formula);
    return isPlain && !this.declared.has(`${formula.name} ${this.printer.print(formula.formula)}`)
      ? formula.formula
      : formula;
  }

  require(condition: Formula, refusal: string): void {
    if (!nodesOf(condition).some(isOpen)) return;
    const { dialect } = this;
    const holds = this.printer.print(asTruth(condition));
    if (!this.required.has(holds)) this.lines.push(`require(${holds}, ${dialect.string(refusal)})${dialect.end}`);
    this.required.add(holds);
  }

  /** Has the program refuse whatever would change these, since `what` holds their outcome as numbers. */
  keep(formulas: readonly Formula[], what: string): void {
    for (const node of nodesOf(...formulas).filter(isOpen)) {
      const { value, type } = node;
      if (value === undefined || Number.isNaN(value)) continue;
      const name = this.printer.print(node);
      const refusal = `${what} was worked out with ${name} = ${showNumber(value)}. For another value, export again.`;
      this.require(operation('==', node, constant(value, type)), refusal);
    }
  }

  fix(formula: Known, what = 'A number of over 64 bits'): Known {
    this.keep([formula], what);
    return constant(formula.value, formula.type);
  }

  private define(named: Named): string {
    const { dialect, holdings, printer } = this;
    switch (named.kind) {
      case 'size':
        return holdings.ownSize(named.parameter, named.side, named.value) ?? `${named.value}`;
      case 'word':
        return this.declare(named.name, named, dialect.notation.literal(named));
      case 'source-size': {
        const text = holdings.sizeOf(named.source, named.side);
        return text ? this.declare(named.name, named, text) : holdings.setting({ ...named, value: named.value! });
      }
      case 'element':
        return this.element(named);
      case 'variable': {
        const { name, formula, written, type } = named;
        if (isSetting(named)) return holdings.setting({ name, written, type, value: named.value! });
        const isAlias = 'name' in formula && (formula.type === type || (isSigned(formula) && isSigned(named)));
        return isAlias ? this.nameOf(formula) : this.declare(name, named, printer.print(formula));
      }
    }
  }

  private declare(wanted: string, { type }: Formula, text: string): string {
    return keptIn(this.declared, `${wanted} ${text}`, () => {
      const name = this.names.claim(wanted);
      this.lines.push(this.dialect.declare({ name, type }, text));
      return name;
    });
  }

  /** One that a condition keeps from being read is read in its place, since it may lie past the end. */
  private element(element: Extract<Named, { kind: 'element' }>): string {
    const { name, source, index, member, type, value } = element;
    const holder = this.holdings.holderOf(source)!;
    const size = (side: Side): Formula => ({ kind: 'source-size', name: `${name}_${side}`, side, source, type: 'int' });
    const offset = offsetOf(index, member, holder.memory, () => times(size('width'), size('height')));
    const at = this.printer.print(isFixed(offset) && offset.value !== undefined ? constant(offset.value) : offset);
    const text = this.dialect.readValue(
      this.holdings.resource(holder),
      at,
      columnOf(holder.memory, member).sample,
      type,
    );
    const label = [name.split('.').at(-1), index.kind === 'number' ? index.value : 'at', member ?? ''].join('_');
    return value === undefined ? text : this.declare(label, element, text);
  }
}
