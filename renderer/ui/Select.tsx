import type { ComponentProps } from 'react';

type Plain = string | number | undefined;

interface Props<Value> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: Value | undefined;
  /** Values with their words, or ones that stand for themselves. */
  choices: readonly (readonly [Value, string] | Value)[];
  onChange: (value: Value) => void;
}

/** Gives back the chosen value itself, where a `<select>` knows only its text. */
export function Select<Value extends Plain>({ value, choices, onChange, ...rest }: Props<Value>) {
  const pairs = choices.map((each) => (typeof each === 'object' ? each : ([each, each] as const)));
  return (
    <select value={value ?? ''} onChange={({ target }) => onChange(pairs[target.selectedIndex]![0])} {...rest}>
      {pairs.map(([each, words], index) => (
        <option key={index} value={each ?? ''}>
          {words}
        </option>
      ))}
    </select>
  );
}

/** The choices of a table of words by value. */
export const choicesOf = <Value extends string>(words: Record<Value, string>) =>
  Object.entries(words) as [Value, string][];
