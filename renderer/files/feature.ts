import { Download, FilePlus, FolderOpen, Image, Save, X } from 'lucide-react';
import { flushSync } from 'react-dom';
import { HOST_CODE_TARGETS, type HostCodeTarget } from '../../common/recording.js';
import { bridge } from '../model/bridge.js';
import { closeAll, closeTab } from '../model/closing.js';
import { exportOutput } from '../model/export.js';
import { exportHostCode } from '../model/host-code.js';
import { choosePicture, openSample, pastePicture, rereadInput } from '../model/input.js';
import { chooseKernel, newKernel, openKernel } from '../model/kernels.js';
import { showFindings } from '../model/notices.js';
import { isAnyUnsaved, onProjectChanged, projectName } from '../model/open-project.js';
import { nameOf } from '../model/paths.js';
import { openProject } from '../model/project-files.js';
import { PROJECT_FILTERS, save, saveKernelAs, saveProject, saveProjectAs } from '../model/saving.js';
import { activeDocument, isPipeline, shownOutput } from '../model/selectors.js';
import { follow, getState, type Workbench } from '../model/store.js';
import { BLANK_KERNEL, FIRST_EXAMPLE } from '../model/templates.js';
import { wholeRunStore } from '../model/whole-run.js';
import { askToSave } from '../ui/ask.js';
import { inMenu, replaceCommands, type Command } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { panels, sourceEditor } from '../ui/layout.js';
import { askForAxes } from './AxesDialog.js';
import { acceptDropsAndPastes, openPaths, openPicture } from './open.js';
import { openRawDump } from './RawDialog.js';

async function openChosen(choice: Promise<string | undefined>, open: (path: string) => Promise<void>): Promise<void> {
  const path = await choice;
  if (path) await open(path);
}

const commands = [
  ...inMenu('File', 1, {
    'file.new': {
      label: 'New Kernel',
      icon: FilePlus,
      keys: 'Mod+N',
      run() {
        newKernel(BLANK_KERNEL, 'untitled.cl');
        flushSync(() => panels.source.current?.expand());
        sourceEditor.current?.selectAll();
      },
    },
    'file.open': {
      label: 'Open Kernel…',
      icon: FolderOpen,
      keys: 'Mod+O',
      run: () => openChosen(chooseKernel(), openKernel),
    },
    'file.open-project': {
      label: 'Open Project…',
      keys: 'Mod+Alt+O',
      run: () => openChosen(bridge.chooseOpenPath({ title: 'Open project', filters: PROJECT_FILTERS }), openProject),
    },
  }),
  ...inMenu('File', 1.2, {
    'file.save': { label: 'Save', icon: Save, keys: 'Mod+S', run: save },
    'file.save-as': { label: 'Save Kernel As…', keys: 'Mod+Shift+S', run: () => saveKernelAs(getState().document) },
    'file.save-project': { label: 'Save Project', icon: Save, keys: 'Mod+Alt+S', run: saveProject },
    'file.save-project-as': { label: 'Save Project As…', run: saveProjectAs },
  }),
  ...inMenu('File', 98, {
    'file.close-tab': { label: 'Close Tab', keys: 'Mod+W', run: () => closeTab(getState().document) },
    'file.close-all': { label: 'Close All', keys: 'Mod+Shift+W', run: closeAll },
  }),
  ...inMenu('File', 2, {
    'file.open-picture': {
      label: 'Open Picture…',
      icon: Image,
      keys: 'Mod+Shift+O',
      run: () => openChosen(choosePicture('Open picture'), openPicture),
    },
    'file.open-picture-folder': {
      label: 'Open OME-Zarr or DICOM Folder…',
      run: () => openChosen(bridge.chooseOpenPath({ title: 'Open picture folder', folder: true }), openPicture),
    },
    'file.open-raw': {
      label: 'Open Raw Dump…',
      run: () => openChosen(bridge.chooseOpenPath({ title: 'Open raw dump' }), openRawDump),
    },
    'file.paste-picture': { label: 'Paste Picture', keys: 'Mod+Shift+V', run: pastePicture },
    'file.name-axes': {
      label: 'Name the Axes…',
      enabled: () => getState().input?.info.file !== undefined,
      run() {
        const { ref, info } = getState().input!;
        return ref.kind === 'file' && askForAxes(ref, info.file?.axes);
      },
    },
    'file.whole-picture': {
      label: 'Take the Whole File, Not One Page',
      enabled() {
        const { ref } = getState().input ?? {};
        return ref?.kind === 'file' && ref.page !== undefined;
      },
      run: async () => showFindings(await rereadInput({})),
    },
  }),
  ...inMenu('File', 3, {
    'file.export': {
      label: 'Export Result…',
      icon: Download,
      keys: 'Mod+E',
      enabled: () => shownOutput(getState()) !== undefined || getState().running,
      run: () => exportOutput(),
    },
  }),
  ...inMenu('Run', 5, {
    'run.cancel-whole': {
      label: 'Cancel the Run over the Whole File',
      icon: X,
      keys: 'Mod+Shift+F5',
      enabled: () => wholeRunStore.getState().doing !== undefined,
      run: () => bridge.cancelWhole(),
    },
  }),
  ...inMenu('Help', 1, {
    'help.example': { label: 'Open the Example Kernel', run: () => newKernel(FIRST_EXAMPLE, 'example.cl') },
    'help.sample': { label: 'Open the Sample Picture', run: openSample },
  }),
];

const hostCodeCommands = Object.entries(HOST_CODE_TARGETS).map(([to, label]): Command => ({
  id: `file.export-${to}`,
  label: `Export Host Code for ${label}…`,
  menu: { name: 'File', group: 3 },
  enabled() {
    const { result, streaming, trusted } = getState();
    return result !== undefined && trusted && !streaming;
  },
  run: () => exportHostCode(to as HostCodeTarget),
}));

function listRecent({ recent }: Workbench): void {
  const commands = recent.map((path, index): Command => ({
    id: `file.recent-${index + 1}`,
    label: `${nameOf(path)} — ${path.slice(0, -nameOf(path).length - 1)}`,
    menu: { name: 'File', group: 1, submenu: 'Open Recent' },
    run: () => openPaths([path]),
  }));
  replaceCommands('file.recent-', commands);
}

function showTitle(): void {
  const state = getState();
  const names = [activeDocument(state).name, ...(isPipeline(state) ? [projectName(state)] : []), 'Kernelscope'];
  document.title = `${isAnyUnsaved(state) ? '● ' : ''}${names.join(' — ')}`;
}

declareFeature({
  commands: [...commands, ...hostCodeCommands],
  stores: [wholeRunStore],
  start() {
    showTitle();
    onProjectChanged(showTitle);
    follow(({ recent }) => [recent], listRecent);
    follow(
      ({ question }) => [question],
      ({ question }) => void (question && askToSave(question.unsaved).then(question.answer)),
    );
    acceptDropsAndPastes();
  },
});
