/** The rows of the argument table, each with the control that fits it. */
import type { NamedDirective } from '../bindings/directives.js';
import type { Known } from '../bindings/formula.js';
import { showNumber } from '../digits.js';
import { SAMPLE_TYPES, type RawLayout } from '../picture.js';
import type { ArgumentRow, Control } from '../run/report.js';
import type { Parameter } from '../source/facts.js';
import { templateOf } from './encode.js';
import { peekBinding, type ChosenBinding } from './infer.js';
import { leavesOf, type Layout } from './layout.js';
import type { Memory, PlannedValue } from './plan.js';
import { isIntegerScalar, kindOf } from './signature.js';
import { suggestionsFor } from './suggestions.js';
import { asTyped } from './terms.js';

const MAX_FIELDS = 24;
const MAX_GRID_SIDE = 15;

export const isLiteral = (text: string): boolean => /^[-+]?[\d.]+(e[-+]?\d+)?[fu]?$/i.test(text);

export function describeMemory({ dimensions, width, height, depth, format, records }: Memory): string {
  if (records) return `${width} × ${format.stride} bytes`;
  const sample = format.normalized ? format.sample.replace('u', 'unorm') : format.sample;
  if (dimensions === 1) return `${width} × ${format.channels > 1 ? `${format.channels} × ` : ''}${sample}`;
  return `${width}×${height}${depth ? `×${depth}` : ''} ${format.order ?? `${format.channels} ×`} ${format.planar ? 'planar ' : ''}${sample}`;
}

function describe(resolved: PlannedValue): string | undefined {
  if (resolved.kind === 'memory') return describeMemory(resolved.memory);
  if (resolved.kind === 'local') return `${resolved.bytes} bytes`;
  if (resolved.kind !== 'bytes') return undefined;
  const { layout, leaves } = resolved.listed;
  return layout.kind === 'scalar' ? showNumber(leaves[0]!.value) : `${layout.size} bytes`;
}

const choicesOf = (bindings: string[]): Control => ({
  kind: 'choice',
  choices: bindings.map((binding) => ({ label: binding, binding })),
});

function numberControl(text: string, integer: boolean, directive?: NamedDirective, value?: number): Control {
  if (directive?.choices) return choicesOf(directive.choices);
  // A slider would overwrite an expression such as `width`, so only a range in the source puts one there.
  if (text && !isLiteral(text) && !directive?.range) return { kind: 'text', suggestions: [] };
  return { kind: 'number', integer, range: directive?.range, value };
}

function gridOf(text: string, resolved: PlannedValue | undefined): number[][] | undefined {
  if (resolved?.kind !== 'memory' || resolved.initial.kind !== 'bytes' || !resolved.initial.listed) return undefined;
  const binding = peekBinding(text);
  if (binding?.kind !== 'value' || binding.expression.kind !== 'list') return undefined;
  const { element, dimensions, width, height, format } = resolved.memory;
  if (element && element.kind !== 'scalar') return undefined;
  const values = resolved.initial.listed.leaves.filter((_, i) => i % format.stride === 0).map(asTyped);
  const side = Math.sqrt(width);
  const columns = dimensions === 1 && Number.isInteger(side) ? side : width;
  const rows = (width * height) / columns;
  if (columns > MAX_GRID_SIDE || rows > MAX_GRID_SIDE) return undefined;
  return Array.from({ length: rows }, (_, row) => values.slice(row * columns, (row + 1) * columns));
}

export interface RowFacts {
  parameter: Parameter;
  chosen: ChosenBinding;
  directive?: NamedDirective;
  resolved?: PlannedValue;
  /** Of a parameter that is passed by value. */
  layout?: Layout;
}

function valueControl({ parameter, chosen, directive, resolved, layout }: RowFacts): Control {
  const { type } = parameter;
  const values = resolved?.kind === 'bytes' ? resolved.listed.leaves.map(asTyped) : undefined;
  if (type.kind === 'enum') return choicesOf(Object.keys(type.members));
  if (type.kind === 'scalar') return numberControl(chosen.text, isIntegerScalar(type), directive, values?.[0]);
  const labels = layout ? leavesOf(layout).map((leaf) => leaf.name) : [];
  if (!layout || labels.length > MAX_FIELDS) return { kind: 'text', suggestions: suggestionsFor(parameter) };
  return { kind: 'fields', labels, template: templateOf(layout, '#'), values };
}

/** A volume's is that of its first slice. */
function rawLayoutOf(text: string, resolved: PlannedValue | undefined): RawLayout | undefined {
  const binding = text.includes('bytes') ? peekBinding(text) : undefined;
  if (binding?.kind !== 'bytes' || resolved?.kind !== 'memory' || resolved.initial.kind !== 'bytes') return undefined;
  const { dimensions, width, height, format, records } = resolved.memory;
  const type = SAMPLE_TYPES.find((each) => each === format.sample);
  if (dimensions === 1 || records || format.planar || !type) return undefined;
  return { width, height, channels: format.stride, type, offset: resolved.initial.from };
}

function controlOf(facts: RowFacts): Control {
  const { parameter, chosen, resolved } = facts;
  const kind = kindOf(parameter);
  if (kind === 'value') return valueControl(facts);
  if (kind === 'sampler') return { kind };
  const suggestions = suggestionsFor(parameter);
  if (kind === 'local') return { kind: 'text', suggestions };
  const rows = parameter.usage.used ? gridOf(chosen.text, resolved) : undefined;
  if (rows) return { kind: 'grid', rows };
  const raw = rawLayoutOf(chosen.text, resolved);
  return { kind: 'memory', suggestions, ...(raw && { raw }) };
}

export function parameterRow(facts: RowFacts): ArgumentRow {
  const { parameter, chosen, resolved } = facts;
  return {
    name: parameter.name,
    role: 'parameter',
    type: parameter.spelling,
    binding: chosen.text,
    origin: chosen.origin,
    resolved: parameter.usage.used ? resolved && describe(resolved) : 'unused',
    line: parameter.place.line,
    control: controlOf(facts),
  };
}

export function settingRow(
  name: string,
  chosen: ChosenBinding,
  directive: NamedDirective,
  formula?: Known,
): ArgumentRow {
  const integer = directive.integral ?? typeof formula?.value === 'bigint';
  return {
    name,
    role: 'setting',
    type: 'setting',
    binding: chosen.text,
    origin: chosen.origin,
    resolved: formula && showNumber(formula.value),
    line: directive.line,
    control: numberControl(chosen.text, integer, directive, formula && asTyped(formula)),
  };
}

/** One that follows the picture, as OpenCV's host code would give it. */
export function derivedRow(name: string, stated: string | undefined, value: string): ArgumentRow {
  const control: Control = { kind: 'text', suggestions: [] };
  return { name, role: 'definition', type: '-D', binding: value, origin: stated ? 'stated' : 'inferred', control };
}

export function definitionRow(
  name: string,
  directive: NamedDirective,
  stated: string | undefined,
  value: string,
): ArgumentRow {
  const binding = stated ?? directive.text;
  const number = isLiteral(value) ? Number.parseFloat(value) : undefined;
  return {
    name,
    role: 'definition',
    type: '-D',
    binding,
    origin: stated === undefined ? 'source' : 'stated',
    resolved: value,
    line: directive.line,
    control: numberControl(binding, directive.integral ?? /^\d+$/.test(directive.text), directive, number),
  };
}
