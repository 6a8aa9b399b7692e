import { shortText } from '../../common/view/numbers.js';
import type { DisplayRange, Look } from '../../common/view/protocol.js';
import { Field } from '../ui/Field.js';
import { Select, choicesOf } from '../ui/Select.js';

const RULES = { auto: 'Automatic', extent: 'Min to max', robust: '0.5% to 99.5%', fixed: 'Fixed' };

interface Props {
  range: Look['range'];
  /** What a rule came to, where the picture is on show. */
  found?: DisplayRange;
  onChange: (range: Look['range']) => void;
}

function End({ label, value, onChange }: { label: string; value?: number; onChange: (value: number) => void }) {
  const commit = (text: string) => text && Number.isFinite(Number(text)) && onChange(Number(text));
  return <Field className="" label={label} value={value === undefined ? '' : shortText(value, 6)} onCommit={commit} />;
}

export function RangeFields({ range, found, onChange }: Props) {
  const [rule, known] = typeof range === 'object' ? (['fixed', range] as const) : [range, found];
  const ends = known ?? { low: 0, high: 1 };
  const choose = (chosen: keyof typeof RULES) => onChange(chosen === 'fixed' ? ends : chosen);
  return (
    <div className="inline">
      <Select aria-label="Range" value={rule} choices={choicesOf(RULES)} onChange={choose} />
      <End label="Low" value={known?.low} onChange={(low) => onChange({ ...ends, low })} />
      <span className="muted">to</span>
      <End label="High" value={known?.high} onChange={(high) => onChange({ ...ends, high })} />
    </div>
  );
}
