import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { FindingList, type Told } from './FindingText.js';
import './ui.css';

interface Shown {
  title: string;
  body: ReactNode;
  cancel: () => void;
}

const useDialog = create<{ shown?: Shown }>()(() => ({}));

/** Resolves to what `close` is given, or to nothing if the user cancels. */
export function showDialog<T>(
  title: string,
  render: (close: (answer?: T) => void) => ReactNode,
): Promise<T | undefined> {
  useDialog.getState().shown?.cancel();
  const focused = document.activeElement;
  return new Promise((resolve) => {
    const close = (answer?: T) => {
      // The focus is back before the caller goes on, since a command may depend on it or move it.
      flushSync(() => useDialog.setState({ shown: undefined }));
      if (focused instanceof HTMLElement) focused.focus();
      resolve(answer);
    };
    useDialog.setState({ shown: { title, body: render(close), cancel: () => close() } });
  });
}

export function DialogHost() {
  const { shown } = useDialog();
  if (!shown) return null;
  return (
    <Dialog.Root open onOpenChange={shown.cancel}>
      <Dialog.Overlay className="dialog-overlay" />
      <Dialog.Content
        className="dialog"
        aria-describedby={undefined}
        onCloseAutoFocus={(event) => event.preventDefault()}
      >
        <Dialog.Title>{shown.title}</Dialog.Title>
        {shown.body}
        <Dialog.Close className="quiet icon close" aria-label="Close">
          <X />
        </Dialog.Close>
      </Dialog.Content>
    </Dialog.Root>
  );
}

interface FormProps {
  /** The label of the button that submits. */
  action: string;
  disabled?: boolean;
  /** Why it was not accepted. */
  refusals?: Told[];
  onSubmit: () => void;
  children: ReactNode;
}

export function DialogForm({ action, disabled, refusals = [], onSubmit, children }: FormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <div className="form">
        {children}
        {refusals.length > 0 && (
          <div role="alert">
            <FindingList findings={refusals} />
          </div>
        )}
      </div>
      <footer>
        <Dialog.Close>Cancel</Dialog.Close>
        <button className="primary" disabled={disabled}>
          {action}
        </button>
      </footer>
    </form>
  );
}

/** A form's texts, and the properties that tie an input to one. `remembered` keeps them for the next time. */
export function useFields<Fields extends Record<string, string>>(remembered: Fields, first?: Partial<Fields>) {
  const [fields, setFields] = useState<Fields>({ ...remembered, ...first });
  const set = (name: keyof Fields, text: string) => setFields((old) => ({ ...old, [name]: text }));
  useEffect(() => void Object.assign(remembered, fields), [remembered, fields]);
  const field = (name: keyof Fields) => ({
    value: fields[name],
    onChange: ({ target }: { target: { value: string } }) => set(name, target.value),
  });
  return { fields, field, set };
}
