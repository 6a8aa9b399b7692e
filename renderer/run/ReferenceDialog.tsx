import type { CheckOptions } from '../../common/run/request.js';
import { choosePicture } from '../model/input.js';
import { shownOutput } from '../model/selectors.js';
import { getState } from '../model/store.js';
import { DialogForm, showDialog, useFields } from '../ui/Dialog.js';

const last = { path: '', tolerance: '0', border: '0' };

function ReferenceForm({ onDone }: { onDone: (fields: typeof last) => void }) {
  const { fields, field, set } = useFields(last);
  const browse = async () => {
    const path = await choosePicture('Choose the reference');
    if (path) set('path', path);
  };
  return (
    <DialogForm action="Check" onSubmit={() => onDone(fields)}>
      <p className="muted">Runs every check, and compares the output on show with a picture that you know is right.</p>
      Reference
      <span className="inline">
        <input className="spacer" aria-label="Reference" required {...field('path')} />
        <button type="button" onClick={() => void browse()}>
          Browse…
        </button>
      </span>
      <label>
        Tolerance
        <input type="number" min={0} step="any" required {...field('tolerance')} />
      </label>
      <label>
        Border to ignore
        <input type="number" min={0} required {...field('border')} />
      </label>
    </DialogForm>
  );
}

export async function askForReference(): Promise<CheckOptions['expect']> {
  const fields = await showDialog<typeof last>('Check against a reference', (close) => (
    <ReferenceForm onDone={close} />
  ));
  if (!fields) return undefined;
  return {
    picture: { kind: 'file', path: fields.path },
    output: shownOutput(getState())?.name,
    tolerance: Number(fields.tolerance),
    border: Number(fields.border),
  };
}
