import { ArrowLeftRight, CircleDot, Repeat, ShieldCheck, Square, X } from 'lucide-react';
import { bridge } from '../model/bridge.js';
import { SAMPLE_NAME } from '../model/input.js';
import { hasDevice } from '../model/runs.js';
import { follow } from '../model/store.js';
import { inMenu, type Command } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { captureOpener } from '../ui/layout.js';
import { checkCapture, closeCapture, exportCapture, openCapture, replayCapture } from './actions.js';
import { askToCapture } from './CaptureDialog.js';
import { followLaunches, launchInView, openLaunch } from './launch.js';
import { stepFinding } from './Reports.js';
import { useCapture } from './state.js';

const state = () => useCapture.getState();
const isIdle = () => !state().doing;
const isOpen = () => state().summary !== undefined && state().running === undefined;
const isInFront = () => isOpen() && state().isShown;
const canRunLaunches = () => isOpen() && isIdle() && hasDevice() && state().summary!.launches > 0;
const canStop = () => !isIdle() && state().doing !== 'Opening';
const inFront = (run: () => unknown) => () => {
  useCapture.setState({ isShown: true });
  return run();
};

async function chooseCapture(): Promise<void> {
  const path = await bridge.chooseOpenPath({ title: 'Open a capture’s folder', folder: true });
  if (path) await openCapture(path);
}

const commands = [
  ...inMenu('File', 1.1, {
    'capture.program': {
      label: 'Capture a Program…',
      icon: CircleDot,
      keys: 'Mod+Shift+R',
      enabled: isIdle,
      run: () => askToCapture(),
    },
    'capture.open': { label: 'Open a Capture…', keys: 'Mod+Alt+R', enabled: isIdle, run: chooseCapture },
  }),
  ...inMenu('View', 79, {
    'capture.toggle': {
      label: 'Switch Between Capture and Workbench',
      icon: ArrowLeftRight,
      keys: 'Mod+R',
      enabled: () => isOpen() || !isIdle(),
      run: () => useCapture.setState(({ isShown }) => ({ isShown: !isShown })),
    },
  }),
  ...inMenu('Run', 9, {
    'capture.open-launch': {
      label: 'Open the Launch in the Workbench',
      enabled: () => isOpen() && launchInView() !== undefined,
      run: () => openLaunch(launchInView()!),
    },
    'capture.check': {
      captureKeys: 'F7',
      label: 'Check the Capture',
      icon: ShieldCheck,
      enabled: canRunLaunches,
      run: inFront(checkCapture),
    },
    'capture.replay': {
      captureKeys: 'Mod+Enter',
      label: 'Replay the Capture',
      icon: Repeat,
      enabled: canRunLaunches,
      run: inFront(replayCapture),
    },
    'capture.stop': {
      captureKeys: 'Shift+F5',
      label: 'Stop the Capture',
      icon: Square,
      enabled: canStop,
      run: () => bridge.stopCapture(),
    },
    'capture.export-report': {
      captureKeys: 'Mod+E',
      label: 'Export the Capture’s Report…',
      enabled: isOpen,
      run: () => exportCapture('Report', 'html'),
    },
    'capture.export-trace': {
      label: 'Export a Chrome Trace…',
      enabled: isOpen,
      run: () => exportCapture('Chrome trace', 'trace.json'),
    },
    'capture.close': {
      captureKeys: 'Mod+W',
      label: 'Close the Capture',
      icon: X,
      enabled: () => isOpen() && isIdle(),
      run: closeCapture,
    },
  }).map((command) => ({ ...command, menu: { ...command.menu!, submenu: 'Capture' } })),
];

const viewCommands: Command[] = [
  {
    id: 'capture.search',
    label: 'Search the Calls',
    captureKeys: 'Mod+F',
    enabled: isInFront,
    run: () => document.querySelector<HTMLInputElement>('#capture-search')?.select(),
  },
  {
    id: 'capture.next-finding',
    label: 'Next Finding of the Capture',
    captureKeys: 'F8',
    enabled: isInFront,
    run: () => stepFinding(1),
  },
];

declareFeature({
  commands: [...commands, ...viewCommands],
  stores: [useCapture],
  start() {
    captureOpener.current = openCapture;
    followLaunches();
    // Whatever is opened in the workbench is there to be seen.
    follow(
      ({ epoch, document, opening }) => [epoch, document, opening?.name === SAMPLE_NAME ? undefined : opening],
      () => state().isShown && useCapture.setState({ isShown: false }),
    );
  },
});
