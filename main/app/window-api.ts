/** What the main process does for each of the page's calls. */
import { nativeTheme } from 'electron';
import { attempt, unwrap } from '../../common/findings/failure.js';
import type { HeldRef, PictureRef } from '../../common/references.js';
import type { DeviceManager } from '../engine/device-manager.js';
import { listLibrary } from '../engine/library.js';
import { batchHandlers } from './batches.js';
import type { ChosenPaths } from './chosen-paths.js';
import { holdClipboard } from './clipboard.js';
import { commandLineFiles } from './command-line.js';
import { Dialogs } from './dialogs.js';
import { watchHeaders } from './file-watch.js';
import { copyExample } from './gallery/examples.js';
import { Thumbnails } from './gallery/thumbnails.js';
import type { Handlers } from './gate.js';
import { showMenu } from './menu.js';
import { paintSample } from './sample-picture.js';
import { timingHandlers } from './timing-calls.js';
import type { UtilityHosts } from './utility-hosts.js';
import type { WorkbenchWindow } from './window.js';
import { workFileHandlers } from './work-files.js';

interface Parts {
  engine: DeviceManager;
  hosts: UtilityHosts;
  window: WorkbenchWindow;
  chosen: ChosenPaths;
}

export function windowApi({ engine, hosts, window, chosen }: Parts): Handlers {
  const dialogs = new Dialogs(window.frame, chosen);
  const thumbnails = new Thumbnails(hosts.launch);
  const save = (picture: PictureRef, path: string) =>
    attempt(async () => unwrap(await engine.save(picture, chosen.admit(path))));
  const watched = watchHeaders(window);
  let sample: HeldRef | undefined;

  return {
    devices: () => engine.devices(),
    plan: (request) => engine.plan(request).then(watched),
    run: (request) => engine.run(request).then(watched),
    check: (request, options) => engine.check(request, options).then(watched),
    stop: () => engine.stop(),
    open: (picture) => engine.open(picture),
    hold: (picture) => engine.hold(picture),
    release: (picture) => engine.release(picture),
    save,

    ready() {
      hosts.serve(window.page);
      const files = commandLineFiles();
      for (const file of files) chosen.add(file);
      return files;
    },
    chooseOpenPath: (dialog) => dialogs.open(dialog),
    chooseSavePath: (dialog) => dialogs.save(dialog),
    library: listLibrary,
    ...timingHandlers(engine, window, chosen),
    ...workFileHandlers(window, chosen),
    example: (name) => attempt(() => copyExample(name)),
    thumbnail: (name) => attempt(() => thumbnails.of(name)),
    ...batchHandlers(engine, window, chosen),
    async writeRgba(path, rgba) {
      const held = engine.holdPixels({ ...rgba, channels: 4, type: 'u8' });
      return save(held, path).finally(() => engine.release(held));
    },
    exportHostCode: (request, to, folder) => attempt(() => engine.exportHostCode(request, to, chosen.admit(folder))),
    holdSample: () => attempt(() => (sample ??= engine.holdPixels(paintSample()))),
    holdClipboard: () => attempt(() => holdClipboard(engine)),

    setMenu: (items) => showMenu(items, (id) => window.send({ kind: 'command', id })),
    setTheme: (theme) => void (nativeTheme.themeSource = theme),
    guardClosing: () => void (window.guarded = true),
    close: () => window.close(),
  };
}
