/** The desktop app's entry point. */
import { app, dialog } from 'electron';
import { DeviceManager } from '../engine/device-manager.js';
import { OpenWork } from '../engine/door/open-work.js';
import { ChosenPaths } from './chosen-paths.js';
import { commandLineFiles } from './command-line.js';
import { openGate } from './gate.js';
import { registerPageScheme, servePage } from './page.js';
import { UtilityHosts } from './utility-hosts.js';
import { windowApi } from './window-api.js';
import { WorkbenchWindow } from './window.js';

function start(): void {
  const hosts = new UtilityHosts();
  const engine = new DeviceManager({ launcher: hosts.launch });
  const chosen = new ChosenPaths();
  engine.start();
  app.on('will-quit', () => void engine.dispose());

  servePage();
  const window = new WorkbenchWindow();
  openGate(window.page, windowApi({ engine, hosts, window, chosen, work: new OpenWork() }), (path) => chosen.add(path));
  function openAsked(paths: string[]): void {
    for (const path of paths) chosen.add(path);
    window.send({ kind: 'open-asked', paths });
    window.frame.show();
  }
  app.on('second-instance', (_event, _argv, _folder, files) => openAsked(files as string[]));
  app.on('open-file', (_event, path) => openAsked([path]));
  void window.load();
}

registerPageScheme();
// A frame of more than 8 bits that has been through the graphics card gives up only tone-mapped bytes.
app.commandLine.appendSwitch('disable-accelerated-video-decode');
app.commandLine.appendSwitch('disable-gpu-memory-buffer-video-frames');
// The page loads only its own files, which is not worth a process for the network.
const features = [app.commandLine.getSwitchValue('enable-features'), 'NetworkServiceInProcess2'];
app.commandLine.appendSwitch('enable-features', features.filter(Boolean).join());
// Two apps would overwrite each other's session, so a second one hands its files to the first.
if (!app.requestSingleInstanceLock(commandLineFiles())) app.exit();
app.on('window-all-closed', () => app.quit());
// Electron holds back `ready` until this module has been evaluated, so awaiting it here would never end.
app
  .whenReady()
  .then(start)
  .catch((thrown: unknown) => {
    dialog.showErrorBox('Kernelscope could not start', String(thrown));
    app.exit(1);
  });
