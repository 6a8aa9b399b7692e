import { replace } from '../edits.js';
import type { CType } from '../facts.js';
import { isArithmetic, isFloating, lengthOf, SCALAR_BYTES, spell } from '../syntax/types.js';
import type { Complaint, NodeRule } from './complaint.js';

const CONVERSION = /%(?<flags>[-+ #0]*\d*(?:\.\d*)?)(?:v(?<count>\d+))?(?<size>hh|hl|h|ll|l|z)?(?<letter>.?)/gs;
const SIZES: Record<number, string> = { 1: 'hh', 2: 'h', 4: 'hl', 8: 'l' };

/** The conversion that prints such a value, as like the given one as it can be. */
function fitting(
  { flags = '', count, size = '', letter = '' }: Record<string, string | undefined>,
  type: CType,
): string | undefined {
  if (type.kind === 'pointer' || type.kind === 'array') return `%${flags}${letter === 's' ? 's' : 'p'}`;
  if (!isArithmetic(type)) return undefined;
  const letters = isFloating(type) ? 'fFeEgGaA' : type.scalar.startsWith('u') ? 'udioxXc' : 'diuoxXc';
  const chosen = letter && letters.includes(letter) ? letter : letters.charAt(0);
  const bytes = SCALAR_BYTES[type.scalar];
  if (type.kind === 'vector') return `%${flags}v${lengthOf(type)}${SIZES[bytes]}${chosen}`;
  const allowed = isFloating(type) ? ['', 'l'] : bytes === 8 ? ['l'] : ['', 'h', 'hh'];
  return `%${flags}${!count && allowed.includes(size) ? size : allowed[0]}${chosen}`;
}

export const printfFormat: NodeRule = (call, reach) => {
  if (call.kind !== 'call' || call.name !== 'printf') return undefined;
  const [format, ...values] = call.operands;
  if (format?.kind !== 'string') return undefined;
  const conversions = [...format.text.matchAll(CONVERSION)].filter(([text]) => text !== '%%');
  const complaint = { code: 'printf-format', at: call } as const;
  if (conversions.length > values.length)
    return {
      ...complaint,
      message: `The format has ${conversions.length} conversions, but printf is given ${values.length} values.`,
      fix: 'Pass one value for each conversion, and write a per cent sign as %%. A whole vector takes one conversion, such as %v4hlf.',
    };
  const complaints = conversions.flatMap(({ 0: written, groups = {} }, index): Complaint | [] => {
    const value = values[index];
    const wanted = value && fitting(groups, value.type);
    if (!value || !wanted || wanted === written) return [];
    const token = reach.unit.tokens[format.first];
    let seen = 0;
    const text = token?.text.replace(CONVERSION, (each) => (each !== '%%' && seen++ === index ? wanted : each)) ?? '';
    // Drivers print a size_t that fits 32 bits rightly with %d, and much working code relies on it.
    const isTolerated = spell(value.type) === 'ulong' && !groups.count && wanted.at(-1) === written.at(-1);
    return {
      ...complaint,
      severity: isTolerated ? 'note' : 'warning',
      message: `${written} does not fit ${reach.quote(value)}, which is of type ${spell(value.type)}, so what is printed depends on the driver.`,
      fix: `Write ${wanted}.`,
      repair:
        format.first === format.last ? { label: `Change to ${wanted}`, edits: [replace(token, text)] } : undefined,
    };
  });
  return complaints.find(({ severity }) => severity === 'warning') ?? complaints[0];
};
