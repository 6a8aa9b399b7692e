/** Asks how to read a file that has no header. */
import { useState } from 'react';
import type { Finding } from '../../common/findings/finding.js';
import { SAMPLE_TYPES, type RawLayout, type SampleType } from '../../common/picture.js';
import { tryInput } from '../model/input.js';
import { nameOf } from '../model/paths.js';
import { DialogForm, showDialog, useFields } from '../ui/Dialog.js';
import { choicesOf, Select } from '../ui/Select.js';

const CHANNELS = choicesOf({ 1: '1: grey', 2: '2: grey and alpha', 3: '3: RGB', 4: '4: RGBA' });
const last = { width: '', height: '', channels: '1', type: 'u8', pitch: '', offset: '', order: 'little' };
type Fields = typeof last;

const layoutOf = (fields: Fields): RawLayout => ({
  width: Number(fields.width),
  height: Number(fields.height),
  channels: Number(fields.channels),
  type: fields.type as SampleType,
  pitch: fields.pitch ? Number(fields.pitch) : undefined,
  offset: Number(fields.offset),
  bigEndian: fields.order === 'big',
});

function RawForm({ path, onOpened }: { path: string; onOpened: () => void }) {
  const [, width, height] = /(\d+)[x×](\d+)/.exec(nameOf(path)) ?? [];
  const { fields, field, set } = useFields(last, width && height ? { width, height } : {});
  const [findings, setFindings] = useState<Finding[]>([]);
  const count = (name: keyof Fields) => ({ ...field(name), type: 'number', min: 1, max: Number.MAX_SAFE_INTEGER });

  const choice = (name: keyof Fields) => ({ value: fields[name], onChange: (text: string) => set(name, text) });

  const open = async () => {
    const refusals = await tryInput({ kind: 'file', path, raw: layoutOf(fields) }, nameOf(path));
    if (refusals.length) setFindings(refusals);
    else onOpened();
  };

  return (
    <DialogForm action="Open" refusals={findings} onSubmit={() => void open()}>
      <label>
        Width <input required {...count('width')} />
      </label>
      <label>
        Height <input required {...count('height')} />
      </label>
      <label>
        Channels
        <Select choices={CHANNELS} {...choice('channels')} />
      </label>
      <label>
        Sample type
        <Select choices={SAMPLE_TYPES} {...choice('type')} />
      </label>
      <label>
        Byte order
        <Select choices={choicesOf({ little: 'little-endian', big: 'big-endian' })} {...choice('order')} />
      </label>
      <label>
        Pitch <input placeholder="Bytes from row to row, if they are padded" {...count('pitch')} />
      </label>
      <label>
        Offset <input placeholder="Bytes before the first row" {...count('offset')} min={0} />
      </label>
    </DialogForm>
  );
}

export async function openRawDump(path: string): Promise<void> {
  await showDialog(`Open ${nameOf(path)} as a raw dump`, (close) => <RawForm path={path} onOpened={close} />);
}
