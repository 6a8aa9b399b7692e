import { Fragment } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { OutputReport } from '../../common/run/report.js';
import { bridge } from '../model/bridge.js';
import type { Workbench } from '../model/store.js';
import { DialogForm } from '../ui/Dialog.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { changeFields, startBatch, useBatch } from './state.js';

const OPTIONS = {
  allPages: 'Run all of a stack, not only its first page',
  resume: 'Skip pictures that are finished with these settings',
  watch: 'Keep watching the folder for new pictures',
};

/** A format that holds it exactly. Only TIFF holds a stack, so PNG is for folders that are unlikely to have one. */
function usualPattern({ name, info }: OutputReport, isResult: boolean, inputPath = ''): string {
  if (info.kind === 'table') return `${isResult ? name.split('.')[0]! : name}.csv`;
  const fitsPng = (info.type === 'u8' || info.type === 'u16') && info.channels <= 4;
  return `{name}${isResult ? '' : `_${name}`}.${fitsPng && /\.(png|jpe?g|bmp)$/i.test(inputPath) ? 'png' : 'tif'}`;
}

function usualPatterns({ result, input }: Workbench) {
  const path = input?.ref.kind === 'file' ? input.ref.path : undefined;
  const named = (output: OutputReport) =>
    [output.name, usualPattern(output, output.name === result?.result, path)] as const;
  return result && Object.fromEntries(result.outputs.map(named));
}

function FolderField({ label, field }: { label: string; field: 'folder' | 'destination' }) {
  const path = useBatch(({ fields }) => fields[field]);
  const choose = async () => {
    const chosen = await bridge.chooseOpenPath({ title: `Choose the ${label.toLowerCase()}`, folder: true });
    if (chosen) changeFields({ [field]: chosen });
  };
  return (
    <>
      {label}
      <span className="inline">
        <span className={`spacer ellipsis ${path ? '' : 'muted'}`} title={path}>
          {path || 'Not chosen'}
        </span>
        <button type="button" aria-label={`Choose the ${label.toLowerCase()}`} onClick={() => void choose()}>
          Choose…
        </button>
      </span>
    </>
  );
}

export function BatchForm() {
  const { fields, refusals } = useBatch();
  const patterns = useWorkbench(useShallow(usualPatterns));
  const resultName = useWorkbench(({ result }) => result?.result);
  const usual = patterns
    ? Object.entries(patterns).map(([name, pattern]) => ({ name, key: name, isResult: name === resultName, pattern }))
    : [{ name: undefined, key: 'result', isResult: true, pattern: '{name}.tif' }];
  const rows = usual
    .map((row) => ({
      ...row,
      path: fields.patterns[row.key] ?? row.pattern,
      wanted: fields.wanted[row.key] ?? row.isResult,
    }))
    .sort((a, b) => Number(b.isResult) - Number(a.isResult));
  const outputs = rows.filter(({ wanted }) => wanted).map(({ name, path }) => ({ name, path }));
  return (
    <DialogForm
      action="Start"
      refusals={refusals}
      disabled={!fields.folder || !fields.destination || !outputs.length}
      onSubmit={() => void startBatch(outputs)}
    >
      <FolderField label="Input folder" field="folder" />
      <label>
        Only files like
        <input
          placeholder="Every picture, or such as *_ch1.tif"
          value={fields.only}
          onChange={({ target }) => changeFields({ only: target.value })}
        />
      </label>
      <FolderField label="Output folder" field="destination" />
      <div className="batch-outputs" role="group" aria-label="Outputs">
        {rows.map(({ key, path, wanted }) => (
          <Fragment key={key}>
            <label className="inline mono">
              <input
                type="checkbox"
                checked={wanted}
                onChange={() => changeFields({ wanted: { ...fields.wanted, [key]: !wanted } })}
              />
              {key}
            </label>
            <input
              className="mono"
              aria-label={`File for ${key}`}
              required
              disabled={!wanted}
              value={path}
              onChange={({ target }) => changeFields({ patterns: { ...fields.patterns, [key]: target.value } })}
            />
          </Fragment>
        ))}
      </div>
      <p className="muted">
        A name can use <code>{'{name}'}</code>, <code>{'{ext}'}</code> and <code>{'{page}'}</code>. A .csv file with
        none of them gathers a table from every picture.
      </p>
      {(Object.keys(OPTIONS) as (keyof typeof OPTIONS)[]).map((option) => (
        <p key={option}>
          <label className="inline">
            <input
              type="checkbox"
              checked={fields[option]}
              onChange={({ target }) => changeFields({ [option]: target.checked })}
            />
            {OPTIONS[option]}
          </label>
        </p>
      ))}
    </DialogForm>
  );
}
