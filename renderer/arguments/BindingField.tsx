import type { ArgumentRow, Control } from '../../common/run/report.js';
import { bind } from '../model/settings.js';
import { Field } from '../ui/Field.js';

/** `row.binding` is the user's newest text, which the report may not have caught up with. */
export interface ControlProps<Kind extends Control['kind'] = Control['kind']> {
  row: ArgumentRow;
  control: Extract<Control, { kind: Kind }>;
}

export function BindingField({ row, onStep }: { row: ArgumentRow; onStep?: (direction: number) => void }) {
  return (
    <Field
      id={`binding-${row.name}`}
      className="mono binding"
      label={`Binding of ${row.name}`}
      title={row.binding}
      placeholder="Needs a value"
      value={row.binding}
      onCommit={(text) => bind(row, text)}
      onStep={onStep}
    />
  );
}

export function Resolved({ row: { resolved, binding } }: { row: ArgumentRow }) {
  return (
    <span className="muted ellipsis spacer" title={resolved}>
      {resolved !== binding && resolved}
    </span>
  );
}
