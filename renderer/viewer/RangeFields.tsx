import { shortText } from '../../common/view/numbers.js';
import type { DisplayRange, Look } from '../../common/view/protocol.js';

const RULES = { auto: 'Automatic', extent: 'Min to max', robust: '0.5% to 99.5%', fixed: 'Fixed' };

interface Props {
  range: Look['range'];
  /** What a rule came to, where the picture is on show. */
  found?: DisplayRange;
  onChange: (range: Look['range']) => void;
}

function End({ label, value, onChange }: { label: string; value?: number; onChange: (value: number) => void }) {
  const text = value === undefined ? '' : shortText(value, 6);
  function commit(field: HTMLInputElement): void {
    const typed = field.value.trim() ? Number(field.value) : NaN;
    if (!Number.isFinite(typed)) field.value = text;
    else if (field.value !== text) onChange(typed);
  }
  return (
    <input
      key={text}
      aria-label={label}
      defaultValue={text}
      onBlur={({ currentTarget }) => commit(currentTarget)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && commit(currentTarget)}
    />
  );
}

export function RangeFields({ range, found, onChange }: Props) {
  const [rule, known] = typeof range === 'object' ? ['fixed', range] : [range, found];
  const ends = known ?? { low: 0, high: 1 };
  const choose = (chosen: keyof typeof RULES) => onChange(chosen === 'fixed' ? ends : chosen);
  return (
    <div className="row">
      <select aria-label="Range" value={rule} onChange={({ target }) => choose(target.value as keyof typeof RULES)}>
        {Object.entries(RULES).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <End label="Low" value={known?.low} onChange={(low) => onChange({ ...ends, low })} />
      <span className="muted">to</span>
      <End label="High" value={known?.high} onChange={(high) => onChange({ ...ends, high })} />
    </div>
  );
}
