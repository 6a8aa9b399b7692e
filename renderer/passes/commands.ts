import { BookOpen, FileCode, FilePlus, FolderOpen, LayoutGrid, ListOrdered, Plus } from 'lucide-react';
import { flushSync } from 'react-dom';
import { bridge } from '../model/bridge.js';
import { addLibraryPass, chooseKernel, fileDocument, newDocument } from '../model/kernels.js';
import { focusPass, focusWhole } from '../model/selection.js';
import { documentWithId, isHeader, isPipeline, selectedStep } from '../model/selectors.js';
import { addStep, changeStep, moveStep, removeStep } from '../model/steps.js';
import { getState, type Step, type Workbench } from '../model/store.js';
import { BLANK_KERNEL } from '../model/templates.js';
import { commandNamed, execute, type Command } from '../ui/commands.js';
import { useLayout } from '../ui/layout.js';
import { pick, type Choice } from '../ui/Picker.js';

const hasPasses = (state: Workbench) =>
  isPipeline(state) || state.steps.some(({ id }) => (state.signatures[id]?.length ?? 0) > 1);

export const arePassesShown = (state: Workbench): boolean => useLayout.getState().passesShown ?? hasPasses(state);

const showPasses = (shown: boolean) =>
  useLayout.setState({ passesShown: shown === hasPasses(getState()) ? undefined : shown });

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
    { title: 'Browse the library…', icon: LayoutGrid, run: () => execute(commandNamed('library.add')) },
    ...tabs.map((tab) => ({ title: tab.name, icon: FileCode, hint: 'Open tab', run: () => addStep(tab) })),
    ...(await bridge.library()).map((entry) => {
      const { title, group, name, about } = entry;
      return { title, name, icon: BookOpen, hint: group, about: `${name}: ${about}`, run: () => addLibraryPass(entry) };
    }),
  ];
  await pick({ title: 'Add a pass', noun: 'Kernel', choices });
}

export const switchStep = ({ id }: Step): void =>
  changeStep(id, (step) => ({ ...step, enabled: step.enabled === false }));

const placeOfSelected = () => getState().steps.indexOf(selectedStep(getState()));

function goToPanel(): void {
  flushSync(() => showPasses(true));
  document.querySelector<HTMLElement>('.passes [role=treeitem][tabindex="0"]')?.focus();
}

const move = (way: 'Up' | 'Down', by: number): Command => ({
  id: `passes.move-${way.toLowerCase()}`,
  label: `Move Pass ${way}`,
  keys: `Alt+Shift+Page${way}`,
  menu: { name: 'Passes', group: 2 },
  enabled: () => getState().steps[placeOfSelected() + by] !== undefined,
  run: () => moveStep(selectedStep(getState()).id, placeOfSelected() + by),
});

const turn = (way: 'Next' | 'Previous', by: number): Command => ({
  id: `passes.${way.toLowerCase()}`,
  label: `Show ${way} Pass`,
  keys: by > 0 ? 'Alt+PageDown' : 'Alt+PageUp',
  menu: { name: 'Passes', group: 3 },
  enabled: () => getState().steps[placeOfSelected() + by] !== undefined,
  run: () => focusPass(getState().steps[placeOfSelected() + by]!.id),
});

export const passCommands = {
  add: {
    id: 'passes.add',
    label: 'Add Pass…',
    icon: Plus,
    keys: 'Mod+Shift+A',
    menu: { name: 'Passes', group: 1 },
    run: choosePass,
  },
  duplicate: {
    id: 'passes.duplicate',
    label: 'Duplicate Pass',
    menu: { name: 'Passes', group: 1 },
    run() {
      const step = selectedStep(getState());
      addStep(documentWithId(getState(), step.document), step);
    },
  },
  remove: {
    id: 'passes.remove',
    label: 'Remove Pass',
    menu: { name: 'Passes', group: 1 },
    enabled: () => getState().steps.length > 1,
    run: () => removeStep(selectedStep(getState()).id),
  },
  rename: {
    id: 'passes.rename',
    label: 'Rename Pass',
    keys: 'F2',
    menu: { name: 'Passes', group: 2 },
    run() {
      showPasses(true);
      useLayout.setState({ renamedStep: selectedStep(getState()).id });
    },
  },
  moveUp: move('Up', -1),
  moveDown: move('Down', 1),
  enabled: {
    id: 'passes.enabled',
    label: 'Pass Is On',
    menu: { name: 'Passes', group: 2 },
    checked: () => selectedStep(getState()).enabled !== false,
    run: () => switchStep(selectedStep(getState())),
  },
  previous: turn('Previous', -1),
  next: turn('Next', 1),
  whole: {
    id: 'passes.whole',
    label: 'Show the Whole Pipeline',
    keys: 'Alt+Home',
    menu: { name: 'Passes', group: 3 },
    enabled: () => getState().focused,
    run: focusWhole,
  },
  goTo: { id: 'view.passes', label: 'Passes', keys: 'Alt+0', menu: { name: 'View', group: 80 }, run: goToPanel },
  togglePanel: {
    id: 'view.toggle-passes',
    label: 'Show or Hide the Passes',
    icon: ListOrdered,
    keys: 'Mod+Shift+B',
    menu: { name: 'View', group: 81 },
    run: () => showPasses(!arePassesShown(getState())),
  },
} satisfies Record<string, Command>;
