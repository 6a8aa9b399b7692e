import { createRoot } from 'react-dom/client';
import { isLaunchOpen } from '../capture/launch.js';
import { findDevices } from '../devices/DeviceMenu.js';
import { openPaths } from '../files/open.js';
import { bridge, onEvent } from '../model/bridge.js';
import { endGesture } from '../model/history.js';
import { openSample } from '../model/input.js';
import { followDisk } from '../model/outside-changes.js';
import { runs } from '../model/runs.js';
import { session } from '../model/session.js';
import { getState } from '../model/store.js';
import { execute, registerCommands } from '../ui/commands.js';
import { startFeatures } from '../ui/feature.js';
import { closeWindow } from './closing.js';
import { layoutCommands } from './commands.js';
import { syncMenuBar } from './menu-bar.js';
import { paletteCommand } from './palette.js';
import { listenForShortcuts } from './shortcuts.js';
import { applyTheme, themeCommands, useTheme } from './theme.js';
import { Workbench } from './Workbench.js';

/** Opens the last session and the files of the command line, and makes up for what they lack with the example. */
async function start(): Promise<void> {
  const [files] = await Promise.all([bridge.ready(), findDevices()]);
  await session.resume(files, openPaths);
  const { input, missingInput } = getState();
  if (!input && !missingInput && !isLaunchOpen(getState())) await openSample();
  followDisk();
  runs.followChanges();
}

void execute('help.example');
registerCommands([paletteCommand, ...layoutCommands(), ...themeCommands], useTheme);
startFeatures();
void applyTheme();
syncMenuBar();
listenForShortcuts();
onEvent((event) => {
  if (event.kind === 'close-asked') void closeWindow();
  if (event.kind === 'open-asked') void openPaths(event.paths);
});
addEventListener('pointerdown', endGesture, true);
addEventListener('keydown', ({ repeat }) => repeat || endGesture(), true);
createRoot(document.getElementById('root')!).render(<Workbench />);
void start();
