import type { ArgumentRow } from '../../common/run/report.js';
import { bind } from '../model/settings.js';
import { Field } from '../ui/Field.js';
import { Select } from '../ui/Select.js';
import { BindingField, type ControlProps } from './BindingField.js';
import { GridControl } from './GridControl.js';
import { cellText } from './masks.js';
import { MemoryControl } from './MemoryControl.js';
import { NumberControl } from './NumberControl.js';
import { SamplerControl } from './SamplerControl.js';
import { useCells } from './use-cells.js';

function ChoiceControl({ row, control: { choices } }: ControlProps<'choice'>) {
  const chosen = choices.find(({ binding, label }) => binding === row.binding || label === row.binding);
  const offered = choices.map(({ binding, label }) => [binding, label] as const);
  if (!chosen) offered.unshift(['', 'Choose…']);
  return (
    <>
      <BindingField row={row} />
      <Select aria-label={row.name} value={chosen?.binding} choices={offered} onChange={(text) => bind(row, text)} />
    </>
  );
}

function FieldsControl({ row, control: { labels, template, values } }: ControlProps<'fields'>) {
  const [texts, setTexts] = useCells(
    row,
    labels.map((_, index) => cellText(values?.[index] ?? 0)),
    (cells) =>
      template
        .split('#')
        .map((between, index) => between + (cells[index] ?? ''))
        .join(''),
  );
  const set = (index: number, text: string) => setTexts(texts.with(index, text || '0'));
  return (
    <>
      <BindingField row={row} />
      <div className="second-line components">
        {labels.map((label, index) => (
          <label key={label} className="inline muted">
            {label}
            <Field label={`${row.name}.${label}`} value={texts[index] ?? ''} onCommit={(text) => set(index, text)} />
          </label>
        ))}
      </div>
    </>
  );
}

export function RowControl({ row }: { row: ArgumentRow }) {
  const { control } = row;
  switch (control.kind) {
    case 'number':
      return <NumberControl row={row} control={control} />;
    case 'choice':
      return <ChoiceControl row={row} control={control} />;
    case 'fields':
      return <FieldsControl row={row} control={control} />;
    case 'grid':
      return <GridControl row={row} control={control} />;
    case 'sampler':
      return <SamplerControl row={row} control={control} />;
    case 'memory':
    case 'text':
      return <MemoryControl row={row} control={control} />;
  }
}
