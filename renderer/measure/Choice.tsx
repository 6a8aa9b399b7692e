interface Props<Value> {
  label: string;
  value: Value;
  choices: readonly Value[];
  /** What the empty choice is called, where there is one. */
  none?: string;
  onChange: (value: Value) => void;
}

export function Choice<Value extends string>({ label, value, choices, none, onChange }: Props<Value>) {
  return (
    <label>
      {label}
      <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
        {none && <option value="">{none}</option>}
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    </label>
  );
}
