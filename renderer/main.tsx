import './theme.css';
import { createRoot } from 'react-dom/client';
import { batchCommand, mayEndBatch } from './batch/BatchDialog.js';
import { bridge, onEvent } from './bridge.js';
import { syncMenuBar } from './commands/menu-bar.js';
import { paletteCommand } from './commands/palette.js';
import { registerCommands } from './commands/registry.js';
import { listenForShortcuts } from './commands/shortcuts.js';
import { deviceDetailsCommand } from './devices/DeviceDetails.js';
import { findDevices } from './devices/DeviceMenu.js';
import { editCommands } from './editor/commands.js';
import { fileCommands } from './files/commands.js';
import { hostCodeCommands } from './files/host-code.js';
import { acceptDropsAndPastes, openPaths } from './files/open.js';
import { followDisk } from './model/outside-changes.js';
import { askAboutUnsavedWork } from './files/UnsavedDialog.js';
import { endGesture } from './model/history.js';
import { session } from './model/session.js';
import { keepTitle } from './files/title.js';
import { bottomPaneCommands, layoutCommands } from './layout/commands.js';
import { rememberBottomPane } from './layout/remembered.js';
import { applyTheme, themeCommands, useTheme } from './layout/theme.js';
import { Workbench } from './layout/Workbench.js';
import { passCommands } from './passes/commands.js';
import { libraryCommands } from './library/commands.js';
import { startProfiler } from './profiler/commands.js';
import { runCommands } from './run/commands.js';
import { runs } from './model/runs.js';
import { useWorkbench } from './store.js';
import { acceptViewPorts } from './model/view/host.js';

/** Opens the last session and the files of the command line, and makes up for what they lack with the example. */
async function start(): Promise<void> {
  const [files] = await Promise.all([bridge.ready(), findDevices()]);
  await session.resume(files, openPaths);
  const { input, missingInput } = useWorkbench.getState();
  if (!input && !missingInput) await fileCommands.openSample.run();
  followDisk();
  runs.followChanges();
}

fileCommands.openExample.run();
for (const group of [fileCommands, libraryCommands, editCommands, passCommands, runCommands, layoutCommands])
  registerCommands(Object.values(group));
registerCommands([...hostCodeCommands, batchCommand, paletteCommand, deviceDetailsCommand, ...bottomPaneCommands()]);
registerCommands(themeCommands, useTheme);
startProfiler();
void applyTheme();
rememberBottomPane();
syncMenuBar();
listenForShortcuts();
keepTitle();
askAboutUnsavedWork();
onEvent((event) => {
  if (event.kind === 'close-asked') void mayEndBatch().then((may) => (may ? session.close() : undefined));
  if (event.kind === 'open-asked') void openPaths(event.paths);
});
addEventListener('pointerdown', endGesture, true);
addEventListener('keydown', ({ repeat }) => repeat || endGesture(), true);
acceptDropsAndPastes();
acceptViewPorts();
createRoot(document.getElementById('root')!).render(<Workbench />);
void start();
