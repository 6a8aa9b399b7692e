/** Which trial is the best, and why a row with a shorter time is not. */
import { changeOf } from '../profile/baseline.js';
import { haveSameOptions } from './build-options.js';
import type { Axis, Trial } from './tune.js';

export const msOf = ({ kernelMs }: Trial): number => kernelMs?.median ?? Infinity;

export const fastestOf = (trials: Trial[]): Trial => trials.reduce((a, b) => (msOf(b) < msOf(a) ? b : a));

/** The first is the start. Other build options may round otherwise on other pictures, so they must win by more than noise. */
export function winnerOf(axes: readonly Axis[], rivals: Trial[]): Trial {
  const fastest = fastestOf(rivals);
  const plain = fastestOf(
    rivals.filter(({ configuration }) => haveSameOptions(axes, configuration, rivals[0]!.configuration)),
  );
  return changeOf(plain.kernelMs!, fastest.kernelMs!).verdict === 'faster' ? fastest : plain;
}

/** `rivals` are those from which the best was chosen. */
export function withReasons(trials: Trial[], rivals: Trial[], best: Trial): Trial[] {
  return trials.map((trial) => {
    if (msOf(trial) >= msOf(best)) return trial;
    const passedOver = rivals.includes(trial)
      ? 'its build options gain no more than the noise'
      : 'timed at another moment than the finalists, so its time is not comparable';
    return { ...trial, passedOver };
  });
}
