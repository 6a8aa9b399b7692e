import { flushSync } from 'react-dom';
import { codeEditor } from '../editor/view.js';
import type { Command } from '../ui/commands.js';
import { allPanes } from '../ui/feature.js';
import { panels, useLayout } from '../ui/layout.js';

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

type Tab = { settingsPane: 'arguments' | 'build' } | { bottomPane: string };

const goTo = (label: string, keys: string | undefined, tab: Tab): Command => ({
  id: `view.${'bottomPane' in tab ? tab.bottomPane : tab.settingsPane}`,
  label,
  keys,
  menu: { name: 'View', group: 80 },
  run() {
    const panel = 'bottomPane' in tab ? 'bottom' : 'source';
    panels[panel].current?.expand();
    flushSync(() => useLayout.setState(tab));
    // The editor's own tabs come before these.
    [...document.querySelectorAll<HTMLElement>(`#${panel} [role=tab][aria-selected=true]`)].at(-1)?.focus();
  },
});

const PANE_KEYS = ['Alt+4', 'Alt+5', 'Alt+6', 'Alt+7', 'Alt+8'];

export const bottomPaneCommands = (): Command[] =>
  allPanes().map(({ id, title }, index) => goTo(title, PANE_KEYS[index], { bottomPane: id }));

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
