/** Asks which program to capture, and whether to end one that is running. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { CaptureOrder } from '../../common/capture/views/protocol.js';
import type { Finding } from '../../common/findings/finding.js';
import { bridge } from '../model/bridge.js';
import { folderOf } from '../model/paths.js';
import { askToEnd } from '../ui/ask.js';
import { DialogForm, showDialog } from '../ui/Dialog.js';
import { captureProgram } from './actions.js';
import { useCapture } from './state.js';

const BLANK: CaptureOrder = {
  ...{ program: '', arguments: '', folder: '', output: '', kernels: '', launches: '' },
  ...{ contents: true, check: true },
};

/** The next capture cannot go where the last one is. */
const useOrder = create<CaptureOrder>()(
  persist(() => BLANK, { name: 'capture', partialize: (order) => ({ ...order, output: '' }) }),
);

type TextField = Exclude<keyof CaptureOrder, 'contents' | 'check'>;

interface LineProps {
  label: string;
  field: TextField;
  hint: string;
  choose?: () => Promise<void>;
}

function Line({ label, field, hint, choose }: LineProps) {
  const value = useOrder((order) => order[field]);
  return (
    <>
      <label htmlFor={`capture-${field}`}>
        <span>{label}</span>
      </label>
      <span className="inline">
        <input
          id={`capture-${field}`}
          className="spacer"
          placeholder={hint}
          value={value}
          onChange={({ target }) => useOrder.setState({ [field]: target.value })}
        />
        {choose && (
          <button type="button" aria-label={`Choose: ${label}`} onClick={() => void choose()}>
            Choose…
          </button>
        )}
      </span>
    </>
  );
}

async function chooseProgram(): Promise<void> {
  const path = await bridge.chooseOpenPath({ title: 'Choose the program' });
  if (!path) return;
  const program = path.endsWith('.py') ? `python3 "${path}"` : path;
  useOrder.setState(({ folder }) => ({ program, folder: folder || folderOf(path)! }));
}

const folderChooser = (field: TextField, title: string) => async () => {
  const path = await bridge.chooseOpenPath({ title, folder: true });
  if (path) useOrder.setState({ [field]: path });
};

const OPTIONS = {
  contents: 'Keep the memory of each launch, so that it opens as a project',
  check: 'Check: run the kernel detectors on its launches afterwards',
};

function Form({ refusals, start }: { refusals: Finding[]; start: () => void }) {
  const order = useOrder();
  return (
    <div className="capture-form">
      <DialogForm action="Run and Capture" disabled={!order.program.trim()} refusals={refusals} onSubmit={start}>
        <Line label="Program" field="program" hint="./blur, or python3 blur.py" choose={chooseProgram} />
        <Line label="Arguments" field="arguments" hint='photo.png "my result.png"' />
        <Line
          label="Working folder"
          field="folder"
          hint="Where Kernelscope was started"
          choose={folderChooser('folder', 'Choose the working folder')}
        />
        <Line
          label="Save in"
          field="output"
          hint="A new NAME.capture in the working folder"
          choose={folderChooser('output', 'Choose a folder for the capture')}
        />
        <Line label="Kernels" field="kernels" hint="All, or such as blur*,sobel" />
        <Line label="Launches" field="launches" hint="All, or such as 3,10-20" />
        {(['contents', 'check'] as const).map((option) => (
          <p key={option}>
            <label className="inline">
              <input
                type="checkbox"
                checked={order[option]}
                onChange={({ target }) => useOrder.setState({ [option]: target.checked })}
              />
              {OPTIONS[option]}
            </label>
          </p>
        ))}
      </DialogForm>
    </div>
  );
}

export async function askToCapture(refusals: Finding[] = []): Promise<void> {
  const render = (close: (start: true) => void) => <Form refusals={refusals} start={() => close(true)} />;
  if (!(await showDialog<true>('Capture a program', render))) return;
  const again = await captureProgram(useOrder.getState());
  if (again.length) await askToCapture(again);
  else useOrder.setState({ output: '' });
}

/** Whether the window may close. A running program is stopped first, so that its capture is whole. */
export async function mayEndCapture(): Promise<boolean> {
  const isRunning = () => useCapture.getState().doing === 'Running';
  if (!isRunning()) return true;
  const loss = 'The program is stopped, and its capture is kept up to there.';
  const may = await askToEnd('Close while a program is being captured?', loss, 'Stop and Close');
  if (may && isRunning()) {
    const ended = new Promise<void>((resolve) => useCapture.subscribe(() => isRunning() || resolve()));
    await Promise.all([bridge.stopCapture(), ended]);
  }
  return may;
}
