import { exactText, shortText } from '../../common/view/numbers.js';
import type { Measurement } from './measurements.js';

function SideRows({ side, nonFinite }: { side: Measurement; nonFinite: boolean }) {
  const { title, channels, unit, single, statistics, problem } = side;
  return (
    <tbody data-side={title}>
      {statistics?.channels.map(({ count, min, max, mean, deviation, nan, infinite }, channel) => (
        <tr key={channel}>
          <th data-channel={channels[channel]}>
            {channel === 0 && <strong>{title}</strong>} <i>{channels[channel]}</i>
            {unit && <i> {unit}</i>}
          </th>
          <td>{count.toLocaleString('en')}</td>
          {[min, max, mean, deviation].map((value, i) => (
            <td key={i} title={exactText(value, single && i < 2)}>
              {shortText(value, 5)}
            </td>
          ))}
          {nonFinite && [nan, infinite].map((value, i) => <td key={i}>{value.toLocaleString('en')}</td>)}
        </tr>
      )) ?? (
        <tr>
          <th>
            <strong>{title}</strong>
          </th>
          <td colSpan={5} className="muted pending">
            {problem ?? 'Measuring…'}
          </td>
        </tr>
      )}
    </tbody>
  );
}

export function StatisticsTable({ sides }: { sides: Measurement[] }) {
  const nonFinite = sides.some(({ statistics }) => statistics?.channels.some((it) => it.nan + it.infinite > 0));
  return (
    <table className="figures" aria-label="Statistics">
      <thead>
        <tr>
          <th />
          <th title="Finite values, which alone enter the other figures">Count</th>
          <th>Min</th>
          <th>Max</th>
          <th>Mean</th>
          <th title="Standard deviation of the population">SD</th>
          {nonFinite && ['NaN', '±∞'].map((name) => <th key={name}>{name}</th>)}
        </tr>
      </thead>
      {sides.map((side) => (
        <SideRows key={side.title} side={side} nonFinite={nonFinite} />
      ))}
    </table>
  );
}
