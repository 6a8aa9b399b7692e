/** Holds a profile against an earlier one. */
import * as z from 'zod';
import { error, note, warning, type Finding } from '../findings/finding.js';
import { sampleTypeSchema } from '../references.js';
import { formatText } from '../view/numbers.js';
import { showMs, showShare } from './figures.js';
import { largestChange, showOutputChange, sketchSchema, type OutputChange } from './sketch.js';

const amount = z.number().nonnegative();
const timesSchema = z.object({ median: amount, p25: amount, p75: amount, spread: amount });
type Times = z.infer<typeof timesSchema>;

/** The members of a profile's report, or of its JSON, that a comparison needs. */
export const baselineSchema = z.object({
  device: z.object({ name: z.string(), limits: z.object({ computeUnits: amount }) }),
  input: z
    .object({ info: z.object({ width: amount, height: amount, channels: amount, type: sampleTypeSchema }) })
    .optional(),
  timing: z.object({ kernelMs: timesSchema }),
  profile: z.object({
    passes: z.array(z.object({ name: z.string(), kernel: z.string(), kernelMs: timesSchema })),
    downloadBytes: amount,
    digest: z.string(),
    sketches: z.array(sketchSchema).optional(),
    inputDigest: z.string().optional(),
  }),
});
export type Baseline = z.infer<typeof baselineSchema>;

/** Two runs of the same kernel differ by this much even where the samples of each agree. */
const LEAST_NOISE = 0.02;

export interface Change {
  verdict: 'faster' | 'slower' | 'within noise';
  baselineMs: number;
  /** The new median over the baseline's. */
  ratio: number;
  /** The least change that counts, as a share. */
  noise: number;
}

export interface Comparison extends Change {
  outputChanged: boolean;
  /** Missing where nothing has changed, or the baseline has no sketches. */
  outputChange?: OutputChange;
  /** The passes that both have. */
  passes: (Change & { name: string })[];
}

/** A change counts once it exceeds the mean spread or, since samples lean to the slow side, their middle halves part. */
export function changeOf(before: Times, after: Times): Change {
  const ratio = after.median === before.median ? 1 : after.median / before.median;
  const [quick, slow] = ratio > 1 ? [before, after] : [after, before];
  const toPart = (quick.p75 / quick.median) * (slow.median / slow.p25) - 1;
  const noise = Math.max(LEAST_NOISE, Math.min((before.spread + after.spread) / 2, toPart || 0));
  const verdict = ratio > 1 + noise ? 'slower' : 1 / ratio > 1 + noise ? 'faster' : 'within noise';
  return { verdict, baselineMs: before.median, ratio, noise };
}

/** What two profiles must share for the ratio of their times to tell of the kernels. */
const CONDITIONS: ((each: Baseline) => string)[] = [
  ({ device }) => `on ${device.name}`,
  ({ device }) => `on ${device.limits.computeUnits} compute units`,
  ({ input, profile }) => (input ? `on ${formatText(input.info)}` : `for ${profile.downloadBytes} bytes of results`),
];

const kernelsOf = ({ profile }: Baseline): string[] => [...new Set(profile.passes.map(({ kernel }) => kernel))];

/** Why the two cannot be compared, if they cannot. */
function unlikeness(before: Baseline, after: Baseline): string | undefined {
  const unmet = CONDITIONS.find((condition) => condition(before) !== condition(after));
  if (unmet) return `was timed ${unmet(before)}, and this ${unmet(after)}`;
  const { inputDigest = after.profile.inputDigest, digest } = before.profile;
  if (inputDigest !== after.profile.inputDigest) return 'was timed on other pixels';
  const [then, now] = [kernelsOf(before), kernelsOf(after)];
  if (digest !== after.profile.digest && !now.some((kernel) => then.includes(kernel)))
    return `timed ${then.join(', ')}, and ${now.join(', ')} gives another result`;
  return undefined;
}

export function compare(before: Baseline, after: Baseline): Comparison | undefined {
  if (unlikeness(before, after)) return undefined;
  const outputChanged = before.profile.digest !== after.profile.digest;
  return {
    ...changeOf(before.timing.kernelMs, after.timing.kernelMs),
    outputChanged,
    ...(outputChanged && { outputChange: largestChange(before.profile.sketches ?? [], after.profile.sketches ?? []) }),
    passes: after.profile.passes.flatMap(({ name, kernelMs }) => {
      const earlier = before.profile.passes.find((each) => each.name === name);
      return earlier ? { name, ...changeOf(earlier.kernelMs, kernelMs) } : [];
    }),
  };
}

/** `maxSlowdown` is in percent. A limit that cannot be checked is not met. */
export function judge(before: Baseline, after: Baseline, maxSlowdown = Infinity): Finding[] {
  const comparison = compare(before, after);
  if (!comparison) {
    const message = `The times cannot be compared: the baseline ${unlikeness(before, after)!}.`;
    const fix = 'Take a new baseline, or go back to what this one timed.';
    return [(maxSlowdown < Infinity ? error : warning)('baseline-unlike', { message, fix })];
  }
  const { verdict, ratio, noise, baselineMs, outputChanged, outputChange } = comparison;
  const findings: Finding[] = [];
  if (ratio > 1 + maxSlowdown / 100) {
    const message =
      `It takes ${showMs(after.timing.kernelMs.median)} and the baseline took ${showMs(baselineMs)}: ` +
      `${showShare(ratio - 1)} more, where ${maxSlowdown}% is allowed.`;
    findings.push(
      verdict === 'slower'
        ? error('slower-than-baseline', { message })
        : warning('baseline-inconclusive', {
            message: `${message} But the samples scatter by ${showShare(noise)}, so it may be chance.`,
          }),
    );
  }
  if (outputChanged) {
    findings.push(
      note('baseline-output-changed', {
        message: `The output differs from the baseline's${showOutputChange(outputChange)}.`,
      }),
    );
  }
  return findings;
}
