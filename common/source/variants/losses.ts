/** Words the faults in which a value is quietly lost. */
import { short, type Evidence, type Wording } from './evidence.js';
import { windowOf } from './log.js';

export function wrapAround({ text, type, floating, floats, a, b, c, tallySite, tally }: Evidence): Wording {
  const outcome = floating ? 'the result depends on the device' : 'it wraps around';
  const message = `In ${text}, ${floating ? short(floats[0]) : a} goes into the type ${type}, which holds ${b} to ${c}, so ${outcome}.`;
  const wider = type === 'int' ? 'long' : 'int';
  // A tally of 0 means that every sum came back into range, and is right.
  if (tallySite !== undefined && tally !== 0)
    return {
      severity: 'warning',
      code: 'value-wraps-around',
      message: `${message} What is left is then used as if it were the whole value.`,
      fix: `Keep the product or sum in ${wider} (${wider}4 for a vector) until it is scaled down, or use fewer fraction bits.`,
    };
  return {
    severity: 'note',
    code: 'value-wraps-around',
    message,
    fix:
      type === 'int' && !floating
        ? 'If that is not meant, compute in long or float.'
        : `If that is not meant, compute in int or float, and convert with convert_${type}_sat (convert_${type}4_sat for a vector).`,
  };
}

export const halfOverflow = ({ text, floats, intended, isExpected }: Evidence): Wording => ({
  severity: intended || isExpected ? 'note' : 'warning',
  code: 'half-overflows',
  message: `In ${text}, ${short(floats[0])} goes into a half, which holds up to 65504, so it ${intended ? 'is cut to that' : 'becomes infinity'}.`,
  fix: 'Scale the value down before it becomes a half, or keep it in float.',
});

export const wideFactor = ({ text, operand, a, b, c }: Evidence): Wording => ({
  severity: 'warning',
  code: 'factor-exceeds-24-bits',
  message: `In ${text}, ${operand} is ${a}, outside the ${b} to ${c} of 24 bits. Devices with a 24-bit multiplier drop the top bits.`,
  fix: 'Multiply with *, which takes all 32 bits.',
});

/** Any two curves cross somewhere, so cancellation counts only in more than one of so many work-items and differences. */
export const SELDOM_IN = 16;

export function cancellation({ text, floats: [a = 0, b = 0], share, count, tally }: Evidence): Wording | false {
  if (tally > 0 && (share < 1 / SELDOM_IN || tally > SELDOM_IN * count)) return false;
  const spacing = 2 ** (Math.floor(Math.log2(Math.abs(a))) - 23);
  const [first, second] = [a, b].map((each) => Number(each.toPrecision(9)));
  return {
    severity: 'note',
    code: 'float-digits-cancel',
    message: `${text} takes ${second} from ${first}, where floats are ${short(spacing)} apart, so rounding decides much of the difference of ${short(a - b)}.`,
    fix: 'Subtract the mean, or one of the values, before squaring and summing. Or sum in integers or in double.',
  };
}

export const truncation = ({ text, floats: [value = 0], length }: Evidence): Wording => ({
  severity: 'note',
  code: 'negative-coordinate-truncated',
  message: `In ${text}, ${short(value)} is rounded towards zero, to ${Math.trunc(value)} and not ${Math.floor(value)}. All between -1 and 1 lands on 0, which is twice as wide as any other pixel.`,
  fix: length
    ? `Round down, as in (u < 0 ? u - ${length - 1} : u) / ${length}, or with >> for a power of two.`
    : 'Round down first, as in (int)floor(u) or convert_int2_rtn(p).',
});

export const minusOne = ({ text, operand, a, intended }: Evidence): Wording => ({
  severity: intended ? 'note' : 'warning',
  code: 'misleading-expression',
  message: `A comparison of vectors gives -1 for true, as ${operand} does in component ${a}, ${intended ? `so ${text} goes down where a scalar would go up` : `and ${text} takes that for 1`}.`,
  fix: `${intended ? 'If that is not meant, negate' : 'Negate'} the comparison, as in count -= a < b, or choose the values with select.`,
});

export const belowZero = ({ text, operand, a }: Evidence): Wording => ({
  severity: 'warning',
  code: 'misleading-expression',
  message: `A comparison of vectors gives -1 for true, so ${text} counts down for ${operand}, and reaches ${a}.`,
  fix: 'Negate the comparison, as in count -= a < b, or choose the values with select.',
});

/** Whether most dividends share their vector with the next, as where a picture is enlarged. */
function sharesVectors(marks: number, length: number): boolean {
  const dividends = Array.from({ length: windowOf(length) }, (_, i) => i).filter((i) => (marks >>> i) & 1);
  const vectors = new Set(dividends.map((each) => Math.floor(each / length)));
  return dividends.length >= 0.9 * length * vectors.size - length + 1 && dividends.length > 1.5 * vectors.size;
}

export function remainder({ fault, text, operand, a, length = 1, marks, tally, intended }: Evidence): Wording | false {
  const isRow = fault === 'row-remainder';
  // The tally has the buffer's length, which tells whether its rows are that long.
  if (isRow && (a < length || tally % a !== 0)) return false;
  const isShared = fault === 'remainder' && sharesVectors(marks, length);
  const dropped = Math.abs(a % length);
  const effect = isRow ? `each row starts ${dropped} more` : `it starts ${dropped}`;
  return {
    severity: intended || isShared ? 'note' : 'warning',
    code: 'vector-offset-drops-remainder',
    message: `The offset of ${text} counts in vectors of ${length}, and ${operand} drops the remainder of ${a}, so ${effect} ${dropped === 1 ? 'element' : 'elements'} early.${isShared ? ` Up to ${length} neighbours get the same vector.` : ''}`,
    fix: `Add the index to the pointer, as in vload${length}(0, buffer + i) or vstore${length}(value, 0, buffer + i).`,
  };
}

export function borderBlend({ argument, floats, axes = 2, ints }: Evidence): Wording {
  const at = [floats[0], floats[1], floats[2]].slice(0, axes).map(short).join(', ');
  const axis = ints[3] ?? 0;
  return {
    severity: 'note',
    code: 'samples-blend-with-border',
    message: `${argument ?? 'The image'} is sampled at (${at}), within half a pixel of its edge along ${'xyz'[axis]}, where the linear filter mixes in ${Math.round(100 * (floats[4] ?? 0))}% of CLK_ADDRESS_CLAMP’s black border.`,
    fix: 'Unless the edge is meant to fade, give the sampler CLK_ADDRESS_CLAMP_TO_EDGE.',
  };
}

export const blackTap = ({ argument, ints, axes = 2 }: Evidence): Wording => ({
  severity: 'note',
  code: 'samples-blend-with-border',
  message: `${argument ?? 'The image'} is read at (${[ints[0], ints[1], ints[4]].slice(0, axes).join(', ')}), outside it, where CLK_ADDRESS_CLAMP gives black, and that is added to other pixels.`,
  fix: 'Unless the edge is meant to fade, give the sampler CLK_ADDRESS_CLAMP_TO_EDGE.',
});
