/** Above the viewer while a launch is open: which captured picture stands beside the result, and how wide it is. */
import { useShallow } from 'zustand/react/shallow';
import { showNotice } from '../model/notices.js';
import { isStale } from '../model/request.js';
import { shownOutput } from '../model/selectors.js';
import { CommandButton } from '../ui/CommandButton.js';
import { Field } from '../ui/Field.js';
import { Select } from '../ui/Select.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { bufferRows, comparedIn, compareWith, correctWidth, isImage, isLaunchOpen } from './launch.js';
import { picturesIn, useComparison } from './launch.js';
import { useCapture } from './state.js';

function Verdict() {
  const code = useWorkbench(
    ({ result }) => result?.findings.find(({ code }) => code === 'replay-differs' || code === 'expectation-met')?.code,
  );
  const isOutdated = useWorkbench(isStale);
  if (!code || isOutdated) return null;
  const isSame = code === 'expectation-met';
  return (
    <span className={`chip ${isSame ? 'muted' : 'note'}`} role="status">
      {isSame ? 'Same as the program got' : 'Differs from what the program got'}
    </span>
  );
}

function Controls() {
  const rows = useWorkbench(useShallow(bufferRows));
  const output = useWorkbench((state) => shownOutput(state)?.parameter);
  const hasCapture = useCapture(({ summary }) => summary !== undefined);
  const pictures = picturesIn(rows);
  const compared = comparedIn(pictures, useComparison().label);
  const row = compared?.row ?? rows.find(({ name }) => name === output) ?? rows[0];
  const setWidth = (width: number) => {
    if (row && Number.isSafeInteger(width) && width > 0) correctWidth(row, width);
    else showNotice('A width is a whole number of pixels, from 1.');
  };
  return (
    <div className="bar launch-bar" role="group" aria-label="Captured launch">
      {hasCapture && <CommandButton command="capture.toggle" text="Capture" />}
      {compared && (
        <label className="inline">
          Beside
          <Select value={compared.label} choices={pictures.map(({ label }) => label)} onChange={compareWith} />
        </label>
      )}
      {row && !isImage(row) && (
        <label className="inline">
          Width
          <Field
            label="Width of the buffer"
            placeholder="table"
            value={String(compared?.raw.width ?? '')}
            onCommit={(text) => setWidth(Number(text))}
            onStep={(direction) => setWidth((compared?.raw.width ?? 0) + direction)}
          />
        </label>
      )}
      <span className="spacer" />
      <Verdict />
    </div>
  );
}

export const LaunchBar = () => useWorkbench(isLaunchOpen) && <Controls />;
