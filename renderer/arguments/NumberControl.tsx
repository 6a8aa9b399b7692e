import { useState } from 'react';
import type { SliderRange } from '../../common/run/report.js';
import { bind } from '../model/settings.js';
import { BindingField, Resolved, type ControlProps } from './BindingField.js';
import { numberText, rangeAround, stepOf } from './slider-range.js';

export function NumberControl({ row, control: { integer, range: stated, value: resolved } }: ControlProps<'number'>) {
  const [chosen, setChosen] = useState<SliderRange>();
  const literal = row.binding ? Number(row.binding.replace(/(?<=^[-+\d.e]+)f$/i, '')) : NaN;
  const value = Number.isFinite(literal) ? literal : resolved;
  if (value === undefined) {
    return (
      <>
        <BindingField row={row} />
        <Resolved row={row} />
      </>
    );
  }

  const range = stated ?? rangeAround(value, integer, chosen);
  if (!stated && range !== chosen) setChosen(range);
  const step = stepOf(range, integer);
  const set = (next: number) => bind(row, numberText(next, integer));
  return (
    <>
      <BindingField row={row} onStep={(direction) => set(value + direction * step)} />
      <input
        type="range"
        className="spacer"
        aria-label={row.name}
        title={`${range.min} to ${range.max}`}
        {...range}
        step={step}
        value={value}
        onChange={({ target }) => set(target.valueAsNumber)}
      />
    </>
  );
}
