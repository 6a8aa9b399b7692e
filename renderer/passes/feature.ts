import { BookOpen, FileCode, FilePlus, FolderOpen, LayoutGrid, ListOrdered, Plus } from 'lucide-react';
import { flushSync } from 'react-dom';
import { bridge } from '../model/bridge.js';
import { addLibraryPass, chooseKernel, fileDocument, newDocument } from '../model/kernels.js';
import { focusPass, focusWhole } from '../model/selection.js';
import { documentWithId, isHeader, selectedStep } from '../model/selectors.js';
import { addStep, moveStep, removeStep, switchStep } from '../model/steps.js';
import { getState } from '../model/store.js';
import { BLANK_KERNEL } from '../model/templates.js';
import { execute, inMenu, type CommandEntry } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { useLayout } from '../ui/layout.js';
import { pick, type Choice } from '../ui/Picker.js';
import { arePassesShown, showPasses } from './PassesPanel.js';

async function addFromFile(): Promise<void> {
  const path = await chooseKernel();
  const document = path && (await fileDocument(path));
  if (document) addStep(document);
}

async function choosePass(): Promise<void> {
  const tabs = getState().documents.filter(({ open, library, name }) => open && !library && !isHeader(name));
  const choices: Choice[] = [
    { title: 'New kernel', icon: FilePlus, run: () => addStep(newDocument(BLANK_KERNEL, 'untitled.cl')) },
    { title: 'Kernel file…', icon: FolderOpen, run: addFromFile },
    { title: 'Browse the library…', icon: LayoutGrid, run: () => execute('library.add') },
    ...tabs.map((tab) => ({ title: tab.name, icon: FileCode, hint: 'Open tab', run: () => addStep(tab) })),
    ...(await bridge.library()).map((entry) => {
      const { title, group, name, about } = entry;
      return { title, name, icon: BookOpen, hint: group, about: `${name}: ${about}`, run: () => addLibraryPass(entry) };
    }),
  ];
  await pick({ title: 'Add a pass', noun: 'Kernel', choices });
}

const placeOfSelected = () => getState().steps.indexOf(selectedStep(getState()));

function goToPanel(): void {
  flushSync(() => showPasses(true));
  document.querySelector<HTMLElement>('.passes [role=treeitem][tabindex="0"]')?.focus();
}

const move = (way: 'Up' | 'Down', by: number): CommandEntry => ({
  label: `Move Pass ${way}`,
  keys: `Alt+Shift+Page${way}`,
  enabled: () => getState().steps[placeOfSelected() + by] !== undefined,
  run: () => moveStep(selectedStep(getState()).id, placeOfSelected() + by),
});

const turn = (way: 'Next' | 'Previous', by: number): CommandEntry => ({
  label: `Show ${way} Pass`,
  keys: by > 0 ? 'Alt+PageDown' : 'Alt+PageUp',
  enabled: () => getState().steps[placeOfSelected() + by] !== undefined,
  run: () => focusPass(getState().steps[placeOfSelected() + by]!.id),
});

const commands = [
  ...inMenu('Passes', 1, {
    'passes.add': { label: 'Add Pass…', icon: Plus, keys: 'Mod+Shift+A', run: choosePass },
    'passes.duplicate': {
      label: 'Duplicate Pass',
      run() {
        const step = selectedStep(getState());
        addStep(documentWithId(getState(), step.document), step);
      },
    },
    'passes.remove': {
      label: 'Remove Pass',
      enabled: () => getState().steps.length > 1,
      run: () => removeStep(selectedStep(getState()).id),
    },
  }),
  ...inMenu('Passes', 2, {
    'passes.rename': {
      label: 'Rename Pass',
      keys: 'F2',
      run() {
        showPasses(true);
        useLayout.setState({ renamedStep: selectedStep(getState()).id });
      },
    },
    'passes.move-up': move('Up', -1),
    'passes.move-down': move('Down', 1),
    'passes.enabled': {
      label: 'Pass Is On',
      checked: () => selectedStep(getState()).enabled !== false,
      run: () => switchStep(selectedStep(getState())),
    },
  }),
  ...inMenu('Passes', 3, {
    'passes.previous': turn('Previous', -1),
    'passes.next': turn('Next', 1),
    'passes.whole': {
      label: 'Show the Whole Pipeline',
      keys: 'Alt+Home',
      enabled: () => getState().focused,
      run: focusWhole,
    },
  }),
  ...inMenu('View', 80, {
    'view.passes': { label: 'Passes', keys: 'Alt+0', run: goToPanel },
  }),
  ...inMenu('View', 81, {
    'view.toggle-passes': {
      label: 'Show or Hide the Passes',
      icon: ListOrdered,
      keys: 'Mod+Shift+B',
      run: () => showPasses(!arePassesShown(getState())),
    },
  }),
];

declareFeature({ commands });
