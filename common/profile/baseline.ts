/** Holds a profile against an earlier one. */
import * as z from 'zod';
import { error, note, warning, type Finding } from '../findings/finding.js';
import { showMs, showShare } from './figures.js';

const amount = z.number().nonnegative();
const timesSchema = z.object({ median: amount, p25: amount, p75: amount, spread: amount });
type Times = z.infer<typeof timesSchema>;

/** The members of a profile's report, or of its JSON, that a comparison needs. */
export const baselineSchema = z.object({
  device: z.object({ name: z.string() }),
  input: z.object({ info: z.object({ width: z.number(), height: z.number() }) }).optional(),
  timing: z.object({ kernelMs: timesSchema }),
  profile: z.object({ passes: z.array(z.object({ name: z.string(), kernelMs: timesSchema })), digest: z.string() }),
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

export function compare(before: Baseline, after: Baseline): Comparison {
  return {
    ...changeOf(before.timing.kernelMs, after.timing.kernelMs),
    outputChanged: before.profile.digest !== after.profile.digest,
    passes: after.profile.passes.flatMap(({ name, kernelMs }) => {
      const earlier = before.profile.passes.find((each) => each.name === name);
      return earlier ? { name, ...changeOf(earlier.kernelMs, kernelMs) } : [];
    }),
  };
}

const settingOf = ({ device, input }: Baseline): string =>
  `${input ? `${input.info.width}×${input.info.height} ` : ''}on ${device.name}`;

/** `maxSlowdown` is in percent. */
export function judge(before: Baseline, after: Baseline, maxSlowdown = Infinity): Finding[] {
  const { verdict, ratio, noise, baselineMs, outputChanged } = compare(before, after);
  const findings: Finding[] = [];
  if (ratio > 1 + maxSlowdown / 100) {
    const message =
      `It takes ${showMs(after.timing.kernelMs.median)} and the baseline took ${showMs(baselineMs)}: ` +
      `${showShare(ratio - 1)} more, where ${maxSlowdown}% is allowed.`;
    findings.push(
      verdict === 'slower'
        ? error('slower-than-baseline', { message, fix: 'Undo what slowed it, or save a new baseline.' })
        : warning('baseline-inconclusive', {
            message: `${message} But the samples scatter by ${showShare(noise)}, so it may be chance.`,
            fix: 'Profile on a quieter machine, or with a larger picture.',
          }),
    );
  }
  if (settingOf(before) !== settingOf(after)) {
    findings.push(
      warning('baseline-unlike', {
        message: `The baseline timed ${settingOf(before)}, and this is ${settingOf(after)}.`,
        fix: 'Take a new baseline with this device and picture.',
      }),
    );
  } else if (outputChanged) {
    findings.push(
      note('baseline-output-changed', {
        message: "The output differs from the baseline's.",
        fix: 'If only the speed was meant to change, look at where the two results differ.',
      }),
    );
  }
  return findings;
}
