import { flushSync } from 'react-dom';
import type { Command } from '../commands/registry.js';
import { codeEditor } from '../editor/view.js';
import { useWorkbench, type Workbench } from '../store.js';
import { bottomPanes } from './bottom-panes.js';
import { panels } from './panels.js';

export { panels, showBottomPane } from './panels.js';

const toggle = (panel: keyof typeof panels, label: string, keys: string): Command => ({
  id: `view.toggle-${panel}`,
  label,
  keys,
  menu: { name: 'View', group: 81 },
  run() {
    const handle = panels[panel].current;
    if (handle?.isCollapsed()) handle.expand();
    else handle?.collapse();
  },
});

type Tab = Pick<Workbench, 'settingsPane'> | Pick<Workbench, 'bottomPane'>;

const goTo = (label: string, keys: string, tab: Tab): Command => ({
  id: `view.${label.toLowerCase()}`,
  label,
  keys,
  menu: { name: 'View', group: 80 },
  run() {
    const panel = 'bottomPane' in tab ? 'bottom' : 'source';
    panels[panel].current?.expand();
    flushSync(() => useWorkbench.setState(tab));
    // The editor's own tabs come before these.
    [...document.querySelectorAll<HTMLElement>(`#${panel} [role=tab][aria-selected=true]`)].at(-1)?.focus();
  },
});

export const bottomPaneCommands = (): Command[] =>
  bottomPanes().map(([bottomPane, { title }], index) => goTo(title, `Alt+${index + 4}`, { bottomPane }));

export const layoutCommands = {
  editor: {
    id: 'view.editor',
    label: 'Editor',
    keys: 'Alt+1',
    menu: { name: 'View', group: 80 },
    run() {
      panels.source.current?.expand();
      codeEditor.focus();
    },
  },
  arguments: goTo('Arguments', 'Alt+2', { settingsPane: 'arguments' }),
  build: goTo('Build', 'Alt+3', { settingsPane: 'build' }),
  viewer: {
    id: 'view.viewer',
    label: 'Viewer',
    keys: 'Alt+9',
    menu: { name: 'View', group: 80 },
    run: () => document.querySelector<HTMLElement>('#stage canvas')?.focus(),
  },
  toggleSource: toggle('source', 'Show or Hide the Source', 'Mod+B'),
  toggleBottom: toggle('bottom', 'Show or Hide the Bottom Panel', 'Mod+J'),
} satisfies Record<string, Command>;
