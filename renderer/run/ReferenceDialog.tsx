import { useState } from 'react';
import type { CheckOptions } from '../../common/run/request.js';
import { choosePicture } from '../model/input.js';
import { shownOutput } from '../model/selectors.js';
import { getState } from '../model/store.js';
import { DialogForm, showDialog } from '../ui/Dialog.js';

let last = { path: '', tolerance: '0', border: '0' };

function ReferenceForm({ onDone }: { onDone: (fields: typeof last) => void }) {
  const [fields, setFields] = useState(last);
  const field = (name: keyof typeof last) => ({
    required: true,
    value: fields[name],
    onChange: (event: { target: HTMLInputElement }) => setFields({ ...fields, [name]: event.target.value }),
  });
  const browse = async () => {
    const path = await choosePicture('Choose the reference');
    if (path) setFields((before) => ({ ...before, path }));
  };
  return (
    <DialogForm action="Check" onSubmit={() => onDone(fields)}>
      <p className="muted">Runs every check, and compares the output on show with a picture that you know is right.</p>
      Reference
      <span className="inline">
        <input className="spacer" aria-label="Reference" {...field('path')} />
        <button type="button" onClick={() => void browse()}>
          Browse…
        </button>
      </span>
      <label>
        Tolerance
        <input type="number" min={0} step="any" {...field('tolerance')} />
      </label>
      <label>
        Border to ignore
        <input type="number" min={0} {...field('border')} />
      </label>
    </DialogForm>
  );
}

export async function askForReference(): Promise<CheckOptions['expect']> {
  const fields = await showDialog<typeof last>('Check against a reference', (close) => (
    <ReferenceForm onDone={close} />
  ));
  if (!fields) return undefined;
  last = fields;
  return {
    picture: { kind: 'file', path: fields.path },
    output: shownOutput(getState())?.name,
    tolerance: Number(fields.tolerance),
    border: Number(fields.border),
  };
}
