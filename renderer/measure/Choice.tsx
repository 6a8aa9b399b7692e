import { Select } from '../ui/Select.js';

interface Props<Value> {
  label: string;
  value: Value;
  choices: readonly Value[];
  /** What the empty choice is called, where there is one. */
  none?: string;
  onChange: (value: Value) => void;
}

export function Choice<Value extends string>({ label, choices, none, ...rest }: Props<Value>) {
  const empty = '' as Value;
  return (
    <label>
      {label}
      <Select aria-label={label} {...rest} choices={none ? [[empty, none], ...choices] : choices} />
    </label>
  );
}
