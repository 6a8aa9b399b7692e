import { useLayoutEffect, useState, type ComponentProps, type KeyboardEvent } from 'react';
import { commitDraft, holdDraft } from '../model/draft.js';

interface Props extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  label: string;
  value: string;
  onCommit: (text: string) => void;
  /** For the up and down keys. */
  onStep?: (direction: number) => void;
}

/** A text field whose change counts on Enter or on leaving it. Escape takes the change back. */
export function Field({ label, value, onCommit, onStep, ...rest }: Props) {
  const [draft, setDraft] = useState<string>();

  const commit = () => {
    if (draft !== undefined && draft.trim() !== value) onCommit(draft.trim());
    setDraft(undefined);
  };
  useLayoutEffect(() => (draft === undefined ? undefined : holdDraft(commit)));

  const onKeyDown = (event: KeyboardEvent) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (event.key === 'Enter') commitDraft();
    else if (event.key === 'Escape') setDraft(undefined);
    else if (direction && onStep && draft === undefined) {
      event.preventDefault();
      onStep(direction);
    }
  };

  return (
    <input
      className="mono"
      aria-label={label}
      value={draft ?? value}
      data-committed={draft === undefined || undefined}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commitDraft}
      onKeyDown={onKeyDown}
      {...rest}
    />
  );
}
