import { Download, FilePlus, FolderOpen, Image, Save } from 'lucide-react';
import { flushSync } from 'react-dom';
import { bridge } from '../model/bridge.js';
import { closeAll, closeTab } from '../model/closing.js';
import { exportOutput } from '../model/export.js';
import { choosePicture, openSample, pastePicture } from '../model/input.js';
import { chooseKernel, newKernel, openKernel } from '../model/kernels.js';
import { nameOf } from '../model/paths.js';
import { openProject } from '../model/project.js';
import { PROJECT_FILTERS, save, saveKernelAs, saveProject, saveProjectAs } from '../model/saving.js';
import { shownOutput } from '../model/selectors.js';
import { follow, getState } from '../model/store.js';
import { BLANK_KERNEL, FIRST_EXAMPLE } from '../model/templates.js';
import { replaceCommands, type Command } from '../ui/commands.js';
import { panels, sourceEditor } from '../ui/layout.js';
import { openPaths, openPicture } from './open.js';
import { openRawDump } from './RawDialog.js';

async function openChosen(choice: Promise<string | undefined>, open: (path: string) => Promise<void>): Promise<void> {
  const path = await choice;
  if (path) await open(path);
}

export const fileCommands = {
  newKernel: {
    id: 'file.new',
    label: 'New Kernel',
    icon: FilePlus,
    keys: 'Mod+N',
    menu: { name: 'File', group: 1 },
    run() {
      newKernel(BLANK_KERNEL, 'untitled.cl');
      flushSync(() => panels.source.current?.expand());
      sourceEditor.current?.selectAll();
    },
  },
  openKernel: {
    id: 'file.open',
    label: 'Open Kernel…',
    icon: FolderOpen,
    keys: 'Mod+O',
    menu: { name: 'File', group: 1 },
    run: () => openChosen(chooseKernel(), openKernel),
  },
  openProject: {
    id: 'file.open-project',
    label: 'Open Project…',
    keys: 'Mod+Alt+O',
    menu: { name: 'File', group: 1 },
    run: () => openChosen(bridge.chooseOpenPath({ title: 'Open project', filters: PROJECT_FILTERS }), openProject),
  },
  save: {
    id: 'file.save',
    label: 'Save',
    icon: Save,
    keys: 'Mod+S',
    menu: { name: 'File', group: 1.2 },
    run: save,
  },
  saveAs: {
    id: 'file.save-as',
    label: 'Save Kernel As…',
    keys: 'Mod+Shift+S',
    menu: { name: 'File', group: 1.2 },
    run: () => saveKernelAs(getState().document),
  },
  saveProject: {
    id: 'file.save-project',
    label: 'Save Project',
    icon: Save,
    keys: 'Mod+Alt+S',
    menu: { name: 'File', group: 1.2 },
    run: saveProject,
  },
  saveProjectAs: {
    id: 'file.save-project-as',
    label: 'Save Project As…',
    menu: { name: 'File', group: 1.2 },
    run: saveProjectAs,
  },
  closeTab: {
    id: 'file.close-tab',
    label: 'Close Tab',
    keys: 'Mod+W',
    menu: { name: 'File', group: 98 },
    run: () => closeTab(getState().document),
  },
  closeAll: {
    id: 'file.close-all',
    label: 'Close All',
    keys: 'Mod+Shift+W',
    menu: { name: 'File', group: 98 },
    run: closeAll,
  },
  openPicture: {
    id: 'file.open-picture',
    label: 'Open Picture…',
    icon: Image,
    keys: 'Mod+Shift+O',
    menu: { name: 'File', group: 2 },
    run: () => openChosen(choosePicture('Open picture'), openPicture),
  },
  openRaw: {
    id: 'file.open-raw',
    label: 'Open Raw Dump…',
    menu: { name: 'File', group: 2 },
    run: () => openChosen(bridge.chooseOpenPath({ title: 'Open raw dump' }), openRawDump),
  },
  pastePicture: {
    id: 'file.paste-picture',
    label: 'Paste Picture',
    keys: 'Mod+Shift+V',
    menu: { name: 'File', group: 2 },
    run: pastePicture,
  },
  exportOutput: {
    id: 'file.export',
    label: 'Export Result…',
    icon: Download,
    keys: 'Mod+E',
    menu: { name: 'File', group: 3 },
    enabled: () => shownOutput(getState()) !== undefined || getState().running,
    run: () => exportOutput(),
  },
  openExample: {
    id: 'help.example',
    label: 'Open the Example Kernel',
    menu: { name: 'Help', group: 1 },
    run: () => newKernel(FIRST_EXAMPLE, 'example.cl'),
  },
  openSample: {
    id: 'help.sample',
    label: 'Open the Sample Picture',
    menu: { name: 'Help', group: 1 },
    run: openSample,
  },
} satisfies Record<string, Command>;

follow(
  ({ recent }) => [recent],
  ({ recent }) =>
    replaceCommands(
      'file.recent-',
      recent.map((path, index) => ({
        id: `file.recent-${index + 1}`,
        label: `${nameOf(path)} — ${path.slice(0, -nameOf(path).length - 1)}`,
        menu: { name: 'File', group: 1, submenu: 'Open Recent' },
        run: () => openPaths([path]),
      })),
    ),
);
