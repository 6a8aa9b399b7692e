/** A trace's values and steps in words, alike in the terminal and in the editor. */
import type { Trace, TracedAccess, TraceStep, Value } from './trace.js';

const SHOWN_ELEMENTS = 16;

export const showIds = (ids: readonly number[]): string => `(${ids.join(', ')})`;

export function showValue(value: Value | boolean): string {
  if (value === null) return '·';
  if (typeof value !== 'object') return Object.is(value, -0) ? '-0' : String(value);
  if (!Array.isArray(value))
    return `{${Object.entries(value)
      .map(([name, member]) => `${name}: ${showValue(member)}`)
      .join(', ')}}`;
  const shown = value.slice(0, SHOWN_ELEMENTS).map(showValue);
  return `[${[...shown, ...(value.length > SHOWN_ELEMENTS ? ['…'] : [])].join(', ')}]`;
}

export function showAccess({ mode, element, value, isStray }: TracedAccess): string {
  if (isStray) return `${element} is outside`;
  return value === undefined
    ? `${mode}s from ${element}`
    : `${element} ${mode === 'read' ? '→' : '←'} ${showValue(value)}`;
}

/** Each struct is opened into its members, or into those that are named. */
export function openStructs(values: Record<string, Value>, members: TraceStep['members'] = {}): [string, Value][] {
  return Object.entries(values).flatMap(([name, value]): [string, Value][] => {
    if (typeof value !== 'object' || !value || Array.isArray(value)) return [[name, value]];
    const shown = Object.entries(value).filter(([member]) => members[name]?.includes(member) ?? true);
    return shown.map(([member, each]) => [`${name}.${member}`, each]);
  });
}

/** What a step came to, and then what it read for that. */
export function effectsOf({ values, members, outcome, returned, accesses = [] }: TraceStep): string[] {
  const inMode = (wanted: string) => accesses.filter(({ mode }) => mode === wanted).map(showAccess);
  const isTold = (name: string) => accesses.some((each) => each.mode === 'write' && each.name === name);
  return [
    ...(outcome === undefined ? [] : [showValue(outcome)]),
    ...(returned === undefined ? [] : [`returns ${showValue(returned)}`]),
    ...openStructs(values, members).flatMap(([name, value]) =>
      isTold(name.split('.')[0]!) ? [] : `${name} = ${showValue(value)}`,
    ),
    ...inMode('write'),
    ...inMode('read'),
  ];
}

export function showSubject({ kernel, workItem, localId, group, slice, round, repeat }: Trace): string {
  const launch = Object.entries({ slice, round, repeat }).flatMap(([word, at]) =>
    at === undefined ? [] : `${word} ${at}`,
  );
  return [
    `${kernel}: work-item ${showIds(workItem)}`,
    `local ${showIds(localId)} of group ${showIds(group)}`,
    ...launch,
  ].join(', ');
}
