/** Words what an instrumented kernel has logged. */
import type { Finding } from '../../findings/finding.js';
import { product } from '../../sizes.js';
import { AWAIT_THE_COPY } from '../lint/copies.js';
import { short, type Evidence, type Wording } from './evidence.js';
import type { InstrumentedKernel } from './instrument.js';
import { FIRST_RECORD, MARK, RECORD, type Fault } from './log.js';
import {
  belowZero,
  blackTap,
  borderBlend,
  cancellation,
  halfOverflow,
  minusOne,
  remainder,
  truncation,
  wideFactor,
  wrapAround,
} from './losses.js';
import { droppedByReduction } from './reduction-checks.js';

export interface LoggedFault {
  finding: Finding;
  /** The work-items concerned are those whose flags have one of these bits. Sites that are 32 apart share one. */
  flag: number;
  /** The kernel itself may crash or hang on it. */
  isHazard: boolean;
}

const GUARD =
  'Return early where x >= width || y >= height, and check the index, the launch size and the size of the output.';
const pair = (values: ArrayLike<number>): string => `(${short(values[0])}, ${short(values[1])})`;
const imageSize = ({ ints, axes = 2 }: Evidence): string => [ints[2], ints[3], ints[5]].slice(0, axes).join(' × ');
const imagePlace = ({ ints, axes = 2 }: Evidence): string =>
  `(${[ints[0], ints[1], ints[4]].slice(0, axes).join(', ')})`;
const nameOf = ({ argument }: Evidence): string => argument ?? 'the image';

function outOfBounds({ fault, text, a: offset, b: size, ints, region }: Evidence): Wording {
  const { name = 'its buffer', elementBytes = 1, isArgument = false } = region ?? {};
  const [first, last] = [offset, offset + (ints[5] ?? 1) - 1].map((byte) => Math.floor(byte / elementBytes));
  const unit = elementBytes === 1 && last !== first ? 'byte' : 'element';
  const reached = first === last ? `${unit} ${first}` : `${unit}s ${first} to ${last}`;
  const clamp = 'Clamp the coordinates of neighbours, as in clamp(x - 1, 0, width - 1).';
  const bufferFix =
    offset < 0
      ? clamp
      : fault === 'read'
        ? `${clamp} If the launch is larger than the picture, return early there; and check that the element type fits the data.`
        : GUARD;
  return {
    severity: fault === 'read' ? 'warning' : 'error',
    code: fault === 'read' ? 'buffer-read-out-of-bounds' : 'buffer-write-out-of-bounds',
    message: `${text} ${fault}s ${reached} of ${name}, which has ${unit}s 0 to ${Math.floor(size / elementBytes) - 1}.`,
    fix: isArgument
      ? bufferFix
      : `Keep the index inside ${name}, or make it larger. A tile needs room for the work-group’s size and for its border.`,
    ...(isArgument && { argument: name }),
  };
}

function notFinite({ fault, text, intended }: Evidence): Wording {
  return {
    severity: intended ? 'note' : 'warning',
    code: 'stores-nan',
    message: `${text} gets ${fault === 'nan' ? 'NaN' : 'infinity'}, though the input that it read is finite.`,
    fix:
      fault === 'nan'
        ? 'Look for 0 / 0, pow or sqrt or log of a negative number, and asin or acos beyond 1. Bound the argument, as in fmax(v, 0.0f).'
        : 'Look for a division by 0, log(0) or an overflow of exp. Bound the operand, as in fmax(v, 1e-6f).',
  };
}

function clipping(evidence: Evidence): Wording {
  const { floats, b: low, c: high, marks, isUsual } = evidence;
  const isByteScale = high === 1 && isUsual && marks === MARK.large;
  return {
    severity: isByteScale ? 'warning' : 'note',
    code: 'image-write-clips',
    message: `${short(floats[0])} is written to ${nameOf(evidence)}, whose format holds ${low} to ${high}, so it is clipped.${isByteScale ? ' The values seem to run from 0 to 255.' : ''}`,
    fix: isByteScale
      ? 'Divide by 255.0f: write_imagef takes 0 to 1 for such an image.'
      : 'If that is not meant, scale or clamp the value, or give the output a float format.',
  };
}

const WORDINGS: Record<Fault, (evidence: Evidence) => Wording | false> = {
  read: outOfBounds,
  write: outOfBounds,
  nan: notFinite,
  infinity: notFinite,
  clip: clipping,
  misaligned: ({ text, type, a, b, region }) => ({
    severity: 'warning',
    code: 'access-misaligned',
    message: `${text} reaches byte ${a} of ${region?.name} as ${type}, which has to lie at a multiple of ${b} bytes. GPUs fault or read other data.`,
    fix: 'Use vloadN and vstoreN on a pointer to the element type: they need no more alignment than one element.',
  }),
  index: ({ text, a, b }) => ({
    severity: 'warning',
    code: 'array-index-out-of-bounds',
    message: `${text} uses the index ${a}, where the array has 0 to ${b - 1}.`,
    fix: 'Keep the index in that range, or make the array larger. Check the order of the indices too: the last one runs along a row.',
  }),
  'image-read': (evidence) => ({
    severity: 'warning',
    code: 'image-read-out-of-range',
    message: `${nameOf(evidence)} is read at ${imagePlace(evidence)}, outside its ${imageSize(evidence)} pixels, and no sampler clamps the read.`,
    fix: 'Read through a sampler with CLK_ADDRESS_CLAMP_TO_EDGE, or clamp the coordinates to 0 and get_image_dim(image) - 1.',
  }),
  'image-write': (evidence) => ({
    severity: 'warning',
    code: 'image-write-out-of-range',
    message: `${nameOf(evidence)} is written at ${imagePlace(evidence)}, outside its ${imageSize(evidence)} pixels.`,
    fix: GUARD,
  }),
  wrap: wrapAround,
  half: halfOverflow,
  'wide-factor': wideFactor,
  cancellation,
  truncation,
  'minus-one': minusOne,
  remainder,
  'row-remainder': remainder,
  'row-start': remainder,
  border: borderBlend,
  'black-tap': blackTap,
  'below-zero': belowZero,
  'unfinished-copy': ({ text, a, ints, region }) => ({
    severity: 'warning',
    code: 'copy-not-awaited',
    message: `Line ${ints[2]} ${ints[3] ? 'writes' : 'reads'} element ${a} of ${region?.name} before anything has waited for this ${text}. A barrier does not complete it.`,
    fix: AWAIT_THE_COPY,
  }),
  corners: ({ text, type, marks, isUsual }) =>
    marks === 0 &&
    isUsual && {
      severity: 'note',
      code: 'samples-at-pixel-corners',
      message: `${text} always lies where four pixels meet, so ${type === 'linear' ? 'the linear filter averages them, which blurs the picture and shifts it by half a pixel' : 'rounding decides which of them is read'}.`,
      fix: 'Pixel centres are at n + 0.5: add 0.5f to the pixel coordinates, before any division by the size.',
    },
  'pixels-as-normalized': (evidence) =>
    evidence.marks === MARK.large &&
    evidence.isUsual && {
      severity: 'warning',
      code: 'sampler-coordinates-mismatch',
      message: `${nameOf(evidence)} is read at pixel coordinates such as ${pair(evidence.floats)}, but the sampler is normalized: it spans the picture from 0 to 1.`,
      fix: 'Use CLK_NORMALIZED_COORDS_FALSE, or divide the coordinates by the image’s size.',
    },
  'normalized-as-pixels': (evidence) =>
    evidence.marks === MARK.fractional &&
    evidence.isUsual && {
      severity: 'warning',
      code: 'sampler-coordinates-mismatch',
      message: `${nameOf(evidence)} is only read between 0 and 1, but the sampler takes pixel coordinates, so every read gets the first of ${imageSize(evidence)} pixels.`,
      fix: 'Use CLK_NORMALIZED_COORDS_TRUE, or multiply the coordinates by the image’s size.',
    },
  division: ({ text }) => ({
    severity: 'warning',
    code: 'division-by-zero',
    message: `${text} divides an integer by 0, which gives any value or a crash.`,
    fix: 'Test the divisor first, or divide by max(divisor, 1).',
  }),
  loop: ({ text, a }) => ({
    severity: 'warning',
    code: 'loop-never-ends',
    message: `This loop was stopped after ${a.toLocaleString('en')} turns${text && `, with ${text} still true`}.`,
    fix: 'Make sure that each turn brings the end nearer: look for a step of 0, an unsigned or narrow counter that wraps around, and floats compared with != or ==.',
  }),
};

const HAZARDS = new Set<Fault>([
  'read',
  'write',
  'misaligned',
  'index',
  'image-read',
  'image-write',
  'division',
  'loop',
]);

/** The taps of a filter that is written out on one line are one fault, and a note adds nothing to a warning. */
function merged(faults: LoggedFault[]): LoggedFault[] {
  const kept = new Map<string, LoggedFault>();
  for (const fault of faults) {
    const { code, severity, file, line, argument, count = 0 } = fault.finding;
    const key = [code, severity, file, line, argument].join();
    const first = kept.get(key);
    if (first) {
      first.flag |= fault.flag;
      first.finding.count! += count;
    } else kept.set(key, fault);
  }
  const all = [...kept.values()];
  const placeOf = ({ finding }: LoggedFault) => [finding.code, finding.file, finding.line, finding.column].join();
  const warned = new Set(all.filter(({ finding }) => finding.severity !== 'note').map(placeOf));
  return all.filter((fault) => fault.finding.severity !== 'note' || !warned.has(placeOf(fault)));
}

/** One finding for each line and fault in the log, in the order of the source. `global` is the launch's global size. A log `isOfOne` where a single work-item has written it. */
export function faultsIn(
  { sites, regions }: InstrumentedKernel,
  log: Uint32Array,
  global: readonly number[],
  isOfOne = false,
): LoggedFault[] {
  const workItems = product(global);
  const faults = sites.flatMap((site, index): LoggedFault | [] => {
    const record = log.subarray(FIRST_RECORD + index * RECORD.words).subarray(0, RECORD.words);
    const count = record[RECORD.count] ?? 0;
    if (count === 0) return [];
    const { buffer } = Uint32Array.from(record.subarray(RECORD.values, RECORD.tally));
    const [a = 0, b = 0, c = 0] = Array.from(new BigInt64Array(buffer), Number);
    const ints = new Int32Array(buffer);
    const marks = record[RECORD.marks] ?? 0;
    const wording = WORDINGS[site.fault]({
      ...site,
      a,
      b,
      c,
      ints,
      floats: new Float32Array(buffer),
      marks,
      tally: log[FIRST_RECORD + (site.tallySite ?? index) * RECORD.words + RECORD.tally] ?? 0,
      count,
      share: count / workItems,
      isUsual: 2 * count >= workItems,
      region: regions[ints[4] ?? 0],
    });
    if (!wording) return [];
    const ids = [...record.subarray(RECORD.workItem, RECORD.workItem + global.length)];
    const message = `${wording.message} It happens in work-item (${ids.join(', ')})${count === 1 || isOfOne ? '' : ', among others'}.`;
    const argument = site.argument === undefined ? {} : { argument: site.argument };
    return {
      finding: { ...argument, ...wording, ...site.place, message, count, workItem: { ids } },
      flag: 1 << (index % 32),
      isHazard: HAZARDS.has(site.fault),
    };
  });
  const dropped = isOfOne
    ? undefined
    : droppedByReduction(log.subarray(FIRST_RECORD + sites.length * RECORD.words), sites, global.length);
  if (dropped) faults.push({ finding: { ...dropped, count: 1 }, flag: 0, isHazard: false });
  faults.sort(({ finding: a }, { finding: b }) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
  return merged(faults);
}
