/** The roles that a kernel's parameters play, from their types, their names and what the body does with them. */
import type { CType, Parameter } from '../source/facts.js';
import { namesInput, namesOutput, namesPicture, namesTable, namesTally, namesWeights } from './names.js';

export type ParameterKind = 'value' | 'buffer' | 'local' | 'image' | 'sampler';

export function kindOf({ type }: Parameter): ParameterKind {
  if (type.kind === 'pointer') return type.space === 'local' ? 'local' : 'buffer';
  return type.kind === 'image' || type.kind === 'sampler' ? type.kind : 'value';
}

export const isMemory = (parameter: Parameter): boolean => ['buffer', 'image'].includes(kindOf(parameter));

export function isWritable({ type }: Parameter): boolean {
  if (type.kind === 'image') return type.access !== 'read';
  return type.kind === 'pointer' && type.space === 'global' && !type.readOnly;
}

export const isWritten = (parameter: Parameter): boolean => isMemory(parameter) && parameter.usage.writes.length > 0;

export const isIntegerScalar = (type: CType): boolean =>
  type.kind === 'scalar' && !['half', 'float', 'double'].includes(type.scalar);

export function isBytePointer({ type }: Parameter): boolean {
  if (type.kind !== 'pointer') return false;
  return type.target.kind === 'void' || (type.target.kind === 'scalar' && type.target.scalar.endsWith('char'));
}

/** The type that a buffer's contents have: for a pointer to bytes that is always cast to one type, that type. */
export function elementTypeOf(parameter: Parameter): CType {
  const { type, usage } = parameter;
  if (type.kind !== 'pointer') return type;
  const scalars = new Set(usage.accessedAs.map((each) => ('scalar' in each ? each.scalar : undefined)));
  const [cast] = usage.accessedAs;
  if (!isBytePointer(parameter) || scalars.size !== 1 || !cast || !('scalar' in cast)) return type.target;
  // Bytes read four at a time as a uint are still bytes.
  const isWider =
    !cast.scalar.endsWith('char') &&
    (type.target.kind === 'void' || !isIntegerScalar({ kind: 'scalar', scalar: cast.scalar }));
  return isWider ? cast : type.target;
}

/** Is a result, and what it held before does not come from outside. */
export function isOutput(parameter: Parameter): boolean {
  const { name, type, usage } = parameter;
  if (type.kind === 'image' && type.access === 'write') return true;
  // A destination that was left read-only by mistake is still the destination.
  if (!isWritable(parameter)) return type.kind === 'image' && usage.writes.length > 0;
  if (!usage.writes.length) return !usage.reads.length && namesOutput(name);
  if (!usage.reads.length) return true;
  return (namesOutput(name) && !namesInput(name)) || (usage.accumulates && namesTally(name));
}

function inputRank(parameter: Parameter): number {
  const { name, type, usage } = parameter;
  if (isOutput(parameter)) return 0;
  const aside = namesWeights(name) || namesTable(name);
  if (namesInput(name) && !aside) return usage.used ? 6 : 2;
  if (aside || !usage.used || (type.kind === 'pointer' && type.space === 'constant')) return 0;
  if (isWritten(parameter)) return 3;
  return namesPicture(name) ? 5 : 4;
}

/** The one among `candidates` that gets the picture. */
export function chooseInput(candidates: readonly Parameter[]): Parameter | undefined {
  const ranked = candidates.filter((each) => isMemory(each) && inputRank(each) > 0);
  const best = ranked.toSorted((a, b) => inputRank(b) - inputRank(a))[0];
  // A kernel that reads and writes its only memory works in place, whatever it is called.
  const [only, other] = candidates.filter(isMemory);
  return (
    best ?? (only && !other && only.usage.reads.length && !only.usage.accumulates && isWritten(only) ? only : undefined)
  );
}
