import { useMemo } from 'react';
import { Plot } from '../ui/Plot.js';
import { distancesAlong, type Measurement } from './measurements.js';

export function Histogram({ side: { title, channels, statistics }, log }: { side: Measurement; log: boolean }) {
  const data = useMemo(() => {
    if (!statistics) return undefined;
    const { start, width, count } = statistics.bins;
    const curves = statistics.channels
      // A constant alpha would be one spike that flattens the colours beside it.
      .flatMap(({ histogram, min, max }, i) =>
        channels[i] === 'A' && min === max ? [] : { label: channels[i]!, histogram },
      )
      .map(({ label, histogram }) => ({ label, values: [...histogram, histogram.at(-1)!] }));
    return { x: Array.from({ length: count + 1 }, (_, bin) => start + bin * width), curves };
  }, [statistics, channels]);
  return data && <Plot label={`${title} histogram`} xLabel={title} {...data} bins log={log} />;
}

export function LineProfile({ side: { title, channels, profile, spacing } }: { side: Measurement }) {
  const data = useMemo(
    () =>
      profile && {
        x: distancesAlong(profile, spacing),
        curves: profile.channels.map((values, i) => ({ label: channels[i]!, values })),
      },
    [profile, channels, spacing],
  );
  return data && <Plot label={`${title} profile`} xLabel={spacing ? `${title}, ${spacing.unit}` : title} {...data} />;
}
