/** Asks what the axes are of a file that does not name them. */
import { useState } from 'react';
import type { Finding } from '../../common/findings/finding.js';
import { axesSchema, type PictureRef } from '../../common/references.js';
import { tryInput } from '../model/input.js';
import { nameOf } from '../model/paths.js';
import { DialogForm, showDialog } from '../ui/Dialog.js';

type FileRef = Extract<PictureRef, { kind: 'file' }>;

interface Props {
  file: FileRef;
  /** As they are taken now. Empty where the file did not open. */
  axes: string;
  findings: Finding[];
  onOpened: () => void;
}

const MEANINGS = { z: 'Slices', t: 'Points in time', c: 'Stains' };

function AxesForm({ file, axes: first, findings, onOpened }: Props) {
  const [axes, setAxes] = useState(first);
  const [messages, setMessages] = useState(findings.map(({ message }) => message));
  async function open(letters: string): Promise<void> {
    const [fault] = axesSchema.safeParse(letters).error?.issues ?? [];
    const refusals = fault ? [fault] : await tryInput({ ...file, page: undefined, axes: letters }, nameOf(file.path));
    if (refusals.length) setMessages(refusals.map(({ message }) => message));
    else onOpened();
  }
  return (
    <DialogForm
      action="Open"
      refusals={messages.map((message) => ({ message }))}
      onSubmit={() => void open(axes.trim())}
    >
      {/^[ztc]yxs?$/.test(first) && (
        <>
          Its planes are
          <span className="inline">
            {Object.entries(MEANINGS).map(([letter, label]) => (
              <button
                key={letter}
                type="button"
                aria-pressed={first.startsWith(letter)}
                disabled={letter === 'c' && first.endsWith('s')}
                onClick={() => void open(letter + first.slice(1))}
              >
                {label}
              </button>
            ))}
          </span>
        </>
      )}
      <label>
        Axes
        <input
          className="mono"
          required
          placeholder="tzyx"
          value={axes}
          onChange={({ target }) => setAxes(target.value)}
        />
      </label>
      <p className="muted">
        A letter for each axis as it is stored, the outermost first: t, z, c (stains), y, x, s (colour).
      </p>
    </DialogForm>
  );
}

export async function askForAxes(file: FileRef, axes = '', findings: Finding[] = []): Promise<void> {
  await showDialog(`The axes of ${nameOf(file.path)}`, (close) => (
    <AxesForm {...{ file, axes, findings }} onOpened={close} />
  ));
}
