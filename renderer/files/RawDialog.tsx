/** Asks how to read a file that has no header. */
import { useState } from 'react';
import type { Finding } from '../../common/findings/finding.js';
import { SAMPLE_TYPES, type RawLayout, type SampleType } from '../../common/picture.js';
import { tryInput } from '../model/input.js';
import { nameOf } from '../model/paths.js';
import { DialogForm, showDialog, useFields } from '../ui/Dialog.js';
import { Prose } from '../ui/Prose.js';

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
  const { fields, field } = useFields(last, width && height ? { width, height } : {});
  const [findings, setFindings] = useState<Finding[]>([]);
  const count = (name: keyof Fields) => ({ ...field(name), type: 'number', min: 1, max: Number.MAX_SAFE_INTEGER });

  const open = async () => {
    const refusals = await tryInput({ kind: 'file', path, raw: layoutOf(fields) }, nameOf(path));
    if (refusals.length) setFindings(refusals);
    else onOpened();
  };

  return (
    <DialogForm action="Open" onSubmit={() => void open()}>
      <label>
        Width <input required {...count('width')} />
      </label>
      <label>
        Height <input required {...count('height')} />
      </label>
      <label>
        Channels
        <select {...field('channels')}>
          {['grey', 'grey and alpha', 'RGB', 'RGBA'].map((name, index) => (
            <option key={name} value={index + 1}>{`${index + 1}: ${name}`}</option>
          ))}
        </select>
      </label>
      <label>
        Sample type
        <select {...field('type')}>
          {SAMPLE_TYPES.map((type) => (
            <option key={type}>{type}</option>
          ))}
        </select>
      </label>
      <label>
        Byte order
        <select {...field('order')}>
          <option value="little">little-endian</option>
          <option value="big">big-endian</option>
        </select>
      </label>
      <label>
        Pitch <input placeholder="Bytes from row to row, if they are padded" {...count('pitch')} />
      </label>
      <label>
        Offset <input placeholder="Bytes before the first row" {...count('offset')} min={0} />
      </label>
      {findings.map(({ message, fix }) => (
        <p key={message} className="error" role="alert">
          <Prose text={`${message} ${fix}`} />
        </p>
      ))}
    </DialogForm>
  );
}

export async function openRawDump(path: string): Promise<void> {
  await showDialog(`Open ${nameOf(path)} as a raw dump`, (close) => <RawForm path={path} onOpened={close} />);
}
