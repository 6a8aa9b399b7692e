/** The results that look like a failure. Each scan stops at the first value that clears it, so a sound run pays nothing. */
import { showNumber } from '../../../common/digits.js';
import { note, warning, type Finding } from '../../../common/findings/finding.js';
import { hasSameSides, type Column, type Picture } from '../../../common/picture.js';
import { sampleBytes } from '../../../common/plan/layout.js';
import { inputOf, memoryOf } from '../../../common/plan/plan.js';
import { arraysOf } from '../../../common/profile/difference.js';
import { asBytes } from '../pixels/samples.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import type { Result } from './results.js';
import { placeOf } from './coverage.js';

const ZEROS = Buffer.alloc(1 << 16);

function isAllZero(data: ArrayBufferView): boolean {
  const bytes = asBytes(data);
  for (let at = 0; at < bytes.length; at += ZEROS.length) {
    const length = Math.min(ZEROS.length, bytes.length - at);
    if (ZEROS.compare(bytes, at, at + length, 0, length)) return false;
  }
  return true;
}

function isAllNan(data: Column['data']): boolean {
  for (const value of data) if (!Number.isNaN(value)) return false;
  return true;
}

function isTransparent({ channels, data }: Picture): boolean {
  if (channels !== 4) return false;
  for (let i = 3; i < data.length; i += 4) if (data[i] !== 0) return false;
  return true;
}

function isNearlyBlack({ type, channels, data }: Picture): boolean {
  if (type !== 'u8') return false;
  for (let i = 0; i < data.length; i++) if (data[i]! > 1 && (channels !== 4 || i % 4 !== 3)) return false;
  return true;
}

function isConstant({ channels, data }: Picture): boolean {
  const [bytes, step] = [asBytes(data), channels * data.BYTES_PER_ELEMENT];
  return bytes.length > step && Buffer.compare(bytes.subarray(step), bytes.subarray(0, -step)) === 0;
}

/** In the units that the kernel saw. */
async function equalsInput({ plan, run }: ReadyPass, output: Picture, scale: number): Promise<boolean> {
  const initial = inputOf(plan)?.initial;
  if (initial?.kind !== 'picture' || initial.source.region || initial.source.channel !== undefined) return false;
  const input = (await run.inputs.picture(initial.source.ref)).picture;
  const { channels } = input;
  if (!hasSameSides(input, output) || channels > output.channels) return false;
  if (scale === 1 && input.type === output.type && channels === output.channels)
    return Buffer.compare(asBytes(input.data), asBytes(output.data)) === 0;
  const slack = scale === 1 ? 0 : scale * 2 ** -22;
  for (let from = 0, to = 0; from < input.data.length; from += channels, to += output.channels) {
    for (let channel = 0; channel < channels; channel++) {
      if (!(Math.abs(output.data[to + channel]! * scale - input.data[from + channel]!) <= slack)) return false;
    }
  }
  return true;
}

function explainOverrun(pass: ReadyPass, result: Result, overrun: number): Finding {
  const { name } = result;
  const { memory } = memoryOf(pass.plan, name)!;
  const size = memory.element?.size ?? 1;
  return warning('write-past-end', {
    message: `The kernel wrote to ${name}[${Math.floor((memory.bytes + overrun) / size)}], and ${name} has ${memory.bytes / size} elements.`,
    fix: `Stop the work-items that are past the edge, or bind ${name} to a larger output(…); a kernel that steps through colour needs input(rgb) or input(rgba). Check gives the line and the work-items.`,
    ...placeOf(pass, result),
  });
}

async function explainValues(pass: ReadyPass, result: Result): Promise<Finding | undefined> {
  const { name, stored, memory } = result;
  const place = placeOf(pass, result);
  const arrays = arraysOf(stored);
  if (arrays.every(isAllNan)) {
    return warning('output-all-nan', { message: `Every value of ${name} is NaN.`, ...place });
  }
  if (stored.kind === 'table' && stored.table.rows === 1) return undefined;
  // A loop that ends when nothing is left to do has empty lists in its last round.
  if (stored.kind === 'table' && pass.plan.loop?.isOpenEnded) return undefined;
  if (arrays.every(isAllZero)) {
    return note('output-all-zero', { message: `Every value of ${name} is 0.`, ...place });
  }
  if (stored.kind === 'table') return undefined;
  const { picture, scaling } = stored;
  if (
    sampleBytes(memory.format.sample) === 8 &&
    memory.format.sample !== 'f64' &&
    !picture.data.every(Number.isSafeInteger)
  ) {
    return note('values-inexact', {
      message: `${name} has 64-bit integers past 2^53, which a picture shows and saves rounded.`,
      fix: `Bind ${name} to output(width * height), which stays exact.`,
      ...place,
    });
  }
  if (isTransparent(picture)) {
    return note('output-transparent', {
      message: `${name}'s fourth channel is 0 everywhere. As alpha, that makes the picture invisible in other programs.`,
      fix: `Store an opaque alpha (${picture.type === 'u8' && !memory.format.normalized ? '255' : '1.0f for floating values'}), or pass the input's alpha on.`,
      ...place,
    });
  }
  if (isNearlyBlack(picture)) {
    return note('output-nearly-black', {
      message: `No value of ${name} is above 1, out of 255, so other programs will show it black.`,
      ...place,
    });
  }
  if (isConstant(picture)) {
    return note('output-constant', {
      message: `Every pixel of ${name} is ${Array.from(picture.data.subarray(0, picture.channels), showNumber).join(', ')}.`,
      ...place,
    });
  }
  if (!(await equalsInput(pass, picture, scaling?.scale ?? 1))) return undefined;
  return note('output-equals-input', {
    message: `${name} is an exact copy of the input.`,
    fix: 'If that is not meant, see that the computed value is the one that is stored, and that no argument makes the kernel do nothing.',
    ...place,
  });
}

/** `explained` names the outputs for which a cause is known already. */
export async function checkOutputs(
  pass: ReadyPass,
  results: Result[],
  explained: Set<string | undefined>,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const result of results.filter(({ name }) => !explained.has(name))) {
    const finding =
      result.overrun === undefined ? await explainValues(pass, result) : explainOverrun(pass, result, result.overrun);
    if (finding) findings.push(finding);
  }
  return findings;
}
